from dataclasses import dataclass
from typing import Never

from aesdesk.worker.requests import Model, Request
from trainer.findings.finding import Finding
from trainer.scoring.explanation import Explanation


@dataclass(frozen=True)
class WarmUp(Request[None, Never]):
    """Load what every task needs, while the window is still opening."""


@dataclass(frozen=True)
class WhichDevice(Request[str, Never]):
    wanted: str


@dataclass(frozen=True)
class ScoredText:
    key: int
    scores: dict[str, float]
    attention: list[float]
    doubt: float
    findings: list[Finding]


@dataclass(frozen=True)
class Score(Request[str, ScoredText]):
    """Ends with the device that was used."""

    model: Model
    texts: dict[int, str]
    classmates: list[str]
    prompt: str
    source: str


@dataclass(frozen=True)
class Explain(Request[Explanation, Never]):
    model: Model
    text: str
    source: str
    classmates: list[str]
