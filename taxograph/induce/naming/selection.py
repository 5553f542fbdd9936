"""From scored candidates to one name a group: none twice, and none broader than its parent's."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from taxograph.induce.naming.candidates import NameCandidate
from taxograph.induce.naming.profiles import Profiles
from taxograph.induce.naming.protocol import Group
from taxograph.vectors.table import unit

AFFINITY_SLOPE = 14.0  # How fast a member's log odds of being covered rise with its cosine to the name.
# A pair's coverage, by least squares on 1,900 graded pairs: the intercept, and the weights of its first
# name's coverage and of the second's gain. They depend on the scorer; training prints a fresh fit.
PAIR_WEIGHTS = 0.16, 0.78, 1.17
# The coverage that "X and Y" must add to be worth its length. A parent is more often two things.
PAIR_COST, PARENT_PAIR_COST = 0.11, 0.07
PAIR_OVERLAP = 0.9  # The fit extrapolates badly to two poor names, which cover less than their sum.
MAX_PAIR_COVERAGE = 0.9  # So that a single name that covers nearly all wins.
PAIR_BALANCE = 0.5  # The second name covers at least this share of what the first does.
MIN_GAIN, MAX_CORRELATION = 0.04, 0.75  # Names that rank the members alike are near synonyms.
PAIRED = 12  # The best single names, which are also tried in pairs.
MAX_PAIR_WORDS = 6
KEPT = 24  # Options of each group; the others would only be reached if all these were taken.


class NameOption(NamedTuple):
    text: str
    parts: tuple[NameCandidate, ...]  # Two for "X and Y".
    score: float


def options(
    names: Sequence[NameCandidate], logits: np.ndarray, affinity: np.ndarray, group: Group, profiles: Profiles
) -> list[NameOption]:
    """Single names and pairs, best first."""
    coverage = expit(logits).tolist()
    found = [NameOption(name.text, (name,), share) for name, share in zip(names, coverage, strict=True)]
    cost = PARENT_PAIR_COST if group.key in profiles.request.children else PAIR_COST
    found += [
        NameOption(pair.text, pair.parts, pair.coverage - cost)
        for pair in pairings(names, logits, affinity, profiles)
        if pair.coverages[1] > PAIR_BALANCE * pair.coverages[0]
    ]
    return sorted(found, key=lambda option: -option.score)[:KEPT]


class NamePair(NamedTuple):
    text: str
    parts: tuple[NameCandidate, NameCandidate]
    coverages: tuple[float, float]  # The larger first.
    gain: float  # The share of members that only the second covers.

    @property
    def coverage(self) -> float:
        intercept, first, gain = PAIR_WEIGHTS
        return min(
            MAX_PAIR_COVERAGE,
            sum(self.coverages) * PAIR_OVERLAP,
            intercept + first * self.coverages[0] + gain * self.gain,
        )


def pairings(
    names: Sequence[NameCandidate], logits: np.ndarray, affinity: np.ndarray, profiles: Profiles
) -> Iterator[NamePair]:
    """Of the best single names, those that cover different members."""
    joint = f" {profiles.stemmer.conjunction} "
    best = [n for n in np.argsort(-logits, kind="stable").tolist() if joint not in names[n].text][:PAIRED]
    centred = affinity[best] - affinity[best].mean(axis=1, keepdims=True)
    covered, coverages = expit(logits[best, None] + AFFINITY_SLOPE * centred), expit(logits[best]).tolist()
    gains = np.triu(np.maximum(covered[None, :] - covered[:, None], 0).mean(axis=2), 1)
    differ = unit(centred) @ unit(centred).T < MAX_CORRELATION
    for first, second in np.argwhere((gains > MIN_GAIN) & differ).tolist():
        one, other = names[best[first]], names[best[second]]
        if _can_pair(one, other, profiles):
            shares = coverages[first], coverages[second]
            yield NamePair(one.text + joint + other.text, (one, other), shares, float(gains[first, second]))


def _can_pair(one: NameCandidate, other: NameCandidate, profiles: Profiles) -> bool:
    stems = profiles.stemmer.stems
    return (
        len(f"{one.text} {other.text}".split()) < MAX_PAIR_WORDS
        and stems(one.text).isdisjoint(stems(other.text))
        and not is_broader(one, other, profiles)
        and not is_broader(other, one, profiles)
    )


def is_broader(one: NameCandidate, other: NameCandidate, profiles: Profiles) -> bool:
    """Such as "cards" than "credit cards", and "sports" than "golf"."""
    stems, joint = profiles.stemmer.stems, f" {profiles.stemmer.conjunction} "
    if joint in one.text and stems(other.text) < stems(one.text):
        return True
    if joint not in other.text and stems(one.text) < stems(other.text):
        return True
    return other.row >= 0 and one.row in profiles.vocabulary.above(other.row)


class NameSelection:
    """Names the groups from the top down, and within a level the best options first."""

    def __init__(self, profiles: Profiles, offered: Mapping[str, Sequence[NameOption]]) -> None:
        self._profiles, self._offered, self._stems = profiles, offered, profiles.stemmer.stems
        request = profiles.request
        self._chosen = {g.key: self._plain(g.name or g.key) for g in request.groups if g.fixed}
        self._taken = set(map(self._stems, chain(request.taken, (o.text for o in self._chosen.values()))))

    def _plain(self, text: str) -> NameOption:
        row = self._profiles.vocabulary.row(text) if self._profiles.uses_headings else -1
        return NameOption(text, (NameCandidate(text, row, -1),), 0)

    def run(self) -> dict[str, NameOption]:
        children = self._profiles.request.children
        level = children.get(None, [])
        while level:
            self._name_level([group for group in level if not group.fixed])
            level = [child for group in level for child in children.get(group.key, ())]
        return self._chosen

    def _name_level(self, groups: Sequence[Group]) -> None:
        offers = [(option, group) for group in groups for option in self._offered.get(group.key, ())]
        offers.sort(key=lambda offer: -offer[0].score)
        for option, group in offers:
            if (
                group.key not in self._chosen
                and self._stems(option.text) not in self._taken
                and self._fits(option, group)
            ):
                self._take(group, option)
        for group in groups:
            if group.key not in self._chosen:
                self._take(
                    group,
                    next(o for o in self._last_resorts(group) if self._stems(o.text) not in self._taken),
                )

    def _take(self, group: Group, option: NameOption) -> None:
        self._chosen[group.key] = option
        self._taken.add(self._stems(option.text))

    def _fits(self, option: NameOption, group: Group) -> bool:
        request, profiles = self._profiles.request, self._profiles
        parent = group.parent
        while parent is not None:
            above = self._chosen[parent]
            if any(is_broader(part, other, profiles) for part in option.parts for other in above.parts):
                return False
            if len(option.parts) > 1 and any(
                self._stems(p.text) == self._stems(above.text) for p in option.parts
            ):
                return False
            parent = request.group[parent].parent
        # "science" beside "physics" would claim its sibling's members.
        beside = (self._chosen.get(sibling.key) for sibling in request.siblings(group))
        return not any(
            self._stems(part.text) == self._stems(other.text) or is_broader(part, other, profiles)
            for sibling in beside
            if sibling
            for other in sibling.parts
            for part in option.parts
        )

    def _last_resorts(self, group: Group) -> Iterator[NameOption]:
        """Where groups outnumber the names that fit them."""
        offered = self._offered.get(group.key, ())
        texts = [*group.phrases, *(option.text for option in offered)] or [group.name or "other"]
        yield from map(self._plain, group.phrases)
        yield self._plain(texts[0])
        yield from (self._plain(f"{texts[0]} {number}") for number in count(2))
