"""Designs for the summary scorer, each tested on a source text that it has never seen.

python -m tests.benchmarks.new_source CORPORA [--train N] [--test N] [--designs NAME ...]
Only CommonLit's training ids are used, so choosing a design leaves the validation ids untouched.
--train limits what the encoder learns from. The features' own network learns from all.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from trainer import corpora
from trainer.agreement import by_word_count
from trainer.bundle import SUMMARY_RECIPE, finish_summary_head
from trainer.examples import mark_table
from trainer.job import Job
from trainer.manifest import ReadingStyle
from trainer.scorer import Scorer
from trainer.teaching import score_table
from trainer.text.words import count_words
from trainer.tuning.finetune import Course, FineTune

DESIGNS = {
    "bundled": {},
    "no-copy-marks": {"style": ReadingStyle()},
    "no-source": {"style": ReadingStyle(), "features": False},
}


def held_out_rmse(recipe, split, source, given):
    """Of the fine-tuned network alone, with the features' own network, and of word count."""
    others = [e for e in split.train if e.pool != source]
    dev = [e for e in split.dev if e.pool != source][:100]
    test = [e for e in split.train if e.pool == source][: given.test]
    course = Course("summary", corpora.SUMMARY_CRITERIA, others[: given.train], dev)
    tuning = FineTune(recipe, course, given.device, Job())
    with tempfile.TemporaryDirectory() as temporary:
        tuning.run(work := Path(temporary))
        tuning.write(work, "", "")
        scorer = Scorer(work, given.device, work / "readings")
        tables = [score_table(scorer, test, Job())]
        if features := scorer.manifest.features:
            scorer.tensors = finish_summary_head(scorer.tensors, features, tuning.prepare(others))
        tables.append(score_table(scorer, test, Job()))
    words, known = (np.array([count_words(e.text) for e in part]) for part in (test, others))
    tables.append(np.transpose([by_word_count(words, known, m) for m in mark_table(others).T]))
    return [np.sqrt(((table - mark_table(test)) ** 2).mean(0)).mean() for table in tables]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--train", type=int, default=1200)
    parser.add_argument("--test", type=int, default=500)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--designs", nargs="+", choices=DESIGNS, default=["bundled"])
    given = parser.parse_args()
    split = corpora.commonlit(given.corpora)
    sources = sorted({example.pool for example in split.train})
    for name in given.designs:
        started = time.perf_counter()
        recipe = replace(SUMMARY_RECIPE, epochs=given.epochs, **DESIGNS[name])
        errors = np.array([held_out_rmse(recipe, split, source, given) for source in sources]).T
        print(f"{name}, {time.perf_counter() - started:.0f} s:")
        for what, row in zip(
            ("network alone", "with the features' own", "word count"), errors, strict=True
        ):
            print(f"  {what}: mean RMSE {row.mean():.3f}, by source {row.round(3)}", flush=True)


if __name__ == "__main__":
    main()
