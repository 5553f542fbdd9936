"""Is-a pairs that running text states: Hearst's patterns (1992), and definitions."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from taxograph.terms.definitions import MAX_SENTENCE, genus, glossary_entry
from taxograph.terms.languages import articles, primary
from taxograph.terms.noun_phrases import HEAD_FIRST, phrase_after, phrase_before, truecased
from taxograph.terms.tokens import clean, split_sentences, split_words

DEFINITION = "definition"


class Pair(NamedTuple):
    hyponym: str  # Inflected as in the text, and with a capital only as a name.
    hypernym: str
    pattern: str  # The cue, such as "and other", or `DEFINITION`.
    sentence: str


class _Cues(NamedTuple):
    examples: str  # Y cue Xs
    others: str  # Xs cue Y
    copula: str  # X cue Y
    conjunctions: str


_CUES = {
    "en": _Cues(
        r"such as|including|especially|for example|e\.g\.",
        "(?:and|or) other",
        "(?:is|was) an?(?: (?:kind|type|sort|form|branch) of)?|are (?:a )?(?:kind|type|form)s? of",
        "and or",
    ),
    "fr": _Cues(
        "tel(?:le)?s? que|y compris|notamment|en particulier",
        "(?:et|ou) (?:d')?autres",
        "est une?(?: (?:sorte|type|forme) de)?",
        "et ou",
    ),
    "it": _Cues(
        "quali|come ad esempio|tra cui|specialmente|in particolare",
        "(?:ed?|o) altr[ie]",
        "è un[oa]?(?: (?:specie|tipo|forma) di)?",
        "e ed o",
    ),
    "nl": _Cues("zoals|waaronder|vooral|met name", "(?:en|of) andere", "is een(?: soort)?", "en of"),
}
_POSSESSIVES = ("my", "your", "our", "their", "his", "its")
_ASIDE = re.compile(r" \([^()]*\)$")
EMPTY_HEAD = re.compile(
    r"\b(?:approach|aspect|case|class|collection|example|factor|family|form|group|instance|issue|kind|list|lot"
    r"|member|number|pair|part|piece|range|result|series|set|sort|term|type|variety|version|way)(?:e?s)?$"
)


def find_pairs(text: str, language: str = "en", *, definitions: bool = False) -> Iterator[Pair]:
    """Every X of a list gives a pair. A language without patterns gives none."""
    language = primary(language)
    if language not in _CUES:
        return
    cue = _cue_pattern(language, definitions)
    text = clean(text).replace("’", "'")
    entry = glossary_entry(text) if definitions and language == "en" else None
    found = (
        [Pair(entry.headword, entry.genus, DEFINITION, f"{entry.headword}: {entry.definition}")]
        if entry
        else []
    )
    for sentence in split_sentences(text) if cue.search(text) else ():
        sentence = " ".join(sentence.split())
        if len(sentence) <= MAX_SENTENCE:
            matches = cue.finditer(sentence)
            found += [Pair(*pair, sentence) for match in matches for pair in _around(match, language)]
    for pair in found:
        # One letter is an initial, as in "Dennis Ritchie: Dennis M. Ritchie".
        is_word = len(pair.hypernym.rpartition(" ")[2]) > 1
        # A cookie is no kind of "HTTP cookie".
        is_new = is_word and pair.hyponym.lower() not in head_parts(pair.hypernym.lower(), language)
        if pair.hyponym and is_new and not EMPTY_HEAD.search(pair.hypernym):
            yield pair


def head_parts(phrase: str, language: str = "en") -> list[str]:
    """The phrase with fewer and fewer modifiers."""
    words, head_first = phrase.split(), primary(language) in HEAD_FIRST
    return [" ".join(words[:size] if head_first else words[-size:]) for size in range(len(words), 0, -1)]


def known_term(phrase: str, known: Container[str], language: str = "en") -> str | None:
    """The longest part of the phrase that holds its head and is known."""
    return next((part for part in head_parts(phrase, language) if part in known), None)


@lru_cache(maxsize=8)
def _cue_pattern(language: str, definitions: bool) -> re.Pattern[str]:
    cues = _CUES[language]
    parts = [f"(?P<examples>{cues.examples})", f"(?P<others>{cues.others})"]
    if language == "en":
        parts.append(r"such (?P<inside>(?:[\w-]+ ){1,4}?)as")
    if definitions:
        parts.append(f"(?P<copula>{cues.copula})")
    return re.compile(rf"\b(?:{'|'.join(parts)})(?![\w-])".replace(" ", r"\s"), re.IGNORECASE)


def _around(match: re.Match[str], language: str) -> list[tuple[str, str, str]]:
    """(hyponym, hypernym, pattern) for one cue."""
    kind, left = match.lastgroup, match.string[: match.start()].rstrip(" ,(")
    before, after = (
        truecased(split_words(_ASIDE.sub("", left)), language),
        split_words(match.string[match.end() :].lstrip(" ,:")),
    )
    if kind == "others":
        hypernym = phrase_after(after, language)[0]
        return [(item, hypernym, match[0].lower()) for item in _list_before(before, language)]
    if kind == "copula":
        subject, start = phrase_before(before, language)
        start -= start > 0 and before[start - 1].removesuffix("'") in articles(language)
        # In "the goal of parsing is a tree", the subject is not "parsing".
        opens_clause = start == 0 or before[start - 1] in (",", ";", ":", "that")
        # "The system is a flexible package" speaks of one system, not of the kind.
        determiner = "".join(before[start : start + 1])
        is_particular = determiner in _POSSESSIVES or (
            determiner == "the" and subject.isalpha() and subject.islower()
        )
        return [(subject, genus(after, language), DEFINITION)] if opens_clause and not is_particular else []
    hypernym = phrase_before(match["inside"].split() if kind == "inside" else before, language)[0]
    pattern = "such ... as" if kind == "inside" else match[0].lower()
    return [(item, hypernym, pattern) for item in _list_after(after, language)]


def _list_after(words: list[str], language: str) -> list[str]:
    """The items up to a last "and" or "or". Commas alone make a list only if they run to a full stop."""
    conjunctions = _CUES[language].conjunctions.split()
    items: list[str] = []
    closed = False
    while (found := phrase_after(words, language))[0]:
        words = words[found[1] :]
        if words[:1] == ["of"]:  # The item is not "Internet", but "Internet of Things".
            break
        items.append(found[0])
        if words[:1] == ["("] and ")" in words:
            words = words[words.index(")") + 1 :]
        if closed or not words or words[0] in (".", ")", ";") or "etc" in words[:2]:
            return items
        comma = words[0] == ","
        closed = any(word in conjunctions for word in words[comma : comma + 1])
        if not (comma or closed):
            break
        words = words[comma + closed :]
    return items if closed else items[:1]


def _list_before(words: list[str], language: str) -> list[str]:
    items: list[str] = []
    while (found := phrase_before(words, language))[0]:
        words = words[: found[1]]
        if words and words[-1].removesuffix("'") in articles(language):
            words = words[:-1]
        # In "In Europe, cats and other pets", the opening phrase is no item.
        if not (items and len(words) == 1 and words[0] in ("in", "for", "on", "at", "today")):
            items.append(found[0])
        if words[-1:] != [","]:
            break
        words = words[:-1]
    return items[::-1]
