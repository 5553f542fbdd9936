"""Finds the header of a table that holds a taxonomy, below any titles."""

import re
from collections.abc import Sequence

from taxograph.read.tables.grid import kind_of
from taxograph.read.tables.headings import meaning
from taxograph.read.tables.table import HEADER_ROWS, Row, heading

MAX_METADATA_ROWS = 3  # Rows such as `Version, 3` that may stand above a header and be as wide as it is.


def find_header(rows: Sequence[Row]) -> Row | None:
    """The row with headings that we know, or else a row of words above a column of codes or paths."""
    for at, row in enumerate(rows[:HEADER_ROWS]):
        if _has_headings(row) and not _is_data(rows, at):
            # A row that groups the columns may stand above the one that names them.
            below = [n for n in (at + 1, at + 2) if n < len(rows) and _is_all_words(rows[n])]
            better = [rows[n] for n in below if _known(rows[n]) > _known(row) and _has_headings(rows[n])]
            return max([row, *better], key=_known)
    return _above_codes(rows[:200])


def first_full_row(rows: Sequence[Row]) -> Row:
    """Where a header would stand, if the table had one."""
    top = rows[:HEADER_ROWS]
    widest = max(map(_filled, top))
    return next(row for row in top if _filled(row) > widest / 2)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _known(row: Row) -> int:
    return sum(meaning(cell).is_known for cell in row.cells[:200])


def _is_all_words(row: Row) -> bool:
    return all(kind_of(cell) == "words" or meaning(cell).is_known for cell in row.cells[:200] if cell)


def _has_headings(row: Row) -> bool:
    meanings = [meaning(cell) for cell in row.cells[:200] if cell]
    if len(meanings) == 1:
        return row.width == 1 and meanings[0].role == "path" and meanings[0].sure
    sure = sum(m.sure or m.level is not None or (m.is_rank and len(m.stem) < 16) for m in meanings)
    if len(meanings) == 2:  # Any two words may be a child and its parent.
        return sure == 2 and all(len(cell.split()) < 4 for cell in row.cells) and _is_pair(row)
    return _known(row) > 1 and (sure > 1 or _is_all_words(row))


def _is_pair(row: Row) -> bool:
    """`Product type, Category` heads a table, but `blood type, blood group` is an edge."""
    return all(m.sure or m.level is not None or not cell.islower() or " " not in cell
               for cell in row.cells if cell for m in [meaning(cell)])  # fmt: skip


def _is_data(rows: Sequence[Row], at: int) -> bool:
    """`genus, family` may be an edge: it is if a word recurs, or if it stands among other edges."""
    header = rows[at].cells
    alike = [row.cells for row in rows[:at] if _filled(row) >= _filled(rows[at]) > 1]
    is_plain = _filled(rows[at]) > 2 or any(
        re.search(r"child|hyponym|narrower|\d$", heading(c)) for c in header
    )
    if is_plain and not alike:
        return False
    below = {cell for row in rows[at + 1 :] if row.cells != header for cell in row.cells if cell}
    if is_plain:
        return len(alike) > MAX_METADATA_ROWS or any(below.intersection(cells) for cells in alike)
    return bool(alike) or not below.isdisjoint(header)


def _heads_paths(cell: str, below: list[str]) -> bool:
    are_paths = sum(" > " in other or other.startswith("/") for other in below) > max(len(below) / 2, 1)
    return are_paths and not re.search("[>/]", cell) and not any(other.startswith(cell) for other in below)


def _above_codes(rows: Sequence[Row]) -> Row | None:
    if not rows:
        return None
    row = first_full_row(rows)
    body = [other for other in rows if other.number > row.number]
    if not body or (_filled(row) < 2 and not _known(row)) or not (_is_all_words(row) or _known(row) > 1):
        return None
    if not {cell for other in body if other.cells != row.cells for cell in other.cells}.isdisjoint(
        filter(None, row.cells)
    ):
        return None
    for at, cell in enumerate(row.cells[:200]):
        kinds = [kind_of(other.cell(at)) for other in body if other.cell(at)]
        is_heading = cell and (kind_of(cell) == "words" or meaning(cell).role in ("id", "code"))
        if is_heading and len(kinds) > 1 and kinds.count("words") <= len(kinds) / 10:
            return row
        if is_heading and _heads_paths(cell, [other.cell(at) for other in body]):
            return row
    is_wide = _filled(row) > 2
    has_heading = any(meaning(cell).sure for cell in row.cells[:200])
    return row if is_wide and (has_heading or _heads_references(row, body)) else None


def _heads_references(row: Row, body: list[Row]) -> bool:
    """Whether, in every row but this one, some column refers to the values of another."""
    columns = [{other.cell(at) for other in body} - {""} for at in range(min(len(row.cells), 30))]
    return any(len(one) > 1 and one < other for one in columns for other in columns)
