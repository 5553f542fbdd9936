"""Runs a BERT, RoBERTa or MPNet encoder that is published only as safetensors."""

import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from taxograph.errors import ModelError
from taxograph.vectors.graph_cache import cached_graph
from taxograph.vectors.runtime import inference_session

ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "camembert", "mpnet")
GRAPH_VERSION = 1  # Raise it when `BertGraph` changes, since int8 graphs are cached.
_WORDS = "embeddings.word_embeddings.weight"


class Bert:
    """From (texts, tokens) ids of equal length to the top layer's token vectors."""

    def __init__(
        self,
        weights: Path,
        config: dict[str, Any],
        *,
        quantized: bool,
        updates: Mapping[str, np.ndarray] | None = None,
    ) -> None:
        """`updates` are low-rank (LoRA): `NAME.up @ NAME.down` is added to `NAME.weight`."""
        kind = config.get("model_type")
        layers = config.get("hidden_act"), config.get("position_embedding_type", "absolute")
        if kind not in ARCHITECTURES or layers != ("gelu", "absolute"):
            raise ModelError(
                f"Only BERT, RoBERTa and MPNet encoders can be run from safetensors, and this is {kind}; "
                "export it to ONNX, and give --encoder that folder"
            )
        self._file, self._updates = safe_open(weights, "np"), updates or {}
        self._prefix = next(key for key in self._file.keys() if key.endswith(_WORDS)).removesuffix(_WORDS)  # noqa: SIM118
        # A multilingual model is mostly this table, so its rows are read from disk as they are needed.
        self._words = self._file.get_slice(self._prefix + _WORDS)
        first = 0 if kind == "bert" else config["pad_token_id"] + 1
        self._positions = self._weight("embeddings.position_embeddings.weight")[first:]
        self._biases = self._weight("encoder.relative_attention_bias.weight").T if kind == "mpnet" else None
        if kind != "mpnet":
            self._positions = self._positions + self._weight("embeddings.token_type_embeddings.weight")[0]

        def build() -> bytes:
            from taxograph.vectors.bert_graph import BertGraph

            return BertGraph(self._weight, config, quantized).serialised()

        checksums = [zlib.crc32(array.tobytes()) for array in self._updates.values()]
        key = GRAPH_VERSION, weights.resolve(), weights.stat().st_mtime_ns, config, checksums
        self._session = inference_session(cached_graph(key, build) if quantized else build())

    def _weight(self, name: str) -> np.ndarray:
        weight = self._file.get_tensor(self._prefix + name).astype(np.float32, copy=False)
        up, down = (self._updates.get(f"{name.removesuffix('.weight')}.{part}") for part in ("up", "down"))
        return weight if up is None or down is None else weight + np.matmul(up, down, dtype=np.float32)

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        words = np.concatenate([self._words[token : token + 1] for token in ids.ravel().tolist()])
        inputs = {"embeddings": words.reshape(*ids.shape, -1) + self._positions[: ids.shape[1]]}
        if self._biases is not None:
            inputs["attention_bias"] = self._biases.take(
                relative_buckets(ids.shape[1])[None], axis=1
            ).swapaxes(0, 1)
        return self._session.run(None, inputs)[0]


def relative_buckets(length: int) -> np.ndarray:
    """Which of MPNet's attention biases each pair of places takes. Far distances share one."""
    offsets = np.arange(length) - np.arange(length)[:, None]
    distances = np.abs(offsets)
    far = (8 + 8 * np.log(distances.clip(1) / 8) / np.log(128 / 8)).astype(int).clip(max=15)
    return np.where(distances < 8, distances, far) + 16 * (offsets > 0)
