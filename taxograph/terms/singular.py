"""One form for an English noun's plurals and British spellings."""

import re
from collections.abc import Callable

from taxograph.terms.languages import lemmatizer
from taxograph.terms.wordnet import load_wordnet

_AMERICAN = {"our": "or", "tre": "ter", "bre": "ber", "isa": "iza", "ae": "e", "oe": "e", "ll": "l"}
_AMERICAN |= {"ence": "ense", "gue": "g", "mme": "m", "ium": "um", "yre": "ire"}
_BRITISH = re.compile("|".join(_AMERICAN))


def noun_lemmatizer(language: str) -> Callable[[str], str]:
    """From a lower-case word to its key. English leaves verbs alone: "learning" is not "learn"."""
    return singular if language == "en" else lemmatizer(language)


def singular(word: str) -> str:
    """The American spelling of an English word's singular."""
    wordnet = load_wordnet()
    if not wordnet.may_be_plural(word):
        return _american(word) if word in wordnet.row else word
    bases = list(wordnet.bases(word))
    if word in bases and (word.endswith(("ics", "us", "is")) or len(bases) == 1):
        base = word
    elif bases:
        base = next((base for base in bases if base != word), word)
    elif len(word) > 3 and word not in wordnet.row and not word.endswith(("ss", "ous", "sis")):
        base = re.sub("ies$", "y", word).removesuffix("s")
    else:
        base = word
    return _american(base)


def _american(base: str) -> str:
    wordnet = load_wordnet()
    for british, american in _AMERICAN.items() if _BRITISH.search(base) else ():
        other = base.replace(british, american)
        if other != base and other in wordnet.row and {*wordnet.senses(other)} & {*wordnet.senses(base)}:
            return other
    return base
