"""Takes out of a table's cells what its publisher's software left in them."""

import html
import re
from dataclasses import replace
from html.entities import html5

from taxograph.read.tables.grid import Column, Grid

MIN_FOOTNOTES = 3  # Different words with the mark. Fewer may be brand names.

_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,31});")
# NAICS marks the titles that three countries share with a raised T, which plain text runs into the word.
_FOOTNOTE = re.compile(r"([a-z]{3}|[a-z]{2}\))T$")


def cleaned(grid: Grid) -> Grid:
    """With HTML's character references decoded, and without footnote marks."""
    changes = {column.at: found for column in grid.columns if (found := _changes(column, grid))}
    if not changes:
        return grid
    rows = [
        row._replace(cells=[changes[at].get(c, c) if at in changes else c for at, c in enumerate(row.cells)])
        for row in grid.rows
    ]
    return replace(grid, rows=rows)


def _changes(column: Column, grid: Grid) -> dict[str, str]:
    text = "\n".join(column.cells) + "\n"
    changes = {}
    if "T\n" in text and any(other.kind == "code" for other in grid.columns):
        marked = {cell: found[1] for cell in column.values if (found := _FOOTNOTE.search(cell[-5:]))}
        if len(set(marked.values())) >= MIN_FOOTNOTES or any("NAICS" in each for each in grid.headings):
            changes = {cell: cell[:-1] for cell in marked}
    if _ENTITY.search(text):
        for cell in column.values:
            # In markup the references are needed, and one that stands alone is what the row is about.
            if "&" in cell and "<" not in cell and not _ENTITY.fullmatch(cell):
                changes[cell] = _ENTITY.sub(_character, changes.get(cell, cell)).strip() or cell
    return changes


def _character(found: re.Match[str]) -> str:
    """`html.unescape` alone would also change `R&notes;`, which only starts like a reference."""
    return html.unescape(found[0]) if found[1][0] == "#" or found[0][1:] in html5 else found[0]
