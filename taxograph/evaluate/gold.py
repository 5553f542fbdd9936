"""A taxonomy against a gold one. Cypher counts; this batches the queries and applies the formulas."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from math import comb
from typing import Any, TypeVar

from taxograph import progress
from taxograph.errors import NotFoundError
from taxograph.evaluate.cluster_pairs import Clusters, sharing_pairs
from taxograph.evaluate.comparison import GoldComparison
from taxograph.evaluate.counts import MatchCounts, pairs, ratio
from taxograph.model.graph import adjacency
from taxograph.store.schema import Header

T = TypeVar("T")
METRICS = ("edges", "ancestors", "fowlkes_mallows")
BATCH_GROWTH = 4  # Later terms may have far more ancestors than the first, so batches grow by steps.


@dataclass(frozen=True, kw_only=True)
class GoldScores:
    """Fractions from 0 to 1; None where undefined or not asked for."""

    compared: str  # `edges`; or `groupings` for a topic tree, where the next four count pairs of terms.
    precision: float | None
    recall: float | None
    f1: float | None
    fowlkes_mallows: float | None
    vertex_coverage: float | None
    fowlkes_mallows_levels: tuple[float, ...] = ()
    flat_fowlkes_mallows: float | None = None  # What hanging every gold term under the root scores.
    ancestor_precision: float | None = None
    ancestor_recall: float | None = None
    ancestor_f1: float | None = None
    novel_edge_ratio: float | None = None
    shared_edges: int | None = None
    system_edges: int | None = None
    gold_edges: int | None = None
    root: str | None = None
    wrong: tuple[tuple[str, str], ...] | None = None  # (child, parent), on request.
    missed: tuple[tuple[str, str], ...] | None = None


def score_groupings(both: GoldComparison) -> GoldScores:
    rows = both.rows("grouping_counts")
    cells = {(row["in_system"], row["in_gold"]): row["terms"] for row in rows if row["in_system"] is not None}
    together = pairs(dict(cells.items()))
    return GoldScores(
        compared="groupings",
        precision=together.precision,
        recall=together.recall,
        f1=together.f1,
        fowlkes_mallows=together.fowlkes_mallows if sum(cells.values()) > 1 else None,
        vertex_coverage=ratio(sum(cells.values()), sum(row["terms"] for row in rows)),
    )


def score_edges(
    both: GoldComparison, *, root: str | None = None, errors: bool = False, metrics: Collection[str] = METRICS
) -> GoldScores:
    """The edge figures are always given."""
    needs_root = "fowlkes_mallows" in metrics
    root = root or (_likely_root(both) if needs_root else None)
    if root and not both.find(both.gold, root):
        raise NotFoundError(f"The gold has no term {root!r}; give its root with --root")
    with progress.stage("counting edges"):
        edges, terms = both.overlap("edge_counts"), both.overlap("vertex_counts")
    ancestors = _ancestor_pairs(both) if "ancestors" in metrics else MatchCounts()
    levels = _leaf_pairs(both, root) if root and needs_root else []
    flat = [MatchCounts(top.in_gold, comb(terms.in_gold - 1, 2), top.in_gold) for top in levels[:1]]
    return GoldScores(
        compared="edges",
        precision=edges.precision,
        recall=edges.recall,
        f1=edges.f1,
        fowlkes_mallows=_cumulative(levels, len(levels)),
        fowlkes_mallows_levels=tuple(level.fowlkes_mallows for level in levels),
        flat_fowlkes_mallows=_cumulative(flat, len(levels)),
        ancestor_precision=ancestors.precision,
        ancestor_recall=ancestors.recall,
        ancestor_f1=ancestors.f1,
        vertex_coverage=terms.recall,
        novel_edge_ratio=ratio(edges.in_system - edges.shared, edges.in_gold),
        shared_edges=edges.shared,
        system_edges=edges.in_system,
        gold_edges=edges.in_gold,
        root=root,
        **(_errors(both) if errors else {}),
    )


def _cumulative(levels: Sequence[MatchCounts], count: int) -> float | None:
    """With the weights of the TExEval scorer: 1, 1/2, 1/3, ..."""
    total = sum(level.fowlkes_mallows / k for k, level in enumerate(levels, 1))
    return ratio(total, sum(1 / k for k in range(1, count + 1)))


def _likely_root(both: GoldComparison) -> str | None:
    """The root that either side was given, or else the gold's top with most descendants."""
    for side in (both.gold, both.system):
        for term in both.rows("root_term", taxonomy=side.name) if side.root is not None else ():
            if both.find(both.gold, term["name"]):
                return term["name"]
    return next((row["name"] for row in both.rows("tops", taxonomy=both.gold.name)), None)


def _errors(both: GoldComparison) -> dict[str, Any]:
    rows = both.rows("edge_errors")
    return {k: tuple((r["child"], r["parent"]) for r in rows if r["error"] == k) for k in ("wrong", "missed")}


def _in_batches(items: Sequence[T], rows: int, work: Callable[[Sequence[T]], int]) -> None:
    """`work` tells how many rows a batch took, and the next is sized to take about `rows`."""
    start, size = 0, 1
    while batch := items[start : start + size]:
        start += size
        size = max(1, min(BATCH_GROWTH * size, size * rows // max(1, work(batch))))


def _ancestor_pairs(both: GoldComparison) -> MatchCounts:
    names, parts = both.rows("linked_names")[0]["names"], [MatchCounts()]
    with progress.stage("counting ancestors", len(names)) as advance:

        def count(batch: Sequence[str]) -> int:
            parts.append(found := both.overlap("ancestor_counts", names=batch))
            advance(len(batch))
            return found.in_system + found.in_gold

        _in_batches(names, both.engine.batch_rows, count)
    return MatchCounts(*map(sum, zip(*parts, strict=True)))


def _leaf_pairs(both: GoldComparison, root: str) -> list[MatchCounts]:
    """For each level of the gold, the pairs of leaves that share a cluster."""
    with progress.stage("counting clusters"):
        gold = _clusters(both, both.gold, root, both.gold.terms)
        sides = {True: gold, False: _clusters(both, both.system, root, len(gold))}
        found: list[MatchCounts] = []

        def count(levels: Sequence[int]) -> int:
            clusters = [
                {"id": id, "number": number, "level": level, "gold": is_gold}
                for is_gold, side in sides.items()
                for level in levels
                for number, id in enumerate(side[level] if level < len(side) else ())
            ]
            cells: dict[int, dict[tuple[Clusters, Clusters], int]] = {level: {} for level in levels}
            memberships = 0
            for row in both.rows("cluster_counts", clusters=clusters):
                cells[row["level"]][tuple(row["in_system"]), tuple(row["in_gold"])] = row["leaves"]
                memberships += row["leaves"] * (len(row["in_system"]) + len(row["in_gold"]))
            found.extend(map(sharing_pairs, cells.values()))
            return memberships

        _in_batches(range(len(gold)), both.engine.batch_rows, count)
    return found


def _clusters(both: GoldComparison, side: Header, root: str, depth: int) -> list[list[str]]:
    """The terms with children at each level below the root.

    The scorer has a term at every level that some path gives it. All but its deepest are left out here, since
    at those levels one of its ancestors is a cluster too, and holds all of its leaves.
    """
    deepest: dict[str, int] = {}
    ids, levels = [term["id"] for term in both.find(side, root)], 0
    while ids and levels < depth and (below := both.rows("next_level", ids=ids)):
        deepest |= dict.fromkeys(ids, levels)
        ids, levels = next((row["ids"] for row in below if row["has_children"]), []), levels + 1
    by_level = adjacency((level, id) for id, level in deepest.items())
    return [by_level.get(level, []) for level in range(levels)]
