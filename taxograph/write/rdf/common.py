"""What SKOS and OWL export share: IRIs, labels and provenance."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TypeVar
from urllib.parse import quote, unquote

from pyoxigraph import Literal, NamedNode, Triple

from taxograph.errors import InputError, SettingsError
from taxograph.model import Taxonomy, Term
from taxograph.model.graph import adjacency
from taxograph.model.iris import PLACEHOLDER_BASE, has_scheme, resolved, slug, term_iris
from taxograph.model.labels import all_labels, language_tag, prose, spaced
from taxograph.model.namespaces import DCTERMS, OWL, OWN, RDF, RDFS, SKOS, XSD, last_part
from taxograph.progress import note
from taxograph.write.options import WriteOptions
from taxograph.write.verdicts import rejected_edges

K = TypeVar("K")

TYPE = NamedNode(RDF + "type")
LABELS = {
    "pref": NamedNode(SKOS + "prefLabel"),
    "alt": NamedNode(SKOS + "altLabel"),
    "hidden": NamedNode(SKOS + "hiddenLabel"),
    "definition": NamedNode(SKOS + "definition"),
}
_NOT_SETTINGS = ("scheme", "title", "unlabelled", "reading")
_DECIMAL, _SPELLING = NamedNode(XSD + "decimal"), NamedNode(OWN + "spelling")


def language_of(taxonomy: Taxonomy) -> str:
    if (tag := language_tag(taxonomy.provenance.language)) is None:
        raise InputError(
            f"The taxonomy's language, {taxonomy.provenance.language!r}, is not a tag such as en or de"
        )
    return tag


def nodes(iris: Mapping[K, str], options: WriteOptions) -> dict[K, NamedNode]:
    """Distinct even where a local part, put behind the base, spells another concept's IRI."""
    base = options.base or PLACEHOLDER_BASE
    if options.base is None and not all(map(has_scheme, iris.values())):
        note_placeholder()
    found: dict[K, NamedNode] = {}
    taken: set[NamedNode] = set()
    with suppress(ValueError):  # Nearly always, each is valid and distinct as it stands.
        whole = {key: iri if ":" in iri else base + iri for key, iri in iris.items()}
        if len(set(whole.values())) == len(whole):
            return {key: NamedNode(iri) for key, iri in whole.items()}
    for key, iri in sorted(iris.items(), key=lambda item: not has_scheme(item[1])):
        found[key] = unique_node(iri, base, taken)
        taken.add(found[key])
    return found


def note_placeholder() -> None:
    note(f"IRIs start with the placeholder {PLACEHOLDER_BASE}; give --base for your own.")


def unique_node(iri: str, base: str, taken: set[NamedNode]) -> NamedNode:
    try:
        node = NamedNode(resolved(iri, base))
    except ValueError:
        local = quote(iri, safe="", errors="replace")
        if has_scheme(iri):  # It keeps its last part, from which a concept without a label is named.
            local += "/" + quote(unquote(last_part(iri)), safe="", errors="replace")
        try:
            node = NamedNode(base + local)
        except ValueError as error:
            raise SettingsError(f"The base {base!r} is not a valid IRI ({error}); give another") from error
    while node in taken:
        node = NamedNode(node.value + "-2")
    return node


def scheme_node(taxonomy: Taxonomy, options: WriteOptions, concepts: Iterable[NamedNode]) -> NamedNode:
    imported = taxonomy.provenance.params.get("scheme")
    iri = imported if isinstance(imported, str) else f"{slug(options.title_of(taxonomy))}-scheme"
    return unique_node(iri, options.base or PLACEHOLDER_BASE, set(concepts))


def description(node: NamedNode, taxonomy: Taxonomy, options: WriteOptions) -> Iterator[Triple]:
    """The title and provenance of the scheme or ontology."""
    title = text(options.title_of(taxonomy), language_of(taxonomy))
    yield Triple(node, NamedNode(DCTERMS + "title"), title)
    yield Triple(node, NamedNode(RDFS + "label"), title)
    if options.date:
        yield Triple(
            node,
            NamedNode(DCTERMS + "modified"),
            Literal(options.date.isoformat(), datatype=NamedNode(XSD + "date")),
        )
    made = taxonomy.provenance
    settings = {key: value for key, value in made.params.items() if key not in _NOT_SETTINGS}
    facts = {"method": made.method, "version": made.version, "corpus": made.corpus}
    for key, value in {**facts, "settings": settings and json.dumps(settings, sort_keys=True)}.items():
        if value:
            yield Triple(node, NamedNode(OWN + key), Literal(prose(value)))


def label_triples(
    node: NamedNode, term: Term, language: str, names: set[str], properties: Mapping[str, NamedNode] = LABELS
) -> Iterator[Triple]:
    """A published label stays as it is. Ours lose their underscores, unless that makes two alike."""
    if (name := spaced(term.name)) != term.name and name not in names and not has_scheme(term.uri or ""):
        yield Triple(node, _SPELLING, Literal(term.name))
        term = term._replace(name=name)
    if not (term.alt_names or term.definition or term.labels):
        yield Triple(node, properties["pref"], text(term.name, language))
        return
    for kind, tag, words in all_labels(term, language):
        yield Triple(node, properties.get(kind, LABELS["alt"]), text(words, tag))


def text(words: str, language: str) -> Literal:
    return tagged(prose(words), language)


def tagged(words: str, tag: str) -> Literal:
    try:
        return Literal(words, language=tag or None)
    except ValueError:  # Such as en_US, or well formed in its parts but not in their order.
        mended = language_tag(tag) or ""
        return tagged(words, mended if mended != tag else tag.rpartition("-")[0])


class TermDescriptions:
    """The nodes of an is-a taxonomy, and all that SKOS and OWL say of them alike."""

    def __init__(self, taxonomy: Taxonomy, options: WriteOptions, labels: Mapping[str, NamedNode]) -> None:
        self.taxonomy, self.options, self.labels = taxonomy, options, labels
        self.language = language_of(taxonomy)
        self.names = {term.name for term in taxonomy.terms}
        retired = Taxonomy(terms=tuple(each.term for each in taxonomy.deprecated))
        self.node = nodes(term_iris(taxonomy) | term_iris(retired), options)
        self.related = adjacency(sorted({*taxonomy.related, *(pair[::-1] for pair in taxonomy.related)}))
        self.rejected = adjacency(edge[:2] for edge in rejected_edges(taxonomy) if options.scores)

    def about(self, term: Term) -> Iterator[Triple]:
        node, base = self.node[term.id], self.options.base or PLACEHOLDER_BASE
        yield from label_triples(node, term, self.language, self.names, self.labels)
        for notation in term.notations:
            yield Triple(node, NamedNode(SKOS + "notation"), Literal(prose(notation)))
        for kind, language, words in term.notes:
            yield Triple(node, NamedNode(SKOS + kind), text(words, language or self.language))
        for kind, uri in term.mappings:
            yield Triple(node, NamedNode(SKOS + kind), unique_node(uri, base, set()))
        for other in self.related.get(term.id, ()):
            yield Triple(node, NamedNode(SKOS + "related"), self.node[other])
        for parent in self.rejected.get(term.id, ()):
            yield Triple(node, NamedNode(OWN + "rejectedBroader"), self.node[parent])
        if term.invented:
            yield from figures(node, invented=True, source=term.source, model=term.model)

    def deprecated(self, kind: NamedNode) -> Iterator[Triple]:
        for term, successors in sorted(
            self.taxonomy.deprecated, key=lambda each: self.node[each.term.id].value
        ):
            node = self.node[term.id]
            yield Triple(node, TYPE, kind)
            yield from self.about(term)
            yield Triple(node, NamedNode(OWL + "deprecated"), Literal(True))
            for id in successors:
                yield Triple(node, NamedNode(DCTERMS + "isReplacedBy"), self.node[id])


def figures(node: NamedNode, **values: float | str | None) -> Iterator[Triple]:
    """Properties of our own. Decimals, because Turtle tools cut doubles short."""
    for key, value in values.items():
        if isinstance(value, str | int):
            yield Triple(
                node, NamedNode(OWN + key), Literal(prose(value) if isinstance(value, str) else value)
            )
        elif value is not None and math.isfinite(value):
            yield Triple(node, NamedNode(OWN + key), Literal(f"{value:.4f}", datatype=_DECIMAL))
