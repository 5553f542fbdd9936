"""An export as an rdflib graph."""

from functools import cache
from typing import Any

import pyoxigraph
from rdflib import BNode, Graph, Literal, URIRef

from taxograph.errors import InputError
from taxograph.model.namespaces import XSD
from taxograph.write.rdf import Export


def rdflib_graph(export: Export) -> Graph:
    @cache
    def resource(node: Any) -> URIRef | BNode:
        if isinstance(node, pyoxigraph.Triple):
            raise InputError("rdflib cannot hold a quoted statement; export the vocabulary as .ttl")
        return URIRef(node.value) if isinstance(node, pyoxigraph.NamedNode) else BNode()

    def value(node: Any) -> URIRef | BNode | Literal:
        if not isinstance(node, pyoxigraph.Literal):
            return resource(node)
        if node.language or node.datatype.value == XSD + "string":
            return Literal(node.value, lang=node.language)
        return Literal(node.value, datatype=resource(node.datatype))

    graph = Graph()
    for prefix, space in export.prefixes.items():
        graph.bind(prefix, space, replace=True)
    for triple in export.triples:
        graph.add((resource(triple.subject), resource(triple.predicate), value(triple.object)))
    return graph
