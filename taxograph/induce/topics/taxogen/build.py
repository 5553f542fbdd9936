"""From a corpus to a taxonomy: terms, global vectors, the recursion, labels."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from taxograph import progress
from taxograph.errors import InputError, plural, warn
from taxograph.induce.topics.sample import MAX_CHARACTERS
from taxograph.induce.topics.taxogen import hyponyms, lexicon
from taxograph.induce.topics.taxogen.clustering import check_memory
from taxograph.induce.topics.taxogen.embedding import embedder
from taxograph.induce.topics.taxogen.index import Index
from taxograph.induce.topics.taxogen.labels import CorpusStatistics
from taxograph.induce.topics.taxogen.naming import RankedTerms, rank_terms, swap_labels
from taxograph.induce.topics.taxogen.recursion import TermNode, grow
from taxograph.induce.topics.taxogen.routing import TermRouter
from taxograph.induce.topics.taxogen.settings import TaxogenSettings
from taxograph.induce.topics.tree import TopicNode, to_taxonomy
from taxograph.model import Corpus, Edge, Provenance, Taxonomy, Term, tidy
from taxograph.parallel import Runner
from taxograph.terms.identification import SAMPLE_TEXTS, corpus_language
from taxograph.terms.tokens import tokenize
from taxograph.terms.vocabulary import Occurrences, Vocabulary
from taxograph.vectors.geometry import davies_bouldin
from taxograph.vectors.table import unit

COLLAPSED = 0.9  # The mean cosine to the common direction at which training has not told terms apart.


def induce_taxogen(
    corpus: Corpus, settings: TaxogenSettings, runner: Runner, jobs: int | None = None
) -> Taxonomy:
    """The tree without its documents, which its router places."""
    with progress.stage("terms"):
        tokens = tokenize(record.text[:MAX_CHARACTERS] for record in corpus)
        language = settings.language or corpus_language(tokens.texts(SAMPLE_TEXTS))
        vocabulary, text = lexicon.choose_terms(tokens, language, settings)
        del tokens
    _check_size(text, settings)
    with progress.stage("global vectors"), threadpool_limits(1):
        index = Index.of(text, _global_vectors(text, vocabulary, settings, jobs))
    tree = grow(index, _clustered_terms(index, settings), settings, runner)
    _check_depth(tree, settings)
    _check_vectors(tree)
    with progress.stage("hearst pairs"):
        edges = hyponyms.hearst_edges(corpus, vocabulary, language, runner)
    params = settings.params()
    with progress.stage("labels"), threadpool_limits(1):
        nouns = np.array([lexicon.is_noun_phrase(name, language) for name in vocabulary.names])
        words = np.array([name.count(" ") + 1 for name in vocabulary.names])
        classifier = _classifier(edges, index, settings, params)
        rankings = rank_terms(tree, CorpusStatistics(index, nouns, words, classifier), settings)
        if settings.swap_labels:
            rankings = swap_labels(tree, rankings, index.vectors)
        taxonomy, router = _taxonomy(tree, rankings, vocabulary, index), _router(tree, vocabulary)
    provenance = Provenance(method="taxogen", params=params, language=language)
    return replace(taxonomy, candidates=tuple(edges), artifacts=router.artifacts(), provenance=provenance)


def _check_size(text: Occurrences, settings: TaxogenSettings) -> None:
    met = len(np.unique(text.ids[text.ids < text.terms]))
    if met < settings.min_terms:
        remedy = "lower --min-count" if settings.terms is None else "a list whose terms they hold"
        raise InputError(
            f"These {len(text.lengths):,} documents hold {met:,} terms, and a split needs "
            f"{settings.min_terms:,} (--min-terms); give more documents, or {remedy}"
        )
    check_memory(settings.clustering, met)


def _check_depth(tree: list[TermNode], settings: TaxogenSettings) -> None:
    if len(tree) == 1:
        raise InputError(
            f"These {len(tree[0].cluster.documents):,} documents do not split by TaxoGen's rules; "
            "give more of them, lower --threshold or --branches, or use --method adaptive"
        )
    if tree[-1].depth < settings.depth:
        progress.note(f"The tree ends at level {tree[-1].depth}: no topic there was large enough to split")


def _check_vectors(tree: list[TermNode]) -> None:
    spaces = [np.vstack([tree[n].cluster.vectors for n in node.children]) for node in tree if node.children]
    if poor := sum(np.linalg.norm(unit(vectors).mean(axis=0)) > COLLAPSED for vectors in spaces):
        warn(
            f"At {poor} of {len(spaces)} splits the terms' vectors are nearly parallel, so those topics "
            "are poor; give more text or --epochs, or use --vectors ppmi"
        )


def _global_vectors(
    text: Occurrences, vocabulary: Vocabulary, settings: TaxogenSettings, jobs: int | None
) -> np.ndarray:
    if settings.word_vectors is None:
        return embedder(settings, jobs)(text, np.arange(text.terms), settings.seed)
    vectors = settings.word_vectors.for_terms(vocabulary.names)
    if (known := np.count_nonzero(vectors.any(axis=1))) < settings.min_terms:
        raise InputError(
            f"The word vectors know {known:,} of the {text.terms:,} terms; give some that fit the text"
        )
    return vectors


def _clustered_terms(index: Index, settings: TaxogenSettings) -> np.ndarray:
    """All others stay at the root."""
    usable = index.vectors.any(axis=1) & (index.df > 0)
    if not usable.all():
        progress.note(
            f"{np.count_nonzero(~usable):,} terms have no vector or no document, and stay at the root"
        )
    if settings.domain_filter:
        outside = usable & ~lexicon.in_domain(index.counts[:, : index.text.terms])
        progress.note(f"Kept {plural(int(outside.sum()), 'term')} of no subject at the root")
        usable &= ~outside
    return np.flatnonzero(usable)


def _classifier(
    edges: list[Edge], index: Index, settings: TaxogenSettings, params: dict[str, Any]
) -> hyponyms.Classifier | None:
    """Trained only if the labels need it. Its accuracy goes into `params`."""
    if settings.labels not in ("hyp", "hyp-incl"):
        return None
    triples = hyponyms.examples(edges, index.vectors, settings.seed)
    if len(triples) < hyponyms.MIN_PAIRS:
        warn(
            f"The corpus states {len(triples)} usable Hearst pairs and the hypernym classifier needs "
            f"{hyponyms.MIN_PAIRS}, so the labels are ranked without it"
        )
        return None
    trained = hyponyms.train_classifier(triples, index.vectors, settings.seed)
    params["classifier"] = {
        "pairs": trained.pairs,
        "held_out": trained.held_out,
        "accuracy": trained.accuracy,
    }
    progress.note(
        f"Hypernym classifier: {trained.pairs:,} Hearst pairs; accuracy {trained.accuracy:.3f} on "
        f"{trained.held_out:,} held-out examples, where always saying no gets 0.667"
    )
    return trained


def _taxonomy(
    tree: list[TermNode], rankings: list[RankedTerms], vocabulary: Vocabulary, index: Index
) -> Taxonomy:
    homes = np.zeros(len(vocabulary), dtype=int)
    for number, branch in enumerate(tree):
        homes[branch.cluster.terms] = number
    centres = unit(np.array([unit(index.vectors[branch.cluster.terms]).sum(axis=0) for branch in tree]))
    nodes = [
        TopicNode(
            clusters=(0,),
            terms=[(term, index.df[term] / index.df.max()) for term in np.flatnonzero(homes == 0).tolist()],
        )
    ]
    for number, (branch, ranking) in enumerate(zip(tree[1:], rankings[1:], strict=True), 1):
        node = TopicNode(
            name=vocabulary.names[ranking.terms[0]],
            clusters=(number,),
            score=max(0.0, float(centres[number] @ centres[branch.parent])) if branch.parent else None,
        )
        for term, score in zip(*ranking, strict=True):
            (node.terms if homes[term] == number else node.borrowed).append((term, score))
        nodes.append(node)
        nodes[branch.parent].children.append(node)
    for node in nodes:
        node.children.sort(key=lambda child: -len(tree[child.clusters[0]].cluster.documents))
    names = enumerate(vocabulary.names)
    return to_taxonomy(
        nodes[0], (Term(term, tidy(name), frequency=int(index.df[term])) for term, name in names)
    )


def _router(tree: list[TermNode], vocabulary: Vocabulary) -> TermRouter:
    clusters = [branch.cluster for branch in tree]
    starts = np.cumsum([0, *(len(cluster.terms) for cluster in clusters)])
    weights, terms = np.concatenate([c.idf for c in clusters]), np.concatenate([c.terms for c in clusters])
    idf = sparse.csr_array((weights, terms, starts), shape=(len(tree), len(vocabulary)))
    idf.eliminate_zeros()
    splits = ([clusters[child].vectors for child in branch.children] for branch in tree)
    indices = np.array([davies_bouldin(groups) if groups else np.nan for groups in splits])
    return TermRouter(vocabulary, np.array([branch.parent for branch in tree]), idf, indices)
