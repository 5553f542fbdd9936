"""Which terms are noun phrases: by the dictionary where there is one, and by their place among articles."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from taxograph.terms.languages import articles, connectors
from taxograph.terms.noun_phrases import HEAD_FIRST, role
from taxograph.terms.vocabulary import Occurrences, Vocabulary
from taxograph.terms.wordnet import load_wordnet

_BEFORE_VERBS = "i you we they to be been am is are was were will not can"
# Shares of a word's uses that tell a verb from a noun, where no tagger does.
VERB_BEFORE_ARTICLE = 0.2  # "cancel the"
VERB_AFTER_AUXILIARY = 0.25  # "will cancel"
NOUN_AFTER_ARTICLE = 0.1  # "la commande"
MIN_ARTICLE_RATE = 0.05  # Titles and notes leave articles out, and then these say nothing.
# In WordNet's sense counts: "today" is an adverb now and then, and "optical" mostly an adjective.
NOUN_TO_ADVERB, ADJECTIVE_TO_NOUN = 3, 1.5


def noun_terms(vocabulary: Vocabulary, found: Occurrences, terms: int, language: str) -> np.ndarray:
    """A flag for each word of the vocabulary, of which only the first `terms` can be nouns."""
    is_noun = ~_verbs(vocabulary, found, language) & (np.arange(len(vocabulary)) < terms)
    rows = np.flatnonzero(is_noun)
    is_noun[rows] = [_reads_as_noun(vocabulary.names[row], language) for row in rows.tolist()]
    return is_noun


def _verbs(vocabulary: Vocabulary, found: Occurrences, language: str) -> np.ndarray:
    uses = np.bincount(found.ids, minlength=found.terms)[: found.terms]
    before, after = _beside(found, articles(language))
    if language in HEAD_FIRST and after.sum() > MIN_ARTICLE_RATE * uses.sum():
        # With no dictionary, a noun is a word that follows an article now and then.
        heads = np.unique([key.partition("_")[0] for key in vocabulary.keys], return_inverse=True)[1]
        is_verb = (np.bincount(heads, after) < NOUN_AFTER_ARTICLE * np.bincount(heads, uses))[heads]
        return is_verb & [name.islower() for name in vocabulary.names]
    is_verb = (before > VERB_BEFORE_ARTICLE * (uses + 2)) & (before > 2 * after)
    if language == "en":
        after_auxiliary = _beside(found, _BEFORE_VERBS.split())[1]
        is_verb |= after_auxiliary > np.maximum(VERB_AFTER_AUXILIARY * (uses + 2), 2 * after)
    return is_verb


def _beside(found: Occurrences, words: Sequence[str]) -> list[np.ndarray]:
    """How often each term comes right before one of the words, and right after one."""
    wanted = set(words)
    is_word = np.array([word in wanted for word in found.words])[found.ids]
    touches = found.spans[:-1, 1] == found.spans[1:, 0]
    sides = found.ids[:-1][touches & is_word[1:]], found.ids[1:][touches & is_word[:-1]]
    return [np.bincount(side, minlength=found.terms)[: found.terms] for side in sides]


def _reads_as_noun(name: str, language: str) -> bool:
    *front, head = name.split()
    if "'s " in name or (name[0].isdigit() and not name[:3].isupper()) or head[0].isdigit():
        return False
    if len(name) < 2 + (name.isascii() and not name.isupper()):
        return False
    if language != "en":
        return language != "de" or not head.islower()
    parts = head.split("-")
    if not parts[-1] or not (parts[-1][:2].isupper() or _is_head(parts[-1].lower())):
        return False
    if len(parts) > 1 and not front and role(parts[0].lower(), "en") == "modifier":
        return False  # "real-time", "large-scale"
    plain = [word for word in front if word.isalpha() and word.islower() and word not in connectors("en")]
    return all(role(word, "en") != "break" for word in plain)


@lru_cache(maxsize=50_000)
def _is_head(word: str) -> bool:
    """An English noun, but not "today", "right" or "optical"."""
    if role(word, "en") != "noun":
        return False
    usage = load_wordnet().usage(word)
    return not (
        NOUN_TO_ADVERB * usage["adverb"] > usage["noun"]
        or usage["adjective"] > ADJECTIVE_TO_NOUN * usage["noun"]
    )
