"""Rows that name their parent: by its name, or by the id, code or IRI in another column."""

import re
from collections.abc import Container, Iterator, Sequence

from taxograph.errors import some
from taxograph.model import fold
from taxograph.model.graph import depths
from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.layouts.levels import numbered_levels
from taxograph.read.layouts.names import name_columns
from taxograph.read.layouts.reading import LayoutInput, Reading, RowConcepts, about
from taxograph.read.layouts.support import (
    HEADED_PARENTS,
    MAJORITY,
    MOST,
    NEARLY_ALL,
    OFFERED,
    RESOLVED_PARENTS,
    SOME,
    UNHEADED_PARENTS,
    UNLIKELY,
    UNRESOLVED_PARENTS,
)
from taxograph.read.tables.grid import Column, Grid
from taxograph.read.tables.table import NO_ID, NO_NAME, plain_id

MAX_SUPPORT = RESOLVED_PARENTS


def propose(evidence: LayoutInput) -> Iterator[Reading]:
    given = evidence.given
    headed = [given.parent] if given.parent else evidence.headed("parent_id", "parent")
    # A column of parents that is empty says that every concept is a top.
    headed = headed or [
        c for c in evidence.grid.columns if about(c).sure and about(c).role in ("parent", "parent_id")
    ]
    found = [
        reading
        for parent in headed
        for key in _keys(evidence, parent)
        for reading in _headed(evidence, parent, *key)
    ]
    # `parent` beside `parent_id` says the same again, but cannot tell two concepts with one name apart.
    by_id = [reading for reading in found if reading.id]
    found = [r for r in by_id if r.parent and about(r.parent).role == "parent_id"] or by_id or found
    yield from found
    if not found:
        for parent in evidence.free():
            if about(parent).role not in ("depth", "related", "alt") and about(parent).level is None:
                for key, share in _keys(evidence, parent):
                    yield from _unheaded(evidence, parent, key, share)
        ends = evidence.headed("end") or evidence.free()
        has_role = any(about(end).role in ("id", "code", "definition", "description") for end in ends)
        if len(ends) == 2 and ends[0].kind == ends[1].kind and not has_role:
            for name, parent in (ends, ends[::-1]):
                yield Reading(layout="parents", support=UNLIKELY, name=name, parent=parent)


def _headed(evidence: LayoutInput, parent: Column, key: Column | None, share: float) -> Iterator[Reading]:
    is_sure = about(parent).sure or parent is evidence.given.parent
    names = name_columns(evidence, parent)
    resolved = HEADED_PARENTS + (RESOLVED_PARENTS - HEADED_PARENTS) * share
    if key and key not in names and (share > MAJORITY or is_sure):
        yield from _by_id(evidence, parent, key, resolved)
        return
    if key and share > MAJORITY:
        names = [key]
    names = names or evidence.headed("id", "code", "uri")[:1]
    for name in names:
        if name is key and (share > MAJORITY or is_sure):
            support = resolved
        elif is_sure and (parent.kind in (name.kind, "words", "empty") or parent is evidence.given.parent):
            support = UNRESOLVED_PARENTS
        else:
            support = UNLIKELY
        yield Reading(layout="parents", support=support, name=name, parent=parent)


def _unheaded(evidence: LayoutInput, parent: Column, key: Column | None, share: float) -> Iterator[Reading]:
    if not key or share < MAJORITY:
        return
    pairs = [pair for pair in zip(key.cells, parent.cells, strict=True) if pair[0] != pair[1] and pair[1]]
    acyclic = len(depths(pairs)) / max(len({cell for pair in pairs for cell in pair}), 1)
    if acyclic < NEARLY_ALL or len(pairs) < len(parent.filled) / 2:
        return
    support = UNHEADED_PARENTS
    if parent.is_numeric:
        # Counts and ranks match running numbers by chance, but leave no gap for the tops.
        has_tops = any(cell.lower() in NO_NAME for cell in parent.cells)
        support = UNHEADED_PARENTS if share == 1 and has_tops and parent.fill > SOME else OFFERED
    elif key.uniqueness < parent.uniqueness or parent.fill < SOME or parent.uniqueness == 1:
        support = OFFERED  # It may as well hold children, or `see also`.
    if not evidence.grid.header and len(evidence.grid.columns) == 2:
        support = UNLIKELY  # That is an edge list.
    elif about(parent).role == "end":
        support = OFFERED
    if key.kind == "words" and (key in name_columns(evidence, parent) or not about(key).role):
        yield Reading(layout="parents", support=support, name=key, parent=parent)
    else:
        yield from _by_id(evidence, parent, key, support)


def _by_id(evidence: LayoutInput, parent: Column, key: Column, support: float) -> Iterator[Reading]:
    names = name_columns(evidence, parent, key)
    levels = evidence.given.levels or (() if evidence.given.name else numbered_levels(evidence))
    if levels and not (names and about(names[0]).sure and about(names[0]).level is None):
        yield Reading(layout="parents", support=support, id=key, parent=parent, levels=levels)
    elif names:
        for name in names:
            # A column that no heading calls the names may be one of several tiers.
            is_complete = name.fill > NEARLY_ALL * key.fill and len(name.values) > MOST * len(key.values)
            fit = support if about(name).role or is_complete else min(support, OFFERED)
            yield Reading(layout="parents", support=fit, name=name, id=key, parent=parent)
    else:
        if any(column.kind == "words" and not about(column).role for column in evidence.free()):
            support = min(support, OFFERED)  # The names are somewhere among these.
        yield Reading(layout="parents", support=support, name=key, parent=parent)


def _keys(evidence: LayoutInput, parent: Column) -> Sequence[tuple[Column | None, float]]:
    """The column in which most of the parents are found (or those that tie), and the share that is."""
    given = evidence.given
    wanted = set(parent.sample)
    if parent.kind != "words" or about(parent).role == "parent_id":
        wanted = {plain_id(part) for cell in wanted for part in re.split("[|;,]", cell)}
    wanted = {value for value in wanted if value.lower() not in NO_ID} or wanted
    keys = [given.id] if given.id else [*filter(None, (given.name, given.code)), *evidence.free()]
    keys = [
        key
        for key in keys
        if key is not parent and about(key).role not in ("parent", "parent_id", "depth", "related")
    ]

    def rank(key: Column) -> tuple[float, bool, bool, float]:
        share = len(wanted & key.values) / max(len(wanted), 1)
        # A section or level column holds many parents too, but not one row for each.
        is_key = key.uniqueness > MAJORITY or about(key).sure or key in given.columns()
        return (
            share * is_key * (key.fill > MAJORITY),
            about(key).role == "id",
            about(key).sure,
            key.uniqueness,
        )

    ranks = {key: rank(key) for key in keys}
    best = max(ranks.values(), default=(0.0,))
    if best[0]:
        return [(key, best[0]) for key in keys if ranks[key] == best][:3]
    has_ids = about(parent).role == "parent_id" or given.id
    fallback = [given.id] if given.id else evidence.headed("id", "code", "uri") if has_ids else []
    return [(next((key for key in fallback if parent.kind in (key.kind, "empty")), None), 0.0)]


def read(builder: TaxonomyBuilder, grid: Grid, reading: Reading) -> RowConcepts:
    assert reading.parent
    if reading.id:
        concepts = _add_by_id(builder, grid, reading, reading.id)
        _link_by_id(builder, grid, reading, reading.parent, concepts)
        return concepts
    assert reading.name
    concepts = builder.add_rows(grid.rows, reading.name.cells)
    _link_by_name(builder, grid, reading.parent, concepts)
    return concepts


def _link_by_name(builder: TaxonomyBuilder, grid: Grid, parents: Column, concepts: RowConcepts) -> None:
    folded = {fold(term.name): term.id for term in reversed(builder.terms)}
    if len(folded) < len(builder.terms):
        twins = [(builder.terms[folded[fold(t.name)]].name, t.name) for t in builder.terms]
        shown = some(f"{first} / {other}" for first, other in twins if first != other)
        builder.warnings.append(
            f"names that differ only in letter case have rows of their own, and stay apart: {shown}"
        )
    for row, child, cell in zip(grid.rows, concepts, parents.cells, strict=True):
        if child is None or not cell:
            continue
        for part in [cell] if cell in builder.ids else _parts(cell, builder.ids):
            if (parent := builder.ids.get(part)) is None:
                if part.lower() in NO_NAME or part in ("0", "-1"):
                    continue
                name = builder.tidy(part, row.number)
                if (parent := builder.ids.get(name, folded.get(fold(name)))) is None:
                    parent = folded[fold(name)] = builder.add(name, name)
                elif builder.terms[parent].name != name:
                    builder.respelled[name] = builder.terms[parent].name
            builder.link(child, parent)


def _parts(cell: str, names: Container[object]) -> list[str]:
    """`fruit | vegetable` is two parents if each is a concept, but `salt, coarse` is one name."""
    for separator in "|;,":
        parts = [part.strip() for part in cell.split(separator) if part.strip()]
        found = [part in names for part in parts]
        if len(parts) > 1 and (all(found) or (separator == "|" and any(found))):
            return parts
    return [plain_id(cell) if plain_id(cell) in names else cell]


def parent_separator(builder: TaxonomyBuilder, parents: Column) -> str | None:
    """What stands between the parents in a cell that has several, with its spaces."""
    lists = (
        cell
        for cell in sorted(c for c in parents.values if c not in builder.ids)
        if len(_parts(cell, builder.ids)) > 1
    )
    found = re.search(" ?[|;,] ?", next(lists, ""))
    return found[0] if found else None


def _add_by_id(builder: TaxonomyBuilder, grid: Grid, reading: Reading, ids: Column) -> RowConcepts:
    if reading.name:
        return builder.add_rows(grid.rows, reading.name.cells, ids.cells)
    levels = zip(*(level.cells for level in reversed(reading.levels)), strict=True)
    return builder.add_rows(grid.rows, [next(filter(None, cells), "") for cells in levels], ids.cells)


def parent_names(grid: Grid, reading: Reading) -> Column | None:
    """A column that gives the parent's name beside its id."""
    others = (c for c in grid.columns if c not in reading.columns() and about(c)[:2] == ("parent", True))
    return next(others, None) if reading.id and reading.parent else None


def _link_by_id(
    builder: TaxonomyBuilder, grid: Grid, reading: Reading, parents: Column, concepts: RowConcepts
) -> None:
    names = parent_names(grid, reading)
    missing = {
        cell for cell in parents.values if cell not in builder.ids and plain_id(cell) not in builder.ids
    }
    # If no row is marked as a top, and just one parent has no row, that parent stands for `all`.
    is_marker = len(missing) == 1 < len(parents.values) and parents.fill == 1 and not names
    if is_marker and (marker := min(missing)).lower() not in NO_ID and not re.search("[|;,]", marker):
        builder.notes.append(f"no row has the id {marker[:40]!r}, so the rows under it are the tops")
    for row, child, cell in zip(grid.rows, concepts, parents.cells, strict=True):
        if child is None or (is_marker and cell in missing and not re.search("[|;,]", cell)):
            continue
        name = row.cell(names.at) if names else ""
        for part in [cell] if cell in builder.ids else re.split("[|;,]", cell):
            if (key := part.strip()) not in builder.ids and (key := plain_id(key)) not in builder.ids:
                if key.lower() in NO_ID:
                    continue
                if not name:
                    raise builder.error_at(
                        row.number, f"no row has the parent's id {key[:40]!r}; add it, or clear it"
                    )
                builder.add(key, builder.tidy(name, row.number))
            if builder.ids[key] != child or name:  # In a database, the top is often its own parent.
                builder.link(child, builder.ids[key])
