"""String features: head, substring and word matches between terms."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from scipy import sparse

from taxograph.induce.hypernyms.phrases import Phrase, Words
from taxograph.induce.hypernyms.ranker.lexical import LexicalFeatures
from taxograph.induce.hypernyms.ranker.sparse import (
    Matrix,
    bag_of_items,
    from_dicts,
    idf_weighted,
    l1_normalise,
    l2_normalise,
)

MAX_AMBIGUITY = 12  # A conjunct such as "accessories" that more terms share than this points to none of them.
STEM = 5  # Letters. Truncation stands in for a stemmer, in any language.
SUFFIX = 4  # Letters: enough to group terms by "-itis" or "-logy".
MAX_NGRAM = 5  # Words.
FULL_AFFIX = 8  # A shared prefix or suffix of this many letters is no accident.
CONJUNCT_WEIGHT = 0.5  # The head of one conjunct is the head of only a part of the term.
GAPPED_MATCH = 1.5  # Words that a match of one modifier and the head counts as: less than two adjacent ones.
PIECE = 5000  # Terms whose substrings are in memory at once.
Index = dict[str, list[int]]


def string_features(phrases: Sequence[Phrase]) -> LexicalFeatures:
    whole = phrase_index(
        phrases, lambda phrase: {phrase.words, phrase.head if not phrase.parts else phrase.words}
    )
    parts = phrase_index(phrases, lambda phrase: phrase.parts)
    modifiers = phrase_index(phrases, lambda phrase: [words[:-1] for words in phrase.parts or [phrase.head]])
    either = parts | whole
    pieces = [
        _links(phrases[start : start + PIECE], start, len(phrases), whole, parts, modifiers, either)
        for start in range(0, len(phrases), PIECE)
    ]
    links = {name: sparse.vstack([piece[name] for piece in pieces], format="csr") for name in pieces[0]}
    words = bag_of_items(phrase.words for phrase in phrases)
    stems = bag_of_items([word[:STEM] for word in phrase.words] for phrase in phrases)
    last = bag_of_items([part[-1] for part in phrase.parts or [phrase.head]] for phrase in phrases)
    trigrams = l2_normalise(idf_weighted(bag_of_items(_trigrams(phrase.words) for phrase in phrases)))
    overlaps = {
        "parent's words": (words, l1_normalise(idf_weighted(words))),
        "parent's stems": (stems, l1_normalise(idf_weighted(stems))),
        "child's stems": (l1_normalise(idf_weighted(stems)), stems),
        "same head": (last, last),
        "trigrams": (trigrams, trigrams),
    }
    groups = {
        "head": last,
        "words": stems,
        "suffix": bag_of_items([phrase.head[-1][-SUFFIX:]] for phrase in phrases),
    }
    return LexicalFeatures(links, overlaps, groups, _term_features(phrases, last))


def _term_features(phrases: Sequence[Phrase], last: Matrix) -> dict[str, np.ndarray]:
    return {
        "words": np.log([len(phrase.words) for phrase in phrases]),
        "letters": np.log([len(phrase.key) for phrase in phrases]),
        "one word": np.array([len(phrase.words) == 1 for phrase in phrases]),
        "conjoined": np.array([bool(phrase.parts) for phrase in phrases]),
        "qualified": np.array([phrase.head != phrase.words for phrase in phrases]),
        "plural": (plural := np.array([phrase.plural for phrase in phrases], dtype=float)) - plural.mean(),
        "digits": np.array([not all(map(str.isalpha, phrase.words)) for phrase in phrases]),
        "head frequency": np.log(last @ last.sum(axis=0)),
    }


def phrase_index(phrases: Sequence[Phrase], names: Callable[[Phrase], Iterable[Words]]) -> Index:
    index: Index = {}
    for number, phrase in enumerate(phrases):
        for words in names(phrase):
            index.setdefault("".join(words), []).append(number)
    for name, numbers in index.items():
        if len(numbers) > MAX_AMBIGUITY:
            index[name] = [number for number in numbers if "".join(phrases[number].words) == name][:1]
    return index


def _links(
    phrases: Sequence[Phrase],
    start: int,
    size: int,
    whole: Index,
    parts: Index,
    modifiers: Index,
    either: Index,
) -> dict[str, Matrix]:
    """For the terms from `start` on, in a list of `size`."""

    def matches(probes: Iterable[Iterable[tuple[str, float]]], index: Index) -> Matrix:
        rows = (
            {
                parent: weight
                for text, weight in row
                if text in index
                for parent in index[text]
                if parent != child
            }
            for child, row in enumerate(probes, start)
        )
        return from_dicts(rows, size)

    heads = [list(_heads(phrase)) for phrase in phrases]
    inside = [list(_ngrams(phrase.words)) for phrase in phrases]
    return {
        "head": matches(heads, whole),
        "head of part": matches(heads, parts),
        "inside": matches(inside, whole),
        "inside part": matches(inside, parts),
        "modifier": matches(inside, modifiers),
        "suffix": matches((_suffixes(phrase.head[-1]) for phrase in phrases), either),
        "prefix": matches((_prefixes(phrase.words) for phrase in phrases), either),
    }


def _heads(phrase: Phrase) -> Iterator[tuple[str, float]]:
    """The head with fewer and fewer modifiers, weighted by how much of the term is left."""
    for words, weight in [*((part, CONJUNCT_WEIGHT) for part in phrase.parts), (phrase.head, 1.0)]:
        for start in range(len(words) - 1):
            yield words[start] + words[-1], weight * GAPPED_MATCH / len(phrase.words)
        for start in range(len(words)):
            yield "".join(words[start:]), weight * (len(words) - start) / len(phrase.words)


def _ngrams(words: Words) -> Iterator[tuple[str, float]]:
    for size in range(1, min(len(words), MAX_NGRAM) + 1):
        for start in range(len(words) - size + 1):
            yield "".join(words[start : start + size]), size / len(words)


def _suffixes(word: str) -> Iterator[tuple[str, float]]:
    return (
        (word[start:], min(len(word) - start, FULL_AFFIX) / FULL_AFFIX) for start in range(2, len(word) - 2)
    )


def _prefixes(words: Words) -> Iterator[tuple[str, float]]:
    return ((word[:end], min(end, FULL_AFFIX) / FULL_AFFIX) for word in words for end in range(4, len(word)))


def _trigrams(words: Words) -> list[str]:
    text = " ".join(("", *words, ""))
    return [text[start : start + 3] for start in range(len(text) - 2)]
