"""Answers that say the same thing, so that one decision can mark them all."""

from collections.abc import Hashable
from functools import lru_cache

import numpy as np

from trainer.findings.points.likeness import likeness
from trainer.findings.points.numbers import values
from trainer.findings.points.passages import negations
from trainer.findings.points.verdicts import Judgement, Verdict

# Distances: one less the likeness, plus the widest gap between the chances of making a point.
# With no points, only the words show that two answers agree, so they must be much nearer.
_JUDGED, _UNJUDGED = (0.6, 0.85), (0.25, 0.25)


def _kind(text: str, judged: tuple[Judgement, ...]) -> Hashable:
    """However alike their words, answers that differ in these do not say the same."""
    made = tuple((each.verdict is Verdict.MADE, each.by_rule and each.made) for each in judged)
    return made, frozenset(values(text)), bool(negations(text)), not text.strip()


@lru_cache(maxsize=64)
def grouped(
    texts: tuple[str, ...], judged: tuple[tuple[Judgement, ...], ...]
) -> tuple[tuple[int, ...], ...]:
    """Places in `texts`: the largest group first, and each one's most typical answer first."""
    if not texts:
        return ()
    numbers: dict[Hashable, int] = {}
    kinds = np.array([numbers.setdefault(kind, len(numbers)) for kind in map(_kind, texts, judged)])
    apart = 1 - likeness(texts).astype(float)
    chances = np.array([[each.made for each in answer] for answer in judged])
    apart += abs(chances[:, None] - chances).max(2, initial=0)
    apart[kinds[:, None] != kinds] = np.inf
    groups = [
        tuple(members[at] for at in apart[np.ix_(members, members)].sum(1).argsort(kind="stable"))
        for members in _joined(apart, *(_JUDGED if chances.size else _UNJUDGED))
    ]
    return tuple(sorted(groups, key=lambda group: (-len(group), group[0])))


def _joined(distances: np.ndarray, near: float, furthest: float) -> list[list[int]]:
    """Average linkage. Groups join while they are near, and further only to halve the work."""
    apart, groups = distances.copy(), {at: [at] for at in range(len(distances))}
    np.fill_diagonal(apart, np.inf)
    while apart.min() <= (furthest if 2 * len(groups) > len(apart) else near):
        first, second = divmod(int(apart.argmin()), len(apart))
        sizes = len(groups[first]), len(groups[second])
        apart[first] = apart[:, first] = np.average(apart[[first, second]], 0, sizes)
        apart[second] = apart[:, second] = np.inf
        groups[first] += groups.pop(second)
    return list(groups.values())
