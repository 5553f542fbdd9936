"""The names that are worth scoring for a group: its own phrases, and headings from the vocabulary."""

import heapq
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from taxograph.induce.naming.profiles import Profile, Profiles
from taxograph.induce.naming.vocabulary import ATTRIBUTES
from taxograph.induce.naming.words import heading_key
from taxograph.terms.languages import stop_words

PHRASES = 14
NEAREST = 20
BROAD = 12  # The nearest among the headings that several sources share.
BY_EXAMPLES = 8
VOTED = 16
LOOKED_UP = 8


class Candidate(NamedTuple):
    text: str
    row: int  # In the heading vocabulary, or -1.
    rank: int  # Among the group's phrases, from 0, or -1.


def candidates(profile: Profile, profiles: Profiles) -> list[Candidate]:
    vocabulary = profiles.vocabulary
    found: dict[str, Candidate] = {}
    for rank, phrase in _phrases(profile, profiles.stemmer.language):
        row = vocabulary.row(phrase) if profiles.uses_headings else -1
        # A proper name keeps its spelling: "AIDS" is not "aids".
        text = vocabulary.names[row] if row >= 0 and phrase.islower() else phrase
        found.setdefault(heading_key(text), Candidate(text, row, rank))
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
        found.setdefault(vocabulary.keys[row], Candidate(vocabulary.names[row], row, -1))
    return list(found.values())


def _phrases(profile: Profile, language: str) -> Iterator[tuple[int, str]]:
    """In English, also the ending that two of them share: "neoplasm" for the benign and the malignant."""
    phrases = profile.group.phrases
    yield from enumerate(phrases[:PHRASES])
    if language == "en":
        endings: dict[str, list[int]] = {}
        for rank, phrase in enumerate(phrases[: 2 * PHRASES]):
            words = phrase.split()
            if stop_words("en").isdisjoint(words):
                for start in range(1, len(words)):
                    endings.setdefault(" ".join(words[start:]), []).append(rank)
        yield from ((ranks[0], ending) for ending, ranks in endings.items() if len(ranks) > 1)


def _best(scores: Mapping[int, float], count: int) -> list[int]:
    return heapq.nlargest(count, scores, key=scores.__getitem__)
