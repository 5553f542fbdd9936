"""The second round's features: the edges around a pair, from the round before or a finished taxonomy.

A term's own edges are taken out of every count, so that it looks the same whether it is placed yet or not.
"""

import numpy as np

from taxograph.induce.hypernyms.ranker.context import FeatureContext
from taxograph.induce.hypernyms.ranker.neighbours import blocks, dots, nearest
from taxograph.induce.hypernyms.ranker.pair_features import pair_features
from taxograph.induce.hypernyms.ranker.sparse import (
    Matrix,
    gather,
    keep_top_k,
    row_max,
    row_numbers,
    row_products,
    top_k,
    with_data,
)
from taxograph.induce.hypernyms.ranker.table import Columns, FeatureTable, margin
from taxograph.induce.hypernyms.ranker.votes import Votes
from taxograph.vectors.table import unit

SHORTLIST = 24
# How many candidates each source offers, in the order in which they fill the shortlist.
PRIOR, VOTED, CENTROIDS, LINKED, PROJECTED, GRANDPARENTS = 8, 6, 4, 3, 4, 3
MIN_SEARCHED, SEARCHED_ONE_IN = 30, 4  # Centroids are searched among the quarter with the most children.
FAMILY_SIZE_BIAS = 0.04  # Cosine for each log child: a large family is likelier to gain one more.
GROUP_VOTE_WEIGHT = 0.5  # Sharing a word says less than being a neighbour.
VOTED_PARENTS = 4  # Whose own parents and children become features.
# Additive smoothing, since most candidates have no other child.
LOG_SMOOTHING, PRIOR_SMOOTHING, NORM_SMOOTHING, MEAN_SMOOTHING, SHARE_SMOOTHING = 0.1, 0.005, 0.05, 0.2, 0.3
RIDGE_SCALE = 3  # Brings the weights to where arcsinh starts to compress them.
SIBLING_LINKS = ("head", "inside", "ancestor")


def graph_table(context: FeatureContext, prior: Matrix, known: Matrix | None = None) -> FeatureTable:
    """`known` edges replace their children's `prior` probabilities, and add features of their own."""
    graph = _Graph(context, prior, known)
    terms = context.term_features | {"best prior": row_max(prior)}
    whole = context.list_features | {"mean best prior": terms["best prior"].mean()}
    if known is not None:
        whole["share known"] = graph.settled[: context.eligible].mean()
    return FeatureTable(graph.shortlist(), graph.features, terms, whole)


class _Graph:
    """The sums over the edges that the features of all blocks share."""

    def __init__(self, context: FeatureContext, prior: Matrix, known: Matrix | None) -> None:
        self.context, self.prior, self.known, edges = context, prior, known, prior
        if known is not None:
            self.settled, self.known_children = known.sum(axis=1) > 0, known.sum(axis=0)
            # New terms have no say, so that where one goes hardly depends on the others.
            guessed = ~self.settled & (np.arange(context.size) < context.eligible)
            edges = known + with_data(prior, prior.data * guessed[row_numbers(prior)])
            edges.eliminate_zeros()
        self.edges, self.reversed, self.children = edges, edges.T.tocsr(), edges.sum(axis=0)
        self.grandchildren = self.children @ edges
        self.votes = Votes(context, edges)
        # In a finished taxonomy the two are nearly the same.
        finished = context.eligible < context.size
        self.known_votes = self.votes if finished or known is None else Votes(context, known)
        # Summed vectors of each term's children; the last row stands for all terms that have none.
        space, parents = context.embeddings, np.flatnonzero(self.children)
        self.sum_row = np.full(context.size, -1)
        self.sum_row[parents] = np.arange(len(parents))
        self.child_sums = np.zeros((len(parents) + 1, len(space.mean)), space.storage_type)
        self.child_squares = np.zeros(len(parents) + 1, np.float32)
        for rows in blocks(len(parents)):
            self.child_sums[rows] = sums = self.reversed[parents[rows]] @ space.centred
            self.child_squares[rows] = np.einsum("ij,ij->i", sums, sums)
        links = context.lexical.links
        self.linked = {name: edges.multiply(links[name].sign()).tocsr() for name in SIBLING_LINKS}
        self.linked_sums = {name: matrix.sum(axis=0) for name, matrix in self.linked.items()}

    def shortlist(self) -> np.ndarray:
        context, families = self.context, self._nearest_families()
        likeliest, linked = keep_top_k(self.edges, GRANDPARENTS), context.linked

        def block(rows: np.ndarray) -> np.ndarray:
            votes, prior = self.votes.of(rows), self.prior[rows]
            by_group = votes["head"] + votes["words"] + votes["hypernym"]
            sources = [
                top_k(prior, PRIOR)[0],
                top_k(votes["close"] + votes["wide"] + GROUP_VOTE_WEIGHT * by_group, VOTED)[0],
                families[rows, :CENTROIDS],
                linked[rows, :LINKED],
                context.projected_parents[rows, :PROJECTED],
                top_k((prior + votes["close"]) @ likeliest, GRANDPARENTS)[0],
                families[rows, CENTROIDS:],
                context.embeddings.neighbours[rows],
            ]
            return context.shortlist(rows, sources, SHORTLIST)

        return np.concatenate(list(context.mapper(block, blocks(context.size))))

    def _nearest_families(self) -> np.ndarray:
        """The candidates whose centroid, with their children, is nearest to each term."""
        centred, eligible = self.context.embeddings.centred, self.context.eligible
        largest = np.argsort(-self.children[:eligible], kind="stable")
        searched = np.sort(largest[: max(MIN_SEARCHED, eligible // SEARCHED_ONE_IN)])
        centroids = np.empty((len(searched), centred.shape[1]), np.float32)
        for rows in blocks(len(searched)):
            terms = searched[rows]
            sums = self.child_sums[self.sum_row[terms]] / np.sqrt(1 + self.children[terms, None])
            centroids[rows] = unit(centred[terms] + sums)
        bias = FAMILY_SIZE_BIAS * np.log1p(self.children[searched])
        return nearest(centred, centroids, searched, 2 * CENTROIDS, self.context.mapper, bias)[0]

    def features(self, rows: np.ndarray, shortlist: np.ndarray) -> Columns:
        own, votes = gather(self.edges, rows, shortlist), self.votes.of(rows)
        others = (self.children[shortlist] - own).clip(0)
        return (
            pair_features(self.context, rows, shortlist)
            | {f"{name} vote": np.sqrt(_at(matrix, shortlist)) for name, matrix in votes.items()}
            | self._structure(rows, shortlist, own, others, votes["close"])
            | self._similarity(rows, shortlist, own, others)
            | self._siblings(rows, shortlist, others)
            | self._known(rows, shortlist, votes)
        )

    def _structure(
        self, rows: np.ndarray, shortlist: np.ndarray, own: np.ndarray, others: np.ndarray, votes: Matrix
    ) -> Columns:
        prior, children = gather(self.prior, rows, shortlist), self.children[rows, None]
        through_own = _at(self.edges[rows] @ self.edges, shortlist) + own * children
        pairs = {
            "prior": prior,
            "log prior": np.log(prior + PRIOR_SMOOTHING),
            "child": gather(self.reversed, rows, shortlist),
            "grandchild": _at(self.reversed[rows] @ self.reversed, shortlist),
            "parent's children": np.log(LOG_SMOOTHING + others),
            "own children": np.log(LOG_SMOOTHING + np.broadcast_to(children, shortlist.shape)),
            "parent's grandchildren": np.log1p((self.grandchildren[shortlist] - through_own).clip(0)),
        }
        for name, parents in {"prior": self.prior[rows], "vote": keep_top_k(votes, VOTED_PARENTS)}.items():
            pairs[f"grandparent by {name}"] = _at(parents @ self.edges, shortlist)
            pairs[f"sibling by {name}"] = row_products(parents, self.edges, np.arange(len(rows)), shortlist)
        return pairs

    def _similarity(
        self, rows: np.ndarray, shortlist: np.ndarray, own: np.ndarray, others: np.ndarray
    ) -> Columns:
        """How much a term resembles the candidate's other children."""
        space, places = self.context.embeddings, self.sum_row[shortlist]
        total, fitted = dots([space.centred[rows], space.whitened(rows)], self.child_sums, places)
        squares = (self.child_squares[places] - 2 * own * total + own**2).clip(0)
        ridge = (fitted - own * space.leverage[rows, None]) / space.leverage.mean()
        pairs = {
            "centroid cosine": (total - own) / np.sqrt(squares + NORM_SMOOTHING),
            "mean sibling cosine": (total - own) / (others + MEAN_SMOOTHING),
            "sibling cohesion": np.sqrt(squares) / (others + MEAN_SMOOTHING),
            "ridge": np.arcsinh(RIDGE_SCALE * ridge),
        }
        return pairs | {
            f"{name} margin": margin(pairs[name], shortlist) for name in ("centroid cosine", "ridge")
        }

    def _siblings(self, rows: np.ndarray, shortlist: np.ndarray, others: np.ndarray) -> Columns:
        """The share of the candidate's other children that are linked to it in each way."""
        counts = {
            n: self.linked_sums[n][shortlist] - gather(m, rows, shortlist) for n, m in self.linked.items()
        }
        return {f"siblings by {name}": count / (others + SHARE_SMOOTHING) for name, count in counts.items()}

    def _known(self, rows: np.ndarray, shortlist: np.ndarray, votes: dict[str, Matrix]) -> Columns:
        if self.known is None:
            return {}
        votes = votes if self.known_votes is self.votes else self.known_votes.of(rows)
        others = (self.known_children[shortlist] - gather(self.known, rows, shortlist)).clip(0)
        return {f"known {name} vote": np.sqrt(_at(matrix, shortlist)) for name, matrix in votes.items()} | {
            "parent's known children": np.log1p(others),
            "parent is known as one": others > 1e-3,
            "known as a parent": np.broadcast_to(self.known_children[rows, None] > 0, shortlist.shape),
            "parent's parent known": self.settled[shortlist],
        }


def _at(block: Matrix, shortlist: np.ndarray) -> np.ndarray:
    return gather(block, np.arange(len(shortlist)), shortlist)
