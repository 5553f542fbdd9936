"""Knows at once whether the counts and depths stored in Neo4j are still right.

A change made in Cypher can leave every total as it was, such as one that turns an edge round. So a `Taxonomy`
records in `verified` the id of the last transaction after which they were right. Any other transaction, by
anyone, moves the database's id past it, and they are then checked against the graph once more.
"""

import re
from base64 import b64decode
from contextlib import suppress

from neo4j import ManagedTransaction

from taxograph.errors import StoreError
from taxograph.store.connection import Connection
from taxograph.store.queries import queries
from taxograph.store.statements import ROOT

# A bookmark of Neo4j 5: one database's id and a PackStream integer, after its size marker if it has one.
_BOOKMARK = re.compile(rb"\x91\xcc\x10.{16}(?:([\x00-\x7f])|\xc9(..)|\xca(.{4})|\xcb(.{8}))\x90", re.DOTALL)
# The transaction that writes a mark is the next one. If another gets in first, the mark never matches.
_MARK = "SET x.verified = $last + 1"


def last_transaction(connection: Connection) -> int | None:
    """Only a bookmark has it on a single server. Its form is undocumented, so any other gives None."""
    with suppress(StoreError, ValueError):
        (bookmark,) = connection.latest_bookmarks()
        if found := _BOOKMARK.fullmatch(b64decode(bookmark.removeprefix("FB:"))):
            return int.from_bytes(next(filter(None, found.groups())))
    return None


def is_current(connection: Connection, taxonomy_id: str) -> bool:
    marks = connection.read(f"{ROOT} RETURN x.verified", id=taxonomy_id)
    if (last := last_transaction(connection)) is None or not marks:
        return False
    if marks[0][0] == last:
        return True
    if is_right := any(row[0] for row in connection.read(queries()["counts_match"].text, id=taxonomy_id)):
        mark(connection, taxonomy_id, last)
    return is_right


def mark(connection: Connection, taxonomy_id: str, last: int | None) -> None:
    """The marks of other taxonomies move with it, or checking one would cancel the others."""
    found = "MATCH (x:Taxonomy:Taxograph) WHERE x.id = $id OR x.verified = $last"
    if last is None:
        return
    with suppress(StoreError):  # Without the right to write, each query checks again.
        connection.write(f"{found} {_MARK}", id=taxonomy_id, last=last)


def keep_mark(tx: ManagedTransaction, taxonomy_id: str, last: int | None) -> None:
    """In a transaction of ours, which keeps right what was right before it."""
    tx.run(f"{ROOT} WHERE x.verified = $last {_MARK}", id=taxonomy_id, last=last).consume()
