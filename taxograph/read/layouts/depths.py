"""Rows in outline order, each with its depth: a row's parent is the last one above it that is less deep."""

import re
from collections.abc import Iterator
from itertools import pairwise

from taxograph.read.draft import Draft
from taxograph.read.layouts.names import name_columns
from taxograph.read.layouts.reading import Evidence, Reading, RowConcepts, about
from taxograph.read.layouts.support import DEPTHS, NEARLY_ALL, OFFERED
from taxograph.read.tables.grid import Column, Grid

MAX_SUPPORT = DEPTHS

_DEPTH = re.compile(r"[^\W\d]*\s*(\d{1,6})(?:\.0)?")  # `2`, or `Tier 2`.


def propose(evidence: Evidence) -> Iterator[Reading]:
    given = evidence.given
    for column in [given.depth] if given.depth else evidence.headed("depth"):
        depths = [depth for depth in _depths(column) if depth is not None]
        if not given.depth and (len(depths) < NEARLY_ALL * len(column.cells) or len(set(depths)) < 2):
            continue
        rank = {depth: at for at, depth in enumerate(sorted(set(depths)))}
        steps = [rank[after] - rank[before] for before, after in pairwise(depths)]
        is_outline = bool(steps) and rank[depths[0]] == 0 and sum(s > 1 for s in steps) <= len(steps) / 50
        for name in name_columns(evidence, column) if is_outline or given.depth else []:
            # Rows that are sorted by level or by name are in no outline order, though they may look it.
            is_sorted = min(steps, default=0) >= 0 or name.filled == sorted(name.filled, key=str.casefold)
            is_sure = not is_sorted and about(column).sure and len(rank) > 2
            yield Reading(
                layout="depths", support=MAX_SUPPORT if is_sure else OFFERED, name=name, depth=column
            )


def _depths(column: Column) -> list[int | None]:
    depth = {cell: int(found[1]) for cell in column.values if (found := _DEPTH.fullmatch(cell))}
    return list(map(depth.get, column.cells))


def read(draft: Draft, grid: Grid, reading: Reading) -> RowConcepts:
    assert reading.name and reading.depth
    concepts: RowConcepts = []
    above: list[tuple[int, int]] = []  # The depth and id of each open ancestor.
    for row, depth, cell in zip(grid.rows, _depths(reading.depth), reading.name.cells, strict=True):
        if not cell or not row.cell(reading.depth.at):
            draft.left_out["rows without a name or a depth"] += 1
            concepts.append(None)
            continue
        if depth is None:
            raise draft.fault(
                row.number, f"the depth {row.cell(reading.depth.at)[:40]!r} is no number; mend it"
            )
        while above and above[-1][0] >= depth:
            above.pop()
        concept = draft.add_below(above[-1][1] if above else None, draft.tidy(cell, row.number))
        above.append((depth, concept))
        concepts.append(concept)
    return concepts
