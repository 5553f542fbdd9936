"""Runs a BERT or RoBERTa encoder that is published only as safetensors, by building its ONNX graph."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from taxograph.errors import ModelError
from taxograph.vectors.runtime import inference_session

ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "camembert")
_FUSED = "com.microsoft"  # onnxruntime's own operators.
_WORDS = "embeddings.word_embeddings.weight"
INT8_LIMIT = 63  # Seven bits: with eight, sums saturate on x86 processors that lack VNNI.


class Bert:
    """From (texts, tokens) ids of equal length to the top layer's token vectors."""

    def __init__(self, weights: Path, config: dict[str, Any], *, quantized: bool) -> None:
        kind = (
            config.get("model_type"),
            config.get("hidden_act"),
            config.get("position_embedding_type", "absolute"),
        )
        if kind[0] not in ARCHITECTURES or kind[1:] != ("gelu", "absolute"):
            raise ModelError(
                f"Only BERT and RoBERTa encoders can be run from safetensors, and this is {kind[0]}; "
                "export it to ONNX, and give --encoder that folder"
            )
        self._file = safe_open(weights, "np")
        prefix = next(key for key in self._file.keys() if key.endswith(_WORDS)).removesuffix(_WORDS)  # noqa: SIM118

        def weight(name: str) -> np.ndarray:
            return self._file.get_tensor(prefix + name).astype(np.float32, copy=False)

        # A multilingual model is mostly this table, so its rows are read from disk as they are needed.
        self._words = self._file.get_slice(prefix + _WORDS)
        first = 0 if kind[0] == "bert" else config["pad_token_id"] + 1
        self._positions = (
            weight("embeddings.position_embeddings.weight")[first:]
            + weight("embeddings.token_type_embeddings.weight")[0]
        )
        self._session = inference_session(_Graph(weight, config, quantized).serialised())

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        words = np.concatenate([self._words[token : token + 1] for token in ids.ravel().tolist()])
        embeddings = words.reshape(*ids.shape, -1) + self._positions[: ids.shape[1]]
        return self._session.run(None, {"embeddings": embeddings})[0]


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weight: Callable[[str], np.ndarray], config: dict[str, Any], quantized: bool) -> None:
        self.weight, self.config, self.quantized = weight, config, quantized
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def serialised(self) -> bytes:
        states = self.layer_norm("embeddings", "embeddings")
        for number in range(self.config["num_hidden_layers"]):
            states = self.layer(states, f"encoder.layer.{number}")
        shape = ["texts", "tokens", self.config["hidden_size"]]
        ends = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("embeddings", states)
        )
        graph = helper.make_graph(self.nodes, "bert", next(ends), next(ends), self.constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()

    def layer(self, states: str, name: str) -> str:
        parts = [self.linear(states, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = self.node(
            "MultiHeadAttention", *parts, domain=_FUSED, num_heads=self.config["num_attention_heads"]
        )
        states = self.residual(attended, states, f"{name}.attention.output")
        hidden = self.node("Gelu", self.linear(states, f"{name}.intermediate.dense"), domain=_FUSED)
        return self.residual(hidden, states, f"{name}.output")

    def residual(self, inputs: str, skipped: str, name: str) -> str:
        return self.layer_norm(self.node("Add", self.linear(inputs, f"{name}.dense"), skipped), name)

    def layer_norm(self, inputs: str, name: str) -> str:
        scale, bias = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.node("LayerNormalization", inputs, scale, bias, epsilon=self.config["layer_norm_eps"])

    def linear(self, inputs: str, name: str) -> str:
        matrix, bias = self.weight(f"{name}.weight").T, self.weight(f"{name}.bias")
        if not self.quantized:
            return self.node("Add", self.node("MatMul", inputs, matrix), bias)
        scales = np.abs(matrix).max(axis=0).clip(min=1e-9) / INT8_LIMIT
        rounded = np.rint(matrix / scales).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", inputs, rounded, scales, "", bias, domain=_FUSED)

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.nodes.append(
            helper.make_node(operator, names, [output := f"node{len(self.nodes)}"], **attributes)
        )
        return output

    def constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, name := f"weight{len(self.constants)}"))
        return name
