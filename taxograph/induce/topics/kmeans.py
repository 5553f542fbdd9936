"""Spherical k-means (Dhillon and Modha 2001), for both topic methods. Points are unit vectors."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxograph.vectors.table import unit


class Clustering(NamedTuple):
    similarity: float  # The mean cosine of the points to their centroids.
    labels: np.ndarray


def indicator(labels: np.ndarray, count: int) -> sparse.csc_array:
    """Clusters by points, so that a product with it adds up each cluster."""
    ones = np.ones(len(labels), np.float32)
    return sparse.csc_array((ones, labels, np.arange(len(labels) + 1)), shape=(count, len(labels)))


def kmeans_plus_plus(
    points: np.ndarray, count: int, random: np.random.Generator, trials: int = 1
) -> np.ndarray:
    """Initial centroids, each the best of `trials` draws. On the sphere, squared distance is 2 - 2 cos."""
    chosen, distance = [], np.full(len(points), 2, np.float32)
    for _ in range(count):
        cumulative = np.cumsum(distance, dtype=float)
        drawn = np.searchsorted(cumulative, random.random(trials) * cumulative[-1])
        distances = np.clip(1 - points[drawn] @ points.T, 1e-9, distance)
        best = distances.sum(axis=1).argmin()
        chosen.append(drawn[best])
        distance = distances[best]
    return points[chosen]


def spherical_kmeans(
    points: np.ndarray,
    centroids: np.ndarray,
    *,
    iterations: int,
    min_moved: float = 0,
    min_shift: float = 0,
    min_size: int = 0,
) -> Clustering:
    """Lloyd's iterations, until few points change cluster or the centroids hardly move."""
    labels, shift = np.full(len(points), -1), np.inf
    for _ in range(iterations):
        cosines = points @ centroids.T
        before, labels = labels, cosines.argmax(axis=1)
        similarity = cosines[np.arange(len(points)), labels]
        fill_small_clusters(labels, similarity, len(centroids), min_size)
        if (labels != before).mean() < min_moved or shift <= min_shift:
            break
        old, centroids = centroids, unit(indicator(labels, len(centroids)) @ points)
        shift = ((centroids - old) ** 2).sum()
    return Clustering(float(similarity.sum()) / len(points), labels)


def fill_small_clusters(labels: np.ndarray, similarity: np.ndarray, count: int, min_size: int) -> None:
    """Moves in the points that lose least. `similarity` is to a point's own centroid, or to each one."""
    sizes = np.bincount(labels, minlength=count)
    for label in np.repeat(np.arange(count), (min_size - sizes).clip(0)):
        loss = similarity
        if similarity.ndim == 2:
            loss = similarity[np.arange(len(labels)), labels] - similarity[:, label]
        row = np.where(sizes[labels] > min_size, loss, np.inf).argmin()
        sizes[labels[row]] -= 1
        sizes[label] += 1
        labels[row] = label
