"""Finds a taxonomy table's header, and what each column means."""

import re
from dataclasses import dataclass, replace

from taxograph.errors import InputError, SettingsError, some
from taxograph.read.options import ReadOptions
from taxograph.read.tables.table import Row, Table, heading, places_of

_THING = "(?:term|concept|category|class|node|topic|subject|tag|taxon)"
_NAME = "(?:name|label|title|preflabel)"
_ID = "(?:id|code|key|uid|identifier|notation)"
_CHILD = "(?:child|hyponym|narrower|skosnarrower|subclass|sub|nt)"
_PARENT = "(?:parents?|hypernyms?|broader|skosbroader|superclass|super|isa|subclassof|bt)"
# For each meaning, the headings that have it, surest first.
_HEADINGS = {
    "child": (
        f"{_CHILD}{_THING}?{_NAME}?",
        f"(?:skos|rdfs|preferred)?{_THING}?{_NAME}(?:en)?",
        f"(?:preferred)?{_THING}",
    ),
    "parent": (f"{_PARENT}{_THING}?{_NAME}?",),
    "parent_id": (f"{_PARENT}{_THING}?(?:{_ID}|uri|iri)s?|pid",),
    "id": (f"{_CHILD}{_THING}?{_ID}", "id", f"(?:unique|{_THING})?{_ID}"),
    "uri": (f"{_THING}?(?:uri|iri)",),
    "alt": ("(?:skos)?(?:alt|alternative|alternate)(?:label|name)s?|synonyms?|aliases",),
    "definition": ("(?:skos)?definition", "description"),
    "path": (f"(?:full|{_THING})?(?:path|breadcrumbs?|hierarchy)",),
}
_UNDIRECTED = ({"source", "target"}, {"from", "to"}, {"src", "dst"})
_STEP = f"(?:level|lvl|lv|l|tier|cat|depth|niveau|ebene|nivel|{_THING})"
_LEVEL = re.compile(rf"{_THING}?{_STEP}(\d{{1,4}})(?:{_NAME}|{_THING})?")
_RANK = re.compile(
    "(?:main|top|sub)*(?:category|class|group|topic|domain|family|type|section|department|division|segment|"
    "sector|industry|theme|field|kingdom|phylum|order|genus|species|commodity)(?:name|title)?"
)


@dataclass(frozen=True)
class Columns:
    """Positions from 0. A table has levels, or paths, or parents."""

    header: Row | None = None
    child: int | None = None
    parent: int | None = None
    id: int | None = None
    parent_id: int | None = None
    uri: int | None = None
    alt: int | None = None
    definition: int | None = None
    path: int | None = None
    levels: tuple[int, ...] = ()

    def used(self) -> set[int]:
        return {*self.levels, *(place for place in vars(self).values() if isinstance(place, int))}


def find_columns(table: Table, rows: list[Row], format: str, options: ReadOptions) -> Columns | None:
    """None if the table has no header that we know."""
    if options.child_column or options.parent_column or options.id_column:
        return _named(table, options)
    for at, row in enumerate(table.top()):
        if (columns := _columns(row, format)) and not _is_data(rows, at, columns):
            return columns
    if format == "table" and rows and set(map(heading, rows[0].cells[:2])) in _UNDIRECTED:
        raise InputError(
            f"{table.name}: {some(rows[0].cells[:2])} do not say which is the parent; "
            "give --child-column and --parent-column"
        )
    return None


def _meanings(row: Row) -> Columns:
    places = places_of(row)
    found: dict[str, int] = {}
    for meaning, patterns in _HEADINGS.items():
        matches = (at for p in patterns for name, at in reversed(places.items()) if re.fullmatch(p, name))
        if (at := next(matches, None)) is not None:
            found[meaning] = at
    return Columns(row, **found)  # type: ignore[arg-type]


def _columns(row: Row, format: str) -> Columns | None:
    found = _meanings(row)
    has_key = found.id is not None or found.uri is not None
    has_parent = found.parent is not None or found.parent_id is not None
    if format not in ("levels", "paths") and has_parent and (found.child is not None or has_key):
        return replace(found, path=None)
    if format in ("edges", "taxo"):
        return None
    names = [heading(cell) for cell in row.cells]
    numbered = sorted((int(m[1]), at) for at, name in enumerate(names) if (m := _LEVEL.fullmatch(name)))
    levels = [at for _, at in numbered] or [at for at, name in enumerate(names) if _RANK.fullmatch(name)]
    if len(levels) > 1 and format != "paths":
        if not numbered:  # Some ranks may have names that we do not know.
            levels = [at for at in range(levels[0], levels[-1] + 1) if not re.search(f"{_ID}$", names[at])]
        return Columns(row, levels=tuple(levels), alt=found.alt, definition=found.definition, uri=found.uri)
    return Columns(row, path=found.path) if found.path is not None and format != "levels" else None


def _is_data(rows: list[Row], at: int, columns: Columns) -> bool:
    """`genus, family` may be an edge: it is if a word recurs, or if it stands among other edges."""
    header = rows[at].cells
    if len(header) > 2 and not columns.levels:
        return False
    below = {cell for row in rows[at + 1 :] if row.cells != header for cell in row.cells}
    alike = [row.cells for row in rows[:at] if len(row.cells) == len(header) > 1 and all(row.cells)]
    plain = len(header) > 2 or any(re.search(r"child|hyponym|narrower|\d$", heading(c)) for c in header)
    if plain:
        return len(alike) > 3 or any(below.intersection(cells) for cells in alike)
    return bool(alike) or not below.isdisjoint(header)


def _named(table: Table, options: ReadOptions) -> Columns:
    given = {"child": options.child_column, "parent": options.parent_column, "id": options.id_column}
    given = {meaning: name for meaning, name in given.items() if name}
    words = [name for name in given.values() if name and not name.isdecimal()]
    header = table.header(*words, option="--child-column and --parent-column") if words else None
    header = header or next((row for row in table.top()[:1] if _columns(row, "edges")), None)
    columns = replace(_meanings(header), path=None) if header else Columns()
    if options.parent_column:
        columns = replace(columns, parent_id=None)
    for meaning, name in given.items():
        assert name
        at = int(name[:9]) - 1 if name.isdecimal() or not header else places_of(header)[heading(name)]
        if at < 0:
            raise SettingsError("Columns are numbered from 1")
        columns = replace(columns, **{meaning: at})  # type: ignore[arg-type]
    parent = columns.parent if columns.parent is not None else columns.parent_id
    if parent is None or {columns.child, columns.id} <= {None, parent}:
        raise InputError(f"{table.name} needs two columns; give both --child-column and --parent-column")
    return columns
