import os

import pytest

from taxograph.errors import ClusterError
from taxograph.parallel import LocalRunner


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_keep_their_order(jobs):
    assert list(LocalRunner(jobs).map(pow, range(9), 2)) == [0, 1, 4, 9, 16, 25, 36, 49, 64]


def test_a_worker_that_dies_is_a_plain_error():
    with pytest.raises(ClusterError, match="fewer jobs="):
        list(LocalRunner(2).map(os._exit, [1, 1]))
