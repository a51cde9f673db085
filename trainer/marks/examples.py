from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trainer.marks.scales import Criterion


@dataclass(frozen=True)
class Example:
    """A marked text. `marks` follows the order of the criteria, with None for a gap."""

    text: str
    marks: tuple[float | None, ...]
    source: str = ""
    pupil: str = ""  # one pupil's drafts stay on one side of every split
    pool: str = ""  # only texts of one pool are ranked against each other
    group: str = ""  # results are reported for each; nothing is learnt from it


def mark_table(examples: Sequence[Example]) -> np.ndarray:
    """A row per example and a column per criterion, with NaN for a gap."""
    return np.array([example.marks for example in examples], dtype=float)


def to_unit(marks: np.ndarray, criteria: Sequence[Criterion]) -> np.ndarray:
    return (marks - [c.scale.low for c in criteria]) / [c.scale.span for c in criteria]


def from_unit(unit: np.ndarray, criteria: Sequence[Criterion]) -> np.ndarray:
    return unit * [c.scale.span for c in criteria] + [c.scale.low for c in criteria]
