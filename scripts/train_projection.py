"""Trains the projection from a term to its parent. `train_ranker` calls this."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.special import softmax

from scripts.term_lists import TermList
from taxograph.induce.hypernyms.ranker.embeddings import ListEmbeddings
from taxograph.induce.hypernyms.ranker.network import adamw
from taxograph.induce.hypernyms.ranker.projection import (
    GENERALITY_SCALE,
    INVERSE_TEMPERATURE,
    ParentProjection,
    projection_inputs,
)
from taxograph.induce.hypernyms.ranker.sparse import Matrix

HIDDEN, STEPS, DECAY = 512, 2500, 1.5e-3
RATES = ParentProjection(9e-3, 3e-3, 3e-4, 3e-3, 3e-3)
INITIAL_DEVIATION, INITIAL_KEEP = 0.2, 0.7
LISTS, CHILDREN = 6, 28  # A step takes so many lists, and so many children from each.
HARD_NEGATIVES = 2  # Each child's nearest neighbours, which are mostly its siblings.
BALANCE = 0.6  # 0 weighs every term alike, 1 every source.


class EncodedList(NamedTuple):
    source: str
    fold: int
    inputs: np.ndarray
    centred: np.ndarray
    neighbours: np.ndarray
    edges: Matrix
    children: np.ndarray


def encoded(terms: TermList, encode: Callable[[list[str]], np.ndarray]) -> EncodedList:
    size, row = len(terms.names), {name: number for number, name in enumerate(terms.names)}
    space = ListEmbeddings(encode([name.lower() for name in terms.names]), size)
    ends = (
        np.array([(row[child], row[parent]) for child, parent in sorted(terms.pairs)], int).reshape(-1, 2).T
    )
    edges = Matrix((np.ones(ends.shape[1], bool), tuple(ends)), shape=(size, size))
    inputs = projection_inputs(space, np.arange(size))
    neighbours = space.neighbours[:, :HARD_NEGATIVES]
    return EncodedList(terms.source, terms.fold, inputs, space.centred, neighbours, edges, np.unique(ends[0]))


def train_projection(lists: Sequence[EncodedList], steps: int = STEPS) -> ParentProjection:
    """Each child must pick its parent from among the other children, their parents and their neighbours."""
    rng, sizes = np.random.default_rng(0), Counter(each.source for each in lists for _ in each.children)
    weights = np.array([len(each.children) / max(1, sizes[each.source]) ** BALANCE for each in lists])

    def gradients_at(arrays: list[np.ndarray]) -> list[np.ndarray]:
        drawn = rng.choice(len(lists), LISTS, p=weights / weights.sum())
        return gradients(ParentProjection(*arrays), [_sample(lists[number], rng) for number in drawn])

    inputs, outputs = lists[0].inputs.shape[1], lists[0].centred.shape[1]
    hidden = rng.normal(0, INITIAL_DEVIATION, (inputs, HIDDEN))
    start = hidden, np.zeros(HIDDEN), np.zeros((HIDDEN, outputs)), np.zeros(HIDDEN), np.array([INITIAL_KEEP])
    return ParentProjection(
        *adamw([each.astype(np.float32) for each in start], gradients_at, steps, RATES, DECAY)
    )


class Sample(NamedTuple):
    inputs: np.ndarray
    centred: np.ndarray
    children: np.ndarray  # Rows of the two above.
    correct: np.ndarray  # Children by terms.


def _sample(terms: EncodedList, rng: np.random.Generator) -> Sample:
    children = rng.permutation(terms.children)[:CHILDREN]
    edges = terms.edges[children]
    rows = np.unique(np.concatenate([children, edges.indices, terms.neighbours[children].ravel()]))
    return Sample(
        terms.inputs[rows], terms.centred[rows], np.searchsorted(rows, children), edges.toarray()[:, rows]
    )


def gradients(projection: ParentProjection, samples: Sequence[Sample]) -> list[np.ndarray]:
    """Of -log(the probability of a child's parents together), summed over the children."""
    inputs, centred = (np.vstack([sample[field] for sample in samples]) for field in (0, 1))
    starts = np.cumsum([0, *(len(sample.inputs) for sample in samples)])
    children = np.concatenate(
        [start + sample.children for start, sample in zip(starts, samples, strict=False)]
    )
    activations = projection.activations(inputs)
    projected, _ = projection.outputs(activations[children], centred[children])
    logits = projected @ centred.T + GENERALITY_SCALE * activations @ projection.general
    correct = block_diag(*(sample.correct for sample in samples))
    allowed = block_diag(*(np.ones_like(sample.correct) for sample in samples))
    allowed[np.arange(len(children)), children] = False
    error = softmax(np.where(allowed, logits, -np.inf), axis=1)
    wanted = (error + 1e-9) * correct
    error -= wanted / wanted.sum(axis=1, keepdims=True)
    by_projected, by_generality = INVERSE_TEMPERATURE * error @ centred, GENERALITY_SCALE * error.sum(axis=0)
    by_activation = np.outer(by_generality, projection.general)
    by_activation[children] += by_projected @ projection.shift.T
    by_activation *= activations > 0
    return [
        inputs.T @ by_activation,
        by_activation.sum(axis=0),
        activations[children].T @ by_projected,
        by_generality @ activations,
        (by_projected * centred[children]).sum(keepdims=True)[0],
    ]
