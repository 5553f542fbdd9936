"""The concepts that were added, merged or removed since the import."""

import re
from collections import Counter

from pyoxigraph import Literal

from taxograph.model.namespaces import DCTERMS, OWL, OWN, RDF, RDFS, SKOS, last_part
from taxograph.model.source_graph import LABEL_KINDS, XL_KINDS, SourceGraph
from taxograph.write.rdf.source.changes import Changes
from taxograph.write.rdf.source.graph import REIFYING, EditableGraph, Statement, node_of
from taxograph.write.rdf.source.hierarchy import LINKS, TOP_LINKS

_IN_SCHEME, _TYPE = SKOS + "inScheme", RDF + "type"
# What describes the record and not the idea stays with a merged concept. The rest follows it.
_RECORD_PROPERTIES = {_TYPE, _IN_SCHEME, RDFS + "comment", OWN + "spelling", *LABEL_KINDS, *XL_KINDS}
# So do identifiers, dates and provenance, for which each publisher has properties of its own.
_ADMINISTRATIVE = re.compile(
    r"(?i)id|identifier|creat(ed|ion|or).*|contributor|modified|issued|status|version.*|isDefinedBy"
    r"|hasOBONamespace|(.*_)?date.*|.*(?-i:Date)"
)


def drop_excluded(graph: EditableGraph, source: SourceGraph) -> None:
    """Links to the other schemes stay, unless a reader would take their ends for members of this one."""
    if not (excluded := set(source.excluded)):
        return
    for statement in graph.with_properties({*LINKS, *TOP_LINKS, _IN_SCHEME}):
        if node_of(statement[2]) in excluded:
            graph.drop(*statement)
    for node in source.excluded:
        graph.drop_subject(node)


def retire(graph: EditableGraph, changes: Changes) -> None:
    """Their places in the hierarchy must have been dropped already."""
    if not changes.gone:
        return
    for node in changes.gone:
        if node not in changes.deprecated:
            graph.drop_subject(node)
            continue
        for value in graph.values(node, OWL + "deprecated"):
            graph.drop(node, OWL + "deprecated", value)
        survivor = changes.survivors.get(node)
        for key, value in graph.about(node) if survivor else ():
            if key == _IN_SCHEME:
                graph.add(str(survivor), key, value)
            elif key not in _RECORD_PROPERTIES and not _ADMINISTRATIVE.fullmatch(last_part(key)):
                _redirect(graph, (node, key, value), (str(survivor), key, value))
    for subject, key, value in graph.pointing_to(changes.gone):
        if value not in changes.deprecated and key not in REIFYING:
            graph.drop(subject, key, value)
        elif value in changes.survivors and key not in REIFYING:
            _redirect(graph, (subject, key, value), (subject, key, changes.survivors[str(value)]))
    for node, deprecated in changes.deprecated.items():
        graph.add(node, OWL + "deprecated", Literal(True))
        for id in deprecated.replaced_by:
            if id in changes.node:
                graph.add(node, DCTERMS + "isReplacedBy", changes.node[id])


def _redirect(graph: EditableGraph, old: Statement, new: Statement) -> None:
    if new[0] == new[2]:  # It linked the two that are now one.
        graph.drop(*old)
    else:
        graph.replace(old, new)


def declare_new(graph: EditableGraph, changes: Changes) -> None:
    """A new concept is typed like most others, and joins the schemes of its parents."""
    if not changes.new:
        return
    stated = [each for each in graph.with_properties({_TYPE, _IN_SCHEME}) if changes.was_concept(each[0])]
    counts = Counter(each[1:] for each in stated)
    usual = [each for each, count in counts.items() if 2 * count > len(changes.source.concepts)]
    types = [value for key, value in usual if key == _TYPE]
    depth = changes.taxonomy.term_depth
    for node in sorted(changes.new, key=lambda node: depth.get(changes.term[node].id, 0)):
        for value in types or [SKOS + "Concept" if changes.source.is_skos else OWL + "Class"]:
            graph.add(node, _TYPE, value)
        schemes = [
            each for parent in changes.parents.get(node, ()) for each in graph.values(parent, _IN_SCHEME)
        ]
        for value in schemes or [value for key, value in usual if key == _IN_SCHEME]:
            graph.add(node, _IN_SCHEME, value)
        if (term := changes.term[node]).invented:
            graph.add(node, OWN + "invented", Literal(True))
            for key, name in ("source", term.source), ("model", term.model):
                if name:
                    graph.add(node, OWN + key, Literal(name))
