"""The rows and nodes of a stored topic tree, in the shapes that the page's `source.js` describes."""

from taxograph.edit.review import doubts
from taxograph.errors import NotFoundError
from taxograph.model import ROOT_KEY, Document, Taxonomy, Topic
from taxograph.model.graph import reachable
from taxograph.model.search import match_rank
from taxograph.model.views import ordered, proposed_keys, top_terms
from taxograph.store.reader import Reader
from taxograph.workbench.paging import TOP, Page, Wanted
from taxograph.workbench.texts import Texts
from taxograph.write.explorer.facts import TOPIC_TERMS, Facts, document_facts, rounded, topic_facts

TILE_TERMS = 5
DOCUMENTS_A_PAGE = 10
MOST_CHARACTERS = 4000  # Of a document: enough to judge its topic by.


class TopicView:
    def __init__(self, reader: Reader, tree: Taxonomy, texts: Texts | None) -> None:
        self.reader, self.tree, self.texts = reader, tree, texts
        self._below, self._new = ordered(tree), proposed_keys(tree)
        self._groups = {key: place for place, key in enumerate(self._below[None])}

    @staticmethod
    def reference(id: str) -> str:
        """How an edit names the node."""
        return id

    def summary(self) -> Facts:
        topics, documents = len(self.tree.topics) - 1, self.tree.topic[ROOT_KEY].size
        return {
            "kind": "topics",
            "counts": [(topics, "topic"), (documents, "document"), (len(self._groups), "top topic")],
            "links": topics,
            "unreviewed": len(doubts(self.tree)),
            "documents": documents,
            "terms": top_terms(self.tree, ROOT_KEY, TOPIC_TERMS),
        }

    def rows(self, wanted: Wanted) -> Page:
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

    def documents(self, id: str, offset: int) -> Facts:
        """Those of the topic and all its subtopics, the typical ones first."""
        if id not in self.tree.topic:
            raise NotFoundError(f"No topic has the key {id!r} now; reload the page")
        keys = sorted(reachable(self.tree.subtopics, id))
        found = self.reader.documents(keys, offset, DOCUMENTS_A_PAGE + 1)
        return {
            "rows": list(map(self._document, found[:DOCUMENTS_A_PAGE])),
            "more": len(found) > DOCUMENTS_A_PAGE,
        }

    def _document(self, document: Document) -> Facts:
        text = (self.texts and self.texts.get(document.name, document.digest)) or document.excerpt
        shown = {"text": text and text[:MOST_CHARACTERS], "digest": document.digest}
        return document_facts(document) | shown | {"topic": _named(self.tree.topic[document.topic])}

    def _row(self, key: str) -> Facts:
        topic = self.tree.topic[key]
        parent = _named(self.tree.topic[str(topic.parent)])
        return _named(topic) | {
            "parent": parent["id"],
            "parentName": parent["name"],
            "score": rounded(topic.score),
            "status": topic.status,
            "childCount": len(self._below.get(key, ())),
            "size": topic.size,
            "group": self._groups[self.tree.path(key)[0]],
            "isNew": key in self._new,
        }

    def _tile(self, key: str, *, nested: bool = True) -> Facts:
        below = [self._tile(each, nested=False) for each in self._below.get(key, ())] if nested else []
        return self._row(key) | {"terms": top_terms(self.tree, key, TILE_TERMS), "below": below}

    def _found(self, wanted: Wanted) -> list[Facts]:
        barred = {ROOT_KEY} | reachable(self.tree.subtopics, *wanted.outside)
        matches: list[tuple[bool, tuple[int, int], int, str, str | None]] = []
        for topic in (topic for topic in self.tree.topics if topic.key not in barred):
            terms = top_terms(self.tree, topic.key, TOPIC_TERMS)
            if found := match_rank(wanted.query, [topic.name]):
                matches.append((False, found, -topic.size, topic.key, None))
            elif found := match_rank(wanted.query, terms):
                matches.append((True, found, -topic.size, topic.key, terms[found[1]]))
        return [self._row(key) | {"matched": term} for *_, key, term in sorted(matches)]


def _named(topic: Topic) -> Facts:
    return {"id": TOP if topic.parent is None else topic.key, "name": topic.name}
