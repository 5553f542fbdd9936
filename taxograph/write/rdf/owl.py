"""An is-a taxonomy as OWL classes."""

from collections.abc import Iterator

from pyoxigraph import NamedNode, Triple

from taxograph.errors import SettingsError
from taxograph.model import Taxonomy
from taxograph.model.namespaces import DCTERMS, OWL, OWN, RDFS, SKOS
from taxograph.model.source_graph import DETAIL_FIELDS
from taxograph.write.options import WriteOptions
from taxograph.write.rdf.common import LABELS, TYPE, TermDescriptions, description, scheme_node

_ANNOTATIONS = (
    *DETAIL_FIELDS,
    SKOS + "related",
    *(DCTERMS + key for key in ("title", "modified", "isReplacedBy")),
    *(OWN + key for key in ("method", "version", "corpus", "settings", "spelling")),
    *(OWN + key for key in ("invented", "source", "model", "rejectedBroader")),
)


def owl_triples(taxonomy: Taxonomy, options: WriteOptions) -> Iterator[Triple]:
    if taxonomy.topics:
        raise SettingsError(
            "A subtopic is not a kind of its parent, so topics cannot be classes; export SKOS"
        )
    terms = TermDescriptions(taxonomy, options, LABELS | {"pref": NamedNode(RDFS + "label")})
    node = terms.node
    ontology = scheme_node(taxonomy, options, node.values())
    yield Triple(ontology, TYPE, NamedNode(OWL + "Ontology"))
    yield from description(ontology, taxonomy, options)
    for annotation in (*LABELS.values(), *map(NamedNode, _ANNOTATIONS)):
        yield Triple(annotation, TYPE, NamedNode(OWL + "AnnotationProperty"))
    owl_class, subclass_of = NamedNode(OWL + "Class"), NamedNode(RDFS + "subClassOf")
    for term in sorted(taxonomy.terms, key=lambda term: node[term.id].value):
        yield Triple(node[term.id], TYPE, owl_class)
        yield from terms.about(term)
        for parent in sorted((node[id] for id in taxonomy.parents.get(term.id, ())), key=str):
            yield Triple(node[term.id], subclass_of, parent)
    yield from terms.deprecated(owl_class)
