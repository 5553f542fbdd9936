"""A topic tree or an is-a taxonomy as one SKOS concept scheme."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from pyoxigraph import NamedNode, Triple

from taxograph.errors import some, warn
from taxograph.model import ROOT_KEY, Edge, Taxonomy, fold
from taxograph.model.graph import adjacency
from taxograph.model.iris import PLACEHOLDER_BASE, short_hash, topic_iris
from taxograph.model.labels import language_tag, spaced
from taxograph.model.namespaces import OWL, OWN, RDF, SKOS
from taxograph.model.quality import redundant
from taxograph.write.options import WriteOptions
from taxograph.write.rdf.common import (
    LABELS,
    TYPE,
    TermDescriptions,
    description,
    figures,
    language_of,
    nodes,
    scheme_node,
    text,
)

K = TypeVar("K")

NOTED_TERMS = 10  # In a topic's scope note; `tg:term` lists them all.

_LINKS = [
    NamedNode(SKOS + name) for name in ("broader", "narrower", "inScheme", "topConceptOf", "hasTopConcept")
]
_BROADER, _NARROWER, _IN_SCHEME, _TOP_CONCEPT_OF, _HAS_TOP_CONCEPT = _LINKS
_CONCEPT, _TERM = NamedNode(SKOS + "Concept"), NamedNode(OWN + "term")
_STATEMENT, _SUBJECT, _PREDICATE, _OBJECT = (
    NamedNode(RDF + name) for name in ("Statement", "subject", "predicate", "object")
)


def skos_triples(taxonomy: Taxonomy, options: WriteOptions) -> Iterator[Triple]:
    return (_topic_triples if taxonomy.topics else _term_triples)(taxonomy, options)


def _term_triples(taxonomy: Taxonomy, options: WriteOptions) -> Iterator[Triple]:
    terms, edges = TermDescriptions(taxonomy, options, LABELS), _direct_edges(taxonomy)
    node = terms.node

    def about(id: int) -> Iterator[Triple]:
        term = taxonomy.term[id]
        yield from terms.about(term)
        if options.scores and term.frequency is not None:
            yield from figures(node[id], frequency=int(term.frequency))

    current = {id: node[id] for id in taxonomy.term}
    yield from _scheme(taxonomy, options, current, [edge[:2] for edge in edges], about)
    yield from terms.deprecated(_CONCEPT)
    scored = (edge for edge in edges if options.scores and edge.score is not None)
    for edge in sorted(scored, key=lambda edge: (node[edge.child].value, node[edge.parent].value)):
        yield from _statement(edge, node[edge.child], node[edge.parent], options.base or PLACEHOLDER_BASE)


def _direct_edges(taxonomy: Taxonomy) -> list[Edge]:
    if implied := redundant([edge[:2] for edge in taxonomy.edges]):
        names = some((f"{taxonomy.term[a].name} -> {taxonomy.term[b].name}" for a, b in implied), 3)
        warn(f"Redundant edges left out, since a longer path implies them: {len(implied):,} ({names})")
    return [edge for edge in taxonomy.edges if edge[:2] not in implied]


def _statement(edge: Edge, child: NamedNode, parent: NamedNode, base: str) -> Iterator[Triple]:
    link = NamedNode(f"{base}link-{short_hash(f'{child} {parent}', 20)}")
    yield Triple(link, TYPE, _STATEMENT)
    yield Triple(link, _SUBJECT, child)
    yield Triple(link, _PREDICATE, _BROADER)
    yield Triple(link, _OBJECT, parent)
    yield from figures(
        link, score=float(edge.score or 0), source=edge.source, status=edge.status, model=edge.model
    )


def _topic_triples(taxonomy: Taxonomy, options: WriteOptions) -> Iterator[Triple]:
    node, names = nodes(topic_iris(taxonomy), options), _topic_names(taxonomy)

    def words(key: str) -> list[str]:
        return list(dict.fromkeys(spaced(taxonomy.term[m.term].name) for m in taxonomy.topic_terms[key]))

    def about(key: str) -> Iterator[Triple]:
        topic, terms = taxonomy.topic[key], words(key)
        language = language_tag(topic.language or "") or language_of(taxonomy)
        yield Triple(node[key], LABELS["pref"], text(names[key], language))
        if topic.description:
            yield Triple(node[key], LABELS["definition"], text(topic.description, language))
        if terms:
            yield Triple(
                node[key], NamedNode(SKOS + "scopeNote"), text(", ".join(terms[:NOTED_TERMS]), language)
            )
        yield from (Triple(node[key], _TERM, text(term, language)) for term in terms)
        yield from figures(node[key], key=key, source=topic.source, model=topic.model)
        if options.scores:
            yield from figures(node[key], size=int(topic.size), coherence=topic.coherence, score=topic.score)

    pairs = [(t.key, t.parent) for t in taxonomy.topics if t.parent is not None and t.parent in node]
    return _scheme(taxonomy, options, node, pairs, about, general=words(ROOT_KEY))


def _topic_names(taxonomy: Taxonomy) -> dict[str, str]:
    """A name that several topics have is told apart by the parent's."""
    names = {topic.key: spaced(topic.name) for topic in taxonomy.topics if topic.parent is not None}
    counts = Counter(map(fold, names.values()))
    return {
        key: f"{name} ({names[parent]})"
        if counts[fold(name)] > 1 and (parent := taxonomy.topic[key].parent or "") in names
        else name
        for key, name in names.items()
    }


def _scheme(
    taxonomy: Taxonomy,
    options: WriteOptions,
    node: Mapping[K, NamedNode],
    pairs: list[tuple[K, K]],
    about: Callable[[K], Iterable[Triple]],
    general: Iterable[str] = (),
) -> Iterator[Triple]:
    """The scheme and its concepts in the order of their IRIs, with each link in both directions."""
    order = sorted(node, key=lambda key: node[key].value)
    parents = adjacency(pairs)
    children = adjacency((parent, key) for key in order for parent in parents.get(key, ()))
    parents = adjacency((child, key) for key in order for child in children.get(key, ()))
    scheme = scheme_node(taxonomy, options, node.values())
    # Undeclared, Protégé would read these as annotations.
    yield from (Triple(link, TYPE, NamedNode(OWL + "ObjectProperty")) for link in _LINKS)
    yield Triple(scheme, TYPE, NamedNode(SKOS + "ConceptScheme"))
    yield from description(scheme, taxonomy, options)
    yield from (Triple(scheme, _HAS_TOP_CONCEPT, node[key]) for key in order if key not in parents)
    yield from (Triple(scheme, _TERM, text(term, language_of(taxonomy))) for term in general)
    for key in order:
        concept = node[key]
        yield Triple(concept, TYPE, _CONCEPT)
        yield from about(key)
        yield Triple(concept, _IN_SCHEME, scheme)
        if key not in parents:
            yield Triple(concept, _TOP_CONCEPT_OF, scheme)
        for parent in parents.get(key, ()):
            yield Triple(concept, _BROADER, node[parent])
        for child in children.get(key, ()):
            yield Triple(concept, _NARROWER, node[child])
