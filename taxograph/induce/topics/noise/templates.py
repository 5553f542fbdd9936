"""Documents that are one text with different slots filled in, such as automatic notices."""

from collections.abc import Sequence

import numpy as np

from taxograph.induce.topics.noise.shingles import NUMBER, Shingles

MIN_DOCUMENTS, MIN_SHARE = 25, 0.005  # Fewer cannot crowd other subjects out.
MAX_SEEDS = 300  # Trigrams that are tried as a part of one.
MIN_PRESENCE = 0.75  # A fixed word is in this share of a template's documents, and each has as many of them.
MIN_COVERAGE = 0.5  # Of a document's words, the fixed ones are at least this share.
MIN_IN_ORDER = 0.5  # Of the fixed words, this share always follow the same word.
MAX_SLOT_WORDS = 6  # A longer stretch of free text has a subject of its own.
MIN_FIXED_WORDS = 8  # People who ask the same thing share up to seven: "what is the routing number for my".
# A shorter text must be nearly always the same, and hold a number.
MIN_NUMBERED_WORDS, NUMBERED_PRESENCE = 4, 0.98


def find_templates(texts: Sequence[str]) -> list[np.ndarray]:
    """The hashes of each template's fixed words, the commonest template first."""
    shingles, templates = Shingles.of(texts), []
    least = max(MIN_DOCUMENTS, round(MIN_SHARE * len(texts)))
    is_free = np.ones(len(texts), bool)
    for seed in shingles.frequent_trigrams(least, MAX_SEEDS):
        rows = np.unique(shingles.rows[seed])
        if len(rows := rows[is_free[rows]]) < least:
            continue
        group = shingles.subset(rows)[0]
        presence = group.document_frequency(group.words) * group.is_word / len(rows)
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
    return templates


def _is_template(group: Shingles, fixed: np.ndarray) -> bool:
    is_common = (group.document_frequency(group.bigrams) >= MIN_PRESENCE * len(group)) & group.is_word
    in_order = len(np.unique(group.bigrams[is_common])) >= MIN_IN_ORDER * len(fixed)
    slot = group.longest_run(~(is_common | np.roll(is_common, -1)) & (group.words > NUMBER))
    return in_order and slot <= MAX_SLOT_WORDS and follows(group, fixed).mean() >= MIN_PRESENCE


def follows(shingles: Shingles, fixed: np.ndarray) -> np.ndarray:
    """Which texts have most of a template's fixed words, and little else."""
    places = np.flatnonzero(np.isin(shingles.words, fixed))
    pairs = np.unique(shingles.rows[places] * len(fixed) + np.searchsorted(fixed, shingles.words[places]))
    present = np.bincount(pairs // len(fixed), minlength=len(shingles))
    coverage = np.bincount(shingles.rows[places], minlength=len(shingles))
    needed = len(fixed) * (MIN_PRESENCE if len(fixed) >= MIN_FIXED_WORDS else 1)
    return (present >= needed) & (coverage >= MIN_COVERAGE * shingles.per_text(shingles.is_word))
