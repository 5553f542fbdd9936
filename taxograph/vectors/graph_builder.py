"""Writes an ONNX graph node by node."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

FUSED = "com.microsoft"  # The domain of onnxruntime's own operators.
WEIGHT_LIMIT = 63  # Seven bits: with eight, sums saturate on x86 processors that lack VNNI.
ACTIVATION_LIMIT, ACTIVATION_ZERO = np.float32(127), np.uint8(128)

Shapes = Mapping[str, Sequence[int | str] | None]  # By name.


class GraphBuilder:
    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """The name of the new node's output. An input is such a name, or a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def int8_products(self, inputs: str, matrices: list[np.ndarray]) -> list[str]:
        """Each token has its own scale, so a text's vector does not depend on the others in its batch."""
        largest = self.node("ReduceMax", self.node("Abs", inputs), axes=[-1])
        step = np.array(1 / ACTIVATION_LIMIT, np.float32)
        zero = np.array(ACTIVATION_ZERO)
        rounded = self.node("QuantizeLinear", self.node("Div", inputs, largest), step, zero)
        products = []
        for matrix in matrices:
            scales = np.abs(matrix).max(axis=0).clip(min=1e-9) / WEIGHT_LIMIT
            weights = np.rint(matrix / scales).astype(np.int8)
            product = self.node("MatMulIntegerToFloat", rounded, weights, step, scales, zero, domain=FUSED)
            products.append(self.node("Mul", product, largest))
        return products

    def model(self, inputs: Shapes, outputs: Shapes, input_type: int = TensorProto.FLOAT) -> bytes:
        sources, results = (
            [helper.make_tensor_value_info(name, kind, shape) for name, shape in shapes.items()]
            for shapes, kind in ((inputs, input_type), (outputs, TensorProto.FLOAT))
        )
        graph = helper.make_graph(self._nodes, "encoder", sources, results, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()

    def _constant(self, array: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(array, name := f"weight{len(self._constants)}"))
        return name
