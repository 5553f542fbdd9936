"""The frozen values that the stages hand to each other."""

from taxograph.model.corpus import Corpus, Record, Shard, text_digest
from taxograph.model.hierarchy import ROOT_KEY
from taxograph.model.names import MAX_NAME, fold, tidy
from taxograph.model.rows import (
    Cell,
    DeprecatedTerm,
    Document,
    Edge,
    KnownFile,
    Label,
    Match,
    Membership,
    Note,
    Provenance,
    Related,
    TaggedDocument,
    Term,
    Topic,
)
from taxograph.model.scope import Scope
from taxograph.model.taxonomy import Taxonomy

__all__ = [
    "MAX_NAME",
    "ROOT_KEY",
    "Cell",
    "Corpus",
    "DeprecatedTerm",
    "Document",
    "Edge",
    "KnownFile",
    "Label",
    "Match",
    "Membership",
    "Note",
    "Provenance",
    "Record",
    "Related",
    "Scope",
    "Shard",
    "TaggedDocument",
    "Taxonomy",
    "Term",
    "Topic",
    "fold",
    "text_digest",
    "tidy",
]
