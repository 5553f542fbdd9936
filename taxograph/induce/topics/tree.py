"""A method's nested result becomes a taxonomy: keys, sizes, clusters, terms and documents."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from taxograph.induce.naming.protocol import Name
from taxograph.induce.naming.stored import named
from taxograph.model import ROOT_KEY, Document, Membership, Taxonomy, Term, Topic, tidy
from taxograph.model.keys import new_key
from taxograph.model.privacy import mask_personal_details

EXCERPT = 300  # Characters.


@dataclass(kw_only=True, eq=False)
class TopicNode:
    name: str = ""
    naming: Name | None = None  # All that a namer said of it.
    clusters: tuple[int, ...] = ()  # Their documents end here. A parent may have one too.
    terms: list[tuple[int, float]] = field(default_factory=list)  # Term id and score; each id in one node.
    borrowed: list[tuple[int, float]] = field(default_factory=list)  # Terms whose home is another node.
    score: float | None = None
    coherence: float | None = None
    children: list["TopicNode"] = field(default_factory=list)

    def walk(self) -> Iterator["TopicNode"]:
        """This node and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()


def to_taxonomy(root: TopicNode, terms: Iterable[Term]) -> Taxonomy:
    """The tree without documents. `terms` are those that the nodes mention."""
    top = Topic(ROOT_KEY, tidy(root.name) or "all topics", None, 0)
    return graft(Taxonomy(terms=tuple(terms), topics=(top,)), {ROOT_KEY: root})


def graft(taxonomy: Taxonomy, nodes: Mapping[str, TopicNode]) -> Taxonomy:
    """Gives each keyed topic its node's clusters, terms and descendants. A term leaves its old home."""
    topics = dict(taxonomy.topic)
    members: list[Membership] = []
    waiting = list(nodes.items())
    for key, node in waiting:  # Breadth first, so that the higher of two namesakes gets the plain key.
        if topics[key].coherence is None:
            topics[key] = topics[key]._replace(coherence=node.coherence)
        topics[key] = topics[key]._replace(cells=(*topics[key].cells, *node.clusters))
        members += [Membership(int(term), key, float(score)) for term, score in node.terms]
        members += [Membership(int(term), key, float(score), 2) for term, score in node.borrowed]
        for child in node.children:
            below = new_key(child.name, topics)
            depth = topics[key].depth + 1
            topics[below] = Topic(below, tidy(child.name), key, depth, child.score)
            if child.naming:
                topics[below] = named(topics[below], child.naming)
            waiting.append((below, child))
    moved = {member.term for member in members if member.rank == 1}
    stated = {member[:2] for member in members}
    kept = [m for m in taxonomy.memberships if m[:2] not in stated and not (m.rank == 1 and m.term in moved)]
    return replace(taxonomy, topics=tuple(topics.values()), memberships=(*kept, *members))


def owners(taxonomy: Taxonomy) -> dict[int, str]:
    """The key of the topic that holds each cluster."""
    return {cluster: topic.key for topic in taxonomy.topics for cluster in topic.cells}


def excerpt(text: str, length: int = EXCERPT) -> str:
    """The start of a document, on one line and without contact or payment details."""
    line = mask_personal_details(" ".join(text[: 8 * length].encode(errors="replace").decode().split()))
    return tidy(line if len(line) <= length else line[:length].rsplit(" ", 1)[0] + "…")


def with_documents(taxonomy: Taxonomy, documents: Sequence[Document]) -> Taxonomy:
    """The taxonomy with these documents in place of its own, and sizes to match."""
    sizes = Counter(document.topic for document in documents)
    for topic in sorted(taxonomy.topics, key=lambda topic: -topic.depth):
        if topic.parent is not None:
            sizes[topic.parent] += sizes[topic.key]
    topics = tuple(topic._replace(size=sizes[topic.key]) for topic in taxonomy.topics)
    return replace(taxonomy, topics=topics, documents=tuple(documents))
