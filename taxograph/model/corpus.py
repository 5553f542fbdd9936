"""Documents, in shards that can be read wherever the work runs."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

SHARD_SIZE = 5000  # Fixed, so that no result depends on the number of workers.


def text_digest(text: str) -> str:
    """Tells apart documents of two corpora that happen to share an id."""
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


class Record(NamedTuple):
    id: str
    text: str
    labels: tuple[str, ...] = ()  # Its own categories, top first; read only to evaluate.


@dataclass(frozen=True)
class Shard:
    """Up to `SHARD_SIZE` consecutive documents. Parsing waits until `read`, which a worker calls."""

    number: int
    read: Callable[[], list[Record]]


class CorpusRows(NamedTuple):
    """A corpus as the table that it came in, with one row a document."""

    header: list[str]
    rows: Iterable[Sequence[object]]
    delimiter: str | None = None


@dataclass(frozen=True)
class Corpus:
    """Can be walked any number of times, and holds one shard in memory at once."""

    shards: Callable[[], Iterable[Shard]]
    source_rows: Callable[[], CorpusRows | None] = lambda: None
    path: str | None = None  # Of the file that it is read from.

    def rows(self) -> CorpusRows:
        """Plain text has the columns `id` and `text`."""
        return self.source_rows() or CorpusRows(["id", "text"], (record[:2] for record in self))

    def __iter__(self) -> Iterator[Record]:
        for shard in self.shards():
            yield from shard.read()
