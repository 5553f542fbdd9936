"""What differs between languages: stop words, articles and lemmas."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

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


@lru_cache(maxsize=256)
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
