"""Neo4j statements for each table. Only the schema's names go in; users' text is always a parameter.

`$id` is the taxonomy's id. In `$rows`, nodes are given by their whole `id`.
"""

from taxograph.store.schema import TABLES, TERM_TABLES, UNPLACED, TableSchema

NODE_TABLES = [table for table in TABLES.values() if table.is_node]
_LABELS = ["Taxonomy", *(f"{state}{table.name}" for state in ("", "Retired") for table in NODE_TABLES)]
_INDEXED = ("name", "folded", "uri", "key", "term_number", "depth")
# Labels are listed oldest first, and `labels(n)[0]` should be the kind of node, not the marker.
CREATE_LABELS = f"UNWIND {_LABELS} AS label CALL db.createLabel(label) RETURN label"
# By the name of the index that each makes.
SCHEMA = {
    **{
        f"taxograph_{key}": f"CREATE CONSTRAINT taxograph_{key} IF NOT EXISTS "
        f"FOR (n:Taxograph) REQUIRE n.{key} IS UNIQUE"
        for key in ("id", "claim")
    },
    **{
        f"taxograph_{key}": f"CREATE INDEX taxograph_{key} IF NOT EXISTS FOR (n:Taxograph) ON (n.{key})"
        for key in _INDEXED
    },
    "taxograph_text": "CREATE FULLTEXT INDEX taxograph_text IF NOT EXISTS FOR (n:Term|Topic) "
    "ON EACH [n.name, n.alt_names, n.labels, n.definition, n.topic_description]",
}
INDEX_STATES = "SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'taxograph_' RETURN name, state"
ROOT = "MATCH (x:Taxograph {id: $id})"
_ENDS = "UNWIND $rows AS row MATCH (a:Taxograph {id: row[0]}) MATCH (b:Taxograph {id: row[1]})"


def _values(table: TableSchema) -> str:
    return ", ".join(f"{column}: row[{n}]" for n, column in enumerate(table.columns, len(table.ends)))


def create(table: TableSchema) -> str:
    if not table.is_node:
        return f"{_ENDS} CREATE (a)-[:{table.name} {{{_values(table)}}}]->(b)"
    node = f"(:{table.name}:Taxograph {{id: row[0], {_values(table)}}})"
    owner = f"(x)-[:{table.owner}]->" if table.owner else ""
    return f"{ROOT} UNWIND $rows AS row CREATE {owner}{node}"


def overwrite(table: TableSchema) -> str:
    """Changes a node or mention in place, so that what users attached to it stays, or else creates it.

    Returns the nodes that had been merged into another.
    """
    if not table.is_node:
        return f"{_ENDS} MERGE (a)-[r:{table.name}]->(b) SET r += {{{_values(table)}}}"
    kinds = [TABLES[name] for name in TERM_TABLES] if table.name in TERM_TABLES else [table]
    others = [kind for kind in kinds if kind != table]
    labels = ":".join([*(kind.name for kind in others), *(f"Retired{kind.name}" for kind in kinds)])
    owners = "|".join(["HAS_RETIRED", *(f"{kind.owner}" for kind in others)])
    return f"""{ROOT} UNWIND $rows AS row MERGE (n:Taxograph {{id: row[0]}})
        REMOVE n:{labels} SET n:{table.name}, n += {{{_values(table)}}}
        {"SET n.excerpt = coalesce(n.excerpt, " + _OTHERS_EXCERPT + ")" if table.name == "Document" else ""}
        FOREACH (old IN [(n)<-[r:{owners}]-(:Taxograph) | r] | DELETE old)
        {f"MERGE (n)<-[:{table.owner}]-(x)" if table.owner else ""}
        WITH n WHERE n.merged_into IS NOT NULL RETURN n.id"""


def _stored_link(table: TableSchema) -> str:
    """Finds the relationship `r` that each row stands for. The row ends in its stored position."""
    position = f"WHERE coalesce(r.position, {UNPLACED}) = row[-1]" if table.ordered else ""
    return f"{_ENDS} MATCH (a)-[r:{table.name}]->(b) {position} WITH a, b, row, head(collect(r)) AS r"


def change(table: TableSchema) -> str:
    return f"{_stored_link(table)} SET r += {{{_values(table)}}}"


def _family(table: TableSchema) -> str:
    """Rejecting and accepting turn an edge into a candidate and back, and it is still the same edge."""
    return table.name.removeprefix("CANDIDATE_")


def unlink(table: TableSchema) -> str:
    """A relationship with properties of the user's is kept as a `RETIRED_LINK`."""
    annotated = f"any(key IN keys(r) WHERE NOT key IN {list(table.columns)})"
    return f"""{_stored_link(table)}
        FOREACH (_ IN CASE WHEN {annotated} THEN [1] ELSE [] END |
            CREATE (a)-[kept:RETIRED_LINK]->(b)
            SET kept = properties(r), kept.retired_type = '{_family(table)}')
        DELETE r"""


def relink(table: TableSchema) -> str:
    """Gives new relationships the properties of the user's that they had before."""
    position = "WHERE r.position = row[-1]" if table.ordered else ""
    return f"""{_ENDS} MATCH (a)-[kept:RETIRED_LINK {{retired_type: '{_family(table)}'}}]->(b)
        MATCH (a)-[r:{table.name}]->(b) {position}
        WITH r, row, kept, properties(kept) AS old
        SET r += old SET r += {{{_values(table)}}} REMOVE r.retired_type DELETE kept"""


def returned(table: TableSchema) -> str:
    ids, holder = (["a.id"], "a") if table.is_node else (["a.id", "b.id"], "r")
    return f"RETURN [{', '.join([*ids, *(f'{holder}.{column}' for column in table.columns)])}]"


def read(table: TableSchema) -> str:
    """`$prefixes` has what the id of each end starts with."""
    start = TABLES[table.ends[0]]
    if table.is_node and not table.owner:
        return f"{_seek('a', 'STARTS WITH $prefixes[0]')} AND a:{table.name} {returned(table)}"
    owners = "HAS_TERM|HAS_DEPRECATED_TERM" if table.reaches_deprecated else start.owner
    found = f"{ROOT}-[:{owners}]->(a:Taxograph)"
    if table.is_node:
        return f"{found} {returned(table)}"
    return f"{found}-[r:{table.name}]->(b:Taxograph) WHERE b.id STARTS WITH $prefixes[1] {returned(table)}"


def _seek(node: str, test: str, key: str = "id") -> str:
    """The hint matters just after a large save, when Neo4j's statistics still say that a scan is cheap."""
    return f"MATCH ({node}:Taxograph) USING INDEX SEEK {node}:Taxograph({key}) WHERE {node}.{key} {test}"


def select(table: TableSchema, column: str, starts: bool) -> str:
    """The rows with one of `$values` in an indexed column."""
    start, test = "UNWIND $values AS value", "STARTS WITH value" if starts else "= value"
    if table.is_node:
        owned = f"EXISTS {{ (a)<-[:{table.owner}]-(x) }}" if table.owner else "true"
        found = f"{_seek('a', test, column)} WITH x, a WHERE a:{table.name} AND {owned}"
        return f"{ROOT} {start} {found} {returned(table)}"
    found = _seek("a" if column == "start_id" else "b", test)
    link = f"UNWIND [(a)-[r:{table.name}]->(b) | r] AS r WITH r, startNode(r) AS a, endNode(r) AS b"
    ours = "a:Taxograph AND b:Taxograph AND b.id STARTS WITH $prefixes[1]"
    return f"{start} {found} {link} WHERE {ours} {returned(table)}"


def walk(up: bool) -> str:
    arrow = "-[:IS_A*0..]->" if up else "<-[:IS_A*0..]-"
    return f"""UNWIND $values AS value {_seek("a", "= value")} MATCH (a){arrow}(b)
        WITH DISTINCT b WHERE b:Taxograph RETURN [b.id] LIMIT $limit"""


_OTHERS_EXCERPT = """head([(n)-[r:ABOUT]->(k:Taxograph)
    WHERE r.excerpt IS NOT NULL AND NOT k.id STARTS WITH $id | r.excerpt])"""
_OWN_MENTIONS = "(n)-[r:MENTIONS]->(t:Taxograph) WHERE t.id STARTS WITH $id"
# A row is a document's id, name and digest, and the ids and counts of its terms.
_TAGGED_DOCUMENT = f"""{ROOT} UNWIND $rows AS row MERGE (n:Taxograph {{id: row[0]}})
    ON CREATE SET n:Document, n.name = row[1], n.digest = row[2]
    ON MATCH SET n:Document REMOVE n:RetiredDocument
    FOREACH (old IN [(n)<-[r:HAS_RETIRED]-(:Taxograph) | r] | DELETE old)"""
_EACH_MENTIONED = "WITH n, row UNWIND range(0, size(row[3]) - 1) AS at MATCH (t:Taxograph {id: row[3][at]})"
TAG_AGAIN = f"""{_TAGGED_DOCUMENT}
    FOREACH (old IN [{_OWN_MENTIONS} AND NOT t.id IN row[3] | r] | DELETE old)
    MERGE (n)<-[:HAS_DOCUMENT]-(x)
    {_EACH_MENTIONED} MERGE (n)-[r:MENTIONS]->(t) SET r.count = row[4][at]"""
# Quicker, for the documents that are not among `LINKED_DOCUMENTS`.
TAG_NEW = f"""{_TAGGED_DOCUMENT} CREATE (n)<-[:HAS_DOCUMENT]-(x)
    {_EACH_MENTIONED} CREATE (n)-[:MENTIONS {{count: row[4][at]}}]->(t)"""
LINKED_DOCUMENTS = """UNWIND $ids AS id MATCH (n:Taxograph {id: id})
    WHERE any(other IN [(n)-[:HAS_DOCUMENT|MENTIONS]-(o) | o.id] WHERE other STARTS WITH $id) RETURN id"""
UNTAG = f"UNWIND $rows AS row MATCH (n:Taxograph {{id: row[0]}}) MATCH {_OWN_MENTIONS} DELETE r"
# Lets go of documents that no longer have a topic or mention here. Returns those that no taxonomy holds.
RELEASE = f"""{ROOT} UNWIND $rows AS row MATCH (n:Taxograph {{id: row[0]}}) MATCH (n)<-[has:HAS_DOCUMENT]-(x)
    WHERE NOT EXISTS {{ (n)-[:ABOUT]->(k:Taxograph) WHERE k.id STARTS WITH $id }}
    SET n.excerpt = {_OTHERS_EXCERPT}
    WITH n, has WHERE NOT EXISTS {{ {_OWN_MENTIONS} }} DELETE has
    WITH n WHERE NOT EXISTS {{ (n)<-[:HAS_DOCUMENT]-(:Taxograph) }} RETURN n.id"""
