"""A list of terms: a line each, or a column of a table, which may also give definitions and parents."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from taxograph.errors import InputError, some
from taxograph.model import tidy
from taxograph.model.labels import prose
from taxograph.read.files.jsontext import parse_json
from taxograph.read.files.source import FilePath, Source, open_source
from taxograph.read.tables.frames import is_frame, is_missing, table_of_frame
from taxograph.read.tables.headings import meaning
from taxograph.read.tables.table import (
    NO_ID,
    TABLE_SUFFIXES,
    Row,
    Table,
    heading,
    places_of,
    plain_id,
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
_GROUPS = ("heading", "category", "group")
_NUMBERED = re.compile(r"\s*\d+\t+(\S.*)")


class ListedTerm(NamedTuple):
    name: str
    definition: str | None = None
    parent: str | None = None  # The name of the term or heading that the user has put it under.


Item = tuple[int, Any]  # A line, row or position, and a `ListedTerm` or what should be a name.


def read_terms(
    source: FilePath | Iterable[str], *, column: str | None = None, encoding: str | None = None
) -> list[str]:
    """Tidy and in their order, repeats included; blank ones are left out."""
    return [term.name for term in read_term_table(source, column=column, encoding=encoding)]


def read_term_table(
    source: FilePath | Iterable[str], *, column: str | None = None, encoding: str | None = None
) -> list[ListedTerm]:
    """As `read_terms`, with what a table's columns of definitions and of parents or headings say."""
    items: Iterable[Item]
    if isinstance(source, str | os.PathLike):
        file = open_source(source, encoding)
        file.check_size()
        name, unit, items = file.name, "line", _from_file(file, column)
    elif is_frame(source):
        name, unit, items = (
            "The data frame",
            "row",
            _from_table(table_of_frame(source), column, has_header=True),
        )
    elif isinstance(source, bytes) or not isinstance(source, Iterable):
        raise InputError(f"A term list is a path or an iterable of strings, not {type(source).__name__}")
    else:
        ordered = sorted(source) if isinstance(source, set | frozenset) else source
        name, unit, items = "The term list", "item", enumerate(ordered, 1)
        if hasattr(source, "dtype"):  # A Series marks its blank cells in several ways.
            items = ((number, item) for number, item in items if not is_missing(item))
    terms = []
    for number, item in items:
        try:
            terms.append(_tidy_term(item))
        except InputError as error:
            raise InputError(f"{name}, {unit} {number:,}: {error}") from error
    if not (terms := [term for term in terms if term.name]):
        raise InputError(f"{name} holds no terms; give one a line")
    return terms


def _tidy_term(item: Any) -> ListedTerm:
    if isinstance(item, ListedTerm):
        return ListedTerm(
            tidy(item.name), prose(item.definition or "") or None, tidy(item.parent or "") or None
        )
    if not isinstance(item, str):
        raise InputError(f"expected a term and found {item!r:.40}; give strings")
    return ListedTerm(tidy(str(item)))


def _from_file(file: Source, column: str | None) -> Iterable[Item]:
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


def _listed(header: Row, place: int, rows: list[Row]) -> Iterator[Item]:
    others = {at: meaning(cell) for at, cell in enumerate(header.cells) if at != place}

    def first(*roles: str) -> int | None:
        return next((at for role in roles for at, m in others.items() if m.role == role and m.sure), None)

    groups = (at for at in others if heading(header.cells[at]) in _GROUPS)
    definition, parent, id = (
        first("definition", "description"),
        first("parent", "parent_id"),
        first("id", "code"),
    )
    parent = next(groups, None) if parent is None else parent
    names = {row.cell(place) for row in rows}
    name_of = {row.cell(id): row.cell(place) for row in rows if row.cell(id)}
    for row in rows:
        above = row.cell(parent)
        if above not in names:
            above = (
                name_of.get(above)
                or name_of.get(plain_id(above))
                or ("" if above.lower() in NO_ID - {"root"} else above)
            )
        yield row.number, ListedTerm(row.cell(place), row.cell(definition), above)


def _from_table(table: Table, column: str | None, *, has_header: bool = False) -> Iterator[Item]:
    if found := _header(table, column):
        header, place = found
        return _listed(header, place, without_total(list(table.below(header))))
    rows = list(table.rows())
    header_row = rows.pop(0) if has_header and rows else None
    used = {at for row in rows for at, cell in enumerate(row.cells) if cell}
    if len(used) == 2 and all(row.cell(min(used)).isdecimal() for row in rows):
        used.remove(min(used))
    if column is None and len(used) > 1:
        shown = some(cell[:40] for cell in (header_row or max(rows[:30], key=lambda r: len(r.cells))).cells)
        raise InputError(
            f"{table.name} has several columns ({shown}); give the terms' heading or number with --column"
        )
    at = max(int(column) - 1, 0) if column else min(used, default=0)
    return _listed(header_row, at, rows) if header_row else ((row.number, row.cell(at)) for row in rows)
