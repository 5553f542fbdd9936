"""The second round's features: the edges around a pair, from the round before or a finished taxonomy.

A term's own edges are taken out of every count, so that it looks the same whether it is placed yet or not.
"""

import numpy as np

from taxograph.induce.hypernyms.ranker.context import FeatureContext
from taxograph.induce.hypernyms.ranker.neighbours import dots, nearest
from taxograph.induce.hypernyms.ranker.pair_features import pair_features
from taxograph.induce.hypernyms.ranker.sparse import (
    Matrix,
    gather,
    idf_weighted,
    keep_top_k,
    l1_normalise,
    row_max,
    row_numbers,
    row_products,
    top_k,
    with_data,
)
from taxograph.induce.hypernyms.ranker.table import Columns, FeatureTable, margin
from taxograph.vectors.table import unit

SHORTLIST = 20
# How many candidates each source offers, in the order in which they fill the shortlist.
PRIOR, VOTED, CENTROIDS, LINKED, PROJECTED, GRANDPARENTS = 6, 6, 4, 3, 4, 3
MIN_SEARCHED, SEARCHED_ONE_IN = 30, 4  # Centroids are searched among the quarter with the most children.
FAMILY_SIZE_BIAS = 0.04  # Cosine for each log child: a large family is likelier to gain one more.
KNN_VOTES = {"close": (8, 12), "wide": (24, 4)}  # Neighbours, and the inverse temperature of their weights.
GROUP_VOTE_WEIGHT = 0.5  # Sharing a word says less than being a neighbour.
PARENTS_PER_GROUP, VOTED_PARENTS, MIN_VOTE = 12, 4, 1e-4  # These keep the votes sparse.
# Additive smoothing, since most candidates have no other child.
LOG_SMOOTHING, PRIOR_SMOOTHING, NORM_SMOOTHING, MEAN_SMOOTHING, SHARE_SMOOTHING = 0.1, 0.005, 0.05, 0.2, 0.3
RIDGE_SCALE = 3  # Brings the weights to where arcsinh starts to compress them.
SIBLING_LINKS = ("head", "inside", "ancestor")
SIBLING_FEATURES = ("words", "plural", "in WordNet", "centrality")


def graph_table(context: FeatureContext, edges: Matrix, prior: Matrix) -> FeatureTable:
    """`edges` holds the probability of each edge, and `prior` what the first round gave it."""
    graph = _Graph(context, edges, prior)
    terms = context.term_features | {"best prior": row_max(prior)}
    return context.table(graph.shortlist(), graph.features, terms)


class _Graph:
    """The sums over the edges that the features of all blocks share."""

    def __init__(self, context: FeatureContext, edges: Matrix, prior: Matrix) -> None:
        self.context, self.edges, self.prior = context, edges, prior
        self.votes, self.children = _votes(context, edges), edges.sum(axis=0)
        self.child_sums = edges.T @ context.embeddings.centred
        self.child_squares = np.einsum("ij,ij->i", self.child_sums, self.child_sums)
        self.parent_sums = edges @ context.embeddings.centred
        self.reversed, self.two_steps = edges.T.tocsr(), edges @ edges
        self.two_steps_down, self.grandchildren = self.two_steps.T.tocsr(), self.children @ edges
        self.likely = {"prior": prior, "vote": keep_top_k(self.votes["close"], VOTED_PARENTS)}
        self.grandparents = {name: parents @ edges for name, parents in self.likely.items()}
        links = context.lexical.links
        self.linked = {name: edges.multiply(links[name].sign()).tocsr() for name in SIBLING_LINKS}
        self.linked_sums = {name: matrix.sum(axis=0) for name, matrix in self.linked.items()}
        self.values = {name: context.term_features[name].astype(np.float32) for name in SIBLING_FEATURES}
        self.value_sums = {name: values @ edges for name, values in self.values.items()}

    def shortlist(self) -> np.ndarray:
        context, votes, children = self.context, self.votes, self.children
        centred, eligible = context.embeddings.centred, context.eligible
        largest = np.argsort(-children[:eligible], kind="stable")
        searched = np.sort(largest[: max(MIN_SEARCHED, eligible // SEARCHED_ONE_IN)])
        centroids = unit(centred + self.child_sums / np.sqrt(1 + children)[:, None])
        bias = FAMILY_SIZE_BIAS * np.log1p(children)
        families, _ = nearest(centred, centroids, searched, 2 * CENTROIDS, context.mapper, bias)
        by_group = votes["head"] + votes["words"] + votes["hypernym"]
        sources = [
            top_k(self.prior, PRIOR)[0],
            top_k(votes["close"] + votes["wide"] + GROUP_VOTE_WEIGHT * by_group, VOTED)[0],
            families[:, :CENTROIDS],
            context.linked[:, :LINKED],
            context.projected_parents[:, :PROJECTED],
            top_k((self.prior + votes["close"]) @ keep_top_k(self.edges, GRANDPARENTS), GRANDPARENTS)[0],
            families[:, CENTROIDS:],
            context.embeddings.neighbours,
        ]
        return context.shortlist(sources, SHORTLIST)

    def features(self, rows: np.ndarray, shortlist: np.ndarray) -> Columns:
        own = gather(self.edges, rows, shortlist)
        others = (self.children[shortlist] - own).clip(0)
        return (
            pair_features(self.context, rows, shortlist)
            | {f"{name} vote": np.sqrt(gather(votes, rows, shortlist)) for name, votes in self.votes.items()}
            | self._structure(rows, shortlist, own, others)
            | self._similarity(rows, shortlist, own, others)
            | self._siblings(rows, shortlist, own, others)
        )

    def _structure(
        self, rows: np.ndarray, shortlist: np.ndarray, own: np.ndarray, others: np.ndarray
    ) -> Columns:
        prior, children = gather(self.prior, rows, shortlist), self.children[rows, None]
        grandchildren = (
            self.grandchildren[shortlist] - gather(self.two_steps, rows, shortlist) - own * children
        )
        pairs = {
            "prior": prior,
            "log prior": np.log(prior + PRIOR_SMOOTHING),
            "child": gather(self.reversed, rows, shortlist),
            "grandchild": gather(self.two_steps_down, rows, shortlist),
            "parent's children": np.log(LOG_SMOOTHING + others),
            "own children": np.log(LOG_SMOOTHING + np.broadcast_to(children, shortlist.shape)),
            "parent's grandchildren": np.log1p(grandchildren.clip(0)),
        }
        for name, parents in self.likely.items():
            pairs[f"grandparent by {name}"] = gather(self.grandparents[name], rows, shortlist)
            pairs[f"sibling by {name}"] = row_products(parents, self.edges, rows, shortlist)
        return pairs

    def _similarity(
        self, rows: np.ndarray, shortlist: np.ndarray, own: np.ndarray, others: np.ndarray
    ) -> Columns:
        """How much a term resembles the candidate's other children, and its parent."""
        space = self.context.embeddings
        centred = space.centred[rows]
        total, fitted = dots([centred, space.whitened[rows]], self.child_sums, shortlist)
        squares = (self.child_squares[shortlist] - 2 * own * total + own**2).clip(0)
        ridge = (fitted - own * space.leverage[rows, None]) / space.leverage.mean()
        pairs = {
            "centroid cosine": (total - own) / np.sqrt(squares + NORM_SMOOTHING),
            "mean sibling cosine": (total - own) / (others + MEAN_SMOOTHING),
            "sibling cohesion": np.sqrt(squares) / (others + MEAN_SMOOTHING),
            "ridge": np.arcsinh(RIDGE_SCALE * ridge),
            "grandparent cosine": dots([centred], self.parent_sums, shortlist)[0],
        }
        return pairs | {
            f"{name} margin": margin(pairs[name], shortlist) for name in ("centroid cosine", "ridge")
        }

    def _siblings(
        self, rows: np.ndarray, shortlist: np.ndarray, own: np.ndarray, others: np.ndarray
    ) -> Columns:
        """What the candidate's other children are like."""
        count, pairs = others + SHARE_SMOOTHING, {}
        for name, linked in self.linked.items():
            pairs[f"siblings by {name}"] = (
                self.linked_sums[name][shortlist] - gather(linked, rows, shortlist)
            ) / count
        for name, values in self.values.items():
            difference = self.value_sums[name][shortlist] - (own + others) * values[rows, None]
            pairs[f"{name}, against siblings"] = np.abs(difference) / count
        return pairs


def _votes(context: FeatureContext, edges: Matrix) -> dict[str, Matrix]:
    """The parents of the terms that resemble each term."""
    votes = {name: context.embeddings.knn_weights(*shape) @ edges for name, shape in KNN_VOTES.items()}
    for name, groups in context.lexical.groups.items():
        weights = l1_normalise(idf_weighted(groups))
        weights = with_data(weights, weights.data / np.maximum(groups.sum(axis=0), 1)[weights.indices])
        own = with_data(edges, edges.data * weights.multiply(groups).sum(axis=1)[row_numbers(edges)])
        found = weights @ keep_top_k((groups.T @ edges).tocsr(), PARENTS_PER_GROUP) - own
        found.data[found.data < MIN_VOTE] = 0
        found.eliminate_zeros()
        votes[name] = found
    return votes
