"""One sheet of an Excel workbook, with each cell as the text that it shows."""

import datetime
import io
import re
import warnings
import zipfile
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.cell.text import Text
from openpyxl.utils import range_boundaries
from openpyxl.xml.functions import fromstring

from taxograph.errors import InputError, TaxographError, some, warn
from taxograph.read.files.source import MAX_BYTES, Source

_LAST_ROW = 1_048_576
_MERGED = re.compile(rb'mergeCell ref="([A-Z0-9:]+)"')
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_STRINGS = "xl/sharedStrings.xml"
_FIXED = re.compile(r"(0+)(?:\.(0+))?")


def read_sheet(file: Source, sheet: str | None) -> list[tuple[int, list[str]]]:
    """Numbered rows of the named sheet, or else of the fullest visible one."""
    data = io.BytesIO(file.data())
    try:
        archive = zipfile.ZipFile(data)
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise InputError(f"{file.name} unpacks to over {MAX_BYTES // 2**20:,} MB; save it as CSV")
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which we do not use.
            book = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
            _restore_escapes(book, archive)
            sheets = {page.title: _rows(page, archive) for page in _pages(book, sheet, file.name)}
    except (TaxographError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part happens to raise.
        raise InputError(f"{file.name} is not a valid .xlsx workbook; save it again, or as CSV") from error
    filled = [title for title, rows in sheets.items() if rows]
    if not filled:
        raise InputError(f"{file.name} is empty; give a workbook with something in it")
    chosen = max(filled, key=lambda title: len(sheets[title]))
    if len(filled) > 1:
        warn(f"{file.name} has the sheets {some(filled)}; read the longest, {chosen!r}")
    return sheets[chosen]


def _restore_escapes(book: Any, archive: zipfile.ZipFile) -> None:
    """openpyxl undoes the escape `_x005F_` alone, after which text cannot be told from the other escapes."""
    if _STRINGS in archive.namelist() and b"x005F_" in (data := archive.read(_STRINGS)):
        strings = [Text.from_tree(node).content for node in fromstring(data)]
        for page in book.worksheets:
            page._shared_strings = strings


def _pages(book: Any, sheet: str | None, name: str) -> list[Any]:
    if sheet is None:
        return [page for page in book.worksheets if page.sheet_state == "visible"]
    if pages := [page for page in book.worksheets if page.title.casefold() == sheet.casefold()]:
        return pages
    raise InputError(f"{name} has no sheet {sheet!r}; give --sheet one of {some(book.sheetnames, 12)}")


def _rows(page: Any, archive: zipfile.ZipFile) -> list[tuple[int, list[str]]]:
    page.reset_dimensions()  # Some programs record a wrong size.
    cells = (list(map(_shown, row)) for row in islice(page.iter_rows(), _LAST_ROW))
    rows = {number: row for number, row in enumerate(cells, 1) if any(row)}
    # A parent merged over its children's rows holds for each. Read-only openpyxl does not list such ranges.
    for merged in _MERGED.findall(archive.read(page._worksheet_path)):
        column, top, _, bottom = range_boundaries(merged.decode())
        if top and column and len(rows.get(top, ())) >= column:
            for row in filter(None, map(rows.get, range(top + 1, min(bottom or top, _LAST_ROW) + 1))):
                row += [""] * (column - len(row))
                row[column - 1] = rows[top][column - 1]
    return list(rows.items())


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value or "")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if fixed := _FIXED.fullmatch(cell.number_format or ""):  # 7 shown as 007, or 1.1 as 1.10.
            decimals = len(fixed[2] or "")
            if round(value, decimals) == value:
                return f"{value:0{len(fixed[0])}.{decimals}f}"
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)
