"""Sparse-matrix arithmetic that the features share."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import TypeAlias

import numpy as np
from scipy import sparse

Matrix: TypeAlias = sparse.csr_array
SORTED_ROWS = 4096  # At once, since sorting takes several times the memory of the rows.


def from_rows(rows: Iterable[Iterable[int]], width: int | None = None) -> Matrix:
    """Ones in each row's columns. Without a `width`, it is as wide as they need."""
    columns, starts = array("i"), array("i", [0])
    for row in rows:
        columns.extend(row)
        starts.append(len(columns))
    indices = np.array(columns, np.int32)
    shape = len(starts) - 1, indices.max(initial=0) + 1 if width is None else width
    return Matrix((np.ones(len(columns), np.float32), indices, np.array(starts, np.int32)), shape=shape)


def from_dicts(rows: Iterable[dict[int, float]], width: int) -> Matrix:
    values = array("f")

    def columns() -> Iterator[Iterable[int]]:
        for row in rows:
            values.extend(row.values())
            yield row

    matrix = from_rows(columns(), width)
    matrix.data[:] = values
    return matrix


def from_table(columns: np.ndarray, values: np.ndarray, width: int) -> Matrix:
    """From equally long rows; what is zero, or in column -1, is left out."""
    kept = (columns >= 0) & (values != 0)
    starts = np.concatenate([[0], np.cumsum(kept.sum(axis=1))]).astype(np.int32)
    return Matrix(
        (values[kept].astype(np.float32), columns[kept].astype(np.int32), starts), shape=(len(columns), width)
    )


def bag_of_items(items: Iterable[Iterable[Hashable]]) -> Matrix:
    """A column for each distinct item."""
    number: dict[Hashable, int] = defaultdict(itertools.count().__next__)
    return from_rows(sorted(set(map(number.__getitem__, row))) for row in items)


def row_numbers(matrix: Matrix) -> np.ndarray:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def with_data(matrix: Matrix, data: np.ndarray) -> Matrix:
    return Matrix((data.astype(np.float32), matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)


def row_max(matrix: Matrix) -> np.ndarray:
    best = np.zeros(matrix.shape[0], np.float32)
    np.maximum.at(best, row_numbers(matrix), matrix.data)
    return best


def scale_rows(matrix: Matrix, divisors: np.ndarray) -> Matrix:
    return with_data(matrix, matrix.data / np.maximum(divisors, 1e-9)[row_numbers(matrix)])


def l1_normalise(matrix: Matrix) -> Matrix:
    return scale_rows(matrix, matrix.sum(axis=1))


def idf_weighted(matrix: Matrix) -> Matrix:
    idf = np.log((matrix.shape[0] + 1) / (np.bincount(matrix.indices, minlength=1) + 0.5))
    return with_data(matrix, matrix.data * idf[matrix.indices])


def l2_normalise(matrix: Matrix) -> Matrix:
    return scale_rows(matrix, np.sqrt(with_data(matrix, matrix.data**2).sum(axis=1)))


def off_diagonal(matrix: Matrix) -> Matrix:
    matrix = with_data(matrix, matrix.data * (matrix.indices != row_numbers(matrix)))
    matrix.eliminate_zeros()
    matrix.sort_indices()
    return matrix


def top_k(matrix: Matrix, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of each row's largest entries, largest first, padded with -1 and 0."""
    if matrix.shape[0] > SORTED_ROWS:
        blocks = (matrix[start : start + SORTED_ROWS] for start in range(0, matrix.shape[0], SORTED_ROWS))
        found = [top_k(block, count) for block in blocks]
        return np.vstack([block[0] for block in found]), np.vstack([block[1] for block in found])
    starts, rows = matrix.indptr, row_numbers(matrix)
    # Positive floats sort as their bits do, so one integer holds the row, the value and the place in the row.
    leading = (2**31 - 1 - matrix.data.astype(np.float32, copy=False).view(np.int32).astype(np.int64)) >> 8
    keys = np.sort(rows << 43 | leading << 20 | (np.arange(len(rows)) - starts[rows]))
    filled = np.arange(count) < np.diff(starts)[:, None]
    rows, ranks = np.nonzero(filled)
    places = starts[rows] + (keys[starts[rows] + ranks] & (2**20 - 1))
    columns, values = np.full(filled.shape, -1, np.int32), np.zeros(filled.shape, np.float32)
    columns[filled], values[filled] = matrix.indices[places], matrix.data[places]
    return columns, values


def keep_top_k(matrix: Matrix, count: int) -> Matrix:
    used = np.flatnonzero(np.diff(matrix.indptr))  # Of WordNet's rows, few are.
    kept = from_table(*top_k(matrix[used], count), matrix.shape[1])
    sizes = np.zeros(matrix.shape[0] + 1, np.int32)
    sizes[used + 1] = np.diff(kept.indptr)
    return Matrix(
        (kept.data, kept.indices, sizes.cumsum(dtype=np.int32)), shape=matrix.shape
    ).sorted_indices()


def gather(matrix: Matrix, rows: np.ndarray, shortlist: np.ndarray) -> np.ndarray:
    """The values of row `rows[i]` in the columns `shortlist[i]`."""
    return matrix[rows.repeat(shortlist.shape[1]), shortlist.ravel()].reshape(shortlist.shape)


def row_products(children: Matrix, parents: Matrix, rows: np.ndarray, shortlist: np.ndarray) -> np.ndarray:
    """Row `rows[i]` of `children` times the rows `shortlist[i]` of `parents`."""
    products = children[rows.repeat(shortlist.shape[1])].multiply(parents[shortlist.ravel()])
    return products.sum(axis=1).reshape(shortlist.shape)
