"""OWL class definitions that name a parent which the class has left."""

from taxograph.errors import some, warn
from taxograph.model.graph import adjacency
from taxograph.model.namespaces import OWL, RDF, RDFS
from taxograph.write.rdf.source.changes import Changes, Pair
from taxograph.write.rdf.source.graph import EditableGraph, node_of

_SUBCLASS, _INTERSECTION = RDFS + "subClassOf", OWL + "intersectionOf"


def loosen_definitions(graph: EditableGraph, changes: Changes, dropped: set[Pair]) -> None:
    """The other conditions stay, but only as necessary ones: alone, they would define a wider class."""
    # A parent that was merged is replaced in the definition, which then still holds.
    left = adjacency(p for p in sorted(dropped) if (p[0], changes.survivors.get(p[1])) not in changes.edges)
    loosened = []
    for subject, key, value in graph.with_properties({OWL + "equivalentClass", _INTERSECTION, _SUBCLASS}):
        child, start = (node_of(value), subject) if subject.startswith("_:") else (subject, node_of(value))
        parts = _conjuncts(graph, start) if child in left and start.startswith("_:") else []
        if not any(part in left[child] for part in parts):
            continue
        graph.drop(subject, key, value)
        for part in parts:
            if part not in left[child] and (child in changes.term or part.startswith("_:")):
                graph.add(child, _SUBCLASS, part)
        if key != _SUBCLASS and child in changes.term:
            loosened.append(changes.term[child].name)
    if loosened:
        warn(f"Defined through a parent that they have left, and so no longer defined: {some(loosened)}")


def _conjuncts(graph: EditableGraph, start: str) -> list[str]:
    """The members of an intersection or of its list, and of those nested in it."""
    found, waiting, seen = [], [start], {start, RDF + "nil"}
    for node in waiting:
        steps = (_INTERSECTION, RDF + "first", RDF + "rest") if node.startswith("_:") else ()
        inner = [node_of(value) for key in steps for value in graph.values(node, key)]
        waiting += [each for each in inner if each not in seen]
        seen.update(inner)
        if not inner:
            found.append(node)
    return found
