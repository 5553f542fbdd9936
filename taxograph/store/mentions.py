"""Stores which terms the documents of a corpus mention, in bounded memory."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, islice

from taxograph.errors import ConflictError, InputError, some, warn
from taxograph.model import TaggedDocument
from taxograph.model.garbage import without_collection
from taxograph.model.names import check_document_id
from taxograph.store import graphs
from taxograph.store.delta import Delta, MentionBatch
from taxograph.store.engine import Engine
from taxograph.store.identity import shared_id
from taxograph.store.rows import term_numbers
from taxograph.store.schema import Header

BATCH_DOCUMENTS = 2000


def save_mentions(
    engine: Engine, name: str, documents: Iterable[TaggedDocument], *, replace: bool, new_versions: bool
) -> int:
    with closing(MentionWriter(engine, name)) as writer:
        for _ in writer.record(documents):
            pass
        return writer.save(replace=replace, new_versions=new_versions)


class MentionWriter:
    """Documents wait in a temporary file, so that no lock is held while they are tagged."""

    def __init__(self, engine: Engine, name: str) -> None:
        engine.check_writable()
        self._engine, self._name = engine, name
        self._header, self._nodes = graphs.retrying(lambda: _term_nodes(engine, name))
        self._spool = tempfile.TemporaryFile("w+", encoding="ascii")  # noqa: SIM115 (until `close`)
        self._documents: dict[int, None] = {}  # Not a set, which the garbage collector would keep walking.
        self._terms: set[int] = set()

    def record(self, documents: Iterable[TaggedDocument]) -> Iterator[TaggedDocument]:
        """Passes them on, for another use. A repeated document is saved once."""
        waiting = iter(documents)
        while batch := list(islice(waiting, BATCH_DOCUMENTS)):
            new = {}
            for document in batch:
                if (id := shared_id(document[0], document[1])) not in self._documents:
                    self._documents[id], new[id] = None, document
            if new:
                self._spool.write(json.dumps(self._columns(new)) + "\n")
            yield from batch

    def save(self, *, replace: bool = False, new_versions: bool = False) -> int:
        """Stores what was recorded, all or nothing, and counts the documents.

        Two corpora may share ids, so a stored document with another text stays, but for `new_versions`.
        """
        engine, terms = self._engine, self._terms

        @without_collection()
        def attempt() -> list[str]:
            now = graphs.find(engine, self._name)
            if now != self._header and (
                now.id != self._header.id or len(engine.select(now, "Term", "id", terms)) < len(terms)
            ):
                raise ConflictError(
                    f"Terms of {self._name!r} were removed while it was tagging; run it again"
                )
            stored = engine.read(now, ["Document"])["Document"] if replace and now.documents else []
            namesakes = self._namesakes(now) if now.documents and not replace else {}
            untagged = [row[0] for row in stored if row[0] not in self._documents]
            untagged += namesakes if new_versions else ()
            del stored
            delta = Delta(tagged=self._batches(), untagged=untagged)
            engine.update(now._replace(revision=now.revision + 1), delta, now)
            return [] if new_versions else sorted(set(namesakes.values()))

        if kept := graphs.retrying(attempt):
            warn(
                f"Stored documents with the same id and another text were kept too ({some(kept)}); "
                "if yours are newer versions of them, run it again with --new-versions"
            )
        return len(self._documents)

    def _batches(self) -> Iterator[MentionBatch]:
        self._spool.seek(0)
        return map(MentionBatch._make, map(json.loads, self._spool))

    def _namesakes(self, header: Header) -> dict[int, str]:
        """The names of the stored documents that have a recorded one's name but not its text."""
        rows = (
            self._engine.select(header, "Document", "name", set(batch.names)) for batch in self._batches()
        )
        return {row[0]: row[1] for row in chain.from_iterable(rows) if row[0] not in self._documents}

    def close(self) -> None:
        self._spool.close()

    def _columns(self, documents: dict[int, TaggedDocument]) -> MentionBatch:
        names, digests, terms, counts = zip(*documents.values(), strict=True)
        check_document_id(max(names, key=len))
        for name, found, numbers in zip(names, terms, counts, strict=True):
            if not len(set(found)) == len(found) == len(numbers):
                raise InputError(f"Document {name!r} must list each term once, and a count for each")
        try:
            nodes = list(map(self._nodes.__getitem__, chain.from_iterable(terms)))
        except KeyError as error:
            name = next(name for name, found in zip(names, terms, strict=True) if error.args[0] in found)
            raise InputError(f"Document {name!r} mentions the term {error}, which does not exist") from None
        self._terms.update(nodes)
        sizes, flat_counts = list(map(len, terms)), list(map(int, chain.from_iterable(counts)))
        return MentionBatch(list(documents), names, digests, sizes, nodes, flat_counts)


def _term_nodes(engine: Engine, name: str) -> tuple[Header, dict[int, int]]:
    header = graphs.current(engine, name)
    with graphs.unchanged(engine, header):
        numbers = term_numbers(engine.read(header, ["Term"]))
    return header, {number: node for node, number in numbers.items()}
