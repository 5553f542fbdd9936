"""What carrying a tree's edits over to a new run needs of the classifiers."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import cycle
from statistics import median

import numpy as np

from taxograph import parallel
from taxograph.errors import ModelError
from taxograph.induce.topics import teaching
from taxograph.induce.topics.adaptive.splitting import graft_split
from taxograph.induce.topics.adaptive.stage import INVERSE_TEMPERATURE
from taxograph.induce.topics.documents import place
from taxograph.induce.topics.exemplars.counterparts import counterparts
from taxograph.induce.topics.exemplars.index import MAX_EXEMPLARS
from taxograph.induce.topics.router import Router
from taxograph.induce.topics.tree import with_documents
from taxograph.model import ROOT_KEY, Corpus, Document, Taxonomy, text_digest
from taxograph.model.graph import adjacency

MIN_COMPARED, PER_TOPIC = 3000, 30  # Documents that are sent down the old tree.
MIN_MEDIAN_FIT = 0.6  # Of the documents that go to an old topic; its own kind has 0.9.
ENOUGH_SHARED = 0.8  # Where the old tree holds this share of the new documents, it has placed them already.


class Transfer:
    """An `edit.topics.routing.Routing`. `corpus` is that of the new run."""

    def __init__(self, corpus: Corpus | None) -> None:
        self.corpus = corpus

    def graft(self, tree: Taxonomy, key: str, artifact: bytes) -> tuple[Taxonomy, Sequence[int]]:
        return graft_split(tree, key, artifact)

    def place(self, tree: Taxonomy, names: set[str]) -> list[Document] | None:
        if self.corpus is None:
            return None
        with parallel.running(None) as runner:
            return place(tree, self.corpus, runner, Router.of(tree), only=names)[0]

    def homes(self, tree: Taxonomy, texts: Sequence[str]) -> list[str] | None:
        return [key for key, _ in _routed(tree, texts)] or None

    def resorted(self, old: Taxonomy, new: Taxonomy) -> list[Document] | None:
        held = {document.digest for document in old.documents} - {None}
        if sum(document.digest in held for document in new.documents) >= ENOUGH_SHARED * len(new.documents):
            return None
        texts = self._sample(new, max(MIN_COMPARED, PER_TOPIC * max(len(old.topics), len(new.topics))))
        homes = dict(zip(texts, _without_strays(_routed(old, list(texts.values()))), strict=False))
        if homes := homes or _by_exemplars(old, new):
            return [d._replace(topic=homes[d.digest]) for d in new.documents if d.digest in homes]
        return _by_typical_documents(old, new) or None

    def successors(self, old: Taxonomy, new: Taxonomy) -> dict[str, list[str]]:
        found = counterparts(old, new, MAX_EXEMPLARS)
        return adjacency((each.nearest[0][0], each.digest) for each in found if each.is_familiar)

    def restore(self, tree: Taxonomy, key: str, digests: Collection[str]) -> Taxonomy:
        if not tree.artifacts or Router.of(tree).index is None:
            return tree
        sources = {document.topic for document in tree.documents if document.digest in digests}
        try:
            tree = self.teach(tree, key, (), None, list(digests))
            placed = self.place(tree, {d.name for d in tree.documents if d.topic in sources}) or ()
        except ModelError:
            return tree
        taken = {document.digest: document.score for document in placed if document.topic == key}
        documents = [
            d._replace(topic=key, score=taken[d.digest]) if d.digest in taken else d for d in tree.documents
        ]
        return with_documents(tree, documents)

    def _sample(self, new: Taxonomy, count: int) -> dict[str, str]:
        """Texts by digest. The lowest digests are a fair sample, in whatever order the corpus is."""
        wanted = set(sorted({document.digest for document in new.documents if document.digest})[:count])
        return {digest: r.text for r in self.corpus or () if (digest := text_digest(r.text)) in wanted}

    def teach(
        self,
        tree: Taxonomy,
        key: str,
        examples: Sequence[str],
        description: str | None,
        digests: Sequence[str],
    ) -> Taxonomy:
        wanted, router = set(digests), Router.of(tree)
        rows = [row for row, document in enumerate(tree.documents) if document.digest in wanted]
        if rows:
            tree = teaching.moved(tree, router, key, rows, teaching.texts_of(tree, rows, self.corpus))
        if len(rows) < max(len(wanted), 1) and (examples or description):
            return teaching.taught(tree, router, key, examples, description)
        return tree


def _routed(tree: Taxonomy, texts: Sequence[str]) -> list[tuple[str, float]]:
    """Each text's topic and fit; nothing if the tree cannot classify."""
    if not (tree.artifacts and texts):
        return []
    router, found = Router.of(tree), list[tuple[str, float]]()
    with suppress(ModelError):  # The caller's own encoder, or a folder that is gone.
        for routed in router.in_shards(texts, compare=True):
            keys = (tree.topics[number].key for number in router.topics(routed)[0].tolist())
            found += zip(keys, router.fit(routed).tolist(), strict=True)
    return found


def _without_strays(routed: list[tuple[str, float]]) -> list[str]:
    """Every document goes somewhere. A topic that gets mostly misfits has met another subject."""
    fits = adjacency(routed)
    strays = {key for key, each in fits.items() if median(each) < MIN_MEDIAN_FIT}
    return [ROOT_KEY if key in strays else key for key, _ in routed]


def _by_exemplars(old: Taxonomy, new: Taxonomy) -> dict[str, str]:
    """Without the corpus: by digest, the topic of the nearest old documents to each new exemplar."""
    topic, routed = {document.digest: document.topic for document in old.documents}, []
    for each in (found := counterparts(old, new, MIN_COMPARED)):
        votes: Counter[str] = Counter()
        for digest, cosine in each.nearest:
            votes[topic.get(digest, ROOT_KEY)] += np.exp(INVERSE_TEMPERATURE * cosine)
        routed.append((votes.most_common(1)[0][0], float(each.is_familiar)))
    return dict(zip((each.digest for each in found), _without_strays(routed), strict=True))


def _by_typical_documents(old: Taxonomy, new: Taxonomy) -> list[Document]:
    """The last resort: a topic's excerpts stand for all of its documents."""
    typical = [document for document in new.documents if document.excerpt]
    routed = _routed(old, [document.excerpt or "" for document in typical])
    listed = adjacency((document.topic, home) for document, (home, _) in zip(typical, routed, strict=False))
    turns = {key: cycle(each) for key, each in listed.items()}
    return [d._replace(topic=next(turns[d.topic])) for d in new.documents if d.topic in turns]
