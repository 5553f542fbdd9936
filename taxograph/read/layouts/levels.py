"""A column a level. The levels hold names, codes beside names, or codes alone with one column of names."""

from collections.abc import Iterator, Sequence
from functools import cmp_to_key
from itertools import pairwise

from taxograph.errors import some
from taxograph.model import Label
from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.layouts.names import is_translation, name_columns
from taxograph.read.layouts.reading import MAX_COLUMNS, LayoutInput, Reading, RowConcepts, about
from taxograph.read.layouts.support import (
    CODED_LEVELS,
    GROUPS,
    MAJORITY,
    MOST,
    NEARLY_ALL,
    NUMBERED_LEVELS,
    OFFERED,
    RANKED_LEVELS,
    UNLIKELY,
)
from taxograph.read.tables.grid import Column, Grid, determines

MAX_SUPPORT = NUMBERED_LEVELS
_NOT_GROUPS = ("type", "field", "order", "area", "block")  # Alone, these are seldom a level.


def propose(evidence: LayoutInput) -> Iterator[Reading]:
    given = evidence.given
    if given.levels:
        has_codes = given.name and all(level.kind != "words" for level in given.levels)
        levels = given.levels if has_codes or not given.name else (*given.levels, given.name)
        yield Reading(layout="levels", support=1, levels=levels, name=given.name if has_codes else None)
        return
    if not evidence.grid.header:
        yield from _without_headings(evidence)
    elif levels := numbered_levels(evidence):
        levels = _with_leaves(evidence, _with_tops(evidence, levels))
        placed = sum(map(any, zip(*(level.cells for level in levels), strict=True))) / len(evidence.grid.rows)
        yield Reading(layout="levels", support=NUMBERED_LEVELS if placed > MOST else OFFERED, levels=levels)
    else:
        yield from _ranks(evidence)
    yield from _coded(evidence)


def numbered_levels(evidence: LayoutInput) -> tuple[Column, ...]:
    """The columns of names headed `Level 1`, `Level 2` and so on, if there are several."""
    numbered = [column for column in evidence.free() if about(column).level is not None]
    has_names = any(column.kind == "words" for column in numbered)
    if not has_names and (name_columns(evidence) or all(column.is_numeric for column in numbered)):
        return ()
    levels = _name_column_per_stem(evidence, [c for c in numbered if about(c).role not in ("code", "id")])
    return tuple(sorted(levels, key=lambda column: about(column).level or 0)) if len(levels) > 1 else ()


def _with_tops(evidence: LayoutInput, levels: tuple[Column, ...]) -> tuple[Column, ...]:
    """With the columns to their left, if the numbered levels only carry on from those."""
    left = [column for column in evidence.free() if column.at < levels[0].at and column.kind == "words"]
    tops = _longest_chain([column for column in left if about(column).is_known])
    is_above = bool(tops) and about(tops[0]).is_rank and _lies_within(levels[0], tops[-1])
    return (*tops, *levels) if is_above and levels[0].fill < tops[-1].fill else levels


def _name_column_per_stem(evidence: LayoutInput, columns: list[Column]) -> list[Column]:
    """Of `Family`, `Family title` and `Family title (fr)`, the one with the names."""
    wanted = (evidence.language or "").partition("-")[0]

    def rank(column: Column) -> tuple[bool, ...]:
        role, _, language, *_ = about(column)
        return (
            column.kind != "words",
            role == "description",
            language != wanted,
            bool(language),
            language != "en",
        )

    stems: dict[str, Column] = {}
    for column in sorted(columns, key=rank):
        stems.setdefault(about(column).stem, column)
    return sorted(stems.values(), key=lambda column: column.at)


def _ranks(evidence: LayoutInput) -> Iterator[Reading]:
    free = evidence.free()
    words = [c for c in free if c.kind == "words" and about(c).role not in ("parent", "definition", "path")]
    if all(about(column).is_rank for column in words):  # With no other names, `007` is a name too.
        words = [column for column in free if about(column).is_rank and not column.is_numeric]
    coded = {about(column).stem for column in free if column.kind == "code"} - {""}
    ranks = _name_column_per_stem(evidence, [c for c in words if about(c).is_rank or about(c).stem in coded])
    # A heading that is merged over a code and its name stands above the code alone.
    ranks += [c for before, c in pairwise(free) if c in words and not c.heading and about(before).is_rank]
    others = [c for c in words if c not in ranks and c.heading and not about(c).is_known]
    if len(ranks) > 1:
        ranks += [column for column in others if _fits_among(column, ranks)]
    levels = _with_leaves(evidence, _top_down(ranks))
    if len(levels) > 1:
        subs = len({about(level).stem.replace("sub", "") for level in ranks}) == 1 < len(ranks)
        is_sure = subs or _nesting(levels[: max(len(ranks), 2)]) >= MOST
        support = RANKED_LEVELS if len(ranks) > 1 else GROUPS
        is_group = about(ranks[0]).stem not in _NOT_GROUPS and ranks[0].uniqueness < 1
        yield Reading(
            layout="levels",
            support=support if is_sure and (len(ranks) > 1 or is_group) else OFFERED,
            levels=levels,
        )
    if len(ranks) < 2:
        yield from _without_headings(evidence)


def _fits_among(column: Column, ranks: list[Column]) -> bool:
    """Whether a column whose heading we do not know is a level between or below the others."""
    levels = _top_down([*ranks, column])
    at = levels.index(column)
    sizes = [len(level.values) for level in levels[max(at - 1, 0) : at + 2]]
    is_between = min(r.at for r in ranks) < column.at < max(r.at for r in ranks)
    is_inside = (
        0 < at < len(ranks) and _lies_within(column, levels[at - 1]) and _lies_within(levels[at + 1], column)
    )
    return is_between and is_inside and len(set(sizes)) == 3


def _lies_within(lower: Column, upper: Column) -> bool:
    """Whether `upper` is filled wherever `lower` is, and all but always follows from it."""
    is_filled = all(above or not cell for cell, above in zip(lower.cells, upper.cells, strict=True))
    return is_filled and determines(lower, upper) >= NEARLY_ALL


def _may_follow(column: Column, chain: tuple[Column, ...]) -> bool:
    """Anything lies within a column that never repeats, so there only its neighbour counts."""
    return chain[-1].uniqueness < 1 or (
        len(chain) > 1 and column.at == chain[-1].at + 1 and not column.heading
    )


def _longest_chain(columns: Sequence[Column]) -> tuple[Column, ...]:
    """The most columns of which each lies within the one before."""
    chains: list[tuple[Column, ...]] = []
    for column in _top_down(columns):
        above = [chain for chain in chains if _may_follow(column, chain) and _lies_within(column, chain[-1])]
        chains.append((*max(above, key=len, default=()), column))
    return max(chains, key=len, default=())


def _with_leaves(evidence: LayoutInput, levels: tuple[Column, ...]) -> tuple[Column, ...]:
    """With the column of names as a last level, if it names what lies within the others."""
    if not levels:
        return ()
    taken = [c for c in evidence.free() if any(c is level or is_translation(c, level) for level in levels)]
    stems = {about(level).stem for level in levels} - {""}
    taken += [c for c in evidence.free() if about(c).stem in stems]  # The levels' own codes and descriptions.
    names = name_columns(evidence, *taken)
    if len(names) != 1 or about(names[0]).role not in ("name", "child", "thing", "description"):
        return levels
    paths = list(zip(*(level.cells for level in levels), strict=True))
    repeats = sum(
        name.endswith(next(filter(None, path[::-1]), "\0"))
        for name, path in zip(names[0].cells, paths, strict=True)
    )
    if repeats > len(paths) / 2 or names[0].uniqueness < MAJORITY:
        return levels
    is_name = about(names[0]).role != "description"
    shares_paths = len(set(paths)) < NEARLY_ALL * len(paths)
    is_leaf = shares_paths or (is_name and about(names[0]).sure and levels[-1].fill == 1)
    return (*levels, names[0]) if is_leaf and (is_name or len(levels) > 1) else levels


def _top_down(columns: Sequence[Column]) -> tuple[Column, ...]:
    """In the order of their levels, which need not be that of the file."""

    def compare(one: Column, other: Column) -> int:
        stems = about(one).stem, about(other).stem
        if stems[0].replace("sub", "") == stems[1].replace("sub", "") and stems[0] != stems[1]:
            return len(stems[0]) - len(stems[1])
        pairs = {pair for pair in zip(one.cells, other.cells, strict=True) if all(pair)}
        sizes = len({a for a, _ in pairs}) - len({b for _, b in pairs})
        starts = one.cells.index(one.filled[0]) - other.cells.index(other.filled[0])
        return starts or sizes or one.at - other.at

    return tuple(sorted(columns, key=cmp_to_key(compare)))


def _nesting(levels: Sequence[Column]) -> float:
    return min(determines(lower, upper) for upper, lower in pairwise(levels))


def every_column(grid: Grid) -> Reading:
    """Each column is a level, from left to right, but for leading ids."""
    columns = [column for column in grid.columns if column.filled and not about(column).sure]
    while len(columns) > 1 and columns[0].kind != "words" and columns[0].fill == 1 == columns[0].uniqueness:
        columns = columns[1:]
    return Reading(layout="levels", levels=tuple(columns or grid.columns))


def _without_headings(evidence: LayoutInput) -> Iterator[Reading]:
    columns = [
        column for column in every_column(evidence.grid).levels if column.filled and not about(column).sure
    ]
    if evidence.grid.header or any(column.is_numeric and column.fill == 1 for column in columns[1:]):
        columns = [column for column in columns if column.kind == "words"]
    if len(columns) < 2 or (not evidence.grid.header and not columns[0].cells[0]):
        return
    if _is_outline(list(zip(*(column.cells for column in columns), strict=True))):
        support = GROUPS if evidence.grid.header else MAX_SUPPORT
        yield Reading(layout="levels", support=support, levels=tuple(columns))
    elif len(columns) < 20:
        levels = _longest_chain([column for column in columns if column.kind == "words"])
        is_edge_list = len(levels) == 2 and not levels[0].values.isdisjoint(levels[1].values)
        if len(levels) > 1 and not is_edge_list:
            is_plain = len(levels) > 2 and _is_outline(
                list(zip(*(level.cells for level in levels), strict=True))
            )
            yield Reading(layout="levels", support=GROUPS if is_plain else OFFERED, levels=levels)


def _is_outline(rows: list[tuple[str, ...]]) -> bool:
    """Plainly so: each row carries on an earlier one, or is blank up to its one name."""
    seen: set[tuple[str, ...]] = {()}
    for cells in rows:
        last = next((at for at in reversed(range(len(cells))) if cells[at]), 0)
        if any(cells[:last]) and cells[:last] not in seen:
            return False
        seen.add(cells[: last + 1])
    return len(seen) > MOST * len(rows) and not any(rows[0][1:])


def _coded(evidence: LayoutInput) -> Iterator[Reading]:
    """Each level has a column of codes, and each row names the deepest one that it gives."""
    codes = [c for c in evidence.free() if c.kind == "code" and not (c.fill == 1 == c.uniqueness)]
    codes = [c for c in codes if about(c).role not in ("depth", "parent", "parent_id")]
    headed = [column for column in codes if about(column).is_rank or about(column).level is not None]
    for columns in {tuple(headed), tuple(codes), tuple(c for c in codes if c.fill < 1)}:
        if 1 < len(columns) < 20:
            levels = _top_down(columns)
            paths = list(_paths(levels))
            named = set(paths) - {()}
            nodes = {path[:length] for path in named for length in range(1, len(path) + 1)}
            is_tree = len(set(map(len, named))) > 1 and len(named) >= NEARLY_ALL * len(nodes)
            support = (CODED_LEVELS if is_tree else UNLIKELY) * (len(named) / len(paths)) ** 2
            for name in name_columns(evidence, *levels):
                yield Reading(layout="levels", support=support, levels=levels, name=name)


def _paths(levels: Sequence[Column]) -> Iterator[tuple[tuple[int, str], ...]]:
    """Each row's levels and cells, top first. Blank cells on the left repeat those above them."""
    above: tuple[tuple[int, str], ...] = ()
    for cells in zip(*(level.cells for level in levels), strict=True):
        filled = tuple(step for step in enumerate(cells) if step[1])
        if filled and filled[0][0]:
            filled = (*(step for step in above if step[0] < filled[0][0]), *filled)
        above = filled or above
        yield filled


def level_codes(grid: Grid, reading: Reading) -> list[Column | None]:
    """For each level, the column that holds its codes."""
    if reading.name:
        return list(reading.levels)
    levels = set(reading.levels)

    def codes(level: Column) -> Column | None:
        stem = about(level).stem if level.at < MAX_COLUMNS else None
        beside = [c for c in grid.columns[:MAX_COLUMNS] if about(c).stem == stem] if stem else []
        before = [] if level.heading or not grid.header else grid.columns[max(level.at - 1, 0) : level.at]
        return next((c for c in beside + before if c.kind == "code" and c not in levels), None)

    return list(map(codes, reading.levels))


def level_translations(grid: Grid, level: Column) -> list[Column]:
    if level.at >= MAX_COLUMNS or not level.heading:
        return []
    unwanted = None, about(level).language
    others = (column for column in grid.columns[:MAX_COLUMNS] if about(column).language not in unwanted)
    return [column for column in others if is_translation(column, level)]


def read(builder: TaxonomyBuilder, grid: Grid, reading: Reading) -> RowConcepts:
    codes = level_codes(grid, reading)
    translations = [level_translations(grid, level) for level in reading.levels]
    has_details = any(codes + translations)
    concepts: RowConcepts = []
    for row, path in zip(grid.rows, _paths(reading.levels), strict=True):
        along = builder.add_path([cell for _, cell in path], row.number)
        for (level, _), concept in zip(path, along, strict=True) if has_details else ():
            if column := codes[level]:
                builder.add_notation(concept, row.cell(column.at))
            for other in (other for other in translations[level] if row.cell(other.at)):
                label = Label(
                    "pref", about(other).language or "", builder.tidy(row.cell(other.at), row.number)
                )
                builder.describe(concept, None, [label])
        concepts.append(along[-1] if along else None)
    builder.left_out["rows without a name"] += concepts.count(None)
    if reading.name:
        _rename(builder, grid, reading.name, concepts)
    return concepts


def _rename(builder: TaxonomyBuilder, grid: Grid, names: Column, concepts: RowConcepts) -> None:
    """Gives the concepts, so far called by their codes, their names."""
    named: dict[int, str] = {}
    for row, concept, cell in zip(grid.rows, concepts, names.cells, strict=True):
        if concept is not None and cell:
            name = builder.tidy(cell, row.number)
            if named.setdefault(concept, name) != name:
                raise builder.error_at(
                    row.number, f"these codes are also those of {named[concept]!r}; give each its own"
                )
    if nameless := [term.name for term in builder.terms if term.id not in named]:
        builder.params["unlabelled"] = nameless
        builder.warnings.append(f"levels without a name are named by their code: {some(nameless)}")
    builder.terms[:] = [term._replace(name=named.get(term.id, term.name)) for term in builder.terms]
