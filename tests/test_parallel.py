import os
import time

import numpy as np
import pytest

from taxograph.errors import ClusterError
from taxograph.parallel import LocalRunner, start_workers


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_keep_their_order(jobs):
    assert list(LocalRunner(jobs).map(pow, range(9), 2)) == [0, 1, 4, 9, 16, 25, 36, 49, 64]


def test_a_worker_that_dies_is_a_plain_error():
    with pytest.raises(ClusterError, match="fewer jobs="):
        list(LocalRunner(2).map(os._exit, [1, 1]))


def test_a_worker_keeps_what_is_shared_until_the_next_map():
    def look(item, table, seen):
        seen.append(item)
        return table[item, 1], len(seen)

    runner = LocalRunner(2)
    start_workers(runner, look)
    for offset in 0, 1:
        table = np.arange(400_000).reshape(2, -1).T + offset
        values, calls = zip(*runner.map(look, range(8), table, []), strict=True)
        assert values == tuple(range(200_000 + offset, 200_008 + offset))
        assert 4 <= max(calls) <= 8


def test_a_worker_that_has_lost_what_is_shared_loses_no_item():
    def forget(item, offset):
        from taxograph.parallel import _held

        _held.cache_clear()
        time.sleep(0.002)
        return item + offset

    assert list(LocalRunner(2).map(forget, range(60), 100)) == list(range(100, 160))
