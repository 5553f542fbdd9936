"""What carrying a tree's edits over to a new run needs of the classifiers."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from taxograph import parallel
from taxograph.errors import ModelError
from taxograph.induce.topics import teaching
from taxograph.induce.topics.adaptive.splitting import graft_split
from taxograph.induce.topics.documents import place
from taxograph.induce.topics.router import Router
from taxograph.model import Corpus, Document, Taxonomy, text_digest

MIN_COMPARED, PER_TOPIC = 3000, 30  # Documents that are sent down the old tree.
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
        if not (tree.artifacts and texts):
            return None
        router = Router.of(tree)
        try:
            topics = np.concatenate([router.topics(routed)[0] for routed in router.in_shards(texts)])
        except ModelError:  # The caller's own encoder, or a folder that is gone.
            return None
        return [tree.topics[number].key for number in topics.tolist()]

    def resorted(self, old: Taxonomy, new: Taxonomy) -> list[Document] | None:
        held = {document.digest for document in old.documents} - {None}
        if sum(document.digest in held for document in new.documents) >= ENOUGH_SHARED * len(new.documents):
            return None
        if texts := self._sample(new, max(MIN_COMPARED, PER_TOPIC * max(len(old.topics), len(new.topics)))):
            homes = dict(zip(texts, self.homes(old, list(texts.values())) or (), strict=False))
            return [d._replace(topic=homes[d.digest]) for d in new.documents if d.digest in homes] or None
        # Without the corpus, a topic's typical documents stand for all of its documents.
        typical = [document for document in new.documents if document.excerpt]
        listed: dict[str, list[str]] = {}
        found = self.homes(old, [document.excerpt or "" for document in typical])
        for document, home in zip(typical, found or (), strict=False):
            listed.setdefault(document.topic, []).append(home)
        turns = {key: cycle(each) for key, each in listed.items()}
        return [d._replace(topic=next(turns[d.topic])) for d in new.documents if d.topic in turns] or None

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
