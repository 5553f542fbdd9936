"""A stand-in index for trees of format 1, which stored centroids but no exemplars."""

from functools import lru_cache

import numpy as np

from taxograph.induce.topics.adaptive.stage import RoutingStage
from taxograph.induce.topics.exemplars.index import NEIGHBOURS, QUANTILES, ExemplarIndex
from taxograph.induce.topics.exemplars.vectors import joined

# The cosine of a new document to its centroid, by quantile: the lowest that CLINC150 and newsgroups gave.
_AT, _COSINES = (0, 0.025, 0.1, 0.5, 1), (0, 0.5, 0.67, 0.86, 1)
_LEAF_SIMILARITY = 0.6


@lru_cache(maxsize=4)
def index_of_centroids(stage: RoutingStage) -> ExemplarIndex:
    """Each centroid stands for all of a document's neighbours."""
    vectors = np.repeat(joined(stage.centroids, None), NEIGHBOURS, axis=0)
    zeros = np.zeros(len(vectors), np.uint64)
    quantiles = np.interp(QUANTILES, _AT, _COSINES)
    return ExemplarIndex(vectors, zeros, zeros.astype(np.int16), zeros, quantiles, _LEAF_SIMILARITY)
