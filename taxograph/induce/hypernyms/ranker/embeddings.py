"""The terms' vectors, normalised within their own list."""

from dataclasses import dataclass

import numpy as np

from taxograph.induce.hypernyms.ranker.neighbours import Mapper, nearest
from taxograph.induce.hypernyms.ranker.sparse import Matrix, from_table, l1_normalise
from taxograph.vectors.table import unit

NEIGHBOURS = 24
MEAN_SHRINKAGE = 10  # Terms. The mean of a short list says little about what its terms share.


@dataclass(frozen=True)
class ListEmbeddings:
    vectors: np.ndarray
    centred: np.ndarray  # Without the list's mean; unit length.
    whitened: np.ndarray  # `whitened[i] @ centred[j]` is the weight of term j in a ridge fit of term i.
    leverage: np.ndarray  # Low where the other terms explain a term well, as children do their parent.
    neighbours: np.ndarray
    similarity: np.ndarray  # To each neighbour.

    @classmethod
    def of(cls, vectors: np.ndarray, eligible: int, mapper: Mapper) -> "ListEmbeddings":
        """Only the first `eligible` terms shape the space and can be neighbours."""
        centred = unit(vectors - vectors[:eligible].sum(axis=0) / (eligible + MEAN_SHRINKAGE))
        size = vectors.shape[1]
        ridge = (1 + eligible / size) * np.eye(size, dtype=np.float32)
        whitened = centred @ np.linalg.inv(centred[:eligible].T @ centred[:eligible] + ridge)
        # The other terms get what they would have as the only new one (Sherman and Morrison's formula).
        whitened[eligible:] /= 1 + np.einsum("ij,ij->i", whitened[eligible:], centred[eligible:])[:, None]
        leverage = np.einsum("ij,ij->i", whitened, centred).clip(1e-6)
        neighbours = nearest(centred, centred, np.arange(eligible), NEIGHBOURS, mapper)
        return cls(vectors, centred, whitened, leverage, *neighbours)

    def knn_weights(self, count: int, inverse_temperature: float) -> Matrix:
        """A softmax over each term's nearest neighbours."""
        weights = np.exp(inverse_temperature * self.similarity[:, :count])
        return l1_normalise(from_table(self.neighbours[:, :count], weights, len(weights)))

    def hubness(self, count: int, eligible: int) -> np.ndarray:
        """How many terms have each one among their `count` nearest, or would if it were eligible."""
        listed = self.neighbours[:eligible, :count]
        found = np.bincount(listed[listed >= 0], minlength=len(self.centred))
        neighbours = self.neighbours[eligible:]
        nearer = self.similarity[eligible:] > self.similarity[neighbours, count - 1]
        found[eligible:] = (nearer & (neighbours >= 0)).sum(axis=1)
        return found
