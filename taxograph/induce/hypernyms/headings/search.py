"""Headings for a short English list: names every branch of a dendrogram, and keeps those named best."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import ClusterNode, to_tree

from taxograph.induce.hypernyms.headings.grouping import centred, dendrogram, family_size, smoothed
from taxograph.induce.hypernyms.headings.naming import MIN_COVERAGE_OF_LISTED, Heading
from taxograph.induce.hypernyms.headings.options import HeadingOptions, TermGroup
from taxograph.induce.hypernyms.headings.placement import TermPlacement
from taxograph.induce.naming.protocol import Name
from taxograph.induce.naming.words import heading_key
from taxograph.vectors.table import unit

FINEST, LARGEST = 0.75, 3.5  # In usual families: the mean size of the finest groups tried, and the largest.
LARGEST_JOINED = 2.8
MIN_MEMBERS = 3  # Any two terms have something in common.
MIN_COVERAGE = 0.25  # A heading that is expected to cover less is worse than none.
COST = 0.15  # The terms that one more heading must cover to be worth it.
BREADTH_COST = 0.14  # The coverage that a group loses for the log of its size in usual families.
FITS_AS_WELL, JOINING_LOSS = 1.0, 0.06  # In log odds, and in the coverage that two groups may lose as one.
STAYING = 1.0  # Log odds that a term gains under the heading that it has.
SAME_GROUP = 0.78  # The Jaccard index with its former terms, from which a group keeps its name.
ROUNDS = 2  # Of moving terms and naming the groups again.
MIN_COVERAGE_OF_PARENT, MAX_CHILDREN, PARENT_NAMES = 0.55, 10, 2  # The last, from each branch.
MIN_COVERAGE_OF_TWO = 0.7  # A heading over two others saves the reader little, so it must be good.
MAX_SIDE_BY_SIDE = 12, 15  # Headings, beyond which they get a second level, and those a third.
NAME_WEIGHT = 0.5  # Of a heading's own name beside its terms, when headings are grouped.
# A heading lies under a broader one if its terms' mean log odds, plus the weighted cosine of the two names,
# exceed `UNDER`. The margin counts up to a limit.
NAME_COSINE, UNDER, UNDER_SIBLING, MAX_MARGIN = 5.0, 4.4, 1.8, 2.0
OUTSIDE_BRANCH = 1.8  # More, for one that the name was not written for.
MAX_SHARE = 0.5  # Of a level's headings. A name for more is the list's own.
SAME_NAME = 0.85  # The cosine from which a heading only repeats the one above it.
MIN_COVERAGE_UNDER_HEADING = 0.62


class NamedBranch(NamedTuple):
    items: list[int]
    name: Name


class HeadingSearch:
    def __init__(self, options: HeadingOptions, placement: TermPlacement, taken: Sequence[str]) -> None:
        self._options, self._placement = options, placement
        self._taken = set(map(heading_key, taken))
        self._listed = set(map(heading_key, options.terms))

    def run(self, rows: np.ndarray) -> Heading:
        """The headings of these terms, under a nameless one."""
        level = self._families(rows)
        for _ in range(ROUNDS):
            level = self._regrouped(rows, self._joined(level))
        loose = sorted({*rows.tolist()}.difference(*(heading.terms for heading in level)))
        for most in MAX_SIDE_BY_SIDE:
            level = self._parents(level) if len(level) > most else level
        return Heading(Name(""), loose, level)

    def _families(self, rows: np.ndarray) -> list[Heading]:
        tree, nodes = term_branches(self._placement.points[rows])
        nodes = [node for node in nodes if node.count >= MIN_MEMBERS]
        names = self._best([TermGroup(tuple(sorted(rows[node.pre_order()].tolist()))) for node in nodes])
        usual = family_size(len(rows))
        values = {
            node.id: (name, _coverage(name) - BREADTH_COST * max(0, math.log(node.count / usual)))
            for node, name in zip(nodes, names, strict=True)
            if name
        }
        branches = _best_cut(tree, values, MIN_COVERAGE)[1]
        return _merged([Heading(name, rows[items].tolist(), []) for items, name in branches])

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
        for pair, rows, name in zip(
            pairs, unions, self._best([TermGroup(tuple(u)) for u in unions]), strict=True
        ):
            apart = sum(_coverage(families[n].name) * len(families[n].terms) for n in pair) / len(rows)
            if name and left.keys() >= {*pair} and _coverage(name) > apart - JOINING_LOSS:
                left = {n: family for n, family in left.items() if n not in pair}
                joined.append(Heading(name, rows, []))
        return _merged([*left.values(), *joined])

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
        kept += [Heading(name, each, []) for name, each in names if name and _coverage(name) > MIN_COVERAGE]
        return _merged(kept)

    def parent_groups(self, level: list[Heading]) -> list[TermGroup]:
        """The branches of the headings' dendrogram that are worth naming."""
        rows = [heading.rows() for heading in level]
        contents = unit(np.array([self._placement.points[each].mean(axis=0) for each in rows]))
        named = self._placement.points_of([heading.name.text for heading in level])
        _, nodes = to_tree(dendrogram(centred(contents + NAME_WEIGHT * named)), rd=True)
        return [
            TermGroup(
                tuple(sorted(row for item in node.pre_order() for row in rows[item])),
                tuple(level[item].name.text for item in node.pre_order()),
            )
            for node in nodes
            if 1 < node.count <= MAX_CHILDREN
        ]

    def _parents(self, level: list[Heading]) -> list[Heading]:
        """The next level up. A heading that no broader one fits stays as it is."""
        # A parent may take a child's name, as "dairy products" does when "cheeses" joins it.
        lower = {heading_key(h.name.text) for top in level for child in top.children for h in child.walk()}
        groups = self.parent_groups(level)
        offered = [
            (name, [heading.name.text in group.headings for heading in level])
            for group, options in zip(groups, self._options(groups), strict=True)
            for name in list(self._allowed(options, lower))[:PARENT_NAMES]
            if _coverage(name) >= MIN_COVERAGE_OF_PARENT
        ]
        if not offered:
            return level
        names, in_branch = [name for name, _ in offered], np.array([inside for _, inside in offered]).T
        texts, encode = [name.text for name in names], self._options.encode_large
        by_name = self._placement.by_name(texts)
        fits = np.array([by_name[heading.rows()].mean(axis=0) for heading in level])
        fits += NAME_COSINE * encode([heading.name.text for heading in level]) @ encode(texts).T
        fits -= OUTSIDE_BRANCH * ~in_branch
        repeats = np.array([[self._repeats(heading, name) for name in names] for heading in level])
        # A name that one child could bear is mostly a sibling of the others.
        margins = np.where(repeats, MAX_MARGIN / 2, fits - UNDER - UNDER_SIBLING * repeats.any(axis=0))
        margins[:, (margins > 0).sum(axis=0) > MAX_SHARE * len(level)] = 0
        coverages = np.array(list(map(_coverage, names)))
        homes = _covering(
            margins.clip(0, MAX_MARGIN) * coverages, np.where(coverages < MIN_COVERAGE_OF_TWO, 3, 2)
        )
        children = [[level[item] for item in np.flatnonzero(homes == n)] for n in range(len(names))]
        parents = [self._above(name, each) for name, each in zip(names, children, strict=True) if each]
        return _merged([*parents, *(level[item] for item in np.flatnonzero(homes < 0))])

    def _above(self, name: Name, children: list[Heading]) -> Heading:
        """A child that adds little makes way for what is under it."""
        parent = Heading(name, [], [])
        for child in children:
            is_weak = _coverage(child.name) < MIN_COVERAGE_UNDER_HEADING or len(child.rows()) < MIN_MEMBERS
            if is_weak or self._repeats(child, name):
                parent.terms.extend(child.terms)
                parent.children.extend(child.children)
            else:
                parent.children.append(child)
        return parent

    def _repeats(self, child: Heading, name: Name) -> bool:
        own, above = ({*heading_key(each.text).split()} for each in (child.name, name))
        if "and" in above:  # "fruits" is half of "fruits and vegetables".
            return own == above
        vectors = self._options.encode_large([child.name.text, name.text])
        return own <= above or bool(vectors[0] @ vectors[1] >= SAME_NAME)

    def _best(self, groups: Sequence[TermGroup]) -> list[Name | None]:
        return [next(self._allowed(options, ()), None) for options in self._options(groups)]

    def _allowed(self, options: Sequence[Name], used: Collection[str]) -> Iterator[Name]:
        for name in options:
            key = heading_key(name.text)
            is_sibling = key in self._listed and _coverage(name) <= MIN_COVERAGE_OF_LISTED
            if key not in self._taken and key not in used and not is_sibling:
                yield name


def _covering(gains: np.ndarray, least: np.ndarray) -> np.ndarray:
    """Greedy set cover of the rows by columns that each take their `least`. Each row's column, or -1."""
    homes = np.full(len(gains), -1)
    while True:
        left = gains * (homes < 0)[:, None]
        totals = left.sum(axis=0) * ((left > 0).sum(axis=0) >= least)
        if not totals.any():
            return homes
        homes[left[:, totals.argmax()] > 0] = totals.argmax()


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


def _coverage(name: Name) -> float:
    return name.score or 0.0


def _merged(headings: list[Heading]) -> list[Heading]:
    """Those with one name become one."""
    by_key: dict[str, Heading] = {}
    for name, terms, children in headings:
        first = by_key.setdefault(heading_key(name.text), Heading(name, [], []))
        first.terms.extend(terms)
        first.children.extend(children)
    return list(by_key.values())
