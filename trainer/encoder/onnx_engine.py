"""An encoder on a CPU through ONNX Runtime, with no import of torch.

Each window goes through alone and unpadded, so no text can affect another's score.
"""

import json
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto

from trainer.checkpoint.folder import EncoderFiles, StoredWeights
from trainer.checkpoint.manifest import ReadingStyle
from trainer.encoder.architectures import ARCHITECTURES, Bert, Inputs
from trainer.encoder.engine import Encoded, pooled_depths
from trainer.encoder.graph import ROWS, Graph
from trainer.encoder.windows import Window


def known_architecture(folder: Path) -> Bert | None:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    kind = ARCHITECTURES.get(config.get("model_type"))
    return found if kind and (found := kind(config)).is_usual() else None


def eight_bit_type() -> type[np.integer]:
    """Signed weights are the faster, but their sums overflow on x86 processors without VNNI."""
    graph, largest = Graph(StoredWeights({}), 0, 0, None), np.full((8, 64), 255, dtype=np.uint8)
    product = graph.op("MatMulInteger", "values", graph.constant(np.full((64, 32), 127), np.int8))
    given = {"values": largest}
    model = graph.serialised(given, [graph.op("Cast", product, to=TensorProto.FLOAT)])
    (sums,) = session_of(model).run(None, given)
    return np.int8 if (sums == 64 * 255 * 127).all() else np.uint8


def session_of(model: bytes) -> Any:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # A core for each window is faster than all cores on one, which keep waiting for each other.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class OnnxEngine:
    def __init__(self, files: EncoderFiles, architecture: Bert, style: ReadingStyle) -> None:
        self._files, self._architecture, self._style = files, architecture, style
        architecture.longest = max(architecture.longest, style.window)
        self._embeddings = files.weights()
        self._embeddings.keep_only("embeddings.")
        self._cores = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
        self._sessions: dict[bool, Any] = {}  # by whether it rounds to 8 bits

    def encode(self, windows: Sequence[Window], depths: Sequence[int] = ()) -> Iterable[Encoded]:
        for rounded in set(map(self._is_rounded, windows)) - self._sessions.keys():
            self._sessions[rounded] = self._build(rounded)
        return self._cores.map(partial(self._encode, depths=depths), windows)

    def _is_rounded(self, window: Window) -> bool:
        return self._style.eight_bit and not window.exact

    def _build(self, rounded: bool) -> Any:
        architecture = self._architecture
        graph = Graph(
            self._files.weights(),
            architecture.width,
            architecture.heads,
            eight_bit_type() if rounded else None,
            architecture.EXACT_ENDS,
        )
        states, attention = architecture.build(graph)
        outputs = [*states, graph.op("ReduceMean", attention, axes=[1], keepdims=0)]
        nothing = np.zeros(3, dtype=np.int64)
        return session_of(graph.serialised(self._inputs(Window(nothing, nothing))[1], outputs))

    def _inputs(self, window: Window) -> tuple[np.ndarray, Inputs]:
        """The place in the window of each token that goes in, and the graph's inputs."""
        size, places = len(window), np.arange(len(window))
        if self._architecture.EXACT_ENDS:
            places = np.array([0, size - 1, *range(1, size - 1)])
        ids, types = window.ids[places], window.types[places]
        given = self._architecture.inputs(self._embeddings, ids, types, places)
        return places, given | {ROWS: np.array([2, size - 2], dtype=np.int64)}

    def _encode(self, window: Window, depths: Sequence[int]) -> Encoded:
        places, given = self._inputs(window)
        *states, attention = self._sessions[self._is_rounded(window)].run(None, given)
        rows = places.argsort()
        text = rows[1:-1] if len(window) > 2 else rows
        pooled = rows[:1] if self._style.pooling == "cls" else text
        return Encoded(
            layers=np.stack(
                [states[at][0, text].mean(0) for at in pooled_depths(self._style, len(states) - 1)]
            ),
            pooled=states[-1][0, pooled].mean(0),
            attention=attention[0, pooled].mean(0)[rows[1:-1]],
            states=np.array([states[at][0, rows] for at in depths], dtype=np.float32),
        )
