"""The built-in parent scorer."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from taxograph import progress
from taxograph.induce.hypernyms.cognates import anglicise
from taxograph.induce.hypernyms.phrases import Phrase, split_compounds
from taxograph.induce.hypernyms.protocol import ScoringRequest
from taxograph.induce.hypernyms.ranked import RankedParents
from taxograph.induce.hypernyms.ranker.context import FeatureContext
from taxograph.induce.hypernyms.ranker.evidence import Evidence
from taxograph.induce.hypernyms.ranker.lexical import LexicalFeatures
from taxograph.induce.hypernyms.ranker.placing import place
from taxograph.induce.hypernyms.ranker.rounds import Ranking, two_rounds
from taxograph.induce.hypernyms.ranker.sparse import Matrix
from taxograph.induce.hypernyms.ranker.string_features import string_features
from taxograph.induce.hypernyms.ranker.weights import Weights, load_weights, trained_with
from taxograph.induce.hypernyms.ranker.wordnet_features import wordnet_features
from taxograph.parallel import cores
from taxograph.vectors.encoder import TextEncoder

SOURCE = "ranker"


class Ranker:
    """A `ParentScorer` that shortlists parents, and scores them with small networks."""

    def __init__(self, encoder: TextEncoder, jobs: int | None = None) -> None:
        self.encoder, self.jobs = encoder, jobs

    def score(self, request: ScoringRequest) -> RankedParents:
        with self._prepared(request) as (weights, context), progress.stage("ranking"):
            if request.eligible < len(request.terms):
                ranking = place(context, request.known, weights.first, weights.placing)
            elif request.root is None:
                context = replace(context, forest=True)
                ranking = two_rounds(context, weights.forest_first, weights.forest_second)
            else:
                ranking = two_rounds(context, weights.first, weights.second)
            return _best_first(context, ranking, request)

    @contextmanager
    def _prepared(self, request: ScoringRequest) -> Iterator[tuple[Weights, FeatureContext]]:
        """The weights that fit, and the features, whose threads last as long as the block."""
        default, english = trained_with(self.encoder), as_english(request.phrases, request.language)
        weights = load_weights("english" if default and request.language == "en" else "general")
        # One thread inside each product keeps sums in the same order, whatever `jobs` is.
        with threadpool_limits(1), ThreadPoolExecutor(cores(self.jobs)) as pool:
            lexical = pool.submit(_lexical_features, english)
            texts = [phrase.text for phrase in (english if default else request.phrases)]
            vectors = self.encoder.encode(texts, jobs=self.jobs)
            with progress.stage("features"):
                context = FeatureContext.of(
                    lexical.result(), vectors, weights.projection, request.root, request.eligible, pool.map
                )
            yield weights, replace(context, stated=_stated(request))


def as_english(phrases: Sequence[Phrase], language: str) -> Sequence[Phrase]:
    """With English cognates in place of other languages' words, so that WordNet can be looked up."""
    if language == "en":
        return phrases
    return anglicise(split_compounds(phrases) if language == "nl" else phrases)


def _lexical_features(phrases: Sequence[Phrase]) -> LexicalFeatures:
    return string_features(phrases) | wordnet_features(phrases)


def _stated(request: ScoringRequest) -> Matrix | None:
    if not request.stated:
        return None
    size, ends = len(request.terms), tuple(zip(*request.stated, strict=True))
    return Matrix((list(request.stated.values()), ends), shape=(size, size), dtype=np.float32)


def _best_first(context: FeatureContext, ranking: Ranking, request: ScoringRequest) -> RankedParents:
    order = np.argsort(-ranking.probabilities, axis=1, kind="stable")
    parents, scores = (np.take_along_axis(each, order, 1) for each in ranking)
    evidence = Evidence(context, request.terms, parents)
    return RankedParents(request.children, parents, scores, lambda *pair: (SOURCE, None, evidence(*pair)))
