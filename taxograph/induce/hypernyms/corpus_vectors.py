"""Word vectors for Zafar's method, trained on the user's corpus."""

from collections.abc import Iterable

import numpy as np

from taxograph import progress
from taxograph.induce.hypernyms.concepts import Concepts
from taxograph.model import Record
from taxograph.terms.tokens import tokenize
from taxograph.terms.vocabulary import given_terms
from taxograph.vectors.word2vec import Word2vec, train_word2vec

MAX_TRAINING_WORDS = 20_000_000


def corpus_vectors(corpus: Iterable[Record], concepts: Concepts, seed: int) -> np.ndarray:
    """Skip-gram vectors, trained with each listed term as one token."""
    texts, words = [], 0
    for record in corpus:
        texts.append(record.text)
        if (words := words + record.text.count(" ") + 1) > MAX_TRAINING_WORDS:
            progress.note(f"Vectors are trained on the first {len(texts):,} documents")
            break
    with progress.stage("word2vec"):
        tokens, listed = tokenize(texts), tokenize(concepts.names)
        vocabulary = given_terms(concepts.names, tokens, language=concepts.language, lemmas=True)
        vectors = train_word2vec(
            vocabulary.find(tokens).sequences(), Word2vec(skipgram=True, min_count=2), seed
        )
    keys = [" ".join(each).replace("_", " ") for each in vocabulary.find(listed).sequences()]
    return vectors.for_terms(keys)
