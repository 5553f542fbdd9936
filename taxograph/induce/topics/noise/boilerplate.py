"""Signatures, disclaimers and quoted replies: text that stands beside what a document has to say."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import or_

import numpy as np

from taxograph.induce.topics.artifacts import numbered, pack, unpack, with_next
from taxograph.induce.topics.noise.shingles import NUMBER, TOKEN, Shingles, run_lengths

MIN_DOCUMENTS = 5  # That share a passage.
MAX_PASSAGES = 1000  # Trigrams that are tried as the start of one.
MIN_PRESENCE = 0.75  # A passage's trigrams are in this share of its documents; names and dates are not.
MIN_COVERAGE = 0.6  # A sentence goes if this share of its words are a passage's, and so its slots go too.
LONG_RUN = 10  # So many shared words in a row go even from inside a sentence.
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
        removed = _removed(shingles, _covered(shingles, np.isin(shingles.trigrams, self.trigrams)))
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


def find_boilerplate(texts: Sequence[str]) -> Boilerplate:
    """The passages that recur, word for word, in documents that otherwise differ."""
    unquoted = list(map(_unquoted, texts))
    quotes = sum(map(len, unquoted)) < (1 - MIN_SHARE) * sum(map(len, texts))
    shingles = Shingles.of(unquoted if quotes else texts)
    frequency = _sentence_frequency(shingles)
    is_shared = np.zeros(len(shingles.words), bool)  # The middle words of the passages' trigrams.
    is_tried, removed = is_shared.copy(), is_shared.copy()
    for seed in shingles.frequent_trigrams(MIN_DOCUMENTS, MAX_PASSAGES):
        rows = np.unique(shingles.rows[seed[~(is_tried | removed)[seed]]])
        if len(rows) < MIN_DOCUMENTS:
            continue
        group, places = shingles.subset(rows)
        is_common = group.document_frequency(group.trigrams) >= MIN_PRESENCE * len(rows)
        is_common &= group.is_word
        is_tried[places] |= is_common
        gone = _removed(group, _covered(group, is_common | is_shared[places]))
        if np.median(group.per_text(gone & ~removed[places])) == 0:
            continue
        is_own = (frequency[places] <= max(1, MAX_OWN_SHARE * len(rows))) & (group.words > NUMBER)
        if group.longest_run(is_own & ~gone & ~_covered(group, is_common)) >= MIN_OWN_WORDS:
            is_shared[places] |= is_common & gone
            removed[places] |= gone
    is_much = (removed & shingles.is_word).sum() >= MIN_SHARE * shingles.is_word.sum()
    return Boilerplate(np.unique(shingles.trigrams[is_shared & is_much]), quotes)


def _unquoted(text: str) -> str:
    if "\n" not in text or not (">" in text or "--" in text or "__" in text):
        return text
    own = _QUOTE.sub("", text)
    return own.strip() if own != text and len(own.split(maxsplit=2)) > 2 else text


def _covered(shingles: Shingles, is_middle: np.ndarray) -> np.ndarray:
    return (is_middle | np.roll(is_middle, 1) | np.roll(is_middle, -1)) & shingles.is_word


def _removed(shingles: Shingles, covered: np.ndarray) -> np.ndarray:
    """The sentences that are mostly covered, and the long runs."""
    sentences = shingles.sentences
    is_gone = np.bincount(sentences, covered) >= MIN_COVERAGE * np.bincount(sentences, shingles.is_word)
    return (is_gone[sentences] | (run_lengths(covered) >= LONG_RUN)) & shingles.is_word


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
