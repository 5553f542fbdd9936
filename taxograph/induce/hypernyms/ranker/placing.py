"""Ranks parents for new terms, after learning from the taxonomy's own edges."""

from collections.abc import Sequence

import numpy as np

from taxograph import progress
from taxograph.induce.hypernyms.phrases import Phrase
from taxograph.induce.hypernyms.ranker.clues import Matrix, at, shares
from taxograph.induce.hypernyms.ranker.context import context_table
from taxograph.induce.hypernyms.ranker.features import Table
from taxograph.induce.hypernyms.ranker.model import staged
from taxograph.induce.hypernyms.ranker.network import BATCH, Examples, Network, train
from taxograph.induce.hypernyms.ranker.rounds import Ranking, rank
from taxograph.vectors.encoder import TextEncoder

MAX_EXAMPLES = 4000
EPOCHS, STEPS, RATE, DECAY = 20, (40, 300), 1e-3, 3.0


def edge_matrix(pairs: Sequence[tuple[int, int]], size: int) -> Matrix:
    """A term with several parents gives each a share."""
    ends = np.array(pairs, np.int32).reshape(-1, 2).T
    return shares(Matrix((np.ones(len(pairs), np.float32), tuple(ends)), shape=(size, size)))


def leaves(edges: Matrix) -> np.ndarray:
    """The placed terms that, like a new one, have nothing under them."""
    return np.flatnonzero((edges.sum(axis=1) > 0) & (edges.sum(axis=0) == 0))


def adapt(network: Network, table: Table, edges: Matrix) -> Network:
    """Each leaf is an example: the table describes it as if it had not been placed yet."""
    rows = leaves(edges)
    if not len(rows):
        return network
    rows = rows[:: len(rows) // MAX_EXAMPLES + 1]
    allowed = table.shortlist[rows] >= 0
    right = allowed & (at(edges, table.shortlist)[rows] > 0)
    examples = Examples(table.inputs(rows), allowed, right, np.ones(len(rows)))
    steps = int(np.clip(EPOCHS * len(rows) // BATCH, *STEPS))
    return train(network, examples, steps=steps, rate=RATE, decay=DECAY)


def place(
    phrases: Sequence[Phrase],
    language: str,
    encoder: TextEncoder,
    pairs: Sequence[tuple[int, int]],
    known: int,
    jobs: int | None,
) -> Ranking:
    """The first `known` terms are the taxonomy's, `pairs` are its edges, and the other terms are new."""
    tops = {parent for _, parent in pairs} - {child for child, _ in pairs}
    staging = staged(
        phrases, language, encoder, root=tops.pop() if len(tops) == 1 else None, eligible=known, jobs=jobs
    )
    with staging as (model, scene), progress.stage("ranking"):
        edges = edge_matrix(pairs, len(phrases))
        table = context_table(scene, edges, rank(scene, scene.first_table(), model.first).beliefs())
        return rank(scene, table, adapt(model.placing, table, edges))
