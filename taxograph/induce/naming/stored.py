"""Between a finished topic tree and a namer, so that a tree can be renamed without its corpus."""

import random
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TypeVar

from taxograph.errors import InputError
from taxograph.induce.naming.protocol import MAX_MEMBERS, Group, Name, NamingRequest
from taxograph.model import Corpus, Taxonomy, Topic, text_digest
from taxograph.model.graph import adjacency

T = TypeVar("T")


def request_for(tree: Taxonomy, fixed: Collection[str] = (), corpus: Corpus | None = None) -> NamingRequest:
    """The members are from the corpus, or else the stored excerpts.

    The root, the keys in `fixed` and users' names stay.
    """
    excerpts: dict[str, list[str]] = {topic.key: [] for topic in tree.topics}
    sampled = {} if corpus is None else _sampled_texts(tree, corpus)
    for document in tree.documents:
        if text := sampled.get(document.name, document.excerpt):
            excerpts[document.topic].append(text)
    topics = sorted(tree.topics, key=lambda topic: topic.depth)
    for topic in reversed(topics):
        if topic.parent is not None:
            excerpts[topic.parent] += excerpts[topic.key]
    groups = [
        Group(
            key=topic.key,
            parent=topic.parent,
            size=topic.size,
            members=_sample(excerpts[topic.key]),
            phrases=[tree.term[member.term].name for member in tree.topic_terms[topic.key]],
            name=topic.name,
            fixed=topic.parent is None or topic.key in fixed or topic.source == "user",
        )
        for topic in topics
    ]
    return NamingRequest(groups=groups, language=tree.provenance.language)


def _sampled_texts(tree: Taxonomy, corpus: Corpus) -> dict[str, str]:
    """By id, for a sample of each topic's documents. Another text under the same id is passed over."""
    by_topic = adjacency((document.topic, document) for document in tree.documents)
    digests = {document.name: document.digest for each in by_topic.values() for document in _sample(each)}
    wanted = (record for record in corpus if record.id in digests)
    texts = {r.id: r.text for r in wanted if digests[r.id] in (None, text_digest(r.text))}
    if not texts:
        raise InputError(
            "None of these documents is in the tree; give its own corpus, with the same --id-field"
        )
    return texts


def _sample(texts: list[T]) -> list[T]:
    return random.Random(0).sample(texts, min(len(texts), MAX_MEMBERS))


def with_names(tree: Taxonomy, names: Mapping[str, Name]) -> Taxonomy:
    """Keys stay as they are, and so do paths and IRIs."""
    return replace(tree, topics=tuple(named(t, names[t.key]) if t.key in names else t for t in tree.topics))


def named(topic: Topic, name: Name) -> Topic:
    return topic._replace(
        name=name.text,
        description=name.description,
        source=name.source,
        model=name.model,
        language=name.language,
    )
