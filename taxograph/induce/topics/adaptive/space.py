"""Learns where documents lie: from the encoder, from the corpus's own co-occurrences, and from neighbours."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from taxograph import progress
from taxograph.errors import InputError
from taxograph.induce.topics.adaptive.algebra import centred, neighbours, pca, ridge, smoothed, term_vectors
from taxograph.induce.topics.adaptive.budget import (
    LONG,
    MAX_CLUSTERED,
    MULTILINGUAL,
    SHORT,
    are_short,
    encoding,
    plan,
)
from taxograph.induce.topics.adaptive.encoding import EncoderConfig
from taxograph.induce.topics.adaptive.nouns import noun_terms
from taxograph.induce.topics.adaptive.projection import TextProjection, parts_matrix, tfidf
from taxograph.induce.topics.adaptive.settings import AdaptiveSettings
from taxograph.induce.topics.embeddings import GivenEmbeddings
from taxograph.induce.topics.memory import release_memory
from taxograph.induce.topics.sample import Sample
from taxograph.terms.identification import corpus_language
from taxograph.terms.languages import MIXED, primary
from taxograph.terms.mining import mine_terms
from taxograph.terms.tokens import Tokens, tokenize
from taxograph.terms.vocabulary import Occurrences, Vocabulary
from taxograph.vectors.table import unit

DIMENSIONS = 96  # Of the space in which topics lie.
LSA_DIMENSIONS, JOINT_DIMENSIONS = 64, 128  # Beside an encoder; and before smoothing, with one or without.
LEAF_NEIGHBOURS, PARENT_NEIGHBOURS = 15, 60
LEAF_STEPS, PARENT_STEPS = 3, 8  # Of smoothing. Parents need only the large masses.
DOCUMENTS_PER_NEIGHBOUR = 40  # In a small corpus, a wide neighbourhood would wash the topics out.
DISTILLING_PENALTY = 1
# So many documents calibrate `fit`. A large corpus can spare them, and then needs no cross-validation.
HELD_OUT, ENOUGH_TO_HOLD_OUT = 800, 12_000
# A term must be in two documents past so many tokens and documents, and in three past so many documents.
TWICE_TOKENS, TWICE_DOCUMENTS, THRICE_DOCUMENTS = 10_000, 50, 2000
MAX_STOP_WORDS = 10_000  # Words that are no terms, but features.


@dataclass(frozen=True, eq=False, kw_only=True)
class Space:
    """Rows are the sample's documents, unless said otherwise."""

    texts: list[str]
    language: str
    encoder: EncoderConfig | None  # None also where the encodings were given, and no name can be encoded.
    encodings: np.ndarray  # Of the first documents.
    tokens: Tokens
    terms: int  # The vocabulary may go on with other words.
    is_noun: np.ndarray  # For each word of the vocabulary.
    found: Occurrences
    counts: sparse.csr_array
    features: sparse.csr_array  # tf-idf.
    projection: TextProjection
    trained: int  # The projection was fitted to so many of the first documents.
    points: np.ndarray  # What it makes of each document.
    core: np.ndarray  # The rows to cluster, which have distinct points.
    unsmoothed: np.ndarray  # The first documents, by their own words.
    fine: np.ndarray  # The same, each drawn towards its neighbours.
    coarse: np.ndarray  # The same, drawn on until only the large masses are left.

    def points_without(self, rows: np.ndarray, jobs: int | None) -> np.ndarray:
        """Where these documents would lie, had the projection been fitted to the others alone."""
        others, is_input = np.setdiff1d(np.arange(self.trained), rows), self.projection.dense is not None
        own, inputs = (self.encodings[each] if is_input else None for each in (rows, others))
        projection = self.projection.fitted(self.features[others], inputs, self.fine[others], jobs)
        return projection.apply(self.features[rows], own, [self.texts[row] for row in rows.tolist()])


def learn_space(sample: Sample, settings: AdaptiveSettings, jobs: int | None) -> Space:
    texts = sample.texts
    language = settings.language or corpus_language(texts)
    is_short = are_short(texts)
    budget = MULTILINGUAL if language == MIXED else SHORT if is_short else LONG
    encoder, count, is_input = plan(settings.encoder.chosen(language), sample, budget)
    is_given = isinstance(settings.encoder.model, GivenEmbeddings)
    with encoding(encoder, texts[:count], is_input, jobs) as wait:
        with progress.stage("mining terms"):
            tokens = tokenize(texts)
            vocabulary, found, terms = _terms(tokens, language, bool(encoder and is_short and not is_input))
            counts = found.counts()
            features, idf = _features(counts, vocabulary)
            is_noun = noun_terms(vocabulary, found, terms, primary(language))
            lsa = _lsa(features, encoder is not None, 0 if is_given else budget.lsa_weight)
        encodings = wait()
    release_memory(len(texts))
    with progress.stage("learning the space"):
        if is_given:
            unsmoothed = unit(pca(centred(encodings[:MAX_CLUSTERED]), JOINT_DIMENSIONS))
        else:
            distil = not is_short and not (language == MIXED and is_input)
            unsmoothed = _document_vectors(features, lsa, encodings, budget.lsa_weight, distil, jobs)
        fine, coarse = _smooth(unsmoothed, jobs)
        trained = min(len(fine), len(texts) - HELD_OUT * (len(texts) >= ENOUGH_TO_HOLD_OUT))
        inputs = encodings[:trained] if is_input else None
        blank = TextProjection(vocabulary, idf, np.zeros(0), encoder)
        projection = blank.fitted(features[:trained], inputs, fine[:trained], jobs)
        points = projection.apply(features, encodings, texts)
    return Space(
        texts=texts, language=language, encoder=None if is_given else encoder, encodings=encodings,
        tokens=tokens, terms=terms, is_noun=is_noun, found=found, counts=counts, features=features,
        projection=projection, trained=trained, points=points, core=_distinct(points[: len(fine)]),
        unsmoothed=unsmoothed, fine=fine, coarse=coarse,
    )  # fmt: skip


def _terms(tokens: Tokens, language: str, all_words: bool) -> tuple[Vocabulary, Occurrences, int]:
    """The words that the classifier reads, where they occur, and how many of the first are terms."""
    size = len(tokens.starts) - 1
    min_count = 1 + (len(tokens.ids) > TWICE_TOKENS and size > TWICE_DOCUMENTS) + (size > THRICE_DOCUMENTS)
    vocabulary, found = mine_terms(tokens, language=language, min_count=min_count)
    if not vocabulary:
        raise InputError("The documents share no words; check that the right field holds their text")
    if not all_words:
        return vocabulary, found, len(vocabulary)
    # To stand in for the encoder on "what is your name", the classifier needs the stop words too.
    uses = np.bincount(found.ids)
    others = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses > 1)]
    words = [found.words[n] for n in others[others >= found.terms]]
    extra = [word for word in words if "_" not in word][:MAX_STOP_WORDS]
    wider = Vocabulary([*vocabulary.keys, *extra], [*vocabulary.names, *extra], vocabulary.forms)
    return wider, wider.find(tokens), len(vocabulary)


def _features(counts: sparse.csr_array, vocabulary: Vocabulary) -> tuple[sparse.csr_array, np.ndarray]:
    parts = counts @ parts_matrix(vocabulary.keys)
    frequency = np.bincount(parts.indices, minlength=parts.shape[1])
    idf = np.log((2 + parts.shape[0]) / (1 + frequency)).astype(np.float32)
    return tfidf(parts, idf), idf


def _lsa(features: sparse.csr_array, has_encoder: bool, weight: float) -> np.ndarray:
    """Term vectors from latent semantic analysis; none if they would have no weight."""
    if not has_encoder:
        return term_vectors(features, JOINT_DIMENSIONS)
    return term_vectors(features, LSA_DIMENSIONS) if weight else np.zeros(0)


def _document_vectors(
    features: sparse.csr_array,
    lsa: np.ndarray,
    encodings: np.ndarray,
    lsa_weight: float,
    distil: bool,
    jobs: int | None,
) -> np.ndarray:
    """What the first documents mean to the encoder, beside what their terms mean in this corpus."""
    first = features[: min(MAX_CLUSTERED, len(encodings) if len(encodings) and not distil else MAX_CLUSTERED)]
    if not len(encodings):
        return centred(first @ lsa)
    parts = [centred(encodings)]
    if distil:
        # The encoder read the beginnings of some; distilled into a linear model, it reads the whole of all.
        weights = ridge(features[: len(encodings)], pca(parts[0], DIMENSIONS), DISTILLING_PENALTY, jobs)
        parts = [centred(first @ weights)]
    if lsa_weight:
        parts.append(lsa_weight * centred(first @ lsa))
    return unit(pca(np.hstack(parts), JOINT_DIMENSIONS))


def _smooth(points: np.ndarray, jobs: int | None) -> tuple[np.ndarray, np.ndarray]:
    most = len(points) // DOCUMENTS_PER_NEIGHBOUR
    if most < 2:
        return (unit(points[:, :DIMENSIONS]),) * 2
    nearest = neighbours(points, min(PARENT_NEIGHBOURS, most), jobs)
    fine = unit(pca(smoothed(points, nearest[:, :LEAF_NEIGHBOURS], LEAF_STEPS, jobs), DIMENSIONS))
    return fine, smoothed(fine, nearest, PARENT_STEPS, jobs)


def _distinct(points: np.ndarray) -> np.ndarray:
    """The first row of each point that is not zero."""
    rounded = (unit(points) * 1e4).round().astype(np.int16)
    first = {row.tobytes(): number for number, row in reversed(list(enumerate(rounded))) if row.any()}
    return np.sort(np.array(list(first.values()), int))
