"""An encoder on a CPU through ONNX Runtime, with no import of torch.

Each window goes through alone and unpadded, so no text can affect another's score.
"""

import json
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto

from trainer.checkpoint.folder import StoredWeights
from trainer.checkpoint.manifest import ReadingStyle
from trainer.encoder.architectures import ARCHITECTURES, Bert, Inputs
from trainer.encoder.engine import Encoded, depths
from trainer.encoder.graph import ROWS, Graph
from trainer.encoder.windows import Window

# Rounding errors average out over a window's tokens, so a short window is not rounded.
_FEWEST_TO_ROUND = 100


def known_architecture(folder: Path) -> Bert | None:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    kind = ARCHITECTURES.get(config.get("model_type"))
    return found if kind and (found := kind(config)).is_usual() else None


def _eight_bit_type() -> type[np.integer]:
    """Signed weights are the faster, but their sums overflow on x86 processors without VNNI."""
    graph, largest = Graph(StoredWeights({}), 0, 0, None), np.full((8, 64), 255, dtype=np.uint8)
    product = graph.op("MatMulInteger", "values", graph.constant(np.full((64, 32), 127), np.int8))
    given = {"values": largest}
    model = graph.serialised(given, [graph.op("Cast", product, to=TensorProto.FLOAT)])
    (sums,) = _session(model).run(None, given)
    return np.int8 if (sums == 64 * 255 * 127).all() else np.uint8


def _session(model: bytes) -> Any:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # A core for each window is faster than all cores on one, which keep waiting for each other.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class OnnxEngine:
    def __init__(self, folder: Path, architecture: Bert, style: ReadingStyle) -> None:
        self._architecture, self._pooling = architecture, style.pooling
        self._weights = StoredWeights.open(folder)
        eight_bit = _eight_bit_type() if style.eight_bit else None
        graph = Graph(self._weights, architecture.width, architecture.heads, eight_bit)
        states, attention = architecture.build(graph)
        outputs = [states[depth] for depth in depths(architecture.layers)]
        outputs.append(graph.op("ReduceMean", attention, axes=[1], keepdims=0))
        self._weights.keep_only("embeddings.")
        self._cores = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
        nothing = np.zeros(3, dtype=np.int64)
        self._session = _session(graph.serialised(self._inputs(Window(nothing, nothing)), outputs))

    def encode(self, windows: Sequence[Window]) -> Iterable[Encoded]:
        return self._cores.map(self._encode, windows)

    def _inputs(self, window: Window) -> Inputs:
        # Every token attends to the opening and closing ones, so they go first and stay in fp32.
        size = len(window)
        places = np.array([0, size - 1, *range(1, size - 1)])
        exact = 2 if size >= _FEWEST_TO_ROUND else size - 1
        ids, types = window.ids[places], window.types[places]
        given = self._architecture.inputs(self._weights, ids, types, places)
        return given | {ROWS: np.array([exact, size - exact], dtype=np.int64)}

    def _encode(self, window: Window) -> Encoded:
        *states, attention = self._session.run(None, self._inputs(window))
        text = slice(2, None) if len(window) > 2 else slice(None)
        pooled = slice(0, 1) if self._pooling == "cls" else text
        return Encoded(
            layers=np.stack([state[0, text].mean(0) for state in states]),
            pooled=states[-1][0, pooled].mean(0),
            attention=attention[0, pooled, 2:].mean(0),
        )
