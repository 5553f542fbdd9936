"""Names for topics that are about doing something: "cancel my order" gives "cancelling order"."""

import numpy as np
from scipy import sparse

from taxograph.induce.topics.adaptive.term_statistics import TermStatistics
from taxograph.terms.languages import articles
from taxograph.terms.wordnet import load_wordnet

MIN_SHARE = 0.1  # Of a topic's documents, and
MIN_DOCUMENTS = 3  # this many, must say it.
KEPT = 3


class Activities:
    """Every run of a verb, an article and a noun term in an English sample."""

    def __init__(self, statistics: TermStatistics) -> None:
        found, wordnet, size = statistics.space.found, load_wordnet(), len(statistics.keys)
        self._statistics, ids = statistics, found.ids
        wanted = set(articles("en")) if statistics.language == "en" else set()
        at = np.flatnonzero(np.array([word in wanted for word in found.words])[ids[1:-1]]) + 1
        at = at[
            (found.spans[at - 1, 1] + 1 == found.spans[at + 1, 0])
            & (ids[at - 1] < size)
            & (ids[at + 1] < size)
        ]
        is_verb = np.zeros(size, bool)
        for term in np.unique(ids[at - 1]):
            key = statistics.keys[term]
            is_verb[term] = statistics.is_term[term] and key in wordnet.bases(key, "verb")
        at = at[is_verb[ids[at - 1]] & statistics.is_noun[ids[at + 1]]]
        self._codes, kinds = np.unique(ids[at - 1].astype(np.int64) * size + ids[at + 1], return_inverse=True)
        rows = np.searchsorted(found.starts, at, side="right") - 1
        self._uses = sparse.csr_array(
            (np.ones(len(at)), (rows, kinds)), (len(found.starts) - 1, len(self._codes))
        )

    def of(self, rows: np.ndarray) -> list[str]:
        """The commonest few in these documents."""
        here, names = np.bincount(self._uses[rows].indices), []
        for kind in np.argsort(-here, kind="stable")[:KEPT]:
            if here[kind] >= max(MIN_DOCUMENTS, MIN_SHARE * len(rows)):
                verb, noun = divmod(int(self._codes[kind]), len(self._statistics.keys))
                names.append(f"{gerund(self._statistics.keys[verb])} {self._statistics.names[noun]}")
        return names


def gerund(verb: str) -> str:
    doubled = f"{verb}{verb[-1]}ing"
    if verb in load_wordnet().bases(doubled, "verb"):  # WordNet lists these as irregular.
        return doubled
    if verb.endswith("ie"):
        return verb[:-2] + "ying"
    return (verb[:-1] if verb.endswith("e") and verb[-2] not in "eoy" else verb) + "ing"
