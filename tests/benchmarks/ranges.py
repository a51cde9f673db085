"""How often the "likely" range beside a taught suggestion holds the real mark, on ASAP's fold 0.

python -m tests.benchmarks.ranges CORPORA --readings FOLDER [--dev]
"""

import argparse
import random
import tempfile
from pathlib import Path

import numpy as np

from aesdesk.actions.library import starter
from aesdesk.grading.records import Placement
from aesdesk.grading.rubric import single_mark
from aesdesk.grading.suggesting import Suggester
from trainer import corpora, teaching
from trainer.examples import Example
from trainer.job import Job
from trainer.lesson import Lesson
from trainer.scales import Criterion
from trainer.scorer import Scorer


def coverage_and_width(reader, scale, marked, test, readings):
    with tempfile.TemporaryDirectory() as folder:
        lesson = Lesson("", "essay", (Criterion("Overall", scale),), tuple(marked))
        teaching.quick_fit(lesson, reader, Path(folder), Job())
        scorer = Scorer(Path(folder), kept=readings)
        suggester = Suggester(rubric := single_mark(scale), scorer.manifest, Placement())
        scored = scorer.score([(example.text, "") for example in test])
        low, high = np.array(
            [suggester.likely_range(rubric.criteria[0], s.scores) for s in scored]
        ).T
    marks = np.array([example.marks[0] for example in test])
    return np.mean((low <= marks) & (marks <= high)), np.mean(high - low) / scale.span


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--readings", type=Path, required=True)
    parser.add_argument("--dev", action="store_true")
    given, chance = parser.parse_args(), random.Random(0)
    reader = Scorer(starter("essay").path, kept=given.readings)
    for count, draws in ((30, 5), (1000, 1)):
        results = []
        for prompt, rows in corpora.asap(given.corpora).items():
            train, test = (
                [
                    Example(r["essay"], (float(r["domain1_score"]),))
                    for r in rows
                    if r["fold_0"] == part
                ]
                for part in ("train", "dev" if given.dev else "test")
            )
            for _ in range(draws):
                marked = chance.sample(train, min(count, len(train)))
                scale = corpora.ASAP_SCALES[prompt]
                results.append(
                    coverage_and_width(reader, scale, marked, test[:150], given.readings)
                )
        coverage, width = np.mean(results, axis=0)
        print(f"{count} marks: covers {coverage:.1%}, over {width:.0%} of the scale", flush=True)


if __name__ == "__main__":
    main()
