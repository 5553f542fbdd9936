"""Distinctive phrases of groups that come without any, such as groups of terms."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from taxograph.terms.noun_phrases import noun_phrases, role
from taxograph.terms.tokens import split_words

MAX_WORDS = 3
MAX_PHRASES = 12


def shared_phrases(groups: Sequence[Sequence[str]], language: str) -> list[list[str]]:
    """For each group, the noun phrases that several of its texts hold, by frequency, lift and length."""
    counts = [
        Counter(p for text in texts for p in dict.fromkeys(_phrases(text, language))) for texts in groups
    ]
    overall: Counter[str] = Counter()
    for found in counts:
        overall.update(found)
    total, ranked = sum(map(len, groups)), []
    for texts, found in zip(groups, counts, strict=True):
        lifts = {p: count * total / len(texts) / overall[p] for p, count in found.items() if count > 1}
        scores = {p: found[p] * math.log1p(lift) * math.sqrt(len(p.split())) for p, lift in lifts.items()}
        ranked.append(sorted(scores, key=scores.__getitem__, reverse=True)[:MAX_PHRASES])
    return ranked


def _phrases(text: str, language: str) -> Iterator[str]:
    """The runs inside each noun phrase that end in a noun."""
    words = split_words(text if language == "de" else text.lower())
    for first, last in noun_phrases(words, language):
        for end in range(first + 1, last + 1):
            if len(words[end - 1]) > 1 and role(words[end - 1], language) == "noun":
                starts = range(max(first, end - MAX_WORDS), end)
                yield from (" ".join(words[at:end]) for at in starts if role(words[at], language) != "break")
