"""What boilerplate, templates and near-duplicates cost a topic tree, and how it sorts other languages."""

import argparse
import random
import warnings
from collections.abc import Callable
from statistics import mean

from sklearn.metrics import normalized_mutual_info_score

import taxograph as tg
from benchmarks.measure import table
from benchmarks.topic_corpora import path_of, read_rows

REAL, NOISE, SEEDS = 900, 2000, 3
NAMES = ["Ana Silva", "Ben Okafor", "Chen Wei", "Dana Levi", "Emil Novak", "Fay Moss", "Gus Berg", "Hana Ito"]
PLACES = ["Lisbon", "Lagos", "Wuhan", "Haifa", "Brno", "New Haven", "Malmo", "Kobe", "San Diego", "Perth"]
NOTICES = [
    "Automatic reply: ticket {number} was received and will be handled shortly.",
    "Dear {name}, your parcel {number} left our depot in {place} today. Do not answer this message.",
    "Backup job {number} on the {place} server finished without errors, and was checked by {name}",
]
SIGNATURES = [
    "\n\nKind regards,\n{name}\nSales office, {place}\nPhone +1 555 {number}",
    "\nSent from my phone, please excuse typos",
    " This message is confidential and meant only for its addressee. If you got it in error, delete it.",
    "\n\nOn 3 May, {name} wrote:\n> Thank you for writing to us.\n> We answer within two working days.",
]

Noise = Callable[[list[str], random.Random], list[str]]  # The real documents stay first.


def _filled(pattern: str, draw: random.Random) -> str:
    return pattern.format(name=draw.choice(NAMES), place=draw.choice(PLACES), number=draw.randrange(10**6))


def _reworded(text: str, draw: random.Random) -> str:
    words = text.split()
    words.insert(draw.randrange(len(words)), draw.choice(NAMES + PLACES))
    del words[draw.randrange(len(words))]
    return " ".join(words)


_CHAIN = "We are sorry that our web shop is down this morning and we are working hard to bring it back"
NOISES: dict[str, tuple[Noise, int]] = {  # With the topics that the noise deserves.
    "clean": (lambda texts, draw: texts, 0),
    "signatures": (lambda texts, draw: [text + _filled(draw.choice(SIGNATURES), draw) for text in texts], 0),
    "notices": (lambda texts, draw: texts + [_filled(draw.choice(NOTICES), draw) for _ in range(NOISE)], 1),
    "near-duplicates": (lambda texts, draw: texts + [_reworded(_CHAIN, draw) for _ in range(NOISE)], 1),
}


def nmi(texts: list[str], labels: list[str], topics: int, seed: int = 0) -> float:
    tree = tg.induce_topics(texts, levels=[topics], seed=seed)
    return normalized_mutual_info_score(labels, [each.topic for each in tree.documents[: len(labels)]])


def noise(corpus: str, level: int, classes: int, seeds: int) -> dict:
    rows, figures = read_rows(path_of(corpus)), dict[str, list[float]]()
    for seed in range(seeds):
        draw = random.Random(seed)
        chosen = draw.sample(sorted({row["path"][level] for row in rows}), classes)
        real = draw.sample([row for row in rows if row["path"][level] in chosen], REAL)
        labels = [row["path"][level] for row in real]
        for kind, (add, deserved) in NOISES.items():
            texts = add([row["text"] for row in real], draw)
            for extra in range(deserved + 1):
                figures.setdefault(kind + ", one more topic" * extra, []).append(
                    nmi(texts, labels, classes + extra)
                )
    return {"corpus": f"{corpus}, {classes} classes"} | {kind: mean(each) for kind, each in figures.items()}


def languages(*codes: str) -> dict:
    """Each sentence is taken from one of the languages, in turn."""
    versions = [{row["id"]: row for row in read_rows(path_of(f"languages/{code}"))} for code in codes]
    rows = [versions[n % len(codes)][name] for n, name in enumerate(versions[0])]
    texts, labels = [row["text"] for row in rows], [row["path"][0] for row in rows]
    return {"languages": " ".join(codes), "NMI": mean(nmi(texts, labels, 7, seed) for seed in range(SEEDS))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["noise", "languages"])
    parser.add_argument("--seeds", type=int, default=SEEDS, help="for noise")
    given = parser.parse_args()
    warnings.simplefilter("ignore", tg.TaxographWarning)
    if given.part == "noise":
        corpora = ("clinc150", 1, 30), ("clinc150", 0, 6), ("newsgroups20", 1, 6)
        table([noise(*each, given.seeds) for each in corpora])
        return
    alone = [languages(code) for code in ("de", "fr", "ru", "ja", "zh", "ar")]
    mixed = [languages("en", "de", "fr", "ru"), languages("en", "ja", "zh", "ar")]
    table([*alone, {"languages": "mean", "NMI": mean(row["NMI"] for row in alone)}, *mixed])


if __name__ == "__main__":
    main()
