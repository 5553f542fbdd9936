"""CSV and Excel files in which text stays text when a spreadsheet opens them."""

import csv
import io
import os
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path, PurePath

from taxograph.errors import InputError, some
from taxograph.write.atomic import replacing, write_text

MAX_ROWS, MAX_CELL = 1_048_576, 32_767  # Excel's limits.
BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel misreads every letter outside ASCII.

_FORMULA = re.compile(r"(?!-\d+(?:[.,]\d+)?\Z)\s*'*[=+\-@]")  # A negative number is none.
# What XML cannot hold or would change, and an underscore that Excel would read as the start of an escape.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

Rows = Iterable[Sequence[object]]


def safe_cell(value: object) -> object:
    """Text that could be taken for a formula gets an apostrophe, which `read_table` takes off again."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def csv_lines(rows: Rows, delimiter: str = ",") -> Iterator[str]:
    """Each row with its line end. Numbers stay numbers, and None is an empty cell."""
    line = io.StringIO()
    writer = csv.writer(line, delimiter=delimiter, lineterminator="\r\n")
    for row in rows:
        cells = list(map(safe_cell, row))
        # Where the semicolon is the separator, a spreadsheet would start a new cell at an unquoted one.
        if any(isinstance(cell, str) and (";" in cell or "\t" in cell) for cell in cells):
            csv.writer(line, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerow(cells)
        else:
            writer.writerow(cells)
        yield line.getvalue()[:-2] + "\n"
        line.seek(0)
        line.truncate()


def is_plain_utf8(path: str | os.PathLike[str]) -> bool:
    """Without a byte-order mark. A program that reads such a file may take a mark for text."""
    with suppress(OSError, UnicodeError):
        return not Path(path).read_text(encoding="utf-8").startswith(BYTE_ORDER_MARK)
    return False


def check_sheet_path(path: str | os.PathLike[str], *, force: bool) -> None:
    name = os.fspath(path)
    if name != "-" and PurePath(name).suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"{name} is not named as a table; end it in .csv, .tsv or .xlsx")
    if not force:
        refuse_losing_sheets(path)


def refuse_losing_sheets(path: str | os.PathLike[str]) -> None:
    if len(sheets := sheet_names(path)) > 1:
        name = os.fspath(path)
        raise InputError(
            f"{name} has the sheets {some(sheets)}, which would be lost; choose another path, or give --force"
        )


def sheet_names(path: str | os.PathLike[str]) -> list[str]:
    """Empty for anything but an existing workbook."""
    if not (Path(path).is_file() and zipfile.is_zipfile(path)):
        return []
    from openpyxl import load_workbook

    with Path(path).open("rb") as file, suppress(KeyError, OSError, ValueError):
        return load_workbook(file, read_only=True).sheetnames
    return []


def write_sheet(path: str | os.PathLike[str], rows: Rows, *, delimiter: str = ",") -> None:
    """The first row is the header. `.xlsx` and `.tsv` by their extension, and otherwise CSV."""
    suffix = PurePath(path).suffix.lower()
    if suffix == ".xlsx":
        with replacing(path) as file:
            file.write(workbook(rows))
    else:
        mark = "" if os.fspath(path) == "-" else BYTE_ORDER_MARK
        write_text(path, chain([mark], csv_lines(rows, "\t" if suffix == ".tsv" else delimiter)))


def workbook(rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", value))
        text.data_type, text.number_format = "s", "@"
        return text

    rest = iter(rows)
    top = list(islice(rest, 200))
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip(*top, strict=False), 1):
        width = max(len(str(value or "")) for value in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(width + 2, 60)
    for number, row in enumerate(chain(top, rest), 1):
        if number > MAX_ROWS or any(isinstance(value, str) and len(value) > MAX_CELL for value in row):
            sheet.close()
            limit = f"{MAX_ROWS:,} rows" if number > MAX_ROWS else f"{MAX_CELL:,} characters a cell"
            raise InputError(
                f"Row {number:,} does not fit: Excel holds {limit}; write .csv, which holds it all"
            )
        sheet.append([cell(value) for value in row])
    book.save(data := io.BytesIO())
    return data.getvalue()
