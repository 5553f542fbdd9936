"""The vectors of a tree's stored documents, which let them be moved and re-filed without their texts."""

from collections.abc import Mapping

import numpy as np

from taxograph.induce.topics.artifacts import numbered, pack, unpack, with_next
from taxograph.induce.topics.exemplars.examples import examples_of
from taxograph.induce.topics.exemplars.index import ARTIFACT, read_index

BATCH_PREFIX = "batch-"
MAX_OF_BATCH = 5000  # About 2 MB.


def with_batch_vectors(
    artifacts: Mapping[str, bytes], vectors: np.ndarray, digests: np.ndarray
) -> dict[str, bytes]:
    data = pack({}, vectors=vectors[:MAX_OF_BATCH], digests=digests[:MAX_OF_BATCH])
    return with_next(artifacts, BATCH_PREFIX, data)


def stored_vectors(artifacts: Mapping[str, bytes]) -> dict[str, np.ndarray]:
    """By `Document.digest`: those of the first corpus, then of the batches, then of the examples."""
    parts = []
    if ARTIFACT in artifacts:
        index = read_index(artifacts[ARTIFACT])
        parts.append((index.digests, index.vectors))
    parts += [
        (arrays["digests"], arrays["vectors"]) for _, arrays in map(unpack, numbered(artifacts, BATCH_PREFIX))
    ]
    parts += [(each.digests, each.vectors) for each in examples_of(artifacts).sets]
    found: dict[str, np.ndarray] = {}
    for digests, vectors in parts:
        usable = vectors.any(axis=1) & (digests > 0)
        found.update(zip(map("{:012x}".format, digests[usable].tolist()), vectors[usable], strict=True))
    return found
