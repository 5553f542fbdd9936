"""Trains the networks that score shortlists. `train_ranker` calls this."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.linalg import block_diag

from scripts.training_examples import LabelledList
from taxograph.induce.hypernyms.ranker.graph_features import graph_table
from taxograph.induce.hypernyms.ranker.known_edges import edge_matrix, leaves
from taxograph.induce.hypernyms.ranker.network import Network, TrainingExamples, train, untrained
from taxograph.induce.hypernyms.ranker.pair_features import pair_table
from taxograph.induce.hypernyms.ranker.rounds import rank
from taxograph.induce.hypernyms.ranker.sparse import Matrix
from taxograph.induce.hypernyms.ranker.table import FeatureTable

HIDDEN, MEMBERS = (48, 24), 2  # Wider layers gain nothing on held-out sources.
STEPS, RATE, DECAY = 2000, 4e-3, 3.0
BALANCE, MIN_SOURCE = 0.6, 500  # 0 weighs every term alike, 1 every source of at least so many terms.
KIND_WEIGHTS = {"branch": 1, "tiny": 3, "gapped": 1, "flat": 0.8, "mixed": 2}  # Short lists have few terms.
MAX_ROWS = 350  # Examples from one list.
KNOWN_SHARES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1, 1, 1)  # With all known, the task is that of `expand`.

Task = tuple[LabelledList, FeatureTable, np.ndarray]  # With the rows to learn from.


def first_network(lists: Sequence[LabelledList]) -> Network:
    return _fit((each, pair_table(each.context), each.rows) for each in lists)


def priors(lists: Sequence[LabelledList], first: Network) -> list[Matrix]:
    return [rank(each.context, pair_table(each.context), first).matrix() for each in lists]


def second_network(lists: Sequence[LabelledList], priors: Sequence[Matrix]) -> Network:
    return _fit(
        (each, graph_table(each.context, prior), each.rows) for each, prior in zip(lists, priors, strict=True)
    )


def guided_network(lists: Sequence[LabelledList], priors: Sequence[Matrix]) -> Network:
    rng = random.Random(0)

    def task(each: LabelledList, prior: Matrix) -> Task:
        share = rng.choice(KNOWN_SHARES)
        told = np.array([rng.random() < share for _ in each.gold])
        known = edge_matrix(np.argwhere(each.gold & told[:, None]).tolist(), len(told))
        return each, graph_table(each.context, prior, known), leaves(known) if share == 1 else each.rows

    return _fit(task(each, prior) for each, prior in zip(lists, priors, strict=True) if each.gold.any())


def _fit(tasks: Iterable[Task]) -> Network:
    """Networks from different starts, joined side by side into one that averages their scores."""
    rng, parts, sources, names = np.random.default_rng(0), [], [], []
    for each, table, rows in tasks:
        if len(rows := rng.permutation(rows)[:MAX_ROWS]):
            names = names or table.inputs(rows[:1])[0]
            parts.append(each.examples(table, rows, KIND_WEIGHTS[each.terms.kind]))
            sources += [(each.terms.source, each.terms.language == "en")] * len(rows)
    examples, sizes = TrainingExamples(*map(np.concatenate, zip(*parts, strict=True))), Counter(sources)
    parts.clear()
    examples.weights[:] *= [max(sizes[source], MIN_SOURCE) ** -BALANCE for source in sources]

    def member(seed: int) -> Network:
        start = untrained(names, examples, HIDDEN, seed)
        return train(start, examples, steps=STEPS, rate=RATE, decay=DECAY, seed=seed)

    with ThreadPoolExecutor(MEMBERS) as pool:
        networks = list(pool.map(member, range(MEMBERS)))
    bottom, middle, top = zip(*(network.weights for network in networks), strict=True)
    weights = [
        np.hstack(bottom),
        np.vstack([block_diag(*(each[:-1] for each in middle)), np.hstack([each[-1] for each in middle])]),
        np.vstack([*(each[:-1] for each in top), sum(each[-1] for each in top)]) / MEMBERS,
    ]
    return networks[0]._replace(weights=weights)
