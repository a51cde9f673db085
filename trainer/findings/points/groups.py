"""Answers that say the same thing, so that one decision can mark them all."""

from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache

import numpy as np

from trainer.findings.points.likeness import likeness
from trainer.findings.points.numbers import values
from trainer.findings.points.passages import negations
from trainer.findings.points.verdicts import Judgement, Verdict

FURTHEST, JUDGE_WEIGHT = 0.65, 1.0
_FURTHEST_UNJUDGED = 0.25


def _kind(text: str, judged: tuple[Judgement, ...]) -> Hashable:
    """However alike their words, answers that differ in these do not say the same."""
    made = tuple(each.verdict is Verdict.MADE for each in judged)
    return made, frozenset(values(text)), bool(negations(text)), not text.strip()


@lru_cache(maxsize=64)
def grouped(
    texts: tuple[str, ...], judged: tuple[tuple[Judgement, ...], ...]
) -> tuple[tuple[int, ...], ...]:
    """Places in `texts`: the largest group first, and each one's most typical answer first."""
    kinds = defaultdict(list)
    for at, answer in enumerate(zip(texts, judged, strict=True)):
        kinds[_kind(*answer)].append(at)
    groups = []
    for places in map(np.array, kinds.values()):
        apart = 1 - likeness(texts)[np.ix_(places, places)]
        chances = np.array([[each.made for each in judged[at]] for at in places])
        apart += JUDGE_WEIGHT * abs(chances[:, None] - chances).max(2, initial=0)
        for members in _joined(apart, FURTHEST if chances.size else _FURTHEST_UNJUDGED):
            typical = apart[np.ix_(members, members)].sum(1).argsort(kind="stable")
            groups.append(tuple(places[members][typical].tolist()))
    return tuple(sorted(groups, key=lambda group: (-len(group), group[0])))


def _joined(distances: np.ndarray, furthest: float) -> list[list[int]]:
    """Average linkage: the nearest two groups join, until none are within `furthest`."""
    apart, groups = distances.astype(float), {at: [at] for at in range(len(distances))}
    np.fill_diagonal(apart, np.inf)
    while apart.min() <= furthest:
        first, second = divmod(int(apart.argmin()), len(apart))
        sizes = len(groups[first]), len(groups[second])
        apart[first] = apart[:, first] = np.average(apart[[first, second]], 0, sizes)
        apart[second] = apart[:, second] = np.inf
        groups[first] += groups.pop(second)
    return list(groups.values())
