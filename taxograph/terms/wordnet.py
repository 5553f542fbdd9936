"""WordNet 3.0's nouns, and each word's usual part of speech. Words are lower case, with spaces."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

FILE = Path(__file__).parent / "data" / "wordnet.npz"
FORMAT = 1
PARTS = ("noun", "verb", "adjective", "adverb")

# The detachment rules of WordNet's `morphy`.
_PLURAL = (("s", ""), ("ies", "y"), ("es", ""), ("ves", "f"), ("men", "man"))
_PLURAL_ENDINGS = tuple(ending for ending, _ in _PLURAL)
_ENDINGS = {
    "noun": _PLURAL,
    "verb": (*_PLURAL[:3], ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    "adjective": (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
    "adverb": (),
}


class Links(NamedTuple):
    """Rows of unequal length, laid out as in a CSR matrix."""

    starts: np.ndarray
    values: np.ndarray

    def of(self, row: int) -> list[int]:
        return self.values[self.starts[row] : self.starts[row + 1]].tolist()


class WordNet:
    """Words and noun synsets are numbered from 0."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._arrays = arrays
        self.words = self._lines("words")
        self.row = dict(zip(self.words, range(len(self.words)), strict=True))
        self.uses = arrays["uses"]  # By part of speech and word: tagged occurrences, plus one a sense.
        self.names = arrays["names"]  # Each synset's first word.
        self.sense_links = self.links("senses")
        self.hypernym_links = self.links("hypernyms")
        self.usage = lru_cache(maxsize=100_000)(self._usage)

    def _lines(self, name: str) -> list[str]:
        return self._arrays[name].tobytes().decode().split("\n")

    def links(self, name: str) -> Links:
        """By word: `senses`, and the synsets `related` to an adjective.

        By synset: `hypernyms`, `wholes` (holonyms and subject fields), and the words of `definitions`.
        """
        sizes = self._arrays[f"{name}_sizes"]
        return Links(np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)]), self._arrays[name])

    @cached_property
    def _irregular(self) -> dict[tuple[str, str], str]:
        rows = (line.split("\t") for line in self._lines("irregular"))
        return {(part, form): base for part, form, base in rows}

    def bases(self, word: str, part: str = "noun") -> Iterator[str]:
        """The entries that `word` may be a form of, itself first."""
        uses = self.uses[PARTS.index(part)]
        forms = [word, self._irregular.get((part, word), "")]
        if len(word) > 3 and not word.endswith("ss"):
            forms += [word.removesuffix(end) + base for end, base in _ENDINGS[part] if word.endswith(end)]
        return (form for form in forms if form in self.row and uses[self.row[form]])

    def may_be_plural(self, word: str) -> bool:
        """If not, `bases` gives no other noun; this is much quicker to find out."""
        return word.endswith(_PLURAL_ENDINGS) or ("noun", word) in self._irregular

    def senses(self, noun: str) -> list[int]:
        """The synsets of a singular or plural noun, most frequent first; empty if it is unknown."""
        return [synset for base in self.bases(noun) for synset in self.sense_links.of(self.row[base])]

    def name(self, synset: int) -> str:
        return self.words[self.names[synset]]

    def hypernyms(self, synset: int) -> list[int]:
        return self.hypernym_links.of(synset)

    def ancestors(self, synset: int) -> dict[int, int]:
        """The fewest steps up to each synset above, and 0 to this one; nearest first."""
        steps, order = {synset: 0}, [synset]
        for below in order:
            for above in self.hypernyms(below):
                if above not in steps:
                    steps[above] = steps[below] + 1
                    order.append(above)
        return steps

    def _usage(self, word: str) -> Mapping[str, int]:
        """How often the word's entry is used as each part of speech; 0 where it is never one."""
        return {
            part: max((int(uses[self.row[base]]) for base in self.bases(word, part)), default=0)
            for part, uses in zip(PARTS, self.uses, strict=True)
        }

    def part_of_speech(self, word: str) -> str | None:
        """What the word, in any inflection, mostly is: one of `PARTS`, or None if it is unknown."""
        usage = self.usage(word)
        return max(usage, key=usage.__getitem__) if any(usage.values()) else None


@cache
def load_wordnet() -> WordNet:
    with np.load(FILE) as arrays:
        return WordNet(dict(arrays))
