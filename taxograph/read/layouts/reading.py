"""One way to read a table: a layout, the role of each column, and how well the data support it."""

import re
from dataclasses import dataclass, replace

from taxograph.read.options import ReadOptions
from taxograph.read.tables.grid import Column, Grid
from taxograph.read.tables.headings import HeadingRole, meaning
from taxograph.read.tables.table import heading

MAX_COLUMNS = 100  # Columns further right are kept, but get a role only if the user names them.

RowConcepts = list[int | None]  # The id of the concept that each row describes.


@dataclass(frozen=True, kw_only=True)
class Reading:
    layout: str = ""
    support: float = 0.0  # From 0 to 1.
    name: Column | None = None
    id: Column | None = None
    parent: Column | None = None
    code: Column | None = None
    depth: Column | None = None
    path: Column | None = None
    separator: str | None = None
    levels: tuple[Column, ...] = ()

    def columns(self) -> set[Column]:
        return {*self.levels, *(role for role in vars(self).values() if isinstance(role, Column))}

    def description(self, grid: Grid) -> str:
        def shown(column: Column) -> str:
            return repr(grid.headings[column.at][:40]) if column.heading else f"column {column.at + 1}"

        roles = {
            "names": self.name, "ids": self.id, "parents": self.parent, "codes": self.code,
            "depths": self.depth, "paths": self.path,
        }  # fmt: skip
        parts = [f"{role} in {shown(column)}" for role, column in roles.items() if column]
        if self.levels:
            more = ", ..." if len(self.levels) > 8 else ""
            parts.append(f"levels in {', '.join(map(shown, self.levels[:8]))}{more}")
        if self.separator:
            parts.append(f"split at {self.separator!r}")
        return f"{_LAYOUTS[self.layout]} ({', '.join(parts)}{'' if grid.header else '; no header'})"

    def flags(self, grid: Grid) -> str:
        """The options that ask for exactly this reading."""
        if self.layout == "edges":
            return "--format edges --no-header"
        by_heading = all(_can_be_named(column, grid) for column in self.columns())

        def named(column: Column | None) -> str:
            return "" if column is None else column.heading if by_heading else str(column.at + 1)

        values = {
            "--format": "list" if self.layout == "list" else "",
            "--child-column": named(self.name), "--id-column": named(self.id),
            "--parent-column": named(self.parent), "--code-column": named(self.code),
            "--depth-column": named(self.depth), "--path-column": named(self.path),
            "--level-columns": ",".join(map(named, self.levels)), "--separator": self.separator,
        }  # fmt: skip
        flags = [f"{flag} {_quoted(value)}" for flag, value in values.items() if value]
        return " ".join(flags + ([] if by_heading else ["--header" if grid.header else "--no-header"]))


_LAYOUTS = {
    "edges": "an edge list",
    "parents": "rows that name their parent",
    "levels": "a column a level",
    "codes": "a hierarchy held in codes",
    "depths": "rows in outline order",
    "paths": "a path a row",
    "list": "a flat list",
    "tree": "a nested tree",
}


def _can_be_named(column: Column, grid: Grid) -> bool:
    text = column.heading
    is_plain = text.isprintable() and not text.isdecimal() and not {*text} & {*',"$`\\!'}
    is_unique = sum(heading(other.heading) == heading(text) for other in grid.columns) == 1
    return bool(text) and is_plain and is_unique and text[0] != "-" and len(text) < 40


def _quoted(value: str) -> str:
    """Double quotes work in every shell, Windows's too."""
    if re.fullmatch(r"\w([\w,.-]*\w)?", value):
        return value
    return f"'{value}'" if "\\" in value else f'"{value}"'


@dataclass(frozen=True)
class LayoutInput:
    """What a layout has to go on: the table, and the roles that the user has named."""

    grid: Grid
    given: Reading
    language: str | None = None

    @classmethod
    def of(cls, grid: Grid, options: ReadOptions) -> "LayoutInput":
        named = {role: grid.find(name) for role, name in options.columns().items()}
        levels = tuple(map(grid.find, options.levels()))
        given = replace(Reading(levels=levels, separator=options.separator), **named)  # type: ignore[arg-type]
        return cls(grid, given, options.language)

    def free(self) -> list[Column]:
        """The columns that hold anything and have no role yet."""
        taken = self.given.columns()
        return [c for c in self.grid.columns[:MAX_COLUMNS] if c not in taken and any(c.cells)]

    def headed(self, *roles: str) -> list[Column]:
        """The free columns whose heading has one of these roles, the most certain first."""
        found = [column for column in self.free() if about(column).role in roles]
        return sorted(found, key=lambda c: (not about(c).sure, roles.index(about(c).role or "")))


def about(column: Column) -> HeadingRole:
    return meaning(column.heading)
