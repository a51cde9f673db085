"""BERT on a CPU through ONNX Runtime, with no import of torch.

The graph is built here from the scorer's own weights, so a scorer folder holds nothing that runs.
Each window goes through alone and unpadded, so no text can affect another's score.
"""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from trainer.folder import StoredWeights
from trainer.runtime.engine import Encoded, depths
from trainer.windows import Window

_FUSED = "com.microsoft"


def supports(folder: Path) -> bool:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    return bool(
        config.get("model_type") == "bert"
        and config.get("hidden_act") == "gelu"
        and not config.get("is_decoder")
    )


class BertOnnx:
    def __init__(self, folder: Path, pooling: str) -> None:
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._pooling = pooling
        weights = StoredWeights(folder)
        options = onnxruntime.SessionOptions()
        # A core for each window is faster than all cores on one, which keep waiting for each other.
        options.intra_op_num_threads = 1
        self._cores = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
        self._session = onnxruntime.InferenceSession(
            _Graph(config, weights).serialised(), options, providers=["CPUExecutionProvider"]
        )
        self._embeddings = weights.only("embeddings.")

    def encode(self, windows: Sequence[Window]) -> list[Encoded]:
        return list(self._cores.map(self._encode, windows))

    def _encode(self, window: Window) -> Encoded:
        rows = self._embeddings.rows
        embedded = (
            rows("embeddings.word_embeddings.weight", window.ids)
            + rows("embeddings.position_embeddings.weight", np.arange(len(window)))
            + rows("embeddings.token_type_embeddings.weight", window.types)
        )
        *states, attention = self._session.run(None, {"embedded": embedded[None]})
        text = slice(1, -1) if len(window) > 2 else slice(None)
        pooled = slice(0, 1) if self._pooling == "cls" else text
        return Encoded(
            layers=np.stack([state[0, text].mean(0) for state in states]),
            pooled=states[-1][0, pooled].mean(0),
            attention=attention[0, pooled, 1:-1].mean(0),
        )


class _Graph:
    def __init__(self, config: dict[str, Any], weights: StoredWeights) -> None:
        self._config, self._weights = config, weights
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def serialised(self) -> bytes:
        layers = self._config["num_hidden_layers"]
        norm = self._parameters("embeddings.LayerNorm")
        epsilon = self._config["layer_norm_eps"]
        states = [self._op("LayerNormalization", "embedded", *norm, epsilon=epsilon)]
        for layer in range(layers):
            name = f"encoder.layer.{layer}."
            if layer < layers - 1:
                context = self._fused_attention(states[-1], name)
            else:
                context, attention = self._open_attention(states[-1], name)
            mixed = self._project(context, states[-1], name + "attention.output")
            matrix, bias = self._parameters(name + "intermediate.dense")
            wide = self._op("BiasGelu", self._op("MatMul", mixed, matrix), bias, domain=_FUSED)
            states.append(self._project(wide, mixed, name + "output"))

        outputs = [self._op("Identity", states[depth]) for depth in depths(layers)] + [attention]
        shape = [1, "tokens", self._config["hidden_size"]]
        graph = helper.make_graph(
            self._nodes,
            "bert",
            [helper.make_tensor_value_info("embedded", TensorProto.FLOAT, shape)],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return bytes(
            helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
        )

    def _fused_attention(self, states: str, layer: str) -> str:
        names = [f"{layer}attention.self.{part}" for part in ("query", "key", "value")]
        matrix = self._constant(np.concatenate([self._weights[n + ".weight"] for n in names]).T)
        bias = self._constant(np.concatenate([self._weights[n + ".bias"] for n in names]))
        heads = self._config["num_attention_heads"]
        return self._op("Attention", states, matrix, bias, domain=_FUSED, num_heads=heads)

    def _open_attention(self, states: str, layer: str) -> tuple[str, str]:
        """Attention step by step, since the fused form does not give its weights."""
        width, heads = self._config["hidden_size"], self._config["num_attention_heads"]
        by_head = self._constant(np.array([1, -1, heads, width // heads], dtype=np.int64))

        def split(part: str, order: list[int]) -> str:
            matrix, bias = self._parameters(f"{layer}attention.self.{part}")
            projected = self._op("Add", self._op("MatMul", states, matrix), bias)
            return self._op("Transpose", self._op("Reshape", projected, by_head), perm=order)

        scale = self._constant(np.array((width // heads) ** -0.5, dtype=np.float32))
        scores = self._op("MatMul", split("query", [0, 2, 1, 3]), split("key", [0, 2, 3, 1]))
        weights = self._op("Softmax", self._op("Mul", scores, scale))
        context = self._op("MatMul", weights, split("value", [0, 2, 1, 3]))
        joined = self._constant(np.array([1, -1, width], dtype=np.int64))
        context = self._op("Reshape", self._op("Transpose", context, perm=[0, 2, 1, 3]), joined)
        return context, self._op("ReduceMean", weights, axes=[1], keepdims=0)

    def _project(self, values: str, residual: str, name: str) -> str:
        matrix, bias = self._parameters(name + ".dense")
        projected = self._op("Add", self._op("MatMul", values, matrix), bias)
        norm, epsilon = self._parameters(name + ".LayerNorm"), self._config["layer_norm_eps"]
        summed = self._op("Add", projected, residual)
        return self._op("LayerNormalization", summed, *norm, epsilon=epsilon)

    def _parameters(self, name: str) -> tuple[str, str]:
        weight, bias = self._weights[name + ".weight"], self._weights[name + ".bias"]
        return self._constant(weight.T), self._constant(bias)

    def _constant(self, value: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name

    def _op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name
