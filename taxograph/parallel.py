"""Runs a pure function over many items: here, on several cores, or on a Dask cluster."""

import ctypes
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

import joblib

from taxograph.errors import ClusterError, SettingsError

T = TypeVar("T")


class Runner(Protocol):
    def map(self, function: Callable[..., T], items: Iterable[Any], *shared: Any) -> Iterator[T]:
        """`function(item, *shared)` for each item, in order, with few items in flight at once."""
        ...


def cores(jobs: int | None) -> int:
    if jobs is not None and jobs < 1:
        raise SettingsError(f"jobs is {jobs}; give 1 or more, or leave it out to use every core")
    return jobs or joblib.cpu_count()


@dataclass(frozen=True)
class LocalRunner:
    jobs: int | None = None

    def map(self, function: Callable[..., T], items: Iterable[Any], *shared: Any) -> Iterator[T]:
        items = iter(items)
        first = list(islice(items, 2))
        # One item is not worth the start of a process.
        if len(first) < 2 or cores(self.jobs) == 1:
            yield from (function(item, *shared) for item in chain(first, items))
            return
        pool = joblib.Parallel(cores(self.jobs), return_as="generator", batch_size=1)
        try:
            yield from pool(joblib.delayed(function)(item, *shared) for item in chain(first, items))
        except BrokenExecutor as error:
            raise ClusterError("A worker process was killed, likely for memory; give fewer --jobs") from error


def stop_workers() -> None:
    """Idle workers hold their memory for minutes. The next `map` starts new ones."""
    from joblib.executor import get_memmapping_executor

    get_memmapping_executor(1).shutdown()


@contextmanager
def running(jobs: int | None = None, scheduler: Any = None) -> Iterator[Runner]:
    """This machine's cores, or the cluster behind a Dask scheduler's address or client."""
    if scheduler is None:
        yield LocalRunner(cores(jobs))
        return
    from taxograph.dask_runner import connected

    with connected(scheduler) as runner:
        yield runner


def trim_heap() -> None:
    """glibc keeps what each thread has freed, which adds up between the stages of a large run."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
