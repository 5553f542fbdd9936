"""Language identification, of a corpus and of its single texts."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from taxograph.terms.languages import MIXED, stop_words
from taxograph.terms.tokens import clean

SAMPLE_TEXTS, SAMPLE_CHARACTERS = 400, 300
MIN_SHARE = 0.08  # Below this, a language is a stray or an error of the classifier.
EM_STEPS = 30
ENGLISH_STOP_SHARE = 0.2  # Other languages' texts seldom reach it with words such as "a", "in" and "was".
ENGLISH_WORD_SHARE = 0.7  # Of the words of a term list or a title, in the English dictionary.
MAIN_LANGUAGE_SHARE = 0.5  # By the classifier. The German dictionary also knows many brands and other names.
SECOND_LANGUAGE_SHARE = 0.25  # Loanwords stay below it.


def language_shares(texts: Sequence[str]) -> dict[str, float]:
    """The corpus's languages (ISO 639-1), commonest first, with their shares of the texts."""
    sample = [clean(text[: 4 * SAMPLE_CHARACTERS])[:SAMPLE_CHARACTERS] for text in _spread(texts)]
    sample = [text for text in sample if any(map(str.isalpha, text))]
    # Loading the classifier takes longer than many whole runs.
    allowed, unclear = MIN_SHARE * len(sample), [text for text in sample if not _is_plainly_english(text)]
    if len(unclear) <= allowed or sum(not _has_english_words(text) for text in unclear) <= allowed:
        return {"en": 1.0}
    languages, likelihoods = _likelihoods(sample)
    # Fitting a mixture, unlike counting each text's best guess, lets short and unclear texts follow the rest.
    shares = np.full(len(languages), 1 / len(languages))
    for _ in range(EM_STEPS):
        joint = likelihoods * shares
        shares = (joint / joint.sum(axis=1, keepdims=True)).mean(axis=0)
    kept = [i for i in np.argsort(-shares) if shares[i] >= min(MIN_SHARE, shares.max())]
    return {languages[i]: float(shares[i] / shares[kept].sum()) for i in kept}


def corpus_language(texts: Sequence[str]) -> str:
    """One language's code, or `MIXED`."""
    first, *others = language_shares(texts)
    return MIXED if others else first


def term_list_language(terms: Sequence[str]) -> str:
    """As `corpus_language`, checked in dictionaries, so that brands and Latin names count for nothing."""
    words = {word for term in _spread(terms) for word in term.lower().split() if word.isalpha()}
    known = {"en": _known_words(words, "en")}
    if len(known["en"]) >= ENGLISH_WORD_SHARE * len(words):
        return "en"
    shares = language_shares(terms)
    known |= {language: _known_words(words, language) for language in shares}
    best = max(known, key=lambda language: len(known[language]))
    if any(len(each - known[best]) >= SECOND_LANGUAGE_SHARE * len(words) for each in known.values()):
        return MIXED
    if shares.get(best, 0) < MAIN_LANGUAGE_SHARE:
        return "en"
    return best if len(known[best]) >= SECOND_LANGUAGE_SHARE * len(words) else "en"


def text_languages(texts: Sequence[str], shares: Mapping[str, float]) -> list[str]:
    """Each text's language, among those that `language_shares` found in its corpus."""
    if len(shares) == 1 or not texts:
        return [next(iter(shares))] * len(texts)
    languages, likelihoods = _likelihoods([text[:SAMPLE_CHARACTERS] for text in texts])
    priors = np.array([shares.get(language, 0.0) for language in languages])
    return [languages[i] for i in (likelihoods * priors).argmax(axis=1)]


def _spread(texts: Sequence[str]) -> Sequence[str]:
    return texts[:: len(texts) // SAMPLE_TEXTS + 1]


def _known_words(words: set[str], language: str) -> set[str]:
    import simplemma

    try:
        return {word for word in words if simplemma.is_known(word, language)}
    except ValueError:  # No dictionary, as for Chinese.
        return {word for word in words if not word.isascii()}


def _is_plainly_english(text: str) -> bool:
    words = text.lower().split()
    return sum(word in stop_words("en") for word in words) >= ENGLISH_STOP_SHARE * len(words)


def _has_english_words(text: str) -> bool:
    """For titles and notes, which have few stop words."""
    words = set(re.findall(r"[^\W\d_]+", text.lower()))
    return text.isascii() and len(_known_words(words, "en")) >= ENGLISH_WORD_SHARE * len(words)


def _likelihoods(texts: Sequence[str]) -> tuple[list[str], np.ndarray]:
    languages = load_classifier().labels
    ranked = (dict(load_classifier().rank(text)) for text in texts)
    return languages, np.array([[each[language] for language in languages] for each in ranked]) + 1e-12


@cache
def load_classifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    classifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Latin attracts technical English, and the three-letter codes are mostly dialects of the others.
    classifier.set_languages([code for code in classifier.labels if len(code) == 2 and code != "la"])
    return classifier
