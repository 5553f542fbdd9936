"""The ONNX graph of a Llama-style language model, with int8 weights."""

from collections.abc import Callable
from typing import Any

import numpy as np

from taxograph.vectors.graph_builder import FUSED, GraphBuilder


class LlamaGraph(GraphBuilder):
    """Tokens come in one row, and a mask says which of them attend to which."""

    def __init__(self, weight: Callable[[str], np.ndarray], config: dict[str, Any]) -> None:
        super().__init__()
        self.weight, self.config = weight, config
        self.width = config["hidden_size"] // config["num_attention_heads"]
        self.cached: list[str] = []

    def head(self) -> bytes:
        """From states to logits. The output weights are the embeddings."""
        return self.model({"states": None}, dict.fromkeys(self.linear("states", "model.embed_tokens")))

    def layers(self) -> bytes:
        states = "embeddings"
        for number in range(self.config["num_hidden_layers"]):
            name = f"model.layers.{number}"
            attended = self.attention(self.norm(states, f"{name}.input_layernorm"), f"{name}.self_attn")
            states = self.node("Add", states, attended)
            normed = self.norm(states, f"{name}.post_attention_layernorm")
            gate, up = self.linear(normed, f"{name}.mlp.gate_proj", f"{name}.mlp.up_proj")
            hidden = self.node("Mul", self.node("QuickGelu", gate, domain=FUSED, alpha=1.0), up)  # SiLU.
            states = self.node("Add", states, *self.linear(hidden, f"{name}.mlp.down_proj"))
        inputs = ["embeddings", "cos", "sin", "mask", *(f"past{n}" for n in range(len(self.cached)))]
        return self.model(
            dict.fromkeys(inputs), dict.fromkeys([self.norm(states, "model.norm"), *self.cached])
        )

    def attention(self, states: str, name: str) -> str:
        """Several heads of queries share one of keys and values."""
        projected = self.linear(states, *(f"{name}.{part}_proj" for part in "qkv"))
        query, key, value = (self.node("Reshape", each, np.array([0, -1, self.width])) for each in projected)
        query = self.node("Mul", self.rotated(query), np.array(self.width**-0.5, np.float32))
        query = self.node("Reshape", query, np.array([0, self.config["num_key_value_heads"], -1, self.width]))
        query = self.node("Transpose", query, perm=[1, 2, 0, 3])
        keys, values = self.with_past(self.rotated(key)), self.with_past(value)
        scores = self.node("MatMul", query, self.node("Transpose", keys, perm=[2, 1, 3, 0]))
        weights = self.node("Softmax", self.node("Add", scores, "mask"), axis=-1)
        mixed = self.node("MatMul", weights, self.node("Transpose", values, perm=[2, 1, 0, 3]))
        mixed = self.node("Flatten", self.node("Transpose", mixed, perm=[2, 0, 1, 3]))
        return self.linear(mixed, f"{name}.o_proj")[0]

    def with_past(self, new: str) -> str:
        joined = self.node("Concat", f"past{len(self.cached)}", new, axis=0)
        self.cached.append(new)
        return self.node("Unsqueeze", joined, np.array([1]))

    def rotated(self, heads: str) -> str:
        """Rotary position embedding. The matrix swaps the halves, and negates the second."""
        quarter_turn = np.kron([[0, 1], [-1, 0]], np.eye(self.width // 2)).astype(np.float32)
        turned = self.node("Mul", self.node("MatMul", heads, quarter_turn), "sin")
        return self.node("Add", self.node("Mul", heads, "cos"), turned)

    def norm(self, inputs: str, name: str) -> str:
        epsilon = self.config["rms_norm_eps"]
        return self.node("SimplifiedLayerNormalization", inputs, self.weight(name), epsilon=epsilon)

    def linear(self, inputs: str, *names: str) -> list[str]:
        return self.int8_products(inputs, [self.weight(name).T for name in names])
