"""How a search compares names. The explorer's `search.js` does the same in an exported page."""

import re
import unicodedata
from collections.abc import Iterable

# Letters that Unicode does not decompose, as people type them without the right keyboard.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ς": "σ"}
    | {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"}
)
# Accents, spaces and punctuation, but for the signs of C++ and C#.
_IGNORED = re.compile(r"[\u0300-\u036f\s!\"$-*,-/:-@\[-`{-~\u00ad\u02bc\u2010-\u2027]+")


def search_key(text: str) -> str:
    """Without case, accents, spaces or punctuation, so that `E-mail`, `e mail` and `email` are one."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).lower().translate(_PLAIN_LETTERS)
    return _IGNORED.sub("", text.lower())


def search_words(query: str) -> list[str]:
    """A name matches if its key holds each of these."""
    return [key for word in query.split() if (key := search_key(word))]


def match_rank(query: str, names: Iterable[str]) -> tuple[int, int] | None:
    """How well the best of a node's names matches, and that name's place; lower is better.

    0 is the whole name, 1 its start, 2 the start of a later word, 3 anywhere.
    """
    words = search_words(query)
    whole, ranks = "".join(words), []
    for place, name in enumerate(names):
        key = search_key(name)
        if words and all(word in key for word in words):
            at_word = any(each.startswith(words[0]) for each in search_words(name))
            ranks.append((0 if key == whole else 1 if key.startswith(whole) else 2 if at_word else 3, place))
    return min(ranks, default=None)
