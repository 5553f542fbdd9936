"""Numbers that describe each candidate name of a group. The scorer was trained on them, by name."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from taxograph.induce.naming.candidates import NameCandidate
from taxograph.induce.naming.profiles import GroupProfile, Profiles, size_shares
from taxograph.induce.naming.vocabulary import ATTRIBUTES, PROBED
from taxograph.induce.naming.words import singular
from taxograph.terms.wordnet import load_wordnet
from taxograph.vectors.table import unit

MAX_SIBLINGS = 10  # Of more, the nearest are enough.
CONSENSUS = 12  # The nearest candidates, whose mean says what the group is about in headings' own terms.
HELD_AFFINITY = 0.25  # Without an encoder, holding a name's words counts as this much cosine.
WORDING = ("words", "is_enumeration", "is_plural", "is_gerund", "is_proper", "polysemy", "head_frequency")

Columns = dict[str, np.ndarray]


class NameFeatures(NamedTuple):
    columns: Columns  # One value a candidate.
    affinity: np.ndarray  # Candidates by members: which members each name is likeliest to cover.


def features(
    profile: GroupProfile,
    names: Sequence[NameCandidate],
    profiles: Profiles,
    encoded: Mapping[str, np.ndarray],
) -> NameFeatures:
    """`encoded` has the vectors of the names that need fresh ones."""
    siblings = [profiles.of[group.key] for group in profiles.request.siblings(profile.group)]
    if len(siblings) > MAX_SIBLINGS:
        if profiles.alignment:
            siblings.sort(key=lambda sibling: -float(sibling.contrast @ profile.contrast))
        siblings = siblings[:MAX_SIBLINGS]
    columns, holders = _lexical(profile, siblings, names, profiles)
    columns |= _in_children(names, profile, profiles)
    columns |= _intrinsic(names, profiles) | _position(profile, len(names), profiles)
    if not profiles.alignment:
        held = holders[:, None] >> np.arange(len(profile.members), dtype=np.uint64) & 1
        return NameFeatures(columns, HELD_AFFINITY * held)
    vocabulary, rows = profiles.vocabulary, np.array([name.row for name in names])
    labels = np.array([encoded.get(name.text, vocabulary.vectors[name.row]) for name in names])
    below = np.where(rows[:, None] < 0, labels, vocabulary.centroids[rows])
    blend = unit(labels + below)
    affinity = blend @ profile.vectors.T
    columns["label_centroid_cosine"] = (labels * below).sum(axis=1)
    columns |= {
        f"predicted_{name}": values for name, values in zip(PROBED, vocabulary.probes @ labels.T, strict=True)
    }
    columns |= _cosines("label", labels, profile, profiles) | _cosines("centroid", below, profile, profiles)
    nearest = np.argsort(-columns["label_to_group"], kind="stable")[:CONSENSUS]
    columns["to_other_candidates"] = labels @ labels[nearest].mean(axis=0)
    columns |= _contrasts(blend, profile, siblings) | _evenness(blend, affinity, profile, profiles)
    columns |= _shares("vote", names, profile.votes, [sibling.votes for sibling in siblings])
    return NameFeatures(columns, affinity)


def _lexical(
    profile: GroupProfile,
    siblings: Sequence[GroupProfile],
    names: Sequence[NameCandidate],
    profiles: Profiles,
) -> tuple[Columns, np.ndarray]:
    stems = [profiles.stemmer.stems(name.text) for name in names]
    holders = [profile.holding(each) for each in stems]
    count, others = len(profile.members), sum(len(sibling.members) for sibling in siblings) or 1
    # A name that no member uses is seldom used next door, and most names are such.
    elsewhere = [
        sum(sibling.holding(each).bit_count() for sibling in siblings) if bits else 0
        for each, bits in zip(stems, holders, strict=True)
    ]
    rarest = [min(profile.holders.get(stem, 0).bit_count() for stem in each) for each in stems]
    whole = set(map(profiles.stemmer.stems, profile.members))
    columns = {
        "used": np.sqrt(np.array([bits.bit_count() for bits in holders]) / count),
        "used_by_siblings": np.sqrt(np.array(elsewhere) / others),
        "rarest_word_used": np.sqrt(np.array(rarest) / count),
        "used_by_one": np.array([bits.bit_count() == 1 for bits in holders]) / np.sqrt(count),
        "is_member": np.array([each in whole for each in stems]),
        "phrase_rank": np.array([0 if name.rank < 0 else (1 + name.rank) ** -0.5 for name in names]),
        **_shares("lookup", names, profile.lookups, [sibling.lookups for sibling in siblings]),
    }
    return columns, np.array(holders, np.uint64)


def _in_children(names: Sequence[NameCandidate], profile: GroupProfile, profiles: Profiles) -> Columns:
    """The mean of a root of each child's share is high only for a name that all the children bear out."""
    groups = profiles.request.children.get(profile.group.key, [profile.group])
    children, stems = [profiles.of[g.key] for g in groups], [profiles.stemmer.stems(n.text) for n in names]
    shares = {
        "used": [[c.holding(each).bit_count() / len(c.members) for each in stems] for c in children],
        "lookup": [[c.lookups.get(name.row, 0) for name in names] for c in children],
    }
    if profiles.alignment:
        shares["vote"] = [[c.votes.get(name.row, 0) for name in names] for c in children]
    return {f"{kind}_in_children": size_shares(groups) @ np.cbrt(values) for kind, values in shares.items()}


def _intrinsic(names: Sequence[NameCandidate], profiles: Profiles) -> Columns:
    rows = np.array([name.row for name in names])
    attributes = profiles.vocabulary.attributes[rows] * (rows >= 0)[:, None]
    worded = np.array([wording(name.text) for name in names])
    return {
        "is_heading": rows >= 0,
        **dict(zip(ATTRIBUTES, attributes.T, strict=True)),
        **dict(zip(WORDING, worded.T, strict=True)),
    }


@lru_cache(50_000)
def wording(name: str) -> tuple[float, ...]:
    """The values of `WORDING`. A single common word with many senses is a vague name."""
    words = name.lower().replace("-", " ").split() or [name]
    return (
        min(len(words), 4),
        "and" in words,
        words[-1].endswith("s") and singular(words[-1]) != words[-1],
        words[-1].endswith("ing"),
        not name.islower(),
        math.log1p(len(load_wordnet().senses(name.lower()))),
        _frequency(words[-1]),
    )


@lru_cache(50_000)
def _frequency(word: str) -> float:
    return math.log1p(sum(load_wordnet().usage(word).values()))


def _position(profile: GroupProfile, count: int, profiles: Profiles) -> Columns:
    """The same for all candidates. A larger part of the collection needs a broader name."""
    request, group = profiles.request, profile.group
    values = {
        "is_parent": group.key in request.children,
        "of_documents": request.kind == "documents",
        "size_share": np.sqrt(group.size / max(profiles.total, 1)),
    }
    return {name: np.full(count, value) for name, value in values.items()}


def _shares(
    prefix: str,
    names: Sequence[NameCandidate],
    own: Mapping[int, float],
    others: Sequence[Mapping[int, float]],
) -> Columns:
    rows = [name.row for name in names]
    elsewhere = np.array([list(map(other.get, rows, repeat(0))) for other in others or [{}]])
    return {
        f"{prefix}_share": np.sqrt([own.get(row, 0) for row in rows]),
        f"{prefix}_share_of_siblings": np.sqrt(elsewhere.mean(axis=0)),
    }


def _cosines(prefix: str, vectors: np.ndarray, profile: GroupProfile, profiles: Profiles) -> Columns:
    columns = {f"{prefix}_to_corpus": vectors @ unit(profiles.mean)}
    targets = {"group": unit(profile.centroid), "contrast": profile.contrast, "examples": profile.examples}
    for name, target in targets.items():
        cosines = vectors @ target
        columns |= {f"{prefix}_to_{name}": cosines, f"{prefix}_to_{name}_gap": cosines.max() - cosines}
    return columns


def _contrasts(blend: np.ndarray, profile: GroupProfile, siblings: Sequence[GroupProfile]) -> Columns:
    own = blend @ unit(profile.centroid)
    others = blend @ unit(np.array([s.centroid for s in siblings] or [0 * profile.centroid])).T
    return {
        "lead_over_nearest_sibling": own - others.max(axis=1),
        "lead_over_siblings": own - others.mean(axis=1),
        "cohesion": np.full(len(blend), np.linalg.norm(profile.centroid)),
    }


def _evenness(blend: np.ndarray, affinity: np.ndarray, profile: GroupProfile, profiles: Profiles) -> Columns:
    """A name that fits one member or one child far better than the rest is that one's name."""
    ranked = np.sort(affinity, axis=1)
    children = profiles.request.children.get(profile.group.key, [profile.group])
    by_child = blend @ unit(np.array([profiles.of[child.key].centroid for child in children])).T
    return {
        "member_spread": affinity.std(axis=1),
        "member_lower_quartile": ranked[:, ranked.shape[1] // 4],
        "member_outlier": ranked[:, -1] - ranked[:, -min(2, ranked.shape[1])],
        "child_spread": by_child.std(axis=1),
        "child_lowest": by_child.min(axis=1) - blend @ unit(profile.centroid),
        "child_outlier": by_child.max(axis=1) - blend @ unit(profile.centroid),
    }
