"""Runs a named query for a user: checks its parameters, and finds the nodes that they name."""

from collections.abc import Mapping, Sequence
from typing import Any

from taxograph.errors import InputError, NotFoundError, some
from taxograph.model import fold, tidy
from taxograph.model.search import search_key
from taxograph.store import graphs, summaries
from taxograph.store.engine import Engine, Result
from taxograph.store.queries import NODE_PARAMETERS, TAXONOMY_PARAMETERS, Query, queries
from taxograph.store.schema import Header

DEFAULTS = {"limit": 20, "case_sensitive": False}


def run_named(engine: Engine, query: Query, given: Mapping[str, Any]) -> Result:
    stored = list(engine.headers().values())
    params = {**DEFAULTS, **_only_taxonomies(query, stored), **given}
    if unknown := [name for name in given if name not in query.parameters]:
        raise InputError(
            f"The query {query.name} has no parameter {some(unknown)}; it takes {some(query.parameters)}"
        )
    if missing := [name for name in query.parameters if name not in params]:
        raise InputError(
            f"The query {query.name} needs {' '.join(f'--param {name}=...' for name in missing)}"
        )
    if type(params["limit"]) is not int or params["limit"] < 1:
        raise InputError(f"limit is {params['limit']!r}; give a whole number from 1")
    named = {
        key: graphs.find(engine, str(params[key])) for key in TAXONOMY_PARAMETERS if key in query.parameters
    }
    params |= {key: header.name for key, header in named.items()}
    for header in named.values():
        graphs.name_changes(engine, header)
    scope = list(engine.headers().values())  # A shared document has properties from other taxonomies too.
    with graphs.unchanged(engine, *named.values()):
        for key in NODE_PARAMETERS:
            if key in query.parameters:
                header = named.get("tree") or named["taxonomy"]
                params[key] = _resolve(engine, scope, header, query, key, str(params[key]))
        params = {key: params[key] for key in query.parameters}
        if query.name in summaries.NAMES:
            return summaries.summary(engine, query, params, named["taxonomy"], scope)
        return engine.run(query, params, scope)


def matches(
    engine: Engine, header: Header, name: str, scope: Sequence[Header], query: str = "find"
) -> list[dict[str, Any]]:
    """The terms and topics with this name in any letter case, or this key, IRI or id."""
    name = tidy(name)
    params = {"taxonomy": header.name, "name": name, "folded": fold(name), "search": search_key(name)}
    return engine.run(queries()[query], params, scope).rows


def _only_taxonomies(query: Query, stored: Sequence[Header]) -> dict[str, str]:
    """The taxonomies that need not be named, because the store has only one that the query can mean."""
    candidates = {"taxonomy": stored, "tree": [each for each in stored if each.kind == "topics"]}
    if ":MENTIONS" in query.text:
        candidates["taxonomy"] = [
            each for each in stored if each.kind != "topics" and each.documents
        ] or stored
    return {key: found[0].name for key, found in candidates.items() if len(found) == 1}


def _resolve(
    engine: Engine, scope: Sequence[Header], header: Header, query: Query, key: str, name: str
) -> str:
    """A misspelt or ambiguous name is an error; the bare query would give nothing, or a mixture."""
    if key == "document":
        return _document_id(engine, scope, header, name)
    is_topic = key == "topic" or (header.kind == "topics" and "HAS_TERM|HAS_TOPIC" in query.text)
    found = [row for row in matches(engine, header, name, scope) if (row["key"] is not None) == is_topic]
    found = (
        [row for row in found if row["key"] == name] or [row for row in found if row["name"] == name] or found
    )
    if not found and not is_topic:
        found = matches(engine, header, name, scope, "find_by_label")
    if not found:
        taxonomy = graphs.load(engine, header, artifacts=False, documents=False)
        node = taxonomy.find_topic(name) if is_topic else taxonomy.find_term(name)  # Or raises, with hints.
        found = matches(engine, header, node.uri or node.name, scope)
    if len(found) != 1:
        choices = some((row["key"] or row["uri"] or row["id"] for row in found), 10)
        raise NotFoundError(f"{len(found)} nodes are called {name!r}; give one of {choices}")
    return found[0]["key" if key == "topic" else "id"]


def _document_id(engine: Engine, scope: Sequence[Header], header: Header, name: str) -> str:
    params = {"taxonomy": header.name, "name": name}
    ids = [row["id"] for row in engine.run(queries()["find_document"], params, scope).rows]
    if not ids:
        remedy = "check its id" if header.documents else "store its documents with `taxograph tag --save`"
        raise NotFoundError(f"{header.name!r} has no document {name!r}; {remedy}")
    if len(ids) > 1:
        raise NotFoundError(f"{len(ids)} documents are called {name!r}; give one of {some(ids, 10)}")
    return ids[0]
