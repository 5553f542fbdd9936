"""Ways to look at a taxonomy: an outline, rows, a networkx graph, a notebook's display."""

from collections.abc import Iterator
from html import escape
from typing import Any, NamedTuple

from taxograph.errors import TaxographError
from taxograph.model.graph import depths
from taxograph.model.hierarchy import Hierarchy
from taxograph.model.names import fold
from taxograph.model.rows import Edge

NOTEBOOK_LINES = 400


class Line(NamedTuple):
    level: int
    last: bool  # Among its siblings.
    name: str
    note: str = ""
    cut: bool = False  # Whether nodes were left out here.
    node: str | int | None = None  # A topic's key or a term's id.


def ordered(taxonomy: Hierarchy) -> dict[Any, list[Any]]:
    """Each node's children (topic keys or term ids), largest first. The top ones are under None."""
    if taxonomy.topics:
        below: dict[Any, list[Any]] = {None: []}
        for topic in sorted(taxonomy.topics, key=lambda topic: (-topic.size, topic.key)):
            if topic.parent is not None:
                below.setdefault(topic.parent if topic.depth > 1 else None, []).append(topic.key)
        return below
    # Counting along first parents only keeps this linear, however many paths there are.
    weight = dict.fromkeys(taxonomy.term, 1)
    for node in reversed(depths(edge[:2] for edge in taxonomy.edges)):
        if node in taxonomy.parents:
            weight[min(taxonomy.parents[node])] += weight[node]
    below = {None: []}
    for term in sorted(
        taxonomy.terms, key=lambda t: (t.id != taxonomy.root, -weight[t.id], fold(t.name), t.id)
    ):
        above: Any = taxonomy.parents.get(term.id) or [None]
        for parent in above:
            below.setdefault(parent, []).append(term.id)
    return below


def top_terms(taxonomy: Hierarchy, key: str, count: int) -> list[str]:
    return [taxonomy.term[member.term].name for member in taxonomy.topic_terms[key][:count]]


def runners_up(taxonomy: Hierarchy) -> dict[int, list[Edge]]:
    """By child, best first."""
    present = {edge[:2] for edge in taxonomy.edges}
    others: dict[int, list[Edge]] = {}
    for edge in sorted(taxonomy.candidates, key=lambda edge: -(edge.score or 0.0)):
        if edge.status != "rejected" and edge[:2] not in present:
            others.setdefault(edge.child, []).append(edge)
    return others


def proposed_keys(taxonomy: Hierarchy) -> dict[str, str]:
    """The batch of each topic that an update proposed, and that nobody has accepted or moved since."""
    made = ((each["key"], edit) for edit in taxonomy.edits for each in edit.get("made", ()) if "key" in each)
    batches = {key: edit["batch"] for key, edit in made if edit["action"] == "update"}
    return {t.key: batches[t.key] for t in taxonomy.topics if t.key in batches and t.status == "proposed"}


def outline(
    taxonomy: Hierarchy,
    *,
    depth: int | None = None,
    width: int | None = None,
    under: str | None = None,
    terms: int = 5,
    lines: int | None = None,
) -> Iterator[Line]:
    """The tree, top down. A node with several parents is opened under the first only.

    `depth` and `width` limit the levels and the children of a node. With `lines`, those not given are
    chosen so that about that many lines result.
    """
    below = ordered(taxonomy)
    if under is not None:
        start = taxonomy.find_topic(under).key if taxonomy.topics else taxonomy.find_term(under).id
        if not taxonomy.topics or taxonomy.topic[str(start)].parent is not None:
            below[None] = [start]
    if lines is not None:
        depth, width = _fitting(below, depth, width, lines)
    for level, last, node, more, repeated in _walk(below, depth, width):
        if node is None:
            yield Line(level, last, "", f"... and {more:,} more", cut=True)
            continue
        name, notes = _caption(taxonomy, node, terms)
        if more:
            notes.append("(opened above)" if repeated else f"(+{more:,} below)")
        yield Line(level, last, name, "  ".join(notes), cut=bool(more) and not repeated, node=node)


def _caption(taxonomy: Hierarchy, node: Any, terms: int) -> tuple[str, list[str]]:
    if not taxonomy.topics:
        return taxonomy.term[node].name, []
    topic = taxonomy.topic[node]
    plain = topic.key == fold(topic.name).replace(" ", "-")  # Then the key says nothing new.
    notes = ["" if plain else f"[{topic.key}]", f"{topic.size:,} docs" if topic.size else ""]
    return topic.name, list(filter(None, [*notes, ", ".join(top_terms(taxonomy, node, terms))]))


def _walk(
    below: dict[Any, list[Any]], depth: int | None, width: int | None
) -> Iterator[tuple[int, bool, Any, int, bool]]:
    """Level, whether last, node (None for those cut off), how many are not shown, whether seen before."""

    def entries(parent: Any, level: int) -> list[tuple[int, bool, Any, int]]:
        nodes = below[parent]
        shown = nodes if width is None or len(nodes) <= width + 1 else [*nodes[:width], None]
        cut = len(nodes) - len(shown) + 1
        return [(level, at == 0, node, cut) for at, node in enumerate(reversed(shown))]

    waiting, opened = entries(None, 0), set()
    while waiting:
        level, last, node, cut = waiting.pop()
        if node is None:
            yield level, last, None, cut, False
        elif node not in below or node in opened or level + 1 == depth:
            yield level, last, node, len(below.get(node, ())), node in opened
        else:
            opened.add(node)
            waiting += entries(node, level + 1)
            yield level, last, node, 0, False


def _fitting(
    below: dict[Any, list[Any]], depth: int | None, width: int | None, lines: int
) -> tuple[int | None, int | None]:
    for most_levels, most_children in (None, None), (None, 25), (50, 25), (4, 15), (3, 12), (3, 6), (2, 15):
        limits = depth or most_levels, width or most_children
        if all(count < lines for count, _ in enumerate(_walk(below, *limits))):
            return limits
    return depth or 2, width or max(2, int(lines**0.5) - 1)


def rows(taxonomy: Hierarchy) -> list[dict[str, Any]]:
    """For a data frame: a row for each topic, or for each edge and each term without a parent."""
    if taxonomy.topics:
        return [
            {
                **{field: getattr(topic, field) for field in topic._fields if field != "cells"},
                "terms": top_terms(taxonomy, topic.key, 10),
            }
            for topic in taxonomy.topics
        ]
    table = [
        {
            **edge._asdict(),
            "child": taxonomy.term[edge.child].name,
            "parent": taxonomy.term[edge.parent].name,
            "evidence": list(edge.evidence),
            "child_id": edge.child,
            "parent_id": edge.parent,
        }
        for edge in taxonomy.edges
    ]
    empty = dict.fromkeys(("child", "parent", "score", "source", "support", "evidence", "status", "model"))
    tops = (term for term in taxonomy.terms if term.id not in taxonomy.parents)
    return table + [{**empty, "child": term.name, "child_id": term.id, "parent_id": None} for term in tops]


def to_networkx(taxonomy: Hierarchy) -> Any:
    """A `DiGraph` whose edges run from child to parent.

    Nodes are topic keys, or term names; terms that share a name are told apart as `name #id`.
    """
    try:
        import networkx
    except ImportError as error:
        raise TaxographError("networkx is not installed; pip install 'taxograph[networkx]'") from error

    graph = networkx.DiGraph()
    if taxonomy.topics:
        graph.add_nodes_from((row["key"], row) for row in rows(taxonomy))
        links = (topic for topic in taxonomy.topics if topic.parent is not None)
        graph.add_edges_from((t.key, t.parent, {"score": t.score, "status": t.status}) for t in links)
        return graph
    ids: dict[str, set[int]] = {}
    for term in taxonomy.terms:
        ids.setdefault(term.name, set()).add(term.id)
    node = {t.id: t.name if len(ids[t.name]) == 1 else f"{t.name} #{t.id}" for t in taxonomy.terms}
    graph.add_nodes_from((node[term.id], term._asdict()) for term in taxonomy.terms)
    for edge in taxonomy.edges:
        graph.add_edge(
            node[edge.child], node[edge.parent], **dict(zip(edge._fields[2:], edge[2:], strict=True))
        )
    return graph


def notebook_html(taxonomy: Hierarchy) -> str:
    """Nested `details` elements, which need no script and so show in any notebook viewer."""
    lines = list(outline(taxonomy, lines=NOTEBOOK_LINES))
    parts = [f'<div style="line-height:1.6"><b>{escape(repr(taxonomy)[1:-1])}</b>']
    for line, following in zip(lines, [*lines[1:], Line(0, True, "")], strict=False):
        text = f'{escape(line.name)} <span style="opacity:.6">{escape(line.note)}</span>'
        if following.level > line.level:
            opened = " open" if line.level == 0 and not taxonomy.topics else ""
            parts.append(f'<details{opened} style="margin-left:1.2em"><summary>{text}</summary>')
        else:
            parts.append(f'<div style="margin-left:2.2em">{text}</div>')
            parts.append("</details>" * (line.level - following.level))
    return "".join(parts) + "</div>"
