"""A whole taxonomy, packed for the exported page.

Nodes are numbered from 1, and 0 is the top. The core is read on opening, so it has columns of only what
the tree shows. A node's details are read when it is selected, and the other names at the first search.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from taxograph.model import ROOT_KEY, Document, Edge, Taxonomy, fold
from taxograph.model.graph import adjacency
from taxograph.model.iris import term_iris
from taxograph.model.views import ordered, proposed_keys, runners_up
from taxograph.write.explorer import facts
from taxograph.write.explorer.facts import Facts, filled, rounded

EXCERPTS = 8
MENTIONS = 10
MAX_TERMS_WITH_EVIDENCE = (
    20_000  # With more terms, runners-up lose their evidence, which is half of the file.
)

Numbers = Mapping[Any, int]  # By term id or topic key; the top is None.
Links = list[tuple[Any, Any]]


class Content(NamedTuple):
    core: Facts
    details: list[Facts]  # By node.
    other_names: dict[int, list[str]]
    numbers: Numbers


def content(taxonomy: Taxonomy) -> Content:
    below = ordered(taxonomy) if taxonomy.topics else _alphabetical(taxonomy)
    # Breadth first, so that the nodes seen first have their details in the first chunk.
    nodes: list[Any] = [None]
    numbers: dict[Any, int] = {None: 0}
    children = []  # For each link: 0 if it leads to the next new node, which is short to write.
    for node in nodes:
        for child in below.get(node, ()):
            children.append(numbers.get(child, 0))
            if not children[-1]:
                numbers[child] = len(nodes)
                nodes.append(child)
    links = [(child, parent) for parent in nodes for child in below.get(parent, ())]
    packed = (_topics if taxonomy.topics else _terms)(taxonomy, numbers, links)
    # Links are grouped by parent, in order: each node's count of children says where its own are.
    packed.core.update(child=children, fanout=[len(below.get(node, ())) for node in nodes])
    return packed


def _alphabetical(taxonomy: Taxonomy) -> dict[Any, list[int]]:
    terms = sorted(taxonomy.terms, key=lambda term: (fold(term.name), term.id))
    above: Mapping[int, Any] = taxonomy.parents
    below = adjacency((parent, term.id) for term in terms for parent in above.get(term.id, [None]))
    return below | {None: sorted(below.get(None, ()), key=lambda id: id != taxonomy.root)}


def _topics(tree: Taxonomy, numbers: Numbers, links: Links) -> Content:
    topics = [tree.topic[key or ROOT_KEY] for key in numbers]
    typical = _typical_documents(tree)
    core = {
        "kind": "topics",
        "names": [topic.name for topic in topics],
        "keys": [topic.key for topic in topics],
        "new": [numbers[key] for key in proposed_keys(tree)],
        "sizes": [topic.size for topic in topics],
        **_link_columns(facts.link_of(tree.topic[child]) for child, _ in links),
    }
    details = [
        {
            **facts.topic_facts(tree, topic),
            "reference": topic.key,
            "documents": [
                {**facts.document_facts(document), "topic": numbers.get(document.topic, 0)}
                for document in typical[topic.key]
            ],
        }
        for topic in topics
    ]
    return Content(core, details, {n: each.get("terms", []) for n, each in enumerate(details)}, numbers)


def _typical_documents(tree: Taxonomy) -> dict[str, list[Document]]:
    """A parent takes its subtopics' best in turn. What fits none of them comes last."""
    best_first = sorted((d for d in tree.documents if d.excerpt), key=lambda document: -document.score)
    own = adjacency((document.topic, document) for document in best_first)
    typical: dict[str, list[Document]] = {}
    for topic in sorted(tree.topics, key=lambda topic: -topic.depth):
        below = sorted(tree.subtopics.get(topic.key, ()), key=lambda key: -tree.topic[key].size)
        in_turn = filter(None, chain.from_iterable(zip_longest(*(typical[key] for key in below))))
        typical[topic.key] = list(islice(chain(in_turn, own.get(topic.key, ())), EXCERPTS))
    return typical


def _terms(taxonomy: Taxonomy, numbers: Numbers, links: Links) -> Content:
    terms = [taxonomy.term[id] for id in numbers if id is not None]
    edge = {edge[:2]: edge for edge in taxonomy.edges}
    tops = (term for term in terms if term.id not in taxonomy.parents)
    core = {
        "kind": "terms",
        "names": ["", *(term.name for term in terms)],
        "invented": [numbers[term.id] for term in terms if term.invented],
        "confirmed": [numbers[t.id] for t in tops if t.status == "accepted" or t.id == taxonomy.root],
        **_link_columns(edge.get(link) for link in links),
    }
    iris, others, mentions = term_iris(taxonomy), runners_up(taxonomy), _mentions(taxonomy)
    rejected = adjacency((e.child, e) for e in taxonomy.candidates if e.status == "rejected")
    related = adjacency(pair for link in taxonomy.related for pair in (link[:2], link[1::-1]))

    def packed(edges: Iterable[Edge], whole: bool = True) -> list[Any]:
        return [[numbers[e.parent], rounded(e.score), facts.edge_facts(e) if whole else {}] for e in edges]

    details = [
        facts.term_facts(term)
        | filled(
            reference=iris[term.id],
            edges=packed(edge[term.id, parent] for parent in taxonomy.parents.get(term.id, ())),
            candidates=packed(others.get(term.id, ()), whole=len(terms) <= MAX_TERMS_WITH_EVIDENCE),
            refused=packed(rejected.get(term.id, ())),
            related=[numbers[id] for id in dict.fromkeys(related.get(term.id, ())) if id in numbers],
            mentions=[{"name": name, "count": count} for name, count in mentions.get(term.id, ())],
        )
        for term in terms
    ]
    names = {numbers[term.id]: found for term in terms if (found := facts.other_names(term))}
    return Content(core, [{}, *details], names, numbers)


def _mentions(taxonomy: Taxonomy) -> dict[int, list[tuple[str, int]]]:
    """For each term, the documents that mention it most."""
    counts: dict[int, Counter[str]] = {}
    for document in taxonomy.mentions:
        for term, count in zip(document.terms, document.counts, strict=True):
            counts.setdefault(term, Counter())[document.name] += count
    return {term: documents.most_common(MENTIONS) for term, documents in counts.items()}


def _link_columns(links: Iterable[Any]) -> Facts:
    rows = list(links)
    scores = [link and rounded(link.score) for link in rows]
    thousandths = [score and round(1000 * score) for score in scores]
    return {
        "score": thousandths if any(score is not None for score in scores) else [],
        "accepted": [n for n, link in enumerate(rows) if link and link.status == "accepted"],
    }
