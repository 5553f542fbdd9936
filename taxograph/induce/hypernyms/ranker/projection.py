"""Projection learning: maps a term's vector to where its parent's would lie, and tells how general it is."""

from typing import NamedTuple

import numpy as np

from taxograph.induce.hypernyms.ranker.embeddings import ListEmbeddings
from taxograph.induce.hypernyms.ranker.neighbours import blocks

INVERSE_TEMPERATURE = 12  # Turns cosines into logits.
GENERALITY_SCALE = 3  # Lets both outputs learn at one rate.


class ParentProjection(NamedTuple):
    hidden: np.ndarray
    bias: np.ndarray
    shift: np.ndarray
    general: np.ndarray
    keep: np.ndarray  # How much of the term's own vector stays.

    def activations(self, inputs: np.ndarray) -> np.ndarray:
        return np.maximum(inputs @ self.hidden + self.bias, 0)

    def outputs(self, activations: np.ndarray, centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`projected[i] @ centred[j] + generality[j]` is the log odds that term j is term i's parent."""
        projected = INVERSE_TEMPERATURE * (self.keep * centred + activations @ self.shift)
        return projected, GENERALITY_SCALE * activations @ self.general


def projection_inputs(space: ListEmbeddings, rows: np.ndarray) -> np.ndarray:
    """The neighbourhood tells which sense of a term the list means."""
    return np.hstack([space.vectors(rows), space.neighbourhood("wide", rows)])


def project(
    projection: ParentProjection | None, space: ListEmbeddings, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Without a projection, each term points at itself and none is more general than another."""
    if projection is None:
        return INVERSE_TEMPERATURE * space.centred[rows], np.zeros(len(rows), np.float32)
    return projection.outputs(projection.activations(projection_inputs(space, rows)), space.centred[rows])


def project_all(projection: ParentProjection | None, space: ListEmbeddings) -> tuple[np.ndarray, np.ndarray]:
    """Generality is given against the list's mean."""
    projected = np.empty(space.centred.shape, space.storage_type)
    generality = np.zeros(len(projected), np.float32)

    def fill(rows: np.ndarray) -> None:
        projected[rows], generality[rows] = project(projection, space, rows)

    list(space.mapper(fill, blocks(len(generality))))
    return projected, generality - generality[: space.eligible].mean()
