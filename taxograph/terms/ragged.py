"""Rows of integers of unequal length, which are read many at a time."""

from array import array
from collections.abc import Iterable

import numpy as np


class RaggedArray:
    def __init__(self, rows: Iterable[Iterable[int]] = ()) -> None:
        self._values, self._offsets = array("i"), array("q", [0])
        for row in rows:
            self.append(row)

    def append(self, row: Iterable[int]) -> int:
        """Returns the row's number."""
        self._values.extend(row)
        self._offsets.append(len(self._values))
        return len(self._offsets) - 2

    def take(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The values of these rows, end to end, and the length of each row."""
        return take_rows(np.frombuffer(self._values, np.int32), np.frombuffer(self._offsets, np.int64), rows)


def take_rows(values: np.ndarray, offsets: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `RaggedArray.take`, where row `i` is `values[offsets[i] : offsets[i + 1]]`."""
    ends = offsets[1:][rows]
    lengths = ends - offsets[rows]
    places = np.repeat(ends - np.cumsum(lengths), lengths)
    places += np.arange(len(places))
    return values[places], lengths


def pack(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Each pair of 32-bit numbers as one number, so that pairs can be sorted and searched."""
    return first.astype(np.int64) << 32 | second


def unpack(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return pairs >> 32, pairs & 0xFFFFFFFF
