"""Comparing RDF files through rdflib, which shares no code with our readers and writers."""

import json

import pyoxigraph
import rdflib

BASE = "https://example.org/vocabulary/"


def parsed(path, context=None):
    if context is None:
        return rdflib.Graph().parse(path, publicID=BASE)
    document = json.loads(path.read_text("utf-8")) | json.loads(context.read_text("utf-8"))
    return rdflib.Graph().parse(data=json.dumps(document), format="json-ld", publicID=BASE)


def same_statements(first, second):
    """Isomorphism. rdflib's own test takes minutes on a few thousand blank nodes."""
    return _canonical(first) == _canonical(second)


def _canonical(graph):
    def node(value):
        if isinstance(value, rdflib.BNode):
            return pyoxigraph.BlankNode(value.encode().hex())
        if isinstance(value, rdflib.URIRef):
            # rdflib lets spaces through, and drops a final "?" when it reads RDF/XML.
            return pyoxigraph.NamedNode(str(value).replace(" ", "%20").removesuffix("?"))
        return pyoxigraph.Literal(
            str(value), language=value.language, datatype=value.datatype and node(value.datatype)
        )

    dataset = pyoxigraph.Dataset(pyoxigraph.Quad(*map(node, triple)) for triple in graph)
    dataset.canonicalize(pyoxigraph.CanonicalizationAlgorithm.UNSTABLE)
    return set(dataset)
