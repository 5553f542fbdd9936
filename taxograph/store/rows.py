"""A `Taxonomy` as the rows of the schema, and back."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from operator import attrgetter
from typing import Any

from taxograph.model import (
    DeprecatedTerm,
    Document,
    Edge,
    Match,
    Membership,
    Note,
    Provenance,
    Related,
    TaggedDocument,
    Taxonomy,
    Term,
    Topic,
    fold,
)
from taxograph.model.garbage import without_collection
from taxograph.model.graph import adjacency
from taxograph.model.iris import short_hash
from taxograph.model.search import search_key
from taxograph.model.validity import validate
from taxograph.store.columns import column, decode, encode, encode_columns, to_json
from taxograph.store.headers import Counters, header_of, known_files
from taxograph.store.identity import document_ids, shared_id
from taxograph.store.schema import (
    NUMBER,
    SHARED_FROM,
    TABLES,
    TERM_TABLES,
    Header,
    ReadOnlyTables,
    Row,
    Tables,
)

ARTIFACT_PART = 2 * 2**20
MAX_SEARCH_TEXT = 4000  # Neo4j's text index refuses long values.
# The fields of a term whose elements are nodes: the field, the label, the relationship, the element.
_ATTACHED: tuple[tuple[str, str, str, Any], ...] = (
    ("notes", "Note", "HAS_NOTE", Note),
    ("mappings", "Mapping", "HAS_MAPPING", Match),
)


@without_collection()
def to_rows(taxonomy: Taxonomy, name: str) -> tuple[Header, ReadOnlyTables]:
    """For a taxonomy that replaces none."""
    validate(taxonomy)
    node = _own_ids(taxonomy)
    tables: ReadOnlyTables = {
        **tables_of(replace(taxonomy, documents=(), mentions=()), node, [], taxonomy.term_depth),
        **_document_rows(taxonomy, document_ids(taxonomy.documents), node),
    }
    return header_of(taxonomy, tables, name), tables


def tables_of(
    taxonomy: Taxonomy,
    nodes: Mapping[int, int] | None = None,
    documents: Sequence[int] | None = None,
    depths: Mapping[int, int] | None = None,
) -> Tables:
    """`nodes` and `documents` give the local ids, and `depths` the terms' depths, where they are known."""
    terms = (*taxonomy.terms, *(each.term for each in taxonomy.deprecated))
    node = _own_ids(taxonomy) if nodes is None else nodes
    depths = taxonomy.term_depth if depths is None else depths
    successors = [(each.term.id, id) for each in taxonomy.deprecated for id in each.replaced_by]

    def links(table: str, rows: Sequence[Any]) -> list[Row]:
        start, end = (map(node.__getitem__, column(rows, at)) for at in (0, 1))
        return encode(table, rows, start_id=start, end_id=end)

    members = taxonomy.memberships
    tables: Tables = {
        "Term": _term_rows(taxonomy.terms, node, depths),
        "DeprecatedTerm": _term_rows(terms[len(taxonomy.terms) :], node, {}),
        "Artifact": _parts(taxonomy.artifacts),
        "Edit": [(n + 1, f"edit {n + 1}", n + 1, to_json(edit), n) for n, edit in enumerate(taxonomy.edits)],
        "IS_A": links("IS_A", taxonomy.edges),
        "CANDIDATE_IS_A": links("CANDIDATE_IS_A", taxonomy.candidates),
        "RELATED_TO": links("RELATED_TO", taxonomy.related),
        "REPLACED_BY": links("REPLACED_BY", successors),
        "IN_TOPIC": encode(
            "IN_TOPIC", members, start_id=(node[m.term] for m in members), end_id=column(members, 1)
        ),
        **_attached_rows(terms, node),
        **_topic_rows(taxonomy.topics),
    }
    ids = document_ids(taxonomy.documents) if documents is None else documents
    tables |= {name: list(rows) for name, rows in _document_rows(taxonomy, ids, node).items()}
    return {name: tables.get(name, []) for name in TABLES}


def _own_ids(taxonomy: Taxonomy) -> dict[int, int]:
    return {term.id: int(term.id) for term in (*taxonomy.terms, *(each.term for each in taxonomy.deprecated))}


def _term_rows(terms: Sequence[Term], node: Mapping[int, int], depths: Mapping[int, int]) -> list[Row]:
    ids, names = list(column(terms, 0)), list(column(terms, 1))
    nodes = list(map(node.__getitem__, ids))
    return encode(
        "Term",
        terms,
        id=nodes,
        term_number=[None if node == id else int(id) for node, id in zip(nodes, ids, strict=True)],
        folded=_of_each(fold, names),
        depth=map(depths.get, ids, repeat(0)),
        search_key=[
            _search_text(term) if term.alt_names or term.labels or term.notations else key
            for term, key in zip(terms, _of_each(search_key, names), strict=True)
        ],
    )


def _of_each(function: Callable[[str], str], texts: list[str]) -> list[str]:
    """For a function of characters, one call on all the texts is many times quicker than one on each."""
    results = function("\0".join(texts)).split("\0")
    return results if len(results) == len(texts) else list(map(function, texts))


def _search_text(term: Term) -> str:
    labels = (label.text for label in term.labels if label.kind != "definition")
    keys = _of_each(search_key, [term.name, *term.notations, *term.alt_names, *labels])
    return "\n".join(keys)[:MAX_SEARCH_TEXT]


def _attached_rows(terms: Sequence[Term], node: Mapping[int, int]) -> Tables:
    tables: Tables = {}
    for field, label, link, _ in _ATTACHED:
        owners: dict[str, tuple[int, Any]] = {}
        for term in filter(attrgetter(field), terms):
            for each in getattr(term, field):
                local = f"{node[term.id]}/{short_hash(to_json(each))}"
                while local in owners:
                    local += "+"
                owners[local] = node[term.id], each
        tables[label] = encode(label, [each for _, each in owners.values()], id=owners)
        tables[link] = [(owner, local, n) for n, (local, (owner, _)) in enumerate(owners.items())]
    return tables


def _topic_rows(topics: Sequence[Topic]) -> Tables:
    below = [topic for topic in topics if topic.parent is not None]
    return {
        "Topic": encode("Topic", topics, id=(t.key for t in topics), folded=(fold(t.name) for t in topics)),
        "SUBTOPIC_OF": encode(
            "SUBTOPIC_OF", below, start_id=(t.key for t in below), end_id=(t.parent for t in below)
        ),
    }


def _document_rows(taxonomy: Taxonomy, ids: Sequence[int], node: Mapping[int, int]) -> ReadOnlyTables:
    placed = taxonomy.documents
    documents = encode_columns("Document", placed, id=ids)
    tagged = {shared_id(each.name, each.digest): each for each in taxonomy.mentions}
    others = tagged.keys() - ids if tagged else set()
    if others:
        documents = [*documents, *((id, tagged[id].name, tagged[id].digest, None) for id in sorted(others))]
    return {
        "Document": documents,
        "ABOUT": encode_columns("ABOUT", placed, start_id=ids, end_id=column(placed, 1), rank=repeat(1)),
        "MENTIONS": [
            (id, node[term], int(count))
            for id, each in tagged.items()
            for term, count in zip(each.terms, each.counts, strict=True)
        ],
    }


def _parts(artifacts: Mapping[str, bytes]) -> list[Row]:
    parts = (
        (f"{name}/{part}", name, part, data[start : start + ARTIFACT_PART])
        for name, data in artifacts.items()
        for part, start in enumerate(range(0, len(data) or 1, ARTIFACT_PART))
    )
    return [(*part, n) for n, part in enumerate(parts)]


def term_numbers(tables: Tables) -> dict[int, int]:
    """`Term.id` by local id."""
    rows = (row for table in TERM_TABLES for row in tables.get(table, ()))
    return {row[0]: row[0] if row[NUMBER] is None else row[NUMBER] for row in rows}


@without_collection()
def from_rows(header: Header, tables: Tables, *, partial: bool = False) -> Taxonomy:
    """Tables that were not read give empty parts."""
    number, has_mentions = term_numbers(tables), "MENTIONS" in tables
    tables = {name: tables.get(name, []) for name in TABLES}

    def ends(table: str, at: int) -> Iterator[int]:
        return map(number.__getitem__, column(tables[table], at))

    def edges(table: str) -> tuple[Edge, ...]:
        return decode(table, tables[table], Edge, child=ends(table, 0), parent=ends(table, 1))

    successors = adjacency(zip(ends("REPLACED_BY", 0), ends("REPLACED_BY", 1), strict=True))
    deprecated = terms_of(tables, "DeprecatedTerm", number)
    parts = adjacency((name, data) for _, name, _, data, _ in tables["Artifact"])
    members = tables["IN_TOPIC"]
    return Taxonomy(
        terms=terms_of(tables, "Term", number),
        edges=edges("IS_A"),
        candidates=edges("CANDIDATE_IS_A"),
        related=tuple(map(Related, ends("RELATED_TO", 0), ends("RELATED_TO", 1))),
        deprecated=tuple(DeprecatedTerm(term, tuple(successors.get(term.id, ()))) for term in deprecated),
        root=header.root if header.root in number.values() else None,
        topics=_topics(tables),
        memberships=decode(
            "IN_TOPIC", members, Membership, term=ends("IN_TOPIC", 0), topic=column(members, 1)
        ),
        documents=documents_of(tables),
        mentions=_mentions(tables, number) if has_mentions else (),
        artifacts={name: b"".join(data) for name, data in parts.items()},
        edits=tuple(json.loads(row[3]) for row in tables["Edit"]),
        provenance=Provenance(
            role=header.role,
            method=header.method,
            params=json.loads(header.params),
            corpus=header.corpus,
            language=header.language,
            version=header.version,
        ),
        files=known_files(header),
        id_limit=Counters.of(header).id_limit if partial else 0,
    )


def terms_of(tables: Tables, table: str, number: Mapping[int, int]) -> tuple[Term, ...]:
    rows, given = tables[table], {}
    for field, label, link, kind in _ATTACHED:
        found = dict(zip(column(tables[label], 0), decode(label, tables[label], kind), strict=True))
        owned = adjacency((row[0], found[row[1]]) for row in tables[link])
        given[field] = [tuple(owned.get(row[0], ())) for row in rows] if owned else repeat(())
    return decode(table, rows, Term, id=map(number.__getitem__, column(rows, 0)), **given)


def _topics(tables: Tables) -> tuple[Topic, ...]:
    rows, found = tables["Topic"], {row[0]: row for row in tables["SUBTOPIC_OF"]}
    links = [found.get(row[0], (None, None, None)) for row in rows]
    return decode("Topic", rows, Topic, key=column(rows, 0), parent=column(links, 1), score=column(links, 2))


def documents_of(tables: Tables) -> tuple[Document, ...]:
    links, found = tables["ABOUT"], {row[0]: row for row in tables["Document"]}
    rows, at = [found[link[0]] for link in links], TABLES["ABOUT"].at("excerpt")
    # A shared node may show the excerpt of another tree, so each link has its own copy.
    excerpts = (link[at] if row[0] >= SHARED_FROM else row[3] for row, link in zip(rows, links, strict=True))
    given = {"name": column(rows, 1), "digest": column(rows, 2), "topic": column(links, 1)}
    return decode("ABOUT", links, Document, excerpt=excerpts, **given)


def _mentions(tables: Tables, number: Mapping[int, int]) -> tuple[TaggedDocument, ...]:
    """Mentions have no stored order, so they come by document name and term id."""
    found = adjacency((document, (number[term], count)) for document, term, count in tables["MENTIONS"])
    placed = set(column(tables["ABOUT"], 0))
    tagged = (
        TaggedDocument(name, digest, *zip(*sorted(found.get(id, ())), strict=True))
        for id, name, digest, _ in tables["Document"]
        if digest is not None and (id in found or id not in placed)
    )
    return tuple(sorted(tagged))
