"""Finds labels in text: across plurals, letter case and hyphens, and the longest match first."""

import re
import sys
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, Generic, TypeVar

from taxograph.terms.tokens import split_words, without_ending

T = TypeVar("T")
CACHED_CHUNKS = 500_000

_PART = re.compile(r"^\.?[^-_/.&]+|[^-_/.&]+|[/.&]")  # Hyphens are dropped, so that they match spaces.
_END = ""  # The key, in a node of the trie, of what the labels that end there stand for.


def split_chunk(chunk: str) -> list[str]:
    """The tokens of a stretch without white space, as they are spelled."""
    if chunk.isascii() and chunk.isalnum():
        return [chunk]
    return [part for word in split_words(chunk) for part in _PART.findall(word)]


class PhraseMatcher(Generic[T]):
    """A trie over normalised tokens. `lemma` takes a word in lower case."""

    def __init__(self, labels: Iterable[tuple[str, T]], lemma: Callable[[str], str]) -> None:
        self._trie: dict[str, Any] = {}
        self._lemmas = _Cache(lambda word: sys.intern(lemma(word)))  # Interned keys are compared faster.
        self._words = _Cache(self._word_key)
        self._known: set[str] = set()
        for label, value in labels:
            for spelling in {label, label.replace("-", "")}:
                if keys := [self._words[token] for token in self._split(spelling)]:
                    self._add(keys, value)
        self._spelled = _Cache(self._chunk_tokens)
        self._keys = _Cache(lambda chunk: [self._words[token] for token in self._chunk_tokens(chunk)])

    def find(self, text: str) -> list[tuple[int, int, list[T]]]:
        """Every match as the start and end of its tokens, with the values of its labels. They may overlap."""
        keys = list(chain.from_iterable(map(self._keys.__getitem__, text.split())))
        keys.append(" ")  # In no label, so that every walk ends.
        found = []
        for start, node in enumerate(map(self._trie.get, keys)):
            end = start + 1
            while node is not None:
                if _END in node:
                    found.append((start, end, node[_END]))
                node, end = node.get(keys[end]), end + 1
        return found

    def tokens(self, text: str) -> list[str]:
        """Those that `find` counts, as they are spelled."""
        return list(chain.from_iterable(map(self._spelled.__getitem__, text.split())))

    def _add(self, keys: list[str], value: T) -> None:
        node = self._trie
        for key in keys:
            node = node.setdefault(key, {})
        node.setdefault(_END, []).append(value)
        self._known.update(keys)

    def _split(self, label: str) -> list[str]:
        return [token for chunk in label.split() for token in split_chunk(chunk)]

    def _chunk_tokens(self, chunk: str) -> list[str]:
        """`e-mail` is one token if a label has `email`."""
        if "-" in chunk:
            parts, joined = split_chunk(chunk), split_chunk(chunk.replace("-", ""))
            if all(self._words[token] in self._known for token in set(joined) - set(parts)):
                return joined
        return split_chunk(chunk)

    def _word_key(self, token: str) -> str:
        if token == "&":
            return "and"
        return self._lemmas[without_ending(token).casefold()] or token


class _Cache(dict[str, T]):
    """Quicker than `functools.cache`, which counts here: it is read once for every word of a corpus."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self.function = function

    def __missing__(self, key: str) -> T:
        if len(self) > CACHED_CHUNKS:
            self.clear()
        value = self[key] = self.function(key)
        return value
