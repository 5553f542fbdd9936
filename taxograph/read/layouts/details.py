"""What a table says of its concepts besides their place: IRIs, codes, labels and other columns."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from taxograph.model import Label
from taxograph.model.iris import escaped
from taxograph.model.labels import prose
from taxograph.model.rows import Cell
from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.layouts import thesaurus
from taxograph.read.layouts.code_schemes import are_running_numbers
from taxograph.read.layouts.levels import level_codes, level_translations
from taxograph.read.layouts.names import is_translation
from taxograph.read.layouts.parents import parent_names, parent_separator
from taxograph.read.layouts.reading import Reading, RowConcepts, about
from taxograph.read.tables.grid import Column, Grid

OWN_HEADER = ["child", "parent", "score", "source", "status", "child_id", "parent_id"]


@dataclass(frozen=True)
class Details:
    """The roles of the columns that the hierarchy does not need."""

    uri: Column | None
    code: Column | None
    labels: dict[Column, tuple[str, str]]  # The kind and language of each.
    thesaurus: list[Column]
    others: list[Column]


def describe(builder: TaxonomyBuilder, grid: Grid, reading: Reading, concepts: RowConcepts) -> None:
    """Adds the details to the concepts, and records how the table was read."""
    details = _find_details(grid, reading, builder.language)
    described = [(at, concept) for at, concept in enumerate(concepts) if concept is not None]
    if details.uri:
        for at, concept in described:
            builder.describe(concept, escaped(details.uri.cells[at].removeprefix("<").removesuffix(">")), [])
    if details.code and reading.layout != "codes":
        for at, concept in described:
            for code in details.code.cells[at].split(" | "):  # As export writes several.
                builder.add_notation(concept, code)
    for column, (kind, language) in details.labels.items():
        for at, concept in described:
            if (cell := column.cells[at]) and kind == "definition" and language == builder.language:
                builder.define(concept, prose(cell))
            elif cell:
                texts = _texts(builder, kind, cell, grid.rows[at].number)
                builder.describe(concept, None, [Label(kind, language, text) for text in texts])
    for owner, cells in zip(
        concepts, zip(*(_cells(grid, c) for c in details.others), strict=True), strict=False
    ):
        if owner is not None:
            builder.add_cells(owner, tuple(filter(None, cells)))
    roles = thesaurus.read_columns(builder, grid, reading, details.thesaurus, concepts)
    builder.params["reading"] = _record(grid, reading, details, builder.language) | roles
    if reading.parent and (separator := parent_separator(builder, reading.parent)):
        builder.params["reading"]["parent_separator"] = separator


def is_own_table(grid: Grid) -> bool:
    return grid.headings[: len(OWN_HEADER)] == OWN_HEADER


def _cells(grid: Grid, column: Column) -> Iterator[Cell | None]:
    heading = grid.headings[column.at]
    joined = "".join(column.values)
    texts = column.values if joined.isascii() and joined.isprintable() else map(prose, column.values)
    cells = map(Cell._make, zip(repeat(heading), texts))
    return map(dict(zip(column.values, cells, strict=True)).get, column.cells)


def _texts(builder: TaxonomyBuilder, kind: str, cell: str, line: int) -> list[str]:
    if kind == "definition":
        return [prose(cell)]
    parts = thesaurus.items(cell) if kind == "alt" else [cell]
    return [builder.tidy(part, line) for part in parts if prose(part)]


def _find_details(grid: Grid, reading: Reading, language: str) -> Details:
    if reading.layout == "edges":  # Its further columns are about edges.
        return Details(None, None, {}, [], [])
    used = reading.columns() - {reading.id, reading.depth}
    used |= {parent_names(grid, reading), *level_codes(grid, reading)}  # type: ignore[arg-type]
    if reading.layout == "levels":
        used |= {column for level in reading.levels for column in level_translations(grid, level)}
    if is_own_table(grid):
        used |= set(grid.columns[: len(OWN_HEADER)])
    free = [column for column in grid.columns if column not in used and column.filled]
    iris = [c for c in free if about(c)[:2] == ("uri", True) or (c.kind == "iri" and _identifies(c, reading))]
    uri = min(iris, key=lambda column: column is not reading.id, default=None)
    codes = [column for column in free if column is not uri and _holds_codes(column, reading)]
    code = reading.code or min(codes, key=lambda column: about(column).role != "code", default=None)
    labels = _labels([c for c in free if c not in (uri, code, reading.id)], reading, language)
    rest = [column for column in free if column not in (uri, code) and column not in labels]
    known = [column for column in rest if thesaurus.has_thesaurus_role(column, reading)]
    return Details(uri, code, labels, known, [column for column in rest if column not in known])


def _identifies(column: Column, reading: Reading) -> bool:
    is_key = about(column).role in ("uri", "id") or not column.heading
    return column is reading.id or (is_key and column.uniqueness == 1)


def _holds_codes(column: Column, reading: Reading) -> bool:
    """Running numbers are a database's own, and no notation."""
    if about(column)[:2] == ("code", True):
        return True
    is_key = column is reading.id or about(column).role == "code" or (not column.heading and column.at == 0)
    is_key |= reading.layout == "depths" and about(column).role == "id"
    is_key &= column.kind == "code" and (column is reading.id or column.uniqueness == 1)
    return is_key and not are_running_numbers(column.values)


def _labels(columns: list[Column], reading: Reading, language: str) -> dict[Column, tuple[str, str]]:
    labels: dict[Column, tuple[str, str]] = {}
    ranked = sorted(columns, key=lambda c: (about(c).role != "definition", not about(c).sure))
    for column in ranked:
        role, sure, tag, *_ = about(column)
        if reading.name and tag and is_translation(column, reading.name):
            kind = "pref"
        elif role == "alt":
            kind = "alt"
        elif role == "definition" or (role == "description" and sure):
            kind = "definition"
        else:
            continue
        if (kind, tag or language) not in labels.values():
            labels[column] = kind, tag or language
    return labels


def _record(grid: Grid, reading: Reading, details: Details, language: str) -> dict[str, Any]:
    """Enough to write the table back in its own shape. Columns are given by their position from 0."""
    roles = {role: column for role, column in vars(reading).items() if isinstance(column, Column)}
    main = {kind: c for c, (kind, tag) in details.labels.items() if tag == language and kind != "pref"}
    roles |= main
    optional = {"uri": details.uri, "code": details.code, "parent_name": parent_names(grid, reading)}
    roles |= {role: column for role, column in optional.items() if column}
    record: dict[str, Any] = {
        "layout": reading.layout,
        "description": reading.description(grid),
        "headings": grid.headings,
        "header": grid.header is not None,
        "delimiter": grid.delimiter,
        **{role: column.at for role, column in roles.items()},
    }
    if reading.parent and reading.parent.fill < 1:
        record["tops_have_rows"] = True
    if reading.separator:
        record["separator"] = reading.separator
    if reading.levels:
        record["levels"] = [level.at for level in reading.levels]
        record["level_codes"] = [column and column.at for column in level_codes(grid, reading)]
        if any(others := [level_translations(grid, level) for level in reading.levels]):
            record["level_labels"] = [[[c.at, about(c).language] for c in columns] for columns in others]
    if labels := [[c.at, *label] for c, label in details.labels.items() if c not in main.values()]:
        record["labels"] = labels
    return record
