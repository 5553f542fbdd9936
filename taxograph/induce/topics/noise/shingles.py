"""Texts as hashed words and trigrams, in which all numbers and addresses are alike."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

BOUNDARY, NUMBER = 0, 1  # The hashes of the end of a sentence or line, and of any number or address.
_END = r"[.!?]++(?=\s|$)|[。！？।\n]"
TOKEN = re.compile(rf"(?:{_END})(?:\s|{_END})*+|\w++(?:(?:://|[-.@/':?=&])\w++)*+")
_VARIABLE = re.compile(r"[\d@]|://")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(maxsize=2**16)
def _hash(token: str) -> int:
    """Twice the hash, plus one for an ordinary word."""
    if not (token[0].isalnum() or token[0] == "_"):
        return 2 * BOUNDARY
    if _VARIABLE.search(token):
        return 2 * NUMBER
    return 2 * (2 + zlib.crc32(token.casefold().encode(errors="replace"))) + (not token[0].isupper())


def run_lengths(marked: np.ndarray) -> np.ndarray:
    """For each marked place, the length of the run that it is in."""
    runs = np.cumsum(~marked)
    return np.bincount(runs, marked)[runs] * marked


@dataclass(frozen=True, eq=False)
class Shingles:
    """Many texts in one array, each between two boundaries of its own."""

    words: np.ndarray
    is_ordinary: np.ndarray  # A word without a capital or digit, and so no name, date or address.
    starts: np.ndarray  # Text `i` is `words[starts[i] : starts[i + 1]]`.

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Shingles":
        words: list[int] = []
        starts = [0]
        for text in texts:
            words += [BOUNDARY, *map(_hash, TOKEN.findall(text)), BOUNDARY]
            starts.append(len(words))
        hashes, is_ordinary = np.divmod(np.array(words, np.uint64), np.uint64(2))
        return cls(hashes, is_ordinary > 0, np.array(starts))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def rows(self) -> np.ndarray:
        """The text of each place."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    @cached_property
    def is_word(self) -> np.ndarray:
        return self.words != BOUNDARY

    @cached_property
    def sentences(self) -> np.ndarray:
        """The sentence or line of each place, which begins with its boundary."""
        return np.cumsum(~self.is_word) - 1

    @cached_property
    def bigrams(self) -> np.ndarray:
        """The hash of each word with the one before it; 0 at a boundary."""
        return (np.roll(self.words, 1) * _MULTIPLIER + self.words) * self.is_word

    @cached_property
    def trigrams(self) -> np.ndarray:
        """The hash of each word with its two neighbours; 0 at a boundary."""
        return (self.bigrams * _MULTIPLIER + np.roll(self.words, -1)) * self.is_word

    def per_text(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self.rows, weights, len(self))

    def longest_run(self, marked: np.ndarray) -> float:
        """Of marked words, in the median text."""
        return float(np.median(np.maximum.reduceat(run_lengths(marked), self.starts[:-1])))

    def subset(self, rows: np.ndarray) -> tuple["Shingles", np.ndarray]:
        """These texts alone, and the places that they have here."""
        lengths = np.diff(self.starts)[rows]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        places = np.repeat(self.starts[rows] - starts[:-1], lengths) + np.arange(starts[-1])
        return Shingles(self.words[places], self.is_ordinary[places], starts), places

    def document_frequency(self, hashes: np.ndarray) -> np.ndarray:
        """For each place, the number of texts that hold its hash anywhere."""
        kinds = np.unique(hashes, return_inverse=True)[1]
        pairs = np.sort(kinds * len(self) + self.rows)
        distinct = pairs[np.diff(pairs, prepend=-1) > 0]
        return np.bincount(distinct // len(self))[kinds]

    @cached_property
    def trigram_frequency(self) -> np.ndarray:
        return self.document_frequency(self.trigrams) * self.is_word

    def covered(self, is_middle: np.ndarray) -> np.ndarray:
        """The words of the trigrams that have these middle words."""
        return (is_middle | np.roll(is_middle, 1) | np.roll(is_middle, -1)) & self.is_word

    def commonest_trigrams(self, among: np.ndarray, limit: int) -> list[np.ndarray]:
        """The marked places of each trigram."""
        places = np.flatnonzero(among)
        places = places[np.lexsort((self.trigrams[places], -self.trigram_frequency[places]))]
        cuts = np.flatnonzero(np.diff(self.trigrams[places]))[:limit] + 1
        return np.split(places, cuts)[:limit] if len(places) else []
