"""The rows that differ between two states of one taxonomy, so that a change writes only those."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from taxograph.store.schema import TABLES, TERM_TABLES, UNPLACED, Row, Tables, TableSchema


def _no_rows() -> Tables:
    return defaultdict(list)


class MentionBatch(NamedTuple):
    """Documents as columns, with local ids. `terms` and `counts` run on from one document to the next."""

    ids: Sequence[int]
    names: Sequence[str]
    digests: Sequence[str]
    sizes: Sequence[int]  # How many terms each document has.
    terms: Sequence[int]
    counts: Sequence[int]


@dataclass(kw_only=True)
class Delta:
    removed: Tables = field(default_factory=_no_rows)
    added: Tables = field(default_factory=_no_rows)  # A node or mention that exists is overwritten.
    changed: Tables = field(default_factory=_no_rows)  # Relationships, each followed by its old position.
    merges: list[tuple[str, Any, Any]] = field(default_factory=list)  # Label, local id, survivor's id.
    tagged: Iterable[MentionBatch] | None = None  # These replace their documents' mentions.
    untagged: Sequence[int] = ()  # The documents that lose all their mentions.
    whole: bool = False  # Whether the whole graph was read, so that changes made by hand are taken in.

    @property
    def size(self) -> int:
        return sum(len(rows) for part in (self.removed, self.added, self.changed) for rows in part.values())

    @property
    def touches_documents(self) -> bool:
        return bool(self.added["Document"] or self.removed["Document"] or self.tagged is not None)

    def dropped(self, label: str) -> list[Any]:
        """The local ids of the nodes that go, and do not just become deprecated or current."""
        staying = (
            {row[0] for table in TERM_TABLES for row in self.added[table]} if label in TERM_TABLES else ()
        )
        return [row[0] for row in self.removed[label] if row[0] not in staying]

    def compare(self, table: TableSchema, old: Sequence[Row], new: Sequence[Row]) -> None:
        """Takes in how one table changes. The new rows have their positions already."""
        if old == new:
            return
        before = dict(zip(row_keys(table, old), old, strict=True))
        for key, row in zip(row_keys(table, new), new, strict=True):
            if (was := before.pop(key, None)) == row:
                continue
            if was is None or table.is_node or not table.ordered:
                self.added[table.name].append(row)
            else:
                self.changed[table.name].append((*row, was[-1]))
        self.removed[table.name] += before.values()


def row_keys(table: TableSchema, rows: Sequence[Row]) -> list[Hashable]:
    """A node's local id, or a relationship's two and, if it repeats an earlier one, how often."""
    keys: list[Any] = [row[0] for row in rows] if table.is_node else [row[:2] for row in rows]
    if table.is_node or len(set(keys)) == len(keys):
        return keys
    seen: Counter[Hashable] = Counter()
    for at, key in enumerate(keys):
        keys[at] = (*key, seen[key]) if seen[key] else key
        seen[key] += 1
    return keys


def placed_in_order(table: str, old: Sequence[Row], new: Sequence[Row]) -> list[Row]:
    """The new rows in their order. As many as can keep their position, and the others fill the gaps."""
    if not old or old == new:
        return list(new)
    was = _positions(table, old)
    known = [was.get(key) for key in row_keys(TABLES[table], new)]
    positions: list[float] = []
    for at in _longest_rising(known):
        end = known[at]
        assert end is not None
        start, gap = positions[-1] if positions else end - at - 1, at - len(positions)
        positions += [*(start + (end - start) * n / (gap + 1) for n in range(1, gap + 1)), end]
    start = int(positions[-1]) + 1 if positions else 0
    positions += range(start, start + len(new) - len(positions))
    if any(first >= second for first, second in pairwise(positions)):  # A gap was halved too often.
        return list(new)
    positions = [int(at) if at == int(at) else at for at in positions]  # Cypher tells 3 from 3.0.
    return [row if row[-1] == at else (*row[:-1], at) for row, at in zip(new, positions, strict=True)]


def placed_in_part(
    table: str,
    old: Sequence[Row],
    new: Sequence[Row],
    earlier: Mapping[Hashable, float],
    fresh: Iterator[int],
) -> list[Row]:
    """Where only some rows were read, each keeps its position, gets an `earlier` one back, or comes last."""
    was = {**earlier, **_positions(table, old)}
    keys = row_keys(TABLES[table], new)
    return [(*row[:-1], was[key] if key in was else next(fresh)) for key, row in zip(keys, new, strict=True)]


def _positions(table: str, rows: Sequence[Row]) -> dict[Hashable, float]:
    keys = row_keys(TABLES[table], rows)
    return {key: row[-1] for key, row in zip(keys, rows, strict=True) if row[-1] != UNPLACED}


def _longest_rising(values: Sequence[float | None]) -> list[int]:
    """The indexes of a longest increasing subsequence."""
    tails: list[float] = []
    last: list[int] = []
    previous = [-1] * len(values)
    for at, value in enumerate(values):
        if value is not None:
            length = len(tails) if not tails or value > tails[-1] else bisect_left(tails, value)
            previous[at] = last[length - 1] if length else -1
            tails[length : length + 1], last[length : length + 1] = [value], [at]
    found, at = [], last[-1] if last else -1
    while at >= 0:
        found.append(at)
        at = previous[at]
    return found[::-1]
