"""Word segmentation for Chinese, Japanese, Thai and Lao, by ICU's dictionaries."""

import numpy as np

from taxograph.terms.tokens import Tokens, is_unspaced


def segmented(tokens: Tokens) -> Tokens:
    """The same documents, with each run of single characters joined into words."""
    is_character = np.array(list(map(is_unspaced, tokens.words)))[tokens.ids]
    if not is_character.any():
        return tokens
    from icu4py.breakers import WordBreaker

    index = {word: number for number, word in enumerate(tokens.words)}
    ids, kept = tokens.ids.copy(), ~is_character
    for start, end in np.flatnonzero(np.diff(is_character, prepend=False)).reshape(-1, 2).tolist():
        place = start
        for word in WordBreaker("".join([tokens.words[i] for i in tokens.ids[start:end].tolist()]), "und"):
            ids[place], kept[place] = index.setdefault(word, len(index)), True
            place += len(word)
    return Tokens(list(index), ids[kept], np.searchsorted(np.flatnonzero(kept), tokens.starts))


def character_key(key: str) -> str:
    """A segmented word's key as that of the phrase of its characters, which is how it is found in text."""
    return "_".join(key) if is_unspaced(key) else key
