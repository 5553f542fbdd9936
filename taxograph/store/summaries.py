"""Answers the named queries that sum up an is-a taxonomy, without reading all of it.

Each `.cypher` file still defines its query. An index only says which few terms it need be run on.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from taxograph.store import graphs
from taxograph.store.columns import column
from taxograph.store.engine import Engine, Result
from taxograph.store.neighbourhood import MAX_SHARE
from taxograph.store.queries import Query
from taxograph.store.schema import FORMAT, TABLES, Header, node_id

NAMES = ("size", "roots", "orphans", "weakest_edges")
MIN_INDEXED_TERMS = 1000  # Below this, a scan is as quick as the extra look-ups.
_SIZE_COLUMNS = ["terms", "edges", "topics", "documents", "depth"]
# Each query starts with the way from the taxonomy to its terms, which it calls `n`.
_FROM_TAXONOMY = re.compile(r"MATCH \(x?:Taxonomy[^)]*\)-\[[^\]]*\]->")
_FROM_IDS = (
    "UNWIND $ids AS start MATCH (n:Taxograph {id: start}) WHERE EXISTS { (n)<-[:HAS_TERM]-() } WITH n MATCH "
)
_SCORE = TABLES["IS_A"].at("score")


def summary(
    engine: Engine, query: Query, params: Mapping[str, Any], header: Header, scope: Sequence[Header]
) -> Result:
    def run_on(terms: Iterable[int] | None) -> Result:
        """None means all terms."""
        ids = [node_id(header.id, "Term", term) for term in dict.fromkeys(terms or ())]
        if terms is None or len(ids) > MAX_SHARE * header.terms:
            return engine.run(query, params, scope)
        text = _FROM_TAXONOMY.sub(_FROM_IDS, query.text, count=1)
        return engine.run(query._replace(text=text), {**params, "ids": ids}, scope)

    if header.kind == "topics" or header.format < FORMAT:
        return run_on(None)
    if query.name == "size":
        return _size(engine, header)
    if header.terms < MIN_INDEXED_TERMS:
        return run_on(None)
    if query.name == "weakest_edges":
        return run_on(_weakest_children(engine, header, params["limit"]))
    return run_on(_tops(engine, header, query.name) if engine.has_current_counts(header) else None)


def _size(engine: Engine, header: Header) -> Result:
    if not engine.has_current_counts(header):
        now = graphs.read_with_findings(engine, header, without=("Artifact", "MENTIONS"))[0].taxonomy
        depth = max(now.term_depth.values(), default=0)
        header = header._replace(terms=len(now.terms), edges=len(now.edges), depth=depth)
    return Result(_SIZE_COLUMNS, [{name: getattr(header, name) for name in _SIZE_COLUMNS}])


def _tops(engine: Engine, header: Header, name: str) -> list[int]:
    """Terms without a parent. An orphan that was accepted as a top term is listed with the branches."""
    page = {"root": [], "offset": 0, "limit": int(MAX_SHARE * header.terms) + 1}
    kinds = ("branches",) if name == "roots" else ("branches", "leaves")
    return [term for kind in kinds for (term,) in engine.listing(header, "tops", page | {"kind": kind})]


def _weakest_children(engine: Engine, header: Header, limit: int) -> Iterable[int] | None:
    """Of the edges with the lowest scores, and all that tie with the last. None if that is too many.

    This index is on the edges themselves, so it is current after any change made in Cypher.
    """
    wanted = limit + 1
    while wanted <= MAX_SHARE * header.terms:
        rows = engine.listing(header, "weakest", {"offset": 0, "limit": wanted})
        if any(row[_SCORE] is None for row in rows):
            return None
        if len(rows) < wanted:
            is_complete = engine.listing(header, "scored_count", {})[0][0] == len(rows)
            return column(rows, 0) if is_complete else None
        if rows[-1][_SCORE] > rows[limit - 1][_SCORE]:
            return column(rows, 0)
        wanted *= 4
    return None
