"""A linear map from a text's terms, and perhaps its encoding, to the space in which topics lie."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from taxograph.errors import ModelError
from taxograph.induce.topics.adaptive.algebra import least_squares, ridge
from taxograph.induce.topics.adaptive.encoding import EncoderConfig, EncoderSource
from taxograph.terms.tokens import Tokens
from taxograph.terms.vocabulary import Vocabulary

RIDGE_PENALTY = 0.5


def parts_matrix(keys: Sequence[str]) -> sparse.csr_array:
    """Terms by features, which begin with the terms. A phrase counts as itself and as each of its words."""
    index = {key: number for number, key in enumerate(keys)}
    parts = [
        [index.setdefault(part, len(index)) for part in dict.fromkeys([key, *key.split("_")])] for key in keys
    ]
    flat = np.array([feature for row in parts for feature in row], np.int32)
    starts = np.cumsum([0, *map(len, parts)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(flat), np.float32), flat, starts), shape=(len(keys), len(index)))


def tfidf(features: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """Sublinear, with rows of length one."""
    matrix = features.copy()
    matrix.sort_indices()  # One order of summing, whatever else is in the batch.
    matrix.data = (1 + np.log(matrix.data)) * idf[matrix.indices]
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    matrix.data /= np.sqrt(np.bincount(rows, matrix.data**2))[rows].astype(np.float32)
    return matrix


@dataclass(frozen=True, eq=False)
class TextProjection:
    vocabulary: Vocabulary
    idf: np.ndarray
    weights: np.ndarray  # Features by dimensions, in float16.
    encoder: EncoderConfig | None = None
    # The encoder's dimensions and a constant, by dimensions. None if it was distilled into `weights`.
    dense: np.ndarray | None = None

    def __call__(
        self, texts: Sequence[str], tokens: Tokens, jobs: int | None, source: EncoderSource
    ) -> tuple[np.ndarray, np.ndarray | None]:
        """The texts' points, and their encodings if those are an input. A text of no known word is zeros."""
        counts, encodings = self.vocabulary.find(tokens).counts(), None
        if self.encoder and self.dense is not None:
            encodings = replace(self.encoder, source=source).encode(texts, jobs, exact=True)
            if encodings.shape[1] != len(self.dense) - 1:
                raise ModelError(
                    f"The tree was made with vectors of {len(self.dense) - 1} dimensions, and these have "
                    f"{encodings.shape[1]}; use the same encoder ({self.encoder.name})"
                )
        points = self.apply(tfidf(counts @ self._parts, self.idf), encodings, texts)
        return points, None if encodings is None else encodings * points.any(axis=1, keepdims=True)

    def fitted(
        self, features: sparse.csr_array, encodings: np.ndarray | None, targets: np.ndarray, jobs: int | None
    ) -> "TextProjection":
        """The encodings, if given, explain what they can, and the terms the rest."""
        dense = None
        if encodings is not None:
            inputs = np.column_stack([encodings, np.ones(len(encodings), np.float32)])
            dense = least_squares(inputs, targets, RIDGE_PENALTY)
            targets = targets - inputs @ dense
        weights = ridge(features, targets, RIDGE_PENALTY, jobs).astype(np.float16)
        return replace(self, weights=weights, dense=dense)

    def apply(
        self, matrix: sparse.csr_array, encodings: np.ndarray | None, texts: Sequence[str]
    ) -> np.ndarray:
        # In float64, what the size of a batch does to the last bits decides no document's topic.
        points = (matrix @ self._weights).astype(float)
        if encodings is not None and self.dense is not None:
            has_words = np.array([any(map(str.isalpha, text)) for text in texts])
            points += (encodings.astype(float) @ self.dense[:-1] + self.dense[-1]) * has_words[:, None]
        return points

    @cached_property
    def _parts(self) -> sparse.csr_array:
        return parts_matrix(self.vocabulary.keys)

    @cached_property
    def _weights(self) -> np.ndarray:
        return self.weights.astype(np.float32)
