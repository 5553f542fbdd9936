"""Headings for a short English list: names every branch of a dendrogram, and keeps those named best."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import ClusterNode, to_tree

from taxograph.induce.hypernyms.headings.grouping import centred, dendrogram, family_size, smoothed
from taxograph.induce.hypernyms.headings.naming import Heading, merged
from taxograph.induce.hypernyms.headings.options import MIN_MEMBERS, HeadingOptions, TermGroup, coverage
from taxograph.induce.hypernyms.headings.parents import ParentSearch
from taxograph.induce.hypernyms.headings.placement import TermPlacement
from taxograph.induce.naming.protocol import Name
from taxograph.induce.naming.words import heading_key

# In usual families: the mean size of the finest groups tried, the largest, and the largest that two may form.
FINEST, LARGEST, LARGEST_JOINED = 0.75, 3.5, 2.8
MIN_COVERAGE = 0.25  # A heading that is expected to cover less is worse than none.
COST = 0.15  # The terms that one more heading must cover to be worth it.
BREADTH_COST = 0.14  # The coverage that a group loses for the log of its size in usual families.
FITS_AS_WELL, JOINING_LOSS = 1.0, 0.06  # In log odds, and in the coverage that two groups may lose as one.
STAYING = 1.0  # Log odds that a term gains under the heading that it has.
SAME_GROUP = 0.78  # The Jaccard index with its former terms, from which a group keeps its name.
ROUNDS = 2  # Of moving terms and naming the groups again.


class NamedBranch(NamedTuple):
    items: list[int]
    name: Name


class HeadingSearch:
    def __init__(self, options: HeadingOptions, placement: TermPlacement, taken: Sequence[str]) -> None:
        self._options, self._placement = options, placement
        self._taken = set(map(heading_key, taken))

    def run(self, rows: np.ndarray) -> Heading:
        """The headings of these terms, under a nameless one."""
        level = self._families(rows)
        for _ in range(ROUNDS):
            level = self._regrouped(rows, self._joined(level))
        loose = sorted({*rows.tolist()}.difference(*(heading.terms for heading in level)))
        return Heading(Name(""), loose, ParentSearch(self._options, self._placement, self._taken).run(level))

    def _families(self, rows: np.ndarray) -> list[Heading]:
        tree, nodes = term_branches(self._placement.points[rows])
        nodes = [node for node in nodes if node.count >= MIN_MEMBERS]
        names = self._best([TermGroup(tuple(sorted(rows[node.pre_order()].tolist()))) for node in nodes])
        usual = family_size(len(rows))
        values = {
            node.id: (name, coverage(name) - BREADTH_COST * max(0, math.log(node.count / usual)))
            for node, name in zip(nodes, names, strict=True)
            if name
        }
        branches = _best_cut(tree, values, MIN_COVERAGE)[1]
        return merged([Heading(name, rows[items].tolist(), []) for items, name in branches])

    def _joined(self, families: list[Heading]) -> list[Heading]:
        """The dendrogram may cut a kind in two. Joins groups if one's name fits the other as well."""
        if len(families) < 2:
            return families
        by_name = self._placement.by_name([family.name.text for family in families])
        fits = np.array([by_name[family.terms].mean(axis=0) for family in families])
        leads = fits - fits.diagonal()[:, None]
        np.fill_diagonal(leads, -np.inf)
        pairs = [(n, int(row.argmax())) for n, row in enumerate(leads) if row.max() > -FITS_AS_WELL]
        most = LARGEST_JOINED * family_size(sum(len(family.terms) for family in families))
        pairs = [pair for pair in pairs if sum(len(families[n].terms) for n in pair) <= most]
        unions = [sorted(families[one].terms + families[other].terms) for one, other in pairs]
        left, joined = dict(enumerate(families)), []
        names = self._best([TermGroup(tuple(rows)) for rows in unions])
        for pair, rows, name in zip(pairs, unions, names, strict=True):
            apart = sum(coverage(families[n].name) * len(families[n].terms) for n in pair) / len(rows)
            if name and left.keys() >= {*pair} and coverage(name) > apart - JOINING_LOSS:
                left = {n: family for n, family in left.items() if n not in pair}
                joined.append(Heading(name, rows, []))
        return merged([*left.values(), *joined])

    def _regrouped(self, rows: np.ndarray, families: list[Heading]) -> list[Heading]:
        """Groups were formed before they had names. Each term moves to the one that now fits it best."""
        if not families:
            return []
        fits = self._placement.fits([f.name.text for f in families], [f.terms for f in families])
        for number, family in enumerate(families):
            fits[family.terms, number] += STAYING
        fits = fits[rows]
        chosen = np.where(fits.max(axis=1) > 0, fits.argmax(axis=1), -1)
        kept, changed = [], []
        for number, family in enumerate(families):
            before, after = {*family.terms}, {*rows[chosen == number].tolist()}
            if len(before & after) >= SAME_GROUP * len(before | after):
                kept.append(Heading(family.name, sorted(after), []))
            elif len(after) > 1:
                changed.append(sorted(after))
        names = zip(self._best([TermGroup(tuple(each)) for each in changed]), changed, strict=True)
        kept += [Heading(name, each, []) for name, each in names if name and coverage(name) > MIN_COVERAGE]
        return merged(kept)

    def _best(self, groups: Sequence[TermGroup]) -> list[Name | None]:
        return [names[0] if names else None for names in self._options(groups, self._taken)]


def term_branches(points: np.ndarray) -> tuple[ClusterNode, list[ClusterNode]]:
    """The terms' dendrogram, and the branches that are worth naming."""
    usual = family_size(len(points))
    tree, nodes = to_tree(dendrogram(smoothed(centred(points))), rd=True)
    joins = nodes[1 - max(2, round(len(points) / (FINEST * usual))) :]
    parts = [part for node in joins for part in (node.left, node.right) if part.count > 1]
    return tree, [part for part in parts if part.count <= LARGEST * usual or part.id < joins[0].id]


def _best_cut(
    node: ClusterNode, values: Mapping[int, tuple[Name, float]], floor: float
) -> tuple[float, list[NamedBranch]]:
    """The branches whose names cover most items, less a cost for each. An item under none counts `floor`."""
    if node.is_leaf():
        return floor, []
    (left, first), (right, second) = (_best_cut(part, values, floor) for part in (node.left, node.right))
    if node.id in values and (whole := node.count * values[node.id][1] - COST) > left + right:
        return whole, [NamedBranch(node.pre_order(), values[node.id][0])]
    return left + right, first + second
