"""Rows that are changed in place, and that record how to change back."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic

from taxograph.edit.patch import R, RowPatch, changed_fields, encode_row, row_key
from taxograph.model import fold
from taxograph.model.iris import short_hash


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case or spacing."""
    return " ".join(fold(name).split())


_FROM_NAME: dict[str, Callable[[str], str]] = {"name_key": name_key, "name_hash": short_hash}


class TrackedRows(Generic[R]):
    """A row keeps its slot, so an edit costs what it touches, not what the taxonomy holds."""

    def __init__(self, rows: Iterable[R]) -> None:
        self._slots: list[R | None] = list(rows)
        self._indexes: dict[str, dict[Any, set[int]]] = {}
        self._empty: list[int] = []  # Sorted; the slots that earlier edits emptied.
        self._before: dict[int, R | None] = {}  # What the edit under way found in the slots it changed.

    def __getitem__(self, slot: int) -> R:
        row = self._slots[slot]
        assert row is not None
        return row

    def rows(self) -> tuple[R, ...]:
        return tuple(filter(None, self._slots))

    def slots(self, **fields: Any) -> list[int]:
        """Where the rows with these values are.

        The first field is looked up in an index. It may be in `_FROM_NAME`, or a tuple that holds the value.
        """
        (field, value), *others = fields.items()
        if field not in self._indexes:
            index = self._indexes[field] = {}
            for slot, row in enumerate(self._slots):
                for each in _index_values(row, field):
                    index.setdefault(each, set()).add(slot)
        found = sorted(self._indexes[field].get(value, ()))
        return [slot for slot in found if all(getattr(self[slot], f) == v for f, v in others)]

    def where(self, **fields: Any) -> list[R]:
        return [self[slot] for slot in self.slots(**fields)]

    def first(self, **fields: Any) -> R | None:
        return next(iter(self.where(**fields)), None)

    def added(self) -> list[R]:
        """By the edit under way."""
        return [self[slot] for slot, old in self._before.items() if old is None and self._slots[slot]]

    def has_other_rows(self) -> bool:
        """Whether the edit under way has added or removed any."""
        return any((old is None) != (self._slots[slot] is None) for slot, old in self._before.items())

    def add(self, row: R) -> None:
        self._slots.append(None)
        self.set(len(self._slots) - 1, row)

    def set(self, slot: int, row: R | None) -> None:
        old = self._slots[slot]
        self._before.setdefault(slot, old)
        self._slots[slot] = row
        for field, index in self._indexes.items():
            for each in _index_values(old, field):
                index[each].discard(slot)
            for each in _index_values(row, field):
                index.setdefault(each, set()).add(slot)

    def update(self, slots: Iterable[int], **changes: Any) -> None:
        for slot in slots:
            self.set(slot, self[slot]._replace(**changes))

    def take(self, **fields: Any) -> list[R]:
        """Removes the rows with these values, and returns them."""
        rows = self.where(**fields)
        for slot in self.slots(**fields):
            self.set(slot, None)
        return rows

    def replace_with(self, rows: Sequence[R]) -> None:
        """Takes on rows that were worked out elsewhere, with few changes if their order is the same."""
        wanted = set(rows)
        slots = [slot for slot, row in enumerate(self._slots) if row]
        spare, at = len(slots) - len(rows), 0
        for slot in slots:
            if at == len(rows) or (spare > 0 and self[slot] not in wanted):
                self.set(slot, None)
                spare -= 1
                continue
            if self[slot] != rows[at]:
                self.set(slot, rows[at])
            at += 1
        for row in rows[at:]:
            self.add(row)

    def rollback(self) -> None:
        for slot, row in list(self._before.items()):
            self.set(slot, row)
        self.commit()

    def commit(self) -> RowPatch | None:
        """Ends an edit. Returns what undoes it, unless nothing changed."""
        patch = RowPatch(changed=[], removed=[], added=[])
        for slot, old in sorted(self._before.items()):
            new, position = self._slots[slot], slot - bisect_left(self._empty, slot)
            if old and new and old != new:
                patch["changed"].append([position, row_key(new), changed_fields(old, new)])
            elif old and not new:
                patch["removed"].append([position, encode_row(old)])
            elif new and not old:
                patch["added"].append(row_key(new))
        self._empty = sorted(self._empty + [slot for slot in self._before if not self._slots[slot]])
        self._before = {}
        return patch if any(patch.values()) else None


def _index_values(row: Any, field: str) -> tuple[Any, ...]:
    if row is None:
        return ()
    value = _FROM_NAME[field](row.name) if field in _FROM_NAME else getattr(row, field)
    return value if type(value) is tuple else (value,)
