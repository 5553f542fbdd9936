"""What is known of each group before any name is tried: its words, its centroid, the headings above it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from taxograph.induce.naming.alignment import EncoderAlignment
from taxograph.induce.naming.protocol import MAX_MEMBERS, Group, NamingRequest
from taxograph.induce.naming.vocabulary import HeadingVocabulary
from taxograph.induce.naming.words import Stemmer, as_examples, heading_key
from taxograph.terms.wordnet import load_wordnet
from taxograph.vectors.table import unit

MAX_CHARACTERS = 300  # Of a member. Its start says what it is about.
PHRASES = 8  # That stand for a group of documents.
NEIGHBOURS = 256  # Headings near a leaf's centroid, among which its members look for their nearest.
VOTERS = 12  # Members of a leaf.
VOTE_TEMPERATURE = 0.04
COMMON_SHARE = 0.7  # How much of the mean of all members is taken from a centroid, to leave what is its own.
BLOCK = 512  # Centroids that are compared with the vocabulary at once.
WORDNET_STEPS = 5
STEP_DECAY = 0.8


@dataclass(eq=False)
class GroupProfile:
    group: Group
    members: Sequence[str]
    holders: dict[str, int]  # For each stem, the members that hold it, as bits.
    lookups: dict[int, float] = field(default_factory=dict)  # Headings above its terms, found by spelling.
    # Only with an encoder:
    vectors: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    centroid: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))
    contrast: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))
    examples: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))  # Of `as_examples`.
    nearest: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # Headings, by cosine.
    votes: dict[int, float] = field(default_factory=dict)  # Headings at or above its members' nearest.

    def holding(self, stems: frozenset[str]) -> int:
        """The members that hold all these stems, as bits."""
        bits = -1
        for stem in stems:
            bits &= self.holders.get(stem, 0)
        return bits


class Profiles:
    """One profile a group, by key, and what they share."""

    def __init__(self, request: NamingRequest, vocabulary: HeadingVocabulary) -> None:
        self.request, self.stemmer = request, Stemmer(request.language)
        language = self.stemmer.language
        self.vocabulary = vocabulary if language == "en" else vocabulary.translated(language)
        self.uses_headings = self.vocabulary.language == language
        self.alignment = EncoderAlignment(request.encode, self.vocabulary) if request.encode else None
        self.of = {group.key: self._profile(group) for group in request.groups}
        self.total = max(sum(top.size for top in request.children[None]), *(g.size for g in request.groups))
        self.mean = np.zeros(0, np.float32)
        if self.alignment:
            self._embed(self.alignment)
            if self.uses_headings:
                self._search()

    def _profile(self, group: Group) -> GroupProfile:
        texts = group.members[:MAX_MEMBERS] or group.phrases[:PHRASES] or [group.name or group.key]
        profile = GroupProfile(group, [text[:MAX_CHARACTERS] for text in texts], {})
        for place, text in enumerate(profile.members):
            for stem in self.stemmer.stems(text):
                profile.holders[stem] = profile.holders.get(stem, 0) | 1 << place
        if self.uses_headings:
            terms = profile.members if self.request.kind == "terms" else group.phrases[: 2 * PHRASES]
            for term in terms:
                for row, weight in headings_above(term, self.vocabulary).items():
                    profile.lookups[row] = profile.lookups.get(row, 0) + weight / len(terms)
        return profile

    def _embed(self, alignment: EncoderAlignment) -> None:
        known = {p: v for p in self.of.values() if (v := p.group.vectors) is not None and len(v)}
        texts = list(dict.fromkeys(text for p in self.of.values() if p not in known for text in p.members))
        encoded = dict(zip(texts, alignment.encode(texts), strict=True)) if texts else {}
        for profile in self.of.values():
            given = known.get(profile)
            profile.vectors = (
                np.array([encoded[text] for text in profile.members])
                if given is None
                else alignment(np.asarray(given[:MAX_MEMBERS], np.float32))
            )
            profile.centroid = profile.vectors.mean(axis=0)
        for group in reversed(self.request.groups):  # The children's samples are larger than its own.
            if children := self.request.children.get(group.key):
                below = size_shares(children) @ [self.of[child.key].centroid for child in children]
                self.of[group.key].centroid = below.astype(np.float32)
        tops = self.request.children[None]
        self.mean = (size_shares(tops) @ [self.of[top.key].centroid for top in tops]).astype(np.float32)
        examples = alignment.encode([self._examples(profile) for profile in self.of.values()])
        for profile, vector in zip(self.of.values(), examples, strict=True):
            profile.examples = vector
            profile.contrast = unit(profile.centroid - COMMON_SHARE * self.mean)

    def _examples(self, profile: GroupProfile) -> str:
        phrases = () if self.request.kind == "terms" else profile.group.phrases or profile.members[:1]
        return as_examples(phrases or profile.members, self.stemmer.language)

    def _search(self) -> None:
        both = self.vocabulary.blends
        profiles, count = list(self.of.values()), min(NEIGHBOURS, len(both) - 1)
        for start in range(0, len(profiles), BLOCK):
            block = profiles[start : start + BLOCK]
            cosines = np.array([unit(p.centroid) + p.contrast + p.examples for p in block]) @ both.T
            for profile, row in zip(block, cosines, strict=True):
                near = np.argpartition(-row, count)[:count]
                near = near[np.argsort(-row[near], kind="stable")]
                profile.nearest = near
                if profile.group.key not in self.request.children:
                    profile.votes = self._votes(profile, near)
        for group in reversed(self.request.groups):
            if children := self.request.children.get(group.key):
                votes = self.of[group.key].votes
                for weight, child in zip(size_shares(children).tolist(), children, strict=True):
                    for row, share in self.of[child.key].votes.items():
                        votes[row] = votes.get(row, 0) + weight * share

    def _votes(self, profile: GroupProfile, near: np.ndarray) -> dict[int, float]:
        """Nearest-neighbour classification: "mathematics" is far from a paper, but above its "geometry"."""
        voters = unit(profile.vectors[:VOTERS] + profile.contrast + profile.examples)
        cosines = voters @ self.vocabulary.vectors[near].T
        weights = np.exp((cosines - cosines.max(axis=1, keepdims=True)) / VOTE_TEMPERATURE)
        shares = (weights / weights.sum(axis=1, keepdims=True)).mean(axis=0)
        votes: dict[int, float] = {}
        for place in np.flatnonzero(shares > 1 / NEIGHBOURS):
            row, share = int(near[place]), float(shares[place])
            for above, weight in {row: 1.0, **self.vocabulary.above(row)}.items():
                votes[above] = votes.get(above, 0) + share * weight
        return votes


def size_shares(groups: Sequence[Group]) -> np.ndarray:
    sizes = np.array([max(group.size, len(group.members), 1) for group in groups])
    return sizes / sizes.sum()


def headings_above(term: str, vocabulary: HeadingVocabulary) -> dict[int, float]:
    """For the longest ending of the term that is a heading or in WordNet."""
    words = heading_key(term).split()
    for start in range(max(0, len(words) - 3), len(words)):
        if found := headings_above_noun(" ".join(words[start:]), vocabulary):
            return found
    return {}


@lru_cache(50_000)
def headings_above_noun(noun: str, vocabulary: HeadingVocabulary) -> dict[int, float]:
    wordnet, own = load_wordnet(), vocabulary.row(noun)
    found = {own: 1.0, **vocabulary.above(own)} if own >= 0 else {}
    for rank, sense in enumerate(wordnet.senses(noun)[:2] if vocabulary.language == "en" else ()):
        for synset, steps in wordnet.ancestors(sense).items():
            if 0 < steps <= WORDNET_STEPS and (row := vocabulary.row(wordnet.name(synset))) >= 0:
                found[row] = max(found.get(row, 0), STEP_DECAY ** (steps - 1 + rank))
    return found
