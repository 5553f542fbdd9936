"""JSON and YAML: nested records, nested names, or flat records, which are read as the rows of a table."""

from typing import Any

from taxograph.errors import InputError, some
from taxograph.read.builder import TaxonomyBuilder
from taxograph.read.layouts.choice import cleaned_unless_literal, read_grid
from taxograph.read.layouts.details import describe
from taxograph.read.layouts.names import name_columns
from taxograph.read.layouts.reading import LayoutInput, Reading, RowConcepts, about
from taxograph.read.layouts.support import MAJORITY
from taxograph.read.options import ReadOptions
from taxograph.read.tables.grid import Column
from taxograph.read.tables.headings import meaning
from taxograph.read.tables.records import Flattened, flatten, grid_of


def read_tree(builder: TaxonomyBuilder, value: Any, options: ReadOptions) -> None:
    builder.unit = "record"
    if isinstance(value, dict) and "nodes" in value and (value.get("edges") or value.get("links")):
        raise InputError(
            f"{builder.name} holds nodes and edges, which do not say which end is the parent; "
            "give each node a parent, or save the edges as a table"
        )
    tree = flatten(value, builder.name)
    builder.left_out.update(
        {f"values of the field {key[:40]!r}": count for key, count in tree.left_out.items()}
    )
    if not tree.records or tree.settings > len(tree.records) / 5:
        raise InputError(
            f"{builder.name} shows no hierarchy. Give nested lists of names, or records with a name and "
            "either children or a parent's id"
        )
    with_parent = [
        r for r in tree.records if any(meaning(k).sure and "parent" in (meaning(k).role or "") for k in r)
    ]
    is_nested = bool(tree.links or tree.child_ids) and not (options.parent_column or options.code_column)
    if not is_nested:
        read_grid(builder, grid_of(tree.records, builder.name), options)
    elif _are_flat(tree, with_parent):
        builder.left_out["records that only group others"] = len(tree.records) - len(with_parent)
        read_grid(builder, grid_of(with_parent, builder.name), options)
    else:
        _read_nested(builder, tree, options)


def _are_flat(tree: Flattened, with_parent: list[dict[str, str]]) -> bool:
    """Whether records give their own parent, and nesting gives them at most a group."""
    nested = {id(record) for record in with_parent}
    inner = any(
        id(tree.records[child]) in nested and id(tree.records[parent]) in nested
        for child, parent in tree.links
    )
    return len(with_parent) > 1 and not inner and not tree.child_ids


def _read_nested(builder: TaxonomyBuilder, tree: Flattened, options: ReadOptions) -> None:
    grid = cleaned_unless_literal(grid_of(tree.records, builder.name))
    evidence = LayoutInput.of(grid, options)
    ids = evidence.given.id or next(
        (c for c in evidence.headed("id", "code", "uri") if c.fill > MAJORITY), None
    )
    names = next(iter(name_columns(evidence, ids)), grid.columns[0] if len(grid.columns) == 1 else ids)
    if names is None:
        raise InputError(
            f"{builder.name} has the fields {some(grid.headings, 12)}; give the names' with --child-column"
        )
    builder.language = about(names).language or builder.language
    concepts = _add_nested(builder, tree, names.cells, ids.cells if ids else ("",) * len(grid.rows))
    if ids and (parents := [c for c in evidence.headed("parent_id", "parent") if about(c).sure]):
        _link_by_parent_field(builder, ids, parents[0], concepts)
    reading = Reading(layout="tree", name=names, id=ids if ids is not names else None)
    describe(builder, grid, reading, concepts)


def _link_by_parent_field(
    builder: TaxonomyBuilder, ids: Column, parents: Column, concepts: RowConcepts
) -> None:
    """Records that name a parent which does not list them among its children."""
    concept_of = {id: concept for id, concept in zip(ids.cells, concepts, strict=True) if id}
    placed = {child for child, _ in builder.links}
    for child, parent in zip(concepts, map(concept_of.get, parents.cells), strict=True):
        if child is not None and parent is not None and child != parent and child not in placed:
            builder.link(child, parent)


def _add_nested(
    builder: TaxonomyBuilder, tree: Flattened, names: tuple[str, ...], ids: tuple[str, ...]
) -> RowConcepts:
    """A concept is known by its id and name. Without an id it is known by its place."""
    parent_of = dict(reversed(tree.links))
    inner = set(parent_of.values()) | {parent for _, parent in tree.child_ids}
    # In `{"tools": ["saws"], "saws": ["bow saws"]}` the second `saws` is the first again.
    is_adjacency = not any(at in inner for at in parent_of)
    tops = {names[at] for at in inner if at not in parent_of} if is_adjacency else set()
    name_of = {id: name for id, name in zip(ids, names, strict=True) if id and name}
    concepts: list[int] = []
    for at, (cell, id) in enumerate(zip(names, ids, strict=True)):
        name = builder.tidy(cell or name_of.get(id, id), at + 1)
        is_again = name in tops and (at not in parent_of or names[parent_of[at]] != cell)
        above = concepts[parent_of[at]] if parent_of.get(at, at) < at else None
        concepts.append(builder.add((id, name) if id else name if is_again else (above, name), name))
    for child, parent in tree.links:
        builder.link(concepts[child], concepts[parent])
    known = {name: concepts[at] for at, name in enumerate(names) if at not in parent_of}
    known |= {id: concept for id, concept in zip(ids, concepts, strict=True) if id}
    are_ids = any(ids) and sum(id in known for id, _ in tree.child_ids) > len(tree.child_ids) / 2
    for id, parent in tree.child_ids:
        if are_ids and id not in known:
            raise builder.error_at(
                parent + 1, f"no record has the child's id {id[:40]!r}; add it, or take it out"
            )
        is_known = id in known and known[id] != concepts[parent]
        child = known[id] if is_known else builder.add_below(concepts[parent], builder.tidy(id, parent + 1))
        builder.link(child, concepts[parent])
    return list(concepts)
