"""Designs for the summary scorer, each tested on a source text that it has never seen.

python -m tests.benchmarks.new_source CORPORA [--train N] [--test N] [--designs NAME ...]
Only CommonLit's training ids are used, so choosing a design leaves the validation ids untouched.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from trainer import corpora
from trainer.bundle import SUMMARY_RECIPE
from trainer.examples import from_unit, mark_table
from trainer.job import Job
from trainer.manifest import ReadingStyle
from trainer.tuning.finetune import Course, FineTune

DESIGNS = {
    "overlap": {"style": ReadingStyle(), "features": True},
    "overlap-and-marks": {"style": ReadingStyle(marks_copied=True), "features": True},
}


def held_out_rmse(recipe, split, source, train_size, test_size):
    train = [e for e in split.train if e.pool != source][:train_size]
    dev = [e for e in split.dev if e.pool != source][:100]
    test = [e for e in split.train if e.pool == source][:test_size]
    tuning = FineTune(recipe, Course("summary", corpora.SUMMARY_CRITERIA, train, dev), "cpu", Job())
    with tempfile.TemporaryDirectory() as work:
        tuning.run(Path(work))
    unit = tuning.loop.predict(tuning.prepare(test).texts)
    errors = from_unit(unit, corpora.SUMMARY_CRITERIA) - mark_table(test)
    return np.sqrt((errors**2).mean(0)).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--train", type=int, default=1200)
    parser.add_argument("--test", type=int, default=500)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--designs", nargs="+", choices=DESIGNS, default=list(DESIGNS))
    given = parser.parse_args()
    split = corpora.commonlit(given.corpora)
    sources = sorted({example.pool for example in split.train})
    for name in given.designs:
        started = time.perf_counter()
        recipe = replace(SUMMARY_RECIPE, epochs=given.epochs, **DESIGNS[name])
        errors = [held_out_rmse(recipe, split, s, given.train, given.test) for s in sources]
        print(
            f"{name}: mean RMSE {np.mean(errors):.3f}, by source {np.round(errors, 3)}, "
            f"{time.perf_counter() - started:.0f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
