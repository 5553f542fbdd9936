"""Linear algebra on sparse document-term matrices. No result depends on the number of threads.

scikit-learn's ridge solves one target at a time, which is ten times as slow; importing it takes longer
than the SVD does.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from operator import matmul

import numpy as np
from scipy import sparse

from taxograph.parallel import cores
from taxograph.vectors.table import unit

_COLUMNS = 48  # Targets that one thread solves for.
_ITERATIONS = 10  # Of conjugate gradients. Stopping early regularises too.
_OVERSAMPLING = 16
SELF_WEIGHT = 2  # In smoothing, a point counts as much as a mutual nearest neighbour.
_ROWS = 250  # Points whose neighbours one thread finds.
_GROUP = 12


def centred(points: np.ndarray) -> np.ndarray:
    return unit(points - points.mean(axis=0))


def pca(points: np.ndarray, size: int) -> np.ndarray:
    """The points along their first principal axes."""
    return points @ np.linalg.eigh(points.T @ points)[1][:, : -size - 1 : -1]


def term_vectors(matrix: sparse.csr_array, size: int, power_iterations: int = 3) -> np.ndarray:
    """A unit vector for each column, from a randomised SVD (Halko et al. 2011)."""
    width = min(size + _OVERSAMPLING, *matrix.shape)
    images = np.random.default_rng(0).standard_normal((matrix.shape[0], width), dtype=np.float32)
    for _ in range(power_iterations):
        images = matrix @ (matrix.T @ images)
        values, axes = np.linalg.eigh((images.T @ images).astype(float))
        images = images @ (axes / np.sqrt(values.clip(values[-1] * 1e-6 + 1e-30))).astype(np.float32)
    return unit(pca(matrix.T @ images, size))


def least_squares(inputs: np.ndarray, targets: np.ndarray, penalty: float) -> np.ndarray:
    """Ridge regression from dense inputs."""
    gram = inputs.T @ inputs + penalty * np.eye(inputs.shape[1])
    return np.linalg.solve(gram, inputs.T @ targets).astype(np.float32)


def ridge(matrix: sparse.csr_array, targets: np.ndarray, penalty: float, jobs: int | None) -> np.ndarray:
    """Weights that take the rows to their targets, by preconditioned conjugate gradients."""
    scale = (
        1
        / (np.bincount(matrix.indices, matrix.data**2, matrix.shape[1]) + penalty).astype(np.float32)[:, None]
    )

    def solve(start: int) -> np.ndarray:
        residual = matrix.T @ targets[:, start : start + _COLUMNS].astype(np.float32)
        weights, step = np.zeros_like(residual), scale * residual
        error = _dots(residual, step)
        for _ in range(_ITERATIONS):
            image = matrix.T @ (matrix @ step) + penalty * step
            length = error / _dots(step, image)
            weights += length * step
            residual -= length * image
            scaled = scale * residual
            before, error = error, _dots(residual, scaled)
            step = scaled + error / before * step
        return weights

    with ThreadPoolExecutor(cores(jobs)) as pool:
        return np.hstack(list(pool.map(solve, range(0, targets.shape[1], _COLUMNS))))


def _dots(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", left, right) + 1e-20


def neighbours(points: np.ndarray, count: int, jobs: int | None) -> np.ndarray:
    """Each point's nearest others, nearest first."""

    size, groups = len(points), max(count + 1, -(-len(points) // _GROUP))
    others = np.pad(points, ((0, groups * _GROUP - size), (0, 0)))

    def block(start: int) -> np.ndarray:
        cosines = points[start : start + _ROWS] @ others.T
        cosines[:, size:] = -2
        np.fill_diagonal(cosines[:, start:], -2)
        # The nearest lie in the groups with the highest maxima, and those are much quicker to find.
        maxima = cosines.reshape(len(cosines), _GROUP, groups).max(axis=1)
        best = np.argpartition(maxima, -count, axis=1)[:, -count:]
        near = (best[:, :, None] + groups * np.arange(_GROUP)).reshape(len(cosines), -1)
        values = np.take_along_axis(cosines, near, 1)
        kept = np.argpartition(values, -count, axis=1)[:, -count:]
        kept = np.take_along_axis(kept, np.argsort(-np.take_along_axis(values, kept, 1), axis=1), 1)
        return np.take_along_axis(near, kept, 1)

    with ThreadPoolExecutor(cores(jobs)) as pool:
        return np.vstack(list(pool.map(block, range(0, len(points), _ROWS))))


def smoothed(points: np.ndarray, near: np.ndarray, steps: int, jobs: int | None) -> np.ndarray:
    """Each point averaged with its neighbours and those whose neighbour it is, `steps` times over."""
    size, count = near.shape
    weights = np.tile(np.arange(1, count + 1, dtype=np.float32) ** -0.5, size)
    links = sparse.csr_array((weights, near.ravel(), np.arange(size + 1) * count), shape=(size, size))
    links = links + links.T + SELF_WEIGHT * sparse.eye_array(size, dtype=np.float32)
    walk = sparse.diags_array(1 / links.sum(axis=1)) @ links
    height = -(-size // cores(jobs))
    blocks = [walk[start : start + height] for start in range(0, size, height)]
    with ThreadPoolExecutor(len(blocks)) as pool:
        for _ in range(steps):
            points = np.vstack(list(pool.map(matmul, blocks, repeat(np.ascontiguousarray(points)))))
    return centred(points)
