"""The file store's tables as a graph. Rows are read by index, until reading a whole table is cheaper."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from taxograph.model import fold
from taxograph.store.cypher.batch import BATCH_ROWS
from taxograph.store.cypher.partitions import Cache, Partition, TaxonomyRows
from taxograph.store.cypher.syntax import Direction
from taxograph.store.cypher.values import GraphNode, Relationship, group_key
from taxograph.store.file_tables import INDEXES
from taxograph.store.schema import NUMBERED, SHARED_FROM, TABLES, TERM_TABLES, node_id, prefix

ROOT = "Taxonomy"
_OWNED = {table.owner: name for name, table in TABLES.items() if table.owner}
_DECODERS: dict[str, Callable[[Any], Any]] = {"texts": json.loads, "bool": bool}
# For the planner, which needs only their order of size.
_COUNTS = {
    ROOT: 3,
    "Artifact": 2,
    "Edit": 2,
    "Topic": 100,
    "DeprecatedTerm": 100,
    "Term": 10_000,
    "Document": 100_000,
}
_DEGREES_IN = {
    "IS_A": 4,
    "CANDIDATE_IS_A": 4,
    "SUBTOPIC_OF": 4,
    "IN_TOPIC": 50,
    "ABOUT": 1000,
    "MENTIONS": 100,
}
_DEGREES_OUT = {"MENTIONS": 20} | {owner: 0.9 * _COUNTS.get(label, 1000) for owner, label in _OWNED.items()}


class SqliteGraph:
    labels: Mapping[str, tuple[str, ...]] = {
        label: (label, "Taxograph") for label in (ROOT, *(name for name in TABLES if TABLES[name].is_node))
    }
    ends: Mapping[str, tuple[tuple[str, ...], ...]] = {
        **{owner: ((ROOT,), (label,)) for owner, label in _OWNED.items()},
        **{
            name: tuple(
                TERM_TABLES if table.reaches_deprecated and end == "Term" else (end,) for end in table.ends
            )
            for name, table in TABLES.items()
            if not table.is_node
        },
    }

    def __init__(self, sources: Sequence[TaxonomyRows]) -> None:
        self.sources = sources
        self._own = {
            (source, label): Partition(label, [source]) for source in sources for label in self.labels
        }
        self._shared = Partition("Document", [each for each in sources if each.header.documents], shared=True)
        self._partitions = {label: [self._own[source, label] for source in sources] for label in self.labels}
        self._partitions["Document"].append(self._shared)
        self._roots = {source: self._own[source, ROOT].nodes[None] for source in sources}
        self._properties = Cache(lambda key: Cache(partial(self._load_property, key)))
        self._links = Cache(lambda kind: Cache(partial(self._load_links, *kind)))
        self._hash_indexes = Cache(self._hash_index)

    def scan(self, label: str) -> Iterator[Sequence[GraphNode]]:
        if label == ROOT:
            yield list(self._roots.values())
            return
        for partition in self._partitions[label]:
            rows = partition.rows(label, ["id"])
            locals_ = iter(dict.fromkeys(rows)) if partition.shared else rows
            while page := [
                partition.nodes[local] for _, (local,) in zip(range(BATCH_ROWS), locals_, strict=False)
            ]:
                yield page

    def is_indexed(self, label: str, key: str) -> bool:
        return label == ROOT or key not in TABLES[label].columns or _index_for(label, key) is not None

    def seek(self, label: str, key: str, value: Any) -> Sequence[GraphNode]:
        if label == ROOT:
            return list(self._roots.values())
        if value is None or (key != "id" and key not in TABLES[label].columns):
            return ()
        return [node for partition in self._partitions[label] for node in self._seek(partition, key, value)]

    def property(self, key: str) -> Mapping[Any, Any]:
        return self._properties[key]

    def properties(self, entity: GraphNode | Relationship) -> dict[str, Any]:
        name = entity.label if isinstance(entity, GraphNode) else entity.type
        if isinstance(entity, GraphNode) and name == ROOT:
            keys = list(entity.partition.sources[0].properties)
        else:
            keys = ["id", *TABLES[name].columns] if name in TABLES else []
        return {key: value for key in keys if (value := self._properties[key][entity]) is not None}

    def relationships(
        self, types: tuple[str, ...], direction: Direction
    ) -> Mapping[GraphNode, Sequence[Relationship]]:
        return self._links[types, direction, True]

    def neighbours(
        self, types: tuple[str, ...], direction: Direction
    ) -> Mapping[GraphNode, Sequence[GraphNode]]:
        return self._links[types, direction, False]

    def typical_count(self, label: str) -> float:
        return _COUNTS.get(label, 1000)

    def typical_degree(self, type: str, direction: Direction) -> float:
        return (_DEGREES_OUT if direction == "out" else _DEGREES_IN).get(type, 1)

    def _seek(self, partition: Partition, key: str, value: Any) -> Sequence[GraphNode]:
        label = partition.label
        index = "id" if key == "id" else _index_for(label, key)
        if index is None or (index != "id" and partition.prefers_bulk(("seek", key))):
            return self._hash_indexes[partition, key].get(group_key(value), ())
        if type(value) is not str or not partition.sources:
            return ()
        if key == "id":
            value = _local_id(partition, value)
            if value is None or value in partition.nodes:
                return () if value is None else [partition.nodes[value]]
        partition.count_lookup(("seek", key))
        found = partition.rows(
            label, ["id"], index, fold(value) if (key, index) == ("name", "folded") else value
        )
        return [partition.nodes[local] for (local,) in found]

    def _hash_index(self, which: tuple[Partition, str]) -> Mapping[Any, list[GraphNode]]:
        index = defaultdict(list)
        for node, value in self._column(*which).items():
            index[value if type(value) is str else group_key(value)].append(node)
        return index

    def _column(self, partition: Partition, key: str, node: GraphNode | None = None) -> dict[GraphNode, Any]:
        """A property of one node or of all. Of a shared document's rows, any that has a value gives it."""
        label, nodes = partition.label, partition.nodes
        rows = partition.rows(label, ["id", key], *(("id", node.key) if node else ()))
        if decode := _decoder(label, key):
            rows = ((local, None if value is None else decode(value)) for local, value in rows)
        return {nodes[local]: value for local, value in rows if value is not None}

    def _load_property(self, key: str, entity: GraphNode | Relationship | None) -> Any:
        if not isinstance(entity, GraphNode):
            return entity and _relationship_property(entity, key)
        partition = entity.partition
        if entity.label == ROOT:
            return partition.sources[0].properties.get(key)
        if key == "id":
            return node_id(partition.sources[0].header.id, entity.label, entity.key)
        if key not in TABLES[entity.label].columns or key in partition.complete:
            return None
        if not partition.prefers_bulk(key):
            partition.count_lookup(key)
            return self._column(partition, key, entity).get(entity)
        self._properties[key].update(column := self._column(partition, key))
        partition.complete.add(key)
        return column.get(entity)

    def _load_links(
        self, types: tuple[str, ...], direction: Direction, whole: bool, node: GraphNode
    ) -> Sequence[Any]:
        """A node's relationships if `whole`, or else their other ends."""
        if direction == "both":  # A loop counts once.
            incoming = self._links[types, "in", whole][node]
            others = (each for each in incoming if (each.start if whole else each) is not node)
            return [*self._links[types, "out", whole][node], *others]
        side = int(direction == "in")
        possible = [name for name in types if node.label in self.ends[name][side]]
        if len(types) != 1:
            return [each for name in possible for each in self._links[(name,), direction, whole][node]]
        if not possible or (kind := (types, direction, whole)) in node.partition.complete:
            return ()
        if types[0] in _OWNED:
            return self._ownership(types[0], node, whole)
        if not node.partition.prefers_bulk(kind):
            found = self._read_links(types[0], side, whole, node.partition, node).get(node, ())
            node.partition.count_lookup(kind, len(found))
            return found
        self._links[kind].update(links := self._read_links(types[0], side, whole, node.partition))
        node.partition.complete.add(kind)
        return links.get(node, ())

    def _read_links(
        self, name: str, side: int, whole: bool, partition: Partition, only: GraphNode | None = None
    ) -> dict[GraphNode, list[Any]]:
        table, links = TABLES[name], defaultdict(list)
        columns = [*table.keys, *(table.columns if whole else ())]
        for source in partition.sources:
            starts, ends = (self._node_maker(source, labels) for labels in self.ends[name])
            for row in source.rows(name, columns, *((table.keys[side], only.key) if only else ())):
                start, end = starts(row[0]), ends(row[1])
                near, far = (end, start) if side else (start, end)
                if near.partition is partition:
                    links[near].append(Relationship(name, start, end, row) if whole else far)
        return links

    def _node_maker(self, source: TaxonomyRows, labels: tuple[str, ...]) -> Callable[[Any], GraphNode]:
        own = self._own[source, labels[0]].nodes
        if labels == ("Document",):
            return lambda local: (self._shared.nodes if local >= SHARED_FROM else own)[local]
        if len(labels) > 1:
            deprecated = self._own[source, labels[1]].nodes
            return lambda local: (deprecated if local in source.deprecated else own)[local]
        return own.__getitem__

    def _ownership(self, name: str, node: GraphNode, whole: bool) -> list[Any]:
        """These relationships have no table: a taxonomy owns the rows that are stored under it."""
        label, sources = _OWNED[name], node.partition.sources
        if node.label == ROOT:
            make = self._node_maker(sources[0], (label,))
            owned = [make(local) for (local,) in sources[0].rows(label, ["id"])]
            return [Relationship(name, node, each, ()) for each in owned] if whole else owned
        if node.partition.shared:
            sources = [source for source in sources if any(source.rows(label, ["id"], "id", node.key))]
        return [Relationship(name, self._roots[s], node, ()) if whole else self._roots[s] for s in sources]


def _index_for(label: str, key: str) -> str | None:
    """The indexed column through which a text property is found."""
    column = {("Topic", "key"): "id"}.get((label, key), key)
    if column == "id" or ((label, column) in INDEXES and TABLES[label].columns[key] == "text"):
        return column
    return "folded" if key == "name" and (label, "folded") in INDEXES else None


def _local_id(partition: Partition, id: str) -> Any:
    start = "d" if partition.shared else prefix(partition.sources[0].header.id, partition.label)
    if not id.startswith(start):
        return None
    local = id[len(start) :]
    if partition.label not in NUMBERED:
        return local
    return (
        int(local) if local.isascii() and local.isdigit() and len(local) < 20 and int(local) < 2**63 else None
    )


def _relationship_property(relationship: Relationship, key: str) -> Any:
    table = TABLES.get(relationship.type)
    if table is None or key not in table.columns:
        return None
    value = relationship.key[table.at(key)]
    return decode(value) if value is not None and (decode := _decoder(table.name, key)) else value


def _decoder(table: str, key: str) -> Callable[[Any], Any] | None:
    """From SQLite's form of a property to Neo4j's."""
    if key == "position":
        return lambda position: int(position) if position.is_integer() else position
    return _DECODERS.get(TABLES[table].columns[key])
