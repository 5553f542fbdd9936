"""What the store keeps of an edit beyond the log, so that `undo` also restores ids, order and mentions."""

import json
import zlib
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from taxograph.store.delta import Delta, row_keys
from taxograph.store.engine import Engine
from taxograph.store.schema import TABLES, Header, Row


@dataclass
class UndoRecord:
    """Of the edits that were stored together, from number `first` to the record's own number."""

    first: int
    nodes: list[Any] = field(default_factory=list)  # `Term.id` and local id of each dropped term.
    positions: list[Any] = field(default_factory=list)  # Table, key and position of each removed row.
    mentions: list[Any] = field(default_factory=list)  # Local id, survivor or None, [document, count] pairs.

    @classmethod
    def of(cls, row: Row) -> "UndoRecord":
        return cls(**json.loads(zlib.decompress(row[1])))

    def rows(self, number: int) -> list[Row]:
        """None if there is nothing to remember."""
        if not (self.nodes or self.positions or self.mentions):
            return []
        return [(number, zlib.compress(json.dumps(asdict(self)).encode()))]

    def remember_positions(self, delta: Delta) -> None:
        for name, rows in delta.removed.items():
            if TABLES[name].ordered and name not in ("Edit", "Artifact"):
                keys = row_keys(TABLES[name], rows)
                self.positions += ([name, key, row[-1]] for key, row in zip(keys, rows, strict=True))


def earlier_positions(undone: Sequence[UndoRecord], table: str) -> dict[Hashable, float]:
    return {
        tuple(key) if isinstance(key, list) else key: position
        for record in reversed(undone)
        for name, key, position in record.positions
        if name == table
    }


def move_mentions(
    engine: Engine,
    header: Header,
    delta: Delta,
    undone: Sequence[UndoRecord],
    *,
    dropped: Collection[int],
    returned: Collection[int],
) -> list[Any]:
    """Adds to the delta what makes mentions follow the terms. Returns those that left a term."""
    merges = [(old, survivor) for label, old, survivor in delta.merges if label == "Term"]
    coming_back = _coming_back(undone, returned)
    involved = {*dropped, *(end for entry in (*merges, *coming_back) for end in entry[:2])} - {None}
    stored = engine.select(header, "MENTIONS", "end_id", involved)
    counts: dict[int, dict[int, int]] = {term: {} for term in involved}
    for document, term, count in stored:
        counts[term][document] = count
    wanted = {document for _, _, pairs in coming_back for document, _ in pairs}
    still_tagged = {row[0] for row in engine.select(header, "Document", "id", wanted)}
    for term, survivor, pairs in coming_back:
        _add(counts[term], (pair for pair in pairs if pair[0] in still_tagged))
        if survivor is not None:
            _add(counts[survivor], ((document, -count) for document, count in pairs))
    left = []
    for term, survivor in (*merges, *((term, None) for term in dropped)):
        if pairs := list(counts[term].items()):
            left.append([term, survivor, pairs])
            counts[term] = {}
            if survivor is not None:
                _add(counts[survivor], pairs)
    rows = [(document, term, n) for term, found in counts.items() for document, n in found.items() if n > 0]
    delta.compare(TABLES["MENTIONS"], stored, rows)
    return left


def _coming_back(undone: Sequence[UndoRecord], returned: Collection[int]) -> list[Any]:
    """Takes the entries of the terms that return out of the records, latest first."""
    entries = [entry for record in undone for entry in record.mentions if entry[0] in returned]
    for record in undone:
        record.mentions = [entry for entry in record.mentions if entry[0] not in returned]
    return entries[::-1]


def _add(counts: dict[int, int], pairs: Iterable[Sequence[int]]) -> None:
    for document, count in pairs:
        counts[document] = counts.get(document, 0) + count
