"""An export that comes back keeps what its format had no room for."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from taxograph import progress
from taxograph.edit.diff import match_nodes
from taxograph.edit.terms.lookup import is_published
from taxograph.edit.terms.three_way import common_ancestor, is_imported_file
from taxograph.model import DeprecatedTerm, Related, Taxonomy, Term
from taxograph.model.source_graph import ARTIFACT

MIN_SHARED = 0.5  # Of the terms. With fewer, it is another taxonomy that happens to use the file's name.
_TABLES = (".csv", ".xlsx")


def with_unexported_details(ours: Taxonomy, theirs: Taxonomy) -> Taxonomy:
    """`theirs`, with the notes, mappings, other columns and so on that `ours` had when it was exported."""
    if ours.topics or theirs.topics or not is_imported_file(theirs):
        return theirs
    if not any(file.role == "export" for file in ours.files):
        return theirs
    base, origin = common_ancestor(ours, theirs)
    if origin.role != "export" or origin.suffix != theirs.files[0].suffix:
        return theirs
    ids = match_nodes(base, theirs)
    if len(ids) < MIN_SHARED * max(len(base.terms), len(theirs.terms)):
        return theirs
    is_rdf, is_table = ARTIFACT in theirs.artifacts, origin.suffix in _TABLES
    earlier = {new: base.term[old] for old, new in ids.items()}
    terms = (_completed(t, earlier[t.id], is_rdf, is_table) if t.id in earlier else t for t in theirs.terms)
    kept = {
        key: value for key, value in base.provenance.params.items() if key in ("reading", "scheme", "title")
    }
    provenance = replace(theirs.provenance, params={**kept, **theirs.provenance.params})
    result = replace(theirs, terms=tuple(terms), provenance=provenance)
    if not is_rdf:
        result = _with_vocabulary(result, base, ids)
    if (result.terms, result.related) != (theirs.terms, theirs.related):
        progress.note(f"Kept what the stored taxonomy knows and its {origin.suffix} export has no room for")
    return result


def _completed(term: Term, earlier: Term, is_rdf: bool, is_table: bool) -> Term:
    fields = [] if is_table else ["columns"]
    if not is_rdf:
        fields += ["uri", "notes", "mappings", "frequency", "invented", "source", "model"]
    if not (is_rdf or is_table):
        fields += ["alt_names", "definition", "notations"]
    changes: dict[str, Any] = {field: getattr(term, field) or getattr(earlier, field) for field in fields}
    if not is_rdf:
        stated = {label[:2] for label in term.labels}
        changes["labels"] = tuple(
            sorted({*term.labels, *(lb for lb in earlier.labels if lb[:2] not in stated)})
        )
    return term._replace(**changes)


def _with_vocabulary(theirs: Taxonomy, base: Taxonomy, ids: Mapping[int, int]) -> Taxonomy:
    """A published term that the file has dropped is deprecated, as by `remove`."""
    dropped = [
        DeprecatedTerm(term._replace(status="removed"), tuple(base.parents.get(term.id, ())))
        for term in base.terms
        if term.id not in ids and is_published(term)
    ]
    current = {term.uri for term in theirs.terms if term.uri}
    deprecated = [each for each in (*base.deprecated, *dropped) if each.term.uri not in current]
    return replace(
        theirs,
        related=tuple(Related(*sorted((ids[a], ids[b]))) for a, b in base.related if a in ids and b in ids),
        deprecated=tuple(
            DeprecatedTerm(term._replace(id=id), tuple(ids[each] for each in successors if each in ids))
            for id, (term, successors) in enumerate(deprecated, theirs.next_id)
        ),
        artifacts={name: data for name, data in base.artifacts.items() if name == ARTIFACT},
        provenance=replace(theirs.provenance, language=base.provenance.language),
    )
