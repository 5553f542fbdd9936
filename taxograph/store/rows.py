"""A `Taxonomy` as the rows of the schema, and back."""

import json
import secrets
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from taxograph.errors import InputError
from taxograph.model import Document, Edge, Label, Membership, Provenance, Taxonomy, Term, Topic, fold
from taxograph.model.garbage import without_collection
from taxograph.model.validity import validate
from taxograph.store.schema import FORMAT, Header, Row, Tables

ARTIFACT_PART = 2 * 2**20


@without_collection()
def to_rows(taxonomy: Taxonomy, name: str) -> tuple[Header, Tables]:
    """Numbers are converted on the way, since SQLite would store a NumPy scalar as raw bytes."""
    validate(taxonomy)
    depth = taxonomy.term_depth
    tables: Tables = {
        "Term": [
            (int(id), text, fold(text), uri, alt, definition, _json(labels) if labels else "[]",
             None if count is None else int(count), status, depth.get(id, 0), n)
            for n, (id, text, uri, alt, definition, labels, count, status, *_) in enumerate(taxonomy.terms)
        ],
        "Topic": [
            (t.key, t.name, fold(t.name), t.key, int(t.depth), int(t.size), _real(t.coherence),
             _json([int(cell) for cell in t.cells]), t.uri, t.status, n)
            for n, t in enumerate(taxonomy.topics)
        ],
        "Document": [(n, d.name, d.excerpt, n) for n, d in enumerate(taxonomy.documents)],
        "Artifact": _parts(taxonomy.artifacts),
        "Edit": [(n + 1, f"edit {n + 1}", n + 1, _json(edit), n) for n, edit in enumerate(taxonomy.edits)],
        "IS_A": _pairs(taxonomy.edges),
        "CANDIDATE_IS_A": _pairs(taxonomy.candidates),
        "SUBTOPIC_OF": [
            (t.key, t.parent, _real(t.score), t.status, n)
            for n, t in enumerate(taxonomy.topics) if t.parent is not None
        ],
        "IN_TOPIC": [
            (int(term), topic, float(score), int(rank), n)
            for n, (term, topic, score, rank) in enumerate(taxonomy.memberships)
        ],
        "ABOUT": [(n, d.topic, float(d.score), 1, n) for n, d in enumerate(taxonomy.documents)],
    }  # fmt: skip
    return _header(taxonomy, name), tables


@without_collection()
def from_rows(header: Header, tables: Tables) -> Taxonomy:
    """Tables that were not read give empty parts."""
    links = {row[0]: row for row in tables["SUBTOPIC_OF"]}
    parts: dict[str, list[bytes]] = {}
    for _, name, _, data, _ in tables.get("Artifact", ()):
        parts.setdefault(name, []).append(data)
    return Taxonomy(
        terms=tuple(
            Term(id, name, uri, alt, definition, _labels(labels), count, status)
            for id, name, _, uri, alt, definition, labels, count, status, _, _ in tables["Term"]
        ),
        edges=tuple(Edge(*row[:-1]) for row in tables["IS_A"]),
        candidates=tuple(Edge(*row[:-1]) for row in tables["CANDIDATE_IS_A"]),
        root=header.root,
        topics=tuple(_topic(row, links.get(row[0], (None, None, None))) for row in tables["Topic"]),
        memberships=tuple(Membership._make(row[:-1]) for row in tables["IN_TOPIC"]),
        documents=tuple(
            Document(row[1], about[1], about[2], row[2])
            for row, about in zip(tables.get("Document", ()), tables.get("ABOUT", ()), strict=True)
        ),
        artifacts={name: b"".join(data) for name, data in parts.items()},
        edits=tuple(json.loads(row[3]) for row in tables["Edit"]),
        provenance=Provenance(
            role=header.role,
            method=header.method,
            params=json.loads(header.params),
            corpus=header.corpus,
            language=header.language,
            version=header.version,
        ),
    )


def _header(taxonomy: Taxonomy, name: str) -> Header:
    source = taxonomy.provenance
    levels = [topic.depth for topic in taxonomy.topics] or taxonomy.term_depth.values()
    return Header(
        id=secrets.token_hex(6),
        name=name,
        kind="topics" if taxonomy.topics else "is-a",
        role=source.role,
        method=source.method,
        params=_json(dict(source.params)),
        corpus=source.corpus,
        language=source.language,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        version=source.version,
        format=FORMAT,
        revision=0,
        root=None if taxonomy.root is None else int(taxonomy.root),
        depth=int(max(levels, default=0)),
        terms=len(taxonomy.terms),
        edges=len(taxonomy.edges),
        topics=max(0, len(taxonomy.topics) - 1),
        documents=len(taxonomy.documents),
    )


def _pairs(edges: tuple[Edge, ...]) -> list[Row]:
    return [
        (
            int(child),
            int(parent),
            None if score is None else float(score),
            source,
            int(support),
            why,
            status,
            n,
        )
        for n, (child, parent, score, source, support, why, status, _) in enumerate(edges)
    ]


def _parts(artifacts: Mapping[str, bytes]) -> list[Row]:
    parts = (
        (f"{name}/{part}", name, part, data[start : start + ARTIFACT_PART])
        for name, data in artifacts.items()
        for part, start in enumerate(range(0, len(data) or 1, ARTIFACT_PART))
    )
    return [(*part, n) for n, part in enumerate(parts)]


def _topic(row: Row, link: Row) -> Topic:
    key, name, _, _, depth, size, coherence, cells, uri, status, _ = row
    return Topic(key, name, link[1], depth, link[2], size, coherence, tuple(json.loads(cells)), uri, status)


def _labels(text: str) -> tuple[Label, ...]:
    return () if text == "[]" else tuple(map(Label._make, json.loads(text)))


def _real(number: float | None) -> float | None:
    return None if number is None else float(number)


def _json(value: Any) -> str:
    try:
        return json.dumps(value, ensure_ascii=False)
    except TypeError as error:
        raise InputError(f"Settings and edits must be plain JSON values: {error}") from error
