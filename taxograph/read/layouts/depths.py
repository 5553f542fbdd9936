"""Rows in outline order, each with its depth: a row's parent is the last one above it that is less deep."""

import re
from collections.abc import Iterator
from itertools import pairwise

from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.layouts.names import name_columns
from taxograph.read.layouts.reading import LayoutInput, Reading, RowConcepts, about
from taxograph.read.layouts.support import DEPTHS, NEARLY_ALL, OFFERED
from taxograph.read.tables.grid import Column, Grid

MAX_SUPPORT = DEPTHS

_DEPTH = re.compile(r"[^\W\d]*\s*(\d{1,6})(?:[.,]0+)?(?:[eE]\+?0+)?")  # `2`, or `Tier 2`.


def propose(evidence: LayoutInput) -> Iterator[Reading]:
    given = evidence.given
    for column in [given.depth] if given.depth else _outlines(evidence):
        depths = [depth for depth in _depths(column) if depth is not None]
        for name in name_columns(evidence, column):
            # Rows that are sorted by level or by name are in no outline order, though they may look it.
            is_sorted = depths == sorted(depths) or name.filled == sorted(name.filled, key=str.casefold)
            is_sure = not is_sorted and about(column)[:2] == ("depth", True) and len(set(depths)) > 2
            yield Reading(
                layout="depths", support=MAX_SUPPORT if is_sure else OFFERED, name=name, depth=column
            )


def places_uncoded_groups(evidence: LayoutInput, codes: Column) -> bool:
    """Whether rows without a code have others below them, as in a customs tariff."""
    return any(
        not code and depth is not None and (following or 0) > depth
        for column in {*evidence.headed("depth"), *_outlines(evidence)}  # Even if damaged: then we refuse.
        for code, (depth, following) in zip(codes.cells, pairwise(_depths(column)), strict=False)
    )


def _outlines(evidence: LayoutInput) -> list[Column]:
    """The columns whose numbers start at the top and go down one step at a time."""
    unknown = [c for c in evidence.free() if not about(c).is_known and c.is_numeric and c.uniqueness < 1]
    return [column for column in evidence.headed("depth") + unknown if _is_outline(column)]


def _is_outline(column: Column) -> bool:
    depths = [depth for depth in _depths(column) if depth is not None]
    rank = {depth: at for at, depth in enumerate(sorted(set(depths)))}
    if len(depths) < min(NEARLY_ALL * len(column.cells), len(column.cells) - 1) or len(rank) < 2:
        return False
    if about(column).role != "depth" and (depths[0] > 1 or max(rank) - min(rank) >= len(rank)):
        return False  # Without a heading to say so, only 0, 1, 2 or 1, 2, 3 are depths.
    skips = sum(rank[after] - rank[before] > 1 for before, after in pairwise(depths))
    return rank[depths[0]] == 0 and skips <= len(depths) / 50


def _depths(column: Column) -> list[int | None]:
    depth = {cell: int(found[1]) for cell in column.values if (found := _DEPTH.fullmatch(cell))}
    return list(map(depth.get, column.cells))


def read(builder: TaxonomyBuilder, grid: Grid, reading: Reading) -> RowConcepts:
    assert reading.name and reading.depth
    concepts: RowConcepts = []
    above: list[tuple[int, int]] = []  # The depth and id of each open ancestor.
    first_rows: dict[int, list[str]] = {}
    for row, depth, cell in zip(grid.rows, _depths(reading.depth), reading.name.cells, strict=True):
        if not cell or not row.cell(reading.depth.at):
            builder.left_out["rows without a name or a depth"] += 1
            concepts.append(None)
            continue
        if depth is None:
            raise builder.error_at(
                row.number, f"the depth {row.cell(reading.depth.at)[:40]!r} is not a number; fix it"
            )
        while above and above[-1][0] >= depth:
            above.pop()
        parent, name = above[-1][1] if above else None, builder.tidy(cell, row.number)
        concept = builder.add_below(parent, name)
        if first_rows.setdefault(concept, row.cells) != row.cells:  # A second `Other`, with its own code.
            concept = builder.add((parent, *row.cells), name)
            if parent is not None:
                builder.link(concept, parent)
        above.append((depth, concept))
        concepts.append(concept)
    return concepts
