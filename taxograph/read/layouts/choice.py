"""Lets every layout propose readings of a table, and uses the one that the data clearly support.

A layout is a module with `MAX_SUPPORT`, `propose(evidence)` and `read(builder, grid, reading)`.
"""

from collections.abc import Iterable
from dataclasses import replace
from types import ModuleType

from taxograph.errors import InputError, some
from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.layouts import codes, depths, edges, flat, levels, parents, paths
from taxograph.read.layouts.details import describe, is_own_table
from taxograph.read.layouts.reading import LayoutInput, Reading, about
from taxograph.read.layouts.support import ACCEPTED, MARGIN, UNLIKELY
from taxograph.read.layouts.thesaurus import add_entry_terms, split_entry_terms
from taxograph.read.options import ReadOptions
from taxograph.read.tables.cleaning import cleaned
from taxograph.read.tables.grid import Grid

LAYOUTS: dict[str, ModuleType] = {
    "edges": edges,
    "parents": parents,
    "paths": paths,
    "levels": levels,
    "codes": codes,
    "depths": depths,
    "list": flat,
}
MAX_NAMED = 4


def read_grid(
    builder: TaxonomyBuilder, grid: Grid, options: ReadOptions, otherwise: Grid | None = None
) -> None:
    """`otherwise` is the table with the other answer to whether it has a header."""
    if not grid.rows:
        raise InputError(f"{grid.name} holds no concepts; check that it is a taxonomy")
    grid, entry_terms = split_entry_terms(cleaned_unless_literal(grid))
    asked = _asked_layout(grid, options)
    if is_own_table(grid) and not (asked or options.columns()) and grid.find("child_id").fill == 1:
        options = replace(options, child_column="child", id_column="child_id", parent_column="parent_id")
        asked = "parents"
    readings = _proposals(grid, options, asked, prune=True)
    if not (readings and (asked or readings[0].support >= ACCEPTED) and _is_clear(grid, readings)):
        raise _refusal([grid, *filter(None, [otherwise])], options, asked)
    apply(builder, grid, readings[0], options)
    add_entry_terms(builder, entry_terms)


def cleaned_unless_literal(grid: Grid) -> Grid:
    """Names in a bare edge list, or in a table that we wrote, are exactly as they stand."""
    first = grid.columns[:2]
    is_edge_list = not grid.header and len(first) == 2 and first[0].kind == first[1].kind
    return grid if is_edge_list or is_own_table(grid) else cleaned(grid)


def apply(builder: TaxonomyBuilder, grid: Grid, reading: Reading, options: ReadOptions) -> None:
    names = reading.name or next(iter(reading.levels), reading.path)
    if names and (language := about(names).language):
        builder.language = language
    if options.code_column and not reading.code:
        reading = replace(reading, code=grid.find(options.code_column))
    describe(builder, grid, reading, LAYOUTS[reading.layout].read(builder, grid, reading))


def _asked_layout(grid: Grid, options: ReadOptions) -> str | None:
    if options.format in LAYOUTS and not options.parent_column:
        return "parents" if options.format == "edges" and grid.header else options.format
    implied = {
        "parents": options.parent_column,
        "levels": options.level_columns,
        "paths": options.path_column or options.separator,
        "depths": options.depth_column,
        "codes": options.code_column,
    }
    return next((layout for layout, option in implied.items() if option), None)


def _proposals(grid: Grid, options: ReadOptions, asked: str | None, *, prune: bool) -> list[Reading]:
    """Best first. With `prune`, layouts that can no longer win are not asked."""
    evidence = LayoutInput.of(grid, options)
    found: list[Reading] = []
    for layout in [LAYOUTS[asked]] if asked else LAYOUTS.values():
        if not prune or all(reading.support <= layout.MAX_SUPPORT + MARGIN for reading in found):
            found += layout.propose(evidence)
    if options.child_column and not asked:
        found = [reading for reading in found if evidence.given.name in reading.columns()]
    if options.format == "edges" and grid.header and len(grid.columns) > 1:
        first, second = grid.columns[:2]
        found = [r for r in found if r.parent and about(r.parent).role] or [
            Reading(layout="parents", name=first, parent=second)
        ]
    if options.format == "levels" and not options.levels() and not (grid.header and found):
        found = [levels.every_column(grid)]
    return sorted(found, key=lambda reading: -reading.support)


def _is_clear(grid: Grid, readings: list[Reading]) -> bool:
    rivals = [reading for reading in readings if reading.support >= readings[0].support - MARGIN]
    if len(rivals) == 1:
        return True
    outcomes = [_outcome(grid, reading) for reading in rivals[:MAX_NAMED]]
    return all(outcome == outcomes[0] for outcome in outcomes)


def _outcome(grid: Grid, reading: Reading) -> set[tuple[str, str]] | None:
    """The names of each child and its parent, or None if the reading fails."""
    builder = TaxonomyBuilder(grid.name)
    try:
        LAYOUTS[reading.layout].read(builder, grid, reading)
    except InputError:
        return None
    return {(builder.terms[child].name, builder.terms[parent].name) for child, parent in builder.links}


def _refusal(grids: Iterable[Grid], options: ReadOptions, asked: str | None) -> InputError:
    grid, *_ = grids = [each for each in grids if each.rows]
    found = [(reading, each) for each in grids for reading in _proposals(each, options, asked, prune=False)]
    found = [(reading, each) for reading, each in found if asked or reading.support >= UNLIKELY]
    # One flat list is enough, and only where nothing better is on offer.
    flat_list = [pair for pair in found if pair[0].layout == "list"][:1]
    outcomes: dict[frozenset[tuple[str, str]], str] = {}
    for reading, each in sorted(found, key=lambda pair: (-pair[0].support, not pair[1].header))[
        : 3 * MAX_NAMED
    ]:
        if len(outcomes) < MAX_NAMED and (pairs := _outcome(each, reading)):
            outcomes.setdefault(frozenset(pairs), reading.flags(each))
    choices = []
    for own, flags in outcomes.items():
        # The example is one that the other readings do not give, where there is such.
        child, parent = min(own.difference(*(other for other in outcomes if other != own)) or own)
        choices.append(f"for {child[:40]!r} under {parent[:40]!r}, give {flags}")
    start = some((cell[:30] for cell in (grid.header or grid.rows[0]).cells if cell), 8)
    if choices:
        choices.append("for any other reading, name its columns yourself")
        return InputError(
            f"{grid.name} (it starts {start}) does not show how to read it: {'; '.join(choices)}"
        )
    advice = "".join(f"For a flat list, give {reading.flags(each)}. " for reading, each in flat_list)
    return InputError(
        f"{grid.name} (it starts {start}) shows no hierarchy. {advice}If it has one, name its columns with "
        "--child-column, and with --parent-column, --code-column, --level-columns, or --path-column"
    )
