"""Learns where documents lie: from the encoder, from the corpus's own co-occurrences, and from neighbours."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxograph import progress
from taxograph.errors import InputError
from taxograph.induce.topics.adaptive.algebra import (
    centred,
    least_squares,
    neighbours,
    pca,
    ridge,
    smoothed,
    term_vectors,
)
from taxograph.induce.topics.adaptive.projection import (
    CUSTOM_ENCODER,
    EncoderConfig,
    Projection,
    parts_matrix,
    tfidf,
)
from taxograph.induce.topics.adaptive.settings import NO_ENCODER, AdaptiveSettings
from taxograph.induce.topics.sample import Sample
from taxograph.terms.languages import detect_language, primary
from taxograph.terms.mining import mine_terms
from taxograph.terms.tokens import tokenize
from taxograph.terms.vocabulary import Occurrences, Vocabulary
from taxograph.vectors.encoder import DEFAULT_ENCODER
from taxograph.vectors.protocol import Encoder
from taxograph.vectors.table import unit


class TokenBudget(NamedTuple):
    """What the encoder reads, in tokens, however large the corpus."""

    whole: int  # A corpus this small is read in full, and the encoder is an input of the classifier.
    distilled: int  # Of a larger one it reads this much, and is distilled into a linear model of the terms.
    lsa_weight: float  # Of the corpus's own LSA vectors beside the encoder's.


SHORT = TokenBudget(whole=120_000, distilled=300_000, lsa_weight=0.25)  # Short texts share few terms.
LONG = TokenBudget(whole=50_000, distilled=160_000, lsa_weight=0.55)
SHORT_TEXT = 180  # Characters in the median document.
PREFIX_TOKENS = 32, 56  # In distilling, the beginnings of many documents teach more than all of a few.
LENGTH_SAMPLE = 300  # Texts from which the mean number of tokens is estimated.
MAX_CLUSTERED = 24_000  # Documents; finding their neighbours is quadratic.
DIMENSIONS = 96  # Of the space in which topics lie.
LSA_DIMENSIONS, JOINT_DIMENSIONS = 64, 128  # Beside an encoder; and before smoothing, with one or without.
LEAF_NEIGHBOURS, PARENT_NEIGHBOURS = 15, 60
LEAF_STEPS, PARENT_STEPS = 3, 8  # Of smoothing. Parents need only the large masses.
DOCUMENTS_PER_NEIGHBOUR = 40  # In a small corpus, a wide neighbourhood would wash the topics out.
RIDGE_PENALTY, DISTILLING_PENALTY = 0.5, 1  # Distilling has fewer examples.
# A term must be in two documents past so many tokens and documents, and in three past so many documents.
TWICE_TOKENS, TWICE_DOCUMENTS, THRICE_DOCUMENTS = 10_000, 50, 2000
MAX_STOP_WORDS = 10_000  # Words that are no terms, but features.


@dataclass(frozen=True, eq=False)
class Space:
    """Rows are the sample's documents, unless said otherwise."""

    texts: list[str]
    language: str
    encoder: EncoderConfig | None
    encodings: np.ndarray  # Of the first documents.
    terms: int  # The vocabulary may go on with other words.
    found: Occurrences
    counts: sparse.csr_array
    projection: Projection
    points: np.ndarray  # What the projection makes of each document.
    core: np.ndarray  # The rows to cluster, which have distinct points.
    unsmoothed: np.ndarray  # The first documents, by their own words.
    fine: np.ndarray  # The same, each drawn towards its neighbours.
    coarse: np.ndarray  # The same, drawn on until only the large masses are left.


def learn_space(sample: Sample, settings: AdaptiveSettings, jobs: int | None) -> Space:
    texts = sample.texts
    language = settings.language or detect_language(tokenize(text[:1000] for text in texts[:1000]))
    budget = SHORT if np.median([len(text) for text in texts]) <= SHORT_TEXT else LONG
    encoder, encodings, in_classifier = (
        _encoder(settings.encoder, language),
        np.zeros((0, 1), np.float32),
        False,
    )
    if encoder:
        encoder, count, in_classifier = _budgeted(encoder, sample, budget)
        encodings = encoder.encode(texts[:count], jobs, exact=in_classifier)
    with progress.stage("mining terms"):
        vocabulary, found, terms = _terms(
            texts, language, all_words=bool(encoder) and budget is SHORT and not in_classifier
        )
        counts = found.counts()
        features = counts @ parts_matrix(vocabulary.keys)
        frequency = np.bincount(features.indices, minlength=features.shape[1])
        idf = np.log((2 + len(texts)) / (1 + frequency)).astype(np.float32)
        matrix = tfidf(features, idf)
    with progress.stage("learning the space"):
        unsmoothed = _document_vectors(matrix, encodings, budget, jobs)
        fine, coarse = _smooth(unsmoothed, jobs)
        dense, rest = None, fine
        if in_classifier:
            inputs = np.column_stack([encodings[: len(fine)], np.ones(len(fine), np.float32)])
            dense = least_squares(inputs, fine, RIDGE_PENALTY)
            rest = fine - inputs @ dense
        weights = ridge(matrix[: len(fine)], rest, RIDGE_PENALTY, jobs).astype(np.float16)
        projection = Projection(vocabulary, idf, weights, encoder, dense)
        points = projection.apply(matrix, encodings, texts)
    distinct = np.sort(np.unique(unit(points[: len(fine)]).round(4) + 0, axis=0, return_index=True)[1])
    core = distinct[points[distinct].any(axis=1)]
    return Space(
        texts,
        language,
        encoder,
        encodings,
        terms,
        found,
        counts,
        projection,
        points,
        core,
        unsmoothed,
        fine,
        coarse,
    )


def _terms(texts: list[str], language: str, *, all_words: bool) -> tuple[Vocabulary, Occurrences, int]:
    """The words that the classifier reads, where they occur, and how many of the first are terms."""
    tokens = tokenize(texts)
    is_large = len(tokens.ids) > TWICE_TOKENS and len(texts) > TWICE_DOCUMENTS
    min_count = 1 + is_large + (len(texts) > THRICE_DOCUMENTS)
    vocabulary, found = mine_terms(tokens, language=language, min_count=min_count)
    if not vocabulary:
        raise InputError("The documents share no words; check that the right field holds their text")
    if not all_words:
        return vocabulary, found, len(vocabulary)
    # To stand in for the encoder on "what is your name", the classifier needs the stop words too.
    uses = np.bincount(found.ids)
    others = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses > 1)]
    extra = [found.words[n] for n in others[others >= found.terms] if "_" not in found.words[n]][
        :MAX_STOP_WORDS
    ]
    wider = Vocabulary([*vocabulary.keys, *extra], [*vocabulary.names, *extra], vocabulary.forms)
    return wider, wider.find(tokens), len(vocabulary)


def _encoder(encoder: str | Encoder | None, language: str) -> EncoderConfig | None:
    if not isinstance(encoder, str | None):
        return EncoderConfig(CUSTOM_ENCODER, quantized=False, model=encoder)
    if encoder == NO_ENCODER or (encoder is None and primary(language) != "en"):
        return None
    if encoder is None or encoder == DEFAULT_ENCODER:
        return EncoderConfig(DEFAULT_ENCODER, quantized=True)
    return EncoderConfig(str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder, quantized=False)


def _budgeted(encoder: EncoderConfig, sample: Sample, budget: TokenBudget) -> tuple[EncoderConfig, int, bool]:
    """How much of each text to read, of how many, and whether that is all of the corpus."""
    size, starts = len(sample.texts), list(map(encoder.start, sample.texts[:LENGTH_SAMPLE]))
    lengths = np.array(encoder.load().count_tokens(starts, encoder.tokens))
    if sample.is_whole and size * lengths.mean() <= budget.whole and size <= MAX_CLUSTERED:
        return encoder, size, True
    limit = int(np.clip(budget.distilled // size, *PREFIX_TOKENS))
    count = int(budget.distilled / lengths.clip(max=limit).mean())
    # Nearly all is worth rounding up, so that no document is left out of the clustering.
    return replace(encoder, tokens=limit), min(MAX_CLUSTERED, size if count >= 0.9 * size else count), False


def _document_vectors(
    matrix: sparse.csr_array, encodings: np.ndarray, budget: TokenBudget, jobs: int | None
) -> np.ndarray:
    """What the first documents mean to the encoder, beside what their terms mean in this corpus."""
    size = min(MAX_CLUSTERED, len(encodings) if budget is SHORT and len(encodings) else matrix.shape[0])
    lsa = centred(
        matrix[:size] @ term_vectors(matrix, LSA_DIMENSIONS if len(encodings) else JOINT_DIMENSIONS)
    )
    if not len(encodings):
        return lsa
    semantic = centred(encodings)
    if budget is LONG:
        # The encoder read the beginnings of some; distilled into a linear model, it reads the whole of all.
        semantic = centred(
            matrix[:size]
            @ ridge(matrix[: len(semantic)], pca(semantic, DIMENSIONS), DISTILLING_PENALTY, jobs)
        )
    return unit(pca(np.hstack([semantic, budget.lsa_weight * lsa]), JOINT_DIMENSIONS))


def _smooth(points: np.ndarray, jobs: int | None) -> tuple[np.ndarray, np.ndarray]:
    near, far = (
        min(LEAF_NEIGHBOURS, len(points) // DOCUMENTS_PER_NEIGHBOUR),
        min(PARENT_NEIGHBOURS, len(points) // DOCUMENTS_PER_NEIGHBOUR),
    )
    if near < 2:
        return (unit(points[:, :DIMENSIONS]),) * 2
    nearest = neighbours(points, far, jobs)
    fine = unit(pca(smoothed(points, nearest[:, :near], LEAF_STEPS), DIMENSIONS))
    return fine, smoothed(fine, nearest, PARENT_STEPS)
