"""The documents on which each child's local vectors are trained. All search the whole corpus."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from taxograph.induce.topics.taxogen.index import Index
from taxograph.induce.topics.taxogen.split import TermCluster, strongest
from taxograph.vectors.geometry import central
from taxograph.vectors.table import unit


@dataclass(frozen=True)
class Search:
    siblings: list[TermCluster]
    index: Index
    neighbours: int  # Terms that `expansion` follows.
    enough: int  # Documents that `retrieval` takes.


Finder = Callable[[Search], list[np.ndarray]]


def expansion(search: Search) -> list[np.ndarray]:
    """Every document with one of the terms nearest to the central one, whichever sibling has them."""
    terms = np.concatenate([cluster.terms for cluster in search.siblings])
    points = unit(np.concatenate([cluster.vectors for cluster in search.siblings]))
    centres = [cluster.vectors[central(cluster.vectors)] for cluster in search.siblings]
    nearest = (np.argsort(-(points @ centre), kind="stable")[: search.neighbours] for centre in centres)
    return [search.index.holding(terms[rows]) for rows in nearest]


def retrieval(search: Search) -> list[np.ndarray]:
    """The documents nearest to the topic in the global vectors."""
    return [np.sort(ranked[: search.enough]) for ranked in _nearest_documents(search)]


def clustering(search: Search) -> list[np.ndarray]:
    """The documents in which the topic's terms have the most tf-idf, topped up by retrieval."""
    terms = np.concatenate([cluster.terms for cluster in search.siblings])
    groups = np.repeat(np.arange(len(search.siblings)), [len(each.terms) for each in search.siblings])
    homes = strongest(search.index.tfidf[:, terms], np.ones(len(terms)), groups)
    found = []
    for group, ranked in enumerate(_nearest_documents(search)):
        own = np.flatnonzero(homes == group)
        found.append(np.union1d(own, ranked[homes[ranked] != group][: max(0, search.enough - len(own))]))
    return found


def _nearest_documents(search: Search) -> list[np.ndarray]:
    """For each topic, best first, the documents that are nearer to it than to its siblings."""
    vectors = search.index.vectors
    documents = unit(search.index.tfidf @ vectors)
    cosines = documents @ unit(np.array([vectors[each.terms].mean(axis=0) for each in search.siblings])).T
    order = np.argsort(-cosines.max(axis=1), kind="stable")
    homes = np.where(documents.any(axis=1), cosines.argmax(axis=1), -1)[order]
    return [order[homes == group] for group in range(len(search.siblings))]


FINDERS: dict[str, Finder] = {"expansion": expansion, "clustering": clustering, "retrieval": retrieval}
