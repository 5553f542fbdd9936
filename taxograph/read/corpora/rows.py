"""A corpus's own rows and columns, so that results can be written beside them."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from taxograph.model.corpus import CorpusRows
from taxograph.read.tables.frames import is_missing
from taxograph.read.tables.table import Row, Table


def table_rows(table: Table, header: Row) -> CorpusRows:
    # A workbook may have cells to the right of its last heading.
    width = header.width if table.delimiter else max(len(row.cells) for row in table.rows())
    padded = ([row.cell(column) for column in range(width)] for row in table.below(header))
    return CorpusRows([header.cell(column) for column in range(width)], padded, table.delimiter)


def record_rows(items: Callable[[], Iterable[Any]]) -> CorpusRows | None:
    """A column for each field that any record has; None for plain strings."""
    keys = dict.fromkeys(key for item in items() if isinstance(item, dict) for key in item)
    records = (item if isinstance(item, dict) else {"text": item} for item in items())
    rows = ([_cell(record.get(key)) for key in keys] for record in records)
    return CorpusRows(list(map(str, keys)), rows) if keys else None


def _cell(value: Any) -> object:
    if isinstance(value, list | tuple | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    if is_missing(value):
        return None
    # A spreadsheet would round a long number, such as an id.
    is_number = isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**15)
    return value if is_number else str(value).encode(errors="replace").decode()
