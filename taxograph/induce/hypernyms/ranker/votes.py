"""The parents of the terms that resemble each term: by their vectors, or by a shared word or hypernym."""

import numpy as np

from taxograph.induce.hypernyms.ranker.context import FeatureContext
from taxograph.induce.hypernyms.ranker.sparse import (
    Matrix,
    idf_weighted,
    keep_top_k,
    l1_normalise,
    row_numbers,
    with_data,
)

KNN_VOTES = {"close": (8, 12), "wide": (24, 4)}  # Neighbours, and the inverse temperature of their weights.
PARENTS_PER_GROUP, MIN_VOTE = 12, 1e-4  # These keep the votes sparse.


class Votes:
    """Kept as factors, since a long list's votes would not fit in memory."""

    def __init__(self, context: FeatureContext, edges: Matrix) -> None:
        self._edges = edges
        self._neighbours = {name: context.embeddings.knn_weights(*shape) for name, shape in KNN_VOTES.items()}
        self._groups = {}
        for name, groups in context.lexical.groups.items():
            weights = l1_normalise(idf_weighted(groups))
            weights = with_data(weights, weights.data / np.maximum(groups.sum(axis=0), 1)[weights.indices])
            parents = keep_top_k((groups.T @ edges).tocsr(), PARENTS_PER_GROUP)
            self._groups[name] = weights, parents, weights.multiply(groups).sum(axis=1)

    def of(self, rows: np.ndarray) -> dict[str, Matrix]:
        """A row for each of `rows`, without the term's own vote."""
        votes = {name: weights[rows] @ self._edges for name, weights in self._neighbours.items()}
        edges = self._edges[rows]
        for name, (weights, parents, own) in self._groups.items():
            found = weights[rows] @ parents - with_data(edges, edges.data * own[rows][row_numbers(edges)])
            found.data[found.data < MIN_VOTE] = 0
            found.eliminate_zeros()
            votes[name] = found
        return votes
