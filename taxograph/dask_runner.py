"""Runs the per-shard stages on Dask distributed."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from taxograph.errors import ClusterError

try:
    import distributed
except ImportError:
    raise ClusterError("Dask is not installed; install taxograph with its [dask] extra") from None

T = TypeVar("T")
CONNECT_SECONDS, CHECK_SECONDS = 10, 2
WORKER_SECONDS = 60  # Time for a worker to start, or for its nanny to restart it.
TASKS_PER_THREAD = 2  # Enough to keep workers busy, few enough that results never pile up.


@dataclass(frozen=True)
class _Sealed:
    """Keeps Dask from searching a value for tasks and keys of its own."""

    value: Any


def _keep(shared: _Sealed) -> _Sealed:
    return shared


def _apply(function: Callable[..., T], item: _Sealed, shared: _Sealed) -> T:
    return function(item.value, *shared.value)


@dataclass(frozen=True)
class ClusterRunner:
    client: distributed.Client

    def map(self, function: Callable[..., T], items: Iterable[Any], *shared: Any) -> Iterator[T]:
        # A task, unlike scattered data, is made again if the worker that held it dies.
        common = self.client.submit(_keep, _Sealed(shared), pure=False)
        window = TASKS_PER_THREAD * max(1, sum(self.client.nthreads().values()))
        running: deque[distributed.Future] = deque()
        try:
            for item in items:
                running.append(self.client.submit(_apply, function, _Sealed(item), common, pure=False))
                if len(running) > window:
                    yield self._result(running.popleft())
            while running:
                yield self._result(running.popleft())
        except distributed.KilledWorker as error:
            raise ClusterError("One shard killed several workers in turn; give them more memory") from error
        except distributed.client.FutureCancelledError as error:
            raise ClusterError("The Dask scheduler went away; start it again, and repeat the run") from error

    def _result(self, future: distributed.Future) -> Any:
        """Dask itself would wait for ever once the last worker has died."""
        while True:
            try:
                return future.result(timeout=CHECK_SECONDS)
            except TimeoutError:
                if future.status == "error":  # The task's own time-out.
                    raise
                _await_worker(self.client)


def _await_worker(client: distributed.Client) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError as error:
        raise ClusterError(
            "The Dask cluster has no workers; start some with `dask worker ADDRESS`"
        ) from error


@contextmanager
def connected(scheduler: Any) -> Iterator[ClusterRunner]:
    """A caller's own client stays open."""
    own = not isinstance(scheduler, distributed.Client)
    try:
        client = (
            distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False) if own else scheduler
        )
    except (OSError, ValueError) as error:
        raise ClusterError(
            f"No Dask scheduler answers at {scheduler}; start one with `dask scheduler`"
        ) from error
    try:
        _await_worker(client)
        yield ClusterRunner(client)
    finally:
        if own:
            client.close()
