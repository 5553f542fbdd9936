"""Term extraction: a corpus's noun phrases, ranked by termhood against general language."""

import math
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from taxograph import progress
from taxograph.errors import InputError
from taxograph.model import Corpus
from taxograph.parallel import Runner
from taxograph.terms.candidates import MAX_CHARACTERS, CorpusCounts, TermCandidate, count_candidates, term_key
from taxograph.terms.hearst import head_parts
from taxograph.terms.languages import is_stop_word
from taxograph.terms.noun_phrases import role
from taxograph.terms.singular import singular
from taxograph.terms.wordnet import load_wordnet

MAX_CANDIDATES = 500_000  # Past this many, the rarer half is forgotten.
GENERAL_WORDS = 400_000  # About the size of the text behind WordNet's sense counts.
FULL_KEYNESS = 2  # A word that is so many times as frequent as in general text is clearly the field's.
KEYNESS_WEIGHT = 1.0
UNTYPED_NAME_PENALTY = (
    1.3  # A name of which the corpus never says what it is: mostly a person, place or month.
)
SURELY_NOMINAL = 15  # Occurrences that make a word a noun, however often it is also a verb.
PHRASE_BONUS = 0.7  # In log documents: at one frequency, a phrase is likelier a term than a word is.
HYPERNYM_WEIGHT, DEFINED_BONUS = 0.6, 0.7  # Having kinds or a definition says more than being frequent.
MIN_INDEPENDENT, MIN_NOMINAL = 0.15, 0.12  # Shares of its occurrences; below them it is a modifier or a verb.
SHORTLIST_FACTOR = 4
# Everyday words take the room that the field's established terms leave, within these shares of the list.
EVERYDAY_SHARES = 0.09, 0.32
ESTABLISHED_DOCUMENTS = 10
HEAD_WEIGHT = 0.5  # Among them, for heading many other terms.
PARENT_BONUS = 1.7
CORE_SHARE = 0.15  # Of the list: the commonest terms get that bonus anyway, since users look for them.
MIN_EXPANSION_SHARE = 0.5  # An acronym joins only its usual expansion.

# Adjectives that judge, count or compare, and so make no kind of thing.
_GENERAL_ADJECTIVES = """
actual additional arbitrary available awful average bad best better broad certain clear common comparable
competitive complete comprehensive considerable consistent corresponding critical crucial current different
diverse earlier early easy effective efficient entire essential exact existing extensive extra final first
following full further future good great greater higher important improved increased initial interesting key
larger last later limited little lower main major minor modern multiple necessary new next notable novel
numerous old older original overall particular popular possible potential powerful practical present
previous prior promising proposed recent related relevant remarkable resulting rich second separate
significant similar simple single small smaller special specific strong substantial successful sufficient
suitable superior third traditional typical underlying unique useful usual whole wide
"""
_NON_CLASSIFYING = frozenset(_GENERAL_ADJECTIVES.split())


class MinedTerm(NamedTuple):
    name: str
    documents: int
    alt_names: tuple[str, ...] = ()  # Its acronym, or its expansion.
    definition: str | None = None


def extract_terms(corpus: Corpus, language: str, count: int, runner: Runner) -> list[MinedTerm]:
    """The best first."""
    counts = CorpusCounts()
    for part in progress.track(runner.map(count_candidates, corpus.shards(), language), "mining terms"):
        counts.add(part)
        if len(counts.candidates) > MAX_CANDIDATES:
            commonest = sorted(counts.candidates.items(), key=lambda item: -item[1].documents)
            counts.candidates = dict(commonest[: MAX_CANDIDATES // 2])
    if not (scores := dict(_scored(counts, language))):
        raise InputError("No term recurs or is defined in the corpus; give more text, or a term list")
    return _select(scores, counts, language, count)


def _select(
    scores: dict[MinedTerm, float], counts: CorpusCounts, language: str, count: int
) -> list[MinedTerm]:
    """Termhood decides, but for a cap on everyday words, and a bonus for a term that can get a parent."""

    def best(terms: Iterable[MinedTerm], score: Callable[[MinedTerm], float], size: int) -> list[MinedTerm]:
        # Ties go by a hash, since the alphabet would favour A to C.
        return sorted(terms, key=lambda term: (-score(term), zlib.crc32(term.name.encode())))[:size]

    def heads(term: MinedTerm) -> set[str]:
        return {
            term_key(part, language)
            for name in (term.name, *term.alt_names)
            for part in head_parts(name, language)[1:]
        }

    likely = best(scores, scores.__getitem__, SHORTLIST_FACTOR * count)
    kinds = Counter(head for term in likely for head in heads(term))
    everyday = {term for term in likely if general_count(term.name, language)}
    others = [term for term in likely if term not in everyday]
    least, most = (int(share * count) for share in EVERYDAY_SHARES)
    room = count - sum(term.documents >= ESTABLISHED_DOCUMENTS for term in others)
    kept = best(
        everyday,
        lambda term: scores[term] + HEAD_WEIGHT * math.log1p(kinds[term_key(term.name, language)]),
        max(least, min(most, room), count - len(others)),
    )
    parents = {term_key(term.name, language) for term in kept + others[: count // 2]}
    core = set(best(others, lambda term: term.documents, int(CORE_SHARE * count)))

    def with_bonus(term: MinedTerm) -> float:
        found = counts.candidates.get(term_key(term.name, language), TermCandidate())
        stated = found.hypernyms if found.definition or found.as_hyponym > 1 else set()
        return scores[term] + PARENT_BONUS * (term in core or not parents.isdisjoint(heads(term) | stated))

    return best(kept + best(others, with_bonus, count - len(kept)), scores.__getitem__, count)


def general_count(name: str, language: str) -> int:
    """How often WordNet's tagged text has this word; 0 for a phrase or a name."""
    is_word = language == "en" and name.islower() and " " not in name
    return sum(load_wordnet().usage(name).values()) if is_word else 0


def _scored(counts: CorpusCounts, language: str) -> Iterator[tuple[MinedTerm, float]]:
    other_names = _join_acronyms(counts, language)
    for key, candidate in counts.candidates.items():
        name = _spelling(candidate, language)
        if (score := termhood(name, candidate, counts.words, language, key in other_names)) is not None:
            other = (other_names[key],) if key in other_names else ()
            yield MinedTerm(name, max(1, candidate.documents), other, candidate.definition), score


def _join_acronyms(counts: CorpusCounts, language: str) -> dict[str, str]:
    """The commoner of the two takes the other's counts. Returns its other name, by its key."""
    expansions: dict[str, Counter[str]] = {}
    spelled: dict[str, Counter[str]] = {}
    for (short, long), number in counts.acronyms.items():
        expansions.setdefault(short, Counter())[key := term_key(long, language)] += number
        spelled.setdefault(key, Counter())[long] += number
    found, other_names = counts.candidates, dict[str, str]()
    for short, keys in sorted(expansions.items(), key=lambda item: -item[1].total()):
        (long_key, number), short_key = keys.most_common(1)[0], term_key(short, language)
        if number < MIN_EXPANSION_SHARE * keys.total() or {short_key, long_key} & other_names.keys():
            continue
        acronym = found.get(short_key, TermCandidate(Counter([short])))
        if _spelling(acronym, language) != short or not _is_usual(
            short, spelled[long_key], acronym, language
        ):
            continue
        expansion = found.get(long_key, TermCandidate(spelled[long_key], documents=number))
        both = (acronym, short_key), (expansion, long_key)
        (rarer, rarer_key), (commoner, key) = sorted(both, key=lambda each: each[0].documents)
        other_names[key] = _spelling(rarer, language)
        if expansion.definition and expansion.is_headword:
            commoner.definition, commoner.is_headword = expansion.definition, True
        rarer.spellings = Counter()
        commoner.add(rarer)
        found[key], other_names[rarer_key] = commoner, ""
        found.pop(rarer_key, None)
    return other_names


def _is_usual(short: str, expansions: Counter[str], acronym: TermCandidate, language: str) -> bool:
    """Two letters stand for many things, and one introduction does not settle which."""
    is_phrase = len(expansions.most_common(1)[0][0].replace("-", " ").split()) > 1
    is_settled = len(short) > 2 or expansions.total() >= min(3, acronym.documents / 20 + 1)
    return is_phrase and is_settled and not is_stop_word(short, language)


def _spelling(candidate: TermCandidate, language: str) -> str:
    """The commonest, in the singular unless the term is nearly always a plural."""
    (name, most), *_ = ranked = candidate.spellings.most_common()
    return next(
        (other for other, n in ranked if 20 * n >= most and _is_singular_of(other, name, language)), name
    )


def _is_singular_of(name: str, plural: str, language: str) -> bool:
    if language != "en" or name.split()[:-1] != plural.split()[:-1]:
        return False
    word, words = name.split()[-1], plural.split()[-1]
    return (
        not words.istitle()
        and word != words
        and (word + "s" == words or (singular(words) != words and word == singular(words)))
    )


def termhood(
    name: str, candidate: TermCandidate, corpus_words: int, language: str, is_joined: bool
) -> float | None:
    """Log document frequency, less what general language explains; None for what is no term."""
    words = name.split()
    if len(name) > MAX_CHARACTERS or (
        max(map(len, words)) == 1 and not (name.isupper() and candidate.as_hyponym)
    ):
        return None
    if not is_joined and not _is_well_formed(words, candidate, language):
        return None
    share = 1.0 if is_joined else math.sqrt((candidate.independent + 1) / (candidate.occurrences + 1))
    score = math.log((candidate.documents if len(words) == 1 else share * candidate.documents) + 0.5)
    score += HYPERNYM_WEIGHT * math.log1p(candidate.as_hypernym) + DEFINED_BONUS * bool(candidate.definition)
    if (
        language != "de"
        and name.istitle()
        and not (is_joined or candidate.as_hyponym or candidate.definition)
    ):
        score -= UNTYPED_NAME_PENALTY
    if len(words) > 1 or is_joined:
        return score + PHRASE_BONUS
    general = general_count(name, language)
    keyness = (candidate.occurrences + 1) / (corpus_words + 1) / ((general + 0.1) / GENERAL_WORDS)
    return score + KEYNESS_WEIGHT * min(0.0, math.log(keyness / FULL_KEYNESS))


def _is_well_formed(words: list[str], candidate: TermCandidate, language: str) -> bool:
    if role(words[0], language) == "break" and len(words) > 1:
        return False
    if not candidate.is_headword and any(is_stop_word(word, language) for word in (words[0], words[-1])):
        return False  # In capitals, for emphasis.
    if language != "en":
        return bool(candidate.definition) or candidate.independent >= MIN_INDEPENDENT * candidate.occurrences
    if len(words) == 1 and words[0].islower():
        usage = load_wordnet().usage(words[0])
        is_only_noun = usage["noun"] == sum(usage.values())
        least = MIN_NOMINAL * candidate.occurrences / (3 if is_only_noun else 1)
        return (
            candidate.nominal + candidate.as_hypernym + candidate.as_hyponym >= min(least, SURELY_NOMINAL)
            and usage["adjective"] <= 2 * usage["noun"]
        )
    if not candidate.is_headword and not _NON_CLASSIFYING.isdisjoint(words[:-1]):
        return False
    return candidate.is_headword or candidate.independent >= MIN_INDEPENDENT * candidate.occurrences
