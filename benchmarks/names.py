"""Names of topics, and invented headings. Name coverage takes a judge, so it is measured in two steps.

python -m benchmarks.names sheets FOLDER [CHECKOUT]   # CHECKOUT: another version, to mix into the sheets
python -m benchmarks.names score SHEET...
python -m benchmarks.names flat [LIST...]
python -m benchmarks.names everyday [LIST...]
python -m benchmarks.names speed
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any

from sklearn.metrics import adjusted_mutual_info_score

import taxograph as tg
from benchmarks.measure import DATA, TAXOGRAPH, table, timed
from scripts.heading_sources import ONTOLOGIES, THESAURI, read_source
from scripts.train_term_scorer import read_list

# None of these was read or trained on while the namer was built.
CORPORA = ("foldoc", "cs-titles", "reuters")
DOCUMENTS = 10_000
FLAT = ("acm_ccs", "euroscivoc", "google_products", "google_products_hardware")
# Written by a language model, one natural group a line. Only the German one was read while building.
LISTS = Path(__file__).with_name("term_lists")
EVERYDAY = ("brands", "hobbies", "spend", "symptoms", "tools")
OTHER_LANGUAGES = ("goods-fr", "things-it", "groceries-de")
_OTHER_VERSION = "import sys, taxograph as tg; tg.export(tg.induce_topics(sys.argv[1]), sys.argv[2])"


def _texts(name: str) -> list[str]:
    if name == "reuters":  # NLTK's copy of Reuters-21578, one story a file.
        folder = Path(os.environ.get("TAXOGRAPH_REUTERS", DATA / "corpora" / "reuters"))
        return [" ".join(file.read_text("latin-1").split()) for file in sorted(folder.glob("training/*"))]
    # The training data holds arXiv papers, and so does cs-titles.
    seen = {text.partition(". ")[0].lower() for text in _lines("arxiv-abstracts", None)}
    return [text for text in _lines(name, 2 * DOCUMENTS) if text.lower().rstrip(".") not in seen][:DOCUMENTS]


def _lines(name: str, count: int | None) -> list[str]:
    with gzip.open(DATA / "corpora" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in islice(lines, count)]


def _gold(name: str) -> dict[str, str]:
    if name not in FLAT:
        return read_list(LISTS / f"{name}.txt")
    lines = (DATA / "gold" / "flat" / f"{name}.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines)


def sheets(folder: str, checkout: str | None = None) -> None:
    for name in CORPORA:
        corpus, other = Path(folder, f"{name}.jsonl").resolve(), Path(folder, f"{name}-other.json").resolve()
        corpus.write_text("".join(json.dumps({"text": text}) + "\n" for text in _texts(name)), "utf-8")
        trees = {name: tg.induce_topics(corpus)}
        if checkout:
            if not other.exists():
                subprocess.run(
                    [sys.executable, "-c", _OTHER_VERSION, corpus, other], cwd=checkout, check=True
                )
            trees[f"{name}, other version"] = tg.read_taxonomy(other)
        tg.judge_sample(trees, Path(folder, f"{name}.csv"), tasks=["coverage"], corpus=corpus)
    lists = {name: tg.induce_hypernyms(list(_gold(name))) for name in (*FLAT, *EVERYDAY)}
    tg.judge_sample(lists, Path(folder, "flat.csv"), tasks=["coverage"])


def score(*files: str) -> None:
    rows = tg.judge_score(*files).precisions
    table(
        [
            {"names of": r.taxonomy, "names": r.judged, "coverage": r.precision, "from": r.low, "to": r.high}
            for r in rows
        ]
    )


def flat(*names: str) -> None:
    rows = [_flat_row(name) for name in names or FLAT]
    table([*rows, {"list": "**mean**"} | {key: mean(row[key] for row in rows) for key in list(rows[0])[1:]}])


def everyday(*names: str) -> None:
    """Also with each list's natural groups as the user's own headings."""
    rows = []
    for name in names or (*EVERYDAY, *OTHER_LANGUAGES):
        gold = _gold(name)
        own = dict(tg.induce_hypernyms(list(gold), headings=sorted({*gold.values()})).pairs())
        rows.append(
            _flat_row(name) | {"under the right one of yours": mean(own.get(t) == gold[t] for t in gold)}
        )
    table(rows)


def _flat_row(name: str) -> dict[str, Any]:
    gold = _gold(name)
    found = tg.induce_hypernyms(list(gold))
    parent = dict(found.pairs())
    return {
        "list": name,
        "headings": sum(term.invented for term in found.terms),
        "under another leaf": mean(parent.get(term) in gold for term in gold),
        "without a parent": mean(term not in parent for term in gold),
        # A term without a parent is a group of its own.
        "AMI": adjusted_mutual_info_score(list(gold.values()), [parent.get(t, f" {t}") for t in gold]),
    }


def speed(*sizes: str) -> None:
    """On the leaves of the hierarchies, with and without headings."""
    pairs = [pair for name in (*THESAURI, *ONTOLOGIES) for pair in read_source(DATA / "hierarchies", name)]
    leaves = sorted({child for child, _ in pairs if len(child) < 80} - {parent for _, parent in pairs})
    leaves += [f"{prefix} {leaf}" for prefix in ("spare", "small") for leaf in leaves]
    rows = []
    for size in map(int, sizes or (2_000, 20_000)):
        with tempfile.TemporaryDirectory() as folder:
            terms = Path(folder, "terms.txt")
            terms.write_text("\n".join(leaves[:: max(1, len(leaves) // 3 // size)][:size]), "utf-8")
            run = timed(
                [*TAXOGRAPH, "hypernyms", terms, "--invent-headings", "--store", Path(folder, "s.db")]
            )
        spent = run.stages["inventing headings"]
        rows.append(
            {"terms": f"{size:,}", "seconds": run.seconds, "of which headings": spent, "MB": run.megabytes}
        )
    table(rows)


if __name__ == "__main__":
    commands = {"sheets": sheets, "score": score, "flat": flat, "everyday": everyday, "speed": speed}
    commands[sys.argv[1]](*sys.argv[2:])
