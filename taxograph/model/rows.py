"""The parts of a taxonomy. Tuples, because there can be millions of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from taxograph.version import __version__


class Label(NamedTuple):
    """A name or definition beyond a term's main ones, mostly in another language."""

    kind: str  # pref, alt, hidden or definition
    language: str
    text: str


class Note(NamedTuple):
    kind: str  # A SKOS documentation property, such as scopeNote or example.
    language: str
    text: str


class Match(NamedTuple):
    """A mapping to a concept of another vocabulary."""

    kind: str  # A SKOS mapping property, such as exactMatch.
    uri: str


class Cell(NamedTuple):
    """What an imported table says of a term in a column that is no part of the hierarchy."""

    column: str
    text: str


class Term(NamedTuple):
    id: int  # Unique in its taxonomy, and kept by edits. Names need not be unique.
    name: str
    uri: str | None = None
    alt_names: tuple[str, ...] = ()
    definition: str | None = None
    labels: tuple[Label, ...] = ()
    frequency: int | None = None
    status: str = "proposed"  # or accepted
    notations: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    mappings: tuple[Match, ...] = ()
    columns: tuple[Cell, ...] = ()
    invented: bool = False  # A heading that was not in the user's list.
    source: str | None = None  # The method that wrote an invented name.
    model: str | None = None  # The language model behind that method.


class DeprecatedTerm(NamedTuple):
    """A published concept that is no longer in the hierarchy, and whose IRI must still resolve."""

    term: Term
    replaced_by: tuple[int, ...] = ()  # Term ids.


class Related(NamedTuple):
    """An associative link (`skos:related`) between two term ids."""

    term: int
    other: int


class Edge(NamedTuple):
    """`child` is a kind of `parent`; both are term ids."""

    child: int
    parent: int
    score: float | None = None
    source: str = "import"  # The method or rule that proposed it; `cycle` if it was set aside.
    support: int = 0  # How many sentences say so.
    evidence: tuple[str, ...] = ()
    status: str = "proposed"  # or accepted, or (among candidates only) rejected
    model: str | None = None  # The language model that proposed it.


class Topic(NamedTuple):
    key: str
    name: str
    parent: str | None  # A key. Only the root has none.
    depth: int
    score: float | None = None  # How well it fits under its parent.
    size: int = 0  # Documents here and below.
    coherence: float | None = None
    # `assign` sends a document to a numbered cell. Edits move cells between topics, so it follows them.
    cells: tuple[int, ...] = ()
    uri: str | None = None
    status: str = "proposed"
    description: str | None = None
    source: str | None = None  # The method that wrote the name; `user` after a rename.
    model: str | None = None  # The language model behind that method.
    language: str | None = None  # Of the name, where it is not the taxonomy's.


class Membership(NamedTuple):
    term: int
    topic: str
    score: float  # A topic's terms are ranked by this.
    rank: int = 1  # 1 is the term's one home; a higher rank lends it to describe another topic.


class Document(NamedTuple):
    name: str  # The corpus's own identifier, else the document's number from 1.
    topic: str  # The deepest topic on its path.
    score: float
    excerpt: str | None = None  # Typical documents only.
    batch: str | None = None  # The update that added it.
    digest: str | None = None  # Of its text. With the name, it identifies a document across taxonomies.


class TaggedDocument(NamedTuple):
    """A document and the terms that it mentions."""

    name: str
    digest: str
    terms: tuple[int, ...] = ()  # Term ids.
    counts: tuple[int, ...] = ()  # How often each of them occurs.


class KnownFile(NamedTuple):
    """A file that a stored taxonomy was imported from or exported to."""

    role: str  # source or export
    path: str  # A digest of the resolved path.
    suffix: str
    last_edit: str | None = None  # The id of the latest edit at that time.


@dataclass(frozen=True, kw_only=True)
class Provenance:
    role: str = "induced"  # or gold
    method: str = "import"
    params: Mapping[str, Any] = field(default_factory=dict)  # Plain JSON values only.
    corpus: str | None = None  # A digest of the input, never a path.
    language: str = "en"
    version: str = __version__
