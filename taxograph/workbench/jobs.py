"""Long work in the background, whose progress the page asks for."""

import logging
import secrets
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from taxograph import progress
from taxograph.errors import NotFoundError, TaxographError, TaxographWarning


@dataclass
class JobStatus:
    stage: str = "waiting"
    done: int = 0
    total: int | None = None
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    finished: bool = False


class _Listener:
    def __init__(self, status: JobStatus) -> None:
        self.status = status

    @contextmanager
    def stage(self, name: str, total: int | None) -> Iterator[progress.Advance]:
        status = self.status
        status.stage, status.done, status.total = name, 0, total
        yield lambda count: setattr(status, "done", status.done + count)

    def note(self, message: str) -> None:
        self.status.notes.append(message)


class Jobs:
    """They run one at a time, since each may use every core."""

    def __init__(self) -> None:
        self._statuses: dict[str, JobStatus] = {}
        self._turn = threading.Lock()

    def start(self, work: Callable[[], None]) -> str:
        id = secrets.token_hex(8)
        self._statuses[id] = JobStatus()
        # A daemon, so that Ctrl-C does not wait for it: the store survives a kill.
        threading.Thread(target=self._run, args=(work, self._statuses[id]), daemon=True).start()
        return id

    def status(self, id: str) -> JobStatus:
        if id not in self._statuses:
            raise NotFoundError("That job is not known; choose the file again")
        return self._statuses[id]

    def _run(self, work: Callable[[], None], status: JobStatus) -> None:
        with (
            self._turn,
            progress.listening(_Listener(status)),
            warnings.catch_warnings(record=True) as warned,
        ):
            warnings.simplefilter("always", TaxographWarning)
            status.stage = "starting"
            try:
                work()
            except TaxographError as error:
                status.error = str(error)
            except Exception as error:
                logging.getLogger(__name__).exception("A job failed")
                status.error = f"It failed with {type(error).__name__}; the terminal shows the details"
            status.notes += [str(each.message) for each in warned if each.category is TaxographWarning]
        status.finished = True
