"""An imported RDF file, kept whole, and what its properties mean to a taxonomy.

No edit rewrites it. Export compares the taxonomy with what import made of it, and changes only what differs.
"""

import json
import zlib
from typing import Any, NamedTuple, Self

from taxograph.errors import InputError
from taxograph.model.iris import PLACEHOLDER_BASE, escaped
from taxograph.model.labels import language_tag, prose
from taxograph.model.names import MAX_NAME, tidy
from taxograph.model.namespaces import RDFS, SKOS
from taxograph.model.rows import Match, Note, Term

ARTIFACT = "source.rdf"
MAX_UNPACKED_BYTES = 2**32  # Above the largest file that import reads, with its concepts.

XL = "http://www.w3.org/2008/05/skos-xl#"
OBO = "http://www.geneontology.org/formats/oboInOwl#"
OBO_TERMS = "http://purl.obolibrary.org/obo/"
ISO = "http://purl.org/iso25964/skos-thes#"

LABEL_KINDS = {
    SKOS + "prefLabel": "pref",
    SKOS + "altLabel": "alt",
    SKOS + "hiddenLabel": "hidden",
    SKOS + "definition": "definition",
    RDFS + "label": "label",
    OBO + "hasExactSynonym": "alt",
    OBO + "hasNarrowSynonym": "hidden",
    OBO + "hasBroadSynonym": "hidden",
    OBO + "hasRelatedSynonym": "hidden",
    OBO + "hasDefinition": "definition",
    OBO_TERMS + "IAO_0000115": "definition",
}
XL_KINDS = {XL + "prefLabel": "pref", XL + "altLabel": "alt", XL + "hiddenLabel": "hidden"}

_ISO_KINDS = ("Generic", "Instantial", "Partitive")
BROADER = (SKOS + "broader", *(f"{ISO}broader{kind}" for kind in _ISO_KINDS))
NARROWER = (SKOS + "narrower", *(f"{ISO}narrower{kind}" for kind in _ISO_KINDS))

_NOTES = ("note", "scopeNote", "example", "historyNote", "editorialNote", "changeNote")
_MAPPINGS = ("exactMatch", "closeMatch", "broadMatch", "narrowMatch", "relatedMatch", "mappingRelation")
DETAIL_FIELDS = {  # The field of a term that each property fills.
    SKOS + "notation": "notations",
    **{SKOS + kind: "notes" for kind in _NOTES},
    **{SKOS + kind: "mappings" for kind in _MAPPINGS},
}


class SourceGraph(NamedTuple):
    """A node is an IRI as the parser gives it, or `_:n` for the blank node that appears nth."""

    text: str  # Self-contained, and checked to be safe to parse.
    media_type: str
    base: str
    is_skos: bool  # Or else OWL.
    scheme: str | None
    concepts: list[Any]  # Each term's node, its IRI in the taxonomy, and its `term_content`.
    edges: list[Any]  # Child and parent, as places in `concepts`.
    related: list[Any]
    excluded: list[str]  # The other schemes and their concepts, if the user picked one.

    def pack(self) -> bytes:
        return zlib.compress(f"{json.dumps(self[1:])}\n{self.text}".encode(), 1)

    @classmethod
    def unpack(cls, data: bytes) -> Self:
        try:
            fields, _, text = zlib.decompressobj().decompress(data, MAX_UNPACKED_BYTES).partition(b"\n")
            return cls(text.decode(), *json.loads(fields))
        except (zlib.error, TypeError, ValueError) as error:
            raise damaged() from error


def damaged() -> InputError:
    return InputError("The copy of the imported file is damaged; import it again, or export with --normalize")


def term_content(term: Term) -> tuple[Any, ...]:
    """What statements say of it, apart from its links."""
    return term.name, term.alt_names, term.definition, term.labels, term.notations, term.notes, term.mappings


def label_text(value: str, kind: str) -> str:
    """Empty if it cannot serve."""
    text = prose(value)
    if kind == "definition":
        return text
    return "" if len(text) > MAX_NAME else text if text.isprintable() else tidy(text)


def detail(key: str, value: str, tag: str | None, language: str) -> str | Note | Match | None:
    """The notation, note or mapping that a statement gives. `tag` is None if the value is a resource."""
    field, kind = DETAIL_FIELDS[key], key.removeprefix(SKOS)
    if field == "mappings":
        return None if value.startswith("_:") or not value.strip() else Match(kind, local_iri(value.strip()))
    if tag is None or not (text := label_text(value, "definition" if field == "notes" else "alt")):
        return None
    return Note(kind, language_tag(tag) or language, text) if field == "notes" else text


def local_iri(iri: str) -> str:
    """Relative again, if the file gave no base."""
    return escaped(iri.removeprefix(PLACEHOLDER_BASE) or iri)
