"""Source text on its way out: excerpts and evidence, also where the edit log holds earlier rows."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from taxograph.model import Edge, Taxonomy
from taxograph.model.privacy import mask_personal_details

Redact = Callable[[str], str | None]


def redacted(taxonomy: Taxonomy, *, excerpts: bool) -> Taxonomy:
    """With personal details masked, as older stores have not done; or without any source text."""
    redact: Redact = cache(mask_personal_details) if excerpts else lambda text: None

    def edges(rows: tuple[Edge, ...]) -> tuple[Edge, ...]:
        changed = ((edge, tuple(filter(None, map(redact, edge.evidence)))) for edge in rows)
        return tuple(
            edge if kept == edge.evidence else edge._replace(evidence=kept) for edge, kept in changed
        )

    if not excerpts and taxonomy.provenance.params.get(
        "mined"
    ):  # Its definitions are the corpus's sentences.
        taxonomy = replace(taxonomy, terms=tuple(term._replace(definition=None) for term in taxonomy.terms))
    return replace(
        taxonomy,
        documents=tuple(
            d._replace(excerpt=redact(d.excerpt)) if d.excerpt else d for d in taxonomy.documents
        ),
        edges=edges(taxonomy.edges),
        candidates=edges(taxonomy.candidates),
        edits=tuple(_in_record("", record, redact) for record in taxonomy.edits),
    )


def _in_record(field: str, value: Any, redact: Redact) -> Any:
    if isinstance(value, Mapping):
        return {name: _in_record(name, each, redact) for name, each in value.items()}
    if field == "excerpt" and isinstance(value, str):
        return redact(value)
    if not isinstance(value, list | tuple):
        return value
    if field in ("evidence", "examples"):
        return [kept for text in value if isinstance(text, str) and (kept := redact(text))]
    if field == "documents" and all(isinstance(row, list) and len(row) >= 3 for row in value):
        # The parts of a split list theirs as name, score, excerpt and digest.
        return [[*row[:2], _in_record("excerpt", row[2], redact), *row[3:]] for row in value]
    return [_in_record("", each, redact) for each in value]
