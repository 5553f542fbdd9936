"""Sends a document down the tree: at each node, to the child whose terms have the largest sum of idf."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np
from scipy import sparse

from taxograph.induce.topics.artifacts import pack, unpack
from taxograph.model.graph import adjacency
from taxograph.terms.tokens import Tokens
from taxograph.terms.vocabulary import Vocabulary

ARTIFACT = "taxogen"


@dataclass(frozen=True)
class TermRouter:
    """A cluster is a node's number. Parents come before their children, and 0 is the root."""

    vocabulary: Vocabulary
    parents: np.ndarray
    idf: sparse.csr_array  # Clusters by terms.
    davies_bouldin: np.ndarray  # Of each cluster's split in the vectors that made it; NaN for a leaf.

    def __call__(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        """Each text's cluster, and its weight in every cluster: the product of its shares on the way down."""
        sums = (self.vocabulary.find(tokens).counts() @ self.idf.T).toarray()
        clusters = np.zeros(len(sums), dtype=np.int64)
        weights = np.zeros(sums.shape)
        weights[:, 0] = 1
        for parent, children in adjacency(
            (up, cluster) for cluster, up in enumerate(self.parents) if cluster
        ).items():
            rows = np.flatnonzero(sums[:, children].any(axis=1))
            own = sums[rows[:, None], children]
            weights[rows[:, None], children] = (
                weights[rows, parent, None] * own / own.sum(axis=1, keepdims=True)
            )
            weights[rows, parent] = 0
            clusters[rows] = np.where(
                clusters[rows] == parent, np.array(children)[own.argmax(axis=1)], clusters[rows]
            )
        return clusters, weights

    def artifacts(self) -> dict[str, bytes]:
        arrays = {"idf": self.idf.data, "terms": self.idf.indices, "starts": self.idf.indptr}
        values = {"vocabulary": asdict(self.vocabulary)}
        return {ARTIFACT: pack(values, parents=self.parents, davies_bouldin=self.davies_bouldin, **arrays)}


def load_router(artifacts: Mapping[str, bytes]) -> TermRouter:
    values, arrays = unpack(artifacts[ARTIFACT])
    vocabulary = Vocabulary(**values["vocabulary"])
    shape = (len(arrays["parents"]), len(vocabulary))
    idf = sparse.csr_array((arrays["idf"], arrays["terms"], arrays["starts"]), shape=shape)
    idf.check_format()  # The arrays may come from anyone's file, and scipy trusts its indices.
    return TermRouter(vocabulary, arrays["parents"], idf, arrays["davies_bouldin"])
