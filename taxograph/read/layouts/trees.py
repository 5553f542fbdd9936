"""JSON and YAML: nested records, nested names, or flat records, which are read as the rows of a table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from taxograph.errors import InputError, some
from taxograph.read.draft import Draft
from taxograph.read.layouts.choice import read_grid
from taxograph.read.layouts.details import describe
from taxograph.read.layouts.names import name_columns
from taxograph.read.layouts.reading import Evidence, Reading, RowConcepts, about
from taxograph.read.options import ReadOptions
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

    def add(self, record: dict[str, str], parent: int | None) -> int:
        self.records.append(record)
        if parent is not None:
            self.links.append((len(self.records) - 1, parent))
        return len(self.records) - 1


def read_tree(draft: Draft, value: Any, options: ReadOptions) -> None:
    draft.unit = "record"
    tree = _flatten(_unwrapped(value), draft.name)
    if not tree.records or tree.settings > len(tree.records) / 5:
        raise InputError(
            f"{draft.name} shows no hierarchy. Give nested lists of names, or records with a name and "
            "either children or a parent's id"
        )
    with_parent = [
        r for r in tree.records if any(meaning(k).sure and "parent" in (meaning(k).role or "") for k in r)
    ]
    is_nested = bool(tree.links or tree.child_ids) and not (options.parent_column or options.code_column)
    if not is_nested:
        read_grid(draft, _grid(tree.records, draft.name), options)
    elif _are_flat(tree, with_parent):
        draft.left_out["records that only group others"] = len(tree.records) - len(with_parent)
        read_grid(draft, _grid(with_parent, draft.name), options)
    else:
        _read_nested(draft, tree, options)


def _are_flat(tree: Flattened, with_parent: list[dict[str, str]]) -> bool:
    """Whether records give their own parent, and nesting gives them at most a group."""
    nested = {id(record) for record in with_parent}
    inner = any(
        id(tree.records[child]) in nested and id(tree.records[parent]) in nested
        for child, parent in tree.links
    )
    return len(with_parent) > 1 and not inner and not tree.child_ids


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
        _is_field(key) and (meaning(key).sure or len(value) > 1) and _is_text(item) and not _is_code(key)
        for key, item in value.items()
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


def _flatten(value: Any, name: str) -> Flattened:
    tree = Flattened()
    waiting: list[tuple[Any, int | None, str | None]] = [(value, None, None)]  # With its parent and its key.
    seen: dict[int, int] = {}  # A YAML alias repeats a record, which is then one concept with two parents.
    steps = 0
    while waiting:
        value, parent, key = waiting.pop()
        check_size(name, steps := steps + 1, 0)
        if id(value) in seen:
            tree.links += [] if parent is None else [(seen[id(value)], parent)]
        elif _is_record(value) or (key and _holds_only_children(value)):
            at = seen[id(value)] = tree.add(
                _fields(value, key, is_nested=parent is not None or bool(_child_keys(value))), parent
            )
            waiting += reversed([(child, at, None) for child in _children(tree, value, at)])
        elif key is not None:
            waiting.append(
                (
                    None if _is_text(value) and not isinstance(value, dict) else value,
                    _add_key(tree, key, value, parent),
                    None,
                )
            )
        elif isinstance(value, dict):
            waiting += reversed([(item, parent, str(key)) for key, item in value.items()])
        elif isinstance(value, list) and parent is None and value and all(map(_is_row, value)):
            tree.records += [_fields(item, None, is_nested=False) for item in value]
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


def _fields(record: dict[str, Any], key: str | None, *, is_nested: bool) -> dict[str, str]:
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


def _grid(records: list[dict[str, str]], name: str) -> Grid:
    keys = list(dict.fromkeys(key for record in records for key in record))
    check_size(name, len(records), len(records) * len(keys))
    cells = [(at, [record.get(key, "") for key in keys]) for at, record in enumerate(records, 1)]
    filled = {row.number: row for row in filled_rows(cells)}
    return Grid(name, Row(0, keys, len(keys)), [filled.get(at, Row(at, [], 0)) for at, _ in cells])


def _read_nested(draft: Draft, tree: Flattened, options: ReadOptions) -> None:
    grid = _grid(tree.records, draft.name)
    evidence = Evidence.of(grid, options)
    ids = evidence.given.id or next((c for c in evidence.headed("id", "code", "uri") if c.fill > 0.5), None)
    names = next(iter(name_columns(evidence, ids)), ids)
    if names is None:
        raise InputError(
            f"{draft.name} has the fields {some(grid.headings, 12)}; give the names' with --child-column"
        )
    draft.language = about(names).language or draft.language
    concepts = _add_nested(draft, tree, names.cells, ids.cells if ids else ("",) * len(grid.rows))
    reading = Reading(layout="tree", name=names, id=ids if ids is not names else None)
    describe(draft, grid, reading, concepts)


def _add_nested(draft: Draft, tree: Flattened, names: tuple[str, ...], ids: tuple[str, ...]) -> RowConcepts:
    """A concept is known by its id and name. Without an id it is known by its place."""
    parent_of = dict(reversed(tree.links))
    inner = set(parent_of.values()) | {parent for _, parent in tree.child_ids}
    # In `{"tools": ["saws"], "saws": ["bow saws"]}` the second `saws` is the first again.
    is_adjacency = not any(at in inner for at in parent_of)
    tops = {names[at] for at in inner if at not in parent_of} if is_adjacency else set()
    name_of = {id: name for id, name in zip(ids, names, strict=True) if id and name}
    concepts: list[int] = []
    for at, (cell, id) in enumerate(zip(names, ids, strict=True)):
        name = draft.tidy(cell or name_of.get(id, id), at + 1)
        is_again = name in tops and (at not in parent_of or names[parent_of[at]] != cell)
        above = concepts[parent_of[at]] if parent_of.get(at, at) < at else None
        concepts.append(draft.add((id, name) if id else name if is_again else (above, name), name))
    for child, parent in tree.links:
        draft.link(concepts[child], concepts[parent])
    known = {name: concepts[at] for at, name in enumerate(names) if at not in parent_of}
    known |= {id: concept for id, concept in zip(ids, concepts, strict=True) if id}
    are_ids = any(ids) and sum(id in known for id, _ in tree.child_ids) > len(tree.child_ids) / 2
    for id, parent in tree.child_ids:
        if are_ids and id not in known:
            raise draft.fault(parent + 1, f"no record has the child's id {id[:40]!r}; add it, or take it out")
        is_known = id in known and known[id] != concepts[parent]
        child = known[id] if is_known else draft.add_below(concepts[parent], draft.tidy(id, parent + 1))
        draft.link(child, concepts[parent])
    return list(concepts)
