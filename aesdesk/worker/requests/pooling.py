from dataclasses import dataclass
from typing import Never

from aesdesk.worker.requests import Model, Request
from trainer.marks.markers import Harshness
from trainer.teaching.training_set import TrainingSet


@dataclass(frozen=True)
class EvenOut(Request[tuple[TrainingSet, list[Harshness]], Never]):
    starter: Model
    training_set: TrainingSet
    markers: list[str]  # of each example
    standard: str  # one of them, or empty for their average
