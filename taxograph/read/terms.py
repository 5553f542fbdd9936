"""A list of terms: a line each, or a column of a table."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

from taxograph.errors import InputError, some
from taxograph.model import tidy
from taxograph.read.files.jsontext import parse_json
from taxograph.read.files.source import FilePath, Source, open_source
from taxograph.read.tables.table import (
    TABLE_SUFFIXES,
    Row,
    Table,
    heading,
    places_of,
    read_table,
    without_total,
)

_HEADINGS = (
    "term",
    "terms",
    "name",
    "names",
    "label",
    "labels",
    "preflabel",
    "concept",
    "keyword",
    "keywords",
)
_NUMBERED = re.compile(r"\s*\d+\t+(\S.*)")


def read_terms(
    source: FilePath | Iterable[str], *, column: str | None = None, encoding: str | None = None
) -> list[str]:
    """Tidy and in their order, repeats included; blank ones are left out."""
    if isinstance(source, str | os.PathLike):
        file = open_source(source, encoding)
        name, unit, items = file.name, "line", _from_file(file, column)
    elif hasattr(source, "columns") or isinstance(source, bytes) or not isinstance(source, Iterable):
        raise InputError(f"A term list is a path or an iterable of strings, not {type(source).__name__}")
    else:
        ordered = sorted(source) if isinstance(source, set | frozenset) else source
        name, unit, items = "The term list", "item", enumerate(ordered, 1)
    terms = []
    for number, item in items:
        try:
            if not isinstance(item, str):
                raise InputError(f"expected a term and found {item!r:.40}; give strings")
            terms.append(tidy(str(item)))
        except InputError as error:
            raise InputError(f"{name}, {unit} {number:,}: {error}") from error
    if not any(terms):
        raise InputError(f"{name} holds no terms; give one a line")
    return [term for term in terms if term]


def _from_file(file: Source, column: str | None) -> Iterable[tuple[int, Any]]:
    if file.is_workbook or file.suffix in TABLE_SUFFIXES or column:
        return _from_table(read_table(file), column)
    if file.suffix == ".json":
        if not isinstance(items := parse_json(file.text(), file.name), list):
            raise InputError(f"{file.name} is not a JSON array; give a list of strings")
        return enumerate(items, 1)
    lines = [(number, line.strip()) for number, line in enumerate(file.lines(), 1) if line.strip()]
    lines = [(number, found[1] if (found := _NUMBERED.match(line)) else line) for number, line in lines]
    return _from_table(read_table(file), None) if any("\t" in line for _, line in lines) else lines


def _header(table: Table, column: str | None) -> tuple[Row, int] | None:
    """The header, if there is one, and the place of the terms in it."""
    if column and not column.isdecimal():
        header = table.header(column, option="--column")
        return header, places_of(header)[heading(column)]
    for above, row in enumerate(top := table.top()):
        places = places_of(row)
        at = next((places[name] for name in _HEADINGS if name in places), None)
        if at is None or (column and int(column) != at + 1):
            continue
        # `name` or `label` may be a term too. It is a heading if all that stands above it looks like a title.
        set_off = heading(row.cell(at)) in ("term", "terms") or top[above - 1].number < row.number - 1
        if all(len(title.cells) < len(row.cells) for title in top[:above]) or (above < 4 and set_off):
            return row, at
    return None


def _from_table(table: Table, column: str | None) -> Iterator[tuple[int, str]]:
    if found := _header(table, column):
        header, place = found
        return ((row.number, row.cell(place)) for row in without_total(list(table.below(header))))
    rows = list(table.rows())
    used = {at for row in rows for at, cell in enumerate(row.cells) if cell}
    if len(used) == 2 and all(row.cell(min(used)).isdecimal() for row in rows):
        used.remove(min(used))
    if column is None and len(used) > 1:
        shown = some(cell[:40] for cell in max((row.cells for row in rows[:30]), key=len))
        raise InputError(
            f"{table.name} has several columns ({shown}); give the terms' heading or number with --column"
        )
    at = max(int(column) - 1, 0) if column else min(used, default=0)
    return ((row.number, row.cell(at)) for row in rows)
