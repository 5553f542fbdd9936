"""word2vec (Mikolov et al. 2013): trains it repeatably, and reads its file format."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from taxograph.errors import InputError, ModelError
from taxograph.terms.vocabulary import Occurrences
from taxograph.vectors.table import Vectors


@dataclass(frozen=True, kw_only=True)
class Word2vec:
    skipgram: bool = False  # Otherwise CBOW.
    size: int = 100
    window: int = 5
    negatives: int = 5
    epochs: int = 5
    min_count: int = 1
    subsampling: float = 1e-3
    rate: float = 0.025

    def __call__(self, text: Occurrences, wanted: np.ndarray, seed: int) -> np.ndarray:
        """A vector for each wanted token, or zeros."""
        vectors = np.zeros((len(wanted), self.size), dtype=np.float32)
        trained = train_word2vec(text.sequences(), self, seed)
        for row, token in enumerate(wanted):
            if text.words[token] in trained.row:
                vectors[row] = trained.matrix[trained.row[text.words[token]]]
        return vectors


def require_gensim() -> Any:
    """A plain install leaves gensim out on Pythons for which it has no wheel."""
    try:
        import gensim
    except ImportError as error:
        raise ModelError(
            "word2vec needs gensim, which is not installed; use Python 3.13 or earlier, "
            "or install taxograph with its [word2vec] extra, which needs a C compiler"
        ) from error
    return gensim


def train_word2vec(sentences: Iterable[Sequence[str]], settings: Word2vec, seed: int = 0) -> Vectors:
    """Vectors for the words seen at least `min_count` times. There may be none."""
    text = list(sentences)
    model = require_gensim().models.Word2Vec(
        sg=settings.skipgram,
        vector_size=settings.size,
        window=settings.window,
        negative=settings.negatives,
        min_count=settings.min_count,
        sample=settings.subsampling,
        alpha=settings.rate,
        seed=seed,
        workers=1,  # Several would race, and no two runs would agree.
    )
    model.build_vocab(text)
    if len(model.wv):
        model.train(text, total_examples=len(text), epochs=settings.epochs)
    return Vectors(model.wv.index_to_key, model.wv.vectors)


def read_word2vec(path: str | os.PathLike[str]) -> Vectors:
    """Binary if named .bin, else text, whose line of counts may be missing. Either may be gzipped."""
    gensim = require_gensim()
    file = Path(path).absolute()  # gensim would fetch anything that looks like an address.
    binary = ".bin" in [suffix.lower() for suffix in file.suffixes[-2:]]
    try:
        with gensim.utils.open(file, "rb") as stream:
            headed = len(stream.readline(1000).split()) == 2
        found = gensim.models.KeyedVectors.load_word2vec_format(
            str(file), binary=binary, no_header=not (headed or binary), encoding="utf-8-sig"
        )
    except OSError as error:
        raise InputError(f"Cannot read the vectors in {path}: {error.strerror or error}") from error
    except (ValueError, EOFError, TypeError, IndexError) as error:
        raise InputError(
            f"{path} is not in word2vec's {'binary' if binary else 'text'} format, or is cut short; "
            "a binary file must be named .bin, and a text file has a word and its numbers on each line"
        ) from error
    if not found.vectors.size or not np.isfinite(found.vectors).all():
        raise InputError(f"{path} holds no vectors, or numbers that are not finite; write it again")
    return Vectors(found.index_to_key, found.vectors)
