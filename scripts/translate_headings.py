"""Finds the headings' names in other languages, in the multilingual hierarchies.

python -m scripts.translate_headings HIERARCHIES    # after build_headings

The files hold no identifiers, so labels are paired by the multilingual encoder, with their neighbours' help.
"""

import gzip
import json
import sys
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

from scripts.build_headings import MAX_WORDS, wordings
from scripts.heading_sources import read_pairs
from taxograph.induce.naming.vocabulary import TRANSLATIONS, load_vocabulary
from taxograph.induce.naming.words import heading_key
from taxograph.vectors.encoder import default_encoder, load_encoder
from taxograph.vectors.table import unit

LANGUAGES = ("de", "es", "fi", "fr", "it", "nl", "pt", "ru", "sv", "zh")
SOURCES = ("gemet", "oefos", "nace", "osm_presets")  # The first that has a heading names it.
MIN_COSINE = 0.8  # Between two labels in their places in the hierarchy, each the other's nearest.
MAX_CHARACTERS = 45


@cache
def placed(path: Path) -> tuple[list[str], np.ndarray]:
    """The labels, each with a vector of itself, its parents and its children."""
    pairs = read_pairs(path)
    labels = sorted({label for pair in pairs for label in pair})
    row = {label: n for n, label in enumerate(labels)}
    ends = [row[child] for child, _ in pairs], [row[parent] for _, parent in pairs]
    up = sparse.csr_array((np.ones(len(pairs), np.float32), ends), shape=(len(labels),) * 2)
    encoder = load_encoder(default_encoder("mul"), quantized=True)
    own = encoder.encode([label.lower() for label in labels], max_tokens=16, exact=False)
    return labels, unit(np.hstack([own, 0.6 * unit(up @ own), 0.8 * unit(up.T @ own)]))


def translations(folder: Path, language: str) -> dict[str, str]:
    """By heading key."""
    found: dict[str, str] = {}
    vocabulary = load_vocabulary()
    for source in SOURCES:
        if not (path := folder / f"{source}.{language}.tsv.gz").exists():
            continue
        (english, left), (foreign, right) = placed(folder / f"{source}.tsv.gz"), placed(path)
        cosines = left @ right.T
        back = cosines.argmax(axis=0)
        for row, column in enumerate(cosines.argmax(axis=1)):
            name, label = wordings(english[row])[0], wordings(foreign[column])[0]
            is_plain = (
                0 < len(label) <= MAX_CHARACTERS and len(label.split()) <= MAX_WORDS and "/" not in label
            )
            is_sure = back[column] == row and cosines[row, column] >= MIN_COSINE
            if is_sure and is_plain and vocabulary.row(name) >= 0:
                is_sentence_case = language != "de" and source != "gemet" and label[1:2].islower()
                found.setdefault(heading_key(name), label.lower() if is_sentence_case else label)
    return found


def main(folder: str) -> None:
    found = {language: translations(Path(folder), language) for language in LANGUAGES}
    TRANSLATIONS.write_bytes(gzip.compress(json.dumps(found, ensure_ascii=False).encode(), mtime=0))
    print({language: len(names) for language, names in found.items()})


if __name__ == "__main__":
    main(*sys.argv[1:])
