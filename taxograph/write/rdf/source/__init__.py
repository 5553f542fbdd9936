"""Brings the statements of an imported vocabulary up to date with its taxonomy."""

from pyoxigraph import Literal, NamedNode

from taxograph.model import Taxonomy
from taxograph.model.iris import PLACEHOLDER_BASE, resolved, slug
from taxograph.model.namespaces import DCTERMS, OWL, OWN, RDF, RDFS, SKOS, XSD
from taxograph.model.source_graph import SourceGraph, damaged
from taxograph.write.options import WriteOptions
from taxograph.write.rdf.common import language_of, text
from taxograph.write.rdf.source import concepts, hierarchy, labels
from taxograph.write.rdf.source.changes import Changes
from taxograph.write.rdf.source.graph import EditableGraph


def updated_source(source: SourceGraph, taxonomy: Taxonomy, options: WriteOptions) -> EditableGraph:
    try:
        graph, changes = EditableGraph(source), Changes(source, taxonomy)
    except (LookupError, SyntaxError, TypeError, ValueError) as error:
        raise damaged() from error
    concepts.drop_excluded(graph, source)
    if changes.is_restructured():
        style = hierarchy.link_style(graph, changes)
        hierarchy.drop_links(graph, changes, style)
        concepts.retire(graph, changes)
        concepts.declare_new(graph, changes)
        hierarchy.add_links(graph, changes, style)
    labels.update(graph, changes)
    if options.scores:
        hierarchy.add_rejections(graph, changes)
    else:
        _drop_scores(graph)
    _describe(graph, source, taxonomy, options)
    graph.tidy(changes.term)
    return graph


def _drop_scores(graph: EditableGraph) -> None:
    """Those of an earlier export of ours."""
    figures = {OWN + name for name in ("score", "size", "coherence", "frequency", "rejectedBroader")}
    for subject, key, value in graph.with_properties(figures):
        if graph.values(subject, RDF + "subject"):
            graph.drop_subject(subject)
        else:
            graph.drop(subject, key, value)


def _describe(graph: EditableGraph, source: SourceGraph, taxonomy: Taxonomy, options: WriteOptions) -> None:
    if not (options.title or options.date):
        return
    title, language = options.title_of(taxonomy), language_of(taxonomy)
    scheme = source.scheme or resolved(f"{slug(title)}-scheme", PLACEHOLDER_BASE)
    if source.scheme is None:
        graph.add(scheme, RDF + "type", SKOS + "ConceptScheme" if source.is_skos else OWL + "Ontology")
    if options.title:
        old = taxonomy.provenance.params.get("title")
        for key, value in graph.about(scheme):
            if isinstance(value, Literal) and value.value.strip() == old:
                graph.drop(scheme, key, value)
                graph.add(scheme, key, text(title, language))
        graph.add(scheme, DCTERMS + "title", text(title, language))
        graph.add(scheme, RDFS + "label", text(title, language))
    if options.date:
        for value in graph.values(scheme, DCTERMS + "modified"):
            graph.drop(scheme, DCTERMS + "modified", value)
        date = Literal(options.date.isoformat(), datatype=NamedNode(XSD + "date"))
        graph.add(scheme, DCTERMS + "modified", date)
