"""The ONNX graph of a BERT-like encoder, from the summed embeddings up."""

from collections.abc import Callable
from typing import Any

import numpy as np

from taxograph.vectors.graph_builder import FUSED, GraphBuilder

# Within a layer: the queries, keys, values, attention's output, and the norm after it.
_BERT_NAMES = "self.query", "self.key", "self.value", "output.dense", "output"
_MPNET_NAMES = "attn.q", "attn.k", "attn.v", "attn.o", ""


class BertGraph(GraphBuilder):
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weight: Callable[[str], np.ndarray], config: dict[str, Any], quantized: bool) -> None:
        super().__init__()
        self.weight, self.config, self.quantized = weight, config, quantized
        self.is_mpnet = config["model_type"] == "mpnet"

    def serialised(self) -> bytes:
        states = self.layer_norm("embeddings", "embeddings")
        for number in range(self.config["num_hidden_layers"]):
            states = self.layer(states, f"encoder.layer.{number}")
        shape = ["texts", "tokens", self.config["hidden_size"]]
        inputs = {"embeddings": shape}
        if self.is_mpnet:
            inputs["attention_bias"] = [1, self.config["num_attention_heads"], "tokens", "tokens"]
        return self.model(inputs, {states: shape})

    def layer(self, states: str, name: str) -> str:
        parts = _MPNET_NAMES if self.is_mpnet else _BERT_NAMES
        *projections, output, norm = (f"{name}.attention.{part}".rstrip(".") for part in parts)
        attended = self.node(
            "MultiHeadAttention",
            *self.linear(states, *projections),
            *(("", "", "attention_bias") if self.is_mpnet else ()),
            domain=FUSED,
            num_heads=self.config["num_attention_heads"],
        )
        states = self.layer_norm(self.node("Add", *self.linear(attended, output), states), norm)
        hidden = self.node("Gelu", *self.linear(states, f"{name}.intermediate.dense"), domain=FUSED)
        summed = self.node("Add", *self.linear(hidden, f"{name}.output.dense"), states)
        return self.layer_norm(summed, f"{name}.output")

    def layer_norm(self, inputs: str, name: str) -> str:
        scale, bias = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.node("LayerNormalization", inputs, scale, bias, epsilon=self.config["layer_norm_eps"])

    def linear(self, inputs: str, *names: str) -> list[str]:
        """An output for each of the layers `names`."""
        matrices = [self.weight(f"{name}.weight").T for name in names]
        if self.quantized:
            products = self.int8_products(inputs, matrices)
        else:
            products = [self.node("MatMul", inputs, matrix) for matrix in matrices]
        return [self.node("Add", p, self.weight(f"{n}.bias")) for p, n in zip(products, names, strict=True)]
