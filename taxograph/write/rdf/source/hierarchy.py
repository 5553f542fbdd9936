"""The links that were dropped or made since the import. New ones are written as the file writes its own."""

from collections import Counter
from typing import NamedTuple

from taxograph.model.graph import adjacency, reachable
from taxograph.model.namespaces import OWN, RDFS, SKOS
from taxograph.model.source_graph import BROADER, NARROWER
from taxograph.write.rdf.source.changes import Changes, Pair
from taxograph.write.rdf.source.definitions import loosen_definitions
from taxograph.write.rdf.source.graph import EditableGraph, Statement, node_of
from taxograph.write.verdicts import rejected_edges

_SUBCLASS, _RELATED = RDFS + "subClassOf", SKOS + "related"
_TRANSITIVE = SKOS + "broaderTransitive", SKOS + "narrowerTransitive"
_DOWNWARD = {*NARROWER, _TRANSITIVE[1], SKOS + "hasTopConcept"}
LINKS = {*BROADER, *NARROWER, *_TRANSITIVE, _SUBCLASS}
TOP_LINKS = SKOS + "topConceptOf", SKOS + "hasTopConcept"


def _upward(statement: Statement) -> Pair:
    subject, key, value = statement
    return (node_of(value), subject) if key in _DOWNWARD else (subject, node_of(value))


def _add(graph: EditableGraph, key: str, lower: str, upper: str) -> None:
    graph.add(*((upper, key, lower) if key in _DOWNWARD else (lower, key, upper)))


def _moved(changes: Changes) -> set[str]:
    """The concepts whose ancestors may have changed."""
    children = adjacency((parent, child) for child, parent in changes.edges | changes.old_edges)
    return reachable(children, *(child for child, _ in changes.edges ^ changes.old_edges))


class LinkStyle(NamedTuple):
    """How the file writes its links."""

    keys: list[str]  # The properties that state at least half of them.
    top_keys: list[str]
    has_closure: bool  # Whether it also lists indirect ancestors.


def link_style(graph: EditableGraph, changes: Changes) -> LinkStyle:
    counts: Counter[str] = Counter()
    has_closure = False
    for statement in graph.with_properties({*LINKS, *TOP_LINKS}):
        key = statement[1]
        if key in TOP_LINKS or _upward(statement) in changes.old_edges:
            # A new link claims none of ISO 25964's kinds.
            counts[BROADER[0] if key in BROADER else NARROWER[0] if key in NARROWER else key] += 1
        else:
            has_closure |= key in _TRANSITIVE
    usual = sorted(key for key in LINKS & counts.keys() if 2 * counts[key] >= len(changes.old_edges))
    default = [BROADER[0], NARROWER[0]] if changes.source.is_skos else [_SUBCLASS]
    return LinkStyle(usual or default, [key for key in TOP_LINKS if counts[key]], has_closure)


def drop_links(graph: EditableGraph, changes: Changes, style: LinkStyle) -> None:
    dropped, unrelated = changes.old_edges - changes.edges, changes.old_related - changes.related
    lost = {node: _lost_ancestors(changes, node) for node in _moved(changes)} if style.has_closure else {}
    for statement in graph.with_properties({*LINKS, *TOP_LINKS, _RELATED}):
        key, (lower, upper) = statement[1], _upward(statement)
        if key in TOP_LINKS:
            is_stale = lower in changes.gone or (
                lower in changes.parents and lower not in changes.old_parents
            )
        elif changes.was_concept(lower) and changes.was_concept(upper):
            pairs = unrelated if key == _RELATED else dropped
            is_lost = key in _TRANSITIVE and upper in lost.get(lower, ())
            is_stale = (lower, upper) in pairs or is_lost or lower in changes.gone or upper in changes.gone
        else:
            is_stale = False
        if is_stale:
            graph.drop(*statement)
    if not changes.source.is_skos:
        loosen_definitions(graph, changes, dropped)


def _lost_ancestors(changes: Changes, node: str) -> set[str]:
    return reachable(changes.old_parents, node) - reachable(changes.parents, node)


def add_links(graph: EditableGraph, changes: Changes, style: LinkStyle) -> None:
    for child, parent in sorted(changes.edges - changes.old_edges):
        for key in style.keys:
            _add(graph, key, child, parent)
    transitive = [key for key in style.keys if key in _TRANSITIVE]
    for node in sorted(_moved(changes) & changes.term.keys()) if transitive and style.has_closure else ():
        for ancestor in sorted(reachable(changes.parents, node) - {node}):
            for key in transitive:
                _add(graph, key, node, ancestor)
    for term, other in sorted(changes.related - changes.old_related):
        graph.add(term, _RELATED, other)
    _add_top_concepts(graph, changes, style)


def _add_top_concepts(graph: EditableGraph, changes: Changes, style: LinkStyle) -> None:
    lifted = sorted({child for child, _ in changes.old_edges - changes.edges} & changes.term.keys())
    for node in (node for node in (*lifted, *changes.new) if node not in changes.parents):
        schemes = [node_of(each) for each in graph.values(node, SKOS + "inScheme")]
        for scheme in filter(None, schemes or [changes.source.scheme or ""]):
            for key in style.top_keys:
                _add(graph, key, node, scheme)


def add_rejections(graph: EditableGraph, changes: Changes) -> None:
    key = OWN + "rejectedBroader"
    for child, parent in changes.edges - changes.old_edges:
        if parent in graph.values(child, key):
            graph.drop(child, key, parent)
    for edge in rejected_edges(changes.taxonomy):
        graph.add(changes.node[edge.child], key, changes.node[edge.parent])
