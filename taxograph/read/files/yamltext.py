"""YAML as lists, dicts and strings. Every scalar stays text, so `NO` and `01.10` are as typed."""

from collections.abc import Iterable, Iterator
from typing import Any

import yaml

from taxograph.errors import InputError
from taxograph.read.files.jsontext import MAX_NESTING

MAX_GROWTH = 100

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def parse_yaml(text: str, name: str) -> Any:
    """Several documents in one file come as a list."""
    try:
        _check_events(text, name)
        documents = [each for each in yaml.load_all(text, _LOADER) if each]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "a character that it does not allow"
        place = f", line {mark.line + 1:,}" if mark else ""
        raise InputError(f"{name}{place}: not valid YAML ({problem}); fix that line") from error
    return documents[0] if len(documents) == 1 else documents


def _within_limit(events: Iterable[Any], name: str) -> Iterator[Any]:
    """Aliases of aliases double a file with each line."""
    sizes: dict[str, int] = {}
    opened: list[tuple[str, int]] = []
    size = 0
    for count, event in enumerate(events):
        size += sizes.get(event.anchor or "", 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor or "", size))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = size - start
        if size > MAX_GROWTH * max(count, 1000):
            raise InputError(
                f"{name}: its aliases make it over {MAX_GROWTH} times as long; give parents' ids"
            )
        yield event


def _check_events(text: str, name: str) -> None:
    """The loader would overflow its stack on deep nesting, and keep only the last of two equal keys."""
    open_keys: list[list[Any] | None] = []  # For each open mapping: its keys, and whether one comes next.
    for event in _within_limit(yaml.parse(text, _LOADER), name):
        if isinstance(event, yaml.NodeEvent) and open_keys and (mapping := open_keys[-1]):
            keys, is_key = mapping
            mapping[1] = not is_key
            if is_key and isinstance(event, yaml.ScalarEvent):
                if event.value in keys:
                    line = event.start_mark.line + 1 if event.start_mark else 1
                    raise InputError(
                        f"{name}, line {line:,}: {event.value[:40]!r} is given twice; join the two"
                    )
                keys.add(event.value)
        if isinstance(event, yaml.CollectionStartEvent):
            open_keys.append([set(), True] if isinstance(event, yaml.MappingStartEvent) else None)
            if len(open_keys) > MAX_NESTING // 2:
                raise InputError(f"{name}: the YAML nests over {MAX_NESTING // 2} deep; flatten it")
        elif isinstance(event, yaml.CollectionEndEvent):
            open_keys.pop()
