"""A fine-tuned bi-encoder: MPNet with low-rank updates, then attention among each term's neighbours.

`scripts/torch_bi_encoder.py` is the same model for training.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from taxograph.induce.hypernyms.ranker.embeddings import ListEmbeddings
from taxograph.induce.hypernyms.ranker.neighbours import Mapper, blocks
from taxograph.vectors.encoder import PretrainedEncoder
from taxograph.vectors.hub import LARGE_ENCODER

FILE = Path(__file__).with_name("bi_encoder.npz")
MIN_TERMS = 8  # Among fewer, it takes any abstract word for the others' parent.
MAX_TERMS = 6000  # It takes some 2 ms a term, which a longer list does not spend.
MAX_TOKENS = 24
BLOCKS, INVERSE_TEMPERATURE = 2, 14


class EncodedPairs(NamedTuple):
    """`queries[i] @ keys[j] + generality[j]` is the logit that term j is term i's parent."""

    space: ListEmbeddings
    queries: np.ndarray
    keys: np.ndarray
    generality: np.ndarray
    has_children: np.ndarray  # Log odds.


def as_input(term: str) -> str:
    return term.lower().replace("&", " and ")


class BiEncoder:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        updates = {name: array for name, array in arrays.items() if name.startswith("encoder.")}
        self._head = {name: arrays[name].astype(np.float32) for name in arrays if name not in updates}
        self._encoder = PretrainedEncoder(LARGE_ENCODER, quantized=True, updates=updates)

    def encode(self, terms: Sequence[str], jobs: int | None) -> np.ndarray:
        return self._encoder.encode(list(map(as_input, terms)), max_tokens=MAX_TOKENS, jobs=jobs)

    def pairs(self, vectors: np.ndarray, eligible: int, mapper: Mapper = map) -> EncodedPairs:
        """Takes over `vectors`."""
        scale, space = vectors.shape[1] ** 0.5, ListEmbeddings(vectors, eligible, mapper)
        states = self._linear(
            scale * np.hstack([space.vectors(np.arange(len(vectors))), space.centred]), "read"
        )
        for number in range(BLOCKS):
            states = self._block(states, space, f"blocks.{number}")
        states = _standardised(states)
        queries, keys = (space.centred + self._linear(states, name) / scale for name in ("query", "key"))
        return EncodedPairs(space, INVERSE_TEMPERATURE * queries, keys, *self._linear(states, "term").T)

    def _block(self, states: np.ndarray, space: ListEmbeddings, name: str) -> np.ndarray:
        size, slopes = len(states), INVERSE_TEMPERATURE * self._head[f"{name}.cosine_weights"]
        parts = self._linear(_standardised(states), f"{name}.attend").reshape(size, 3, len(slopes), -1)
        queries, keys, values = parts.swapaxes(0, 1)
        near = np.column_stack([np.arange(size), space.neighbours])
        cosines = np.column_stack([np.ones(size, np.float32), space.similarity])

        def attend(rows: np.ndarray) -> np.ndarray:
            logits = np.einsum("thd,tnhd->tnh", queries[rows], keys[near[rows]]) / keys.shape[2] ** 0.5
            logits += cosines[rows, :, None] * slopes
            logits[near[rows] < 0] = -np.inf
            return np.einsum("tnh,tnhd->thd", softmax(logits, axis=1), values[near[rows]])

        attended = np.concatenate(list(space.mapper(attend, blocks(size)))).reshape(size, -1)
        states = states + self._linear(attended, f"{name}.mix")
        hidden = self._linear(_standardised(states), f"{name}.widen").clip(0)
        return states + self._linear(hidden, f"{name}.narrow")

    def _linear(self, inputs: np.ndarray, name: str) -> np.ndarray:
        return inputs @ self._head[f"{name}.weight"].T + self._head[f"{name}.bias"]


def _standardised(states: np.ndarray) -> np.ndarray:
    return (states - states.mean(axis=1, keepdims=True)) / np.sqrt(states.var(axis=1, keepdims=True) + 1e-5)


@cache
def load_bi_encoder(path: Path = FILE) -> BiEncoder:
    with np.load(path) as arrays:
        return BiEncoder(dict(arrays))
