"""Mined terms and their edges.

python -m benchmarks.mining            # the most used FOLDOC headwords, from entries with theirs cut off
python -m benchmarks.mining SHEET.csv  # edges to judge
"""

import random
import re
import sys
from collections import Counter

import taxograph as tg
from benchmarks.measure import DATA
from taxograph.parallel import LocalRunner
from taxograph.terms.candidates import term_key
from taxograph.terms.extraction import extract_terms
from taxograph.terms.languages import is_stop_word
from taxograph.write.sheet import write_sheet

HEADWORDS, TERMS, MAX_WORDS = 300, 2000, 4
EDGES, SHEET_SEED = 100, 2029


def entries() -> list[tuple[str, str]]:
    corpus = tg.read_corpus(DATA / "corpora" / "foldoc.jsonl.gz")
    return [record.text.partition(": ")[::2] for record in corpus]


def most_used(glossary: list[tuple[str, str]]) -> list[str]:
    """By the number of other entries that hold the headword, spelled as it is."""
    headwords = {word for word, _ in glossary if any(map(str.isalpha, word)) and not is_stop_word(word, "en")}
    uses = Counter[str]()
    for own, text in glossary:
        words = [re.sub(r"^[\"(\[]+|[\")\].,;:!?]+$", "", word) for word in text.split()]
        spans = {" ".join(words[at : at + n]) for at in range(len(words)) for n in range(1, MAX_WORDS + 1)}
        uses.update(spans & headwords - {own})
    return sorted(uses, key=lambda word: (-uses[word], word))[:HEADWORDS]


def recall() -> None:
    glossary = entries()
    mined = extract_terms(tg.read_corpus([text for _, text in glossary]), "en", TERMS, LocalRunner())
    names = {term.name.lower() for term in mined}
    labels = names | {name.lower() for term in mined for name in term.alt_names}
    wanted = most_used(glossary)
    for kind, found in ("names", names), ("names and other names", labels):
        print(f"Among the {kind}: {sum(word.lower() in found for word in wanted) / len(wanted):.3f}")
    print("Missing:", ", ".join(word for word in wanted if word.lower() not in labels))


def sheet(file: str) -> None:
    """For a judge: random edges that are no mere head-word matches, with a column for yes or no."""
    rows = []
    for corpus in "foldoc", "arxiv-abstracts":
        made = tg.induce_hypernyms(corpus=DATA / "corpora" / f"{corpus}.jsonl.gz")
        pairs = [(c, p) for c, p in made.pairs() if not term_key(c, "en").endswith(term_key(p, "en"))]
        print(
            f"{corpus}: {len(made.parents) / len(made.terms):.3f} of {len(made.terms):,} terms have a parent"
        )
        rows += [(corpus, *pair, "") for pair in random.Random(SHEET_SEED).sample(pairs, EDGES)]
    write_sheet(file, [("corpus", "child", "parent", "verdict"), *rows])


if __name__ == "__main__":
    sheet(sys.argv[1]) if sys.argv[1:] else recall()
