"""Edge lists, spreadsheets and outlines."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

from taxograph.errors import some, warn
from taxograph.model import ROOT_KEY, Taxonomy, Term
from taxograph.model.graph import adjacency
from taxograph.model.quality import set_aside
from taxograph.model.views import top_terms
from taxograph.write.imported_table import joined, other_cells, related_ids
from taxograph.write.verdicts import rejected_edges

LISTED_TERMS = 10

_LINK_HEADINGS = "child", "parent", "score", "source", "status", "child_id", "parent_id"
_TERM_HEADINGS = *_LINK_HEADINGS, "uri", "alt_names", "definition"
_OPTIONAL_TOPIC_COLUMNS = {"description": "description", "name_source": "source", "language": "language"}


def edge_rows(taxonomy: Taxonomy) -> list[tuple[str, str]]:
    """Edges that were set aside come last, and so are set aside again on import."""
    term = taxonomy.term
    return taxonomy.pairs() + [(term[e.child].name, term[e.parent].name) for e in set_aside(taxonomy)]


def edge_list(taxonomy: Taxonomy, *, numbered: bool) -> Iterator[str]:
    """`child<TAB>parent`."""
    pairs = edge_rows(taxonomy)
    names = [concept.name for concept in taxonomy.topics or taxonomy.terms]
    linked = {name for pair in pairs for name in pair}
    if lone := [name for name in names if name not in linked]:
        warn(f"An edge list cannot hold terms without an edge: {some(lone)}. A .csv or .json file can")
    if shared := [name for name, count in Counter(names).items() if count > 1 and name in linked]:
        warn(
            f"An edge list cannot tell apart concepts with one name: {some(shared)}. A .csv or .json file can"
        )
    for number, (child, parent) in enumerate(pairs):
        yield f"{number}\t{child}\t{parent}\n" if numbered else f"{child}\t{parent}\n"


def sheet_rows(taxonomy: Taxonomy) -> Iterator[Sequence[object]]:
    """A row for each edge, and one for each concept that has no parent."""
    return _topic_rows(taxonomy) if taxonomy.topics else _term_rows(taxonomy)


def _term_rows(taxonomy: Taxonomy) -> Iterator[Sequence[object]]:
    rejected = adjacency((edge.child, taxonomy.term[edge.parent].name) for edge in rejected_edges(taxonomy))
    more = {term.id: _more_cells(term, rejected.get(term.id, [])) for term in taxonomy.terms}
    for id, others in related_ids(taxonomy).items():
        more[id]["related"] = joined(taxonomy.term[other].name for other in others)
    headings = list(dict.fromkeys(heading for cells in more.values() for heading in cells))

    def described(term: Term) -> tuple[object, ...]:
        return term.uri, joined(term.alt_names), term.definition, *map(more[term.id].get, headings)

    yield *_TERM_HEADINGS, *(f"{h} (imported)" if h in _TERM_HEADINGS else h for h in headings)
    for term in taxonomy.terms:
        if term.id not in taxonomy.parents:
            yield term.name, None, None, None, None, term.id, None, *described(term)
    for edge in (*taxonomy.edges, *set_aside(taxonomy)):
        term, parent = taxonomy.term[edge.child], taxonomy.term[edge.parent]
        link = term.name, parent.name, _rounded(edge.score), edge.source, edge.status, term.id, parent.id
        yield *link, *described(term)


def _more_cells(term: Term, rejected: list[str]) -> dict[str, object]:
    """For the columns that are written only where some term has a value."""
    cells = other_cells(term) if term.columns else {}
    cells |= {f"child ({label.language})": label.text for label in term.labels if label.kind == "pref"}
    cells |= {
        kind: "\n".join(texts) for kind, texts in adjacency((n.kind, n.text) for n in term.notes).items()
    }
    cells |= {kind: joined(iris) for kind, iris in adjacency(term.mappings).items()}
    if term.notations:
        cells["notation"] = " | ".join(term.notations)
    if term.invented:
        cells |= {"invented": "true", "name_source": term.source}
    if rejected:
        cells["rejected_parents"] = joined(rejected)
    return cells


def _topic_rows(taxonomy: Taxonomy) -> Iterator[Sequence[object]]:
    topics = [topic for topic in taxonomy.topics if topic.parent is not None]
    more = {h: f for h, f in _OPTIONAL_TOPIC_COLUMNS.items() if any(getattr(topic, f) for topic in topics)}
    yield "child", "parent", "size", "coherence", "child_id", "parent_id", "top_terms", *more
    for topic in topics:
        parent = None if topic.parent == ROOT_KEY else taxonomy.topic[str(topic.parent)]
        names, keys = (topic.name, parent and parent.name), (topic.key, parent and parent.key)
        terms = joined(top_terms(taxonomy, topic.key, LISTED_TERMS))
        others = (getattr(topic, field) for field in more.values())
        yield *names, topic.size, _rounded(topic.coherence), *keys, terms, *others


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(float(score), 4)


def outline(taxonomy: Taxonomy) -> Iterator[str]:
    """A Markdown list. A concept with several parents is written out once, and then referred to."""
    name: Mapping[Any, str]
    if taxonomy.topics:
        name = {topic.key: topic.name for topic in taxonomy.topics}
        below: dict[Any, list[Any]] = dict(taxonomy.subtopics)
    else:
        name = {term.id: term.name for term in taxonomy.terms}
        order = sorted(name, key=lambda id: (name[id].casefold(), id))
        links = ((parent, id) for id in order for parent in taxonomy.parents.get(id, [ROOT_KEY]))
        below = adjacency(links)
    uses = Counter(name.values())
    written: dict[Hashable, int] = {}
    waiting = [(key, 0) for key in reversed(below.get(ROOT_KEY, []))]
    line = 0
    while waiting:
        (key, depth), line = waiting.pop(), line + 1
        if written.setdefault(key, line) == line:
            waiting += [(child, depth + 1) for child in reversed(below.get(key, []))]
            yield f"{'  ' * depth}- {name[key]}\n"
        else:
            place = "above" if uses[name[key]] == 1 else f"line {written[key]}"
            yield f"{'  ' * depth}- {name[key]} (see {place})\n"
