"""Checks the values read from Neo4j, where users can set any property to anything."""

import json
from collections.abc import Callable
from typing import Any

from taxograph.errors import StoreError, plural, warn
from taxograph.store.headers import Counters

_TYPES: dict[str, tuple[str, set[type]]] = {
    "text": ("a text", {str}),
    "texts": ("a list of texts", {list}),
    "int": ("an integer", {int}),
    "float": ("a number", {float, int}),
    "bool": ("true or false", {bool}),
    "bytes": ("a byte array", {bytes}),
}
_ESSENTIAL = ("change", "data")  # No default can stand in for an edit or an artifact.


def _is_list(value: Any, *kinds: type) -> bool:
    return type(value) is list and set(map(type, value)).issubset(kinds)


def _has_rows(value: Any, width: int, *kinds: type) -> bool:
    return _is_list(value, list) and all(len(row) == width and _is_list(row, *kinds) for row in value)


def _are_counters(value: Any) -> bool:
    *numbers, levels = Counters(**value)
    return _is_list([*numbers, *levels], int)


# The texts that hold JSON: in words, and as a test of the parsed value.
_JSON: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "labels": ("a JSON list of [kind, language, text]", lambda value: _has_rows(value, 3, str)),
    "table_columns": ("a JSON list of [column, text]", lambda value: _has_rows(value, 2, str)),
    "cells": ("a JSON list of integers", lambda value: _is_list(value, int)),
    "change": ("a JSON object", lambda value: type(value) is dict),
    "params": ("a JSON object", lambda value: type(value) is dict),
    "counters": ("taxograph's counters", _are_counters),
    "files": ("taxograph's list of files", lambda value: _has_rows(value, 4, str, type(None))),
}


def typed(values: list[Any], name: str, kind: str, default: Any, owner: Callable[[int], str]) -> list[Any]:
    """One property's values, each of its type. `owner` names the node or relationship at an index."""
    if wrong := _wrong(values, name, kind):
        more = f" (and on {plural(len(wrong) - 1, 'other')})" if len(wrong) > 1 else ""
        fault = (
            f"`{name}` of {owner(wrong[0])}{more} was set in Cypher to {values[wrong[0]]!r:.40}, "
            f"which is not {(_JSON.get(name) or _TYPES[kind])[0]}"
        )
        if name in _ESSENTIAL:
            raise StoreError(f"{fault}; set it back, or delete the taxonomy and import a backup")
        is_converted = kind in ("text", "texts") and name not in _JSON
        outcome = "read as text" if is_converted else "ignored"
        warn(f"{fault}; it is {outcome}, and a write may replace it. Give data of your own another name")
        for at in wrong:
            values[at] = _as_text(values[at], kind) if is_converted else None
    if kind == "texts":
        return [tuple(value) if value else () for value in values]
    return values if default is None else [default if value is None else value for value in values]


def _wrong(values: list[Any], name: str, kind: str) -> list[int]:
    allowed = _TYPES[kind][1] | (set() if name in _ESSENTIAL else {type(None)})
    if name in _JSON:
        empty = (None, "[]") if name in ("labels", "table_columns") else () if name in _ESSENTIAL else (None,)
        return [at for at, text in enumerate(values) if text not in empty and not _parses(text, name)]
    if kind == "texts":
        return [at for at, value in enumerate(values) if value not in (None, []) and not _is_list(value, str)]
    if allowed.issuperset(map(type, values)):
        return []
    return [at for at, value in enumerate(values) if type(value) not in allowed]


def _parses(text: Any, name: str) -> bool:
    try:
        return type(text) is str and _JSON[name][1](json.loads(text))
    except (ValueError, TypeError, RecursionError):
        return False


def _as_text(value: Any, kind: str) -> str | list[str]:
    return str(value) if kind == "text" else list(map(str, value if type(value) is list else [value]))
