"""The edges that the exported page marks as right, wrong or missed. The figures come from `evaluate`."""

from collections.abc import Mapping
from typing import Any

from taxograph.model import Edge, Taxonomy, fold
from taxograph.model.quality import set_aside

FIGURES = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "ancestor_f1": "Ancestor F1",
    "fowlkes_mallows": "Fowlkes-Mallows",
    "vertex_coverage": "Coverage",
}


def labelled_figures(figures: Mapping[str, Any]) -> dict[str, Any]:
    return {label: figures[key] for key, label in FIGURES.items() if key in figures}


def marked_edges(taxonomy: Taxonomy, gold: Taxonomy, numbers: Mapping[Any, int]) -> dict[str, list[Any]]:
    """(child, parent) pairs of node numbers. A term that only the gold has is given by its name."""
    found, wanted = _stated(taxonomy), _stated(gold)
    node = {fold(term.name): numbers[term.id] for term in reversed(taxonomy.terms)}
    lists: dict[str, list[Any]] = {"right": [], "wrong": [], "missed": []}
    for pair, edge in sorted(found.items()):
        lists["right" if pair in wanted else "wrong"].append((numbers[edge.child], numbers[edge.parent]))
    for pair in sorted(wanted.keys() - found.keys()):
        ends = zip(pair, wanted[pair][:2], strict=True)
        lists["missed"].append([node.get(name) or gold.term[id].name for name, id in ends])
    return lists


def _stated(taxonomy: Taxonomy) -> dict[tuple[str, str], Edge]:
    """By distinct pairs of case-folded names, with those set aside for closing a cycle, as in `evaluate`."""
    name = {term.id: fold(term.name) for term in taxonomy.terms}
    return {(name[e.child], name[e.parent]): e for e in (*set_aside(taxonomy), *taxonomy.edges)}
