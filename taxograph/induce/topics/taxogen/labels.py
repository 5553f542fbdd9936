"""Ranks a topic's terms: the first is its label, and the best ten describe it. The tree never changes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from taxograph.induce.topics.taxogen.hyponyms import Classifier
from taxograph.induce.topics.taxogen.index import Index
from taxograph.induce.topics.taxogen.split import TermCluster
from taxograph.vectors.table import unit

SHOWN = 10


@dataclass(frozen=True)
class CorpusStatistics:
    """What is known of the whole corpus."""

    index: Index
    nouns: np.ndarray  # Which terms are noun phrases.
    words: np.ndarray  # How many words each term has.
    classifier: Classifier | None


class Candidates(NamedTuple):
    cluster: TermCluster
    eligible: np.ndarray  # Which of its terms may be shown.
    above: np.ndarray  # The parent's best terms; none at the first level.
    evidence: CorpusStatistics


Ranker = Callable[[Candidates], np.ndarray]  # A score for each term of the cluster.


def cosine(topic: Candidates) -> np.ndarray:
    """To the cluster's centre, in the space in which the cluster was found."""
    points = unit(topic.cluster.vectors)
    return points @ unit(points.sum(axis=0))


def central(topic: Candidates) -> np.ndarray:
    """Zhang et al.: the term nearest the centre, then by representativeness times the cosine to that term."""
    points = unit(topic.cluster.vectors)
    label = np.where(topic.eligible, cosine(topic), -np.inf).argmax()
    scores = topic.cluster.representativeness * (points @ points[label])
    scores /= 1 + np.abs(scores).max()
    scores[label] = 1
    return scores


def push_up_score(topic: Candidates) -> np.ndarray:
    return topic.cluster.specificity


def inclusion(topic: Candidates) -> np.ndarray:
    """The share of a term's documents that also hold one of the parent's best terms."""
    index, terms = topic.evidence.index, topic.cluster.terms
    shared = np.diff(index.postings[terms][:, index.holding(topic.above)].indptr)
    return shared / (index.df[terms] + 1)


def hyponymy(topic: Candidates) -> np.ndarray:
    vectors, classifier = topic.evidence.index.vectors, topic.evidence.classifier
    if classifier is None:
        return np.ones(len(topic.cluster.terms))
    return classifier(vectors[topic.cluster.terms], vectors[topic.above].mean(axis=0))


def label_score(factors: tuple[Ranker, ...], topic: Candidates) -> np.ndarray:
    """Goldzycher: the root of the product of the cosine, moved to 0..1, and the factors."""
    product = (cosine(topic).clip(-1, 1) + 1) / 2
    for factor in factors if len(topic.above) else ():
        product = product * factor(topic)
    return np.sqrt(product)


def typical(topic: Candidates) -> np.ndarray:
    """Common in the topic's documents, rare elsewhere and near the centre. Nouns and phrases name best."""
    terms, evidence = topic.cluster.terms, topic.evidence
    postings, df = evidence.index.postings[terms], evidence.index.df[terms]
    inside = np.diff(postings[:, topic.cluster.documents].indptr)
    # A document repeats its subject, but says "extensive experiments" once.
    repeats = 0.1 + (postings.sum(axis=1) - df) / (df + 10)
    form = np.where(evidence.nouns[terms], 1, 0.3) * np.where(evidence.words[terms] > 1, 2, 1)
    scores = inside**0.6 * (inside / df) * np.sqrt(repeats) * ((cosine(topic) + 1) / 2) ** 2 * form
    return scores / max(scores.max(), 1e-9)


RANKERS: dict[str, Ranker] = {
    "typical": typical,
    "central": central,
    "cosine": cosine,
    "score": push_up_score,
    "hyp": partial(label_score, (hyponymy,)),
    "incl": partial(label_score, (inclusion,)),
    "hyp-incl": partial(label_score, (hyponymy, inclusion)),
}
