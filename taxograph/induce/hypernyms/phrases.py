"""A term taken apart: its words in dictionary form, its head phrase, and the parts of "A, B & C"."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from taxograph.terms.hearst import HEAD_FIRST
from taxograph.terms.languages import lemmatizer
from taxograph.terms.singular import singular
from taxograph.terms.tokens import LETTER, UNSPACED

COMPOUNDING = ("nl", "de")  # These write a compound as one word.
Words = tuple[str, ...]

_CONJUNCTIONS = {
    "en": "and or",
    "fr": "et ou",
    "it": "e ed o",
    "nl": "en of",
    "es": "y e o",
    "de": "und oder",
    "pt": "e ou",
}
_PREPOSITIONS = {
    "en": "of for in with on by to from at without as via under",
    "nl": "van voor in met op door uit aan der",
    "fr": "de d du des a au aux en pour par sur dans avec sans",
    "it": "di d del dell dello della dei degli delle a al all alla allo ai agli alle da in con per su",
    "es": "de del a al en para por con sobre sin",
    "de": "von für in im mit aus zum zur bei ohne der des",
    "pt": "de do da dos das a ao em no na para por com sem",
}
_ARTICLES = {
    "en": "the",
    "nl": "de het",
    "fr": "le la les l",
    "it": "il lo la l i gli le",
    "es": "el la los las",
    "de": "die das",
    "pt": "o os as",
}
# Signs that tell terms apart stay with their word: "C#", ".NET", "<5", "A-".
_TOKEN = re.compile(
    rf"(?:(?<!\S)[-.<>≤≥$])?(?:{LETTER}|[{UNSPACED}])+(?:(?<=\d)[.,]\d+)*(?:[+#*%]+|-$)?|[,&/;]"
)
_ASIDE = re.compile(r"(?<=\S)\s+\([^()]*\)")
_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+|['’]s\\b")
_SHORT_PLURAL = re.compile(r"\b([A-Z]{2})s\b")


class Phrase(NamedTuple):
    """Words always run toward the head, so those of French and Italian are reversed."""

    text: str  # Lower case.
    key: str  # The same for spelling, case and plural variants.
    words: Words
    head: Words  # Without "of ..." or an aside in brackets.
    parts: tuple[Words, ...]  # The conjuncts, if there are several.
    plural: bool


def parse(names: Iterable[str], language: str) -> list[Phrase]:
    lemma = cache(singular if language == "en" else _other_lemma(language))
    joints = {*_CONJUNCTIONS.get(language, "").split(), *",&/;"}
    prepositions, articles = (
        set(_PREPOSITIONS.get(language, "").split()),
        set(_ARTICLES.get(language, "").split()),
    )
    minor = joints | prepositions | articles
    step = -1 if language in HEAD_FIRST else 1

    def content(tokens: Iterable[str]) -> Words:
        return tuple(lemma(token) for token in tokens if token not in minor)[::step]

    def phrase(name: str) -> Phrase:
        tokens = _tokens(name)
        main = _tokens(_ASIDE.sub("", name)) if "(" in name else tokens
        if step == 1:
            main = main[: next((i for i, word in enumerate(main) if i and word in prepositions), None)]
        words = content(tokens) or tuple(tokens) or (name.casefold(),)
        parts = [content(run) for is_joint, run in groupby(main, joints.__contains__) if not is_joint]
        parts = [part for part in parts if part]
        if len(parts) > 1 and len(shared := parts[-1 if step == 1 else 0]) > 1:
            # "Camera & Video Accessories" holds camera accessories.
            parts += [(*part, shared[-1]) for part in parts if len(part) == 1]
        head = content(main) or words
        spelled = (
            "&" if token in joints else f"{token} " if token[-1].isdigit() else lemma(token)
            for token in tokens
        )
        key = "".join(spelled) or name.casefold()
        return Phrase(
            name.lower(), key, words, head, tuple(parts) if len(parts) > 1 else (), head[-1] not in tokens
        )

    return [phrase(name) for name in names]


def lemmas(texts: Iterable[str], language: str) -> list[Words]:
    """The content words of running text, in reading order."""
    step = -1 if language in HEAD_FIRST else 1
    return [phrase.words[::step] for phrase in parse(texts, language)]


def split_compounds(phrases: Sequence[Phrase]) -> list[Phrase]:
    """A one-word compound is cut where its end is a word that the list has too."""
    known = {word for phrase in phrases for word in phrase.words if len(word) > 3 or len(phrase.words) == 1}

    def pieces(word: str) -> Words:
        cut = next((at for at in range(3, len(word) - 2) if word[at:] in known), None)
        return (word,) if cut is None else (word[:cut], *pieces(word[cut:]))

    def split(words: Words) -> Words:
        return tuple(piece for word in words for piece in pieces(word))

    return [
        p._replace(words=split(p.words), head=split(p.head), parts=tuple(map(split, p.parts)))
        for p in phrases
    ]


def _tokens(name: str) -> list[str]:
    if name.isascii() and name.replace(" ", "").isalpha() and not _SHORT_PLURAL.search(name):
        return name.lower().split()
    name = _ACCENT.sub("", unicodedata.normalize("NFD", _SHORT_PLURAL.sub(r"\1", name).casefold()))
    return _TOKEN.findall(unicodedata.normalize("NFC", name))


def _other_lemma(language: str) -> Callable[[str], str]:
    dictionary = lemmatizer(language)

    def lemma(word: str) -> str:
        base = "".join(_tokens(dictionary(word)))
        # A longer lemma is a verb that the noun was mistaken for.
        base = base if 0 < len(base) <= len(word) else word
        return base.removesuffix("s") if len(base) > 3 else base

    return lemma
