"""From chances to an acyclic taxonomy, with the reasons for each edge in plain words."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from taxograph import progress
from taxograph.induce.hypernyms.concepts import Concepts, Proposal
from taxograph.induce.hypernyms.corpus import Statements
from taxograph.induce.hypernyms.ranker.clues import Matrix
from taxograph.induce.hypernyms.ranker.features import Scene
from taxograph.induce.hypernyms.ranker.model import staged
from taxograph.induce.hypernyms.ranker.rounds import Ranking, two_rounds
from taxograph.model import Edge
from taxograph.vectors.encoder import TextEncoder

CUT_OFF_SHARE, MIN_CUT_OFF, MIN_FOREST_CUT_OFF = 0.4, 0.1, 0.2  # Chosen on held-out training hierarchies.
RUNNERS_UP = 3
MIN_RUNNER_UP = 0.02
DEFINITION_ODDS, PATTERN_ODDS = 3.5, 2.0  # Log odds that a first sentence of each kind adds.

# For each kind of evidence, the first feature that is set gives the words.
_REASONS = (
    {
        "head": "the parent is the head of its name",
        "head of part": "the head of its name is one of the things that the parent names",
        "ending": "its name ends in the parent's",
        "inside": "its name contains the parent's",
        "same head": "its name has the same head as the parent's",
        "parent's stems": "its name shares a word or stem with the parent's",
    },
    {
        "hypernym": "WordNet has it directly under the parent",
        "ancestor": "WordNet has it under the parent",
        "head's ancestor": "WordNet has the head of its name under the parent",
        "whole": "WordNet has it as a part of the parent, or in its field",
        "definition": "WordNet's definition of it or its head mentions the parent",
    },
)


def ranked_edges(
    concepts: Concepts, encoder: TextEncoder, statements: Statements, min_score: float | None, jobs: int | None
) -> Proposal:
    staging = staged(concepts.phrases, concepts.language, encoder, root=concepts.root, jobs=jobs)
    with staging as (model, scene), progress.stage("ranking"):
        stated = _log_odds(statements, scene.size) if statements else None
        scene = replace(scene, stated=stated, forest=concepts.root is None)
        ranking = two_rounds(scene, *model.rounds(scene))
    with progress.stage("choosing"):
        if min_score is None:
            min_score = max(cut_off(ranking.chances), MIN_FOREST_CUT_OFF if scene.forest else 0)
            progress.note(f"Parents that score under {min_score:.2f} are left out; --min-score changes that")
        chosen = choose(ranking.table.shortlist, ranking.chances, min_score)
        edges, candidates = (
            list(_edges(scene, ranking, concepts.names, chosen, *places))
            for places in _places(ranking, chosen)
        )
    proposed = {edge[:2] for edge in edges + candidates} if statements else set()
    candidates += [Edge(*pair, source="hearst") for pair in sorted(statements.keys() - proposed)]
    return Proposal(
        *(
            [statements[e[:2]].backing(e) if e[:2] in statements else e for e in found]
            for found in (edges, candidates)
        )
    )


def _log_odds(statements: Statements, size: int) -> Matrix:
    def gain(child: int, parent: int) -> float:
        if said := statements.get((child, parent)):
            first = DEFINITION_ODDS if said.definitions else PATTERN_ODDS
            return first + math.log(said.definitions + said.patterns)
        return 0

    odds = [max(0.1, gain(child, parent) - gain(parent, child) / 2) for child, parent in statements]
    return Matrix((odds, tuple(zip(*statements, strict=True))), shape=(size, size), dtype=np.float32)


def cut_off(chances: np.ndarray, share: float = CUT_OFF_SHARE) -> float:
    """A share of the best edge F1 that the chances promise, so a list with surer parents gets a higher bar.

    With exact chances the best share is a half.
    """
    best = np.sort(chances.max(axis=1))[::-1]
    promised = 2 * np.cumsum(best) / (np.arange(1, len(best) + 1) + len(best))
    return max(MIN_CUT_OFF, share * float(promised.max()))


def choose(shortlist: np.ndarray, chances: np.ndarray, min_score: float) -> np.ndarray:
    """Each term's place in its shortlist, or -1. The surest edges go first, and none may close a cycle."""
    rows, places = np.nonzero((chances >= min_score) & (chances > 0))
    order = np.argsort(-chances[rows, places], kind="stable")
    chosen, tops = [-1] * len(shortlist), list(range(len(shortlist)))
    for child, place, top in np.column_stack([rows, places, shortlist[rows, places]])[order].tolist():
        if chosen[child] < 0:
            while tops[top] != top:
                tops[top] = tops[tops[top]]
                top = tops[top]
            if top != child:
                chosen[child], tops[child] = place, top
    return np.array(chosen)


def _places(ranking: Ranking, chosen: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Rows and places of the chosen parents, then of the runners-up."""
    placed = np.flatnonzero(chosen >= 0)
    rest = ranking.chances.copy()
    rest[placed, chosen[placed]] = 0
    best = np.argsort(-rest, axis=1, kind="stable")[:, :RUNNERS_UP]
    rows, ranks = np.nonzero(np.take_along_axis(rest, best, 1) >= MIN_RUNNER_UP)
    return [(placed, chosen[placed]), (rows, best[rows, ranks])]


def _edges(
    scene: Scene, ranking: Ranking, names: list[str], chosen: np.ndarray, rows: np.ndarray, places: np.ndarray
) -> Iterator[Edge]:
    shortlist, pairs = ranking.table.shortlist, ranking.table.pairs
    parents, neighbours = shortlist[rows, places], scene.geometry.neighbours[rows, :8]
    parent_of = np.where(chosen >= 0, shortlist[np.arange(len(chosen)), chosen], -1)
    beside = (parent_of[neighbours] == parents[:, None]) & (neighbours >= 0)
    siblings = np.where(beside.any(axis=1), neighbours[np.arange(len(rows)), beside.argmax(axis=1)], -1)
    reasons = [
        np.select(
            [pairs[name][rows, places] > 0.05 for name in kind], np.array(list(kind.values()), object), ""
        ).tolist()
        for kind in _REASONS
    ]
    numbers = (rows, parents, ranking.chances[rows, places], pairs["cosine"][rows, places], siblings)
    for child, parent, score, cosine, sibling, *said in zip(
        *(each.tolist() for each in numbers), *reasons, strict=True
    ):
        if sibling >= 0:
            said.append(f"the similar term {names[sibling]!r} hangs there too")
        closeness = "close" if cosine > 0.55 else "related" if cosine > 0.3 else "far apart"
        said.append(f"the two are {closeness} in meaning (cosine {cosine:.2f})")
        yield Edge(child, parent, round(score, 4), "ranker", 0, tuple(filter(None, said)))
