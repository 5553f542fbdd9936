"""A thesaurus's columns in a table: related and narrower terms, notes, mappings and non-preferred terms."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import Any

from taxograph.model import Cell, Label, Match, Note, fold
from taxograph.model.labels import prose
from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.layouts.reading import Reading, RowConcepts, about
from taxograph.read.tables.grid import Column, Grid, kind_of
from taxograph.read.tables.headings import MAPPINGS, NOTES, is_narrower
from taxograph.read.tables.table import Row, heading

_ITEM = re.compile(r"(?:[^|;\n\\]|\\.?)+")


def items(cell: str) -> list[str]:
    """Those of a list in one cell, as export joins them."""
    return [item for part in _ITEM.findall(cell) if (item := re.sub(r"\\([|;\\])", r"\1", part).strip())]


def has_thesaurus_role(column: Column, reading: Reading) -> bool:
    role = about(column).role
    if role in MAPPINGS:
        return all(kind_of(item) == "iri" for cell in column.values for item in items(cell))
    return role in NOTES or role == "related" or (is_narrower(column.heading) and bool(reading.parent))


def read_columns(
    builder: TaxonomyBuilder, grid: Grid, reading: Reading, columns: list[Column], concepts: RowConcepts
) -> dict[str, Any]:
    """Adds what the columns say, and returns their roles for the record of how the table was read."""
    record: dict[str, Any] = {}
    for column in columns:
        role, language = about(column).role or "", about(column).language or builder.language
        cells = [(c, cell) for c, cell in zip(concepts, column.cells, strict=True) if cell and c is not None]
        if role in NOTES:
            record.setdefault("notes", []).append([column.at, role, language])
            for concept, cell in cells:
                builder.add_note(concept, Note(role, language, prose(cell)))
        elif role in MAPPINGS:
            record.setdefault("mappings", []).append([column.at, role])
            for concept, cell in cells:
                builder.mappings.setdefault(concept, {}).update(
                    {Match(role, iri): None for iri in items(cell)}
                )
        else:
            kind = "related" if role == "related" else "narrower"
            by_id = _link(builder, kind, grid.headings[column.at], cells, bool(reading.id))
            record.setdefault("references", []).append([column.at, kind, "id" if by_id else "name"])
    return record


def _link(
    builder: TaxonomyBuilder, kind: str, column: str, cells: list[tuple[int, str]], has_ids: bool
) -> bool:
    """Returns whether the column refers to terms by their ids."""
    uses = Counter(fold(term.name) for term in builder.terms)
    by_name = {fold(term.name): term.id for term in builder.terms if uses[fold(term.name)] == 1}
    by_id, unknown = False, 0
    for concept, cell in cells:
        for item in _references(cell, builder.ids, by_name):
            # A row's name counts before another's id, since `7` may be either.
            other = builder.ids.get(item) if not has_ids else None
            other = by_name.get(fold(item), builder.ids.get(item)) if other is None else other
            by_id |= has_ids and other is not None and fold(item) not in by_name
            if other is None:
                builder.add_cells(concept, (Cell(column, prose(item)),))
                unknown += 1
            elif kind == "related":
                builder.relate(concept, other)
            else:
                builder.link(other, concept)
    if unknown:
        builder.warnings.append(
            f"entries in {column!r} that match no single row are kept as text: {unknown:,}"
        )
    return by_id


def _references(cell: str, ids: Container[object], names: Container[str]) -> Iterator[str]:
    """`Cats, Dogs` is two terms if each has a row."""
    for item in [cell] if fold(cell) in names else items(cell):
        parts = [part.strip() for part in item.split(",")]
        are_known = fold(item) not in names and all(part in ids or fold(part) in names for part in parts)
        yield from parts if are_known else [item]


def split_entry_terms(grid: Grid) -> tuple[Grid, list[tuple[Row, str, str]]]:
    """Takes out the rows that only say `Felines, USE Cats`, and gives each with its two names."""
    use = next((c for c in grid.columns if heading(c.heading) in ("use", "useinstead", "see")), None)
    names = next((c for c in grid.columns if about(c).sure and about(c).role in ("name", "thing")), None)
    if not use or not names:
        return grid, []
    preferred = {name for name, cell in zip(names.cells, use.cells, strict=True) if not cell}
    entries = [
        (row, row.cell(names.at), target)
        for row in grid.rows
        if row.cell(names.at) and sum(map(bool, row.cells)) == 2 and {*items(row.cell(use.at))} <= preferred
        for target in items(row.cell(use.at))
    ]
    taken = {row.number for row, _, _ in entries}
    return replace(grid, rows=[row for row in grid.rows if row.number not in taken]), entries


def add_entry_terms(builder: TaxonomyBuilder, entries: list[tuple[Row, str, str]]) -> None:
    by_name = {term.name: term.id for term in builder.terms} if entries else {}
    for row, name, target in entries:
        if (concept := by_name.get(builder.tidy(target, row.number))) is None:
            raise builder.error_at(
                row.number, f"{target[:40]!r} is to be used, but is not a term; add its row"
            )
        builder.describe(concept, None, [Label("alt", builder.language, builder.tidy(name, row.number))])
