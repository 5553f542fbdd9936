"""What the sample says about each term: where it occurs, and whether it can describe a topic."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from taxograph.induce.topics.adaptive.space import Space
from taxograph.terms.languages import articles, connectors, lemmatizer, primary
from taxograph.terms.noun_phrases import HEAD_FIRST, role
from taxograph.terms.wordnet import load_wordnet

_BEFORE_VERBS = "i you we they to be been am is are was were will not can"
# Shares of a word's uses that tell a verb from a noun, where no tagger does.
VERB_BEFORE_ARTICLE = 0.2  # "cancel the"
VERB_AFTER_AUXILIARY = 0.25  # "will cancel"
NOUN_AFTER_ARTICLE = 0.1  # "la commande"
MIN_ARTICLE_RATE = 0.05  # Titles and notes leave articles out, and then these say nothing.
# In WordNet's sense counts: "today" is an adverb now and then, and "optical" mostly an adjective.
NOUN_TO_ADVERB, ADJECTIVE_TO_NOUN = 3, 1.5


class TermStatistics:
    def __init__(self, space: Space) -> None:
        self.space, self.language = space, primary(space.language)
        self.keys, self.names = space.projection.vocabulary.keys, space.projection.vocabulary.names
        self._key = space.projection.vocabulary.key
        self.is_term = np.arange(len(self.keys)) < space.terms
        self.presence = _binary(space.counts)
        self._terms = {key: term for term, key in enumerate(self.keys)}
        self.words = np.array([len(name.split()) for name in self.names])
        self._role: Callable[[str], str] = cache(lambda word: role(word, self.language))
        self._heads: Callable[[str], bool] = cache(self._is_head)
        self._lemma: Callable[[str], str] = cache(lemmatizer(self.language))

    def term(self, name: str) -> int:
        """The term of this name in any inflection, or -1."""
        return self._terms.get("_".join(map(self._key, name.split())), -1)

    def document_frequency(self, rows: np.ndarray) -> np.ndarray:
        """How many of these documents hold each term."""
        return np.bincount(self.presence[rows].indices, minlength=len(self.keys))

    @cached_property
    def columns(self) -> sparse.csc_array:
        return self.presence.tocsc()

    @cached_property
    def is_noun(self) -> np.ndarray:
        """Noun phrases, by the dictionary where there is one, and by their place among articles."""
        uses = np.bincount(self.space.found.ids, minlength=len(self.keys))[: len(self.keys)]
        before, after = self._beside(articles(self.language))
        is_verb = (before > VERB_BEFORE_ARTICLE * (uses + 2)) & (before > 2 * after)
        if self.language == "en":
            is_verb |= self._beside(_BEFORE_VERBS.split())[1] > np.maximum(
                VERB_AFTER_AUXILIARY * (uses + 2), 2 * after
            )
        elif self.language in HEAD_FIRST and after.sum() > MIN_ARTICLE_RATE * uses.sum():
            # With no dictionary, a noun is a word that follows an article now and then.
            heads = np.unique([key.partition("_")[0] for key in self.keys], return_inverse=True)[1]
            is_verb = (np.bincount(heads, after) < NOUN_AFTER_ARTICLE * np.bincount(heads, uses))[heads]
            is_verb &= [name.islower() for name in self.names]
        return self.is_term & ~is_verb & np.array([self._reads_as_noun(name) for name in self.names])

    def _beside(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """How often each term comes right before one of the words, and right after one."""
        found, wanted = self.space.found, set(words)
        is_word = np.array([word in wanted for word in found.words])[found.ids]
        touches = found.spans[:-1, 1] == found.spans[1:, 0]
        before, after = found.ids[:-1][touches & is_word[1:]], found.ids[1:][touches & is_word[:-1]]
        return np.bincount(before, minlength=found.terms)[: found.terms], np.bincount(
            after, minlength=found.terms
        )[: found.terms]

    def _reads_as_noun(self, name: str) -> bool:
        *front, head = name.split()
        if "'s " in name or (name[0].isdigit() and not name[:3].isupper()) or head[0].isdigit():
            return False
        if len(name) < 2 + (name.isascii() and not name.isupper()):
            return False
        if self.language != "en":
            return self.language != "de" or not head.islower()
        parts = head.split("-")
        if not parts[-1] or not (parts[-1][:2].isupper() or self._heads(parts[-1].lower())):
            return False
        if len(parts) > 1 and not front and self._role(parts[0].lower()) == "modifier":
            return False  # "real-time", "large-scale"
        plain = [word for word in front if word.isalpha() and word.islower() and word not in connectors("en")]
        return all(self._role(word) != "break" for word in plain)

    def _is_head(self, word: str) -> bool:
        """A noun, but not "today", "right" or "optical"."""
        usage = load_wordnet().usage(word)
        is_other = (
            NOUN_TO_ADVERB * usage["adverb"] > usage["noun"]
            or usage["adjective"] > ADJECTIVE_TO_NOUN * usage["noun"]
        )
        return self._role(word) == "noun" and not is_other

    def stems(self, name: str) -> frozenset[str]:
        """What "clustering", "clusters" and "cluster" share."""
        return frozenset(
            self._lemma(self._key(word)) for word in name.replace("-", " ").split() if word != "and"
        )


def _binary(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array((np.ones(matrix.nnz, np.float32), matrix.indices, matrix.indptr), matrix.shape)
