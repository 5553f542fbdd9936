"""Finds a corpus's terms: its content words, and the phrases that behave as units."""

import re
from dataclasses import replace

import numpy as np

from taxograph.terms.identification import SAMPLE_TEXTS, language_shares
from taxograph.terms.languages import MIXED, connectors, is_stop_word, primary, stop_words
from taxograph.terms.ragged import pack, unpack
from taxograph.terms.segmentation import character_key, segmented
from taxograph.terms.tokens import Tokens, is_unspaced, join_words
from taxograph.terms.vocabulary import Occurrences, Vocabulary, lemma_forms

MAX_WORDS = 4
MIN_ASSOCIATION = 0.2  # Normalised pointwise mutual information (Bouma 2009), at a phrase's weakest joint.
MIN_CLOSED = 0.25  # The share of a phrase's uses that a stop word or a break must follow; half that precede.
SPELLING_EXAMPLES = 24  # Uses of a term from which its spelling is taken.
MIN_CAPITALISED = 0.8  # The share of them that must agree, for capitals to stay.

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
        _, kinds, count = np.unique(codes, return_inverse=True, return_counts=True)
        counts[size] = np.ones(len(ids), np.int32)
        counts[size][starts] = count[kinds]
        at = np.zeros(len(count), int)
        at[kinds] = starts  # Any place of each kind will do.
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


def _spellings(found: Occurrences, tokens: Tokens, language: str) -> list[str]:
    """Each term as running text mostly writes it, without the capitals that a title or sentence gave it."""
    running = _is_running(tokens)
    # German nouns have capitals anywhere, so every use is evidence.
    needs_capital = _needs_capital(tokens, tokens.ids > 0 if language == "de" else running)
    uses, is_trusted = _examples(found, running)
    spans, shares = _commonest_spellings(found.ids[uses], found.spans[uses], tokens)
    # A phrase that is being defined gets capitals too, so one must nearly always have them.
    terms = np.unique(found.ids[uses])
    is_trusted = is_trusted[terms] & (shares > MIN_CAPITALISED)
    names = [join_words([key]) for key in found.words[: found.terms]]  # Phrases may have taken all its uses.
    for term, (start, end), trusted in zip(terms.tolist(), spans.tolist(), is_trusted.tolist(), strict=True):
        spelled = tokens.ids[start:end].tolist()
        words = [
            tokens.words[i] if trusted or needs_capital[i] else _lowered(tokens.words[i]) for i in spelled
        ]
        if len(words) > 1 and all(word.isupper() and len(word) > 2 for word in words):  # Shouting.
            words = [word if len(word) < 4 else word.lower() for word in words]
        names[term] = join_words(words).removesuffix("'s")
    return names


def _examples(found: Occurrences, running: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spread uses of each term in turn; and which terms have enough in running text alone."""
    uses = np.flatnonzero(found.ids < found.terms)
    # Twice the id, plus one outside running text: each term's best examples come first.
    ranks, uses = unpack(np.sort(pack(2 * found.ids[uses] + ~running[found.spans[uses, 0]], uses)))
    bounds = np.searchsorted(ranks, np.arange(2 * found.terms + 1))
    first, in_running, in_all = bounds[:-1:2], np.diff(bounds)[::2], np.diff(bounds[::2])
    is_trusted = in_running > np.maximum(1, in_all / 4)
    available = np.where(is_trusted, in_running, in_all)
    strides = available // SPELLING_EXAMPLES + 1
    counts = -(-available // strides)
    terms = np.repeat(np.arange(found.terms), counts)
    steps = np.arange(len(terms)) - (np.cumsum(counts) - counts)[terms]
    return uses[first[terms] + steps * strides[terms]], is_trusted


def _commonest_spellings(
    terms: np.ndarray, spans: np.ndarray, tokens: Tokens
) -> tuple[np.ndarray, np.ndarray]:
    """For each term, the first span with its commonest spelling, and the share of its spans that have it."""
    kinds, rows, places = terms.astype(np.int64), np.arange(len(terms)), spans[:, 0]
    while len(rows):  # Word by word, spans that differ get different numbers.
        longer = np.unique(pack(kinds[rows], tokens.ids[places]), return_inverse=True)[1]
        kinds[rows] = kinds.max() + 1 + longer
        goes_on = places + 1 < spans[rows, 1]
        rows, places = rows[goes_on], places[goes_on] + 1
    counts, totals = np.bincount(kinds)[kinds], np.unique(terms, return_counts=True)[1]
    best = np.lexsort((-counts, terms))[np.cumsum(totals) - totals]
    return spans[best], counts[best] / totals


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
