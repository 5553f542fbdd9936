"""The rows and nodes of a stored topic tree, in the shapes that the page's `source.js` describes."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from taxograph.edit.review import doubts
from taxograph.errors import NotFoundError, plural
from taxograph.model import ROOT_KEY, Document, Taxonomy, Topic
from taxograph.model.graph import reachable
from taxograph.model.search import match_rank
from taxograph.model.views import ordered, proposed_keys, top_terms
from taxograph.store.reader import Reader
from taxograph.workbench.paging import TOP, Page, PageRequest
from taxograph.workbench.texts import Texts
from taxograph.write.explorer.facts import TOPIC_TERMS, Facts, document_facts, link_of, rounded, topic_facts

TILE_TERMS = 5
MAX_CHARACTERS = 4000  # Of a document: enough to judge its topic by.


class LoadedTree(NamedTuple):
    tree: Taxonomy  # Without documents.
    documents: Callable[[], Sequence[Document]]  # Read on the first search.


class TopicView:
    def __init__(self, reader: Reader, loaded: LoadedTree, texts: Texts | None) -> None:
        self.reader, self.texts = reader, texts
        self.tree, self._documents = loaded
        self._below, self._new = ordered(self.tree), proposed_keys(self.tree)
        self._groups = {key: place for place, key in enumerate(self._below[None])}

    def reference(self, id: str) -> str:
        """How an edit names the node."""
        if id not in self.tree.topic:
            raise NotFoundError("That topic has been merged or removed since")
        return id

    def summary(self) -> Facts:
        topics, documents = len(self.tree.topics) - 1, self.tree.topic[ROOT_KEY].size
        return {
            "kind": "topics",
            "counts": [(topics, "topic"), (documents, "document"), (len(self._groups), "top topic")],
            "links": topics,
            "unreviewed": len(doubts(self.tree)),
            "documents": documents,
            "lacksTexts": self.texts is None and documents > 0,
            "terms": top_terms(self.tree, ROOT_KEY, TOPIC_TERMS),
        }

    def rows(self, wanted: PageRequest) -> Page:
        if wanted.list == "search":
            rows = self._found(wanted)
        elif wanted.list == "review":
            rows = [self._row(doubt.node) for doubt in doubts(self.tree)]
            rows.sort(key=lambda row: not row["isNew"])
        else:
            row = self._tile if wanted.nested else self._row
            rows = [row(key) for key in self._below.get(wanted.parent or None, ())]
        return Page(len(rows), rows[wanted.offset : wanted.offset + wanted.limit])

    def node(self, id: str, under: str | None) -> Facts | None:
        if id not in self.tree.topic or id == ROOT_KEY:
            return None
        row = self._row(id)
        link = {
            "id": row["parent"],
            "name": row["parentName"],
            "score": row["score"],
            "status": row["status"],
        }
        path = [self._row(key) for key in self.tree.path(id)]
        return (
            topic_facts(self.tree, self.tree.topic[id])
            | row
            | {"path": path, "parents": [link], "runnersUp": []}
        )

    def documents(self, id: str, offset: int, limit: int, query: str) -> Facts:
        """Those of the topic and all its subtopics, the typical ones first; or its own that match a query."""
        if query:
            found = [each for each in self._matching(query) if each.topic == id][offset : offset + limit + 1]
        else:
            keys = sorted(reachable(self.tree.subtopics, self.reference(id)))
            found = self.reader.documents(keys, offset, limit + 1)
        return {"rows": list(map(self._document, found[:limit])), "more": len(found) > limit}

    def _text(self, document: Document) -> str:
        return (self.texts and self.texts.get(document.name, document.digest)) or document.excerpt or ""

    def _matching(self, query: str) -> list[Document]:
        """By id, or by text. Only case is ignored, since `search_key` is too slow for whole documents."""
        words = query.casefold().split()
        # They are read later than the tree, so another writer may have made a topic since.
        documents = (each for each in self._documents() if each.topic in self.tree.topic)
        texts = ((each, f"{each.name} {self._text(each)}".casefold()) for each in documents)
        return [document for document, text in texts if all(word in text for word in words)]

    def _document(self, document: Document) -> Facts:
        shown = {"text": self._text(document)[:MAX_CHARACTERS], "digest": document.digest}
        return document_facts(document) | shown | {"topic": _named(self.tree.topic[document.topic])}

    def _row(self, key: str) -> Facts:
        topic = self.tree.topic[key]
        parent = _named(self.tree.topic[str(topic.parent)])
        return _named(topic) | {
            "parent": parent["id"],
            "parentName": parent["name"],
            "score": rounded(link_of(topic).score),
            "status": topic.status,
            "childCount": len(self._below.get(key, ())),
            "size": topic.size,
            "group": self._groups[self.tree.path(key)[0]],
            "isNew": key in self._new,
        }

    def _tile(self, key: str, *, nested: bool = True) -> Facts:
        below = [self._tile(each, nested=False) for each in self._below.get(key, ())] if nested else []
        return self._row(key) | {"terms": top_terms(self.tree, key, TILE_TERMS), "below": below}

    def _found(self, wanted: PageRequest) -> list[Facts]:
        barred = {ROOT_KEY} | reachable(self.tree.subtopics, *wanted.outside)
        matches: list[tuple[bool, tuple[int, int], int, str, str | None]] = []
        for topic in (topic for topic in self.tree.topics if topic.key not in barred):
            terms = top_terms(self.tree, topic.key, TOPIC_TERMS)
            if found := match_rank(wanted.query, [topic.name]):
                matches.append((False, found, -topic.size, topic.key, None))
            elif found := match_rank(wanted.query, terms):
                matches.append((True, found, -topic.size, topic.key, terms[found[1]]))
        rows = {key: self._row(key) | {"matched": term} for *_, key, term in sorted(matches)}
        for key, count in Counter(each.topic for each in self._matching(wanted.query)).most_common():
            if key not in barred | rows.keys():
                rows[key] = self._row(key) | {"matched": plural(count, "document"), "query": wanted.query}
        return list(rows.values())


def _named(topic: Topic) -> Facts:
    return {"id": TOP if topic.parent is None else topic.key, "name": topic.name}
