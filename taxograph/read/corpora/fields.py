"""Finds the text, identifier and categories in one item of a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from taxograph.errors import InputError, some
from taxograph.model import Record
from taxograph.model.names import check_document_id
from taxograph.read.tables.frames import is_missing
from taxograph.read.tables.table import heading


@dataclass(frozen=True)
class Fields:
    """The keys as this corpus spells them."""

    text: tuple[str, ...] = ("text",)  # Several are joined, such as a title and an abstract.
    id: str | None = None
    label: str | None = None

    def records(self, items: Sequence[Any], first: int) -> list[Record]:
        """By columns, which is twice as fast. Raises `InputError` without a place, which the caller adds."""
        columns = [_texts(_column(items, key, at == 0)) for at, key in enumerate(self.text)]
        texts = columns[0]
        if len(columns) > 1:
            texts = ["\n".join(filter(None, parts)) for parts in zip(*columns, strict=True)]
        names = enumerate(_optional_column(items, self.id), first)
        ids = _texts([name if type(name) is str and name else _id(name, number) for number, name in names])
        check_document_id(max(ids, key=len, default=""))
        labels = map(_labels, _optional_column(items, self.label)) if self.label else repeat(())
        return list(map(tuple.__new__, repeat(Record), zip(ids, texts, labels, strict=False)))


def _column(items: Sequence[Any], key: str, is_first: bool) -> list[Any]:
    """An item without fields is its own first text."""
    try:
        return [item[key] if isinstance(item, dict) else item if is_first else None for item in items]
    except KeyError as error:
        lacking = next(item for item in items if isinstance(item, dict) and key not in item)
        raise _no_field(key, lacking, "--text-field") from error


def _optional_column(items: Sequence[Any], key: str | None) -> list[Any]:
    return [item.get(key) if isinstance(item, dict) else None for item in items]


def _id(name: Any, number: int) -> str:
    return str(number if is_missing(name) or name == "" else name)


def find_fields(items: list[Any], text: str | None, id: str | None, label: str | None) -> Fields:
    """Matches the names that the user gave, in any letter case, with the keys of the first items."""
    keys = dict.fromkeys(key for item in items if isinstance(item, dict) for key in item)
    if not keys:
        if given := next(filter(None, (label, id, text)), None):
            raise InputError(f"plain text has no field {given!r}; give JSON Lines, CSV or Excel")
        return Fields()

    def spelled(name: str) -> Any:
        return name if name in keys else next((k for k in keys if heading(str(k)) == heading(name)), None)

    def needed(name: str, option: str) -> str:
        if (key := spelled(name)) is None:
            raise _no_field(name, keys, option)
        return key

    names = [text or "text"] if not text or spelled(text) else text.split(",")
    return Fields(
        tuple(needed(name, "--text-field") for name in names),
        needed(id, "--id-field") if id else spelled("id"),
        needed(label, "--label-field") if label else None,
    )


def _no_field(name: str, item: Mapping[Any, Any], option: str) -> InputError:
    known = some((str(key)[:40] for key in item), 12) or "none"
    return InputError(f"no field {name!r}; the fields are {known}: choose one with {option}")


def _texts(values: list[Any]) -> list[str]:
    return [value.strip() if type(value) is str and value.isascii() else _text(value) for value in values]


def _text(value: Any) -> str:
    if isinstance(value, str):
        # Half of a surrogate pair, as in a tweet cut short, cannot be encoded later.
        return (value if value.isascii() else value.encode(errors="replace").decode()).strip()
    if is_missing(value):
        return ""
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return _text(" ".join(value))
    raise InputError(f"expected text and found {type(value).__name__}; give a string for each document")


def _labels(value: Any) -> tuple[str, ...]:
    is_list = isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1
    parts = value if is_list else _text(value).split(" > ")
    return tuple(filter(None, map(_text, parts)))
