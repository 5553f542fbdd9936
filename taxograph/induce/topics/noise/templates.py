"""Documents that are one text with different slots filled in, such as automatic notices."""

import numpy as np

from taxograph.induce.topics.noise.shingles import NUMBER, Shingles

CROWDING = 0.15  # Templates with less of a corpus, all together, leave the other subjects room enough.
# Documents of one template. Dozens of people may paraphrase one another, so a few count only if they crowd.
MIN_DOCUMENTS, SURELY_ENOUGH = 25, 50
MIN_SHARED = 0.25  # Of a templated document's words, at least so many are in frequent trigrams.
TESTED = 100  # Documents from which a template's fixed words are read.
MAX_SEEDS = 300  # Trigrams that are tried as a part of one.
MIN_PRESENCE = 0.75  # A fixed word is in this share of a template's documents, and each has as many of them.
MIN_COVERAGE = 0.5  # Of a document's words, the fixed ones are at least this share.
MIN_IN_ORDER = 0.5  # Of the fixed words, this share always follow the same word.
MAX_FREE_WORDS = 4  # In the slots, beside names and numbers. More have a subject of their own.
MIN_FIXED_WORDS = 8  # People who ask the same thing share up to seven: "what is the routing number for my".
# A shorter text must be nearly always the same, and hold a number.
MIN_NUMBERED_WORDS, NUMBERED_PRESENCE = 4, 0.98


def find_templates(shingles: Shingles) -> list[np.ndarray]:
    """The hashes of each template's fixed words, the commonest template first."""
    least = int(np.clip(CROWDING * len(shingles), MIN_DOCUMENTS, SURELY_ENOUGH))
    is_frequent = shingles.trigram_frequency >= least
    may_be = shingles.per_text(shingles.covered(is_frequent)) > MIN_SHARED * shingles.per_text(
        shingles.is_word
    )
    if may_be.sum() < max(least, CROWDING * len(shingles)):
        return []
    is_free, templates = np.ones(len(shingles), bool), []
    for seed in shingles.commonest_trigrams(is_frequent & may_be[shingles.rows], MAX_SEEDS):
        rows = np.unique(shingles.rows[seed])
        if len(rows := rows[is_free[rows]]) < least:
            continue
        group = shingles.subset(rows[:TESTED])[0]
        presence = group.document_frequency(group.words) * group.is_word / len(group)
        fixed = np.unique(group.words[presence >= MIN_PRESENCE])
        sure = presence >= NUMBERED_PRESENCE
        is_numbered = (
            NUMBER in group.words[sure]
            and len(np.unique(group.words[sure])) >= MIN_NUMBERED_WORDS
            and np.median(group.per_text(group.is_word & ~sure)) == 0
        )
        if (len(fixed) >= MIN_FIXED_WORDS or is_numbered) and _is_template(group, fixed):
            templates.append(fixed)
            is_free &= ~follows(shingles, fixed)
    return templates if (~is_free).mean() >= CROWDING else []


def _is_template(group: Shingles, fixed: np.ndarray) -> bool:
    is_common = (group.document_frequency(group.bigrams) >= MIN_PRESENCE * len(group)) & group.is_word
    in_order = len(np.unique(group.bigrams[is_common])) >= MIN_IN_ORDER * len(fixed)
    free = np.median(group.per_text(group.is_ordinary & ~np.isin(group.words, fixed)))
    return in_order and free <= MAX_FREE_WORDS and follows(group, fixed).mean() >= MIN_PRESENCE


def follows(shingles: Shingles, fixed: np.ndarray) -> np.ndarray:
    """Which texts have most of a template's fixed words, and little else."""
    places = np.flatnonzero(np.isin(shingles.words, fixed))
    pairs = np.unique(shingles.rows[places] * len(fixed) + np.searchsorted(fixed, shingles.words[places]))
    present = np.bincount(pairs // len(fixed), minlength=len(shingles))
    coverage = np.bincount(shingles.rows[places], minlength=len(shingles))
    needed = len(fixed) * (MIN_PRESENCE if len(fixed) >= MIN_FIXED_WORDS else 1)
    return (present >= needed) & (coverage >= MIN_COVERAGE * shingles.per_text(shingles.is_word))
