"""What differs between languages: stop words, lemmas, and telling which one a text is in."""

import re
import string
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from taxograph.terms.tokens import Tokens, tokenize

UNKNOWN, MIXED = "und", "mul"

# Published English lists hold nouns such as "computer", "system" and "bill", which topics need.
_ENGLISH = """
a about above according across actually after afterwards again against ago al all almost alone along already
also although always am amid among amongst an and another any anybody anyhow anymore anyone anything anyway
anywhere are around as aside at away be became because become becomes becoming been before behind being
below beside besides between beyond both but by came can cannot cant could cf despite did didnt do does
doesnt doing done dont down due during each eg either else elsewhere enough especially et etc even ever
every everybody everyone everything everywhere except few fewer for former from further furthermore get gets
getting give given gives go goes going gone gonna got gotten had has have having he hello hence her here
hereby herein hers herself hey hi him himself his how however ie if im in include included includes
including indeed inside instead into is isnt it its itself ive just know latter least less let lets like
likely made mainly make makes many may maybe me meanwhile might more moreover most mostly much must my
myself namely near nearly need needed needs neither never nevertheless no nobody none nor not nothing now
nowhere of off often oh ok okay on once one ones only onto or other others otherwise ought our ours
ourselves out outside over own per perhaps please pretty probably quite rather re really regarding
regardless respectively said same say says see seem seemed seems seen several shall she should simply since
so some somebody somehow someone something sometimes somewhat somewhere soon still such sure tell than thank
thanks that thats the their theirs them themselves then there thereby therefore therein these they thing
things think this those though three through throughout thus till to together too toward towards two under
unless unlike until unto up upon us use used uses using usually various versus very via vs want wanted wants
was we well went were what whatever whats when whenever where whereas whereby wherein wherever whether which
whichever while who whoever whom whose why will with within without would yeah yes yet you your yours
yourself yourselves
"""
# Stop words that may stand inside a term: "degree of freedom", "pomme de terre".
_CONNECTORS = {
    "en": "of",
    "es": "de del",
    "fr": "de d du des à",
    "it": "di del della dei delle",
    "nl": "van",
    "pt": "de do da",
}
_ARTICLES = {
    "de": "ein eine einen das",
    "en": "a an the my your our their his its me",
    "es": "el la los las un una",
    "fr": "le la les l un une du des au",
    "it": "il lo la l i gli le un una",
    "nl": "de het een",
    "pt": "o a os as um uma",
}
_CONJUNCTIONS = {"de": "und", "en": "and", "es": "y", "fr": "et", "it": "e", "nl": "en", "pt": "e"}
_CONTRACTION = re.compile(r"n't$|'(?:ll|ve|re|d|m)$")


def primary(language: str) -> str:
    """`pt-BR` is `pt`."""
    return re.split("[-_]", language)[0].lower()


@cache
def stop_words(language: str) -> frozenset[str]:
    """In lower case; empty for a language without a list."""
    if primary(language) == "en":
        return frozenset(_ENGLISH.split())
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(primary(language)))


def is_stop_word(word: str, language: str) -> bool:
    word = word.lower().removesuffix("'")
    if "-" in word:
        return all(is_stop_word(part, language) for part in word.split("-"))
    if "'" in word and primary(language) == "en":
        return bool(_CONTRACTION.search(word)) or word.removesuffix("'s") in stop_words(language)
    return word in stop_words(language)


def connectors(language: str) -> list[str]:
    return _CONNECTORS.get(primary(language), "").split()


def articles(language: str) -> list[str]:
    """Words that come before a noun, and after a verb."""
    return _ARTICLES.get(primary(language), "").split()


def conjunction(language: str) -> str:
    return _CONJUNCTIONS.get(primary(language), "&")


@cache
def lemmatizer(language: str) -> Callable[[str], str]:
    """From a lower-case word to its dictionary form; the word itself in a language without a dictionary."""
    import simplemma

    try:
        simplemma.lemmatize("a", primary(language))
    except ValueError:
        return str
    return lambda word: simplemma.lemmatize(word, primary(language)).lower()


def detect_language(tokens: Tokens) -> str:
    """English if most words are, else the language whose stop words fit best, else `UNKNOWN`."""
    import simplemma
    import stopwordsiso

    running = tokens.ids[tokens.ids > 0]
    spread = running[np.linspace(0, len(running) - 1, min(len(running), 5000), dtype=int)]
    words = Counter(word for i in spread if (word := tokens.words[i].lower()).isalpha())
    if not words:
        return "en"

    def share(fits: Callable[[str], bool]) -> float:
        return sum(count for word, count in words.items() if fits(word)) / words.total()

    if share(stop_words("en").__contains__) > 0.3:  # Saves loading the dictionary.
        return "en"
    english = share(lambda word: word.isascii() and simplemma.is_known(word, "en"))
    if english > 0.85:
        return "en"
    # Single Latin letters are on many lists, and are initials and variables in any language.
    letters = set(string.ascii_lowercase)
    shares = {each: share((stop_words(each) - letters).__contains__) for each in sorted(stopwordsiso.langs())}
    best = max(shares, key=shares.__getitem__)
    if shares[best] > 0.08:
        return best
    return "en" if english > 0.5 else UNKNOWN


def other_language(texts: Sequence[str]) -> tuple[str, float] | None:
    """Among texts taken for English: the language of a tenth or more of them, and about what share it has."""
    english = stop_words("en")
    starts = [text[:1000] for text in texts[:1000]]
    odd = [
        text for text in starts if 8 * sum(w in english for w in text.lower().split()) <= len(text.split())
    ]
    # A few words are too little to tell.
    if len(odd) < len(starts) / 10 or sum(map(len, odd)) < 200:
        return None
    language = detect_language(tokenize(odd))
    return None if language == "en" else (language, len(odd) / len(starts))
