import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from taxograph.induce.topics.adaptive.algebra import neighbours
from taxograph.vectors.table import unit


@pytest.mark.parametrize(("size", "count"), [(6, 5), (100, 60), (1013, 15)])
def test_neighbours_are_scikit_learns(size, count):
    points = unit(np.random.default_rng(size).normal(size=(size, 8)))
    expected = NearestNeighbors(n_neighbors=count).fit(points).kneighbors(return_distance=False)
    assert np.array_equal(neighbours(points, count, 1), expected)
