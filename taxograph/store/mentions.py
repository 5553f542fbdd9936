"""Stores which terms the documents of a corpus mention, in bounded memory."""

import json
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import IO

from taxograph.errors import ConflictError, InputError
from taxograph.model import TaggedDocument
from taxograph.model.garbage import without_collection
from taxograph.model.names import check_document_id
from taxograph.store import graphs
from taxograph.store.delta import Delta
from taxograph.store.engine import Engine
from taxograph.store.identity import shared_id
from taxograph.store.rows import term_numbers
from taxograph.store.schema import Header, Row

BATCH_DOCUMENTS = 2000


def save_mentions(engine: Engine, name: str, documents: Iterable[TaggedDocument], *, replace: bool) -> int:
    """The documents are first spooled to a temporary file, so that no lock is held while they are tagged."""
    engine.check_writable()
    header, nodes = graphs.retrying(lambda: _term_nodes(engine, name))
    with tempfile.TemporaryFile("w+", encoding="ascii") as spool:
        saved, used = _fill(spool, documents, nodes)

        @without_collection()
        def attempt() -> None:
            now = graphs.find(engine, name)
            if now != header and (
                now.id != header.id or len(engine.select(now, "Term", "id", used)) < len(used)
            ):
                raise ConflictError(f"Terms of {name!r} were removed while it was tagging; run it again")
            stored = engine.read(now, ["Document"])["Document"] if replace and now.documents else []
            delta = Delta(tagged=_batches(spool), untagged=[row[0] for row in stored if row[0] not in saved])
            del stored
            engine.update(now._replace(revision=now.revision + 1), delta, now)

        graphs.retrying(attempt)
    return len(saved)


def _term_nodes(engine: Engine, name: str) -> tuple[Header, dict[int, int]]:
    header = graphs.current(engine, name)
    with graphs.unchanged(engine, header):
        numbers = term_numbers(engine.read(header, ["Term"]))
    return header, {number: node for node, number in numbers.items()}


def _fill(
    spool: IO[str], documents: Iterable[TaggedDocument], nodes: Mapping[int, int]
) -> tuple[Collection[int], set[int]]:
    """Returns the local ids of the documents and of the terms. A repeated document counts once."""
    saved: dict[int, None] = {}  # Not a set, which the garbage collector would walk again and again.
    used: set[int] = set()
    waiting = iter(documents)
    while batch := list(islice(waiting, BATCH_DOCUMENTS)):
        rows = []
        for name, digest, terms, counts in batch:
            check_document_id(name)
            try:
                found = [nodes[term] for term in terms]
            except KeyError as error:
                raise InputError(
                    f"Document {name!r} mentions the term {error}, which does not exist"
                ) from None
            if not len(set(found)) == len(found) == len(counts):
                raise InputError(f"Document {name!r} must list each term once, and a count for each")
            if (id := shared_id(name, digest)) not in saved:
                saved[id] = None
                used.update(found)
                rows.append((id, name, digest, found, list(map(int, counts))))
        spool.write(json.dumps(rows) + "\n")
    return saved, used


def _batches(spool: IO[str]) -> Iterator[list[Row]]:
    spool.seek(0)
    yield from filter(None, map(json.loads, spool))
