"""Signatures, disclaimers and quoted replies: text that stands beside what a document has to say."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import or_

import numpy as np

from taxograph.induce.topics.artifacts import numbered, pack, unpack, with_next
from taxograph.induce.topics.noise.shingles import NUMBER, TOKEN, Shingles

MIN_DOCUMENTS = 5  # That share a passage.
MAX_PASSAGES = 1000  # Trigrams that are tried as the start of one.
MIN_PRESENCE = 0.75  # A passage's trigrams are in this share of its documents; names and dates are not.
MIN_COVERAGE = 0.5  # A sentence goes if this share of its words are a passage's, and the rest are its slots.
LONG_RUN = 9  # So many shared words in a row go even if they only begin or end a sentence.
MIN_OWN_WORDS = 4  # With fewer of its own, a document is a filled-in template, and no message.
MAX_OWN_SHARE = 0.4  # A sentence is a document's own if it is much rarer than the passage beside it.
MIN_SHARE = 0.03  # Of all words. Less cannot make a topic, and is not worth the time to remove.

_PREFIX = "boilerplate-"
_QUOTE = re.compile(
    r"^(?:.{0,200}\b(?:wrote|writes|schrieb|écrit|escribió)\b.{0,100}:\s*)?^[ \t]*>(?!>> ).*$"
    r"|^(?:-- ?\r?$|[-_ ]{5,}Original Message)(?s:.*)",
    re.M | re.I,
)


@dataclass(frozen=True, eq=False)
class Boilerplate:
    """Holds hashes only, and so no text."""

    trigrams: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))
    quotes: bool = False  # Whether lines marked `>`, and all after a signature's `--`, go too.

    def __bool__(self) -> bool:
        return self.quotes or len(self.trigrams) > 0

    def __or__(self, other: "Boilerplate") -> "Boilerplate":
        return Boilerplate(np.union1d(self.trigrams, other.trigrams), self.quotes or other.quotes)

    def strip(self, texts: Sequence[str]) -> list[str]:
        """A text that would be left with nothing stays whole."""
        texts = list(map(_unquoted, texts) if self.quotes else texts)
        if not len(self.trigrams):
            return texts
        shingles = Shingles.of(texts)
        removed = _removed(shingles, shingles.covered(np.isin(shingles.trigrams, self.trigrams)))
        left = shingles.per_text(~removed & (shingles.words > NUMBER))
        for row in np.flatnonzero((shingles.per_text(removed) > 0) & (left > 0)).tolist():
            texts[row] = _without(
                texts[row], removed[shingles.starts[row] + 1 : shingles.starts[row + 1] - 1]
            )
        return texts

    def added_to(self, artifacts: Mapping[str, bytes]) -> dict[str, bytes]:
        data = pack({"quotes": self.quotes}, trigrams=self.trigrams)
        return with_next(artifacts, _PREFIX, data) if self else dict(artifacts)


def boilerplate_of(artifacts: Mapping[str, bytes]) -> Boilerplate:
    return reduce(or_, map(_read, numbered(artifacts, _PREFIX)), Boilerplate())


@lru_cache(maxsize=32)
def _read(data: bytes) -> Boilerplate:
    values, arrays = unpack(data)
    return Boilerplate(arrays["trigrams"], values["quotes"])


def has_quotes(texts: Sequence[str]) -> bool:
    return sum(len(_unquoted(text)) for text in texts) < (1 - MIN_SHARE) * sum(map(len, texts))


def find_passages(shingles: Shingles) -> np.ndarray:
    """The trigrams of the passages that recur, word for word, in documents that otherwise differ."""
    is_frequent, enough = shingles.trigram_frequency >= MIN_DOCUMENTS, MIN_SHARE * shingles.is_word.sum()
    at_most = _removed(shingles, shingles.covered(is_frequent))
    at_most &= (shingles.per_text(shingles.is_word & ~at_most) > 0)[shingles.rows] | _has_sentences(shingles)
    if at_most.sum() < enough:
        return np.zeros(0, np.uint64)
    frequency = _sentence_frequency(shingles)
    is_shared = np.zeros(len(shingles.words), bool)  # The middle words of the passages' trigrams.
    is_tried, removed = is_shared.copy(), is_shared.copy()
    for seed in shingles.commonest_trigrams(is_frequent & at_most, MAX_PASSAGES):
        rows = np.unique(shingles.rows[seed[~is_tried[seed] & ~removed[seed]]])
        if len(rows) < MIN_DOCUMENTS:
            continue
        group, places = shingles.subset(rows)
        is_common = group.document_frequency(group.trigrams) >= MIN_PRESENCE * len(rows)
        is_common &= group.is_word
        is_tried[places] |= is_common
        # By itself, or else words that often come before a known signature would pass as part of it.
        covered = group.covered(is_common) & ~removed[places]
        gone = _removed(group, covered)
        is_own = (frequency[places] <= max(1, MAX_OWN_SHARE * len(rows))) & (group.words > NUMBER)
        has_own = group.longest_run(is_own & ~(gone | covered | removed[places])) >= MIN_OWN_WORDS
        if has_own and (group.per_text(gone) > 0).mean() >= MIN_PRESENCE:
            is_shared[places] |= is_common & gone
            removed[places] |= gone
    return np.unique(shingles.trigrams[is_shared & (removed.sum() >= enough)])


def _has_sentences(shingles: Shingles) -> np.ndarray:
    """For each place, whether its text has more than one."""
    return (shingles.per_text(shingles.is_word & ~np.roll(shingles.is_word, 1)) > 1)[shingles.rows]


def _unquoted(text: str) -> str:
    if "\n" not in text or not (">" in text or "--" in text or "__" in text):
        return text
    own = _QUOTE.sub("", text)
    return own.strip() if own != text and any(map(str.isalpha, own)) else text


def _removed(shingles: Shingles, covered: np.ndarray) -> np.ndarray:
    """The long runs, and the sentences that are covered but for names and numbers."""
    sentences, is_word = shingles.sentences, shingles.is_word
    is_gone = np.bincount(sentences, covered) >= MIN_COVERAGE * np.bincount(sentences, is_word)
    is_gone &= np.bincount(sentences, shingles.is_ordinary & ~covered) == 0
    # Runs go on from one sentence to the next, but not into the next text.
    runs = np.cumsum((is_word & ~covered) | (np.diff(shingles.rows, prepend=-1) > 0))
    is_long = (np.bincount(runs, covered) >= LONG_RUN) & (np.bincount(runs, ~is_word) > 0)
    return (is_gone[sentences] & is_word) | (is_long[runs] & covered)


def _sentence_frequency(shingles: Shingles) -> np.ndarray:
    sums = np.add.reduceat(shingles.trigrams, np.flatnonzero(~shingles.is_word))
    return shingles.document_frequency(sums[shingles.sentences])


def _without(text: str, removed: np.ndarray) -> str:
    """`removed` has a flag for each token. What follows a word, up to the next word, goes with it."""
    starts = [token.start() for token in TOKEN.finditer(text)]
    parts, is_gone = [], False
    for start, end, flag in zip(starts, [*starts[1:], len(text)], removed.tolist(), strict=True):
        is_gone = flag or (is_gone and not text[start].isalnum())
        if not is_gone:
            parts.append(text[start:end])
    return "".join(parts).strip()
