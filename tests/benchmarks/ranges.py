"""How sure a quick fit is, on ASAP's fold 0: how often the "likely" range holds the real mark, and
how much of all error lies in the fifth of essays that is most in need of a look.

python -m tests.benchmarks.ranges CORPORA --readings FOLDER [--dev]
"""

import random

import numpy as np

from aesdesk.grading import results
from aesdesk.grading.records import Placement, Pupil, Submission
from aesdesk.grading.rubric import single_mark
from aesdesk.grading.suggesting import Suggester
from tests.benchmarks.common import asap_fold, asap_training_set, options, quick_fitted
from trainer.starters import corpora


def measure(scorer, test):
    """Coverage, width, and the first fifth's share of the absolute error."""
    scale = scorer.manifest.criteria[0].scale
    suggester = Suggester(rubric := single_mark(scale), scorer.manifest, Placement())
    rows = [
        Submission(at, Pupil(at, 0, ""), "", "", "", at, 1, False, False, {}, s.scores, (), s.doubt)
        for at, s in enumerate(scorer.score([(example.text, "") for example in test]))
    ]
    marks = np.array([example.marks[0] for example in test])
    low, high = np.array([suggester.likely_range(rubric.criteria[0], r.outputs) for r in rows]).T
    errors = abs(marks - [float(results.suggested_total(row, suggester)) for row in rows])
    first = [row.id for row in results.most_in_need(rows, suggester)[: len(rows) // 5]]
    covered = np.mean((low <= marks) & (marks <= high))
    return covered, np.mean(high - low) / scale.span, errors[first].sum() / errors.sum()


def main():
    given, chance = options(__doc__).parse_args(), random.Random(0)
    splits = {prompt: asap_fold(rows) for prompt, rows in corpora.asap(given.corpora).items()}
    for count, draws in ((30, 5), (1000, 1)):
        results = []
        for prompt, split in splits.items():
            for _ in range(draws):
                marked = chance.sample(split.train, min(count, len(split.train)))
                with quick_fitted(asap_training_set(prompt, marked), given.readings) as scorer:
                    results.append(measure(scorer, split.dev if given.dev else split.test))
        coverage, width, first_fifth = np.mean(results, axis=0)
        by_prompt = np.reshape(results, (len(splits), draws, 3)).mean(1).round(2)
        print(
            f"{count} marks: covers {coverage:.1%} {by_prompt[:, 0]}, over {width:.0%} of the scale; "
            f"first fifth holds {first_fifth:.1%} of the error {by_prompt[:, 2]}",
            flush=True,
        )


if __name__ == "__main__":
    main()
