"""How names are compared with each other and with the members' text."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import chain

from taxograph.terms.languages import MIXED, conjunction, lemmatizer, primary, stop_words
from taxograph.terms.singular import singular as english_singular
from taxograph.terms.tokens import split_words
from taxograph.terms.wordnet import load_wordnet

# Languages whose groups are named from the English heading vocabulary: mixed text has no other in common.
ENGLISH_NAMES = ("en", MIXED)
EXAMPLES = 8
_CACHED_WORDS = 200_000


def plain_words(text: str) -> list[str]:
    """In lower case, without punctuation and hyphens."""
    return [p for word in split_words(text.lower()) if word[0].isalnum() for p in word.split("-") if p]


singular: Callable[[str], str] = lru_cache(_CACHED_WORDS)(english_singular)


@lru_cache(_CACHED_WORDS)
def heading_key(name: str) -> str:
    """The same for an English name in any letter case and number."""
    return " ".join(map(singular, plain_words(name)))


@lru_cache(_CACHED_WORDS)
def _english_stem(word: str) -> str:
    verbs = list(load_wordnet().bases(word, "verb")) if word.endswith(("ing", "ed")) else []
    return max(verbs[word in verbs :], key=len, default=singular(word))


def as_examples(terms: Sequence[str], language: str) -> str:
    """Read together, terms settle each other's senses, and Hearst's pattern asks for their kind."""
    listed = ", ".join(terms[:EXAMPLES])
    return f"such as {listed} and others" if language == "en" else listed


class Stemmer:
    def __init__(self, language: str) -> None:
        self.language = "en" if primary(language) in ENGLISH_NAMES else primary(language)
        self.conjunction = conjunction(self.language)
        self._stop_words = stop_words(self.language)
        self._stem = _english_stem if self.language == "en" else lemmatizer(self.language)
        self._of_chunk: Callable[[str], list[str]] = cache(self._content_stems)
        self.stems: Callable[[str], frozenset[str]] = cache(self._stems)

    def _content_stems(self, chunk: str) -> list[str]:
        words = [chunk] if chunk.isascii() and chunk.isalpha() else plain_words(chunk)
        return [self._stem(word) for word in words if word not in self._stop_words]

    def _stems(self, text: str) -> frozenset[str]:
        """What "clustering of cells" and "cell clusters" share."""
        stems = frozenset(chain.from_iterable(map(self._of_chunk, text.lower().split())))
        return stems or frozenset([text.lower()])
