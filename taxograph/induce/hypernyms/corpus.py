"""What a corpus gives: sentences that state is-a pairs, a term list, and word vectors."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from taxograph import progress
from taxograph.errors import InputError
from taxograph.induce.hypernyms.concepts import Concepts, Proposal
from taxograph.induce.hypernyms.phrases import parse
from taxograph.model import Corpus, Edge, Record, Shard
from taxograph.parallel import Runner
from taxograph.terms import mining
from taxograph.terms.hearst import DEFINITION, Pair, find_pairs, head_parts, role
from taxograph.terms.tokens import tokenize
from taxograph.terms.vocabulary import given_terms
from taxograph.terms.wordnet import load_wordnet
from taxograph.vectors.word2vec import Word2vec, train_word2vec

SENTENCES = 2  # Kept for each pair.
EXCERPT = 300
SHORT_CORPUS = 500  # In so few documents, both sides of any statement are terms.
MAX_CANDIDATES = 500_000  # Past this many possible terms, the weaker half is forgotten.
MAX_TRAINING_WORDS = 20_000_000
DEFINITION_ODDS, PATTERN_ODDS = 3.5, 2.0  # Log odds that a first sentence of each kind adds; set by hand.
MIN_ODDS = 0.1  # A pair that is stated more often the other way round still joins the shortlist.
# How a term's score for mining weighs log counts: being defined says more than being frequent.
HYPERNYM_WEIGHT, HYPONYM_WEIGHT, MAX_HYPONYM_COUNT = 2, 2.5, 3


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


def find_statements(corpus: Corpus, concepts: Concepts, runner: Runner) -> Statements:
    numbers = {phrase.key: number for number, phrase in enumerate(concepts.phrases)}
    found: Statements = {}
    parts = runner.map(shard_statements, corpus.shards(), numbers, concepts.language)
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


def shard_statements(shard: Shard, numbers: Mapping[str, int], language: str) -> Statements:
    pairs = _pairs([record.text for record in shard.read()], language)
    known = {text: numbers[key] for text, key in _keys(pairs, language).items() if key in numbers}
    found: Statements = {}
    for pair in pairs:
        # What holds of "wild dogs" need not hold of dogs, but a kind of "large animal" is an animal.
        child = known.get(pair.hyponym)
        parent = next(
            (known[part] for part in head_parts(pair.hypernym, language) if known.get(part, child) != child),
            None,
        )
        if child is not None and parent is not None:
            defines = pair.pattern == DEFINITION
            found.setdefault((child, parent), Statement()).add(
                Statement(defines, not defines, [_excerpt(pair)])
            )
    return found


def _pairs(texts: list[str], language: str) -> list[Pair]:
    """A sentence that is quoted again counts once."""
    return list(
        dict.fromkeys(pair for text in texts for pair in find_pairs(text, language, definitions=True))
    )


def _excerpt(pair: Pair) -> str:
    if len(pair.sentence) <= EXCERPT:
        return pair.sentence
    start = max(0, min(map(pair.sentence.lower().find, pair[:2])) - 40)
    return (
        "…" * (start > 0)
        + pair.sentence[start : start + EXCERPT]
        + "…" * (start + EXCERPT < len(pair.sentence))
    )


@dataclass
class TermCandidate:
    """What the corpus shows of a possible term."""

    name: str
    documents: int = 0
    as_hypernym: int = 0  # Sentences that name a kind of it.
    as_hyponym: int = 0  # Sentences that say what it is a kind of.
    technical: bool = False  # Not a word of everyday language.
    everyday: int = 0  # How common it is in general text, or the adjective that it starts with.

    def termhood(self) -> float:
        if not (self.as_hypernym > 1 or self.as_hyponym or self.technical):
            return -math.inf
        stated = HYPERNYM_WEIGHT * math.log1p(self.as_hypernym)
        stated += HYPONYM_WEIGHT * math.log1p(min(self.as_hyponym, MAX_HYPONYM_COUNT))
        return math.log1p(self.documents) + stated - math.log1p(self.everyday)


def mine_terms(corpus: Corpus, language: str, count: int, runner: Runner) -> dict[str, int]:
    """Noun phrases that are frequent or take part in is-a statements, with their document counts."""
    seen: dict[str, TermCandidate] = {}

    def best(size: int) -> dict[str, TermCandidate]:
        return dict(sorted(seen.items(), key=lambda item: (-item[1].termhood(), item[0]))[:size])

    for part in progress.track(runner.map(shard_candidates, corpus.shards(), language), "mining terms"):
        for key, new in part.items():
            old = seen.setdefault(key, replace(new, documents=0, as_hypernym=0, as_hyponym=0))
            old.name = new.name if new.documents > old.documents else old.name
            old.documents += new.documents
            old.as_hypernym += new.as_hypernym
            old.as_hyponym += new.as_hyponym
        if len(seen) > MAX_CANDIDATES:
            seen = best(MAX_CANDIDATES // 2)
    terms = {each.name: each.documents for each in best(count).values() if each.termhood() > -math.inf}
    if not terms:
        raise InputError("No term recurs or is defined in the corpus; give more text, or a term list")
    return terms


def shard_candidates(shard: Shard, language: str) -> dict[str, TermCandidate]:
    texts = [record.text for record in shard.read()]
    short = shard.number == 0 and len(texts) <= SHORT_CORPUS
    seen, pairs = _frequent(texts, language, 2 if short else 3), _pairs(texts, language)
    key = _keys(pairs, language)
    for pair in pairs:
        for phrase in pair[:2] if short else pair[:1] if pair.pattern == DEFINITION else ():
            seen.setdefault(
                key[phrase], TermCandidate(_as_written(phrase, pair.sentence), 1)
            ).technical = True
    kinds = Counter(key[part] for pair in pairs for part in head_parts(pair.hypernym, language))
    mentions = Counter(key[pair.hyponym] for pair in pairs)
    return {
        each: replace(candidate, as_hypernym=kinds[each], as_hyponym=mentions[each])
        for each, candidate in seen.items()
    }


def _frequent(texts: list[str], language: str, min_count: int) -> dict[str, TermCandidate]:
    vocabulary, found = mining.mine_terms(tokenize(texts), language=language, min_count=min_count)
    documents = np.bincount(found.counts().indices, minlength=len(vocabulary)).tolist()
    seen = {}
    for name, phrase, count in zip(
        vocabulary.names, parse(vocabulary.names, language), documents, strict=True
    ):
        words = phrase.text.split()
        if language != "en":
            seen[phrase.key] = TermCandidate(name, count, technical=True)
        elif role(words[-1], language) == "noun" and role(words[0], language) != "break":
            first, usage = load_wordnet().part_of_speech(words[0]), load_wordnet().usage(words[0])
            if len(words) > 1:
                seen[phrase.key] = TermCandidate(name, count, technical=True, everyday=usage["adjective"])
            elif first not in ("adjective", "adverb"):
                seen[phrase.key] = TermCandidate(
                    name, count, technical=first is None, everyday=sum(usage.values())
                )
    return seen


def _keys(pairs: list[Pair], language: str) -> dict[str, str]:
    """The variant key of each phrase of the pairs, and of its shorter forms."""
    phrases = list({part for pair in pairs for phrase in pair[:2] for part in head_parts(phrase, language)})
    return {text: phrase.key for text, phrase in zip(phrases, parse(phrases, language), strict=True)}


def _as_written(phrase: str, sentence: str) -> str:
    match = re.search(re.escape(phrase), sentence, re.IGNORECASE)
    return match[0] if match else phrase


def corpus_vectors(corpus: Iterable[Record], concepts: Concepts, seed: int) -> np.ndarray:
    """Skip-gram vectors, trained with each listed term as one token."""
    texts, words = [], 0
    for record in corpus:
        texts.append(record.text)
        if (words := words + record.text.count(" ") + 1) > MAX_TRAINING_WORDS:
            progress.note(f"Vectors are trained on the first {len(texts):,} documents")
            break
    with progress.stage("word2vec"):
        tokens, listed = tokenize(texts), tokenize(concepts.names)
        vocabulary = given_terms(concepts.names, tokens, language=concepts.language, lemmas=True)
        vectors = train_word2vec(
            vocabulary.find(tokens).sequences(), Word2vec(skipgram=True, min_count=2), seed
        )
    keys = [" ".join(each).replace("_", " ") for each in vocabulary.find(listed).sequences()]
    return vectors.for_terms(keys)
