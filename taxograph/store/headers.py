"""The properties of a `Taxonomy` node, worked out from a taxonomy and its rows."""

import json
import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from operator import countOf
from typing import NamedTuple

from taxograph.model import KnownFile, Taxonomy
from taxograph.store.columns import column, to_json
from taxograph.store.schema import (
    DEPTH,
    FORMAT,
    SHARED_FROM,
    TABLES,
    TERM_TABLES,
    Header,
    ReadOnlyTables,
    Row,
)


class Counters(NamedTuple):
    """What a change must know of the rows that it does not read."""

    next_node: int = 0  # No local id is given twice, so that a node's `id` never comes to mean another.
    next_position: int = 0
    id_limit: int = 0  # Above every `Term.id`.
    levels: Sequence[int] = ()  # How many terms there are at each depth.

    @classmethod
    def of(cls, header: Header) -> "Counters":
        return cls(**json.loads(header.counters))


def header_of(taxonomy: Taxonomy, tables: ReadOnlyTables, name: str) -> Header:
    """The header of a first save of these rows."""
    source, levels = taxonomy.provenance, Counter(column(tables["Term"], DEPTH))
    numbered = (id for table in (*TERM_TABLES, "Document") for id in column(tables[table], 0))
    last_rows = (rows[-1] for table, rows in tables.items() if rows and TABLES[table].ordered)
    counters = Counters(
        next_node=1 + max((id for id in numbered if id < SHARED_FROM), default=-1),
        next_position=1 + int(max(column(last_rows, -1), default=-1)),
        id_limit=taxonomy.next_id,
        levels=[levels[depth] for depth in range(1 + max(levels, default=0))],
    )
    return Header(
        id=secrets.token_hex(6),
        name=name,
        kind="topics" if taxonomy.topics else "is-a",
        role=source.role,
        method=source.method,
        params=to_json(dict(source.params)),
        corpus=source.corpus,
        language=source.language,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        version=source.version,
        format=FORMAT,
        revision=0,
        root=None if taxonomy.root is None else int(taxonomy.root),
        depth=int(max([topic.depth for topic in taxonomy.topics] or levels, default=0)),
        terms=len(taxonomy.terms),
        edges=len(taxonomy.edges),
        topics=max(0, len(taxonomy.topics) - 1),
        documents=len(tables["Document"]),
        unreviewed=unreviewed(tables["IS_A"]),
        counters=to_json(counters._asdict()),
        files=to_json(taxonomy.files),
    )


def unreviewed(edges: Iterable[Row]) -> int:
    return countOf(column(edges, TABLES["IS_A"].at("status")), "proposed")


def known_files(header: Header) -> tuple[KnownFile, ...]:
    return tuple(map(KnownFile._make, json.loads(header.files)))
