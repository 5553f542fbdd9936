"""Finds the text, identifier and categories in one item of a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass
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

    def record(self, item: Any, number: int) -> Record:
        """Raises `InputError` without a place, which the caller adds."""
        if not isinstance(item, dict):
            return Record(str(number), _text(item))
        try:
            if len(self.text) == 1:
                text = _text(item[self.text[0]])
            else:
                text = "\n".join(filter(None, (_text(item[key]) for key in self.text)))
        except KeyError as error:
            raise _no_field(error.args[0], item, "--text-field") from error
        name = item.get(self.id)
        labels = _labels(item.get(self.label)) if self.label else ()
        id = str(number) if is_missing(name) or name == "" else _text(str(name))
        check_document_id(id)
        return Record(id, text, labels)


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
