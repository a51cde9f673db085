from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from trainer.checkpoint.manifest import ReadingStyle
from trainer.encoder.windows import Window

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Encoded:
    """What an encoder made of one window."""

    layers: np.ndarray  # the mean over text tokens, at three depths
    pooled: np.ndarray  # the last layer, pooled as the scorer pools it
    attention: np.ndarray  # what each text token receives in the last layer from pooled positions
    states: np.ndarray  # (depths asked for, tokens, width), the opening and closing ones included


class Engine(Protocol):
    def encode(self, windows: Sequence[Window], depths: Sequence[int] = ()) -> Iterable[Encoded]:
        """In the order of the windows. The work may go on in the background as they are taken.

        Depth 0 is the embeddings, and depth n is what comes out of the nth layer.
        """


def pooled_depths(style: ReadingStyle, layers: int) -> list[int]:
    """A third, two thirds and all the way up."""
    return [max((style.shared_layers or layers) * third // 3, 1) for third in (1, 2, 3)]


def beside_the_encoder(function: Function) -> Function:
    """Numpy's own threads would spin after each product, on the cores that the encoder needs."""
    return threadpool_limits.wrap(limits=1, user_api="blas")(function)
