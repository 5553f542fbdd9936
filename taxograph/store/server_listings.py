"""The sorted lists that a `Reader` pages through, from Neo4j."""

from collections.abc import Mapping
from typing import Any

from taxograph.store.connection import Connection
from taxograph.store.schema import TABLES, Header, Row, node_id, prefix
from taxograph.store.server_rows import local_id, with_local_ids
from taxograph.store.statements import ROOT, returned

# Made on first use, since they slow down every save and only the workbench needs them.
INDEXES = {
    "search": "CREATE TEXT INDEX taxograph_search IF NOT EXISTS FOR (n:Taxograph) ON (n.search_key)",
    "weakest": "CREATE INDEX taxograph_review IF NOT EXISTS FOR ()-[r:IS_A]-() ON (r.status, r.score)",
}
COMMON = 500  # Counting a search word's matches stops here.
_PAGE = "SKIP $offset LIMIT $limit"
_EACH_TERM = "UNWIND $terms AS term MATCH (b:Taxograph {id: term})"
_EDGE = returned(TABLES["IS_A"])
_OURS = "WITH * WHERE a:Term AND a.id STARTS WITH $prefix"
_SCORED = """MATCH (a)-[r:IS_A]->(b) WHERE r.status = 'proposed' AND r.score IS NOT NULL
    WITH a, r, b ORDER BY r.status, r.score WITH a, r, b WHERE left(a.id, size($prefix)) = $prefix"""
_TOPS = f"""MATCH (a:Taxograph) USING INDEX SEEK a:Taxograph(depth) WHERE a.depth = 0 {_OURS}
    WITH a, a.status <> 'accepted' AND NOT a.id IN $root AS unconfirmed
    WHERE CASE $kind WHEN 'unconfirmed' THEN unconfirmed
        ELSE ($kind = 'leaves') = (unconfirmed AND NOT EXISTS {{ (a)<-[:IS_A]-(:Taxograph) }}) END"""
_BY_SEARCH = "MATCH (a:Taxograph) USING INDEX a:Taxograph(search_key) WHERE a.search_key"
_FOUND = f"""{_OURS} AND all(word IN $words WHERE a.search_key CONTAINS word)
    RETURN [a.id] AS row LIMIT $limit"""
# By name: the table whose rows it gives, or `Term` if each row starts with a term; and the query.
_LISTINGS: dict[str, tuple[str | None, str]] = {
    "children": (
        "IS_A",
        f"""{_EACH_TERM} MATCH (a:Taxograph)-[r:IS_A]->(b)
        WITH * ORDER BY a.folded, a.position {_PAGE} {_EDGE}""",
    ),
    "many_children": (
        "IS_A",
        f"""MATCH (a:Taxograph) USING INDEX a:Taxograph(folded) WHERE a.folded IS NOT NULL
        WITH a ORDER BY a.folded {_OURS} UNWIND [(a)-[r:IS_A]->(b) WHERE b.id IN $terms | r] AS r
        WITH a, r, endNode(r) AS b ORDER BY a.folded, a.position {_PAGE} {_EDGE}""",
    ),
    "child_counts": ("Term", f"{_EACH_TERM} RETURN [b.id, COUNT {{ (b)<-[:IS_A]-(:Taxograph) }}]"),
    "tops": ("Term", f"{_TOPS} WITH a ORDER BY a.folded, a.position {_PAGE} RETURN [a.id]"),
    "top_count": (None, f"{_TOPS} RETURN [count(a)]"),
    "weakest": ("IS_A", f"{_SCORED} {_EDGE} {_PAGE}"),
    "scored_count": (None, f"{_SCORED} RETURN [count(r)]"),
    "unscored": (
        "IS_A",
        f"""{ROOT}-[:HAS_TERM]->(a)-[r:IS_A]->(b:Taxograph)
        WHERE r.score IS NULL AND coalesce(r.status, 'proposed') = 'proposed' {_EDGE} {_PAGE}""",
    ),
    "search": (
        "Term",
        f"""MATCH (a:Taxograph) USING INDEX SEEK a:Taxograph(folded) WHERE a.folded STARTS WITH $folded
        WITH a ORDER BY a.folded {_OURS} RETURN [a.id] AS row LIMIT $limit
        UNION ALL {_BY_SEARCH} STARTS WITH $start {_FOUND}
        UNION ALL {_BY_SEARCH} CONTAINS $rarest {_FOUND}""",
    ),
    "mentions": (
        None,
        f"""{_EACH_TERM} MATCH (a:Taxograph)-[r:MENTIONS]->(b)
        WITH * ORDER BY r.count DESC, a.id LIMIT $limit RETURN [a.name, r.count, a.excerpt]""",
    ),
    "documents": (
        "ABOUT",
        f"""UNWIND $topics AS topic MATCH (b:Taxograph {{id: topic}}) MATCH (a:Taxograph)-[r:ABOUT]->(b)
        WITH * ORDER BY r.excerpt IS NULL, r.score DESC, r.position {_PAGE} {returned(TABLES["ABOUT"])}""",
    ),
    "edit_count": (None, f"{ROOT} RETURN [COUNT {{ (x)-[:HAS_EDIT]->() }}]"),
}


def listing(connection: Connection, header: Header, name: str, params: Mapping[str, Any]) -> list[Row]:
    values = {**params, "id": header.id, "prefix": prefix(header.id, "Term")}
    for key, label in ("terms", "Term"), ("root", "Term"), ("topics", "Topic"):
        values[key] = [node_id(header.id, label, local) for local in params.get(key, ())]
    if name == "search":
        values["rarest"] = _rarest(connection, params["words"])
    table, query = _LISTINGS[name]
    found = [row for (row,) in connection.read(query, **values)]
    if table == "Term":
        local = local_id(header.id, "Term")
        return [(local(row[0]), *row[1:]) for row in found if local(row[0]) is not None]
    return with_local_ids(header, TABLES[table], found) if table else list(map(tuple, found))


def _rarest(connection: Connection, words: list[str]) -> str:
    """The index serves one word of a search, and each of its matches is then tested for the others."""
    if len(words) == 1:
        return words[0]
    count = f"{_BY_SEARCH} CONTAINS $word WITH a LIMIT {COMMON} RETURN count(a)"
    return min(words, key=lambda word: (connection.read(count, word=word)[0][0], -len(word)))
