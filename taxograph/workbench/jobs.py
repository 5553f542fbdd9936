"""Long work in the background, whose progress the page asks for."""

import logging
import secrets
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from taxograph import progress
from taxograph.errors import NotFoundError, TaxographError, TaxographWarning, spelled_as_flags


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
        self.status.notes.append(_without_flags(message))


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

    @contextmanager
    def turn(self) -> Iterator[list[str]]:
        """For any long work. The list gets its warnings at the end; Python can record only one thread's."""
        messages: list[str] = []
        with self._turn, spelled_as_flags(), warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always", TaxographWarning)
            yield messages
        messages += (
            _without_flags(str(each.message)) for each in warned if each.category is TaxographWarning
        )

    def _run(self, work: Callable[[], None], status: JobStatus) -> None:
        with self.turn() as warned, progress.listening(_Listener(status)):
            status.stage = "starting"
            try:
                work()
            except TaxographError as error:
                advice = ". That option is on the command line." if "--" in str(error) else ""
                status.error = f"{error}{advice}"
            except Exception as error:
                logging.getLogger(__name__).exception("A job failed")
                status.error = f"It failed with {type(error).__name__}; the terminal shows the details"
        status.notes += warned
        status.finished = True


def _without_flags(message: str) -> str:
    """Less its advice on options, which the page does not have."""
    fact, *advice = message.split("; ")
    return "; ".join([fact, *(each for each in advice if "--" not in each)])
