"""Ranks parents for new terms, after fine-tuning on the taxonomy's own edges."""

from collections.abc import Sequence

import numpy as np

from taxograph.induce.hypernyms.ranker.context import FeatureContext
from taxograph.induce.hypernyms.ranker.graph_features import graph_table
from taxograph.induce.hypernyms.ranker.network import BATCH, Examples, Network, train
from taxograph.induce.hypernyms.ranker.pair_features import pair_table
from taxograph.induce.hypernyms.ranker.rounds import Ranking, rank
from taxograph.induce.hypernyms.ranker.sparse import Matrix, gather, l1_normalise
from taxograph.induce.hypernyms.ranker.table import FeatureTable

MAX_EXAMPLES = 4000  # Bounds the time on a large taxonomy.
EPOCHS, STEPS = 20, (40, 300)  # The steps that the epochs come to are kept within this range.
RATE, DECAY = 1e-3, 3.0  # A quarter of the rate of training, so that little is forgotten.


def edge_matrix(pairs: Sequence[tuple[int, int]], size: int) -> Matrix:
    """A term with several parents gives each a share."""
    ends = np.array(pairs, np.int32).reshape(-1, 2).T
    return l1_normalise(Matrix((np.ones(len(pairs), np.float32), tuple(ends)), shape=(size, size)))


def leaves(edges: Matrix) -> np.ndarray:
    """The placed terms that, like a new one, have nothing under them."""
    return np.flatnonzero((edges.sum(axis=1) > 0) & (edges.sum(axis=0) == 0))


def fine_tune(network: Network, table: FeatureTable, edges: Matrix) -> Network:
    """Each leaf is an example: the table describes it as if it had not been placed yet."""
    rows = leaves(edges)
    if not len(rows):
        return network
    rows = rows[:: len(rows) // MAX_EXAMPLES + 1]
    allowed = table.shortlist[rows] >= 0
    correct = allowed & (gather(edges, rows, table.shortlist[rows]) > 0)
    examples = Examples(table.inputs(rows)[1], allowed, correct, np.ones(len(rows)))
    steps = int(np.clip(EPOCHS * len(rows) // BATCH, *STEPS))
    return train(network, examples, steps=steps, rate=RATE, decay=DECAY)


def place(
    context: FeatureContext, pairs: Sequence[tuple[int, int]], first: Network, placing: Network
) -> Ranking:
    edges = edge_matrix(pairs, context.size)
    table = graph_table(context, edges, rank(context, pair_table(context), first).matrix())
    return rank(context, table, fine_tune(placing, table, edges))
