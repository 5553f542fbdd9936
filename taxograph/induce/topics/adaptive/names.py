"""A name for each topic: one that fits all of it and none of its siblings."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, combinations, count
from typing import NamedTuple

import numpy as np

from taxograph.induce.naming.protocol import Name, Namer
from taxograph.induce.topics.adaptive import headings
from taxograph.induce.topics.adaptive.activities import Activities
from taxograph.induce.topics.adaptive.meanings import Meanings
from taxograph.induce.topics.adaptive.shape import Branch
from taxograph.induce.topics.adaptive.term_statistics import TermStatistics
from taxograph.model import ROOT_KEY
from taxograph.terms.languages import conjunction


class Taste(NamedTuple):
    """What counts for a name, beside its cosine to the topic."""

    tried: int  # How many terms, and how many headings.
    used: float  # The topic's documents use it, and others do not.
    phrase: float
    subject: float  # It is a subject heading; in a leaf this counts for more the broader that is.
    rival: float  # Against it: how well it fits the nearest sibling.
    pair: float  # Against "X and Y".


LEAF = Taste(tried=10, used=0.2, phrase=0.06, subject=0.2, rival=0.4, pair=0.3)
MIDDLE = Taste(tried=20, used=0.12, phrase=0.02, subject=0.09, rival=0.2, pair=0.09)
TOP = Taste(tried=30, used=0.1, phrase=0.0, subject=0.13, rival=0.2, pair=0.1)
UNEVEN = 0.5  # Against a name that fits some children better than others, as a child's own would.
CLUMSY = 0.06  # Against an acronym, and against "deep learning approach" beside "deep learning".
NARROW = 0.5  # What is left of `subject` for a top topic's heading that has no narrower ones.
BORNE_OUT = 0.3  # A heading that is used less than this loses its `subject` too.
PLAIN_FIT = 0.55  # Unless it fits this well.
AKIN = 0.2  # A broad heading loses what its own cosine to a parent falls short of this.
MAX_WORDS = 5
ROUNDS = 4


def name_topics(
    top: Branch,
    salient: dict[Branch, list[int]],
    statistics: TermStatistics,
    in_use: Iterable[str],
    jobs: int | None,
    namer: Namer | None = None,
) -> dict[Branch, Name]:
    """Names the new branches from the top down. No name occurs twice, even in another inflection."""
    judge = _Judge(top, salient, statistics, jobs)
    taken = set(map(statistics.stems, in_use))
    level = [top]
    while level:
        new = [(child, parent) for parent in level for child in parent.children if child.key is None]
        offers = [(*offer, child) for child, parent in new for offer in judge.offers(child, parent)]
        offers.sort(key=lambda offer: -offer[0])
        parents = dict(new)
        barred: set[tuple[Branch, str]] = set()
        for _ in range(ROUNDS):
            names = _share_out(offers, parents, barred, set(taken), judge)
            # "science" beside "physics" would claim its sibling's documents.
            barred |= {
                (child, names[child])
                for child, parent in new
                for sibling in parent.children
                if sibling is not child and judge.spans(names[child], names.get(sibling, sibling.name))
            }
        for child, name in names.items():
            child.name = name
            taken.add(statistics.stems(name))
        level = [child for parent in level for child in parent.children]
    return {}


def _share_out(
    offers: list[tuple[float, str, Branch]],
    parents: dict[Branch, Branch],
    barred: set[tuple[Branch, str]],
    taken: set[frozenset[str]],
    judge: "_Judge",
) -> dict[Branch, str]:
    """The best offers first."""
    names: dict[Branch, str] = {}
    stems = judge.statistics.stems
    for _, name, child in offers:
        is_open = child not in names and (child, name) not in barred and stems(name) not in taken
        if is_open and judge.may_lie_under(name, parents[child].name):
            names[child] = name
            taken.add(stems(name))
    for _, name, child in offers:  # Only where topics outnumber the terms.
        if child not in names:
            numbered = chain([name], (f"{name} {number}" for number in count(2)))
            names[child] = next(each for each in numbered if stems(each) not in taken)
            taken.add(stems(names[child]))
    return names


class _Judge:
    def __init__(
        self, top: Branch, salient: dict[Branch, list[int]], statistics: TermStatistics, jobs: int | None
    ) -> None:
        self.statistics, self.joint = statistics, f" {conjunction(statistics.language)} "
        self.everywhere = statistics.mentions(np.arange(statistics.presence.shape[0]))
        self.term = cache(statistics.term)
        self.general = set(salient[top][:25])
        self.subjects = (
            headings.subjects() if statistics.space.encoder and statistics.language == "en" else {}
        )
        activities = Activities(statistics)
        self.activities = {b: {} if b.children else activities.of(b.rows) for b in top.walk()}
        self.candidates = {b: self._candidates(b, salient) for b in top.walk() if b.key is None}
        self.meanings = None
        if statistics.space.encoder:
            best = {
                branch: [statistics.names[term] for term in terms[:8]] for branch, terms in salient.items()
            }
            names = [name for each in self.candidates.values() for name in each]
            self.meanings = Meanings(statistics.space, best, names, self.subjects, jobs)

    def _candidates(self, branch: Branch, salient: dict[Branch, list[int]]) -> list[str]:
        """Its most salient terms, those pushed up into it, and what WordNet has above its children's."""
        most = (TOP if branch.children else LEAF).tried
        own = [term for term, _ in branch.terms[: most // 2] if self.statistics.is_noun[term]]
        terms = [*salient[branch][:most], *own]
        if not terms and not self.activities[branch]:
            terms = [
                int((self.statistics.document_frequency(branch.rows) * self.statistics.is_term).argmax())
            ]
        names = [*(self.statistics.names[term] for term in terms), *self.activities[branch]]
        if self.subjects:
            families = ([self.statistics.names[t] for t in salient[child][:15]] for child in branch.children)
            names += headings.shared_above(families, 15)
        return names

    def may_lie_under(self, name: str, above: str) -> bool:
        """Not "cards" under "credit cards", nor "sports" under "golf"; but "cars" under "cars and bikes"."""
        stems, halves = self.statistics.stems, above.split(self.joint)
        if self.joint in name and any(stems(half) == stems(above) for half in name.split(self.joint)):
            return False
        return not any(
            stems(part) < stems(half) or self.subjects.get(part, {}).get(half)
            for half in halves
            for part in name.split(self.joint)
        )

    def spans(self, name: str, beside: str) -> bool:
        """Whether a heading in `name` lies above `beside`, or is one of a pair and repeats it."""
        others = beside.split(self.joint)
        return any(
            half == beside or all(self.subjects.get(half, {}).get(other) for other in others)
            for half in name.split(self.joint)
        )

    def offers(self, branch: Branch, parent: Branch) -> Iterator[tuple[float, str]]:
        """Names with their worth."""
        taste = LEAF if not branch.children else TOP if parent.key == ROOT_KEY else MIDDLE
        parts = branch.children or [branch]
        shares = np.sqrt([len(part.rows) for part in parts])
        shares /= shares.sum()
        names = self.candidates[branch]
        if self.meanings:
            measure = self.meanings.cover if branch.children else self.meanings.fit
            subjects = list(self.subjects)
            nearest = np.argsort(-measure(subjects, parts) @ shares, kind="stable")[: taste.tried]
            names = [*(subjects[n] for n in nearest), *names]
        names = list(dict.fromkeys(names))
        used = self._used(names, branch)
        bonus = taste.used * used + np.array([self._form(name, taste) for name in names])
        if self.meanings:
            fit = measure(names, parts)
            if taste is MIDDLE:  # Far down the tree, a heading must mean something itself.
                fit = (fit + self.meanings.fit(names, parts)) / 2
            bonus -= taste.rival * measure(names, [b for b in parent.children if b is not branch]).max(axis=1)
            reach = np.array([len(self.subjects.get(name, ())) for name in names])
            kind = (reach > 0) * np.where(reach > (taste is TOP), 1, NARROW)
            breadth = 1 if branch.children else self.meanings.breadth[branch]
            trust = np.maximum(used / BORNE_OUT, (fit @ shares / PLAIN_FIT) ** 3).clip(0.2, 1)
            bonus += taste.subject * breadth * kind * trust
            if branch.children:  # Among many narrower headings, some fit any topic by chance.
                bonus -= (reach > 1) * (AKIN - self.meanings.fit(names, [branch])[:, 0]).clip(0)
        else:
            fit = 0.7 * np.column_stack([self._used(names, part) for part in parts]) ** 2
        yield from zip((_evenly(fit, shares) + bonus).tolist(), names, strict=True)
        for worth, name in self._pairs(names, fit, bonus, shares):
            yield worth - taste.pair, name

    def _used(self, names: list[str], branch: Branch) -> np.ndarray:
        """From the share of the topic that uses each name, and the share of the name's uses that are in it.

        In a parent, a heading is used where those just below it are.
        """
        mentions = self.statistics.mentions(branch.rows)
        counts = []
        for name in names:
            if name in self.activities[branch]:
                counts.append(self.activities[branch][name])
                continue
            below = self.subjects.get(name, {name: 0})
            terms = [self.term(word) for word, steps in below.items() if steps <= 2 * bool(branch.children)]
            terms = [term for term in terms if term >= 0]
            counts.append((min(mentions[terms].sum(), len(branch.rows)), self.everywhere[terms].sum() + 2))
        here, everywhere = np.array(counts).T
        return (here**2 / (len(branch.rows) * everywhere)) ** 0.25

    def _form(self, name: str, taste: Taste) -> float:
        is_acronym = sum(map(str.isupper, name)) > 1 and " " not in name
        front, _, head = name.rpartition(" ")
        is_padded = self.term(head) in self.general and " " in front and self.term(front) >= 0
        return taste.phrase * (" " in name) - CLUMSY * (is_acronym or is_padded)

    def _pairs(
        self, names: list[str], fit: np.ndarray, bonus: np.ndarray, shares: np.ndarray
    ) -> Iterator[tuple[float, str]]:
        """For a parent that no one name covers; for a leaf, when its single names are taken."""
        stems = self.statistics.stems
        best = np.argsort(-(fit @ shares + bonus), kind="stable")[: 16 if len(shares) > 1 else 5]
        for pair in combinations([n for n in best if self.joint not in names[n]], 2):
            one, other = pair if shares @ (fit[pair[0]] >= fit[pair[1]]) >= 0.5 else pair[::-1]
            first, second = names[one], names[other]
            nested = second in self.subjects.get(first, ()) or first in self.subjects.get(second, ())
            name = first + self.joint + second
            if len(name.split()) <= MAX_WORDS and stems(first).isdisjoint(stems(second)) and not nested:
                worth = (
                    _evenly(np.maximum(fit[one], fit[other]), shares)
                    + (bonus[one] + bonus[other] + min(bonus[one], bonus[other])) / 3
                )
                yield float(worth), name


def _evenly(fit: np.ndarray, shares: np.ndarray) -> np.ndarray:
    mean = fit @ shares
    return mean - UNEVEN * np.sqrt((fit - mean[..., None]) ** 2 @ shares)
