"""Rebuilds the parts of a split topic on a new run."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

from taxograph.edit import topics
from taxograph.edit.draft import Draft
from taxograph.edit.topics.routing import Routing
from taxograph.model import Document, Membership, Taxonomy, Term, Topic
from taxograph.model.keys import free_key


def describe(tree: Taxonomy, record: Mapping[str, Any]) -> dict[str, Any]:
    """A split's result in plain values, from the tree as the split left it."""
    made = [tree.topic[each["key"]] for each in record["made"] if each["key"] in tree.topic]
    documents: dict[str, list[Any]] = {topic.key: [] for topic in made}
    for document in tree.documents:
        if document.topic in documents:
            documents[document.topic].append(
                [document.name, document.score, document.excerpt, document.digest]
            )
    clusters = sorted(cluster for topic in made for cluster in topic.cells)
    artifact = next((tree.artifacts.get(name, b"") for name in record["undo"].get("artifacts", ())), b"")
    return {
        "artifact": base64.b64encode(artifact).decode(),
        "topics": [
            {
                **{field: getattr(topic, field) for field in ("key", "name", "score", "coherence", "uri")},
                "cells": [clusters.index(cluster) for cluster in topic.cells],
                "terms": [[tree.term[m.term].name, m.score, m.rank] for m in tree.topic_terms[topic.key]],
                "documents": documents[topic.key],
            }
            for topic in made
        ],
    }


def rebuild(draft: Draft, node: Topic, parts: Mapping[str, Any], routing: Routing | None) -> list[Topic]:
    """The same parts under `node`. Without a corpus, only the documents that they had move into them."""
    topics.pin(draft)
    clusters: Sequence[int] = ()
    if routing and parts["artifact"] and node.cells:
        grafted, clusters = routing.graft(draft.freeze(), node.key, base64.b64decode(parts["artifact"]))
        draft.replace_with(grafted)
    keys, documents = [], []
    for part in parts["topics"]:
        key = free_key(part["key"], {topic.key for topic in draft.topics.rows()})
        owned = tuple(clusters[number] for number in part["cells"] if clusters)
        uri = None if draft.topics.slots(uri=part["uri"]) else part["uri"]
        made = Topic(
            key, part["name"], node.key, node.depth + 1, part["score"], 0, part["coherence"], owned, uri
        )
        draft.topics.add(made)
        take_terms(draft, node.key, key, part["terms"])
        documents += [
            Document(name, key, score, text, None, *digest)
            for name, score, text, *digest in part["documents"]
        ]
        keys.append(key)
    if routing and clusters:
        names = {document.name for document in draft.documents.where(topic=node.key)}
        documents = routing.place(draft.freeze(), names) or documents
    for key in keys:
        _take_documents(draft, node.key, key, documents)
    topics.pin(draft)
    return [topics.find(draft, key) for key in keys]


def _take_documents(draft: Draft, source: str, key: str, documents: Sequence[Document]) -> None:
    for document in documents:
        if document.topic != key:
            continue
        for slot in draft.documents.slots(name=document.name, topic=source):
            if document.digest in (None, draft.documents[slot].digest):  # Not another text with its id.
                draft.documents.update([slot], topic=key, score=document.score, excerpt=document.excerpt)
                break
    draft.topics.update(draft.topics.slots(key=key), size=len(draft.documents.slots(topic=key)))


def take_terms(draft: Draft, source: str, key: str, terms: Sequence[Any]) -> None:
    """A term whose home is now in another topic stays there, and is only borrowed."""
    for name, score, rank in terms:
        term = draft.terms.first(name=name)
        if term is None:
            draft.last_id += 1
            draft.terms.add(term := Term(draft.last_id, name))
        homes = draft.memberships.slots(term=term.id, rank=1)
        moves = rank == 1 and all(draft.memberships[slot].topic == source for slot in homes)
        if moves:
            draft.memberships.update(homes, rank=2)
        draft.memberships.add(Membership(term.id, key, score, 1 if moves else max(rank, 2)))
