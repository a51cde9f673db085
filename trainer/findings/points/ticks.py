"""A teacher's ticks on one point, carried to the answers that have none.

The log odds that an answer makes the point are the judge's, plus a Gaussian process with
k(a, b) = LEVEL + ALIKE · likeness(a, b)²: the teacher may be stricter all round, and treats like
answers alike. Its most probable value under a logistic likelihood is found by Newton's method.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from trainer.findings.points.likeness import likeness
from trainer.findings.points.verdicts import Judgement

LEVEL, ALIKE = 1.5, 6.0
_SUREST = 0.02


def chance(odds: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-odds)))


def log_odds(judged: Sequence[Judgement]) -> np.ndarray:
    chances = np.clip([each.made for each in judged], _SUREST, 1 - _SUREST)
    return np.asarray(np.log(chances / (1 - chances)))


def taught(
    texts: tuple[str, ...], judged: Sequence[Judgement], ticks: Mapping[int, bool]
) -> list[Judgement]:
    """`ticks` says, by place in `texts`, whether the teacher gave the point."""
    if not ticks:
        return list(judged)
    prior, at, given = log_odds(judged), list(ticks), np.array(list(ticks.values()))
    kernel = LEVEL + ALIKE * likeness(texts)[:, at].astype(float) ** 2
    weights = np.zeros(len(at))
    for _ in range(12):
        fitted = chance(prior[at] + kernel[at] @ weights)
        curvature = np.eye(len(at)) + (fitted * (1 - fitted))[:, None] * kernel[at]
        # Half steps, since a whole one overshoots where the judge was sure and wrong.
        weights += np.linalg.solve(curvature, given - fitted - weights) / 2
    learnt = chance(prior + kernel @ weights).tolist()
    return [
        each if each.by_rule else replace(each, made=made)
        for each, made in zip(judged, learnt, strict=True)
    ]
