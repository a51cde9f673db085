"""Splits that keep copies of a text, and one pupil's drafts, on the same side."""

from collections.abc import Sequence

import numpy as np

from trainer.marks.examples import Example, mark_table
from trainer.text.words import plain_words


def families(examples: Sequence[Example]) -> np.ndarray:
    """A number for each example, shared by all that are linked through a text or a pupil."""
    parent = list(range(len(examples)))

    def root(at: int) -> int:
        while parent[at] != at:
            parent[at] = parent[parent[at]]
            at = parent[at]
        return at

    first_with: dict[tuple[str, str], int] = {}
    for at, example in enumerate(examples):
        for key in (("text", " ".join(plain_words(example.text))), ("pupil", example.pupil)):
            if key[1]:
                parent[root(at)] = root(first_with.setdefault(key, at))
    return np.unique([root(at) for at in range(len(examples))], return_inverse=True)[1]


def fold_count(marks: int) -> int:
    return 10 if marks <= 100 else 5


def folds(examples: Sequence[Example], count: int, seed: int) -> np.ndarray:
    """A fold for each example. Families are dealt in order of mark, so each fold has the range."""
    family = families(examples)
    random = np.random.default_rng(seed)
    level = np.zeros(family.max() + 1)
    level[family] = np.nanmean(mark_table(examples), axis=1)
    order = np.lexsort((random.random(len(level)), level))
    rounds = [random.permutation(count) for _ in range(0, len(level), count)]
    fold_of_family = np.empty(len(level), dtype=int)
    fold_of_family[order] = np.concatenate(rounds)[: len(level)]
    return np.asarray(fold_of_family[family])
