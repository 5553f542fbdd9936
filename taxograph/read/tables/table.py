"""Rows of CSV, TSV and Excel files, as people save them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import NamedTuple

from taxograph.errors import InputError, some
from taxograph.read.files.source import MAX_LINE, FilePath, Source, open_source

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm")
HEADER_ROWS = 30  # How far down a header may stand, below titles and notes.

# What programs and people write for `no parent`. Each is a name or an id if a row has it.
NO_NAME = {"", "-", "--", "—", "null", "<null>", "none", "(none)", "nil", "nan", "na", "<na>", "n/a", "#n/a",
           "\\n"}  # fmt: skip
NO_ID = {*NO_NAME, "0", "-1", "root", "owl:thing", "http://www.w3.org/2002/07/owl#thing"}

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)
_GUARD = re.compile("['=]")
_ESCAPED = re.compile(r"'+[=+\-@]")


class Row(NamedTuple):
    number: int  # The line on which it starts, or the row of the sheet.
    cells: list[str]  # Trimmed; the last is never empty.
    width: int  # With the empty cells at the end.

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """The rows that hold anything. Can be walked again, and text files are streamed."""

    name: str
    rows: Callable[[], Iterator[Row]]
    delimiter: str | None = None  # None for a workbook.

    def top(self) -> list[Row]:
        return list(islice(self.rows(), HEADER_ROWS))

    def below(self, header: Row) -> Iterator[Row]:
        for row in (row for row in self.rows() if row.number > header.number):
            if self.delimiter and len(row.cells) > header.width:
                raise InputError(
                    f"{self.name}, line {row.number:,}: more cells than headings; "
                    f"put text that holds {self.delimiter!r} in quotation marks"
                )
            yield row

    def header(self, *columns: str, option: str = "") -> Row:
        """The first row that has all of these headings. `option` is how the user names another."""
        wanted = set(map(heading, columns))
        for row in (top := self.top()):
            if wanted <= set(map(heading, row.cells)):
                return row
        widest = max((row.cells for row in top), key=len, default=[])
        missing = [name for name in columns if heading(name) not in map(heading, widest)]
        remedy = f"choose one with {option}" if option else "check the header"
        shown = some((cell[:40] for cell in widest), 12) or "none"
        raise InputError(f"{self.name} has no column {some(missing)}; its columns are {shown}: {remedy}")

    def records(self, *columns: str) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's number, and its cells by `heading`. The named columns must exist."""
        header = self.header(*columns)
        places = places_of(header)
        return ((row.number, {k: row.cell(at) for k, at in places.items()}) for row in self.below(header))


def heading(text: str) -> str:
    """`Parent ID`, `parent_id` and `parentId` are one heading."""
    return re.sub(r"[\W_]+", "", text.casefold()) or text


def places_of(header: Row) -> dict[str, int]:
    return {heading(cell): at for at, cell in reversed(list(enumerate(header.cells))) if cell}


def without_total(rows: list[Row]) -> list[Row]:
    """Less a last row that sums up the others."""
    label, *sums = [cell for cell in rows[-1].cells if cell] if rows else [""]
    is_total = heading(label) in ("total", "grandtotal", "sum") and len(rows[-1].cells) > 1 and len(rows) > 2
    return rows[:-1] if is_total and sums and all(map(is_number, sums)) else rows


def plain_id(text: str) -> str:
    """A data frame writes 7.0 in a column with gaps."""
    text = text.strip()
    return text[:-2] if text.endswith(".0") and text[:-2].lstrip("-").isdecimal() else text


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+]?[\d.,]*\d(e[-+]?\d+)?", cell[:40]) is not None


def read_table(
    source: FilePath | Source,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    delimiter: str | None = None,
    quotes: bool = True,
) -> Table:
    """With `quotes` off, a quotation mark in a tab-separated file is always plain text."""
    file = source if isinstance(source, Source) else open_source(source, encoding)
    if file.is_workbook:
        from taxograph.read.tables.workbook import read_sheet

        rows = list(filled_rows(read_sheet(file, sheet)))
        return Table(file.name, lambda: iter(rows))
    csv.field_size_limit(MAX_LINE)
    delimiter = delimiter or _delimiter(file)
    if delimiter == "\t" and not (quotes and _well_quoted(file)):
        return Table(
            file.name, lambda: filled_rows(enumerate((x.split("\t") for x in file.lines()), 1)), "\t"
        )
    return Table(file.name, lambda: filled_rows(_parsed(file, delimiter)), delimiter)


def filled_rows(rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Row]:
    for number, raw in rows:
        cells = list(map(str.strip, raw))
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (
            len(cells) == 1 and cells[0].startswith("```")
        ):  # The fence around pasted Markdown.
            yield Row(number, cells, len(raw))


def _parsed(file: Source, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(file.lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            if number > 1 or not _SEPARATOR_LINE.match(delimiter.join(cells)):
                yield number, list(map(_unguarded, cells)) if _GUARD.search("".join(cells)) else cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f'{file.name}, line {number:,}: a quoted cell does not end properly; write a " inside one as ""'
        ) from error


def _unguarded(cell: str) -> str:
    """Without what keeps a spreadsheet from taking `'=x` for a formula, or `="007"` for a number."""
    if _ESCAPED.match(cell):
        return cell[1:]
    return cell[2:-1] if re.fullmatch(r'="[^"]*"', cell) else cell


def _well_quoted(file: Source) -> bool:
    """Spreadsheets quote tab-separated cells and most programs do not; only the whole file can tell."""
    try:
        deque(csv.reader(file.lines(), delimiter="\t", skipinitialspace=True, strict=True), 0)
    except csv.Error:
        return False
    return True


def _delimiter(file: Source) -> str:
    """The one that gives the most rows the same number of cells."""
    lines = file.start.split("\n", 200)[:200]
    if declared := _SEPARATOR_LINE.match(lines[0]):
        return declared[1]

    def evenness(delimiter: str) -> int:
        widths: list[int] = []
        with suppress(csv.Error):
            rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            widths.extend(len(row) for row in rows if any(row))
        counts = Counter(width for width in widths if width > 1)
        below_titles = list(dropwhile((1).__eq__, widths)) if counts.total() > 1 else widths
        return max(counts.values()) if counts.total() > len(below_titles) / 2 else 0

    usual = "," if file.suffix == ".csv" else "\t"
    if file.suffix in (".tsv", ".tab") and evenness(usual):
        return usual
    return max((usual, "\t", ";", ",", "|"), key=evenness)
