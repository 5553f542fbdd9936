"""Reads terms of other European languages as English ones, wherever a word has an English cognate."""

import re
from collections.abc import Sequence
from functools import cache

from taxograph.induce.hypernyms.phrases import COMPOUNDING, Phrase, Words, split_compounds
from taxograph.terms.wordnet import load_wordnet

MIN_KEY = 4  # Letters. Shorter keys match by accident.
# A word's key is what is left when these spelling differences between the languages are taken off, in order.
_SPELLING_RULES = (
    ("(?:[tzc]ion[ei]?|tie)s?$", "T"),
    ("(?:it[yea]|iteit|idad)$", "I"),
    ("(?:iques?|ic[aoi]?l?s?|isch?e?|ie?k[ae]?|iche)$", "C"),
    ("ph", "f"),
    ("qu|k", "c"),
    ("[yj]", "i"),
    ("[xz]", "s"),
    ("h", ""),
    ("[cp]t", "t"),
    ("[ao]e", "e"),
    (r"(.)\1", r"\1"),
    ("[aeiou]+$", ""),
)


def _cognate_keys(words: Sequence[str]) -> list[str]:
    text = "\n".join(words)
    for pattern, replacement in _SPELLING_RULES:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    return text.split("\n")


@cache
def _english() -> dict[str, str]:
    """The most used noun, or else adjective, with each key."""
    wordnet = load_wordnet()
    uses = (3 * wordnet.uses[0].astype(int) + wordnet.uses[2]).tolist()
    words = [w for use, w in sorted(zip(uses, wordnet.words, strict=True)) if use and w.isalpha()]
    return {key: word for key, word in zip(_cognate_keys(words), words, strict=True) if len(key) >= MIN_KEY}


def as_english(phrases: Sequence[Phrase], language: str) -> Sequence[Phrase]:
    """With English cognates in place of other languages' words, so that WordNet can be looked up."""
    if language == "en":
        return phrases
    return anglicise(split_compounds(phrases) if language in COMPOUNDING else phrases)


def anglicise(phrases: Sequence[Phrase]) -> list[Phrase]:
    words = sorted({word for phrase in phrases for word in phrase.words})
    english = {word: _english().get(key, word) for word, key in zip(words, _cognate_keys(words), strict=True)}

    def read(words: Words) -> Words:
        return tuple(english.get(word, word) for word in words)

    return [
        p._replace(
            text=" ".join(read(p.words)),
            words=read(p.words),
            head=read(p.head),
            parts=tuple(map(read, p.parts)),
        )
        for p in phrases
    ]
