"""What a corpus states about is-a pairs of listed terms, and how that counts as evidence."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from taxograph import progress
from taxograph.induce.hypernyms.concepts import Concepts, Proposal
from taxograph.model import Corpus, Edge, Shard
from taxograph.model.privacy import mask_personal_details
from taxograph.parallel import Runner
from taxograph.terms.candidates import are_namesakes, distinct_pairs, term_key
from taxograph.terms.extraction import MinedTerm
from taxograph.terms.hearst import DEFINITION, Pair, head_parts
from taxograph.terms.noun_phrases import is_noun_phrase

SENTENCES = 2  # Kept for each pair.
EXCERPT, LEAD_IN = 300, 40  # Characters.
DEFINITION_ODDS, PATTERN_ODDS = 3.5, 2.0  # Log odds that a first sentence of each kind adds; set by hand.
MIN_GLOSSARY_SHARE = 0.25  # Of the documents, that open with a definition.
MIN_LOWER_CASE_SHARE = 0.1  # Of a glossary's headwords; with fewer, it capitalises them all.
MIN_ODDS = 0.1  # A pair that is stated more often the other way round still joins the shortlist.


@dataclass
class Statement:
    """How often the corpus says that one term is a kind of another."""

    definitions: int = 0
    patterns: int = 0
    sentences: list[str] = field(default_factory=list)

    def add(self, other: "Statement") -> None:
        self.definitions += other.definitions
        self.patterns += other.patterns
        self.sentences = list(dict.fromkeys(self.sentences + other.sentences))[:SENTENCES]

    def supporting(self, edge: Edge) -> Edge:
        quotes = tuple(f"the corpus says: {sentence}" for sentence in self.sentences)
        return edge._replace(support=self.definitions + self.patterns, evidence=quotes + edge.evidence)


Statements = dict[tuple[int, int], Statement]


def find_statements(
    corpus: Corpus, concepts: Concepts, mined: Sequence[MinedTerm], runner: Runner
) -> Statements:
    language, found = concepts.language, Statements()
    numbers = {term_key(name, language): n for n, names in enumerate(concepts.spellings) for name in names}
    other_names = [(term.name, other) for term in mined for other in term.alt_names]
    numbers = {
        term_key(other, language): numbers[term_key(name, language)] for name, other in other_names
    } | numbers
    for name, other in other_names:  # An acronym is a kind of its expansion's head.
        child = numbers[term_key(name, language)]
        if not is_noun_phrase(other, language) or (parent := _head(other, numbers, child, language)) is None:
            continue
        found[child, parent] = Statement(1, 0, [f"{other} ({name})"])
    spellings = {term_key(name, language): name for term in mined for name in (*term.alt_names, term.name)}
    parts = runner.map(_shard_statements, corpus.shards(), numbers, spellings, language)
    for part in progress.track(parts, "patterns"):
        for pair, statement in part.items():
            found.setdefault(pair, Statement()).add(statement)
    return found


def log_odds(statements: Statements) -> dict[tuple[int, int], float]:
    """What the statements add to each pair. Those for the reverse pair count against it, by half."""

    def gain(child: int, parent: int) -> float:
        if said := statements.get((child, parent)):
            first = DEFINITION_ODDS if said.definitions else PATTERN_ODDS
            return first + math.log(said.definitions + said.patterns)
        return 0

    return {(a, b): max(MIN_ODDS, gain(a, b) - gain(b, a) / 2) for a, b in statements}


def with_statements(proposal: Proposal, statements: Statements) -> Proposal:
    """Edges quote their sentences, and stated pairs that were not proposed become candidates."""
    if not statements:
        return proposal
    missing = statements.keys() - {edge[:2] for edges in proposal for edge in edges}
    candidates = proposal.candidates + [Edge(*pair, source="hearst") for pair in sorted(missing)]

    def quoting(edges: list[Edge]) -> list[Edge]:
        return [statements[e[:2]].supporting(e) if e[:2] in statements else e for e in edges]

    return Proposal(quoting(proposal.edges), quoting(candidates))


def _shard_statements(
    shard: Shard, numbers: Mapping[str, int], spellings: Mapping[str, str], language: str
) -> Statements:
    found: Statements = {}
    for pair in _trusted_pairs([record.text for record in shard.read()], spellings, language):
        # What holds of "wild dogs" need not hold of dogs, but a kind of "large animal" is an animal.
        child = numbers.get(term_key(pair.hyponym, language))
        if child is not None and (parent := _head(pair.hypernym, numbers, child, language)) is not None:
            defines = pair.pattern == DEFINITION
            found.setdefault((child, parent), Statement()).add(
                Statement(defines, not defines, [_excerpt(pair)])
            )
    return found


def _trusted_pairs(texts: list[str], spellings: Mapping[str, str], language: str) -> Iterator[Pair]:
    """Without titles that look like glossary entries, and names that are spelled like a term.

    `spellings` has the corpus's usual one for each mined term's key.
    """
    pairs = distinct_pairs(texts, language)
    entries = {pair for pair in pairs if pair.sentence.startswith(f"{pair.hyponym}: ")}
    is_glossary = len(entries) > MIN_GLOSSARY_SHARE * len(texts)
    capitals_tell = sum(pair.hyponym.islower() for pair in entries) > MIN_LOWER_CASE_SHARE * len(entries)
    for pair in pairs:
        name, rest = pair.hyponym, pair.sentence.removeprefix(pair.hyponym)
        # A title defines only what it names: "Zorb: A Benchmark", but not "Dark matter: a review".
        is_named = " " not in name and rest.lower().startswith((": a ", ": an "))
        if pair in entries and not (is_glossary or is_named or name[0].islower()):
            continue
        is_first = rest != pair.sentence and (pair not in entries or (is_glossary and not capitals_tell))
        if not are_namesakes(name, spellings.get(term_key(name, language), name), is_first=is_first):
            yield pair


def _head(phrase: str, numbers: Mapping[str, int], child: int, language: str) -> int | None:
    """The longest term that holds the phrase's head."""
    heads = (numbers.get(term_key(part, language), child) for part in head_parts(phrase, language))
    return next((head for head in heads if head != child), None)


def _excerpt(pair: Pair) -> str:
    sentence = mask_personal_details(pair.sentence)
    if len(sentence) <= EXCERPT:
        return sentence
    start = max(0, min(sentence.lower().find(phrase.lower()) for phrase in pair[:2]) - LEAD_IN)
    return "…" * (start > 0) + sentence[start : start + EXCERPT] + "…" * (start + EXCERPT < len(sentence))
