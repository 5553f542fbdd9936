"""A term list with its features and its answers, as the networks learn from it."""

import random
from collections.abc import Callable, Sequence

import numpy as np

from scripts.hierarchies import MASKED_WORDNET
from scripts.term_lists import TermList
from taxograph.induce.hypernyms.cognates import as_english
from taxograph.induce.hypernyms.concepts import gather
from taxograph.induce.hypernyms.phrases import Phrase, lemmas
from taxograph.induce.hypernyms.ranker.bi_encoder import BiEncoder
from taxograph.induce.hypernyms.ranker.bi_encoder_features import BiEncoderFeatures
from taxograph.induce.hypernyms.ranker.context import FeatureContext
from taxograph.induce.hypernyms.ranker.definition_features import definition_features
from taxograph.induce.hypernyms.ranker.embeddings import ListEmbeddings
from taxograph.induce.hypernyms.ranker.network import TrainingExamples
from taxograph.induce.hypernyms.ranker.projection import ParentProjection
from taxograph.induce.hypernyms.ranker.string_features import string_features
from taxograph.induce.hypernyms.ranker.table import FeatureTable
from taxograph.induce.hypernyms.ranker.wordnet_features import wordnet_features

Encode = Callable[[list[str], list[str]], np.ndarray]  # From terms as written, and as English.
UNMASKED_SHARE = 0.35


def masked(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Most terms get a first word that WordNet does not know."""
    rng = random.Random(0)
    hidden = (p._replace(text="", words=("?", *p.head[1:]), head=("?", *p.head[1:])) for p in phrases)
    return [p if rng.random() < UNMASKED_SHARE else other for p, other in zip(phrases, hidden, strict=True)]


class LabelledList:
    def __init__(
        self,
        terms: TermList,
        encode: Encode,
        projection: ParentProjection | None,
        bi_encoder: tuple[BiEncoder, Callable[[list[str]], np.ndarray]] | None = None,
    ) -> None:
        """`bi_encoder` comes with a cache of its `encode`."""
        concepts = gather(terms.names, terms.root, terms.language)
        phrases, size = as_english(concepts.phrases, terms.language), len(concepts.phrases)
        number = {name: row for row, spellings in enumerate(concepts.spellings) for name in spellings}
        defined = {number[name]: terms.definitions[name] for name in terms.names if name in terms.definitions}
        lexical = (
            string_features(phrases)
            | wordnet_features(masked(phrases) if terms.source == MASKED_WORDNET else phrases)
            | definition_features(
                concepts.phrases, dict(zip(defined, lemmas(defined.values(), "en"), strict=True))
            )
        )
        space = ListEmbeddings(encode([p.text for p in concepts.phrases], [p.text for p in phrases]), size)
        self.terms = terms
        self.context = FeatureContext(lexical, space, projection, concepts.root, terms.language == "en")
        if bi_encoder:
            model, fine_tuned = bi_encoder
            self.context.bi_encoder = BiEncoderFeatures(
                model.pairs(fine_tuned([p.text for p in phrases]), size)
            )
        self.gold, self.hidden = np.zeros((2, size, size), bool)
        for matrix, pairs in ((self.gold, terms.pairs), (self.hidden, terms.hidden)):
            for child, parent in pairs:
                matrix[number[child], number[parent]] = number[child] != number[parent]
        # A term whose only edge is hidden has no answer, and the root asks no question.
        answered = self.gold.any(axis=1) | ~self.hidden.any(axis=1)
        self.rows = np.flatnonzero(answered & (np.arange(size) != concepts.root))

    def examples(self, table: FeatureTable, rows: np.ndarray, weight: float) -> TrainingExamples:
        shortlist = table.shortlist[rows]
        allowed = (shortlist >= 0) & ~np.take_along_axis(self.hidden[rows], shortlist, 1)
        correct = allowed & np.take_along_axis(self.gold[rows], shortlist, 1)
        return TrainingExamples(
            table.inputs(rows)[1].astype(np.float16), allowed, correct, np.full(len(rows), weight, float)
        )
