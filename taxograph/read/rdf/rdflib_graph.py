"""An rdflib graph as Turtle, so that it is read like a file."""

import re
from typing import Any

from rdflib import BNode, Graph, Literal, URIRef

from taxograph.errors import InputError
from taxograph.model.iris import escaped
from taxograph.read.rdf.parse import RdfText

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"})


def graph_text(graph: Graph) -> RdfText:
    """With every named graph of a dataset. Sorted, since rdflib's order changes from run to run."""
    if not isinstance(graph, Graph):
        raise InputError(
            f"Expected a path or an rdflib Graph, and got {type(graph).__name__}; give one of those"
        )
    blank_nodes: dict[BNode, str] = {}

    def written(node: Any) -> str:
        if isinstance(node, URIRef):
            return f"<{escaped(str(node))}>"
        if isinstance(node, BNode):
            return blank_nodes.setdefault(node, f"_:b{len(blank_nodes)}")
        if not isinstance(node, Literal):
            raise InputError(f"The graph holds {node!r:.60}, which is not RDF; remove variables and formulas")
        kind = (
            f"@{node.language}" if node.language else f"^^{written(node.datatype)}" if node.datatype else ""
        )
        return f'"{str(node).translate(_ESCAPES)}"{kind}'

    statements: Any = graph.quads() if hasattr(graph, "quads") else graph
    lines = sorted(f"{written(row[0])} {written(row[1])} {written(row[2])} .\n" for row in statements)
    text = "".join(lines)
    prefixes = (
        f"@prefix {prefix}: {written(space)} .\n"
        for prefix, space in sorted(graph.namespaces())
        if re.fullmatch(r"([A-Za-z]\w*)?", prefix, re.ASCII) and f"<{space}" in text
    )
    return RdfText("".join(prefixes) + text, "turtle")
