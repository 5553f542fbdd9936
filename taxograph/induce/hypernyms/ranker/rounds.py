"""Two rounds of scoring: the second reads the first's probabilities for the whole list."""

from typing import NamedTuple

import numpy as np

from taxograph.induce.hypernyms.ranker.context import FeatureContext
from taxograph.induce.hypernyms.ranker.graph_features import graph_table
from taxograph.induce.hypernyms.ranker.neighbours import blocks
from taxograph.induce.hypernyms.ranker.network import Network, probabilities
from taxograph.induce.hypernyms.ranker.sparse import Matrix, from_table, gather
from taxograph.induce.hypernyms.ranker.table import FeatureTable

MIN_PROBABILITY = 0.01  # Less is not passed on, which keeps the second round's matrices sparse.
# Training has many lists of leaves under a root, so terms that the models do not know lean to it. In a
# hierarchy of this size only one term in twenty hangs there.
DEEP_LIST, ROOT_ODDS = 100, 0.4
FIRST_ROUND_WEIGHT = 0.3  # The blend is steadier than either round on held-out sources.


class ScoredShortlist(NamedTuple):
    shortlist: np.ndarray
    probabilities: np.ndarray  # For each place in the shortlist, that it is the term's parent.

    def matrix(self) -> Matrix:
        kept = self.probabilities * (self.probabilities > MIN_PROBABILITY)
        return from_table(self.shortlist, kept, len(kept))

    def values_of(self, matrix: Matrix) -> np.ndarray:
        found = [gather(matrix, rows, self.shortlist[rows]) for rows in blocks(len(self.shortlist))]
        return np.concatenate(found) * (self.shortlist >= 0)

    def without(self, rejected: Matrix) -> "ScoredShortlist":
        """The probabilities given that no `rejected` pair is right."""
        if not rejected.nnz:
            return self
        ruled_out = self.values_of(rejected) > 0
        kept = self.probabilities * ~ruled_out
        left = 1 - (self.probabilities - kept).sum(axis=1, keepdims=True)
        scale = np.maximum(left, kept.sum(axis=1, keepdims=True)).clip(1e-6)
        return ScoredShortlist(np.where(ruled_out, -1, self.shortlist), kept / scale)


def rank(context: FeatureContext, table: FeatureTable, network: Network, start: int = 0) -> ScoredShortlist:
    """The terms before `start` are not scored."""
    found = np.zeros(table.shortlist.shape, np.float32)

    def fill(rows: np.ndarray) -> None:
        scores = network.scores(table, rows)
        if context.stated is not None:
            scores += gather(context.stated, rows, table.shortlist[rows])
        found[rows] = probabilities(scores)
        if context.bi_encoder and context.eligible >= DEEP_LIST:
            odds = np.where(table.shortlist[rows] == context.root, np.float32(ROOT_ODDS), 1)
            found[rows] *= odds / (1 - found[rows] * (1 - odds))

    list(context.mapper(fill, [start + rows for rows in blocks(context.size - start)]))
    if context.root is not None:
        found[context.root] = 0
    return ScoredShortlist(table.shortlist, found)


def second_round(context: FeatureContext, prior: Matrix, network: Network) -> ScoredShortlist:
    second = rank(context, graph_table(context, prior), network)
    blend = FIRST_ROUND_WEIGHT * second.values_of(prior) + (1 - FIRST_ROUND_WEIGHT) * second.probabilities
    return ScoredShortlist(second.shortlist, blend)
