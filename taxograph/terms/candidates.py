"""What a corpus shows of each noun phrase that might be one of its terms."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from taxograph.model import Shard
from taxograph.model.privacy import mask_personal_details
from taxograph.terms.acronyms import find_acronyms
from taxograph.terms.definitions import glossary_entry
from taxograph.terms.hearst import DEFINITION, Pair, find_pairs, head_parts
from taxograph.terms.languages import articles
from taxograph.terms.noun_phrases import HEAD_FIRST, noun_phrases, role, truecased
from taxograph.terms.singular import noun_lemmatizer
from taxograph.terms.tokens import clean, join_words, split_sentences, split_words, without_ending

MAX_WORDS = 4
MAX_CHARACTERS = 80
DEFINITION_CHARACTERS = 300
MIN_BOILERPLATE = 60  # Characters. A longer sentence that recurs was copied, and counts once.
SMALL_CORPUS = 500  # In so few documents, both sides of any is-a statement are candidates.
_BEFORE_NOUNS = {"of", "in", "on", "for", "with", "by", "from", "as", "each", "every", "any", "some", "this"}


@dataclass(slots=True)
class TermCandidate:
    # Inside sentences, where capitals mean something.
    spellings: Counter[str] = field(default_factory=Counter)
    documents: int = 0
    occurrences: int = 0
    independent: int = 0  # Occurrences as a whole noun phrase.
    nominal: int = 0  # Occurrences where only a noun can stand.
    as_hypernym: int = 0  # Sentences that name a kind of it.
    as_hyponym: int = 0  # Sentences that say what it is a kind of.
    hypernyms: set[str] = field(default_factory=set)  # The keys of what they say.
    definition: str | None = None
    is_headword: bool = False  # The definition is a glossary's entry for it.

    def add(self, other: "TermCandidate") -> None:
        self.spellings.update(other.spellings)
        self.hypernyms |= other.hypernyms
        for count in "documents", "occurrences", "independent", "nominal", "as_hypernym", "as_hyponym":
            setattr(self, count, getattr(self, count) + getattr(other, count))
        if other.is_headword > self.is_headword or not self.definition:
            self.definition, self.is_headword = other.definition, other.is_headword


@dataclass
class CorpusCounts:
    candidates: dict[str, TermCandidate] = field(default_factory=dict)  # By `term_key`.
    acronyms: Counter[tuple[str, str]] = field(default_factory=Counter)  # With their expansions.
    words: int = 0

    def add(self, other: "CorpusCounts") -> None:
        for key, candidate in other.candidates.items():
            if self.candidates.setdefault(key, candidate) is not candidate:
                self.candidates[key].add(candidate)
        self.acronyms.update(other.acronyms)
        self.words += other.words


def term_key(term: str, language: str) -> str:
    """The same for a term's plurals, capitals and hyphens."""
    return "".join(_word_key(word, language) for word in split_words(term))


def are_namesakes(written: str, usual: str, *, is_first: bool) -> bool:
    """Whether two spellings differ as "GAS" and "gas" do. A sentence's first word has a capital anyway."""
    if " " in written or " " in usual:
        return False
    if usual.isupper() and not written.removesuffix("s").isupper():
        return True
    return written.islower() != usual.islower() and not (is_first and written[1:] == written[1:].lower())


@lru_cache(maxsize=200_000)
def _word_key(word: str, language: str) -> str:
    if (word := without_ending(word)).isupper():  # DOS is no plural.
        return word.lower().replace("-", "")
    return "".join(map(noun_lemmatizer(language), word.lower().split("-")))


def count_candidates(shard: Shard, language: str) -> CorpusCounts:
    texts = [clean(record.text) for record in shard.read()]
    counts, seen = CorpusCounts(), defaultdict[str, TermCandidate](TermCandidate)
    read: set[str] = set()
    for text in dict.fromkeys(texts):
        counts.acronyms.update(set(find_acronyms(text)))
        keys: set[str] = set()
        for sentence in split_sentences(text):
            if len(sentence) > MIN_BOILERPLATE and sentence in read:
                continue
            read.add(sentence)
            words = truecased(written := split_words(sentence), language)
            counts.words += len(words)
            keys.update(_count_phrases(words, written, seen, language))
        for key in keys:
            seen[key].documents += 1
    stated = _count_statements(
        texts, seen, language, is_small=shard.number == 0 and len(set(texts)) <= SMALL_CORPUS
    )
    counts.candidates = {key: each for key, each in seen.items() if each.documents > 1 or key in stated}
    return counts


def _count_phrases(
    words: list[str], written: list[str], seen: dict[str, TermCandidate], language: str
) -> Iterator[str]:
    """Every part of a noun phrase that starts or ends it, or is a single noun. Yields their keys."""
    openers = {*articles(language), *_BEFORE_NOUNS}
    for start, end in noun_phrases(words, language):
        keys = [_word_key(word, language) for word in words[start:end]]
        is_nominal = start > 0 and words[start - 1].lower().removesuffix("'") in openers
        for first, last in _parts(words, start, end, language):
            candidate = seen[key := "".join(keys[first - start : last - start])]
            candidate.occurrences += 1
            candidate.independent += (first, last) == (start, end)
            candidate.nominal += is_nominal and last == end
            # What had to be truecased counts for little.
            is_sure = first > 0 and words[first:last] == written[first:last]
            candidate.spellings[" ".join(words[first:last]).removesuffix("'s")] += 10 if is_sure else 1
            yield key


def _parts(words: Sequence[str], start: int, end: int, language: str) -> Iterator[tuple[int, int]]:
    for first in range(start, end):
        for last in range(first + 1, min(end, first + MAX_WORDS) + 1):
            head, other = (first, last - 1) if language in HEAD_FIRST else (last - 1, first)
            is_whole = (first, last) == (start, end)
            if is_whole or (
                role(words[head], language) == "noun" and role(words[other], language) != "break"
            ):
                yield first, last


def _count_statements(
    texts: list[str], seen: dict[str, TermCandidate], language: str, *, is_small: bool
) -> set[str]:
    """Returns the keys that are candidates however rare they are."""
    stated = set()

    def state(term: str) -> TermCandidate:
        stated.add(key := term_key(term, language))
        seen[key].spellings[join_words(split_words(term))] += 1
        return seen[key]

    for pair in distinct_pairs(texts, language):
        child = (
            state(pair.hyponym)
            if is_small or pair.pattern == DEFINITION
            else seen[term_key(pair.hyponym, language)]
        )
        child.as_hyponym += 1
        if (
            pair.pattern == DEFINITION
            and not child.definition
            and pair.sentence.lower().find(pair.hyponym.lower()) < 5
        ):
            child.definition = _shortened(pair.sentence)
        for part in head_parts(pair.hypernym, language):
            seen[key := term_key(part, language)].as_hypernym += 1
            child.hypernyms.add(key)
        if is_small:
            state(pair.hypernym)
    for entry in filter(None, map(glossary_entry, texts)):
        defined = state(entry.headword)
        if not defined.is_headword or defined.spellings.most_common(1)[0][0] == entry.headword:
            defined.definition, defined.is_headword = _shortened(entry.definition), True
    return {key for key in stated if 0 < len(key) <= MAX_CHARACTERS}


def distinct_pairs(texts: Sequence[str], language: str) -> list[Pair]:
    """A sentence that is quoted again counts once."""
    return list(
        dict.fromkeys(pair for text in texts for pair in find_pairs(text, language, definitions=True))
    )


def _shortened(sentence: str) -> str:
    sentence = mask_personal_details(sentence)
    return sentence if len(sentence) <= DEFINITION_CHARACTERS else sentence[: DEFINITION_CHARACTERS - 1] + "…"
