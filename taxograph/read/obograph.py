"""OBO Graph JSON: classes, `is_a`, synonyms and definitions."""

from typing import Any

from taxograph.errors import InputError
from taxograph.model import Label
from taxograph.model.iris import escaped
from taxograph.model.labels import prose
from taxograph.read.builder import TaxonomyBuilder

_IS_A = ("is_a", "subClassOf", "rdfs:subClassOf", "http://www.w3.org/2000/01/rdf-schema#subClassOf")
_THING = "http://www.w3.org/2002/07/owl#Thing"


def is_obograph(value: Any) -> bool:
    graphs = value.get("graphs") if isinstance(value, dict) else None
    return isinstance(graphs, list) and any(isinstance(graph, dict) and "nodes" in graph for graph in graphs)


def read_obograph(builder: TaxonomyBuilder, value: Any) -> None:
    try:
        graphs = value["graphs"]
        obsolete = _add_classes(builder, [node for graph in graphs for node in graph.get("nodes") or ()])
        for edge in (edge for graph in graphs for edge in graph.get("edges") or ()):
            ends = edge["sub"], edge["obj"]
            if edge["pred"] not in _IS_A:
                builder.left_out["relationships other than is_a"] += 1
            elif not obsolete.isdisjoint(ends):
                builder.left_out["links to obsolete terms"] += 1
            elif ends[1] != _THING:
                builder.link(*(_add(builder, {"id": end}) for end in ends))
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(
            f"{builder.name} is not valid OBO Graph JSON: a node needs an id, and an edge a sub, pred and obj"
        ) from error
    builder.params["reading"] = {"layout": "obograph", "description": "OBO Graph JSON"}


def _add_classes(builder: TaxonomyBuilder, nodes: list[Any]) -> set[str]:
    """Returns the ids of the obsolete ones."""
    obsolete = {node["id"] for node in nodes if (node.get("meta") or {}).get("deprecated")}
    builder.left_out["obsolete terms"] = len(obsolete)
    # A node without a label is added only if an edge needs it.
    for node in (node for node in nodes if node["id"] not in obsolete and node.get("lbl")):
        if node.get("type", "CLASS") == "CLASS":
            _add(builder, node)
        else:
            builder.left_out["properties and individuals"] += 1
    return obsolete


def _add(builder: TaxonomyBuilder, node: Any) -> int:
    id, meta = node["id"], node.get("meta") or {}
    if id in builder.ids:
        return builder.ids[id]
    # Only an exact synonym names the same concept; the others still help a search.
    labels = [
        Label(
            "alt" if each.get("pred") == "hasExactSynonym" else "hidden",
            builder.language,
            builder.tidy(each["val"], 1),
        )
        for each in meta.get("synonyms") or ()
        if prose(each.get("val", ""))
    ]
    if definition := prose((meta.get("definition") or {}).get("val", "")):
        labels.append(Label("definition", builder.language, definition))
    name = builder.tidy(node.get("lbl") or id.rpartition("/")[2] or id, 1)
    if not node.get("lbl"):
        builder.params.setdefault("unlabelled", []).append(name)
    return builder.add(id, name, escaped(id), labels)
