"""A set of terms, and where they occur in documents."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from taxograph.terms.languages import lemmatizer, primary
from taxograph.terms.tokens import Tokens, tokenize

_SINGULAR = re.compile("(?:ss|us|is|ics|news|^.{1,3}s)$")


def word_key(word: str) -> str:
    """What spellings of one word share. `Multi-Agent` and `multi_agent` meet the phrase `multi agent`."""
    return word.casefold().removesuffix("'s").removesuffix("'").replace("-", "_")


def lemma_forms(words: Sequence[str], language: str) -> dict[str, str]:
    """The key of the lemma, for each key of `words` that is inflected.

    In English only plurals count: "learning" and "learn" are different terms.
    """
    lemma, english = lemmatizer(language), primary(language) == "en"
    forms, spelled = {}, set(words)
    for word in words:
        key = word_key(word)
        front, joint, last = key.rpartition("_")
        if not last or (english and (not last.endswith("s") or word[-3:].isupper() or len(last) < 4)):
            continue
        base = lemma(last)
        # No dictionary has "GPUs", "qubits" or "Armenians", but the corpus may have their singulars.
        is_new_plural = base == last and not _SINGULAR.search(last) and word[:-1] in spelled
        if english and (is_new_plural or word[-3:-1].isupper()):
            base = last[:-1]
        if base != last:
            forms[key] = front + joint + base
    return forms


@dataclass(frozen=True)
class Occurrences:
    """Documents as sequences in which a term is one token, however many words it has. Breaks are left out."""

    words: list[str]  # Keys: first the vocabulary's, in its order, then those of all other words.
    terms: int  # So an id below this is a term's.
    ids: np.ndarray
    starts: np.ndarray  # Document `i` is `ids[starts[i] : starts[i + 1]]`.
    spans: np.ndarray  # For each of `ids`, its first place in the `Tokens` and the place after its last.

    @property
    def lengths(self) -> np.ndarray:
        """Tokens in each document, terms or not."""
        return np.diff(self.starts)

    def counts(self) -> sparse.csr_array:
        """Documents by terms."""
        is_term = self.ids < self.terms
        rows = np.concatenate([[0], np.cumsum(is_term)])[self.starts].astype(np.int32)
        ones = np.ones(rows[-1], dtype=np.float32)
        matrix = sparse.csr_array((ones, self.ids[is_term], rows), shape=(len(rows) - 1, self.terms))
        matrix.sum_duplicates()
        return matrix

    def sequences(self, documents: Iterable[int] | None = None) -> Iterator[list[str]]:
        """The keys of each document's tokens, as word2vec wants them."""
        for row in range(len(self.starts) - 1) if documents is None else documents:
            yield [self.words[i] for i in self.ids[self.starts[row] : self.starts[row + 1]].tolist()]


@dataclass(frozen=True)
class Vocabulary:
    """Plain values only, so `dataclasses.asdict` makes JSON of it."""

    keys: Sequence[str]  # Lower case, words joined by `_`.
    names: Sequence[str]  # Natural spelling.
    forms: Mapping[str, str]  # See `lemma_forms`.

    def __len__(self) -> int:
        return len(self.keys)

    def key(self, word: str) -> str:
        key = word_key(word)
        return self.forms.get(key, key)

    def subset(self, rows: Iterable[int]) -> "Vocabulary":
        rows = list(rows)
        return Vocabulary([self.keys[i] for i in rows], [self.names[i] for i in rows], self.forms)

    def find(self, tokens: Tokens) -> Occurrences:
        """Where terms overlap, the one that ends later wins, and then the longer one."""
        index, keys = self._index.copy(), list(map(word_key, tokens.words))
        keys = list(map(self.forms.get, keys, keys))  # As `key`, in half the time.
        ids = np.array([index.setdefault(key, len(index)) for key in keys], np.int32)[tokens.ids]
        widths = np.ones(len(ids), dtype=np.int32)
        kept = tokens.ids > 0
        ends, sizes, terms = self._longest_phrases(keys, tokens)
        taken = _without_overlaps(ends, sizes)
        ends, sizes = ends[taken], sizes[taken]
        ids[ends], widths[ends] = terms[taken], sizes
        for back in range(1, sizes.max(initial=0)):
            kept[ends[sizes > back] - back] = False
        places = np.flatnonzero(kept).astype(np.int32)
        spans = np.column_stack([places + 1 - widths[places], places + 1])
        return Occurrences(list(index), len(self), ids[places], np.searchsorted(places, tokens.starts), spans)

    def _longest_phrases(self, keys: list[str], tokens: Tokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each place where a phrase ends: the place, its number of words and its term."""
        words, steps, terms = self._trie
        ids = np.array([words.get(key, 0) for key in keys], np.int32)[tokens.ids]
        sizes, found = np.zeros(len(ids), np.int32), np.zeros(len(ids), np.int32)
        first = steps[[0]].toarray()[0][ids]
        # Before the first document, place -1 is the last one's closing break.
        ends = np.flatnonzero((first > 0) & np.roll(ids > 0, 1))
        states, size = first[ends], 1
        while len(ends):
            states = steps[states, ids[ends - size]]
            goes_on = np.flatnonzero(states)
            ends, states, size = ends[goes_on], states[goes_on], size + 1
            whole = np.flatnonzero(terms[states] >= 0)
            sizes[ends[whole]], found[ends[whole]] = size, terms[states[whole]]
        ends = np.flatnonzero(sizes)
        return ends, sizes[ends], found[ends]

    @cached_property
    def _index(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.keys)}

    @cached_property
    def _trie(self) -> tuple[dict[str, int], sparse.csr_array, np.ndarray]:
        """Phrases from their last word back: word numbers, next states by state and word, states' terms."""
        words: dict[str, int] = {}
        steps: dict[tuple[int, int], int] = {}
        terms = {}
        for term, key in enumerate(self.keys):
            for grouping in _groupings(key.split("_")) if "_" in key else ():
                state = 0
                for word in reversed(grouping):
                    state = steps.setdefault((state, words.setdefault(word, len(words) + 1)), len(steps) + 1)
                terms[state] = term
        places = np.fromiter(chain.from_iterable(steps), np.int32).reshape(-1, 2).T
        targets = np.arange(1, len(steps) + 1, dtype=np.int32)
        table = sparse.csr_array((targets, tuple(places)), shape=(len(steps) + 1, len(words) + 1))
        return words, table, np.array([terms.get(state, -1) for state in range(len(steps) + 1)], np.int32)


def _without_overlaps(ends: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Which phrases are taken, going from the last one back and passing over those that overlap it."""
    starts = ends - sizes + 1
    is_taken = np.ones(len(ends), bool)
    is_taken[:-1] = ends[:-1] < np.minimum.accumulate(starts[::-1])[-2::-1]  # No later one overlaps it.
    previous = np.searchsorted(ends, starts) - 1
    reached = np.flatnonzero(is_taken)
    while len(reached):
        reached = previous[reached]
        reached = reached[(reached >= 0) & ~is_taken[reached]]
        is_taken[reached] = True
    return is_taken


def _groupings(parts: list[str]) -> Iterator[list[str]]:
    """The ways to write these parts as several words, with hyphens in one of them at most."""
    if len(parts) > 1:
        yield parts
    for start in range(len(parts) - 1):
        for end in range(start + 2, min(len(parts) + (start > 0), start + 5)):
            yield [*parts[:start], "_".join(parts[start:end]), *parts[end:]]


def given_terms(
    names: Sequence[str], tokens: Tokens, *, language: str = "en", lemmas: bool = False
) -> Vocabulary:
    """The user's own list. Of names with one key the first stays; a name without a word is dropped."""
    listed = tokenize(names)
    empty = Vocabulary([], [], lemma_forms([*tokens.words, *listed.words], language) if lemmas else {})
    spelled: dict[str, str] = {}
    for name, start, end in zip(names, listed.starts[:-1], listed.starts[1:], strict=True):
        if key := "_".join(empty.key(listed.words[i]) for i in listed.ids[start:end] if i):
            spelled.setdefault(key, name.replace("_", " "))
    return Vocabulary(list(spelled), list(spelled.values()), empty.forms)
