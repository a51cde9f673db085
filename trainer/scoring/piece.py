"""A text to score, with the teacher's choices about it. This loads no model library."""

from dataclasses import dataclass

UNRELATED, FILLER, NONSENSE = DISCOUNTS = ("unrelated passage", "filler", "nonsense")


@dataclass(frozen=True)
class Piece:
    text: str
    source: str = ""
    ignore_spelling: bool = False
    credited: frozenset[str] = frozenset()  # the DISCOUNTS whose flags the teacher dismissed
