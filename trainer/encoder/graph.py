"""The parts from which an encoder's ONNX graph is built. Every value is (1, tokens, width).

The graph is built from the scorer's own weights, so a scorer folder holds nothing that runs.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from trainer.checkpoint.folder import StoredWeights

_FUSED = "com.microsoft"
ROWS = "rows"  # the input that says how many tokens stay in fp32, and how many follow them


class Graph:
    def __init__(
        self,
        weights: StoredWeights,
        width: int,
        heads: int,
        eight_bit: type[np.integer] | None,
        exact_ends: bool = False,
    ) -> None:
        """`eight_bit` is the type to hold weights in, signed or not, or None for fp32."""
        self.weights, self.width, self.heads = weights, width, heads
        self._eight_bit, self._exact_ends = eight_bit, exact_ends
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.several(1, kind, *inputs, **attributes)[0]

    def several(self, count: int, kind: str, *inputs: str, **attributes: Any) -> list[str]:
        names = [f"value{len(self._nodes)}.{number}" for number in range(count)]
        self._nodes.append(helper.make_node(kind, inputs, names, **attributes))
        return names

    def constant(self, value: Any, dtype: Any = np.float32) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def gelu(self, values: str) -> str:
        return self.op("Gelu", values, domain=_FUSED)

    def norm(self, values: str, name: str, epsilon: float) -> str:
        parts = [part for part in (f"{name}.weight", f"{name}.bias") if part in self.weights]
        parameters = [self.constant(self.weights[part]) for part in parts]
        return self.op("LayerNormalization", values, *parameters, epsilon=epsilon)

    def linear(self, values: str, *names: str) -> str:
        """The named layers as one, with their outputs side by side."""
        if not self._eight_bit:
            product = self._exact_product(values, names)
        elif self._exact_ends:
            ends, rest = self.several(2, "Split", values, ROWS, axis=1)
            rest = self._eight_bit_product(rest, *self._eight_bit_weights(names))
            product = self.op("Concat", self._exact_product(ends, names), rest, axis=1)
        else:
            product = self._eight_bit_product(values, *self._eight_bit_weights(names))
        if f"{names[0]}.bias" not in self.weights:
            return product
        bias = np.concatenate([self.weights[f"{name}.bias"] for name in names])
        return self.op("Add", product, self.constant(bias))

    def _exact_product(self, values: str, names: tuple[str, ...]) -> str:
        matrix = np.concatenate([self.weights[f"{name}.weight"] for name in names]).T
        return self.op("MatMul", values, self.constant(matrix))

    def centred_linear(self, values: str, name: str) -> str:
        """For values with a channel that is loud in every token, and would use up the 8 bits.

        Their mean is taken off and multiplied apart. It is rounded first, so that loses nothing.
        """
        if not self._eight_bit:
            return self.linear(values, name)
        mean = self.op("ReduceMean", values, axes=[1])
        rounded, step, origin = self.several(3, "DynamicQuantizeLinear", mean)
        matrix, scales, zero = self._eight_bit_weights((name,))
        bias = self.constant(self.weights[f"{name}.bias"])
        given = rounded, matrix, step, scales, origin, zero, bias
        shared = self.op("MatMulIntegerToFloat", *given, domain=_FUSED)
        rest = self.op("Sub", values, self.op("DequantizeLinear", rounded, step, origin))
        return self.op("Add", self._eight_bit_product(rest, matrix, scales, zero), shared)

    def _eight_bit_weights(self, names: tuple[str, ...]) -> tuple[str, str, str]:
        """The matrix, its columns' scales, and what stands for zero in it."""
        matrices, scales = zip(*(self.weights.as_stored(f"{n}.weight") for n in names), strict=True)
        zero = 128 if self._eight_bit is np.uint8 else 0
        return (
            self.constant(np.concatenate(matrices).T.astype(np.int16) + zero, self._eight_bit),
            self.constant(np.concatenate(scales).ravel()),
            self.constant(zero, self._eight_bit),
        )

    def _eight_bit_product(self, values: str, *weights: str) -> str:
        """Each token is scaled by itself, or a few loud ones would round the others to nothing."""
        peak = self.op("ReduceMax", self.op("Abs", values), axes=[-1])
        peak = self.op("Max", peak, self.constant(1e-12))
        scaled = self.op("Div", values, peak)
        product = self.op("DynamicQuantizeMatMul", scaled, *weights, domain=_FUSED)
        return self.op("Mul", product, peak)

    def cut(self, values: str, pieces: int) -> list[str]:
        return self.several(pieces, "Split", values, axis=-1)

    def by_head(self, values: str) -> str:
        """(1, heads, tokens, width of a head)"""
        shape = self.constant([1, -1, self.heads, self.width // self.heads], np.int64)
        return self.op("Transpose", self.op("Reshape", values, shape), perm=[0, 2, 1, 3])

    def products(self, rows: str, columns: str) -> str:
        return self.op("MatMul", rows, self.op("Transpose", columns, perm=[0, 1, 3, 2]))

    def products_with(self, rows: str, table: np.ndarray, start: str, end: str) -> str:
        """With some columns of a fixed table, which is (1, heads, width of a head, columns)."""

        def some(whole: np.ndarray, dtype: Any = np.float32) -> str:
            last = self.constant([-1], np.int64)
            return self.op("Slice", self.constant(whole, dtype), start, end, last)

        if self._eight_bit is not np.int8:  # unsigned products of this size gain nothing
            return self.op("MatMul", rows, some(table))
        scales = np.maximum(np.abs(table).max(2, keepdims=True), 1e-12) / 127
        rounded = some(np.round(table / scales), np.int8)
        return self.op("DynamicQuantizeMatMul", rows, rounded, some(scales), domain=_FUSED)

    def diagonals(self, values: str) -> str:
        """From (1, heads, n, 2n) to (1, heads, n, n), where row i starts at column n − 1 − i.

        Read flat and cut into rows one shorter, each row starts a place earlier than the last.
        """
        flat = self.op("Reshape", values, self.constant([0, 0, -1], np.int64))
        last, zero = self.constant([-1], np.int64), self.constant([0], np.int64)
        flat = self.op("Slice", flat, "skew.start", last, last)
        return self.op("Slice", self.op("Reshape", flat, "skew.shape"), zero, "skew.end", last)

    def attend(self, logits: str, value: str) -> tuple[str, str]:
        """What each token gathers, and the attention by head."""
        weights = self.op("Softmax", logits)
        context = self.op("MatMul", weights, self.by_head(value))
        joined = self.constant([1, -1, self.width], np.int64)
        return self.op("Reshape", self.op("Transpose", context, perm=[0, 2, 1, 3]), joined), weights

    def attend_unseen(self, query: str, key: str, value: str) -> str:
        """The fused form, which is faster and does not give its weights."""
        return self.op("MultiHeadAttention", query, key, value, domain=_FUSED, num_heads=self.heads)

    def serialised(self, inputs: dict[str, np.ndarray], outputs: list[str]) -> bytes:
        """`inputs` holds an example of each."""
        declared = [
            helper.make_tensor_value_info(
                name, helper.np_dtype_to_tensor_dtype(example.dtype), [None] * example.ndim
            )
            for name, example in inputs.items()
        ]
        results = [
            helper.make_tensor_value_info(self.op("Identity", name), TensorProto.FLOAT, None)
            for name in outputs
        ]
        graph = helper.make_graph(self._nodes, "encoder", declared, results, self._constants)
        self._nodes, self._constants = [], []
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        return bytes(model.SerializeToString())
