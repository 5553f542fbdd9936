"""The concepts and links of a SKOS vocabulary, or the classes of an OWL or RDFS ontology."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from taxograph.model.graph import adjacency
from taxograph.model.namespaces import OWL, RDF, RDFS, SKOS
from taxograph.model.source_graph import BROADER, NARROWER
from taxograph.read.rdf.parse import Graph

Links = set[tuple[str, str]]  # Child, parent.
Typed = dict[str, set[str]]  # The instances of each class.


class RdfHierarchy(NamedTuple):
    is_skos: bool
    concepts: set[str]
    links: Links
    is_transitive: bool = False  # Then the links lead to all ancestors.


def find_hierarchy(graph: Graph, typed: Typed) -> RdfHierarchy:
    """Of a file that holds both concepts and classes, the larger."""
    return max(_skos(graph, typed), _owl(graph, typed), key=lambda each: len(each.concepts) + len(each.links))


def links(graph: Graph, up: Sequence[str], down: Sequence[str] = ()) -> Links:
    """A link's end may be written as text, as under a JSON-LD context that forgets `"@type": "@id"`."""
    found = {row[:2] for key in up for row in graph.get(key, ())}
    return found | {(row[1], row[0]) for key in down for row in graph.get(key, ())}


def top_concepts(graph: Graph) -> Links:
    """Each with its scheme."""
    return links(graph, [SKOS + "topConceptOf"], [SKOS + "hasTopConcept"])


def _skos(graph: Graph, typed: Typed) -> RdfHierarchy:
    direct = links(graph, BROADER, NARROWER)
    found = direct or links(graph, [SKOS + "broaderTransitive"], [SKOS + "narrowerTransitive"])
    touched = {end for link in found for end in link} | {top for top, _ in top_concepts(graph)}
    for kind in ("ConceptScheme", "Collection", "OrderedCollection"):
        touched -= typed.get(SKOS + kind, set())
    return RdfHierarchy(True, touched | typed.get(SKOS + "Concept", set()), found, not direct)


def _owl(graph: Graph, typed: Typed) -> RdfHierarchy:
    found = links(graph, [RDFS + "subClassOf"]) | set(_defined_parents(graph))
    found = {link for link in found if link[0] != link[1]}
    named = {end for link in found for end in link}
    named.update(*(typed.get(kind, ()) for kind in (OWL + "Class", RDFS + "Class", OWL + "DeprecatedClass")))
    classes = {node for node in named if not node.startswith(("_:", OWL)) and node != RDFS + "Resource"}
    return RdfHierarchy(False, classes, {link for link in found if link[0] in classes and link[1] in classes})


def _defined_parents(graph: Graph) -> Iterator[tuple[str, str]]:
    """A class that is defined as `Boat and (has some Sail)` is a kind of `Boat`."""
    if OWL + "intersectionOf" not in graph:
        return
    steps = (OWL + "intersectionOf", RDF + "first", RDF + "rest")
    parts = adjacency(row[:2] for key in steps for row in graph.get(key, ()) if row[1] != RDF + "nil")
    intersections = {row[0] for row in graph[OWL + "intersectionOf"]}
    equivalent = [OWL + "equivalentClass"]
    defined = links(graph, [RDFS + "subClassOf", *equivalent], equivalent)
    starts = [(child, node) for child, node in defined if node in intersections and node.startswith("_:")]
    for child, start in starts + [(node, node) for node in intersections]:
        seen, waiting = {start}, [] if child.startswith("_:") else [start]
        while waiting:
            for part in set(parts.get(waiting.pop(), ())) - seen:
                seen.add(part)
                if part.startswith("_:"):
                    waiting.append(part)
                else:
                    yield child, part
