"""Keeps what users attach to our nodes in Neo4j: their labels, properties and relationships."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

from neo4j import ManagedTransaction

from taxograph.store.engine import UserData
from taxograph.store.schema import TABLES
from taxograph.store.statements import NODE_TABLES, ROOT

_OUR_TYPES = ["HAS_RETIRED", *(t.owner or t.name for t in TABLES.values() if t.owner or not t.is_node)]
_OUR_LABELS = ["Taxograph", *(f"{state}{table.name}" for state in ("", "Retired") for table in NODE_TABLES)]
_COMMON_KEYS = ["id", "position", "term_vector", "merged_into", "handed_over"]
_OUR_KEYS = {table.name: [*table.columns, *_COMMON_KEYS] for table in NODE_TABLES}
_OUR_KEYS |= {f"Retired{name}": keys for name, keys in _OUR_KEYS.items()}
_LINK_KEYS = {name: list(table.columns) for name, table in TABLES.items() if not table.is_node}

# Of a relationship `r` between our node `n` and any node `m`.
_IS_OURS = """(type(r) IN $types AND m:Taxograph
    AND (coalesce(m.id STARTS WITH $id, false) OR m:Document OR n:Document OR n:RetiredDocument))"""
_IS_ANNOTATED = """(any(label IN labels(n) WHERE NOT label IN $labels)
    OR any(key IN keys(n) WHERE NOT any(label IN labels(n) WHERE key IN coalesce($keys[label], []))))"""
_NAMES = {"types": _OUR_TYPES, "labels": _OUR_LABELS, "keys": _OUR_KEYS}


def drop(tx: ManagedTransaction, taxonomy_id: str, label: str, ids: Sequence[str]) -> list[str]:
    """Deletes nodes, but retires those that hold users' data. Returns the names of the latter."""
    # The SET takes the node's lock, so that nothing is attached between the test and the deletion.
    test = f"""UNWIND $ids AS id MATCH (n:Taxograph {{id: id}}) SET n.id = id WITH n
        WHERE {_IS_ANNOTATED} OR n.handed_over IS NOT NULL OR EXISTS {{ (n)-[r]-(m) WHERE NOT {_IS_OURS} }}
        RETURN n.id, coalesce(n.name, n.id)"""
    kept = dict(tx.run(test, _NAMES, id=taxonomy_id, ids=ids).values())
    retire = f"""{ROOT} UNWIND $ids AS id MATCH (n:Taxograph {{id: id}})
        FOREACH (ours IN [(n)-[r]-(m) WHERE {_IS_OURS} | r] | DELETE ours)
        REMOVE n:{label}, n.folded, n.search_key, n.depth, n.term_vector SET n:Retired{label}
        CREATE (x)-[:HAS_RETIRED]->(n)"""
    if kept:
        tx.run(retire, _NAMES, id=taxonomy_id, ids=list(kept)).consume()
    gone = [id for id in ids if id not in kept]
    tx.run("UNWIND $ids AS id MATCH (n:Taxograph {id: id}) DETACH DELETE n", ids=gone).consume()
    return list(map(str, kept.values()))


def hand_over(tx: ManagedTransaction, taxonomy_id: str, merged: str, survivor: str) -> int:
    """Moves the user's relationships to the survivor, and notes which they were for `undo`."""
    links = [link for link in _links(tx, taxonomy_id, merged) if link["other_id"] not in (merged, survivor)]
    if links:
        _move(tx, links, survivor)
        note = "MATCH (n:Taxograph {id: $merged}) SET n.merged_into = $survivor, n.handed_over = $marks"
        tx.run(note, merged=merged, survivor=survivor, marks=list(map(_fingerprint, links))).consume()
    return len(links)


def hand_back(tx: ManagedTransaction, taxonomy_id: str, ids: Sequence[str]) -> None:
    """Gives nodes that were merged, and are back, the relationships that they handed over."""
    merged = f"""{ROOT}-[:HAS_RETIRED|HAS_DEPRECATED_TERM]->(n) WHERE n.merged_into IS NOT NULL
        RETURN n.id, n.merged_into, n.handed_over
        UNION UNWIND $ids AS id MATCH (n:Taxograph {{id: id}}) RETURN n.id, n.merged_into, n.handed_over"""
    found = {id: (survivor, marks) for id, survivor, marks in tx.run(merged, id=taxonomy_id, ids=ids)}

    def survivors(id: str) -> list[str]:
        chain = [id]
        while chain[-1] in found and found[chain[-1]][0] not in chain:
            chain.append(found[chain[-1]][0])
        return chain

    for id in sorted(ids, key=lambda id: len(survivors(id))):  # The latest merge is undone first.
        held = _links(tx, taxonomy_id, survivors(id)[-1])
        _move(tx, _recognised(held, found.pop(id)[1]), id)
    tx.run(
        "UNWIND $ids AS id MATCH (n:Taxograph {id: id}) REMOVE n.merged_into, n.handed_over", ids=ids
    ).consume()


def _links(tx: ManagedTransaction, taxonomy_id: str, node: str) -> list[dict[str, Any]]:
    query = f"""MATCH (n:Taxograph {{id: $node}})-[r]-(m) WHERE NOT {_IS_OURS} AND type(r) <> 'RETIRED_LINK'
        RETURN DISTINCT elementId(r) AS id, type(r) AS type, startNode(r) = n AS outgoing,
        elementId(m) AS other, CASE WHEN m:Taxograph THEN m.id END AS other_id, properties(r) AS properties"""
    return [dict(record) for record in tx.run(query, _NAMES, id=taxonomy_id, node=node)]


def _fingerprint(link: dict[str, Any]) -> str:
    """A relationship is made anew when it moves, so it is known by its type, far end and properties."""
    parts = ([link["type"], link["outgoing"], link["other"]], sorted(link["properties"].items()))
    return " ".join(hashlib.sha256(repr(part).encode()).hexdigest()[:12] for part in parts)


def _recognised(links: list[dict[str, Any]], marks: Sequence[str]) -> list[dict[str, Any]]:
    """A link for each fingerprint: an exact match if there is one, or else one whose properties changed."""
    found: list[dict[str, Any]] = []
    wanted = Counter(marks)
    for exact in (True, False):
        others: list[dict[str, Any]] = []
        for link in links:
            mark = _fingerprint(link) if exact else _fingerprint(link).split()[0]
            (found if wanted[mark] > 0 else others).append(link)
            wanted[mark] -= 1
        links, wanted = others, Counter(mark.split()[0] for mark in wanted.elements())
    return found


def _move(tx: ManagedTransaction, links: list[dict[str, Any]], target: str) -> None:
    """Neo4j cannot move a relationship, or before 5.26 take its type as a parameter."""
    for kind, outgoing in {(link["type"], link["outgoing"]) for link in links}:
        # Cypher reads \u0060 as a backtick even in a quoted name, so backslashes are escaped too.
        quoted = kind.replace("`", "``").replace("\\", "\\u005C")
        start, end, far = ("n", "m", "endNode") if outgoing else ("m", "n", "startNode")
        query = f"""MATCH (n:Taxograph {{id: $target}})
            UNWIND $ids AS id MATCH ()-[r]->() WHERE elementId(r) = id
            WITH n, r, {far}(r) AS m, properties(r) AS values DELETE r
            CREATE ({start})-[moved:`{quoted}`]->({end}) SET moved = values"""
        ids = [link["id"] for link in links if (link["type"], link["outgoing"]) == (kind, outgoing)]
        tx.run(query, target=target, ids=ids).consume()


def count(tx: ManagedTransaction, taxonomy_id: str) -> UserData:
    """What deleting the taxonomy would take with it. Documents that another taxonomy holds would stay."""
    of_root = f"""{ROOT} OPTIONAL MATCH (x)-[r]-(m) WHERE NOT (type(r) IN $types AND m:Taxograph)
        RETURN count(r) AS links, 0 AS annotated"""
    own = "MATCH (n:Taxograph) WHERE n.id STARTS WITH $id + '/'"
    shared = f"""{ROOT}-[:HAS_DOCUMENT|HAS_RETIRED]->(n:Taxograph) WHERE NOT n.id STARTS WITH $id
        AND NOT EXISTS {{ (n)<-[:HAS_DOCUMENT]-(other:Taxograph) WHERE other <> x }}"""
    # A relationship between two of our nodes is counted at its start only.
    totals = f"""WITH n,
        COUNT {{ (n)-[r]-(m) WHERE type(r) <> 'RETIRED_LINK' AND NOT {_IS_OURS}
            AND NOT (startNode(r) <> n AND m:Taxograph AND m.id STARTS WITH $id + '/') }} AS links,
        COUNT {{ (n)-[r]->(m:Taxograph) WHERE m.id STARTS WITH $id AND (type(r) = 'RETIRED_LINK'
            OR any(key IN keys(r) WHERE NOT key IN $link_keys[type(r)])) }} AS edges
        RETURN sum(links) AS links, sum(edges + CASE WHEN {_IS_ANNOTATED} THEN 1 ELSE 0 END) AS annotated"""
    query = f"{of_root} UNION ALL {own} {totals} UNION ALL {shared} {totals}"
    rows = tx.run(query, _NAMES, id=taxonomy_id, link_keys=_LINK_KEYS).values()
    return UserData(*map(sum, zip(*rows, strict=True)))
