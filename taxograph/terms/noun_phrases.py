"""Noun phrases without a tagger: runs of words between stop words, trimmed by what WordNet knows of them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from taxograph.terms.languages import articles, connectors, is_stop_word
from taxograph.terms.wordnet import load_wordnet

MAX_WORDS = 5
HEAD_FIRST = ("fr", "it", "es", "pt")
NOUN_ODDS = (
    5  # Inside a phrase, a word is taken for a noun unless it is so many times as often something else.
)
VERB_ODDS = 50  # An -ing word that is so seldom a noun starts a clause.


@lru_cache(maxsize=100_000)
def role(word: str, language: str) -> str:
    """Where a word can stand: as a `noun`, as a `modifier` before one, or as a `break` between phrases.

    A capital marks a name, so pass the words through `truecased`, or in lower case.
    """
    lower = word.lower()
    if not any(map(str.isalpha, word)) or (
        is_stop_word(word, language) and (len(word) < 2 or not word.isupper())
    ):
        return "break"
    if word in ("I", "e.g", "i.e") or (
        "/" in word and all(is_stop_word(part, language) for part in word.split("/"))
    ):
        return "break"
    if language != "en" or (word != lower and "-" not in word):
        return "noun"
    usage = load_wordnet().usage(lower)
    if not any(usage.values()):
        if "-" in lower and (last := lower.rpartition("-")[2]).isalpha() and word[-1].islower():
            return (
                "modifier"
                if load_wordnet().part_of_speech(last) == "adjective" or last.endswith("ed")
                else "noun"
            )
        return "modifier" if lower.endswith(("ed", "al", "able", "less")) else "noun"
    if usage["noun"] and (lower.endswith("ing") or NOUN_ODDS * usage["noun"] >= max(usage.values())):
        return "noun"
    return "modifier" if usage["adjective"] > usage["adverb"] or lower.endswith(("ed", "ing")) else "break"


def truecased(words: list[str], language: str) -> list[str]:
    """A sentence without the capitals that only its start, or a title's style, gave it."""
    if (
        len(words) > 2
        and sum(word[0].isupper() for word in words) > sum(word[0].islower() for word in words) + 1
    ):
        return [word if language == "de" else _lower_if_common(word, language) for word in words]
    return [_lower_if_common(word, language) for word in words[:1]] + words[1:]


@lru_cache(maxsize=100_000)
def _lower_if_common(word: str, language: str) -> str:
    def is_common(part: str) -> bool:
        return (
            language != "en" or is_stop_word(part, "en") or any(load_wordnet().usage(part.lower()).values())
        )

    parts = word.split("-")
    is_plain = [part.istitle() and (len(part) > 1 or is_stop_word(part, language)) for part in parts]
    return "-".join(
        p.lower() if plain and is_common(p) else p for p, plain in zip(parts, is_plain, strict=True)
    )


def noun_phrases(words: Sequence[str], language: str) -> Iterator[tuple[int, int]]:
    """The start and end of each longest phrase of a sentence."""
    start = end = 0
    for at, word in enumerate([*words, "."]):
        kind = role(word, language)
        if kind != "noun" and at == start and at and _is_noun_here(words, at, language):
            kind = "noun"
        if kind == "modifier" and end == at > start and _is_gerund(words[at : at + 2], language):
            kind = "noun"
        if kind == "noun" and not (end > start and _starts_clause(words[at : at + 2], language)):
            end = at + 1
        elif (kind != "modifier" and not _joins(words, at, language)) or (
            end > start and word.endswith(("ed", "ing"))
        ):
            if end > start:
                yield start, end
            start = end = at + 1


def is_noun_phrase(text: str, language: str) -> bool:
    words = text.split()
    return list(noun_phrases(words, language)) == [(0, len(words))] and not any(
        is_stop_word(word, language) for word in words
    )


def _is_noun_here(words: Sequence[str], at: int, language: str) -> bool:
    """Such as the "run" of "a run of"."""
    return (
        language == "en"
        and at < len(words)
        and words[at - 1] in ("a", "an", "the")
        and not is_stop_word(words[at], language)
        and (at + 1 == len(words) or role(words[at + 1], language) == "break")
        and load_wordnet().usage(words[at])["noun"] > 0
    )


def _is_gerund(words: Sequence[str], language: str) -> bool:
    """After a noun: "question answering, ..." or "disk operating system"."""
    if language != "en" or len(words) < 2 or not words[0].endswith("ing"):
        return False
    return words[1] in (",", ".", "(", ")", "and") or bool(load_wordnet().senses(" ".join(words)))


def phrase_before(words: Sequence[str], language: str) -> tuple[str, int]:
    """The noun phrase that ends `words`, and where it starts."""
    start, end = [(0, 0), *noun_phrases(words, language)][-1]
    return (" ".join(words[start:end][-MAX_WORDS:]), start) if end == len(words) else ("", len(words))


def phrase_after(words: Sequence[str], language: str) -> tuple[str, int]:
    """The noun phrase that starts `words`, and where it ends."""
    heads = (
        (a, b)
        for a, b in noun_phrases(words, language)
        if not _is_attributive(words[b - 1], language) or _is_gerund(words[b - 1 : b + 1], language)
    )
    start, end = next(heads, (0, 0))
    # It may come after an article and other modifiers: "a simple, portable language".
    before = words[bool(words) and words[0].lower().removesuffix("'") in articles(language) : start]
    if before and (before[0] in (",", "and") or not all(_is_attributive(word, language) for word in before)):
        return "", 0
    return " ".join(words[start:end][-MAX_WORDS:]), end


def _is_attributive(word: str, language: str) -> bool:
    is_adverb = language == "en" and (word.endswith("ly") or word in ("very", "most"))
    return (
        word in (",", "and")
        or word.isdigit()
        or is_adverb
        or role(word, language) == "modifier"
        or _is_adjective(word, language)
    )


def _is_adjective(word: str, language: str) -> bool:
    return language == "en" and word.islower() and load_wordnet().part_of_speech(word) == "adjective"


def _joins(words: Sequence[str], at: int, language: str) -> bool:
    """Whether this is the "de" of "pomme de terre"."""
    if language not in HEAD_FIRST or not 0 < at < len(words) - 1 or words[at] not in connectors(language):
        return False
    return role(words[at - 1], language) == role(words[at + 1], language) == "noun"


def _starts_clause(words: Sequence[str], language: str) -> bool:
    """After a noun, as in "a language supporting threads" or "the compiler supports a"."""
    if language != "en" or len(words) < 2 or not words[0].endswith(("ing", "s")) or not words[0].islower():
        return False
    usage = load_wordnet().usage(words[0])
    if words[1] in articles(language):
        return usage["verb"] > 0
    if _is_gerund(words, language):
        return False
    return words[0].endswith("ing") and words[1].isalpha() and usage["verb"] > VERB_ODDS * usage["noun"]
