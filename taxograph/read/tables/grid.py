"""A whole table by columns, each of which knows what kind of values it holds."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from taxograph.errors import InputError, SettingsError, some
from taxograph.read.tables.table import Row, heading, is_number

MAX_ROWS, MAX_CELLS = 5_000_000, 50_000_000
SAMPLE_SIZE = 400  # Cells that are enough to tell the kind of a column.
MAX_GAP_SHARE = 0.2  # This share of empty cells does not count against a column: real tables have gaps.
NUMERIC = 0.6  # The share of numbers in a numeric column, which may have `NULL` for the rest.

_IRI = re.compile(r"<?(?:[a-zA-Z][\w+.-]*://|urn:)\S+")
_CODE = re.compile(r"(?=\S*\d)(?!.*[a-z]{5})[\w.:/()+*–-]+|[A-Z]{1,3}|[IVXL]+|\d+(?: \d+)+")


def kind_of(cell: str) -> str:
    """`iri`, `code` (which includes numbers) or `words`."""
    if _IRI.fullmatch(cell):
        return "iri"
    first = re.split(r"\s*[|;,]\s*", cell[:80], maxsplit=1)[0]
    if first != cell and not any(map(str.isdigit, cell[-3:])):
        return "words"
    return "code" if _CODE.fullmatch(first) or is_number(cell) else "words"


@dataclass(frozen=True, eq=False)
class Column:
    at: int  # From 0.
    heading: str  # Empty where there is none.
    cells: tuple[str, ...]

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def values(self) -> set[str]:
        return set(self.filled)

    @cached_property
    def sample(self) -> list[str]:
        return self.filled[:: len(self.filled) // SAMPLE_SIZE + 1]

    @cached_property
    def kinds(self) -> Counter[str]:
        return Counter(map(kind_of, self.sample))

    @cached_property
    def kind(self) -> str:
        """That of most of its cells, or `empty`."""
        return max(("words", "code", "iri"), key=self.kinds.__getitem__) if self.filled else "empty"

    @property
    def fill(self) -> float:
        return len(self.filled) / max(len(self.cells), 1)

    @property
    def coverage(self) -> float:
        """Like `fill`, but a few gaps cost nothing."""
        return min(1.0, self.fill + MAX_GAP_SHARE)

    @property
    def uniqueness(self) -> float:
        return len(self.values) / max(len(self.filled), 1)

    @cached_property
    def is_numeric(self) -> bool:
        return bool(self.sample) and sum(map(is_number, self.sample)) >= NUMERIC * len(self.sample)

    @cached_property
    def mean_length(self) -> float:
        return sum(map(len, self.sample)) / max(len(self.sample), 1)


@dataclass(frozen=True, eq=False)
class Grid:
    name: str  # The file's, for messages.
    header: Row | None
    rows: list[Row]  # Those below the header.
    delimiter: str | None = None

    @cached_property
    def columns(self) -> list[Column]:
        headings = self.header.cells if self.header else []
        width = max(len(headings), max((len(row.cells) for row in self.rows), default=0))
        check_size(self.name, len(self.rows), width * len(self.rows))
        cells = list(zip_longest(*(row.cells for row in self.rows), fillvalue=""))
        cells += [("",) * len(self.rows)] * (width - len(cells))
        return [Column(at, *pair) for at, pair in enumerate(zip_longest(headings, cells, fillvalue=""))]  # type: ignore[arg-type]

    @cached_property
    def headings(self) -> list[str]:
        """A different name for each column."""
        names: dict[str, None] = {}
        for column in self.columns:
            name = " ".join(column.heading.split())
            names[name if name and name not in names else f"{name or 'column'} {column.at + 1}"] = None
        return list(names)

    def find(self, name: str) -> Column:
        """The column with this heading, or this number from 1."""
        if name.isdecimal():
            if int(name[:9]) < 1:
                raise SettingsError("Columns are numbered from 1")
            found = self.columns[int(name[:9]) - 1 :]
        else:
            found = [column for column in self.columns if heading(column.heading) == heading(name)]
        if not found:
            raise InputError(f"{self.name} has no column {name!r}; give one of {some(self.headings, 12)}")
        return found[0]


def check_size(name: str, rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise InputError(f"{name} has over {MAX_ROWS:,} rows or {MAX_CELLS:,} cells, the limit; split it")


def determines(lower: Column, upper: Column) -> float:
    """1 if each value of `lower` goes with one value of `upper`, and less the more it goes with."""
    pairs = {pair for pair in zip(lower.cells, upper.cells, strict=True) if all(pair)}
    return len({value for value, _ in pairs}) / len(pairs) if pairs else 1.0
