"""A change to a graph in Neo4j as a list of steps, each small enough for one transaction."""

import base64
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from neo4j import ManagedTransaction

from taxograph import progress
from taxograph.errors import plural, some, warn
from taxograph.store import statements, user_data
from taxograph.store.delta import Delta, MentionBatch
from taxograph.store.schema import TABLES, Row, node_id
from taxograph.store.server_rows import with_node_ids

ARTIFACT_PARTS_A_STEP = 4


class Step(NamedTuple):
    action: str
    table: str
    rows: Sequence[Any]  # With whole node ids.

    def packed(self) -> bytes:
        return zlib.compress(json.dumps(self, default=_bytes_as_object).encode(), level=1)

    @classmethod
    def unpacked(cls, data: bytes) -> "Step":
        return cls(*json.loads(zlib.decompress(data), object_hook=lambda o: base64.b64decode(o["bytes"])))


def _bytes_as_object(data: bytes) -> dict[str, str]:
    return {"bytes": base64.b64encode(data).decode()}


@dataclass
class Outcome:
    """What a change did with users' data."""

    retired: list[str] = field(default_factory=list)
    handed_over: int = 0

    def add(self, other: "Outcome") -> None:
        self.retired += other.retired
        self.handed_over += other.handed_over

    def report(self) -> None:
        if self.handed_over:
            progress.note(f"Moved {plural(self.handed_over, 'relationship')} of yours to what a merge kept.")
        if self.retired:
            warn(
                f"Retired and kept {plural(len(self.retired), 'node')} that your own data uses: "
                f"{some(self.retired)}. `MATCH (:Taxonomy)-[:HAS_RETIRED]->(n)` finds them"
            )


def batched(action: str, table: str, rows: Sequence[Any], size: int) -> Iterator[Step]:
    size = ARTIFACT_PARTS_A_STEP if table == "Artifact" else size
    return (Step(action, table, rows[start : start + size]) for start in range(0, len(rows), size))


def steps_of(taxonomy_id: str, delta: Delta, size: int) -> Iterator[Step]:
    def table_steps(action: str, name: str, rows: Sequence[Any]) -> Iterator[Step]:
        for step in batched(action, name, rows, size):
            yield step._replace(rows=with_node_ids(taxonomy_id, TABLES[name], step.rows))

    nodes = [name for name, table in TABLES.items() if table.is_node]
    links = [name for name in TABLES if name not in nodes]
    for name in links:
        yield from table_steps("unlink", name, delta.removed[name])
    for name in nodes:
        yield from table_steps("overwrite", name, delta.added[name])
    for name in links:
        yield from table_steps("change", name, delta.changed[name])
        yield from table_steps("link", name, delta.added[name])
    merges = [[node_id(taxonomy_id, label, end) for end in ends] for label, *ends in delta.merges]
    yield from batched("merge", "", merges, size)
    for batch in delta.tagged or ():
        yield from batched("tag", "Document", _tag_rows(taxonomy_id, batch), size)
    untagged = [(id,) for id in delta.untagged]
    yield from table_steps("untag", "Document", untagged)
    yield from table_steps("drop", "Document", untagged)
    for name in nodes:
        yield from table_steps("drop", name, [(id,) for id in delta.dropped(name)])
    if delta.touches_documents:
        yield Step("count", "Document", [])


def _tag_rows(taxonomy_id: str, batch: MentionBatch) -> list[Row]:
    terms = [node_id(taxonomy_id, "Term", term) for term in batch.terms]
    spans = pairwise(accumulate(batch.sizes, initial=0))
    return [
        (node_id(taxonomy_id, "Document", id), name, digest, terms[start:end], batch.counts[start:end])
        for id, name, digest, (start, end) in zip(batch.ids, batch.names, batch.digests, spans, strict=True)
    ]


def _tag(tx: ManagedTransaction, taxonomy_id: str, rows: Sequence[Row]) -> None:
    linked = set(tx.run(statements.LINKED_DOCUMENTS, id=taxonomy_id, ids=[row[0] for row in rows]).value())
    for statement, is_linked in (statements.TAG_AGAIN, True), (statements.TAG_NEW, False):
        if part := [row for row in rows if (row[0] in linked) == is_linked]:
            tx.run(statement, id=taxonomy_id, rows=part).consume()


def apply(tx: ManagedTransaction, taxonomy_id: str, step: Step) -> Outcome:
    def run(statement: str) -> list[Any]:
        return tx.run(statement, id=taxonomy_id, rows=step.rows).value()

    table = TABLES.get(step.table, TABLES["Term"])
    match step.action:
        case "unlink":
            run(statements.unlink(table))
        case "change":
            run(statements.change(table))
        case "link":
            run(statements.create(table) if table.ordered else statements.overwrite(table))
            if tx.run("MATCH ()-[r:RETIRED_LINK]->() RETURN count(r)").value()[0]:
                run(statements.relink(table))
        case "overwrite":
            if (returned := run(statements.overwrite(table))) and step.table != "DeprecatedTerm":
                user_data.hand_back(tx, taxonomy_id, returned)
        case "merge":
            return Outcome(handed_over=sum(user_data.hand_over(tx, taxonomy_id, *row) for row in step.rows))
        case "tag":
            _tag(tx, taxonomy_id, step.rows)
        case "untag":
            run(statements.UNTAG)
        case "drop":
            ids = run(statements.RELEASE) if step.table == "Document" else [row[0] for row in step.rows]
            return Outcome(retired=user_data.drop(tx, taxonomy_id, step.table, ids))
        case "count":
            run(f"{statements.ROOT} SET x.documents = COUNT {{ (x)-[:HAS_DOCUMENT]->() }}")
    return Outcome()
