"""Moves aside what users stored in a format 1 graph in Neo4j under the names that format 2 added."""

from taxograph.errors import plural, warn
from taxograph.store.connection import Connection
from taxograph.store.schema import TABLES, Header
from taxograph.store.statements import ROOT

BATCH = 10_000
_OF_MERGES = ("merged_into", "handed_over")
_OF_NAMES = ("name_source", "language_model", *_OF_MERGES)
# The properties that format 2 added to each label and relationship type.
ADDED = {
    "Taxonomy": ("unreviewed", "counters", "files", "pending", "census", "verified"),
    "Term": (
        "term_number",
        "search_key",
        "skos_notations",
        "table_columns",
        "invented",
        "term_vector",
        *_OF_NAMES,
    ),
    "Topic": ("topic_description", "name_language", *_OF_NAMES),
    "Document": ("digest", *_OF_MERGES),
    "IS_A": ("language_model",),
    "CANDIDATE_IS_A": ("language_model",),
    "ABOUT": ("batch", "excerpt"),
}
_ADDED_TYPES = ("RELATED_TO", "REPLACED_BY", "MENTIONS")  # Those between nodes that format 1 had.
# The SET takes the root's lock, so nothing is moved once another writer has migrated the graph.
_UNMIGRATED = f"{ROOT} SET x.id = $id WITH x WHERE x.format = 1"


def set_aside(connection: Connection, header: Header) -> None:
    """The graph is still of format 1 after each batch, so this can be interrupted and run again."""
    moved = []
    for name, added in ADDED.items():
        used = f"{ROOT} {_each(name)} UNWIND keys(n) AS key WITH key WHERE key IN $added RETURN DISTINCT key"
        for (key,) in connection.read(used, id=header.id, added=list(added)):
            moved += _rename_property(connection, header, name, key)
    for name in _ADDED_TYPES:
        change = f"""{_each(name)} WITH a, n, b LIMIT {BATCH}
            CREATE (a)-[moved:USER_{name}]->(b) SET moved = properties(n) DELETE n"""
        if count := _repeat(connection, header, change):
            moved.append(f"{name} is now USER_{name} ({plural(count, 'relationship')})")
    if moved:
        warn(f"{header.name!r} had data of yours under names that format 2 uses: {'; '.join(moved)}")


def _rename_property(connection: Connection, header: Header, name: str, key: str) -> list[str]:
    """Where the new name is taken too, it gets the prefix again."""
    moved, new, holders = [], key, f"{_each(name)} WITH n WHERE n.{key} IS NOT NULL"
    while connection.read(f"{ROOT} WHERE x.format = 1 {holders} RETURN 1 LIMIT 1", id=header.id):
        new = f"user_{new}"
        change = f"{holders} AND n.{new} IS NULL WITH n LIMIT {BATCH} SET n.{new} = n.{key} REMOVE n.{key}"
        if count := _repeat(connection, header, change):
            moved.append(f"{name}.{key} is now {new} ({plural(count, 'value')})")
    return moved


def _each(name: str) -> str:
    """From the root `x` to each node or relationship `n` of this kind."""
    if name == "Taxonomy":
        return "WITH x AS n"
    if (table := TABLES[name]).is_node:
        return f"MATCH (x)-[:{table.owner}]->(n:Taxograph)"
    start = f"MATCH (x)-[:{TABLES[table.ends[0]].owner}]->(a:Taxograph)"
    return f"{start}-[n:{name}]->(b:{table.ends[1]}:Taxograph) WHERE b.id STARTS WITH $id"


def _repeat(connection: Connection, header: Header, change: str) -> int:
    total = 0
    while count := connection.write(f"{_UNMIGRATED} {change} RETURN count(*)", id=header.id)[0][0]:
        total += count
    return total
