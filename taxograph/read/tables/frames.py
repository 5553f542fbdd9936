"""Data frames of pandas and Polars, without importing either."""

from typing import Any

from taxograph.read.tables.table import Table, filled_rows


def is_frame(value: Any) -> bool:
    return hasattr(value, "columns") and hasattr(value, "to_dict")


def is_missing(value: Any) -> bool:
    """None, NaN, `pd.NA` or `pd.NaT`."""
    if isinstance(value, float):
        return value != value
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def index_labels(value: Any) -> list[str] | None:
    """The index of a pandas object, if it identifies the rows and does more than count them from 0."""
    index = getattr(value, "index", None)
    if index is None or not getattr(index, "is_unique", False) or list(index) == list(range(len(index))):
        return None
    return list(map(str, index))


def records_of(frame: Any) -> list[dict[Any, Any]]:
    return frame.to_dicts() if hasattr(frame, "to_dicts") else frame.to_dict("records")


def table_of_frame(frame: Any) -> Table:
    """Its headings are row 0."""
    cells = [["" if is_missing(cell) else str(cell) for cell in row.values()] for row in records_of(frame)]
    rows = list(filled_rows(enumerate([list(map(str, frame.columns)), *cells])))
    return Table("The data frame", lambda: iter(rows))
