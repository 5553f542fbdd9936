"""Nearest neighbours without an all-pairs matrix."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from taxograph.induce.hypernyms.ranker.sparse import Matrix
from taxograph.parallel import trim_heap
from taxograph.vectors.table import unit

Mapper = Callable[..., Iterator[Any]]  # `map`, or `threaded`.
POOL = 3000  # A query is compared with this many keys at most, so time grows in step with the list.
ROWS = 512  # Terms whose dense features are in memory at once, in each thread.
BLOCK = 256  # Queries a product.
MAX_CLUSTERS, KMEANS_PASSES = 400, 2  # A rough partition is enough, since the pools overlap widely.
CACHED_ROWS = 32  # Their gathered keys stay in the processor's cache.


def threaded(threads: int, *, trim: bool) -> Mapper:
    """With `trim`, each pass hands its freed memory back."""

    def mapper(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        with ThreadPoolExecutor(threads) as pool:
            yield from pool.map(function, items)
        if trim:
            trim_heap()

    return mapper


def blocks(size: int) -> list[np.ndarray]:
    """Row numbers, in pieces that do not depend on the number of threads."""
    return np.array_split(np.arange(size), size // ROWS + 1)


def nearest(
    queries: np.ndarray,
    keys: np.ndarray,
    among: np.ndarray,
    count: int,
    mapper: Mapper,
    bias: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """For query i, the `count` best terms other than term i, and their scores; padded with -1 and 0.

    `keys` and `bias` have a row for each of the terms `among`, which ascend.
    """
    found = np.full((len(queries), count), -1, np.int32)
    scores = np.zeros(found.shape, np.float32)

    def search(cluster: tuple[np.ndarray, np.ndarray]) -> None:
        members, places = cluster
        pooled, pool = keys[places].T, among[places]
        for rows in np.array_split(members, len(members) // BLOCK + 1):
            block = _single(queries[rows]) @ pooled
            if bias is not None:
                block += bias[places]
            place = np.searchsorted(pool, rows).clip(max=len(pool) - 1)
            block[np.flatnonzero(pool[place] == rows), place[pool[place] == rows]] = -np.inf
            best = np.argpartition(block, -min(count, len(pool)), axis=1)[:, -count:]
            best = np.take_along_axis(best, np.argsort(-np.take_along_axis(block, best, 1), kind="stable"), 1)
            values = np.take_along_axis(block, best, 1)
            found[rows, : best.shape[1]] = np.where(values > -np.inf, pool[best], -1)
            scores[rows, : best.shape[1]] = np.where(values > -np.inf, values, 0)

    everything = (
        (rows, np.arange(len(keys)))
        for rows in np.array_split(np.arange(len(queries)), min(8, len(queries) // BLOCK + 1))
    )
    list(mapper(search, _clusters(queries, keys) if len(among) > POOL else everything))
    return found, scores


def _clusters(queries: np.ndarray, keys: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Queries that lie together, and the keys nearest to their centre."""
    centres = _single(queries[:: max(BLOCK // 2, len(queries) // MAX_CLUSTERS)])
    for _ in range(KMEANS_PASSES):
        cluster, sums = np.empty(len(queries), int), np.zeros_like(centres)
        for rows in blocks(len(queries)):
            part = _single(queries[rows])
            cluster[rows] = (part @ centres.T).argmax(axis=1)
            ends = cluster[rows], np.arange(len(rows))
            sums += Matrix((np.ones(len(rows), np.float32), ends), shape=(len(centres), len(rows))) @ part
        centres = unit(sums)
    pieces = np.array_split(centres, len(keys) // 10_000 + 1)  # Bounds the memory of each product.
    for number, closeness in enumerate(row for piece in pieces for row in piece @ keys.T):
        yield np.flatnonzero(cluster == number), np.sort(np.argpartition(closeness, -POOL)[-POOL:])


def dots(queries: list[np.ndarray], keys: np.ndarray, shortlist: np.ndarray) -> np.ndarray:
    """For each array of queries, its row i times the rows `shortlist[i]` of `keys`."""
    found = np.empty((*shortlist.shape, len(queries)), np.float32)
    for start in range(0, len(shortlist), CACHED_ROWS):
        rows = slice(start, start + CACHED_ROWS)
        found[rows] = _single(keys[shortlist[rows]]) @ np.stack(
            [query[rows] for query in queries], axis=1
        ).swapaxes(1, 2)
    return np.moveaxis(found, 2, 0)


def _single(vectors: np.ndarray) -> np.ndarray:
    """BLAS has no half precision."""
    return vectors.astype(np.float32, copy=False)
