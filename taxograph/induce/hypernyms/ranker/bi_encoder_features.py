"""What the bi-encoder says of each pair and of each term."""

import numpy as np
from scipy.special import logsumexp

from taxograph.induce.hypernyms.ranker.bi_encoder import INVERSE_TEMPERATURE, EncodedPairs
from taxograph.induce.hypernyms.ranker.neighbours import dots, nearest
from taxograph.induce.hypernyms.ranker.sparse import from_table, gather, row_products
from taxograph.induce.hypernyms.ranker.table import Columns

CANDIDATES = 16  # These hold nearly all of a term's probability.
MIN_LOG_PROBABILITY = -12
LOG_SMOOTHING = 0.05
VOTERS, VOTE_INVERSE_TEMPERATURE = 8, 8  # A term's nearest neighbours are mostly its siblings.


class BiEncoderFeatures:
    def __init__(self, encoded: EncodedPairs) -> None:
        self.encoded, self.space = encoded, encoded.space
        listed = np.arange(self.space.eligible)
        self.parents, logits = nearest(
            encoded.queries, encoded.keys[listed], listed, CANDIDATES, self.space.mapper, encoded.generality
        )
        logits[self.parents < 0] = -INVERSE_TEMPERATURE
        self._best, self._log_total = logits[:, 0], logsumexp(logits, axis=1)
        chances = np.exp(logits - self._log_total[:, None])
        self._chances = from_table(self.parents, chances, len(chances))
        self._children = self._chances[listed].sum(axis=0)
        self._voters = self.space.knn_weights(VOTERS, VOTE_INVERSE_TEMPERATURE)

    def of_pairs(self, rows: np.ndarray, shortlist: np.ndarray) -> Columns:
        _, queries, keys, generality, _ = self.encoded
        logits = dots([queries[rows]], keys, shortlist)[0] + generality[shortlist]
        reverse = dots([keys[rows]], queries, shortlist)[0] + generality[rows, None]
        forward = (logits - self._log_total[rows, None]).clip(MIN_LOG_PROBABILITY, 0)
        reverse = (reverse - self._log_total[shortlist]).clip(MIN_LOG_PROBABILITY, 0)
        own, places = self._chances[rows], np.arange(len(rows))
        return _named(
            {
                "logit": logits / INVERSE_TEMPERATURE,
                "log probability": forward,
                "probability": np.exp(forward),
                "log probability, reversed": reverse,
                "probability, reversed": np.exp(reverse),
                "cosine": dots([self.space.centred[rows]], self.space.centred, shortlist)[0],
                "grandparent": gather(own @ self._chances, places, shortlist),
                "sibling": row_products(own, self._chances, places, shortlist),
                "vote": np.sqrt(gather(self._voters[rows] @ self._chances, places, shortlist)),
            }
        )

    def of_terms(self) -> Columns:
        generality = self.encoded.generality
        return _named(
            {
                "has children": self.encoded.has_children,
                "generality": generality - generality[: self.space.eligible].mean(),
                "in-degree": np.log(LOG_SMOOTHING + self._children),
                "best logit": self._best / INVERSE_TEMPERATURE,
                "best probability": np.exp(self._best - self._log_total),
            }
        )


def _named(columns: Columns) -> Columns:
    return {f"bi-encoder {name}": column for name, column in columns.items()}
