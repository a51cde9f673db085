"""Designs for the summary scorer, each tested on a source text that it has never seen.

python -m tests.benchmarks.new_source CORPORA --work FOLDER [--dev] [--designs NAME ...]
It tests on the held-out source's validation ids, or with --dev on 500 of its training ids: use
that to choose a design. Networks are kept in FOLDER, so only the first run trains them.
--train limits what the encoder learns from. The regression on the features learns from all.
"""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from tests.benchmarks.common import counted_scores, options
from tests.benchmarks.quick_fit import Task
from trainer.checkpoint.manifest import ReadingStyle
from trainer.job import Job
from trainer.marks.examples import mark_table
from trainer.scoring.scorer import Scorer
from trainer.starters import corpora
from trainer.starters.bundle import SUMMARY_RECIPE, finish_summary_head
from trainer.teaching.quick_fit import PRIORS
from trainer.teaching.teaching import score_table
from trainer.tuning.finetune import FineTune, TrainDevSplit

FIGURES = (
    "RMSE of the network alone",
    "RMSE, blended with the regression on the features",
    "RMSE of word count",
    "QWK of a quick fit from 30 marks",
    "QWK of word count from those marks",
)
DESIGNS = {
    "bundled": {},
    "no-copy-marks": {"style": ReadingStyle()},
    "no-source": {"style": ReadingStyle(), "features": False},
}


def kappas_from_30_marks(scorer, test):
    """Of a quick fit and of word count, over classes of 100, tested on the other summaries."""
    texts, scale = [e.text for e in test], scorer.manifest.criteria[0].scale
    task, kappas = Task(scorer, texts, mark_table(test), scale, test[0].source), []
    for draw in range(10):
        seen, rest = np.split(np.random.default_rng(draw).permutation(len(test)), [100])
        kappas.append(task.from_a_class(seen, rest, 30, PRIORS["summary"]))
    return np.mean(kappas, axis=0)


def held_out(recipe, split, source, work, given):
    """The FIGURES for one source."""
    others = [e for e in split.train if e.pool != source]
    dev = [e for e in split.dev if e.pool != source][:100]
    test = [e for e in (split.train if given.dev else split.test) if e.pool == source][:500]
    split = TrainDevSplit("summary", corpora.SUMMARY_CRITERIA, others[: given.train], dev)
    tuning = FineTune(recipe, split, given.device, Job())
    tuning.run(work)
    tuning.write(work, "", "")
    scorer = Scorer(work, given.device, work / "readings")
    tables = [score_table(scorer, test, Job())]
    if features := scorer.manifest.features:
        scorer.tensors = finish_summary_head(scorer.tensors, features, tuning.prepare(others))
    tables.append(score_table(scorer, test, Job()))
    tables.append(counted_scores(test, others))
    errors = [np.sqrt(((table - mark_table(test)) ** 2).mean(0)).mean() for table in tables]
    return [*errors, *(kappas_from_30_marks(scorer, test) if features else [np.nan] * 2)]


def main():
    parser = options(__doc__, readings=False)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--train", type=int, default=1200)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--designs", nargs="+", choices=DESIGNS, default=["bundled"])
    given = parser.parse_args()
    split = corpora.commonlit(given.corpora)
    sources = sorted({example.pool for example in split.train})
    for name in given.designs:
        started = time.perf_counter()
        recipe = replace(SUMMARY_RECIPE, epochs=given.epochs, **DESIGNS[name])
        work = given.work / f"{name}_{given.train}_{given.epochs}"
        rows = np.transpose([held_out(recipe, split, s, work / s, given) for s in sources])
        print(f"{name}, {time.perf_counter() - started:.0f} s:")
        for what, row in zip(FIGURES, rows, strict=True):
            print(f"  {what}: {row.mean():.3f}, by source {row.round(3)}", flush=True)


if __name__ == "__main__":
    main()
