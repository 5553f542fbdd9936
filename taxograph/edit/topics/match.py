"""Which topics of two trees are the same, judged by the documents or the terms in and under them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from taxograph.model import ROOT_KEY, Taxonomy, fold

MIN_DICE = 0.5
MIN_COMMON = 0.15  # Of the smaller topic: two trees that have little in common say little about each other.
MIN_COMMON_TERMS = 0.25  # Unrelated topics share a word or two.
MIN_AGREEMENT = 0.75  # Of the overlap by terms, that by ids must reach.
REMEMBERED_TERMS = 100

Homes = Mapping[str, str]  # A topic key for each document's or term's name.


class TopicOverlap:
    """Counts the items that both trees have, by the topics that they are in or under."""

    def __init__(
        self, old: Taxonomy, new: Taxonomy, before: Homes, after: Homes, least: float = MIN_COMMON
    ) -> None:
        self._least = least
        self.common: Counter[tuple[str, str]] = Counter()
        moves = Counter((before[item], key) for item, key in after.items() if item in before)
        for (was, now), count in moves.items():
            self.common.update({(a, b): count for a in old.path(was) for b in new.path(now)})
        self.before = _totals(old, (before[item] for item in after if item in before))
        self.after = _totals(new, (after[item] for item in after if item in before))
        self._whole = _totals(old, before.values()), _totals(new, after.values())

    def dice(self, was: str, *now: str) -> float:
        """Of an old topic, and one new topic or several together."""
        common = sum(self.common[was, key] for key in now)
        if not common or common < self._least * min(self._whole[0][was], sum(self._whole[1][k] for k in now)):
            return 0.0
        return 2 * common / (self.before[was] + sum(self.after[key] for key in now))

    def scores(self) -> dict[tuple[str, str], float]:
        return {pair: dice for pair in self.common if (dice := self.dice(*pair)) >= MIN_DICE}


def overlap(old: Taxonomy, new: Taxonomy) -> TopicOverlap:
    """By the texts that both hold; else by ids, if the terms bear them out; else by terms."""
    before, after = ({d.digest: d.topic for d in tree.documents if d.digest} for tree in (old, new))
    if before and after and len(before.keys() & after.keys()) >= MIN_COMMON * min(len(before), len(after)):
        return TopicOverlap(old, new, before, after)
    by_terms = TopicOverlap(old, new, _term_homes(old), _term_homes(new), MIN_COMMON_TERMS)
    by_documents = TopicOverlap(old, new, _id_homes(old), _id_homes(new))
    if before and after:  # Equal ids of different texts are line numbers.
        return by_terms
    if not (old.memberships and new.memberships):
        return by_documents
    alike = by_terms.scores()
    agreement = sum(by_documents.dice(*pair) for pair in alike)
    return by_documents if alike and agreement >= MIN_AGREEMENT * sum(alike.values()) else by_terms


def match_topics(old: Taxonomy, new: Taxonomy, lost: Mapping[str, Any] | None = None) -> dict[str, str]:
    """New keys by old key, one to one, the best overlaps first. `lost` has `signatures` of earlier topics."""
    scores = overlap(old, new).scores() | (_by_signature(lost, new) if lost else {})

    # Of two topics that hold the same, as a parent and its only child do, name and depth decide.
    def rank(pair: tuple[str, str]) -> Any:
        was, now = old.topic.get(pair[0], new.topic[pair[1]]), new.topic[pair[1]]
        return -round(scores[pair], 9), pair[0] != pair[1], abs(was.depth - now.depth), pair

    matched, taken = {ROOT_KEY: ROOT_KEY}, {ROOT_KEY}
    for was, now in sorted(scores, key=rank):
        if was not in matched and now not in taken:
            matched[was] = now
            taken.add(now)
    return matched | {
        key: key for key in _empty(old) & _empty(new) if key not in matched and key not in taken
    }


def signatures(tree: Taxonomy, keys: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Enough to know each topic once its tree is gone: a sample of its terms, and their share of all."""
    homes = _term_homes(tree)
    held: dict[str, list[str]] = {key: [] for key in keys}
    for term, home in homes.items():
        for key in held.keys() & tree.path(home):
            held[key].append(term)
    return {
        key: {"terms": sorted(terms)[:: 1 + len(terms) // REMEMBERED_TERMS], "share": len(terms) / len(homes)}
        for key, terms in held.items()
        if terms
    }


def _by_signature(lost: Mapping[str, Any], new: Taxonomy) -> dict[tuple[str, str], float]:
    """Dice's coefficient, estimated from a signature."""
    homes = _term_homes(new)
    sizes, scores = _totals(new, homes.values()), {}
    for was, signature in lost.items():
        found = [homes[term] for term in signature["terms"] if term in homes]
        for now, count in _totals(new, found).items():
            dice = (
                2 * count / len(found) * signature["share"] / (signature["share"] + sizes[now] / len(homes))
            )
            if dice >= MIN_DICE and count >= MIN_COMMON_TERMS * len(signature["terms"]):
                scores[was, now] = min(dice, 1.0)
    return scores


def _id_homes(tree: Taxonomy) -> Homes:
    return {document.name: document.topic for document in tree.documents}


def _term_homes(tree: Taxonomy) -> Homes:
    homed = (member for member in tree.memberships if member.rank == 1 and member.topic != ROOT_KEY)
    return {fold(tree.term[member.term].name): member.topic for member in homed}


def _totals(tree: Taxonomy, homes: Iterable[str]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for home, count in Counter(homes).items():
        totals.update(dict.fromkeys(tree.path(home), count))
    return totals


def _empty(tree: Taxonomy) -> set[str]:
    return {topic.key for topic in tree.topics if not topic.size and not tree.topic_terms[topic.key]}
