"""Learning from the user: the second round again, given edges that are known to be right."""

from collections.abc import Sequence

import numpy as np

from taxograph.induce.hypernyms.ranker.context import FeatureContext
from taxograph.induce.hypernyms.ranker.graph_features import graph_table
from taxograph.induce.hypernyms.ranker.neighbours import blocks
from taxograph.induce.hypernyms.ranker.network import BATCH, Network, TrainingExamples, train
from taxograph.induce.hypernyms.ranker.rounds import ScoredShortlist, rank
from taxograph.induce.hypernyms.ranker.sparse import Matrix, gather, l1_normalise
from taxograph.induce.hypernyms.ranker.table import FeatureTable

MIN_EXAMPLES = 10  # Fewer would only be learned by heart.
MAX_EXAMPLES = 4000  # Bounds the time on a large taxonomy.
EPOCHS, MAX_STEPS = 20, 300
MIN_STEPS, MIN_PLACING_STEPS = 16, 40  # With more, the few edges of a review are overfitted.
RATE, DECAY = 1e-3, 3.0  # A quarter of the rate of training, so that little is forgotten.


def edge_matrix(pairs: Sequence[tuple[int, int]], size: int) -> Matrix:
    """A term with several parents gives each a share."""
    ends = np.array(pairs, np.int32).reshape(-1, 2).T
    return l1_normalise(Matrix((np.ones(len(pairs), np.float32), tuple(ends)), shape=(size, size)))


def leaves(edges: Matrix) -> np.ndarray:
    """The placed terms that, like a new one, have nothing under them."""
    return np.flatnonzero((edges.sum(axis=1) > 0) & (edges.sum(axis=0) == 0))


def fine_tune(
    network: Network, table: FeatureTable, known: Matrix, rows: np.ndarray, min_steps: int
) -> Network:
    """Each of `rows` is an example: the table describes it as if it had not been placed yet."""
    if len(rows) < MIN_EXAMPLES:
        return network
    rows = rows[:: len(rows) // MAX_EXAMPLES + 1]
    allowed = table.shortlist[rows] >= 0
    correct = allowed & (gather(known, rows, table.shortlist[rows]) > 0)
    inputs = np.concatenate([table.inputs(rows[part])[1].astype(np.float16) for part in blocks(len(rows))])
    examples = TrainingExamples(inputs, allowed, correct, np.ones(len(rows)))
    steps = int(np.clip(EPOCHS * len(rows) // BATCH, min_steps, MAX_STEPS))
    return train(network, examples, steps=steps, rate=RATE, decay=DECAY)


def rank_with_known(
    context: FeatureContext, prior: Matrix, known: Matrix, network: Network
) -> ScoredShortlist:
    table = graph_table(context, prior, known)
    if context.eligible < context.size:
        placing = fine_tune(network, table, known, leaves(known), MIN_PLACING_STEPS)
        return rank(context, table, placing, context.eligible)
    return rank(
        context, table, fine_tune(network, table, known, np.flatnonzero(known.sum(axis=1)), MIN_STEPS)
    )
