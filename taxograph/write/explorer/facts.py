"""What the page's panel says of a term, an edge or a topic, as JSON values."""

import math
from typing import Any

from taxograph.model import Document, Edge, Taxonomy, Term, Topic
from taxograph.model.iris import has_scheme
from taxograph.model.views import top_terms

TOPIC_TERMS = 25  # Both shown and searched, so that the panel explains every search result.

Facts = dict[str, Any]


def term_facts(term: Term) -> Facts:
    return filled(
        otherNames=term.alt_names,
        labels=term.labels,
        definition=term.definition,
        iri=term.uri if term.uri and has_scheme(term.uri) else None,
        notations=term.notations,
        notes=term.notes,
        mappings=term.mappings,
        columns=term.columns,
        frequency=term.frequency,
        invented=term.invented,
        source=term.source,
        model=term.model,
    )


def other_names(term: Term) -> list[str]:
    """All but its preferred name that a search finds a term by."""
    labels = (label.text for label in term.labels if label.kind != "definition")
    return [*term.alt_names, *term.notations, *labels]


def edge_facts(edge: Edge) -> Facts:
    return filled(source=edge.source, model=edge.model, support=edge.support or None, evidence=edge.evidence)


def topic_facts(tree: Taxonomy, topic: Topic) -> Facts:
    return filled(
        key=topic.key,
        terms=top_terms(tree, topic.key, TOPIC_TERMS),
        definition=topic.description,
        coherence=rounded(topic.coherence),
        source=topic.source,
        model=topic.model,
    )


def link_of(topic: Topic) -> Topic:
    """A top topic has no parent to fit, so its score says nothing."""
    return topic if topic.depth > 1 else topic._replace(score=None)


def document_facts(document: Document) -> Facts:
    return filled(name=document.name, text=document.excerpt, batch=document.batch)


def rounded(number: float | None) -> float | None:
    return round(float(number), 3) if number is not None and math.isfinite(number) else None


def filled(**fields: Any) -> Facts:
    """Without the empty ones. Zero is not empty."""
    return {name: value for name, value in fields.items() if value or (value == 0 and value is not False)}
