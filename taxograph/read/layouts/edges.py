"""A child and its parent a row, without a header, read as the TExEval scorer reads them."""

from collections import Counter
from collections.abc import Iterator

from taxograph.errors import some
from taxograph.model import fold
from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.layouts.reading import LayoutInput, Reading, RowConcepts
from taxograph.read.layouts.support import (
    DOUBTFUL,
    LINKED_EDGES,
    MOST,
    NEARLY_ALL,
    OFFERED,
    UNLIKELY,
    UNLINKED_EDGES,
    WIDE_EDGES,
)
from taxograph.read.tables.grid import Column, Grid
from taxograph.read.tables.headings import meaning

BLANK = "(blank)"
SENTENCE = 35  # Characters. A column of longer cells beside short names explains them.
MAX_SUPPORT = LINKED_EDGES


def propose(evidence: LayoutInput) -> Iterator[Reading]:
    grid = evidence.grid
    columns = grid.columns
    if grid.header or len(columns) < 2:
        return
    is_numbered = len(columns) > 2 and all(map(str.isdecimal, columns[0].cells))
    if is_numbered and columns[2].is_numeric and (not columns[1].is_numeric or _links(*columns[:2])):
        is_numbered = False  # Names that are numbers, and a score.
    child, parent, *rest = columns[is_numbered:]
    yield Reading(layout="edges", support=_support(grid, child, parent, rest), name=child, parent=parent)


def _links(child: Column, parent: Column) -> float:
    """The share of the parents that are children too."""
    return len(parent.values & child.values) / max(len(parent.values), 1)


def _support(grid: Grid, child: Column, parent: Column, rest: list[Column]) -> float:
    has_more = any(column.filled and not column.is_numeric for column in rest)
    links = _links(child, parent)
    if child.fill < NEARLY_ALL:
        return UNLIKELY if len(grid.columns) == 2 else 0.0
    if has_more and len(child.values) < len(parent.values):
        return UNLIKELY
    if len(grid.rows) > 1 and sum(map(str.__eq__, child.cells, parent.cells)) == len(grid.rows) and rest:
        return 0.0
    is_one_to_one = len(grid.rows) > 1 and parent.uniqueness > MOST
    if not links and child.kind != parent.kind and (is_one_to_one or "iri" in (child.kind, parent.kind)):
        return UNLIKELY  # Identifiers and their labels.
    if not links and parent.is_numeric and not child.is_numeric:
        return UNLIKELY  # Terms and their counts.
    if _may_be_header(grid, child, parent):
        return DOUBTFUL
    if links:
        return WIDE_EDGES if has_more else LINKED_EDGES
    is_glossary = len(grid.rows) > 9 and parent.uniqueness > NEARLY_ALL and child.uniqueness > NEARLY_ALL
    is_glossary |= parent.uniqueness == 1 and parent.mean_length > max(SENTENCE, 3 * child.mean_length)
    return OFFERED if has_more or is_glossary else UNLINKED_EDGES


def _lone_rows(child: Column, parent: Column) -> list[int]:
    uses = Counter(child.cells + parent.cells)
    if uses[child.cells[0]] + uses[parent.cells[0]] > 2:
        return []
    return [
        at for at, (a, b) in enumerate(zip(child.cells, parent.cells, strict=True)) if uses[a] + uses[b] == 2
    ]


def _may_be_header(grid: Grid, child: Column, parent: Column) -> bool:
    """The first row shares no name with the others, and something else sets it apart too."""
    first = child.cells[0], parent.cells[0]
    if len(grid.rows) < 3 or not all(first) or not (lone := _lone_rows(child, parent)):
        return False
    if any(meaning(cell).sure and meaning(cell).role in ("parent", "parent_id", "child") for cell in first):
        return True
    rest = child.cells[1:200] + parent.cells[1:200]
    capitals = all(cell[0].isupper() for cell in first) and sum(c[:1].islower() for c in rest) > MOST * len(
        rest
    )
    if lone == [0] and parent.values - child.values == {first[1]}:
        return True  # Every other parent has a row of its own.
    is_reversed = parent.uniqueness == 1 > child.uniqueness
    known = sum(meaning(cell).is_known for cell in first)
    return is_reversed or (lone == [0] and (capitals or known > 0))


def read(builder: TaxonomyBuilder, grid: Grid, reading: Reading) -> RowConcepts:
    child, parent = reading.name, reading.parent
    assert child and parent
    builder.literal = True
    rows = grid.rows
    if bad := next((r for r in rows if r.width <= parent.at and r.cell(child.at) not in parent.values), None):
        raise builder.error_at(
            bad.number, "expected a child and its parent, with a tab or comma between them"
        )
    if lines := [row.number for row, cell in zip(rows, child.cells, strict=True) if not cell]:
        # Published gold standards have such edges, and the official scorer counts them.
        builder.warnings.append(
            f"rows that name no child are given the child {BLANK!r}: {len(lines):,}, from line {lines[0]:,}"
        )
    concepts: RowConcepts = []
    for row, cell in zip(rows, child.cells, strict=True):
        name = builder.tidy(cell or BLANK, row.number)
        concepts.append(builder.add(name, name))
    for row, concept, cell in zip(rows, concepts, parent.cells, strict=True):
        if cell and concept is not None:
            if (above := builder.ids.get(cell)) is None:
                name = builder.tidy(cell, row.number)
                above = builder.add(name, name)
            builder.link(concept, above)
    _warn_of_doubtful_rows(builder, grid, child, parent)
    return concepts


def _warn_of_doubtful_rows(builder: TaxonomyBuilder, grid: Grid, child: Column, parent: Column) -> None:
    if len(grid.rows) > 3 and len(parent.values) > 2 * len(child.values):
        builder.warnings.append(
            f"read the first column as the children, though it has far fewer names; if it "
            f"holds the parents, give --child-column {parent.at + 1} --parent-column {child.at + 1}"
        )
    if len(grid.rows) > 3 and _lone_rows(child, parent) == [0]:
        builder.warnings.append(
            f"read {some([child.cells[0][:40], parent.cells[0][:40]])} as a child and its "
            "parent; if that is a header, give --format edges --header"
        )
    tops = {fold(name): name for name in sorted(parent.values - child.values)}
    if "null" in tops:
        builder.warnings.append(
            f"read {tops['null']!r} as a name; if it means no parent, "
            f"give --child-column {child.at + 1} --parent-column {parent.at + 1}"
        )
    if twins := sorted(n for n in parent.values | child.values if tops.get(n.casefold(), n) != n):
        builder.notes.append(
            f"{twins[0]!r} and {tops[twins[0].casefold()]!r} are two terms; to ignore letter "
            f"case, give --child-column {child.at + 1} --parent-column {parent.at + 1}"
        )
