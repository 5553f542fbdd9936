"""The user's own rows with each document's topics or terms added, and counts by one of their columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import count
from typing import NamedTuple

from taxograph.errors import InputError, some
from taxograph.model import fold

_DATE = re.compile(r"(\d{1,4}[-./]\d\d?[-./]\d{1,4})(?:[ T,]+\d\d?:\d\d.*)?")
_DATE_ORDERS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y")

Key = tuple[str, ...]


class Annotation(NamedTuple):
    """What a command adds to one row."""

    cells: Sequence[object]
    counted: Sequence[Key]  # What the row counts towards: a topic's path, or each of its terms.


class AnnotatedTable:
    """Walk `rows` once. `counts` is complete after that."""

    def __init__(self, header: Sequence[str], added: Sequence[str], count_by: Sequence[str]) -> None:
        self.header, self.added = header, added
        self._dates: dict[int, set[str]] = {_find_column(header, name): set() for name in count_by}
        self._counts: Counter[tuple[Key, Key]] = Counter()

    def rows(
        self, own: Iterable[Sequence[object]], annotations: Iterable[Annotation]
    ) -> Iterator[list[object]]:
        yield [*self.header, *_unused(self.added, self.header)]
        for annotation, cells in zip(annotations, own, strict=True):
            if values := tuple(self._value(column, cells[column]) for column in self._dates):
                self._counts.update((key, values) for key in annotation.counted)
            yield [*cells, *annotation.cells]

    def counts(self, key_header: Sequence[str]) -> list[list[object]]:
        """A header, and a row for each key and values that occur together. Dates count by month."""
        names, totals = [self.header[column] for column in self._dates], Counter[Key]()
        months = list(map(_months, self._dates.values(), names))
        for (key, values), number in self._counts.items():
            totals[*key, *(month.get(value, value) for month, value in zip(months, values, strict=True))] += (
                number
            )
        rows: list[list[object]] = [[*key, number] for key, number in sorted(totals.items())]
        return [[*key_header, *_unused([*names, "documents"], key_header)], *rows] if names else []

    def _value(self, column: int, cell: object) -> str:
        if date := _DATE.fullmatch(value := "" if cell is None else str(cell)):
            self._dates[column].add(value := date[1])
        return value


def _find_column(header: Sequence[str], name: str) -> int:
    for names, wanted in (header, name), ([fold(each) for each in header], fold(name.strip())):
        if wanted in names:
            return names.index(wanted)
    raise InputError(
        f"There is no column {name!r}; the columns are {some(header, 12)}: choose one with --count-by"
    )


def _unused(names: Sequence[str], taken: Sequence[str]) -> list[str]:
    """The user's own `score` stays, and ours becomes `score_2`."""
    used, free = set(map(fold, taken)), []
    for name in names:
        free.append(next(each for n in count(1) if fold(each := name + f"_{n}" * (n > 1)) not in used))
        used.add(fold(free[-1]))
    return free


def _months(dates: set[str], column: str) -> dict[str, str]:
    """By the one order of day, month and year in which all of them are dates."""
    readings = []
    for order in _DATE_ORDERS:
        with suppress(ValueError):
            readings.append(
                {date: f"{datetime.strptime(re.sub('[-./]', ' ', date), order):%Y-%m}" for date in dates}
            )
    if any(reading != readings[0] for reading in readings):
        raise InputError(
            f"The dates in {column!r} could have the day or the month first; write them as 2026-11-05"
        )
    return readings[0] if readings else {}
