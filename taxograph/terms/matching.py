"""Finds labels in text: across plurals, letter case and hyphens, and the longest match first."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from taxograph.terms.chunks import ChunkTokenizer, WordTable
from taxograph.terms.ragged import pack
from taxograph.terms.tokens import Tokens, split_words, without_ending

T = TypeVar("T")
CACHED_CHUNKS = 500_000

_PART = re.compile(r"^\.?[^-_/.&]+|[^-_/.&]+|[/.&]")  # Hyphens are dropped, so that they match spaces.
_PLAIN = re.compile(r"(\(?)([a-zA-Z0-9]{1,50}(?:-[a-zA-Z0-9]{1,50}){0,9})([.,:;?!)]{0,2})")


def split_chunk(chunk: str) -> list[str]:
    """The tokens of a stretch without white space, as they are spelled."""
    if chunk.isascii() and chunk.isalnum():
        return [chunk]
    if plain := _PLAIN.fullmatch(chunk):  # Nearly all the rest of an English text.
        return [*plain[1], *plain[2].split("-"), *plain[3]]
    return [part for word in split_words(chunk) for part in _PART.findall(word)]


class Matches(NamedTuple):
    """Match `i` is `tokens.ids[starts[i] : ends[i]]`."""

    starts: np.ndarray
    ends: np.ndarray
    phrases: np.ndarray  # Keys of `PhraseMatcher.labels`.


class PhraseMatcher:
    """A trie over normalised tokens, walked from all places at once. `lemma` takes a word in lower case."""

    def __init__(self, labels: Iterable[str], lemma: Callable[[str], str]) -> None:
        self._lemma = lemma
        self._keys: dict[str, int] = {}  # The labels' normalised tokens, from 1.
        self.labels: dict[int, list[int]] = {}  # By node of the trie: the numbers of those that end there.
        self._word_keys = WordTable(lambda word: self._keys.get(self._normalise(word), 0))
        self._clear_caches()
        edges = self._build_trie(labels)
        pairs = pack(*np.array([*edges, (len(edges) + 1, 0)]).T)  # The last ends every search.
        order = np.argsort(pairs)
        self._edges, self._children = pairs[order], order + 1
        self._first = np.array([edges.get((0, key), 0) for key in range(len(self._keys) + 1)])
        self._is_label = np.zeros(len(edges) + 1, bool)
        self._is_label[list(self.labels)] = True

    def _build_trie(self, labels: Iterable[str]) -> dict[tuple[int, int], int]:
        """From a node and a key to the next node. The root is 0."""
        edges: dict[tuple[int, int], int] = {}
        keys = _Cache(lambda token: self._keys.setdefault(self._normalise(token), len(self._keys) + 1))
        for number, label in enumerate(labels):
            for spelling in (label, label.replace("-", "")) if "-" in label else (label,):
                node = 0
                for chunk in spelling.split():
                    for token in split_chunk(chunk):
                        node = edges.setdefault((node, keys[token]), len(edges) + 1)
                if node:
                    self.labels.setdefault(node, []).append(number)
        return edges

    def _clear_caches(self) -> None:
        self._lemmas = _Cache(self._lemma)
        self._tokenizer = ChunkTokenizer(self.split)

    def split(self, chunk: str) -> list[str]:
        """As `split_chunk`, but `e-mail` is one token if a label has `email`."""
        if "-" not in chunk:
            return split_chunk(chunk)
        parts, joined = split_chunk(chunk), split_chunk(chunk.replace("-", ""))
        for token in joined:
            if token not in parts and self._normalise(token) not in self._keys:
                return parts
        return joined

    def find(self, texts: Iterable[str]) -> tuple[Tokens, Matches]:
        """The matches are in order, and do not overlap."""
        if len(self._tokenizer) > CACHED_CHUNKS:
            self._clear_caches()
        tokens = Tokens(self._tokenizer.words, *self._tokenizer.encode(texts))
        keys = self._word_keys.take(tokens.words, tokens.ids)
        return tokens, _longest(self._walk(keys), len(keys))

    def _walk(self, keys: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """The starts and phrases of all matches of one token, of two, and so on."""
        nodes, starts = self._first[keys], np.arange(len(keys))
        alive = nodes > 0
        by_length = []
        while len(starts := starts[alive]):
            is_label = self._is_label[nodes := nodes[alive]]
            by_length.append((starts[is_label], nodes[is_label]))
            following = keys[starts + len(by_length)]
            starts, wanted = starts[following > 0], pack(nodes, following)[following > 0]
            places = np.searchsorted(self._edges, wanted)
            nodes, alive = self._children[places], self._edges[places] == wanted
        return by_length

    def _normalise(self, token: str) -> str:
        if token == "&":
            return "and"
        word = without_ending(token).casefold()
        return (word and self._lemmas[word]) or token


def _longest(by_length: list[tuple[np.ndarray, np.ndarray]], tokens: int) -> Matches:
    """Of matches that overlap, the longer; of equally long ones the later, which has the phrase's head."""
    taken, lengths, phrases = np.zeros(tokens, bool), np.zeros(tokens, int), np.zeros(tokens, int)
    for length, (starts, nodes) in reversed(list(enumerate(by_length, 1))):
        # What is taken is at least as long, so it cannot lie inside without covering an end.
        free = ~(taken[starts] | taken[starts + length - 1])
        starts, nodes = starts[free], nodes[free]
        kept = _last_of_overlapping(starts, length)
        starts = starts[kept]
        taken[starts[:, None] + np.arange(length)] = True
        lengths[starts], phrases[starts] = length, nodes[kept]
    starts = np.flatnonzero(lengths)
    return Matches(starts, starts + lengths[starts], phrases[starts])


def _last_of_overlapping(starts: np.ndarray, length: int) -> np.ndarray:
    """Which of equally long matches to keep, going from the right."""
    kept = np.ones(len(starts), bool)
    free_until = 0
    for match in np.flatnonzero(np.diff(starts) < length)[::-1].tolist():
        if kept[match + 1]:
            free_until = starts[match + 1]
        kept[match] = starts[match] + length <= free_until
    return kept


class _Cache(dict[str, T]):
    """Quicker than `functools.cache`, which counts here: it is read for every new word of a corpus."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self.function = function

    def __missing__(self, key: str) -> T:
        value = self[key] = self.function(key)
        return value
