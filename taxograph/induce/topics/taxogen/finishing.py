"""A TaxoGen tree gets its documents and its exemplar index."""

from dataclasses import replace

import numpy as np

from taxograph.induce.topics.documents import place_corpus
from taxograph.induce.topics.exemplars.fitting import index_of_words
from taxograph.induce.topics.exemplars.index import ARTIFACT
from taxograph.induce.topics.router import Router
from taxograph.induce.topics.sample import draw_sample
from taxograph.model import Corpus, Taxonomy
from taxograph.parallel import Runner

EXEMPLARS = 5000


def finished(tree: Taxonomy, corpus: Corpus, runner: Runner, jobs: int | None, *, excerpts: bool) -> Taxonomy:
    if not excerpts:
        provenance = replace(tree.provenance, params={**tree.provenance.params, "excerpts": False})
        candidates = tuple(edge._replace(evidence=()) for edge in tree.candidates)
        tree = replace(tree, provenance=provenance, candidates=candidates)
    router, texts = Router.of(tree, jobs), draw_sample(corpus, runner).texts[:EXEMPLARS]
    leaves = np.concatenate([routed.clusters for routed in router.in_shards(texts)])
    tree = place_corpus(tree, corpus, runner, router)
    return replace(tree, artifacts={**tree.artifacts, ARTIFACT: index_of_words(texts, leaves).artifact()})
