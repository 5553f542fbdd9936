"""A taxonomy from an RDF graph. What has no place in the model stays in the copy of the source."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from taxograph.errors import InputError, plural, some
from taxograph.model import DeprecatedTerm, Related, Taxonomy, Term
from taxograph.model.graph import adjacency, reachable
from taxograph.model.iris import PLACEHOLDER_BASE, term_iris
from taxograph.model.labels import language_tag, prose
from taxograph.model.namespaces import DCTERMS, OWL, OWN, RDF, RDFS, SKOS
from taxograph.model.quality import redundant
from taxograph.model.source_graph import (
    ARTIFACT,
    DETAIL_FIELDS,
    OBO,
    OBO_TERMS,
    SourceGraph,
    detail,
    local_iri,
    term_content,
)
from taxograph.progress import note
from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.options import ReadOptions
from taxograph.read.rdf.hierarchy import RdfHierarchy, Typed, find_hierarchy, links, top_concepts
from taxograph.read.rdf.naming import choose_language, concept_labels, named_terms, report_fallback_names
from taxograph.read.rdf.parse import Graph, RdfText, parse_rdf

_TITLES = (DCTERMS + "title", "http://purl.org/dc/elements/1.1/title", RDFS + "label", SKOS + "prefLabel")
_REPLACED_BY = (DCTERMS + "isReplacedBy", OBO + "replacedBy", OBO_TERMS + "IAO_0100001")


def read_vocabulary(builder: TaxonomyBuilder, source: RdfText, options: ReadOptions) -> Taxonomy:
    base = options.base or PLACEHOLDER_BASE
    graph = parse_rdf(source, builder.name, base)
    instances = adjacency((row[1], row[0]) for row in graph.get(RDF + "type", ()))
    typed = {kind: set(nodes) for kind, nodes in instances.items()}
    hierarchy = find_hierarchy(graph, typed)
    if not hierarchy.concepts:
        raise InputError(
            f"{builder.name} holds no SKOS concept and no OWL or RDFS class; check that it is a vocabulary"
        )
    schemes = typed.get(SKOS + "ConceptScheme" if hierarchy.is_skos else OWL + "Ontology", set())
    scheme, members = _choose_scheme(builder, graph, schemes, hierarchy, options.scheme)
    ids, deprecated = _add_terms(builder, graph, typed, members, hierarchy.is_skos, options.language)
    builder.links = dict.fromkeys(pairs := _pairs(hierarchy.links, ids))
    for pair in redundant(pairs) if hierarchy.is_transitive else ():
        del builder.links[pair]
    builder.tops.update(ids[top] for top, _ in top_concepts(graph) if top in ids)
    _describe(builder, graph, scheme)
    taxonomy = builder.finish(options.root)

    both_ways = _pairs(links(graph, [SKOS + "related"], [SKOS + "related"]), ids)
    related = [Related(*pair) for pair in both_ways if pair[0] < pair[1]]
    iris = term_iris(taxonomy)
    concepts = [(node, iris[id], term_content(taxonomy.terms[id])) for node, id in ids.items()]
    excluded = sorted((hierarchy.concepts | schemes) - members - {scheme}) if options.scheme else []
    origin = source.text, source.syntax.media_type, base, hierarchy.is_skos, scheme
    copy = SourceGraph(*origin, concepts, list(builder.links), related, excluded).pack()
    return replace(taxonomy, related=tuple(related), deprecated=deprecated, artifacts={ARTIFACT: copy})


def _pairs(found: set[tuple[str, str]], ids: Mapping[str, int]) -> list[tuple[int, int]]:
    return sorted([(ids[first], ids[second]) for first, second in found if first in ids and second in ids])


def _add_terms(
    builder: TaxonomyBuilder,
    graph: Graph,
    typed: Typed,
    members: set[str],
    is_skos: bool,
    language: str | None,
) -> tuple[dict[str, int], tuple[DeprecatedTerm, ...]]:
    """The ids of the current concepts, and the deprecated ones."""
    retired = _deprecated(graph, typed) & members
    labels = concept_labels(graph, members, is_skos)
    current = {concept: own for concept, own in labels.items() if concept not in retired}
    builder.language = language_tag(language or "") or choose_language(current)
    terms, fallbacks = named_terms(graph, current, builder.language)
    report_fallback_names(builder, fallbacks)
    ids = {concept: term.id for concept, term in terms.items()}
    terms |= named_terms(graph, {each: labels[each] for each in sorted(retired)}, builder.language, len(ids))[
        0
    ]
    _add_details(terms, graph, builder.language)
    builder.terms = [terms[concept] for concept in ids]
    if retired:
        note(f"{builder.name}: {plural(len(retired), 'deprecated concept')} kept outside the hierarchy.")
    successors = adjacency(sorted((old, ids[new]) for old, new in links(graph, _REPLACED_BY) if new in ids))
    return ids, tuple(
        DeprecatedTerm(t, tuple(successors.get(c, ()))) for c, t in terms.items() if c in retired
    )


def _add_details(terms: dict[str, Term], graph: Graph, language: str) -> None:
    """Notations, notes and mappings, and what our own exports say of an invented term."""
    found: dict[str, dict[str, set[Any]]] = {}
    for key, field in DETAIL_FIELDS.items():
        for concept, value, tag in graph.get(key, ()):
            if concept in terms and (item := detail(key, value, tag, language)):
                found.setdefault(concept, {}).setdefault(field, set()).add(item)
    for concept, fields in found.items():
        changes: dict[str, Any] = {field: tuple(sorted(items)) for field, items in fields.items()}
        terms[concept] = terms[concept]._replace(**changes)
    source, model = (
        {row[0]: prose(row[1]) for row in graph.get(OWN + key, ())} for key in ("source", "model")
    )
    for node in _flagged(graph, OWN + "invented") & terms.keys():
        terms[node] = terms[node]._replace(invented=True, source=source.get(node), model=model.get(node))


def _flagged(graph: Graph, key: str) -> set[str]:
    return {node for node, value, _ in graph.get(key, ()) if value.strip().lower() in ("true", "1")}


def _deprecated(graph: Graph, typed: Typed) -> set[str]:
    below = {row[0] for row in graph.get(RDFS + "subClassOf", ()) if row[1] == OWL + "DeprecatedClass"}
    return _flagged(graph, OWL + "deprecated") | typed.get(OWL + "DeprecatedClass", set()) | below


def _choose_scheme(
    builder: TaxonomyBuilder, graph: Graph, schemes: set[str], hierarchy: RdfHierarchy, wanted: str | None
) -> tuple[str | None, set[str]]:
    concepts = hierarchy.concepts
    if wanted is None:
        if len(schemes) > 1:
            note(f"{builder.name} has {len(schemes):,} schemes, and all are imported; --scheme picks one.")
        return next(iter(schemes)) if len(schemes) == 1 else None, concepts
    held = {link for link in links(graph, [SKOS + "inScheme"]) | top_concepts(graph) if link[0] in concepts}
    used = {scheme for _, scheme in held}
    titles = [(prose(row[1]), row[0]) for key in _TITLES for row in graph.get(key, ()) if row[0] in used]
    names = [*titles, *((local, scheme) for scheme in used for local in (scheme, local_iri(scheme)))]
    chosen = sorted({scheme for name, scheme in names if name.casefold() == wanted.casefold()})
    if len(chosen) != 1:
        choices = some(map(local_iri, chosen or sorted(used)), 20) or "none"
        raise InputError(f"{builder.name} has no single scheme {wanted!r}; those with concepts: {choices}")
    placed = {concept for concept, _ in held}
    # Many files name the scheme of their top concepts only.
    below = adjacency((parent, child) for child, parent in hierarchy.links if child not in placed)
    members = concepts & reachable(below, *(concept for concept, scheme in held if scheme == chosen[0]))
    builder.left_out["concepts of other schemes"] = len(concepts - members)
    return chosen[0], members


def _describe(builder: TaxonomyBuilder, graph: Graph, scheme: str | None) -> None:
    """Keeps the scheme's IRI and title, for exports of any kind."""
    if scheme is None:
        return
    if not scheme.startswith("_:"):
        builder.params["scheme"] = local_iri(scheme)
    titles = [row for key in _TITLES for row in graph.get(key, ()) if row[0] == scheme and prose(row[1])]
    if titles:
        title = min(titles, key=lambda row: language_tag(row[2] or "") != builder.language)[1]
        builder.params["title"] = prose(title)
