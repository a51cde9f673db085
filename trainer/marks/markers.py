"""How far one marker's marks lie from another's, and how sure that is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, stdev

_Z = NormalDist().inv_cdf(0.975)
_T_FOR_FEW = (12.706, 4.303, 3.182)  # where the series below is too rough


@dataclass(frozen=True)
class Lean:
    """In marks. Below 0 is harsher. It is 95% sure that the truth is within `margin` of `amount`."""

    amount: float
    margin: float
    count: int

    @property
    def is_clear(self) -> bool:
        return abs(self.amount) > self.margin


@dataclass(frozen=True)
class Harshness:
    """A marker against the average of all the markers, on work of the same quality."""

    marker: str
    criterion: str
    lean: Lean


def student_t(freedom: int) -> float:
    """The 97.5th percentile, by Fisher's series in 1 / freedom."""
    if freedom <= len(_T_FOR_FEW):
        return _T_FOR_FEW[freedom - 1] if freedom > 0 else math.inf
    terms = (
        _Z,
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


def paired_lean(differences: Sequence[float], step: float) -> Lean:
    """mean ± t · sd / √n, for two markers' marks on the same pieces.

    Each rounded to the step, which alone gives a difference the variance step² / 6. So the sd is
    never taken as less, and two equal differences do not pass for certainty.
    """
    count = len(differences)
    spread = max(stdev(differences) if count > 1 else 0, step / math.sqrt(6))
    return Lean(fmean(differences), student_t(count - 1) * spread / math.sqrt(count), count)
