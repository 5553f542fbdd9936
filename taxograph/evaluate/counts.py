"""The figures that follow from counts."""

from collections import Counter
from collections.abc import Hashable, Mapping
from math import comb, log, sqrt
from typing import NamedTuple

Contingency = Mapping[tuple[Hashable, Hashable], int]  # Items by (system group, gold group).


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


class MatchCounts(NamedTuple):
    """The sizes of two sets and of their intersection."""

    shared: int = 0
    in_system: int = 0
    in_gold: int = 0

    @property
    def precision(self) -> float | None:
        return ratio(self.shared, self.in_system)

    @property
    def recall(self) -> float | None:
        return ratio(self.shared, self.in_gold)

    @property
    def f1(self) -> float | None:
        return ratio(2 * self.shared, self.in_system + self.in_gold)

    @property
    def fowlkes_mallows(self) -> float:
        return self.shared / sqrt(self.in_system * self.in_gold) if self.shared else 0.0


def _margins(cells: Contingency) -> tuple[Counter[Hashable], Counter[Hashable]]:
    system: Counter[Hashable] = Counter()
    gold: Counter[Hashable] = Counter()
    for (group, truth), count in cells.items():
        system[group] += count
        gold[truth] += count
    return system, gold


def pairs(cells: Contingency) -> MatchCounts:
    """The pairs of items that share a group."""
    return MatchCounts(*(sum(comb(n, 2) for n in counts.values()) for counts in (cells, *_margins(cells))))


def normalized_mutual_information(cells: Contingency) -> float:
    """Divided by the arithmetic mean of the two entropies, and 1 if both are 0, as in scikit-learn."""
    total = sum(cells.values())
    joint, system, gold = (
        -sum(n / total * log(n / total) for n in counts.values()) for counts in (cells, *_margins(cells))
    )
    return min(1.0, max(0.0, 2 - 2 * joint / (system + gold))) if system + gold else 1.0


def purity(cells: Contingency) -> float:
    largest: dict[Hashable, int] = {}
    for (group, _), count in cells.items():
        largest[group] = max(largest.get(group, 0), count)
    return sum(largest.values()) / sum(cells.values())
