"""Concepts without a hierarchy, such as a list of IRIs and their labels."""

from collections.abc import Iterator

from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.layouts.names import name_columns
from taxograph.read.layouts.reading import LayoutInput, Reading, RowConcepts, about
from taxograph.read.layouts.support import ACCEPTED, MOST, UNLIKELY
from taxograph.read.tables.grid import Grid

MAX_SUPPORT = ACCEPTED


def propose(evidence: LayoutInput) -> Iterator[Reading]:
    free = evidence.free()
    iris = [column for column in free if column.kind == "iri" and column.uniqueness == 1 == column.fill]
    codes = [column for column in free if column.kind == "code" and column.uniqueness == 1 == column.fill]
    codes = [column for column in codes if column.at == 0 or not column.is_numeric or about(column).role]
    id = evidence.given.id or next(iter(iris + codes), None)
    for name in name_columns(evidence, id) or (free if len(free) == 1 else []):
        # IRIs with labels are a vocabulary as they stand. Any other flat table may hide a hierarchy.
        is_vocabulary = id in iris and not codes and (len(free) == 2 or bool(evidence.grid.header))
        is_vocabulary &= name.uniqueness > MOST and all(c.uniqueness > MOST for c in free)
        yield Reading(layout="list", support=ACCEPTED if is_vocabulary else UNLIKELY, name=name, id=id)


def read(builder: TaxonomyBuilder, grid: Grid, reading: Reading) -> RowConcepts:
    assert reading.name
    return builder.add_rows(grid.rows, reading.name.cells, reading.id.cells if reading.id else None)
