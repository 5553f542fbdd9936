"""Turns the model's named tuples into a table's rows and back, matching fields to columns by name."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, repeat
from operator import itemgetter
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from taxograph.errors import InputError
from taxograph.store.schema import FIELDS, TABLES, Row

T = TypeVar("T", bound=tuple[Any, ...])

# SQLite would store a NumPy scalar as raw bytes.
_NUMBERS: dict[str, type] = {"int": int, "float": float, "bool": bool}


class ColumnarRows(Sequence[Row]):
    """Rows that are kept by column. For a million documents, tuples would take 200 MB more."""

    def __init__(self, columns: list[Sequence[Any]]) -> None:
        self.columns = columns

    def __len__(self) -> int:
        return len(self.columns[0])

    def __iter__(self) -> Iterator[Row]:
        return zip(*self.columns, strict=True)

    def __getitem__(self, at: Any) -> Any:
        values = [each[at] for each in self.columns]
        return list(zip(*values, strict=True)) if isinstance(at, slice) else tuple(values)


def column(rows: Iterable[Row], at: int) -> Iterator[Any]:
    return iter(rows.columns[at]) if isinstance(rows, ColumnarRows) else map(itemgetter(at), rows)


def encode(table: str, items: Sequence[Any], **given: Iterable[Any]) -> list[Row]:
    """A row for each item. `given` has the columns that are not simply a field."""
    return list(encode_columns(table, items, **given))


def encode_columns(table: str, items: Sequence[Any], **given: Iterable[Any]) -> Sequence[Row]:
    if not items:
        return []
    schema = TABLES[table]
    kind: Any = type(items[0])

    def values(name: str) -> Sequence[Any]:
        if name in given:
            return list(islice(given[name], len(items)))
        if name == "position":
            return range(len(items))
        field = FIELDS.get(name, name)
        own = list(column(items, kind._fields.index(field)))
        if number := _NUMBERS.get(schema.columns[name]):
            is_plain = set(map(type, own)) <= {number, type(None)}
            return own if is_plain else [None if value is None else number(value) for value in own]
        if schema.columns[name] == "text" and field in _tuple_fields(kind):
            return [to_json(value) if value else "[]" for value in own]
        return own

    return ColumnarRows([values(name) for name in (*schema.keys, *schema.columns)])


def decode(table: str, rows: Sequence[Row], kind: type[T], /, **given: Iterable[Any]) -> tuple[T, ...]:
    """An item for each row. `given` has the fields that are not simply a column."""
    schema = TABLES[table]
    names = {FIELDS.get(name, name): name for name in schema.columns}

    def values(field: str) -> Iterable[Any]:
        if field in given:
            return given[field]
        name = names[field]
        own = column(rows, schema.at(name))
        if schema.columns[name] == "bool":
            return map(bool, own)
        if schema.columns[name] == "text" and (make := _tuple_fields(kind).get(field)):
            return [() if text == "[]" else tuple(map(make, json.loads(text))) for text in own]
        return own

    return tuple(map(tuple.__new__, repeat(kind), zip(*map(values, get_type_hints(kind)), strict=False)))


def to_json(value: Any) -> str:
    try:
        return _encode_json(value)
    except TypeError as error:
        raise InputError(f"Settings and edits must be plain JSON values: {error}") from error


def _numpy_number(value: Any) -> Any:
    if getattr(value, "ndim", None) != 0:
        raise TypeError(f"{type(value).__name__} is not one")
    return value.item()


_encode_json = json.JSONEncoder(ensure_ascii=False, default=_numpy_number).encode


@cache
def _tuple_fields(kind: type) -> dict[str, Callable[[Any], Any]]:
    """The fields that hold tuples, each with what makes an element from JSON."""
    hints = get_type_hints(kind).items()
    elements = {name: get_args(hint)[0] for name, hint in hints if get_origin(hint) is tuple}
    return {name: getattr(element, "_make", element) for name, element in elements.items()}
