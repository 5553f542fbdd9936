"""Runs a Llama-style language model from its safetensors."""

from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  It gives numpy the bfloat16 in which the weights are stored.
import numpy as np
from safetensors import safe_open

from taxograph.vectors.graph_cache import cached_graph
from taxograph.vectors.runtime import inference_session

GRAPH_VERSION = 1  # Raise it when `LlamaGraph` changes, since graphs are cached.


class Llama:
    def __init__(self, weights: Path, config: dict[str, Any]) -> None:
        self._file, self._config = safe_open(weights, "np"), config
        self._key = GRAPH_VERSION, weights.resolve(), weights.stat().st_mtime_ns
        self._words = self._file.get_slice("model.embed_tokens.weight")
        width = config["hidden_size"] // config["num_attention_heads"]
        self._frequencies = config["rope_theta"] ** -(np.arange(0, width, 2) / width)
        self.cache_shape = (2 * config["num_hidden_layers"], config["num_key_value_heads"], width)
        self._layers, self._head = self._session("layers"), self._session("head")

    def _session(self, part: str) -> Any:
        def build() -> bytes:
            from taxograph.vectors.llama_graph import LlamaGraph

            return getattr(LlamaGraph(self._weight, self._config), part)()

        return inference_session(cached_graph((*self._key, part), build))

    def _weight(self, name: str) -> np.ndarray:
        return self._file.get_tensor(f"{name}.weight").astype(np.float32)

    def __call__(
        self, ids: np.ndarray, positions: np.ndarray, past: np.ndarray, attends: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The new tokens' top states, and their keys and values.

        `past` is tokens by `cache_shape`, and `attends` is new tokens by past and new ones.
        """
        angles = np.tile(positions[:, None] * self._frequencies, 2)[:, None]
        inputs = {
            "embeddings": np.concatenate([self._words[token : token + 1] for token in ids.tolist()]),
            "cos": np.cos(angles),
            "sin": np.sin(angles),
            "mask": np.where(attends, 0, -np.inf),
            **{f"past{number}": past[:, number] for number in range(self.cache_shape[0])},
        }
        states, *cache = self._layers.run(None, {k: v.astype(np.float32) for k, v in inputs.items()})
        return states, np.stack(cache, axis=1)

    def logits(self, states: np.ndarray) -> np.ndarray:
        return self._head.run(None, {"states": states})[0]
