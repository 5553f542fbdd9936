"""A whole path a row, such as `Animals > Pets > Dogs` or `/Tools/Saws`."""

import re
from collections.abc import Iterator

from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.layouts.reading import LayoutInput, Reading, RowConcepts, about
from taxograph.read.layouts.support import (
    CLOSED_PATHS,
    DOTTED_PATHS,
    HEADED_PATHS,
    LEAF_PATHS,
    MAJORITY,
    MARGIN,
    MOST,
    NEARLY_ALL,
    OFFERED,
    SOME,
    SPACED_PATHS,
)
from taxograph.read.tables.grid import Column, Grid

MAX_SUPPORT = HEADED_PATHS
ARROWS = (">", "»", "→", "::")  # These hardly occur in names.
SEPARATORS = (*ARROWS, "/", "\\", "|", "--", ":", ".")


def propose(evidence: LayoutInput) -> Iterator[Reading]:
    given = evidence.given
    for column in [given.path] if given.path else evidence.free():
        if not given.path and (column.kind == "iri" or about(column).role in ("alt", "definition", "parent")):
            continue
        found = (
            [given.separator] if given.separator else [s for s in SEPARATORS if s in "\n".join(column.sample)]
        )
        supports = {separator: _support(column, separator) for separator in found}
        best = max(supports, key=supports.__getitem__, default=">")
        support = supports.get(best, 0.0)
        others = [other for other in evidence.grid.columns if other is not column]
        if not evidence.grid.header and support <= LEAF_PATHS and any(c.kind == "words" for c in others):
            support = min(support, OFFERED)  # These may be names in an edge list.
        yield Reading(layout="paths", support=support, path=column, separator=best)


def _splitter(column: Column, separator: str) -> re.Pattern[str]:
    """Where the separator has spaces around it, one without them is part of a name: `Audio/Video`."""
    mark = re.escape(separator.strip() or separator)
    spaced = sum(f" {separator} " in cell for cell in column.sample)
    is_spaced = (
        separator != separator.strip() or spaced > sum(separator in cell for cell in column.sample) / 2
    )
    if separator == ">" and not is_spaced:
        return re.compile(">+")
    return re.compile(rf"{mark}(?<!\S{mark})(?!\S)" if is_spaced and separator.strip() else mark)


def _split(cell: str, splitter: re.Pattern[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, splitter.split(cell))))


def _support(column: Column, separator: str) -> float:
    splitter = _splitter(column, separator)
    sample = [_split(cell, splitter) for cell in column.sample]
    long = [path for path in sample if len(path) > 1]
    parts = [part for path in sample for part in path]
    if not long or sum(any(map(str.isalpha, part)) for part in parts) < MAJORITY * len(parts):
        return 0.0  # Dates, fractions and dotted codes.
    if column.kind == "code" and about(column).role != "path" and separator not in ARROWS:
        return 0.0
    share = len(long) / len(sample)
    # A row that is the parent of another has just the text that stands before that one's last name.
    parents = [
        _parent(cell, path, separator)
        for cell, path in zip(column.sample, sample, strict=True)
        if len(path) > 1
    ]
    closed = sum(p in column.values or p + separator in column.values for p in parents) / len(long)
    shared = 1 - len({path[0] for path in long}) / len(long)
    is_plain = separator in ARROWS and share > SOME
    if about(column)[:2] == ("path", True):
        return HEADED_PATHS - MARGIN * (
            2 + (not is_plain) - share - closed
        )  # The best separator loses least.
    if closed > MOST and share > SOME and column.uniqueness > MAJORITY:
        return (DOTTED_PATHS if separator == "." else CLOSED_PATHS) * column.coverage
    if (
        share > NEARLY_ALL
        and shared >= MAJORITY
        and all(f" {separator} " in cell for cell in column.sample[:20])
    ):
        return SPACED_PATHS * column.coverage
    if is_plain or (
        separator in "/\\" and share > MOST and shared >= MAJORITY and column.uniqueness > MAJORITY
    ):
        return LEAF_PATHS * column.coverage
    return OFFERED * share


def _parent(cell: str, path: tuple[str, ...], separator: str) -> str:
    return cell.rpartition(path[-1])[0].rstrip().removesuffix(separator.strip()).rstrip()


def read(builder: TaxonomyBuilder, grid: Grid, reading: Reading) -> RowConcepts:
    assert reading.path and reading.separator
    splitter = _splitter(reading.path, reading.separator)
    concepts: RowConcepts = []
    joint = reading.separator.strip() or reading.separator
    if any(f" {joint} " in cell for cell in reading.path.sample):
        joint = f" {joint} "
    known: dict[str, int] = {}  # By the text of a path, so that each row walks only its last step.
    for row, cell in zip(grid.rows, reading.path.cells, strict=True):
        above, _, name = cell.rpartition(joint)
        if above in known and name.strip() and joint.strip()[:1] not in name + above[-1]:
            concepts.append(builder.add_below(known[above], builder.tidy(name, row.number)))
            continue
        along = builder.add_path(path := _split(cell, splitter), row.number)
        if above and len(along) > 1 and path == (*_split(above, splitter), name.strip()):
            known[above] = along[-2]
        concepts.append(along[-1] if along else None)
    builder.left_out["rows without a path"] += concepts.count(None)
    return concepts
