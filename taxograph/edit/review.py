"""The links that nobody has judged yet, the least certain first."""

from typing import Any, NamedTuple

from taxograph.model import Edge, Taxonomy
from taxograph.model.views import runners_up, top_terms

MAX_CHOICES = 9  # One for each digit key.


class Choice(NamedTuple):
    node: str
    name: str
    score: float | None


class Doubt(NamedTuple):
    """`node` and `parent` name the two ends in an edit, whatever they are renamed to meanwhile."""

    node: str
    parent: str | None
    name: str
    parent_name: str | None
    score: float | None
    evidence: tuple[str, ...]
    runners_up: tuple[Choice, ...]


def _by_confidence(link: Any) -> tuple[bool, float]:
    """Sorts edges or topics. A link without a score was stated, not guessed, and comes last."""
    return link.score is None, link.score or 0.0


def doubts(taxonomy: Taxonomy) -> list[Doubt]:
    return _unjudged_topics(taxonomy) if taxonomy.topics else _unjudged_terms(taxonomy)


def _unjudged_terms(taxonomy: Taxonomy) -> list[Doubt]:
    """After the edges come the terms for which no parent was good enough."""
    term, others = taxonomy.term, runners_up(taxonomy)

    def doubt(id: int, edge: Edge | None = None) -> Doubt:
        best = others.get(id, [])[:MAX_CHOICES]
        choices = tuple(Choice(f"#{e.parent}", term[e.parent].name, e.score) for e in best)
        if edge is None:
            return Doubt(f"#{id}", None, term[id].name, None, None, (), choices)
        above = term[edge.parent]
        return Doubt(f"#{id}", f"#{above.id}", term[id].name, above.name, edge.score, edge.evidence, choices)

    edges = sorted((edge for edge in taxonomy.edges if edge.status == "proposed"), key=_by_confidence)
    tops = (id for id in others if id not in taxonomy.parents and id != taxonomy.root)
    unplaced = [id for id in tops if term[id].status == "proposed" and others[id][0].source != "cycle"]
    return [doubt(edge.child, edge) for edge in edges] + [doubt(id) for id in unplaced]


def _unjudged_topics(taxonomy: Taxonomy) -> list[Doubt]:
    unjudged = (topic for topic in taxonomy.topics if topic.parent and topic.status == "proposed")
    return [
        Doubt(
            topic.key,
            topic.parent,
            topic.name,
            taxonomy.topic[str(topic.parent)].name if topic.depth > 1 else None,
            topic.score,
            (", ".join(top_terms(taxonomy, topic.key, 10)),),
            (),
        )
        for topic in sorted(unjudged, key=lambda topic: (topic.depth == 1, _by_confidence(topic)))
    ]
