"""Runs a pure function over many items: here, on several cores, or on a Dask cluster."""

import ctypes
import os
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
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
        try:
            yield from self._in_workers(function, chain(first, items), _Shared(uuid.uuid4(), shared))
        except BrokenExecutor as error:
            raise ClusterError("A worker process was killed, likely for memory; give fewer --jobs") from error

    def _in_workers(self, function: Callable[..., T], items: Iterable[Any], shared: "_Shared") -> Iterator[T]:
        """What is shared goes with each item only until every worker holds it."""
        workers, holders, key_only = cores(self.jobs), set[int](), _Shared(shared.key, None)
        tasks = (
            joblib.delayed(_apply)(function, item, shared if len(holders) < workers else key_only)
            for item in items
        )
        for holder, result in joblib.Parallel(workers, return_as="generator", batch_size=1)(tasks):
            if holder is None:  # joblib has replaced a worker, and the new one sent its item back.
                holders.clear()
                yield function(result, *shared.values or ())
            else:
                holders.add(holder)
                yield result


@dataclass(frozen=True)
class _Shared:
    key: uuid.UUID
    values: tuple[Any, ...] | None = field(compare=False)


@lru_cache(maxsize=1)
def _held(shared: _Shared) -> tuple[Any, ...]:
    """The values that first came with this key."""
    if shared.values is None:
        raise KeyError(shared.key)
    return shared.values


def _apply(function: Callable[..., T], item: Any, shared: _Shared) -> tuple[int | None, Any]:
    """The worker's process id and the result; or no id and the item, if it lacks what is shared."""
    try:
        values = _held(shared)
    except KeyError:
        return None, item
    return os.getpid(), function(item, *values)


def start_workers(runner: Runner, function: Callable[..., object]) -> None:
    """This machine's workers start, and import what the function needs, while the caller goes on."""
    if isinstance(runner, LocalRunner) and (workers := cores(runner.jobs)) > 1:
        in_background(workers, list, runner.map(callable, [function] * workers))


def in_background(jobs: int | None, function: Callable[..., T], *arguments: Any) -> Callable[[], T]:
    """Starts work in a thread if there is a core for it. What it returns gives the result."""
    if cores(jobs) == 1:
        return partial(function, *arguments)
    pool = ThreadPoolExecutor(1)
    future = pool.submit(function, *arguments)
    pool.shutdown(wait=False)
    return future.result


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
