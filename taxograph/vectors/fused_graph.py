"""The default encoder's int8 weights in a graph of fused operators: the same vectors in a sixth less time."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx

from taxograph.errors import ModelError
from taxograph.vectors.graph_builder import FUSED, GraphBuilder

LAYERS, HEADS, DIMENSIONS, EPSILON = 6, 12, 384, 1e-12


def fused_graph(path: Path, ranges: Iterable[tuple[float, float]]) -> bytes:
    """`ranges` are those of the activations, in the order in which they are quantised."""
    try:
        return _FusedGraph(onnx.load(path).graph, ranges).serialised()
    except KeyError as error:
        raise ModelError(
            f"{path} is not the default encoder; delete it, so that it is downloaded again"
        ) from error


class _FusedGraph(GraphBuilder):
    def __init__(self, published: onnx.GraphProto, ranges: Iterable[tuple[float, float]]) -> None:
        super().__init__()
        self._arrays = {each.name: onnx.numpy_helper.to_array(each) for each in published.initializer}
        # The exporter numbered the matrices, and only their nodes are named after the layers.
        self._matrices = {
            node.name.split("/", 1)[1].rpartition("/")[0].replace("/", "."): node.input[1]
            for node in published.node
            if node.op_type == "MatMulInteger"
        }
        self._ranges = iter(ranges)

    def serialised(self) -> bytes:
        states = self._embeddings("input_ids")
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            attended = self._attention(states, f"{layer}.attention.self")
            states = self._residual(attended, states, f"{layer}.attention.output")
            hidden = self.node("Gelu", self._linear(states, f"{layer}.intermediate.dense"), domain=FUSED)
            states = self._residual(hidden, states, f"{layer}.output")
        shape = "texts", "tokens"
        return self.model({"input_ids": shape}, {states: (*shape, DIMENSIONS)}, onnx.TensorProto.INT64)

    def _embeddings(self, ids: str) -> str:
        def rows(table: str, indices: str | np.ndarray) -> str:
            values, *scaling = (
                self._arrays[f"embeddings.{table}_embeddings.weight_{part}"]
                for part in ("quantized", "scale", "zero_point")
            )
            return self.node("DequantizeLinear", self.node("Gather", values, indices), *scaling)

        length = self.node("Squeeze", self.node("Shape", ids, start=1))
        positions = self.node("Range", np.array(0, np.int64), length, np.array(1, np.int64))
        words = self.node("Add", rows("word", ids), rows("token_type", np.array([0], np.int64)))
        return self._layer_norm(self.node("Add", words, rows("position", positions)), "embeddings")

    def _attention(self, states: str, name: str) -> str:
        parts = zip(*(self._weights(f"{name}.{part}") for part in ("query", "key", "value")), strict=True)
        matrix, scales, bias = map(np.hstack, parts)
        inputs, scale, zero = self._quantized(states)
        return self.node(
            "QAttention", inputs, matrix, bias, scale, scales, "", zero, domain=FUSED, num_heads=HEADS
        )

    def _residual(self, inputs: str, skipped: str, name: str) -> str:
        # On a CPU, SkipLayerNormalization takes six times as long as these two nodes.
        return self._layer_norm(self.node("Add", self._linear(inputs, f"{name}.dense"), skipped), name)

    def _layer_norm(self, inputs: str, name: str) -> str:
        scale, bias = (self._arrays[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.node("LayerNormalization", inputs, scale, bias, epsilon=EPSILON)

    def _linear(self, states: str, name: str) -> str:
        matrix, scales, bias = self._weights(name)
        inputs, scale, zero = self._quantized(states)
        return self.node("MatMulIntegerToFloat", inputs, matrix, scale, scales, zero, "", bias, domain=FUSED)

    def _weights(self, name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The symmetric int8 matrix, its columns' scales, and the bias."""
        matrix = self._matrices[name]
        scales = matrix.removesuffix("quantized") + "scale"
        return self._arrays[matrix], self._arrays[scales], self._arrays[f"{name}.bias"]

    def _quantized(self, states: str) -> tuple[str, np.ndarray, np.ndarray]:
        lowest, highest = next(self._ranges)
        step = (highest - lowest) / 255
        scale, zero = np.array(step, np.float32), np.array(round(-lowest / step), np.uint8)
        return self.node("QuantizeLinear", states, scale, zero), scale, zero
