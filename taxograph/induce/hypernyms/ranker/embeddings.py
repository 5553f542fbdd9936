"""The terms' vectors, normalised within their own list. Only one matrix of the list's length is kept."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from taxograph.induce.hypernyms.ranker.neighbours import Mapper, blocks, dots, nearest
from taxograph.induce.hypernyms.ranker.sparse import Matrix, from_table, l1_normalise
from taxograph.vectors.table import unit

NEIGHBOURS = 24
LONG_LIST = 60_000  # From here, vectors that are derived from these are stored at half precision.
MEAN_SHRINKAGE = 10  # Terms. The mean of a short list says little about what its terms share.
NEIGHBOURHOODS = {"close": 6, "wide": NEIGHBOURS}  # About a family, and about a branch.
NEIGHBOURHOOD_INVERSE_TEMPERATURE = 2  # Low, so that a neighbourhood is nearly a plain mean.


class ListEmbeddings:
    def __init__(self, vectors: np.ndarray, eligible: int, mapper: Mapper = map) -> None:
        """Takes over `vectors`. Only the first `eligible` terms shape the space and can be neighbours."""
        self.eligible, self.mapper = eligible, mapper
        self.mean = vectors[:eligible].sum(axis=0) / (eligible + MEAN_SHRINKAGE)
        self.centrality = vectors @ unit(self.mean)
        vectors -= self.mean
        self.lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(1e-6)
        vectors /= self.lengths[:, None]
        self.centred = vectors
        self.storage_type = np.float16 if len(vectors) > LONG_LIST else np.float32
        self.neighbours, self.similarity = nearest(
            vectors, vectors[:eligible], np.arange(eligible), NEIGHBOURS, mapper
        )
        self._neighbourhoods = {
            name: self.knn_weights(count, NEIGHBOURHOOD_INVERSE_TEMPERATURE)
            for name, count in NEIGHBOURHOODS.items()
        }

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        """As the encoder gave them."""
        return self.centred[rows] * self.lengths[rows, None] + self.mean

    def cosine(self, rows: np.ndarray, shortlist: np.ndarray) -> np.ndarray:
        vectors = self.vectors(rows)
        return (
            dots([vectors], self.centred, shortlist)[0] * self.lengths[shortlist]
            + (vectors @ self.mean)[:, None]
        )

    def neighbourhood(self, name: str, rows: np.ndarray) -> np.ndarray:
        return unit(self._neighbourhoods[name][rows] @ self.centred)

    def knn_weights(self, count: int, inverse_temperature: float) -> Matrix:
        """A softmax over each term's nearest neighbours."""
        weights = np.exp(inverse_temperature * self.similarity[:, :count])
        return l1_normalise(from_table(self.neighbours[:, :count], weights, len(weights)))

    def whitened(self, rows: np.ndarray) -> np.ndarray:
        """`whitened(i) @ centred[j]` is the weight of term j in a ridge fit of term i."""
        found = self.centred[rows] @ self._precision
        # A new term gets what it would have as the only one (Sherman and Morrison's formula).
        return (
            found / (1 + (rows >= self.eligible) * np.einsum("ij,ij->i", found, self.centred[rows]))[:, None]
        )

    @cached_property
    def _precision(self) -> np.ndarray:
        listed, size = self.centred[: self.eligible], len(self.mean)
        return np.linalg.inv(listed.T @ listed + (1 + self.eligible / size) * np.eye(size, dtype=np.float32))

    @cached_property
    def leverage(self) -> np.ndarray:
        """Low where the other terms explain a term well, as children do their parent."""
        return self.cosine_with(self.whitened).clip(1e-6)

    def cosine_with(self, others: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Each term's centred vector times its row of `others`."""
        parts = self.mapper(
            lambda rows: np.einsum("ij,ij->i", others(rows), self.centred[rows]), blocks(len(self.centred))
        )
        return np.concatenate(list(parts))

    def hubness(self, count: int) -> np.ndarray:
        """How many terms have each one among their `count` nearest, or would if it were eligible."""
        listed, neighbours = np.split(self.neighbours, [self.eligible])
        found = np.bincount(listed[:, :count][listed[:, :count] >= 0], minlength=len(self.centred))
        nearer = self.similarity[self.eligible :] > self.similarity[neighbours, count - 1]
        found[self.eligible :] = (nearer & (neighbours >= 0)).sum(axis=1)
        return found
