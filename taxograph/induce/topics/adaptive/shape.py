"""How many topics each level has, and which documents they hold."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from taxograph.errors import warn
from taxograph.induce.topics.adaptive.algebra import centred
from taxograph.induce.topics.adaptive.clustering import cluster_documents, cluster_topics, silhouette
from taxograph.induce.topics.adaptive.settings import AdaptiveSettings
from taxograph.induce.topics.adaptive.space import Space
from taxograph.induce.topics.tree import TopicNode

MIN_LEAF_SIZE = 6  # The fewest documents that a leaf has on average, where the data choose the widths.
USUAL_LEAF_SIZE = 25  # The same, where there are enough documents.
MAX_CHILDREN = 12  # The most topics that are put side by side, on average, where the data choose.
WIDTH_PENALTY = 0.01  # The gain in silhouette that e times as many leaves must bring.
FEW_DOCUMENTS = 100  # Below this, topics are rough.
LEAVES_PER_ROOT_N = 2.2  # At most this many leaves, times the square root of the number of documents.
MIN_FAN_OUT, GOOD_FAN_OUT, MAX_FAN_OUT = 2.5, 3.5, 8  # Mean children a parent, where only a depth is given.
# A level of parents is tried at these multiples of the width that gives all levels one fan-out.
NARROWEST_TOP, NARROWEST_MIDDLE, WIDEST = 1 / 1.3, 1.1, 1.6
WIDTHS_TRIED = 6  # In geometric steps; the silhouette is flat near its peak.
SILHOUETTE_SAMPLE = 6000  # Documents on which widths are compared.


@dataclass(kw_only=True, eq=False)
class Branch(TopicNode):
    rows: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # Documents here and below.
    reach: float = 1  # The length of its centroid.
    key: str | None = None  # Set where the topic exists already, and keeps its name.
    children: list["Branch"] = field(default_factory=list)  # type: ignore[assignment]

    def walk(self) -> Iterator["Branch"]:
        yield self
        for child in self.children:
            yield from child.walk()


def build_levels(top: Branch, space: Space, settings: AdaptiveSettings) -> None:
    """Builds a tree under `top`: the leaves first, so that no early cut binds them, then their parents."""
    random = np.random.default_rng(settings.seed)
    if settings.levels:
        totals = _possible(settings.levels, len(top.rows))
        # A level that does not double cannot give every parent two children; it is cut from above.
        doubling = next((n for n in range(1, len(totals)) if totals[n] < 2 * totals[n - 1]), len(totals))
        widths, rest = [[total] for total in totals[:doubling]], totals[doubling:]
        level = _leaves(top.rows, space, widths.pop(), random)
        leaves = level
        for width in reversed(widths):
            level = _parents(level, space, width, random)
        for total in rest:
            leaves = divide(leaves, space, total, random)
    else:
        level = _levels_from_data(top.rows, space, settings.depth, random)
    top.children = level


def _possible(levels: Sequence[int], documents: int) -> list[int]:
    totals = [total for total in levels if total <= documents] or [
        max(2, min(levels[0], documents // MIN_LEAF_SIZE))
    ]
    if totals != list(levels):
        asked, given = (",".join(map(str, each)) for each in (levels, totals))
        warn(f"{documents:,} distinct documents cannot fill levels {asked}, so the tree has {given}")
    return totals


def _levels_from_data(
    rows: np.ndarray, space: Space, depth: int | None, random: np.random.Generator
) -> list[Branch]:
    room = max(2, len(rows) // MIN_LEAF_SIZE)
    most = min(
        room, max(MAX_CHILDREN, int(min(len(rows) / USUAL_LEAF_SIZE, LEAVES_PER_ROOT_N * len(rows) ** 0.5)))
    )
    if depth is None:
        # A few broad fields always stand apart best, but they make parents, not leaves.
        least = max(most // 6, min(MAX_CHILDREN + 4, most - 6))
        level = _leaves(rows, space, _widths(least, most), random)
        depth = max(1, int(np.ceil(np.log(len(level)) / np.log(MAX_CHILDREN))))
    else:
        asked, depth = depth, max(1, min(depth, int(np.log(room) / np.log(MIN_FAN_OUT))))
        if depth < asked:
            warn(f"{len(rows):,} distinct documents cannot fill depth {asked}, so the tree has {depth}")
        most = min(max(most, int(GOOD_FAN_OUT**depth)), room, 2 * MAX_CHILDREN * MAX_FAN_OUT ** (depth - 1))
        level = _leaves(rows, space, _widths(min(most, max(3**depth, most // 2)), most), random)
    for above in range(depth - 1, 0, -1):
        even = len(level) ** (above / (above + 1))  # The width that gives every level the same fan-out.
        least = max(2**above, round(even * (NARROWEST_TOP if above == 1 else NARROWEST_MIDDLE)))
        level = _parents(level, space, _widths(least, min(len(level) // 2, round(WIDEST * even))), random)
    return level


def _widths(least: int, most: int) -> list[int]:
    """Widths to try."""
    least = min(max(least, 3), most)
    return sorted(
        {round(width) for width in np.geomspace(least, most, WIDTHS_TRIED)}
        | set(range(least, min(most, MAX_CHILDREN)))
    )


def silhouettes(
    rows: np.ndarray, space: Space, widths: list[int], random: np.random.Generator, restarts: int = 1
) -> list[float]:
    """Judged before smoothing, which makes clumps even where there are none."""
    points = centred(space.fine[rows])[:SILHOUETTE_SAMPLE]
    plain = centred(space.unsmoothed[rows[:SILHOUETTE_SAMPLE]])
    return [silhouette(plain, cluster_documents(points, width, random, restarts)) for width in widths]


def _leaves(rows: np.ndarray, space: Space, widths: list[int], random: np.random.Generator) -> list[Branch]:
    width = widths[0]
    if len(widths) > 1:
        width = widths[np.argmax(silhouettes(rows, space, widths, random) - WIDTH_PENALTY * np.log(widths))]
    groups = cluster_documents(centred(space.fine[rows]), width, random)
    return [Branch(rows=rows[groups == group]) for group in range(width)]


def _parents(
    level: list[Branch], space: Space, widths: Iterable[int], random: np.random.Generator
) -> list[Branch]:
    sizes = np.array([len(branch.rows) for branch in level])
    means = np.array([space.coarse[branch.rows].mean(axis=0) for branch in level])
    points = space.coarse[np.concatenate([branch.rows for branch in level])]
    tries = [cluster_topics(means, sizes, width, random) for width in widths]
    groups = max(tries, key=lambda groups: silhouette(points, np.repeat(groups, sizes)))
    families = ([level[n] for n in np.flatnonzero(groups == group)] for group in range(groups.max() + 1))
    return [
        Branch(rows=np.sort(np.concatenate([b.rows for b in family])), children=family) for family in families
    ]


def add_levels(leaves: list[Branch], space: Space, settings: AdaptiveSettings) -> None:
    """Builds levels under topics that exist already."""
    random = np.random.default_rng(settings.seed)
    for total in settings.levels or ():
        leaves = divide(leaves, space, total, random)
        if len(leaves) < total:
            warn(
                f"There are too few distinct documents for {total} subtopics, so that level has {len(leaves)}"
            )
            break
    for _ in range(0 if settings.levels else settings.depth or 1):
        for leaf in leaves:
            if (
                most := min(
                    MAX_CHILDREN, len(leaf.rows) // MIN_LEAF_SIZE, max(3, len(leaf.rows) // USUAL_LEAF_SIZE)
                )
            ) >= 2:
                leaf.children = _leaves(leaf.rows, space, _widths(3, most), random)
        leaves = [child for leaf in leaves for child in leaf.children]


def divide(parents: list[Branch], space: Space, total: int, random: np.random.Generator) -> list[Branch]:
    """Shares `total` children out by the parents' variance (Sainte-Laguë). Each gets two or more, or none."""
    parents = [parent for parent in parents if len(parent.rows) >= 2]
    variance = [float(space.fine[p.rows].var(axis=0).sum()) * len(p.rows) for p in parents]
    shares = dict.fromkeys(np.argsort(variance)[::-1][: total // 2].tolist(), 2)
    waiting = [(-variance[n] / 2.5, n) for n in shares]
    heapq.heapify(waiting)
    spare = total - 2 * len(shares)
    while spare and waiting:
        n = heapq.heappop(waiting)[1]
        if shares[n] < len(parents[n].rows):
            shares[n] += 1
            spare -= 1
            heapq.heappush(waiting, (-variance[n] / (shares[n] + 0.5), n))
    for n, share in shares.items():
        parents[n].children = _leaves(parents[n].rows, space, [share], random)
    return [child for parent in parents for child in parent.children]
