"""Turns many texts into one array of word ids, given a way to split a stretch without white space."""

from array import array
from collections.abc import Callable, Iterable
from itertools import chain

import numpy as np

from taxograph.terms.ragged import RaggedArray

BREAK = ""


class ChunkTokenizer(dict[str, int]):
    """Splits each distinct chunk once, which is several times as fast as a pattern over all the text."""

    def __init__(self, split: Callable[[str], Iterable[str]]) -> None:
        self._split, self._ids = split, _WordIds()
        self.words = self._ids.words  # By id, as they are spelled.
        self._rows = RaggedArray([[self._ids[BREAK]]])
        self[BREAK] = 0
        self.characters = 0  # Of all the chunks that it holds.

    def __missing__(self, chunk: str) -> int:
        self.characters += len(chunk)
        row = self[chunk] = self._rows.append(map(self._ids.__getitem__, self._split(chunk)))
        return row

    def encode(self, texts: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
        """`ids` and `starts`: text `i` is `ids[starts[i] : starts[i + 1]]`, and ends with a break, id 0."""
        chunks = chain.from_iterable(chain.from_iterable((text.split(), (BREAK,)) for text in texts))
        rows = np.fromiter(map(self.__getitem__, chunks), np.int32)
        ids, lengths = self._rows.take(rows)
        return ids, np.concatenate([[0], np.cumsum(lengths)[rows == 0]])


class WordTable:
    """A number for each word of a `ChunkTokenizer`, worked out once."""

    def __init__(self, function: Callable[[str], int]) -> None:
        self._function = function
        self._words: list[str] = []
        self._numbers = array("i")

    def take(self, words: list[str], ids: np.ndarray) -> np.ndarray:
        if words is not self._words:  # Another tokenizer's.
            self._words, self._numbers = words, array("i")
        self._numbers.extend(map(self._function, words[len(self._numbers) :]))
        return np.frombuffer(self._numbers, np.int32)[ids]


class _WordIds(dict[str, int]):
    def __init__(self) -> None:
        self.words: list[str] = []

    def __missing__(self, word: str) -> int:
        id = self[word] = len(self.words)
        self.words.append(word)
        return id
