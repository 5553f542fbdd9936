"""The built-in parent scorer."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from taxograph import progress
from taxograph.errors import ModelError, warn
from taxograph.induce.hypernyms.cognates import as_english
from taxograph.induce.hypernyms.phrases import Phrase, lemmas
from taxograph.induce.hypernyms.protocol import ScoringRequest
from taxograph.induce.hypernyms.ranked import RankedParents
from taxograph.induce.hypernyms.ranker.bi_encoder import MAX_TERMS, MIN_TERMS, load_bi_encoder
from taxograph.induce.hypernyms.ranker.bi_encoder_features import BiEncoderFeatures
from taxograph.induce.hypernyms.ranker.context import FeatureContext
from taxograph.induce.hypernyms.ranker.definition_features import definition_features
from taxograph.induce.hypernyms.ranker.embeddings import LONG_LIST, ListEmbeddings
from taxograph.induce.hypernyms.ranker.evidence import EdgeEvidence
from taxograph.induce.hypernyms.ranker.known_edges import edge_matrix, rank_with_known
from taxograph.induce.hypernyms.ranker.lexical import LexicalFeatures
from taxograph.induce.hypernyms.ranker.neighbours import Mapper, blocks, threaded
from taxograph.induce.hypernyms.ranker.pair_features import pair_table
from taxograph.induce.hypernyms.ranker.projection import ParentProjection
from taxograph.induce.hypernyms.ranker.rounds import ScoredShortlist, rank, second_round
from taxograph.induce.hypernyms.ranker.sparse import Matrix
from taxograph.induce.hypernyms.ranker.string_features import string_features
from taxograph.induce.hypernyms.ranker.weights import PROBE, Networks, load_bi_encoder_networks, load_weights
from taxograph.induce.hypernyms.ranker.wordnet_features import wordnet_features
from taxograph.parallel import cores
from taxograph.vectors.encoder import TextEncoder, default_encoder, load_encoder
from taxograph.vectors.hub import DEFAULT_ENCODER
from taxograph.vectors.protocol import Encoder

SOURCE = "ranker"


class FirstRound(NamedTuple):
    """The slow part, which no verdict changes."""

    context: FeatureContext
    ranking: ScoredShortlist
    networks: Networks


class Ranker:
    """A `ParentScorer` that shortlists parents, and scores them with small networks."""

    def __init__(
        self,
        encoder: str | Encoder | None,
        language: str,
        jobs: int | None = None,
        *,
        keep_vectors: bool = False,
    ) -> None:
        """A caller who names an `encoder` gets no other."""
        self.encoder, self.is_default = load_encoder(encoder or default_encoder(language)), not encoder
        self.jobs, self.keep_vectors = jobs, keep_vectors
        self.vectors: np.ndarray | None = None  # If kept: the encoder's own, of the last request's terms.

    def score(self, request: ScoringRequest) -> RankedParents:
        self.vectors = None
        first = self.first_round(request)
        ranked = self.second_round(request, first)
        # Restored only now, when the second round has freed its memory.
        if (
            self.keep_vectors
            and self.vectors is None
            and (request.language == "en" or not first.context.projection)
        ):
            space = first.context.embeddings
            self.vectors = np.empty(space.centred.shape, np.float16)
            for rows in blocks(len(self.vectors)):
                self.vectors[rows] = space.vectors(rows)
        return ranked

    def first_round(self, request: ScoringRequest) -> FirstRound:
        english = as_english(request.phrases, request.language)
        # One thread inside each product keeps sums in the same order, whatever `jobs` is.
        with threadpool_limits(1), ThreadPoolExecutor(1) as pool:
            lexical = pool.submit(_lexical_features, request, english)
            vectors, projection = self._encode(request.phrases, english)
            mapper = threaded(cores(self.jobs), trim=len(vectors) > LONG_LIST)
            bi_encoder = self._bi_encoder_features(request, mapper)
            networks = load_bi_encoder_networks() if bi_encoder else load_weights().networks
            with progress.stage("features"):
                space = ListEmbeddings(vectors, request.eligible, mapper)
                context = FeatureContext(
                    lexical.result(),
                    space,
                    projection,
                    request.root,
                    request.language == "en",
                    _stated(request),
                    bi_encoder,
                )
                return FirstRound(context, rank(context, pair_table(context), networks.first), networks)

    def _bi_encoder_features(self, request: ScoringRequest, mapper: Mapper) -> BiEncoderFeatures | None:
        fits = request.eligible >= MIN_TERMS and len(request.phrases) <= MAX_TERMS
        if not (self.is_default and request.language == "en" and fits):
            return None
        try:
            model = load_bi_encoder()
        except ModelError as error:
            cause = str(error).partition("; ")[0]
            warn(f"{cause}, so parents are ranked less well; to skip it, give --encoder {DEFAULT_ENCODER}")
            return None
        vectors = model.encode([phrase.text for phrase in request.phrases], self.jobs)
        return BiEncoderFeatures(model.pairs(vectors, request.eligible, mapper))

    def _encode(
        self, phrases: Sequence[Phrase], english: Sequence[Phrase]
    ) -> tuple[np.ndarray, ParentProjection | None]:
        def encode(encoder: TextEncoder, terms: Sequence[Phrase]) -> np.ndarray:
            return encoder.encode([phrase.text for phrase in terms], jobs=self.jobs)

        weights = load_weights()
        default, multilingual = weights.recognises(self.encoder.encode([PROBE], jobs=1)[0])
        vectors = encode(self.encoder, english if default else phrases)
        if multilingual:
            self.vectors = vectors.astype(np.float16) if self.keep_vectors else None
            vectors = weights.space_map.blend(vectors, encode(load_encoder(), english))
        return vectors, weights.projection if default or multilingual else None

    def second_round(self, request: ScoringRequest, first: FirstRound) -> RankedParents:
        context, networks = first.context, first.networks
        with threadpool_limits(1), progress.stage("ranking"):
            rejected = edge_matrix(request.rejected, context.size)
            prior = first.ranking.without(rejected).matrix()
            if request.known or context.eligible < context.size:
                ranking = rank_with_known(
                    context, prior, edge_matrix(request.known, context.size), networks.guided
                )
            else:
                ranking = second_round(context, prior, networks.second)
            return _best_first(context, ranking.without(rejected), request)


def _lexical_features(request: ScoringRequest, english: Sequence[Phrase]) -> LexicalFeatures:
    defined = dict(
        zip(request.definitions, lemmas(request.definitions.values(), request.language), strict=True)
    )
    return (
        string_features(english) | wordnet_features(english) | definition_features(request.phrases, defined)
    )


def _stated(request: ScoringRequest) -> Matrix | None:
    if not request.stated:
        return None
    size, ends = len(request.terms), tuple(zip(*request.stated, strict=True))
    return Matrix((list(request.stated.values()), ends), shape=(size, size), dtype=np.float32)


def _best_first(context: FeatureContext, ranking: ScoredShortlist, request: ScoringRequest) -> RankedParents:
    order = np.argsort(-ranking.probabilities, axis=1, kind="stable")
    parents, scores = (np.take_along_axis(a, order, 1) for a in (ranking.shortlist, ranking.probabilities))
    evidence = EdgeEvidence(context, request.terms, parents, scores, request.known)
    return RankedParents(request.children, parents, scores, lambda *pair: (SOURCE, None, evidence(*pair)))
