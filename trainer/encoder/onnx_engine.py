"""An encoder on a CPU through ONNX Runtime, with no import of torch.

Each window goes through alone and unpadded, so no text can affect another's score.
"""

import json
import os
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from onnx import TensorProto

from trainer.checkpoint.folder import EncoderFiles, StoredWeights
from trainer.checkpoint.manifest import ReadingStyle
from trainer.encoder.architectures import ARCHITECTURES, Bert, Inputs
from trainer.encoder.engine import Encoded, pooled_depths
from trainer.encoder.graph import ROWS, Graph
from trainer.encoder.windows import Window

_COMMON_TOKENS = 120
# From inputs and some depths to the states there, and then the last layer's attention.
Run = Callable[[Inputs, list[int]], list[np.ndarray]]


def known_architecture(folder: Path) -> Bert | None:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    kind = ARCHITECTURES.get(config.get("model_type"))
    return found if kind and (found := kind(config)).is_usual() else None


def eight_bit_type() -> type[np.integer]:
    """Signed weights are the faster, but their sums overflow on x86 processors without VNNI."""
    graph, largest = Graph(StoredWeights({}), 0, 0, None), np.full((8, 64), 255, dtype=np.uint8)
    product = graph.op("MatMulInteger", "values", graph.constant(np.full((64, 32), 127), np.int8))
    given = {"values": largest}
    session = graph.session(given, [graph.op("Cast", product, to=TensorProto.FLOAT)])
    (sums,) = session.run(None, given)
    return np.int8 if (sums == 64 * 255 * 127).all() else np.uint8


class OnnxEngine:
    def __init__(self, files: EncoderFiles, architecture: Bert, style: ReadingStyle) -> None:
        self._files, self._architecture, self._style = files, architecture, style
        architecture.longest = max(architecture.longest, style.window)
        self._embeddings = files.weights()
        self._embeddings.keep_only("embeddings.")
        self._cores = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
        self._runs: dict[bool, Run] = {}  # by whether it rounds to 8 bits

    def encode(self, windows: Sequence[Window], depths: Sequence[int] = ()) -> Iterable[Encoded]:
        for rounded in set(map(self._is_rounded, windows)) - self._runs.keys():
            self._runs[rounded] = self._build(rounded)
        top = self._architecture.layers
        wanted = sorted({*depths, *pooled_depths(self._style, top), top})
        # The other threads run nothing but the graph. Any Python there would wait for this one's.
        begun = deque(
            (places, self._cores.submit(self._runs[self._is_rounded(window)], given, wanted))
            for window, (places, given) in zip(windows, map(self._inputs, windows), strict=True)
        )

        def finish(_: Window) -> Encoded:
            places, running = begun.popleft()
            *states, attention = running.result()
            return self._pool(dict(zip(wanted, states, strict=True)), attention, places, depths)

        return map(finish, windows)

    def _is_rounded(self, window: Window) -> bool:
        return self._style.eight_bit and not window.exact

    def _build(self, rounded: bool) -> Run:
        architecture = self._architecture
        graph = Graph(
            self._files.weights(),
            architecture.width,
            architecture.heads,
            eight_bit_type() if rounded else None,
            architecture.EXACT_ENDS,
        )
        states, attention = architecture.build(graph)
        attention = graph.op("ReduceMean", attention, axes=[1], keepdims=0)
        # The first tokens of a vocabulary are its commonest, and so stand for any text.
        common = np.arange(1, min(architecture.config["vocab_size"], _COMMON_TOKENS))
        given = self._inputs(Window(common, 0 * common))[1] | graph.centring({})
        watched = list(graph.centred.values())
        session = graph.session(given, [*states, attention, *watched])
        levels = [each[0].mean(0) for each in session.run(watched, given)] if watched else []
        centring = graph.centring(dict(zip(graph.centred, levels, strict=True)))
        return lambda inputs, depths: session.run(
            [*(states[at] for at in depths), attention], inputs | centring
        )

    def _inputs(self, window: Window) -> tuple[np.ndarray, Inputs]:
        """The place in the window of each token that goes in, and the graph's inputs."""
        size, places = len(window), np.arange(len(window))
        if self._architecture.EXACT_ENDS:
            places = np.array([0, size - 1, *range(1, size - 1)])
        ids, types = window.ids[places], window.types[places]
        given = self._architecture.inputs(self._embeddings, ids, types, places)
        return places, given | {ROWS: np.array([2, size - 2], dtype=np.int64)}

    def _pool(
        self,
        states: dict[int, np.ndarray],
        attention: np.ndarray,
        places: np.ndarray,
        depths: Sequence[int],
    ) -> Encoded:
        rows, top = places.argsort(), self._architecture.layers
        text = rows[1:-1] if len(rows) > 2 else rows
        pooled = rows[:1] if self._style.pooling == "cls" else text
        return Encoded(
            layers=np.stack(
                [states[at][0, text].mean(0) for at in pooled_depths(self._style, top)]
            ),
            pooled=states[top][0, pooled].mean(0),
            attention=attention[0, pooled].mean(0)[rows[1:-1]],
            states=np.array([states[at][0, rows] for at in depths], dtype=np.float32),
        )
