"""Compares the documents of two trees without their texts, by the half of the vectors that they share."""

from typing import NamedTuple

import numpy as np

from taxograph.induce.topics.adaptive.stage import encoder_of
from taxograph.induce.topics.exemplars.index import ARTIFACT, NEIGHBOURS, read_index
from taxograph.induce.topics.exemplars.stored import stored_vectors
from taxograph.model import Taxonomy

BLOCK = 500  # Documents that are compared at once.
UNFAMILIAR = 0.05  # A document is familiar unless it is farther from the old ones than this share of them.


class Counterpart(NamedTuple):
    digest: str  # Of a document of the new tree.
    nearest: list[tuple[str, float]]  # The old tree's nearest documents, with their cosines.
    is_familiar: bool


def counterparts(old: Taxonomy, new: Taxonomy, limit: int) -> list[Counterpart]:
    """For the first exemplars of `new`; for none if the trees' vectors are of different kinds."""
    if not (ARTIFACT in old.artifacts and ARTIFACT in new.artifacts and _kind(old) == _kind(new)):
        return []
    (old_digests, known), (new_digests, asked) = _exemplars(old), _exemplars(new)
    if known.shape[1] != asked.shape[1]:
        return []
    among_old = known[:BLOCK] @ known.T
    np.fill_diagonal(among_old, 0)
    least, count = np.quantile(among_old.max(axis=1), UNFAMILIAR), min(NEIGHBOURS, len(known))
    found = []
    for start in range(0, min(limit, len(asked)), BLOCK):
        for digest, row in zip(new_digests[start:], asked[start : start + BLOCK] @ known.T, strict=False):
            near = sorted(np.argpartition(row, -count)[-count:].tolist(), key=row.item, reverse=True)
            found.append(
                Counterpart(digest, [(old_digests[n], row.item(n)) for n in near], row.max() >= least)
            )
    return found


def _kind(tree: Taxonomy) -> str | None:
    """The encoder's name, or None for hashed words."""
    encoder = encoder_of(tree.artifacts)
    return encoder.name if encoder and read_index(tree.artifacts[ARTIFACT]).idf is None else None


def _exemplars(tree: Taxonomy) -> tuple[list[str], np.ndarray]:
    stored, index = stored_vectors(tree.artifacts), read_index(tree.artifacts[ARTIFACT])
    return list(stored), index.details(np.array(list(stored.values())))
