"""Finds a corpus's terms: its content words, and the phrases that behave as units."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from taxograph.terms.identification import SAMPLE_TEXTS, language_shares
from taxograph.terms.languages import MIXED, connectors, is_stop_word, primary, stop_words
from taxograph.terms.segmentation import character_key, segmented
from taxograph.terms.tokens import Tokens, is_unspaced, join_words
from taxograph.terms.vocabulary import Occurrences, Vocabulary, lemma_forms

MAX_WORDS = 4
MIN_ASSOCIATION = 0.2  # Normalised pointwise mutual information (Bouma 2009), at a phrase's weakest joint.
MIN_CLOSED = 0.25  # The share of a phrase's uses that a stop word or a break must follow; half that precede.

_CODE = re.compile(r"^\d[\d_]*(?:st|nd|rd|th|s|[a-z]{2,3})?$|\d+[a-z]+\d+[a-z]*\d|\d{5}|([a-z])\1\1\1")
# Short runs of hiragana are particles and endings, and one letter of a syllabary or of Thai is no word.
_GRAMMATICAL = re.compile("[\u3040-\u309f]{1,3}|[^\u3400-\u9fff]")
# Alone, one Han character or two of katakana would be found inside a great many other words.
_FRAGMENT = re.compile("[\u3400-\u9fff]|[\u30a0-\u30ff]{2}")


def mine_terms(
    tokens: Tokens,
    *,
    language: str = "en",
    min_count: int = 3,
    lemmas: bool = True,
    phrases: bool = True,
    max_terms: int = 50_000,
) -> tuple[Vocabulary, Occurrences]:
    """The terms that `min_count` documents hold, commonest first, and where they occur."""
    blank = Vocabulary([], [], lemma_forms(tokens.words, language) if lemmas else {})
    keys = _candidates(tokens, blank, language, min_count, phrases)
    spread = np.bincount(
        Vocabulary(keys, keys, blank.forms).find(tokens).counts().indices, minlength=len(keys)
    )
    keys = [keys[i] for i in np.argsort(-spread, kind="stable")[:max_terms] if spread[i] >= min_count]
    vocabulary = Vocabulary(keys, keys, blank.forms)
    found = vocabulary.find(tokens)
    names = _spellings(found, tokens, language)
    if primary(language) != "en":  # Where words have cases, the commonest form is seldom the one to cite.
        spelled = set(tokens.words)
        cited = (key if name.islower() else key.capitalize() for key, name in zip(keys, names, strict=True))
        names = [
            new if new in spelled and new.isalpha() and new.lower() != old.lower() else old
            for new, old in zip(cited, names, strict=True)
        ]
    return replace(vocabulary, names=names), found


def _candidates(tokens: Tokens, blank: Vocabulary, language: str, min_count: int, phrases: bool) -> list[str]:
    """The keys of the frequent content words and phrases."""
    languages = list(language_shares(tokens.texts(SAMPLE_TEXTS))) if language == MIXED else [language]
    tokens = segmented(tokens)
    index: dict[str, int] = {}
    numbers = np.array([index.setdefault(blank.key(word), len(index)) for word in tokens.words], np.int32)
    ids, words = numbers[tokens.ids], list(index)
    counts, content = np.bincount(ids, minlength=len(words)), np.array([_is_content(word) for word in words])
    for each in languages:
        content[numbers[[is_stop_word(word, each) for word in tokens.words]]] = False
    if not all(map(stop_words, languages)):  # In any language, the commonest short words are function words.
        is_common = counts > 5 + 0.004 * len(ids)
        content &= ~is_common | np.array([len(word) > 4 for word in words])
    joining = [index.get(blank.key(word), -1) for each in languages for word in connectors(each)]
    inner = np.isin(np.arange(len(words)), joining)
    found = [
        [i]
        for i in np.flatnonzero(content & (counts >= min_count)).tolist()
        if not _FRAGMENT.fullmatch(words[i])
    ]
    found += _phrases(ids, content, inner, max(2, min_count)) if phrases else []
    return list(dict.fromkeys("_".join(character_key(words[i]) for i in term) for term in found))


def _is_content(key: str) -> bool:
    if is_unspaced(key):
        return not _GRAMMATICAL.fullmatch(key)
    if len(key) < 2:
        return False
    return not _CODE.search(key) and any(map(str.isalpha, key))


def _phrases(ids: np.ndarray, content: np.ndarray, inner: np.ndarray, min_count: int) -> list[list[int]]:
    """Word sequences that are frequent, hang together at every joint, and can stand alone."""
    singles = np.bincount(ids)
    usable = ((content | inner) & (singles >= min_count))[ids]
    is_content = content[ids]
    counts = {1: singles[ids].astype(np.int32)}  # For each length, how often what starts at a place occurs.
    starts = np.flatnonzero(usable)
    kinds = ids[starts].astype(np.int64)
    phrases = []
    for size in range(2, MAX_WORDS + 1):
        longer = usable[starts + size - 1]
        starts = starts[longer]
        codes = kinds[longer] * len(content) + ids[starts + size - 1]
        _, first, kinds, count = np.unique(codes, return_index=True, return_inverse=True, return_counts=True)
        counts[size] = np.ones(len(ids), np.int32)
        counts[size][starts] = count[kinds]
        at = starts[first]
        closed = np.bincount(kinds, ~is_content[starts + size]) >= MIN_CLOSED * count
        opened = np.bincount(kinds, ~is_content[starts - 1]) >= MIN_CLOSED / 2 * count
        by_chance = np.max(
            [1.0 * counts[cut][at] * counts[size - cut][at + cut] for cut in range(1, size)], 0
        )
        bound = np.log(count * len(ids) / by_chance) >= MIN_ASSOCIATION * np.log(len(ids) / count)
        good = (count >= min_count) & is_content[at] & is_content[at + size - 1] & closed & opened & bound
        phrases += [p for p in ids[at[good, None] + np.arange(size)].tolist() if len(set(p)) == size]
        common = count[kinds] >= min_count
        starts, kinds = starts[common], kinds[common]
    return phrases


def _spellings(found: Occurrences, tokens: Tokens, language: str, examples: int = 24) -> list[str]:
    """Each term as running text mostly writes it, without the capitals that a title or sentence gave it."""
    running = _is_running(tokens)
    # German nouns have capitals anywhere, so every use is evidence.
    needs_capital = _needs_capital(tokens, tokens.ids > 0 if language == "de" else running)
    # Twice the id, plus one outside running text: each term's best examples come first.
    ranks = 2 * found.ids + ~running[found.spans[:, 0]]
    order = np.argsort(ranks, kind="stable")
    bounds = np.searchsorted(ranks[order], np.arange(2 * found.terms + 1)).tolist()
    ids = tokens.ids.tolist()
    names = []
    for first, middle, last in zip(bounds[::2], bounds[1::2], bounds[2::2], strict=False):
        trusted = middle - first > max(1, (last - first) / 4)
        uses = order[first : middle if trusted else last]
        spans = found.spans[uses[:: len(uses) // examples + 1]].tolist()
        spelled, count = Counter(tuple(ids[start:end]) for start, end in spans).most_common(1)[0]
        # A phrase that is being defined gets capitals too, so one must nearly always have them.
        trusted = trusted and count > 0.8 * len(spans)
        words = [
            tokens.words[i] if trusted or needs_capital[i] else _lowered(tokens.words[i]) for i in spelled
        ]
        if len(words) > 1 and all(word.isupper() and len(word) > 2 for word in words):  # Shouting.
            words = [word if len(word) < 4 else word.lower() for word in words]
        names.append(join_words(words).removesuffix("'s"))
    return names


def _is_running(tokens: Tokens) -> np.ndarray:
    """The places where a capital means something: after a word, in a text that is mostly in lower case."""
    upper = np.array([word[:1].isupper() for word in tokens.words])[tokens.ids]
    lower = np.array([word[:1].islower() for word in tokens.words])[tokens.ids]
    uppers, lowers = (np.add.reduceat(case, tokens.starts[:-1], dtype=int) for case in (upper, lower))
    is_prose = np.repeat(lowers > 2 * uppers, np.diff(tokens.starts))
    return is_prose & np.roll(tokens.ids > 0, 1) & (np.roll(lower, 1) | np.roll(lower, 2))


def _needs_capital(tokens: Tokens, running: np.ndarray) -> list[bool]:
    index = {word: i for i, word in enumerate(tokens.words)}
    small = np.array([index.get(word.lower(), len(index)) for word in tokens.words])
    uses = np.bincount(tokens.ids[running], minlength=len(index) + 1)
    anywhere = np.bincount(tokens.ids, minlength=len(index) + 1)
    titled = np.array([index.get(word.title(), len(index)) for word in tokens.words])
    is_acronym = np.array([word.isupper() for word in tokens.words]) & (
        anywhere[:-1] > anywhere[small] + anywhere[titled]
    )
    return (is_acronym | (uses[:-1] > 2 * uses[small])).tolist()


def _lowered(word: str) -> str:
    """Lower case, but for parts such as `IoT` or the `GPU` of `GPU-Based`."""
    if word.isupper() and word.isalpha():
        return word.lower()
    return "-".join(
        part.lower() if part.istitle() and part.isalpha() and len(part) > 1 else part
        for part in word.split("-")
    )
