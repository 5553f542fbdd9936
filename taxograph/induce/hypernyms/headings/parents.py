"""Broader headings above those of a short English list."""

import numpy as np
from scipy.cluster.hierarchy import to_tree

from taxograph.induce.hypernyms.headings.grouping import centred, dendrogram
from taxograph.induce.hypernyms.headings.naming import Heading, merged
from taxograph.induce.hypernyms.headings.options import MIN_MEMBERS, HeadingOptions, TermGroup, coverage
from taxograph.induce.hypernyms.headings.placement import TermPlacement
from taxograph.induce.naming.protocol import Name
from taxograph.induce.naming.words import heading_key
from taxograph.vectors.table import unit

MAX_CHILDREN, PARENT_NAMES = 10, 2  # Of a branch that is named, and the names that it offers.
MIN_COVERAGE_OF_PARENT = 0.55
MIN_COVERAGE_OF_TWO = 0.7  # A heading over two others saves the reader little, so it must be good.
MAX_SIDE_BY_SIDE = 12, 15  # Headings, beyond which they get a second level, and those a third.
NAME_WEIGHT = 0.5  # Of a heading's own name beside its terms, when headings are grouped.
# A heading lies under a broader one if its terms' mean log odds, plus the weighted cosine of the two names,
# exceed `UNDER`. The margin counts up to a limit.
NAME_COSINE, UNDER, UNDER_SIBLING, MAX_MARGIN = 5.0, 4.4, 1.8, 2.0
OUTSIDE_BRANCH = 1.8  # More, for one that the name was not written for.
MAX_SHARE = 0.5  # Of a level's headings. A name for more is the list's own.
SAME_NAME = 0.85  # The cosine from which a heading only repeats the one above it.
MIN_COVERAGE_UNDER_HEADING = 0.62  # Below this, a group reads better without its own heading.


class ParentSearch:
    def __init__(self, options: HeadingOptions, placement: TermPlacement, taken: set[str]) -> None:
        """`taken` holds the keys of the names that are not free."""
        self._options, self._placement, self._taken = options, placement, taken

    def run(self, level: list[Heading]) -> list[Heading]:
        for most in MAX_SIDE_BY_SIDE:
            level = self._parents(level) if len(level) > most else level
        return level

    def groups(self, level: list[Heading]) -> list[TermGroup]:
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
        groups = self.groups(level)
        offered = [
            (name, [heading.name.text in group.headings for heading in level])
            for group, options in zip(groups, self._options(groups, self._taken | lower), strict=True)
            for name in options[:PARENT_NAMES]
            if coverage(name) >= MIN_COVERAGE_OF_PARENT
        ]
        if not offered:
            return level
        names, in_branch = [name for name, _ in offered], np.array([inside for _, inside in offered]).T
        margins = self._margins(level, names, in_branch)
        coverages = np.array(list(map(coverage, names)))
        homes = _covering(margins * coverages, np.where(coverages < MIN_COVERAGE_OF_TWO, 3, 2))
        children = [[level[item] for item in np.flatnonzero(homes == n)] for n in range(len(names))]
        parents = [self._above(name, each) for name, each in zip(names, children, strict=True) if each]
        return merged([*parents, *(level[item] for item in np.flatnonzero(homes < 0))])

    def _margins(self, level: list[Heading], names: list[Name], in_branch: np.ndarray) -> np.ndarray:
        """Headings by broader names: how surely each lies under each, or 0."""
        texts, encode = [name.text for name in names], self._options.encode_large
        by_name = self._placement.by_name(texts)
        fits = np.array([by_name[heading.rows()].mean(axis=0) for heading in level])
        fits += NAME_COSINE * encode([heading.name.text for heading in level]) @ encode(texts).T
        fits -= OUTSIDE_BRANCH * ~in_branch
        repeats = np.array([[self._repeats(heading, name) for name in names] for heading in level])
        # A name that one child could bear is mostly a sibling of the others.
        margins = np.where(repeats, MAX_MARGIN / 2, fits - UNDER - UNDER_SIBLING * repeats.any(axis=0))
        margins[:, (margins > 0).sum(axis=0) > MAX_SHARE * len(level)] = 0
        return margins.clip(0, MAX_MARGIN)

    def _above(self, name: Name, children: list[Heading]) -> Heading:
        """A child that adds little makes way for what is under it."""
        parent = Heading(name, [], [])
        for child in children:
            is_weak = coverage(child.name) < MIN_COVERAGE_UNDER_HEADING or len(child.rows()) < MIN_MEMBERS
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


def _covering(gains: np.ndarray, least: np.ndarray) -> np.ndarray:
    """Greedy set cover of the rows by columns that each take their `least`. Each row's column, or -1."""
    homes = np.full(len(gains), -1)
    while True:
        left = gains * (homes < 0)[:, None]
        totals = left.sum(axis=0) * ((left > 0).sum(axis=0) >= least)
        if not totals.any():
            return homes
        homes[left[:, totals.argmax()] > 0] = totals.argmax()
