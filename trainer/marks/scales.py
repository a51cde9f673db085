"""Ranges of marks, and the one rounding rule: half up, in exact arithmetic."""

import math
from dataclasses import dataclass
from fractions import Fraction

from trainer.errors import UserError

Number = int | float | Fraction


def exact(value: Number) -> Fraction:
    """The number as it is written in decimals: 0.1 is one tenth, not the float nearest to it."""
    return value if isinstance(value, Fraction) else Fraction(str(float(value)))


def round_half_up(value: Number, step: Number = 1) -> Fraction:
    return math.floor(exact(value) / exact(step) + Fraction(1, 2)) * exact(step)


def show(value: Number) -> str:
    """A mark as people write it: 7 and 7.5, never 7.0."""
    return f"{float(round_half_up(value, Fraction(1, 10_000))):.4f}".rstrip("0").rstrip(".")


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    step: float = 1

    def __post_init__(self) -> None:
        if not all(math.isfinite(n) for n in (self.low, self.high, self.step)):
            raise UserError("The lowest mark, the highest mark and the step must be numbers.")
        if self.high <= self.low:
            raise UserError("The highest mark must be above the lowest mark.")
        if self.step <= 0 or (exact(self.high) - exact(self.low)) % exact(self.step):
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

    def allows(self, value: float) -> bool:
        return math.isfinite(value) and self.snap(value) == value


@dataclass(frozen=True)
class Criterion:
    """One output of a scorer."""

    name: str
    scale: Scale
