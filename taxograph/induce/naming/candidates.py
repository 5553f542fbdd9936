"""The names that are worth scoring for a group: its own phrases, and headings from the vocabulary."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from taxograph.induce.naming.profiles import GroupProfile, Profiles
from taxograph.induce.naming.vocabulary import ATTRIBUTES
from taxograph.induce.naming.words import Stemmer, heading_key
from taxograph.terms.languages import stop_words
from taxograph.terms.tokens import split_words

PHRASES = 14
NEAREST = 20
BROAD = 12  # The nearest among the headings that several sources share.
BY_EXAMPLES = 8
VOTED = 16
LOOKED_UP = 8
USUAL, USUAL_WORDS = 0.6, 2


class NameCandidate(NamedTuple):
    text: str
    row: int  # In the heading vocabulary, or -1.
    rank: int  # Among the group's phrases, from 0, or -1.


def candidates(profile: GroupProfile, profiles: Profiles) -> list[NameCandidate]:
    vocabulary = profiles.vocabulary
    found: dict[str, NameCandidate] = {}
    for rank, phrase in _phrases(profile, profiles.stemmer):
        row = vocabulary.row(phrase) if profiles.uses_headings else -1
        # A proper name keeps its spelling: "AIDS" is not "aids".
        text = vocabulary.names[row] if row >= 0 and phrase.islower() else phrase
        found.setdefault(heading_key(text), NameCandidate(text, row, rank))
    nearest = profile.nearest
    by_examples = (
        nearest[np.argsort(-vocabulary.vectors[nearest] @ profile.examples)] if len(nearest) else nearest
    )
    prior = (
        vocabulary.attributes[nearest, ATTRIBUTES.index("sources")] - np.log1p(np.arange(len(nearest))) / 2
    )
    rows = [
        *nearest[:NEAREST].tolist(),
        *by_examples[:BY_EXAMPLES].tolist(),
        *nearest[NEAREST:][np.argsort(-prior[NEAREST:], kind="stable")[:BROAD]].tolist(),
        *_best(profile.votes, VOTED),
        *_best(profile.lookups, LOOKED_UP),
    ]
    for row in rows:
        found.setdefault(vocabulary.keys[row], NameCandidate(vocabulary.names[row], row, -1))
    return list(found.values())


def _phrases(profile: GroupProfile, stemmer: Stemmer) -> Iterator[tuple[int, str]]:
    """In English, also the ending that two of them share: "neoplasm" for the benign and the malignant."""
    phrases, language = profile.group.phrases, stemmer.language
    yield from enumerate(phrases[:PHRASES])
    if language != "en":
        yield from ((0, word) for word in _usual_words(profile, stemmer))
    else:
        endings: dict[str, list[int]] = {}
        for rank, phrase in enumerate(phrases[: 2 * PHRASES]):
            words = phrase.split()
            if stop_words("en").isdisjoint(words):
                for start in range(1, len(words)):
                    endings.setdefault(" ".join(words[start:]), []).append(rank)
        yield from ((ranks[0], ending) for ending, ranks in endings.items() if len(ranks) > 1)


def _usual_words(profile: GroupProfile, stemmer: Stemmer) -> list[str]:
    """Those of most members. Term mining may have seen them only inside phrases."""
    usual = {
        stem for stem, bits in profile.holders.items() if bits.bit_count() > USUAL * len(profile.members)
    }
    words = Counter(word for text in profile.members for word in split_words(text)) if usual else Counter()
    return [word for word, _ in words.most_common() if len(word) > 1 and stemmer.stems(word) <= usual][
        :USUAL_WORDS
    ]


def _best(scores: Mapping[int, float], count: int) -> list[int]:
    return heapq.nlargest(count, scores, key=scores.__getitem__)
