"""Two rounds of scoring: the second reads the first's probabilities for the whole list."""

from typing import NamedTuple

import numpy as np

from taxograph.induce.hypernyms.ranker.context import FeatureContext
from taxograph.induce.hypernyms.ranker.graph_features import graph_table
from taxograph.induce.hypernyms.ranker.network import Network, probabilities
from taxograph.induce.hypernyms.ranker.pair_features import pair_table
from taxograph.induce.hypernyms.ranker.sparse import Matrix, from_table, gather
from taxograph.induce.hypernyms.ranker.table import FeatureTable

BLOCK = 512  # Terms whose pair features are in memory at once, in each thread.
MIN_PROBABILITY = 0.01  # Less is not passed on, which keeps the second round's matrices sparse.
FIRST_ROUND_WEIGHT = 0.4  # The blend beats either round on held-out sources.


class Ranking(NamedTuple):
    shortlist: np.ndarray
    probabilities: np.ndarray  # For each place in the shortlist, that it is the term's parent.

    def matrix(self) -> Matrix:
        kept = self.probabilities * (self.probabilities > MIN_PROBABILITY)
        return from_table(self.shortlist, kept, len(kept))


def rank(context: FeatureContext, table: FeatureTable, network: Network) -> Ranking:
    def block(rows: np.ndarray) -> np.ndarray:
        scores = network.scores(table, rows)
        if context.stated is not None:
            scores += gather(context.stated, rows, table.shortlist[rows])
        return probabilities(scores)

    blocks = np.array_split(np.arange(context.size), context.size // BLOCK + 1)
    found = np.concatenate(list(context.mapper(block, blocks)))
    if context.root is not None:
        found[context.root] = 0
    return Ranking(table.shortlist, found)


def two_rounds(context: FeatureContext, first: Network, second: Network) -> Ranking:
    prior = rank(context, pair_table(context), first).matrix()
    shortlist, found = rank(context, graph_table(context, prior, prior), second)
    earlier = gather(prior, np.arange(context.size), shortlist) * (shortlist >= 0)
    return Ranking(shortlist, FIRST_ROUND_WEIGHT * earlier + (1 - FIRST_ROUND_WEIGHT) * found)
