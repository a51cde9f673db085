"""What `trainer.scoring.explaining` finds, in records that load no model library."""

from dataclasses import dataclass

from trainer.text.words import Span

Shift = dict[str, float]  # by output: how much higher the score is for this


@dataclass(frozen=True)
class Fact:
    name: str
    words: str
    shift: Shift  # against having the class's usual figure instead


@dataclass(frozen=True)
class Explanation:
    sentences: list[tuple[Span, Shift]]
    facts: list[Fact]
    lifted: list[Span]  # of the text
    left_out: list[Span]  # of the source
