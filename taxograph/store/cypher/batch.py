"""Rows travel in batches, stored by column, so that most loops run inside Python's built-ins."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import compress, repeat
from typing import Any

from taxograph.store.cypher.limits import Budget

BATCH_ROWS = 2048  # Enough to hide the cost of each operator's call, and few enough to stay in the cache.
ORIGIN = "\0origin"  # The row of the enclosing query that a subquery's row belongs to.
Column = list[Any]


class Batch:
    """A column that comes from the parent batch is copied only when it is first read."""

    __slots__ = ("_columns", "_parent", "_rows", "size")

    def __init__(
        self,
        size: int,
        columns: dict[str, Column],
        parent: "Batch | None" = None,
        rows: Sequence[int] | None = None,
    ) -> None:
        self.size, self._columns, self._parent, self._rows = size, columns, parent, rows

    def __getitem__(self, name: str) -> Column:
        if (column := self._columns.get(name)) is None:
            assert self._parent is not None
            source = self._parent[name]
            column = self._columns[name] = source if self._rows is None else pick(source, self._rows)
        return column

    def select(self, rows: Sequence[int], columns: dict[str, Column] | None = None) -> "Batch":
        """These rows, in this order, with further columns."""
        return Batch(len(rows), columns or {}, self, rows)

    def extend(self, columns: dict[str, Column]) -> "Batch":
        return Batch(self.size, columns, self)

    def where(self, truths: Iterable[Any]) -> "Batch":
        rows = list(compress(range(self.size), truths))
        return self if len(rows) == self.size else self.select(rows)

    def numbered(self, name: str) -> "Batch":
        return self.extend({name: list(range(self.size))})


Batches = Iterable[Batch]  # None of them is empty.
Step = Callable[[Batch], Batches]  # Keeps the order of its rows.
Operator = Callable[[Batches, Batch], Batches]  # Also takes the rows of the enclosing query.


def pick(column: Sequence[Any], rows: Iterable[int]) -> Column:
    return list(map(column.__getitem__, rows))


def flatten(
    lists: Iterable[tuple[int, Collection[Any]]], budget: Budget
) -> Iterator[tuple[list[int], Column]]:
    """From each row's items to the row and the item of each pair, a batch at a time."""
    rows: list[int] = []
    items: Column = []
    for row, more in lists:
        rows += repeat(row, len(more))
        items += more
        if len(items) >= BATCH_ROWS:
            budget.count_steps(len(items))
            full = len(items) - len(items) % BATCH_ROWS
            for start in range(0, full, BATCH_ROWS):
                yield rows[start : start + BATCH_ROWS], items[start : start + BATCH_ROWS]
            rows, items = rows[full:], items[full:]
    if items:
        budget.count_steps(len(items))
        yield rows, items


def unwind(batch: Batch, name: str, lists: Iterable[tuple[int, Collection[Any]]], budget: Budget) -> Batches:
    return (batch.select(rows, {name: items}) for rows, items in flatten(lists, budget))


def run_steps(steps: Iterable[Step], batches: Batches) -> Batches:
    for step in steps:
        batches = _run_step(step, batches)
    return batches


def _run_step(step: Step, batches: Batches) -> Batches:
    return (result for batch in batches for result in step(batch) if result.size)
