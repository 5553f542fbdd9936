"""Takes the rows of a table apart into titles, a header and data, and has the layouts read them."""

import re
from dataclasses import replace

from taxograph.errors import InputError, warn
from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.files.source import Source
from taxograph.read.layouts.choice import apply, read_grid
from taxograph.read.layouts.header import find_header, first_full_row
from taxograph.read.layouts.reading import Reading
from taxograph.read.options import ReadOptions
from taxograph.read.tables.grid import Grid, check_size, kind_of
from taxograph.read.tables.table import Row, Table, read_table, without_total


def read_file(builder: TaxonomyBuilder, file: Source, options: ReadOptions) -> None:
    check_size(file.name, file.count_lines(), 0)
    table = read_table(file, sheet=options.sheet, quotes=False)
    rows = all_rows(table)
    has_quotes = table.delimiter == "\t" and any('"' in line for line in file.lines())
    # With a header it is a spreadsheet's file, and may be quoted like one.
    if has_quotes and (_header(table, rows, options) or _all_quoted(file.name, rows)):
        rows = all_rows(read_table(file))
    read_rows(builder, replace(table, rows=lambda: iter(rows)), options)


def read_rows(builder: TaxonomyBuilder, table: Table, options: ReadOptions) -> None:
    rows = all_rows(table)
    if not rows:
        raise InputError(f"{table.name} holds no concepts; check that it is a taxonomy")
    if header := _header(table, rows, options):
        builder.left_out["rows above the header"] = sum(row.number < header.number for row in table.top())
        body = [row for row in table.below(header) if row.cells != header.cells]
        grid = Grid(table.name, header, _without_footer(body), table.delimiter)
        builder.left_out["rows of totals and notes"] = len(body) - len(grid.rows)
        read_grid(builder, grid, options)
        return
    grid = Grid(table.name, None, _without_titles(rows), table.delimiter)
    builder.left_out["title and comment lines"] = len(rows) - len(grid.rows)
    if options.header is None and not options.columns() and (stepped := _unindented(grid)):
        read_grid(builder, stepped, replace(options, depth_column="Level"))
        return
    first = first_full_row(rows)
    headed = Grid(table.name, first, [row for row in rows if row.number > first.number], table.delimiter)
    is_words = all(kind_of(cell) == "words" for cell in first.cells if cell)
    may_be_headed = options.header is None and is_words and first.cells[0] not in _cell_values(headed)
    read_grid(builder, grid, options, headed if may_be_headed else None)


def _unindented(grid: Grid) -> Grid | None:
    """Rows of a code and a name that move one column to the right for each level, as a plain table."""
    if len({len(row.cells) for row in grid.rows}) < 2:
        return None
    rows = []
    for row in grid.rows:
        *indent, code, name = ["", *row.cells]
        if any(indent) or not code or kind_of(code) != "code":
            return None
        rows.append(Row(row.number, [str(len(indent)), code, name], 3))
    return Grid(grid.name, Row(0, ["Level", "Code", "Name"], 3), rows, grid.delimiter)


def _cell_values(grid: Grid) -> set[str]:
    return {cell for row in grid.rows[:1000] for cell in row.cells if cell}


def read_taxo(builder: TaxonomyBuilder, file: Source, options: ReadOptions) -> None:
    """TExEval's number, child and parent."""
    check_size(file.name, file.count_lines(), 0)
    rows = all_rows(read_table(file, delimiter="\t", quotes=False))
    grid = Grid(file.name, None, _without_titles(rows), "\t")
    builder.left_out["title and comment lines"] = len(rows) - len(grid.rows)
    if len(grid.columns) < 2:
        raise builder.error_at(
            rows[0].number if rows else 1, "expected a child and its parent, with a tab between them"
        )
    child, parent, *_ = grid.columns[len(grid.columns) > 2 :]
    apply(builder, grid, Reading(layout="edges", name=child, parent=parent), options)


def all_rows(table: Table) -> list[Row]:
    kept, cells = [], 0
    for row in table.rows():
        kept.append(row)
        cells += len(row.cells)
        if len(kept) % 1000 == 0:
            check_size(table.name, len(kept), cells)
    return kept


def _header(table: Table, rows: list[Row], options: ReadOptions) -> Row | None:
    if options.header is False or not rows:
        return None
    named = [name for name in (*options.columns().values(), *options.levels()) if not name.isdecimal()]
    if named:
        return table.header(*named, option="its heading or its number from 1")
    return find_header(rows) or (first_full_row(rows) if options.header else None)


def _all_quoted(name: str, rows: list[Row]) -> bool:
    """In a bare edge list quotation marks are text, unless every name has them, as R writes it."""
    if len(rows) > 1 and all(cell[:1] == cell[-1:] == '"' for row in rows for cell in row.cells[:2] if cell):
        return True
    if found := next((c for row in rows for c in row.cells if re.fullmatch('".*(,|"").*"', c[:1000])), None):
        warn(
            f"{name}: quotation marks are part of a name, as in {found[:40]}; "
            "if a spreadsheet added them, put the header child<TAB>parent on top"
        )
    return False


def _without_footer(rows: list[Row]) -> list[Row]:
    """Less a row of totals, and the sources and footnotes that stand apart below the table."""
    end = len(rows)
    while end > 1 and len(rows[end - 1].cells) == 1:
        end -= 1
    is_note = end < len(rows) and re.match(
        r"(?i)(sources?|notes?|quellen?|fuentes?|font[ei]|bron)\s*:|©|\*+ ?\w", rows[end].cells[0]
    )
    rows = rows[:end] if is_note else rows
    has_own_total = len(rows) > 1 and any(
        cell.lower() == "total" for row in rows[:-1][:500] for cell in row.cells
    )
    return rows if has_own_total else without_total(rows)


def _without_titles(rows: list[Row]) -> list[Row]:
    """Without a header, a lone cell at the top is a title, and one that starts with # a comment."""
    kept = [row for row in rows if not row.cells[0].startswith("#") or len(row.cells) > 1]
    start = next((at for at, row in enumerate(kept) if len(row.cells) > 1), 0)
    if not start or not kept[start].cells[0]:
        return kept
    # Where later rows have a lone name too, the ones at the top may be concepts as well.
    parents = {row.cell(1) for row in kept}
    if any(len(row.cells) == 1 and row.cells[0] not in parents for row in kept[start:]):
        return kept
    later = {cell for row in kept[start:] for cell in row.cells}
    return [row for row in kept[:start] if row.cells[0] in later] + kept[start:]
