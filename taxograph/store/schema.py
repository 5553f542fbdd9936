"""The graph's labels, relationship types and properties. Both engines are built from this.

To store a new field of a model row, add a property of the same name to its table here, or, if users are
likely to want that name for their own data, one with another name and an entry in `FIELDS`.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

FORMAT = 2
ABANDONED_SECONDS = 3600  # A staged graph touched more lately may be another writer's.
UNPLACED = 1e15  # The position of a row that a user added through Cypher: after all of ours.
SHARED_FROM = 2**62  # From here on, a document's local id is a hash, and names one node in all taxonomies.

Row = tuple[Any, ...]
Tables = dict[str, list[Row]]
ReadOnlyTables = Mapping[str, Sequence[Row]]


class Header(NamedTuple):
    """The properties of a `Taxonomy` node."""

    id: str  # Kept until the taxonomy is deleted.
    name: str
    kind: str  # `is-a` or `topics`
    role: str
    method: str
    params: str  # JSON
    corpus: str | None
    language: str
    created: str
    version: str
    format: int
    revision: int  # Every write adds one.
    root: int | None
    depth: int
    terms: int
    edges: int
    topics: int
    documents: int
    unreviewed: int  # The `IS_A` edges that are still proposed.
    counters: str  # JSON; see `rows.Counters`.
    files: str  # JSON; the files that it was imported from or exported to.
    pending: str | None = None  # On Neo4j, the journal of a write that is committed but not yet applied.


class TableSchema(NamedTuple):
    """A row is a node's local id or a relationship's two, then the properties, then the row's position."""

    name: str
    ends: tuple[str, ...]  # The label that each local id belongs to.
    properties: dict[str, str]  # Of the kinds text, texts, int, float, bool and bytes.
    owner: str | None = None  # The relationship type from the `Taxonomy` node, if there is one.
    ordered: bool = True  # Whether rows have a position.
    reaches_deprecated: bool = False  # Whether an end called `Term` may also be a `DeprecatedTerm`.

    @property
    def is_node(self) -> bool:
        return len(self.ends) == 1

    @property
    def keys(self) -> list[str]:
        """The columns that hold local ids."""
        return ["id"] if self.is_node else ["start_id", "end_id"]

    @property
    def columns(self) -> dict[str, str]:
        """The properties as Cypher shows them, but for a node's `id`."""
        return {**self.properties, "position": "float"} if self.ordered else self.properties

    def at(self, column: str) -> int:
        """Where in a row a column is."""
        return [*self.keys, *self.columns].index(column)


def _table(name: str, *ends: str, properties: str = "", **options: Any) -> TableSchema:
    typed = (f"{each}:text".split(":")[:2] for each in properties.split())
    return TableSchema(name, ends or (name,), dict(typed), **options)


# `term_number` is the model's `Term.id`, and is stored only where it differs from the node's local id.
_TERM = """name folded uri term_number:int depth:int search_key alt_names:texts definition labels
    frequency:int status skos_notations:texts table_columns invented:bool name_source language_model"""
_TOPIC = """name folded key depth:int size:int coherence:float cells uri status topic_description
    name_source language_model name_language"""
_EDGE = "score:float source support:int evidence:texts status language_model"
# The model's field behind each property that is named differently.
FIELDS = {
    "skos_notations": "notations",
    "table_columns": "columns",
    "name_source": "source",
    "name_language": "language",
    "language_model": "model",
    "topic_description": "description",
}
TABLES = {
    table.name: table
    for table in (
        _table("Term", properties=_TERM, owner="HAS_TERM"),
        _table("DeprecatedTerm", properties=_TERM, owner="HAS_DEPRECATED_TERM"),
        _table("Topic", properties=_TOPIC, owner="HAS_TOPIC"),
        _table("Document", properties="name digest excerpt", owner="HAS_DOCUMENT", ordered=False),
        _table("Note", properties="kind language text", ordered=False),
        _table("Mapping", properties="kind uri", ordered=False),
        _table("Artifact", properties="name part:int data:bytes", owner="HAS_ARTIFACT"),
        _table("Edit", properties="name number:int change", owner="HAS_EDIT"),
        _table("UndoRecord", properties="data:bytes", ordered=False),
        _table("IS_A", "Term", "Term", properties=_EDGE),
        _table("CANDIDATE_IS_A", "Term", "Term", properties=_EDGE),
        _table("RELATED_TO", "Term", "Term", reaches_deprecated=True),
        _table("REPLACED_BY", "Term", "Term", reaches_deprecated=True),
        _table("HAS_NOTE", "Term", "Note", reaches_deprecated=True),
        _table("HAS_MAPPING", "Term", "Mapping", reaches_deprecated=True),
        _table("SUBTOPIC_OF", "Topic", "Topic", properties="score:float status"),
        _table("IN_TOPIC", "Term", "Topic", properties="score:float rank:int"),
        _table("ABOUT", "Document", "Topic", properties="score:float rank:int batch excerpt"),
        _table("MENTIONS", "Document", "Term", properties="count:int", ordered=False),
    )
}
FORMAT_1_TABLES = (
    *("Taxonomy", "Term", "Topic", "Document", "Artifact", "Edit"),
    *("IS_A", "CANDIDATE_IS_A", "SUBTOPIC_OF", "IN_TOPIC", "ABOUT"),
)
TERM_TABLES = ("Term", "DeprecatedTerm")  # One node moves between them, and keeps its id.
NUMBER, DEPTH = TABLES["Term"].at("term_number"), TABLES["Term"].at("depth")  # Places in a term's row.
HEADER_COLUMNS = {
    name: "int" if kind in (int, int | None) else "text" for name, kind in Header.__annotations__.items()
}
# For a property that format 1 lacked, or that a user left out in Cypher. Any other is null.
DEFAULTS: dict[str, Any] = {
    **dict.fromkeys(("alt_names", "skos_notations", "evidence"), ()),
    **dict.fromkeys(("labels", "table_columns", "cells"), "[]"),
    **dict.fromkeys(("support", "size", "depth", "unreviewed"), 0),
    **dict.fromkeys(("rank", "count"), 1),
    "invented": False,
    "status": "proposed",
    "position": UNPLACED,
    "counters": "{}",
    "files": "[]",
}

_LETTERS = {
    **dict.fromkeys(TERM_TABLES, ""),
    **{"Topic": "k", "Document": "d", "Note": "n", "Mapping": "m"},
    **{"Artifact": "a", "Edit": "e", "UndoRecord": "u"},
}
NUMBERED = (*TERM_TABLES, "Document", "Edit", "UndoRecord")  # The labels whose local ids are integers.


def prefix(taxonomy_id: str, label: str) -> str:
    """A node's `id` is this, then its local id; but see `node_id` for documents."""
    return f"{taxonomy_id}/{_LETTERS[label]}"


def node_id(taxonomy_id: str, label: str, local: Any) -> str:
    if label == "Document" and local >= SHARED_FROM:
        return f"d{local}"
    return f"{taxonomy_id}/{_LETTERS[label]}{local}"
