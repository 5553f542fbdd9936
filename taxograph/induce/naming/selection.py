"""From scored candidates to one name a group: none twice, and none broader than its parent's."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations, count
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from taxograph.induce.naming.candidates import Candidate
from taxograph.induce.naming.profiles import Profiles
from taxograph.induce.naming.protocol import Group

AFFINITY_SLOPE = 14.0  # How fast a member's log odds of being covered rise with its cosine to the name.
PAIR_COST = 0.12  # The coverage that "X and Y" must add to be worth its length.
NARROW_COST, FITS = 0.8, 0.25
PAIR_BALANCE = 0.65  # The second name covers at least this share of what the first does.
PAIRED = 10  # The best single names, which are also tried in pairs.
MAX_PAIR_WORDS = 6
KEPT = 24  # Options of each group; the others would only be reached if all these were taken.


class Option(NamedTuple):
    text: str
    parts: tuple[Candidate, ...]  # Two for "X and Y".
    score: float


def narrowness(names: Sequence[Candidate], children: Sequence[Sequence[Option]]) -> np.ndarray:
    """The log odds that a parent's candidate loses for naming one child, and fitting no other."""
    best = {offered[0].parts[0].text for offered in children if len(children) > 1}
    users = Counter(option.text for offered in children for option in offered if option.score > FITS)
    return NARROW_COST * np.array([name.text in best and users[name.text] <= 1 for name in names])


def options(
    names: Sequence[Candidate], logits: np.ndarray, affinity: np.ndarray, profiles: Profiles
) -> list[Option]:
    """Single names and pairs, best first."""
    coverage = expit(logits)
    order = np.argsort(-coverage, kind="stable").tolist()
    found = [Option(names[n].text, (names[n],), float(coverage[n])) for n in order[:KEPT]]
    joint = f" {profiles.stemmer.conjunction} "
    best = [n for n in order if joint not in names[n].text][:PAIRED]
    covered = expit(
        logits[best, None] + AFFINITY_SLOPE * (affinity[best] - affinity[best].mean(axis=1, keepdims=True))
    )
    gains = np.maximum(covered[None, :] - covered[:, None], 0).mean(axis=2)
    for first, second in combinations(range(len(best)), 2):
        one, other = best[first], best[second]
        gain = float(gains[first, second])
        is_even = coverage[other] > PAIR_BALANCE * coverage[one]
        if is_even and gain > PAIR_COST / 2 and _can_pair(names[one], names[other], profiles):
            text = names[one].text + joint + names[other].text
            found.append(Option(text, (names[one], names[other]), float(coverage[one]) + gain - PAIR_COST))
    return sorted(found, key=lambda option: -option.score)[:KEPT]


def _can_pair(one: Candidate, other: Candidate, profiles: Profiles) -> bool:
    stems = profiles.stemmer.stems
    return (
        len(f"{one.text} {other.text}".split()) < MAX_PAIR_WORDS
        and stems(one.text).isdisjoint(stems(other.text))
        and not is_broader(one, other, profiles)
        and not is_broader(other, one, profiles)
    )


def is_broader(one: Candidate, other: Candidate, profiles: Profiles) -> bool:
    """Such as "cards" than "credit cards", and "sports" than "golf"."""
    stems, joint = profiles.stemmer.stems, f" {profiles.stemmer.conjunction} "
    if joint in one.text and stems(other.text) < stems(one.text):
        return True
    if joint not in other.text and stems(one.text) < stems(other.text):
        return True
    return other.row >= 0 and one.row in profiles.vocabulary.above(other.row)


class Selection:
    """Names the groups from the top down, and within a level the best options first."""

    def __init__(self, profiles: Profiles, offered: Mapping[str, Sequence[Option]]) -> None:
        self._profiles, self._offered, self._stems = profiles, offered, profiles.stemmer.stems
        request = profiles.request
        self._chosen = {g.key: self._plain(g.name or g.key) for g in request.groups if g.fixed}
        self._taken = set(map(self._stems, chain(request.taken, (o.text for o in self._chosen.values()))))

    def _plain(self, text: str) -> Option:
        row = self._profiles.vocabulary.row(text) if self._profiles.uses_headings else -1
        return Option(text, (Candidate(text, row, -1),), 0)

    def run(self) -> dict[str, Option]:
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

    def _take(self, group: Group, option: Option) -> None:
        self._chosen[group.key] = option
        self._taken.add(self._stems(option.text))

    def _fits(self, option: Option, group: Group) -> bool:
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

    def _last_resorts(self, group: Group) -> Iterator[Option]:
        """Where groups outnumber the names that fit them."""
        offered = self._offered.get(group.key, ())
        texts = [*group.phrases, *(option.text for option in offered)] or [group.name or "other"]
        yield from map(self._plain, group.phrases)
        yield self._plain(texts[0])
        yield from (self._plain(f"{texts[0]} {number}") for number in count(2))
