"""Taxonomies in tables: a child and its parent a row, by name or by id, or a column a level."""

import re
from collections import Counter
from dataclasses import replace

from taxograph.errors import InputError, some, warn
from taxograph.model import Label
from taxograph.model.iris import escaped
from taxograph.model.labels import prose
from taxograph.read.draft import Draft
from taxograph.read.files.source import Source
from taxograph.read.layouts.columns import Columns, find_columns
from taxograph.read.layouts.outline import read_paths
from taxograph.read.options import ReadOptions
from taxograph.read.tables.table import Row, Table, is_number, read_table, without_total

BLANK = "(blank)"

_NO_ID = ("", "0", "-1", "-", "null", "none", "nan", "na", "n/a", "\\n", "root")  # Unless a row has that id.
_ALTERNATIVE = re.compile(r"(?:[^|;\n\\]|\\.?)+")


def read_tabular(draft: Draft, file: Source, format: str, options: ReadOptions) -> None:
    table = read_table(file, sheet=options.sheet, quotes=False, delimiter="\t" if format == "taxo" else None)
    rows = list(table.rows())
    columns = find_columns(table, rows, format, options) if format != "taxo" else None
    if not columns and format != "taxo" and table.delimiter == "\t" and rows and '"' in file.start:
        rows = _unquoted(file, rows)
    if columns and columns.header:
        # With a header it is a spreadsheet's file, and may be quoted like one.
        rows = _below(draft, read_table(file) if table.delimiter == "\t" else table, columns)
    elif not columns:
        rows = _without_titles(draft, rows)
        columns = _guess(draft, rows, format)
    if columns.levels:
        _read_levels(draft, rows, columns)
    elif columns.path is not None:
        read_paths(draft, [(row.number, row.cell(columns.path)) for row in rows])
    elif by_id := _by_id(rows, columns):
        _read_ids(draft, rows, by_id)
    else:
        _read_names(draft, rows, columns)


def _unquoted(file: Source, rows: list[Row]) -> list[Row]:
    """In a bare edge list quotation marks are text, unless every name has them, as R writes it."""
    quoted = all(cell[:1] == cell[-1:] == '"' for row in rows for cell in row.cells[:2] if cell)
    if quoted and len(rows) > 1:
        return list(read_table(file).rows())
    if found := next((c for row in rows for c in row.cells if re.fullmatch('".*(,|"").*"', c[:1000])), None):
        warn(
            f"{file.name}: quotation marks are part of a name, as in {found[:40]}; "
            "if a spreadsheet added them, put the header child<TAB>parent on top"
        )
    return rows


def _below(draft: Draft, table: Table, columns: Columns) -> list[Row]:
    header = columns.header
    assert header
    draft.left_out["rows above the header"] = sum(row.number < header.number for row in table.top())
    rows = [row for row in table.below(header) if row.cells != header.cells]
    if columns.id is None and columns.parent_id is None:
        count, rows = len(rows), without_total(rows)
        draft.left_out["rows of totals"] = count - len(rows)
    used = columns.used()
    unused = Counter(at for row in rows for at, cell in enumerate(row.cells) if cell and at not in used)
    for at, count in sorted(unused.items()):
        draft.left_out[f"cells of the column {header.cell(at)[:40] or at + 1!r}"] += count
    return rows


def _without_titles(draft: Draft, rows: list[Row]) -> list[Row]:
    """Without a header, a lone cell at the top is a title, and one that starts with # a comment."""
    kept = [row for row in rows if not row.cells[0].startswith("#") or len(row.cells) > 1]
    start = next((at for at, row in enumerate(kept) if len(row.cells) > 1), 0)
    later = {cell for row in kept[start:] for cell in row.cells}
    # Where later rows have a lone name too, the ones at the top may be concepts as well.
    parents = {row.cell(1) for row in kept}
    has_lone = any(len(row.cells) == 1 and row.cells[0] not in parents for row in kept[start:])
    if start and kept[start].cells[0] and not has_lone:
        kept = [row for row in kept[:start] if row.cells[0] in later] + kept[start:]
    draft.left_out["title and comment lines"] = len(rows) - len(kept)
    return kept


def _guess(draft: Draft, rows: list[Row], format: str) -> Columns:
    """The layout of a table without a header."""
    width = max((len(row.cells) for row in rows), default=0)
    if width == 1 and format == "table" and not any(" > " in row.cells[0] for row in rows):
        raise InputError(
            f"{draft.name} shows no hierarchy: it has one column. Give a child and its parent a row"
        )
    numbered = width > 2 and (format == "taxo" or all(row.cells[0].isdecimal() for row in rows))
    if numbered and format != "taxo" and all(is_number(row.cell(2)) for row in rows):
        numbered = False  # Names that are numbers, and a score.
    first = int(numbered)
    if format in ("table", "paths"):
        arrows = Counter(at for row in rows for at, cell in enumerate(row.cells) if " > " in cell)
        for at, count in arrows.most_common(1):
            if format == "paths" or (count > 0.3 * len(rows) and at == width - 1 and _ids(rows, at)):
                return Columns(path=at)
    if format == "levels" or (format == "table" and _are_levels([row.cells[first:] for row in rows])):
        return Columns(levels=tuple(range(first, width)))
    if format == "table":
        _check_edges(draft, rows, first, width)
    names = {row.cell(first + 1) for row in rows}
    if bad := next((row for row in rows if row.width < first + 2 and row.cell(first) not in names), None):
        raise draft.fault(bad.number, "expected a child and its parent, with a tab or comma between them")
    draft.left_out["cells after the parent"] = sum(max(len(row.cells) - first - 2, 0) for row in rows)
    draft.literal = True
    return Columns(child=first, parent=first + 1)


def _ids(rows: list[Row], before: int) -> bool:
    return all(re.fullmatch(r"\S*\d\S*", cell) for row in rows for cell in row.cells[:before])


def _are_levels(rows: list[list[str]]) -> bool:
    """Plainly so: each row carries on an earlier one, or is blank up to its one name."""
    seen: set[tuple[str, ...]] = {()}
    for cells in rows:
        if any(cells[:-1]) and tuple(cells[:-1]) not in seen:
            return False
        seen.add(tuple(cells))
    return any(len(cells) > 1 for cells in rows)


def _check_edges(draft: Draft, rows: list[Row], first: int, width: int) -> None:
    """Stops where child, then parent, is not the only fair reading."""
    children, parents = (Counter(row.cell(at) for row in rows) for at in (first, first + 1))
    more_names = width > first + 2 and not all(is_number(row.cell(first + 2) or "0") for row in rows)
    top = [cell[:40] for cell in rows[0].cells] if rows else []
    if children[""] > len(rows) / 10 or (more_names and len(children) < len(parents)):
        raise InputError(
            f"{draft.name} has no header that says what its columns are (it starts {some(top)}). Give "
            "--format levels for a column a level, --format edges, or --child-column and --parent-column"
        )
    if len(rows) > 3 and len(parents) > 2 * len(children):
        warn(
            f"{draft.name}: read the first column as the children, though it has far fewer names; "
            "if it holds the parents, give --child-column 2 --parent-column 1"
        )
    lone = [row for row in rows if all(children[c] + parents[c] == 1 for c in row.cells[first : first + 2])]
    if len(rows) > 3 and lone == rows[:1] and len(top) > 1:
        warn(
            f"{draft.name}: read {some(top[first : first + 2])} as a child and its parent; "
            "if that is a header, give --child-column and --parent-column"
        )


def _by_id(rows: list[Row], columns: Columns) -> Columns | None:
    """The columns, if parents are given by id. A column called `parent` may hold ids or names."""
    keys = [at for at in (columns.id, columns.uri) if at is not None]
    if not keys:
        return None
    named = columns.parent if columns.parent_id is None else columns.parent_id
    parents = {row.cell(named) for row in rows} - {""}
    parents |= {parent.removesuffix(".0") for parent in parents}
    places = keys if columns.parent_id is not None or columns.child is None else [columns.child, *keys]
    best = max(places, key=lambda at: len(parents & {row.cell(at) for row in rows}))
    if best == columns.child:
        return None
    return replace(
        columns, id=best, parent_id=named, parent=None if named == columns.parent else columns.parent
    )


def _read_names(draft: Draft, rows: list[Row], columns: Columns) -> None:
    at = columns.parent if columns.parent is not None else columns.parent_id
    if lines := [row.number for row in rows if not row.cell(columns.child)]:
        # Published gold standards have such edges, and the official scorer counts them.
        fate = f"given the child {BLANK!r}" if draft.literal else "left out"
        warn(f"{draft.name}: rows that name no child are {fate}: {len(lines):,}, from line {lines[0]:,}")
    pairs = []
    for row in rows:
        if row.cell(columns.child) or draft.literal:
            child = draft.tidy(row.cell(columns.child) or BLANK, row.number)
            pairs.append((draft.add(child, child, *_details(draft, row, columns)), row))
    for child_id, row in pairs:
        if row.cell(at):
            parent = draft.tidy(row.cell(at), row.number)
            draft.link(child_id, draft.add(parent, parent))


def _read_ids(draft: Draft, rows: list[Row], columns: Columns) -> None:
    for row in rows:
        key = draft.tidy(row.cell(columns.id), row.number)
        name = draft.tidy(row.cell(columns.child) or key, row.number)
        if columns.child is not None and not row.cell(columns.child):
            draft.params.setdefault("unlabelled", []).append(name)
        known = draft.terms[draft.add(key, name, *_details(draft, row, columns))]
        if known.name != name:
            raise draft.fault(row.number, f"the id {key!r} is also that of {known.name!r}; give each its own")
    if nameless := draft.params.get("unlabelled"):
        warn(f"{draft.name}: rows without a name are named by their id: {some(nameless)}")
    for row in rows:
        child, cell = draft.ids[draft.tidy(row.cell(columns.id), row.number)], row.cell(columns.parent_id)
        for part in [cell] if cell in draft.ids else re.split("[|;,]", cell):
            if (key := part.strip()) not in draft.ids:
                key = re.sub(r"(?<=\d)\.0$", "", key)  # A data frame writes 7.0 in a column with gaps.
            if key not in draft.ids and key.lower() in _NO_ID:
                continue
            if key not in draft.ids and columns.child is not None and not row.cell(columns.parent):
                raise draft.fault(row.number, f"no row has the parent's id {key[:40]!r}; add it, or clear it")
            parent = draft.add(key, draft.tidy(row.cell(columns.parent) or key, row.number))
            if parent != child or row.cell(columns.parent):  # In a database, the top is often its own parent.
                draft.link(child, parent)


def _read_levels(draft: Draft, rows: list[Row], columns: Columns) -> None:
    above: dict[int, int] = {}  # The latest concept at each level, which blank cells to the left stand for.
    level_of = {at: level for level, at in enumerate(columns.levels)}
    for row in rows:
        filled = sorted((level_of[at], cell) for at, cell in enumerate(row.cells) if cell and at in level_of)
        if not filled:
            draft.left_out["rows without a name"] += 1
            continue
        above = {level: concept for level, concept in above.items() if level < filled[0][0]}
        parent = next(reversed(above.values()), None)
        for level, cell in filled:
            parent = above[level] = draft.add_below(parent, draft.tidy(cell, row.number))
        assert parent is not None
        draft.describe(parent, *_details(draft, row, columns))


def _details(draft: Draft, row: Row, columns: Columns) -> tuple[str | None, list[Label]]:
    """The IRI, alternative labels and definition that a row gives."""
    if columns.uri is columns.alt is columns.definition is None:
        return None, []
    parts = (re.sub(r"\\([|;\\])", r"\1", part) for part in _ALTERNATIVE.findall(row.cell(columns.alt)))
    labels = [Label("alt", draft.language, draft.tidy(part, row.number)) for part in parts if prose(part)]
    if definition := prose(row.cell(columns.definition)):
        labels.append(Label("definition", draft.language, definition))
    return escaped(row.cell(columns.uri)) or None, labels
