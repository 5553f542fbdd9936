"""Parsed JSON or YAML as rows: one for each record or name, with the links that its nesting gives."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from taxograph.read.tables.grid import Grid, check_size, kind_of
from taxograph.read.tables.headings import meaning
from taxograph.read.tables.table import Row, filled_rows, heading

_CHILDREN = re.compile(
    r"(?:child(?:ren|s)?|narrower|kids|hyponyms|enfants|kinder|hijos|figli|sub\w*s)"
    r"(?:terms|nodes|concepts|categories|ids|codes|uris)?|items|nodes"
)
_NOT_CHILDREN = re.compile(
    r"subjects|subsets|.*(?:ancestor|parent|broader|attribute|propert|synonym|related|link|ref|example|label|"
    r"note|translation|mapping|match|meta|author|source|reason|clu(?:de|sion)).*"
)
_WRAPPERS = re.compile(
    r"data|items|results?|records|rows|nodes|terms|concepts|categories|taxonomy|tree|hierarchy|values?|codes"
)
_NULLS = (None, "", "~", "null")


@dataclass
class Flattened:
    """A row for each concept that the file mentions, and the links that its nesting gives."""

    records: list[dict[str, str]] = field(default_factory=list)
    links: list[tuple[int, int]] = field(default_factory=list)  # Positions of a child and its parent.
    child_ids: list[tuple[str, int]] = field(default_factory=list)  # A child's id or name, and its parent.
    settings: int = 0  # Pairs such as `port: 80`, which are no concepts.
    left_out: Counter[str] = field(default_factory=Counter)  # Fields with a structure of their own.

    def add(self, record: dict[str, str], parent: int | None) -> int:
        self.records.append(record)
        if parent is not None:
            self.links.append((len(self.records) - 1, parent))
        return len(self.records) - 1


def _unwrapped(value: Any) -> Any:
    """The concepts in `{"version": 3, "data": [...]}`."""
    while isinstance(value, dict) and not any(
        _CHILDREN.fullmatch(heading(k)) and _is_record(value) for k in value
    ):
        full = [key for key, item in value.items() if isinstance(item, dict | list) and item]
        records = [key for key in full if isinstance(value[key], list) and _holds_records(value[key])]
        keys = [key for key in full if _WRAPPERS.fullmatch(key.lower()) and key.islower()] or records
        others = [key for key in full if key not in keys and not _NOT_CHILDREN.fullmatch(heading(key))]
        if len(keys) != 1 or (others and keys != records) or (keys == records and not keys[0][:1].islower()):
            break
        value = value[keys[0]]
    return value


@lru_cache(4096)
def _is_field(key: str) -> bool:
    return meaning(key).role in ("name", "child", "thing", "id", "code", "uri", "description", "path")


def _is_record(value: Any) -> bool:
    return isinstance(value, dict) and any(
        _is_field(key) and _is_text(item) and not _is_code(key) for key, item in value.items()
    )


def _is_code(key: str) -> bool:
    return any(map(str.isdigit, key)) and kind_of(key) == "code"


def _is_text(value: Any) -> bool:
    if isinstance(value, dict):  # By language.
        return bool(value) and all(meaning(key).language and isinstance(value[key], str) for key in value)
    return not isinstance(value, list) and value not in _NULLS


def _holds_records(value: Any) -> bool:
    items = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    return bool(items) and all(map(_is_record, items[:20]))


def flatten(value: Any, name: str) -> Flattened:
    tree = Flattened()
    waiting: list[tuple[Any, int | None, str | None]] = [(_unwrapped(value), None, None)]  # And parent, key.
    seen: dict[int, int] = {}  # A YAML alias repeats a record, which is then one concept with two parents.
    steps = 0
    while waiting:
        value, parent, key = waiting.pop()
        check_size(name, steps := steps + 1, 0)
        if id(value) in seen:
            tree.links += [] if parent is None else [(seen[id(value)], parent)]
        elif _is_record(value) or _is_nameless(value) or (key and _holds_only_children(value)):
            at = seen[id(value)] = tree.add(
                _fields(tree, value, key, is_nested=parent is not None or bool(_child_keys(value))), parent
            )
            waiting += reversed([(child, at, None) for child in _children(tree, value, at)])
        elif key is not None:
            at = _add_key(tree, key, value, parent)
            waiting += [(value, at, None)] if isinstance(value, dict | list) else []
        elif isinstance(value, dict):
            waiting += reversed([(item, parent, str(key)) for key, item in value.items()])
        elif isinstance(value, list) and parent is None and value and all(map(_is_row, value)):
            tree.records += [_fields(tree, item, None, is_nested=False) for item in value]
        elif isinstance(value, list):
            waiting += reversed([(item, parent, None) for item in value])
        elif value not in _NULLS:
            tree.add({"name": _text(value)}, parent)
    return tree


def _is_row(value: Any) -> bool:
    """A record of plain values, whatever its fields are called."""
    cells = value.values() if isinstance(value, dict) else ()
    return len(cells) > 1 and not any(isinstance(cell, dict | list) for cell in cells) and any(cells)


def _holds_only_children(value: Any) -> bool:
    return isinstance(value, dict) and any(key in ("children", "parent", "parents") for key in value)


def _is_nameless(value: Any) -> bool:
    """A record whose name is blank, and not a concept that is called `name`."""
    if not (isinstance(value, dict) and value.keys() <= {"name", "label", "id", "children"}):
        return False
    return any(value.get(key, []) in _NULLS for key in ("name", "label"))


def _add_key(tree: Flattened, key: str, value: Any, parent: int | None) -> int:
    """A key is a name, unless it is a code and its value the name."""
    if isinstance(value, dict | list) or value in _NULLS:
        return tree.add({"name": key}, parent)
    is_code = kind_of(key) != "words" and isinstance(value, str)
    tree.settings += not is_code
    return tree.add({"code": key, "name": value} if is_code else {"name": key, "value": _text(value)}, parent)


def _children(tree: Flattened, record: dict[str, Any], at: int) -> Iterator[Any]:
    for key in _child_keys(record):
        items = record[key]
        for item in items if isinstance(items, list) else [items]:
            if isinstance(item, dict | list):
                yield item
            elif item not in _NULLS:
                tree.child_ids.append((_text(item), at))


def _child_keys(record: dict[str, Any]) -> list[str]:
    keys = [
        k for k, v in record.items() if isinstance(v, dict | list) and not _NOT_CHILDREN.fullmatch(heading(k))
    ]
    named = [key for key in keys if _CHILDREN.fullmatch(heading(key))]
    return named or [key for key in keys if _holds_records(record[key])]


def _fields(tree: Flattened, record: dict[str, Any], key: str | None, *, is_nested: bool) -> dict[str, str]:
    fields: dict[str, str] = {}
    children = _child_keys(record)
    for name, value in record.items():
        if name in children:
            continue
        if isinstance(value, dict) and _is_text(value):
            fields |= {f"{name}@{language}": text for language, text in value.items()}
        elif isinstance(value, dict) and "parent" in (meaning(name).role or ""):
            fields[name] = _text(value.get("id", value.get("code", value.get("name"))))
        elif isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
            fields[name] = " | ".join(map(_text, value))
        elif not isinstance(value, dict | list):
            fields[name] = _text(value)
        elif value:
            tree.left_out[name] += 1
    # In `{"division": "01", "groups": [...]}`, each level has its own word for the code.
    ranks = [
        name for name, text in fields.items() if meaning(name).is_rank and kind_of(text.upper()) == "code"
    ]
    if is_nested and len(ranks) == 1 and not any(meaning(name).role in ("id", "code") for name in fields):
        fields["code"] = fields.pop(ranks[0])
    if key is not None and key not in fields.values():
        is_named = any(meaning(name).role in ("name", "child", "thing") for name in fields)
        fields = {"key" if is_named or kind_of(key) != "words" else "name": key} | fields
    return fields


def _text(value: Any) -> str:
    return "" if value in _NULLS else str(value).lower() if isinstance(value, bool) else str(value)


def grid_of(records: list[dict[str, str]], name: str) -> Grid:
    keys = list(dict.fromkeys(key for record in records for key in record))
    check_size(name, len(records), len(records) * len(keys))
    cells = [(at, [record.get(key, "") for key in keys]) for at, record in enumerate(records, 1)]
    filled = {row.number: row for row in filled_rows(cells)}
    return Grid(name, Row(0, keys, len(keys)), [filled.get(at, Row(at, [], 0)) for at, _ in cells])
