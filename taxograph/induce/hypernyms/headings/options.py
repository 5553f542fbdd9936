"""Candidate headings for groups of a short English list, with the share of the group that each covers."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from taxograph.induce.hypernyms.headings.naming import MIN_COVERAGE_OF_LISTED
from taxograph.induce.hypernyms.headings.prompts import Likelihoods, ListPrompts
from taxograph.induce.naming.alignment import Encode, remembering
from taxograph.induce.naming.features import WORDING, wording
from taxograph.induce.naming.phrases import shared_phrases
from taxograph.induce.naming.profiles import COMMON_SHARE, headings_above
from taxograph.induce.naming.protocol import Name
from taxograph.induce.naming.scorer import FOLDER, CoverageScorer
from taxograph.induce.naming.vocabulary import ATTRIBUTES, load_vocabulary
from taxograph.induce.naming.words import Stemmer, as_examples, heading_key
from taxograph.terms.noun_phrases import role
from taxograph.terms.wordnet import load_wordnet
from taxograph.vectors.decoder import Decoder
from taxograph.vectors.table import unit

FILE = FOLDER / "scorer-terms.npz"
SOURCE = "namer"
MIN_MEMBERS = 3  # Of a group that is worth a heading. Any two terms have something in common.
SHOWN = 7  # Members in a prompt.
NEAREST, LOOKED_UP, PHRASES = 4, 1, 1  # Candidates from the vocabulary, from WordNet and from the terms.
MIN_LOOKUP = 0.3  # The share of the terms that WordNet must have under its candidate.
SOURCES_PRIOR = 0.06  # In cosine, for a heading that several sources have.
VAGUE = 0.25  # Log odds that one word loses for its many senses: "file formats" reads better than "formats".
FLOOR = -16.0  # Of a log probability. Differences further down mean nothing.


class TermGroup(NamedTuple):
    rows: tuple[int, ...]  # Its terms.
    headings: tuple[str, ...] = ()  # Those directly under it, if it is a group of groups.


class ShortListModels(NamedTuple):
    small: Encode  # The vocabulary's encoder.
    large: Encode
    decoder: Decoder
    jobs: int | None


class HeadingOptions:
    """Of the groups of one list. A group's options do not depend on how the other terms are grouped."""

    def __init__(self, terms: Sequence[str], models: ShortListModels, seed: int) -> None:
        self.terms, self.prompts = terms, ListPrompts(models.decoder, terms, seed, models.jobs)
        self.encode_small, self.encode_large = remembering(models.small), remembering(models.large)
        self.small, self.large = self.encode_small(terms), self.encode_large(terms)
        self._vocabulary, self._stems = load_vocabulary(), Stemmer("en").stems
        self._above = [headings_above(term, self._vocabulary) for term in terms]
        self._listed_stems = frozenset().union(*map(self._stems, terms))
        self._listed = set(map(heading_key, terms))
        self._known: dict[TermGroup, list[Name]] = {}

    def __call__(self, groups: Sequence[TermGroup], taken: Collection[str]) -> list[list[Name]]:
        """Each group's options, best first, but for those whose keys are `taken`."""
        new = [group for group in dict.fromkeys(groups) if group not in self._known]
        for group, (names, columns) in zip(new, self.described(new), strict=True):
            vagueness = VAGUE * columns["polysemy"] * (columns["words"] == 1)
            scores = expit(_scorer().logits(columns) - vagueness).tolist()
            options = [Name(n, source=SOURCE, score=round(s, 3)) for n, s in zip(names, scores, strict=True)]
            self._known[group] = sorted(options, key=lambda name: -coverage(name))
        return [[name for name in self._known[group] if self._is_free(name, taken)] for group in groups]

    def _is_free(self, name: Name, taken: Collection[str]) -> bool:
        key = heading_key(name.text)
        return key not in taken and (key not in self._listed or coverage(name) > MIN_COVERAGE_OF_LISTED)

    def described(
        self, groups: Sequence[TermGroup], names: Sequence[Sequence[str]] | None = None
    ) -> list[tuple[list[str], dict[str, np.ndarray]]]:
        """Each group's candidates, or the given `names`, with their features."""
        if not groups:
            return []
        shown = [group.headings or self._typical(group.rows) for group in groups]
        examples = self.encode_small([as_examples(each, "en") for each in shown])
        offered = names or self._offered(groups, examples)
        found = self.prompts.names(shown, offered, generate=names is None)
        if names is None:
            found = [self._well_formed(each, own) for each, own in zip(found, offered, strict=True)]
        for encode in (self.encode_small, self.encode_large):  # They are faster on many texts at once.
            encode([name for each in found for name in each])
        return [(list(each[1]), self._features(*each)) for each in zip(groups, found, examples, strict=True)]

    def _typical(self, rows: Sequence[int]) -> list[str]:
        """Members from the edge to the centre, since the last in a prompt counts most."""
        vectors = self.large[list(rows)]
        order = np.argsort(vectors @ vectors.mean(axis=0), kind="stable")
        places = np.linspace(len(rows) // SHOWN - (len(rows) >= SHOWN), len(rows) - 1, min(SHOWN, len(rows)))
        return [self.terms[rows[place]] for place in order[places.round().astype(int)].tolist()]

    def _offered(self, groups: Sequence[TermGroup], examples: np.ndarray) -> list[list[str]]:
        vocabulary = self._vocabulary
        centroids = np.array([self.small[list(group.rows)].mean(axis=0) for group in groups])
        points = unit(unit(centroids) + unit(centroids - COMMON_SHARE * self.small.mean(axis=0)) + examples)
        fits = points @ vocabulary.blends.T
        fits += SOURCES_PRIOR * vocabulary.attributes[:, ATTRIBUTES.index("sources")]
        nearest = np.argpartition(-fits, NEAREST, axis=1)[:, :NEAREST]
        phrases = shared_phrases([[self.terms[row] for row in group.rows] for group in groups], "en")
        offered = []
        for group, near, own in zip(groups, nearest.tolist(), phrases, strict=True):
            above = [row for row, share in self._lookups(group).most_common(LOOKED_UP) if share > MIN_LOOKUP]
            offered.append([*(vocabulary.names[row] for row in [*sorted(near), *above]), *own[:PHRASES]])
        return offered

    def _lookups(self, group: TermGroup) -> Counter[int]:
        shares: Counter[int] = Counter()
        for row in group.rows:
            shares.update({heading: weight / len(group.rows) for heading, weight in self._above[row].items()})
        return shares

    def _well_formed(self, found: Likelihoods, offered: Sequence[str]) -> Likelihoods:
        """Noun phrases of known words, each in its likeliest spelling and number."""
        kept: dict[str, str] = {}
        for name in sorted(found, key=lambda name: -found[name].max()):
            words = name.split()
            is_acronym = words[-1][:2].isupper()
            if name in offered or (
                (is_acronym or (words[-1].islower() and role(words[-1], "en") == "noun"))
                and len(set(words)) == len(words)
                and all(map(self._is_known, words[: len(words) - is_acronym]))
            ):
                kept.setdefault(heading_key(name), name)
        return {name: found[name] for name in kept.values()}

    def _is_known(self, word: str) -> bool:
        return (
            word.isupper()
            or self._stems(word) <= self._listed_stems
            or (len(word) > 2 and load_wordnet().part_of_speech(word.lower()) is not None)
        )

    def _features(self, group: TermGroup, found: Likelihoods, examples: np.ndarray) -> dict[str, np.ndarray]:
        names, vocabulary = list(found), self._vocabulary
        inside = np.isin(np.arange(len(self.terms)), group.rows)
        kind, subject = np.array(list(found.values())).clip(FLOOR).T
        either = np.logaddexp(kind, subject)
        rows = np.array([vocabulary.row(name) for name in names])
        tokenize, lookups = self.prompts.decoder.tokenize, self._lookups(group)
        first, last = ([tokenize(f" {name.split()[end]}")[0] for name in names] for end in (0, -1))
        small, large = self.encode_small(names), self.encode_large(names)
        below = np.where(rows[:, None] < 0, small, vocabulary.centroids[rows])
        stems = [self._stems(name) for name in names]
        held = np.array([[each <= self._stems(term) for term in self.terms] for each in stems])
        members = set(map(self._stems, group.headings or [self.terms[row] for row in group.rows]))
        columns = {
            "as_kind": kind,
            "as_subject": subject,
            "as_either": either,
            "as_either_gap": either.max() - either,
            "first_word_prior": self.prompts.prior[first],
            "last_word_prior": self.prompts.prior[last],
            **_fit("first_word", self.prompts.next_tokens[:, first].T.clip(FLOOR), inside),
            **_fit("last_word", self.prompts.next_tokens[:, last].T.clip(FLOOR), inside),
            **_fit("large", large @ self.large.T, inside),
            **_fit("small", unit(small + below) @ self.small.T, inside),
            "small_to_examples": small @ examples,
            "to_other_candidates": large @ large.mean(axis=0),
            "lookup_share": np.sqrt([lookups.get(row, 0) for row in rows.tolist()]),
            "used": held[:, inside].mean(axis=1),
            "used_by_one": held[:, inside].sum(axis=1) == 1,
            "used_elsewhere": np.log1p(held[:, ~inside].sum(axis=1)),
            "is_member": np.array([each in members for each in stems]),
            "is_heading": rows >= 0,
            **dict(zip(ATTRIBUTES, (vocabulary.attributes[rows] * (rows >= 0)[:, None]).T, strict=True)),
            **dict(zip(WORDING, np.array([wording(name) for name in names]).T, strict=True)),
        }
        centroid = self.large[inside].mean(axis=0)
        of_group = {
            "size": np.log(inside.sum()),
            "is_parent": bool(group.headings),
            "cohesion": np.linalg.norm(centroid),
        }
        return columns | {name: np.full(len(names), value) for name, value in of_group.items()}


def coverage(name: Name) -> float:
    return name.score or 0.0


def _fit(prefix: str, affinities: np.ndarray, inside: np.ndarray) -> dict[str, np.ndarray]:
    """How well each name, a row, picks the group's terms out of the list."""
    own, hits = affinities[:, inside], inside[np.argsort(-affinities, axis=1, kind="stable")]
    precisions = hits.cumsum(axis=1) / np.arange(1, len(inside) + 1)
    mean = own.mean(axis=1)
    return {
        f"{prefix}_mean": mean,
        f"{prefix}_gap": mean.max() - mean,
        f"{prefix}_lead": mean - affinities.mean(axis=1),
        f"{prefix}_spread": own.std(axis=1),
        f"{prefix}_average_precision": (precisions * hits).sum(axis=1) / inside.sum(),
    }


@cache
def _scorer() -> CoverageScorer:
    with np.load(FILE) as arrays:
        return CoverageScorer(**arrays)
