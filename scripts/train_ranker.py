"""Rebuilds the ranker's weights from a folder of hierarchies, or validates its settings.

python -m scripts.train_ranker FOLDER               # writes the weights into the package
python -m scripts.train_ranker FOLDER --validate    # leaves out one source at a time

The model card lists the files that FOLDER must hold.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.linalg import block_diag
from threadpoolctl import threadpool_limits

from benchmarks.measure import table
from scripts.hierarchies import BLURRED, MIXED, SMALLEST, Pairs, Task, forests, leaking, reported_terms, tasks
from scripts.train_projection import train_projection, wordnet_pairs
from taxograph.induce.hypernyms.concepts import gather
from taxograph.induce.hypernyms.phrases import Phrase
from taxograph.induce.hypernyms.ranker.context import FeatureContext
from taxograph.induce.hypernyms.ranker.graph_features import graph_table
from taxograph.induce.hypernyms.ranker.network import Examples, Network, train, untrained
from taxograph.induce.hypernyms.ranker.pair_features import pair_table
from taxograph.induce.hypernyms.ranker.placing import edge_matrix, leaves
from taxograph.induce.hypernyms.ranker.projection import Projection
from taxograph.induce.hypernyms.ranker.rounds import rank, two_rounds
from taxograph.induce.hypernyms.ranker.scorer import as_english
from taxograph.induce.hypernyms.ranker.string_features import string_features
from taxograph.induce.hypernyms.ranker.table import FeatureTable
from taxograph.induce.hypernyms.ranker.weights import Weights, save_weights
from taxograph.induce.hypernyms.ranker.wordnet_features import wordnet_features
from taxograph.induce.hypernyms.selection import choose, cut_off
from taxograph.vectors.encoder import load_encoder

Encode = Callable[[list[str]], np.ndarray]
HIDDEN, MEMBERS = (32, 16), 3
STEPS, RATE = 1500, 4e-3
DECAY = 3.0
BALANCE = 0.6  # 0 weighs every term alike, 1 every source.
CUT_OFFS, SHARES = (0, 0.1, 0.15, 0.2, 0.25), (0.3, 0.4, 0.5)


def blur(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Two terms in three get a first word that WordNet does not know."""
    chance = random.Random(0)
    hidden = (p._replace(text="", words=("?", *p.head[1:]), head=("?", *p.head[1:])) for p in phrases)
    return [p if chance.random() < 0.35 else other for p, other in zip(phrases, hidden, strict=True)]


class TrainingList:
    """A term list with its answers. A pair is the number `child * size + parent`."""

    def __init__(
        self, task: Task, encode: Encode, projection: Projection | None, forest: bool = False
    ) -> None:
        concepts = gather(task.names, task.root, task.language)
        self.task, phrases = task, as_english(concepts.phrases, task.language)
        lexical = string_features(phrases) | wordnet_features(
            blur(phrases) if task.source == BLURRED else phrases
        )
        context = FeatureContext.of(lexical, encode([p.text for p in phrases]), projection, concepts.root)
        self.context = replace(context, forest=forest)
        self.first_table = pair_table(self.context)
        number = {name: row for row, spellings in enumerate(concepts.spellings) for name in spellings}
        size = self.context.size

        def numbered(pairs: Pairs) -> np.ndarray:
            return np.unique(
                [number[a] * size + number[b] for a, b in pairs if number[a] != number[b]]
            ).astype(int)

        self.gold, self.hidden = numbered(task.pairs), numbered(task.hidden)
        self.edges = edge_matrix([divmod(pair, size) for pair in self.gold.tolist()], size)
        # A term whose only edge is hidden has no answer, and the root asks no question.
        unanswered = np.setdiff1d(self.hidden // size, self.gold // size)
        self.rows = np.array(
            [row for row in range(size) if row != concepts.root and row not in unanswered], int
        )

    def among(self, pairs: np.ndarray, shortlist: np.ndarray) -> np.ndarray:
        return (shortlist >= 0) & np.isin(
            np.arange(len(shortlist))[:, None] * len(shortlist) + shortlist, pairs
        )

    def examples(self, table: FeatureTable, rows: np.ndarray, weight: float) -> Examples:
        allowed = (table.shortlist >= 0) & ~self.among(self.hidden, table.shortlist)
        right = self.among(self.gold, table.shortlist)
        return Examples(table.inputs(rows)[1], allowed[rows], right[rows], np.full(len(rows), weight))


def fit(
    lists: Sequence[TrainingList],
    tables: Sequence[FeatureTable],
    *,
    placing: bool = False,
    members: int = MEMBERS,
) -> Network:
    """Networks from different starts, joined side by side into one that averages their scores."""
    sizes = Counter(example.task.source for example in lists for _ in example.rows)
    parts = [
        example.examples(
            table, leaves(example.edges) if placing else example.rows, sizes[example.task.source] ** -BALANCE
        )
        for example, table in zip(lists, tables, strict=True)
    ]
    examples = Examples(*map(np.concatenate, zip(*parts, strict=True)))
    learn = partial(train, examples=examples, steps=STEPS, rate=RATE, decay=DECAY)
    networks = [
        learn(untrained(tables[0].inputs(np.arange(1))[0], examples, HIDDEN, seed), seed=seed)
        for seed in range(members)
    ]
    bottom, middle, top = zip(*(network.weights for network in networks), strict=True)
    weights = [
        np.hstack(bottom),
        np.vstack([block_diag(*(each[:-1] for each in middle)), np.hstack([each[-1] for each in middle])]),
        np.vstack([*(each[:-1] for each in top), sum(each[-1] for each in top)]) / members,
    ]
    return networks[0]._replace(weights=weights)


def fit_rounds(lists: Sequence[TrainingList], members: int = MEMBERS) -> tuple[Network, Network]:
    first = fit(lists, [example.first_table for example in lists], members=members)
    priors = [rank(example.context, example.first_table, first).matrix() for example in lists]
    tables = [graph_table(example.context, b, b) for example, b in zip(lists, priors, strict=True)]
    return first, fit(lists, tables, members=members)


def fit_model(
    trees: list[Task], rootless: list[Task], encode: Encode, projection: Projection | None
) -> Weights:
    forest = fit_rounds([TrainingList(task, encode, projection, forest=True) for task in rootless])
    lists = [TrainingList(task, encode, projection) for task in trees]
    first, second = fit_rounds(lists)
    tables = [
        graph_table(each.context, each.edges, rank(each.context, each.first_table, first).matrix())
        for each in lists
    ]
    return Weights(first, second, fit(lists, tables, placing=True), *forest, projection)


def held_out(lists: Sequence[TrainingList], source: str) -> dict[str, object]:
    """Edge F1 at each cut-off on one source's rooted lists, after training one member on the others."""
    networks = fit_rounds([example for example in lists if example.task.source != source], members=1)
    right, total = np.zeros((2, len(CUT_OFFS + SHARES)))
    for example in lists:
        if example.task.source == source and example.task.root:
            shortlist, scores = two_rounds(example.context, *networks)
            for column, bar in enumerate([*CUT_OFFS, *(cut_off(scores, share) for share in SHARES)]):
                chosen = choose(shortlist, scores, bar)
                rows = example.rows[chosen[example.rows] >= 0]
                right[column] += example.among(example.gold, shortlist)[rows, chosen[rows]].sum()
                total[column] += len(rows) + len(example.gold)
    columns = [*(f"cut-off {bar}" for bar in CUT_OFFS), *(f"share {share}" for share in SHARES)]
    return {"left out": source} | dict(zip(columns, (2 * right / total).tolist(), strict=True))


def fit_projection(golds: dict[str, set[str]], encode: Encode) -> Projection:
    pairs = wordnet_pairs()
    leaks = leaking(pairs, "en", golds)
    return train_projection([pair for pair in pairs if pair not in leaks], encode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--validate", action="store_true")
    arguments = parser.parse_args()
    encode, golds = load_encoder().encode, reported_terms(arguments.folder)
    every_task, projection = tasks(arguments.folder, golds), fit_projection(golds, encode)
    english = [task for task in every_task if task.language == "en"]
    if arguments.validate:
        whole = [task for task in english if len(task.names) >= SMALLEST and task.source != MIXED]
        lists = [TrainingList(task, encode, projection) for task in whole]
        sources = {task.source for task in whole} - {"WordNet", BLURRED}
        table([held_out(lists, source) for source in sorted(sources)])
        return
    models = {
        "english": fit_model(english, forests(english, golds), encode, projection),
        "general": fit_model(every_task, forests(every_task, golds), encode, None),
    }
    save_weights(models, load_encoder())


if __name__ == "__main__":
    with threadpool_limits(1):  # Sums then come in one order, whatever the number of cores.
        main()
