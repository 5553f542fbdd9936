"""Features from the user's own definitions: which listed terms they mention, and how early."""

from collections.abc import Mapping, Sequence

import numpy as np

from taxograph.induce.hypernyms.phrases import Phrase
from taxograph.induce.hypernyms.ranker.lexical import LexicalFeatures
from taxograph.induce.hypernyms.ranker.sparse import bag_of_items, from_dicts, idf_weighted, l1_normalise
from taxograph.induce.hypernyms.ranker.string_features import MAX_NGRAM, STEM, phrase_index

MAX_WORDS = 30  # What a term is a kind of is said early.
HALF_LIFE = 4  # A mention that starts after so many words weighs half.


def definition_features(
    phrases: Sequence[Phrase], definitions: Mapping[int, Sequence[str]]
) -> LexicalFeatures:
    """`definitions` are lemmas, in the order in which they are read."""
    size = len(phrases)
    words = [tuple(definitions.get(number, ())[:MAX_WORDS]) for number in range(size)]
    index = phrase_index(phrases, lambda p: {p.words, p.words[::-1], p.head, *p.parts}) if definitions else {}
    mentions = [_mentions(child, text, index) for child, text in enumerate(words)]
    named = [phrase.words for phrase in phrases] if definitions else [()] * size
    stems = bag_of_items([word[:STEM] for word in text] for text in [*words, *named])
    weights = l1_normalise(idf_weighted(stems))
    overlaps = {
        "parent's stems in definition": (stems[:size], weights[size:]),
        "stems in parent's definition": (weights[size:], stems[:size]),
        "stems in both definitions": (weights[:size], stems[:size]),
    }
    terms = {"defined": np.array([bool(text) for text in words])}
    return LexicalFeatures({"definition": from_dicts(mentions, size)}, overlaps, {}, terms)


def _mentions(child: int, words: Sequence[str], index: Mapping[str, list[int]]) -> dict[int, float]:
    """A mention inside a longer one counts half."""
    found: dict[int, float] = {}
    covered = 0
    for start in range(len(words)):
        for end in range(min(len(words), start + MAX_NGRAM), start, -1):
            if parents := index.get("".join(words[start:end])):
                weight = (1 if end > covered else 0.5) / (1 + start / HALF_LIFE)
                found |= {parent: weight for parent in parents if parent != child and parent not in found}
                covered = max(covered, end)
    return found
