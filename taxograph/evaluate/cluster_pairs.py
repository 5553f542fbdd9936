"""From a contingency table of overlapping clusters to the number of pairs that share one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import reduce
from math import comb
from operator import or_

from taxograph.evaluate.counts import MatchCounts

Clusters = tuple[int, ...]
Cells = Mapping[tuple[Clusters, Clusters], int]  # Leaves by their system clusters and their gold clusters.
BLOCK_LEAVES = 2**15  # In one bit set, which keeps all the sets of a block within tens of megabytes.
_EVERYTHING = (-1,)  # Stands in for the side that is ignored.


def sharing_pairs(cells: Cells) -> MatchCounts:
    """A pair counts once, however many clusters it shares."""
    in_system: Counter[tuple[Clusters, Clusters]] = Counter()
    in_gold: Counter[tuple[Clusters, Clusters]] = Counter()
    for (system, gold), leaves in cells.items():
        in_system[system, _EVERYTHING] += leaves
        in_gold[_EVERYTHING, gold] += leaves
    return MatchCounts(*map(_pairs, (cells, in_system, in_gold)))


def _pairs(cells: Cells) -> int:
    """Those that share a cluster on both sides. Only leaves in several clusters need comparing."""
    single = {key: n for key, n in cells.items() if len(key[0]) == len(key[1]) == 1}
    several = {key: n for key, n in cells.items() if len(key[0]) * len(key[1]) > 1}
    among_several = (_ordered_pairs(several, several) - sum(several.values())) // 2
    return sum(comb(n, 2) for n in single.values()) + _ordered_pairs(several, single) + among_several


def _ordered_pairs(firsts: Cells, seconds: Cells) -> int:
    total = 0
    for in_system, in_gold in _bit_sets(seconds) if firsts else ():
        for (system, gold), leaves in firsts.items():
            if shared := reduce(or_, map(in_system.__getitem__, system)):
                total += leaves * (shared & reduce(or_, map(in_gold.__getitem__, gold))).bit_count()
    return total


def _bit_sets(cells: Cells) -> Iterator[tuple[dict[int, int], dict[int, int]]]:
    """Each system and gold cluster's members, one bit a leaf, for a block of leaves at a time."""
    sides: tuple[dict[int, int], dict[int, int]] = defaultdict(int), defaultdict(int)
    used = 0
    for key, leaves in cells.items():
        bits = (1 << leaves) - 1 << used
        for members, clusters in zip(sides, key, strict=True):
            for cluster in clusters:
                members[cluster] |= bits
        if (used := used + leaves) >= BLOCK_LEAVES:
            yield sides
            sides, used = (defaultdict(int), defaultdict(int)), 0
    yield sides
