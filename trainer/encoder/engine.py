from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from trainer.encoder.windows import Window


@dataclass(frozen=True)
class Encoded:
    """What an encoder made of one window."""

    layers: np.ndarray  # the mean over text tokens, at three depths
    pooled: np.ndarray  # the last layer, pooled as the scorer pools it
    attention: np.ndarray  # what each text token receives in the last layer from pooled positions


class Engine(Protocol):
    def encode(self, windows: Sequence[Window]) -> Iterable[Encoded]:
        """In the order of the windows. The work may go on in the background as they are taken."""


def depths(layers: int) -> list[int]:
    """The layers whose states are kept, counted from 1: a third, two thirds and all the way up."""
    return [max(layers * third // 3, 1) for third in (1, 2, 3)]
