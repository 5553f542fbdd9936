"""Places new terms in a finished taxonomy."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from taxograph.errors import InputError
from taxograph.induce.hypernyms.phrases import parse
from taxograph.induce.hypernyms.protocol import ParentScorer, ScoredParent, ScoringRequest
from taxograph.induce.hypernyms.ranked import run_scorer
from taxograph.model import Taxonomy
from taxograph.model.graph import adjacency
from taxograph.terms.languages import UNKNOWN, primary

TERMS_PER_TOPIC = 20  # Enough to show what a topic is about.


class Suggestion(NamedTuple):
    name: str
    score: float
    id: int | str  # A term's id or a topic's key, since names need not be unique.
    source: str = "ranker"
    model: str | None = None  # The language model behind the source.
    evidence: tuple[str, ...] = ()


class Placement(NamedTuple):
    term: str
    parents: tuple[Suggestion, ...]  # Best first.
    known: bool  # The taxonomy has it or a variant already, so `parents` are the ones it has there.


class _Nodes(NamedTuple):
    names: list[str]
    ids: list[int | str]  # Of the first nodes, those that can be suggested.
    pairs: list[tuple[int, int]]
    definitions: dict[int, str]


def language_of(taxonomy: Taxonomy) -> str:
    language = primary(taxonomy.provenance.language)
    return "en" if language == UNKNOWN else language


def place_terms(
    taxonomy: Taxonomy,
    names: Sequence[str],
    definitions: Mapping[str, str],
    builtin: ParentScorer,
    scorer: ParentScorer | None,
    top: int,
) -> list[Placement]:
    nodes = _topic_nodes(taxonomy) if taxonomy.topics else _term_nodes(taxonomy)
    if not nodes.ids:
        raise InputError("The taxonomy is empty, so it has no parents to offer; give another")
    language, size = language_of(taxonomy), len(nodes.names)
    parsed = parse([*nodes.names, *names], language)
    old, given = parsed[:size], parsed[size:]
    row = {phrase.key: number for number, phrase in reversed(list(enumerate(old)))}
    new = {p.key: (p, name) for p, name in sorted(zip(given, names, strict=True)) if p.key not in row}
    row |= {key: number for number, key in enumerate(new, size)}
    tops = {parent for _, parent in nodes.pairs} - {child for child, _ in nodes.pairs}
    request = ScoringRequest(
        terms=nodes.names + [name for _, name in new.values()],
        phrases=old + [phrase for phrase, _ in new.values()],
        children=range(size, size + len(new)),
        eligible=size,
        root=tops.pop() if len(tops) == 1 else None,
        language=language,
        builtin=builtin,
        definitions=nodes.definitions
        | {row[key]: definitions[name] for key, (_, name) in new.items() if name in definitions},
        known=nodes.pairs,
    )
    ranked = run_scorer(scorer, request) if new else None
    present = adjacency(nodes.pairs)

    def placement(name: str, number: int) -> Placement:
        if ranked is not None and number >= size:
            found = ranked.best(number, top, among=len(nodes.ids))
        else:
            found = [ScoredParent(parent, 1.0, "taxonomy") for parent in present.get(number, ())[:top]]
        parents = (Suggestion(nodes.names[p.parent], p.score, nodes.ids[p.parent], *p[2:]) for p in found)
        return Placement(name, tuple(parents), number < size)

    return [placement(name, row[phrase.key]) for name, phrase in zip(names, given, strict=True)]


def _term_nodes(taxonomy: Taxonomy) -> _Nodes:
    terms = sorted(taxonomy.terms, key=lambda term: (term.name, term.id))
    row = {term.id: number for number, term in enumerate(terms)}
    pairs = sorted((row[edge.child], row[edge.parent]) for edge in taxonomy.edges)
    definitions = {row[term.id]: term.definition for term in terms if term.definition}
    return _Nodes([term.name for term in terms], [term.id for term in terms], pairs, definitions)


def _topic_nodes(taxonomy: Taxonomy) -> _Nodes:
    """Each topic's best terms stand as its children."""
    topics = [topic for topic in taxonomy.topics if topic.parent is not None]
    row = {topic.key: number for number, topic in enumerate(topics)}
    names = [topic.name for topic in topics]
    pairs = [(row[topic.key], row[topic.parent]) for topic in topics if topic.parent in row]
    for topic in topics:
        for member in [m for m in taxonomy.topic_terms[topic.key] if m.rank == 1][:TERMS_PER_TOPIC]:
            pairs.append((len(names), row[topic.key]))
            names.append(taxonomy.term[member.term].name)
    return _Nodes(names, list(row), pairs, {})
