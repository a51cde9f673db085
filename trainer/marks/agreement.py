"""How well scores agree with a teacher's marks, in figures and in plain words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from trainer.errors import UserError
from trainer.marks import metrics
from trainer.marks.scales import Scale, show

TOO_FEW_TO_TELL = 20
GOOD_KAPPA = 0.70  # Williamson, Xi and Breyer's floor for automated scoring
OVERALL_SMD, GROUP_SMD = 0.15, 0.10  # and their limits on leaning high or low
SMALL_GROUP = 100  # with fewer, chance alone often moves a group's SMD past its limit
_MOST_GROUPS = 50
_CLEARLY_WORSE = 0.02


@dataclass(frozen=True)
class Agreement:
    count: int
    qwk: float
    qwk_low: float
    qwk_high: float
    exact: int
    adjacent: int  # within one step, exact ones included
    close: int  # within `margin`
    margin: float
    mse: float
    smd: float
    pearson: float

    def in_words(self) -> str:
        margin = "one mark" if self.margin == 1 else f"{show(self.margin)} marks"
        return f"within {margin} of you on {self.close} of {self.count}"


def measure(marks: np.ndarray, scores: np.ndarray, scale: Scale) -> Agreement:
    """`scores` are unrounded. All but MSE and Pearson's r use them as the teacher sees them."""
    rounded = np.array([scale.snap(score) for score in scores])
    steps = np.abs(metrics.levels(marks, scale) - metrics.levels(scores, scale))
    # One mark is a fair margin out of 10, but not out of 100.
    margin = max(1.0, float(round(scale.span / 15)), scale.step)
    if scale.span <= 2:
        margin = scale.step
    return Agreement(
        len(marks),
        metrics.qwk(marks, scores, scale),
        *metrics.qwk_interval(marks, scores, scale),
        exact=int((steps == 0).sum()),
        adjacent=int((steps <= 1).sum()),
        close=int((steps * scale.step <= margin + 1e-9).sum()),
        margin=margin,
        mse=metrics.mse(marks, scores),
        smd=metrics.smd(marks, rounded),
        pearson=metrics.pearson(marks, scores),
    )


def by_group(
    marks: np.ndarray, scores: np.ndarray, groups: Sequence[str], scale: Scale
) -> dict[str, Agreement]:
    """Empty where no text has a group."""
    if not any(groups):
        return {}
    names = np.array([group or "(not given)" for group in groups])
    return {
        name: measure(marks[names == name], scores[names == name], scale)
        for name in sorted(set(names.tolist()))
    }


def check_groups(groups: Sequence[str]) -> None:
    if (count := len(set(groups))) > _MOST_GROUPS:
        raise UserError(
            f"The group column has {count} different values. Choose one with at most "
            f"{_MOST_GROUPS}, such as class or first language."
        )


def concerns(agreement: Agreement) -> list[str]:
    """Where a group falls short of the usual standards."""
    found = []
    if abs(agreement.smd) > GROUP_SMD:
        side = "higher" if agreement.smd > 0 else "lower"
        found.append(f"marks {side} than you (SMD beyond {GROUP_SMD:.2f})")
    if not agreement.qwk >= GOOD_KAPPA:
        found.append(f"agreement below {GOOD_KAPPA:.2f}")
    return found


def group_verdict(agreement: Agreement) -> str:
    words = "; ".join(concerns(agreement)) or "meets the standards"
    if agreement.count < SMALL_GROUP:
        return f"Small group, so this may be chance: {words}."
    return f"{words[0].upper()}{words[1:]}."


def by_word_count(words: np.ndarray, known_words: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The baseline: length alone, matched to the mean and spread of the known marks."""
    length, known_length = np.sqrt(words), np.sqrt(known_words)
    standard = (length - known_length.mean()) / max(known_length.std(), 1e-9)
    return np.asarray(known.mean() + known.std() * standard)


@dataclass(frozen=True)
class Result:
    """One criterion, on texts that the scorer did not learn from."""

    criterion: str
    scale: Scale
    rows: list[int]  # positions among the examples
    marks: list[float]
    scores: list[float]
    scorer: Agreement
    word_count: Agreement | None = None
    in_use: Agreement | None = None
    groups: dict[str, Agreement] = field(default_factory=dict)

    def disagreements(self, count: int) -> list[tuple[int, float, float]]:
        """The largest ones, as (row, mark, rounded score)."""
        rounded = zip(self.rows, self.marks, map(self.scale.snap, self.scores), strict=True)
        differing = [entry for entry in rounded if entry[1] != entry[2]]
        return sorted(differing, key=lambda entry: -abs(entry[1] - entry[2]))[:count]


@dataclass(frozen=True)
class Taught:
    results: list[Result]
    finished: bool = True  # False for a fine-tune that was stopped early


@dataclass(frozen=True)
class Advice:
    tone: str  # "good", "unsure" or "against"
    words: str


def advise(results: list[Result]) -> Advice:
    def mean_kappa(agreements: list[Agreement | None]) -> float:
        kappas = [np.nan_to_num(agreement.qwk) for agreement in agreements if agreement]
        return float(np.mean(kappas)) if kappas else -math.inf

    own = mean_kappa([result.scorer for result in results])
    rivals = [result for result in results if result.in_use]
    behind = mean_kappa([r.in_use for r in rivals]) - mean_kappa([r.scorer for r in rivals])
    fewest = min(result.scorer.count for result in results)
    little = f"With only {fewest} marks to test on, there is too little data to tell for sure. "
    caveat = little if fewest < TOO_FEW_TO_TELL else ""
    if behind > _CLEARLY_WORSE:
        return Advice(
            "against",
            caveat + "It agreed with you less than the scorer now in use, so we advise against it. "
            "Mark more work and try again.",
        )
    if mean_kappa([result.word_count for result in results]) - own > _CLEARLY_WORSE:
        return Advice(
            "against",
            caveat + "It agreed with you less than counting words does, so we advise against "
            "relying on it. Mark more work and try again.",
        )
    if caveat:
        return Advice("unsure", caveat + "Mark a few more and try again.")
    if own < GOOD_KAPPA:
        return Advice(
            "unsure",
            "Its agreement with you is below the usual standard of 0.70. Treat its suggestions as "
            "a first sort, and read every piece. More marks usually help.",
        )
    if leaning := [
        r for r in results if r.scorer.count >= SMALL_GROUP and abs(r.scorer.smd) > OVERALL_SMD
    ]:
        side = "higher" if leaning[0].scorer.smd > 0 else "lower"
        return Advice(
            "unsure", f"It agrees with your order, but marks {side} than you on the whole."
        )
    return Advice("good", "Its agreement with you meets the usual standard of 0.70.")
