"""Ranges of marks, and the one rounding rule: half up, in exact arithmetic."""

import math
from dataclasses import dataclass
from fractions import Fraction

from trainer.errors import UserError

Number = int | float | Fraction
LARGEST_MARK, SMALLEST_STEP = 100_000, 0.0001


def exact(value: Number) -> Fraction:
    """The number as it is written in decimals: 0.1 is one tenth, not the float nearest to it."""
    return value if isinstance(value, Fraction) else Fraction(str(float(value)))


def round_half_up(value: Number, step: Number = 1) -> Fraction:
    return math.floor(exact(value) / exact(step) + Fraction(1, 2)) * exact(step)


def show(value: Number) -> str:
    """A mark as people write it: 7 and 7.5, never 7.0."""
    if not abs(float(value)) < 1e12:  # no mark, but a message may have to quote it
        return f"{float(value):g}"
    return f"{float(round_half_up(value, Fraction(1, 10_000))):.4f}".rstrip("0").rstrip(".")


def check_numbers(ends: tuple[float, float] | None, step: float | None) -> None:
    """Those of a scale's numbers that are known."""
    if ends and not all(abs(end) <= LARGEST_MARK for end in ends):
        raise UserError(
            f"The lowest and highest mark must be numbers of at most {LARGEST_MARK:,}, "
            f"not {show(ends[0])} and {show(ends[1])}."
        )
    if step is not None and not SMALLEST_STEP <= step <= LARGEST_MARK:
        raise UserError(f"The step must be a number above 0, such as 1 or 0.5, not {step:g}.")


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    step: float = 1

    def __post_init__(self) -> None:
        check_numbers((self.low, self.high), self.step)
        if self.high <= self.low:
            raise UserError("The highest mark must be above the lowest mark.")
        if (exact(self.high) - exact(self.low)) % exact(self.step):
            raise UserError(
                f"Steps of {show(self.step)} do not lead from {self}. Change the step or the range."
            )

    def __str__(self) -> str:
        return f"{show(self.low)} to {show(self.high)}"

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def levels(self) -> int:
        return round(self.span / self.step) + 1

    def clip(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def level(self, value: float) -> int:
        """How many steps above the lowest mark the nearest allowed mark lies."""
        return int(round_half_up((exact(self.clip(value)) - exact(self.low)) / exact(self.step)))

    def mark_at(self, level: int) -> float:
        return float(exact(self.low) + level * exact(self.step))

    def snap(self, value: float) -> float:
        """The nearest allowed mark."""
        return self.mark_at(self.level(value))

    def holds(self, seen: "Scale") -> bool:
        """Whether marks that ran over `seen` could well be on this scale.

        Those from 10 to 18 could be out of 20, but those from 1 to 6 are hardly out of 100.
        """
        return self.low <= seen.low and self.low + self.span / 2 < seen.high <= self.high

    def allows(self, value: float) -> bool:
        return math.isfinite(value) and self.snap(value) == value


@dataclass(frozen=True)
class Criterion:
    """One output of a scorer."""

    name: str
    scale: Scale
