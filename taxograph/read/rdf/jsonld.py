"""Makes JSON-LD self-contained before it is handed to the parser."""

import json
from typing import Any

from taxograph.errors import InputError, some
from taxograph.model.graph import depths
from taxograph.read.files.jsontext import parse_json
from taxograph.read.files.source import MAX_BYTES, Source, open_source
from taxograph.read.options import ReadOptions

MAX_ALIASES = 50  # Terms of a context that are defined by one another, in a row.


def with_inline_contexts(file: Source, options: ReadOptions) -> str:
    """Puts the user's local copy in place of a remote context. Any other reference is refused."""
    local = _local_context(options)
    remote: list[str] = []
    text = file.text()
    document = parse_json(text, file.name, visit=lambda node: _inline(node, local, remote, file.name))
    if len(set(remote)) > (local is not None):
        remedy = (
            "put all but one inline" if len(set(remote)) > 1 else "save a copy and name it with --context"
        )
        raise InputError(
            f"{file.name} needs the context {some(set(remote))}, and nothing is fetched; {remedy}"
        )
    if not remote:
        return text
    if len(remote) * len(json.dumps(local)) > MAX_BYTES:
        raise InputError(f"{file.name} names its context too often; name it once, at the top")
    return json.dumps(document)


def _local_context(options: ReadOptions) -> Any:
    if options.context is None:
        return None
    file, remote = open_source(options.context), list[str]()
    document = parse_json(file.text(), file.name, visit=lambda node: _inline(node, None, remote, file.name))
    context = document.get("@context") if isinstance(document, dict) else None
    if remote or not context:
        raise InputError(
            f"{file.name} must hold a whole @context, with no reference to another; put it inline"
        )
    return context


def _inline(node: dict[str, Any], local: Any, remote: list[str], name: str) -> dict[str, Any]:
    if "@context" not in node and "@import" not in node:
        return node
    if "@import" in node:
        remote.append(str(node.pop("@import"))[:200])
        node = {**(local if isinstance(local, dict) else {}), **node}
    if (context := node.get("@context")) is not None:
        parts = context if isinstance(context, list) else [context]
        if any(_too_indirect(part) for part in parts if isinstance(part, dict)):
            raise InputError(
                f"{name}: a context defines terms through over {MAX_ALIASES} others; use full IRIs"
            )
        if addresses := [part[:200] for part in parts if isinstance(part, str)]:
            remote += addresses
            copies = local if isinstance(local, list) else [local]
            node["@context"] = [
                each for part in parts for each in (copies if isinstance(part, str) else [part])
            ]
    return node


def _too_indirect(context: dict[str, Any]) -> bool:
    """The parser follows one definition to the next by recursion, and a long row would crash it."""
    pairs: set[tuple[str, str]] = set()
    for term, definition in context.items():
        for text in (term, *(definition.values() if isinstance(definition, dict) else [definition])):
            used = (text, text.partition(":")[0]) if isinstance(text, str) else ()
            pairs.update((term, other) for other in used if other != term and other in context)
    depth = depths(pairs)
    on_cycles = {term for term, _ in pairs} - depth.keys()
    return max(depth.values(), default=0) + len(on_cycles) > MAX_ALIASES
