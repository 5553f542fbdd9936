"""`tag` beside spaCy's PhraseMatcher on a blank pipeline: all titles, 50,000 labels, the same cores.

python -m benchmarks.tagging PYTHON_WITH_SPACY
"""

import gzip
import sys
import tempfile
from itertools import islice
from pathlib import Path

from benchmarks.measure import DATA, TAXOGRAPH, table, timed

LABELS = 50_000
SOURCES = ("nasa_thesaurus", "kbpedia_general", "kbpedia_products")

# It does less than `tag`: no plurals and no care for short labels.
PEER = """
import json, sys, collections, multiprocessing, itertools, spacy
from spacy.matcher import PhraseMatcher

nlp = spacy.blank("en")
matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
for label in open(sys.argv[1], encoding="utf-8").read().splitlines():
    matcher.add(label, [nlp.make_doc(label)])

def tag(lines):
    rows, out = [json.loads(line) for line in lines], []
    for row, doc in zip(rows, nlp.tokenizer.pipe(row["text"] for row in rows)):
        counts = collections.Counter(s.label_ for s in spacy.util.filter_spans(matcher(doc, as_spans=True)))
        terms = [{"name": name, "count": count} for name, count in counts.items()]
        out.append(json.dumps({"id": row["id"], "terms": terms}))
    return "\\n".join(out)

with open(sys.argv[2], encoding="utf-8") as file, multiprocessing.get_context("fork").Pool() as pool:
    for part in pool.imap(tag, iter(lambda: list(itertools.islice(file, 5000)), [])):
        print(part)
"""


def labels() -> list[str]:
    texts = (gzip.decompress((DATA / "hierarchies" / f"{name}.tsv.gz").read_bytes()) for name in SOURCES)
    names = (line.partition("\t")[0] for text in texts for line in text.decode().splitlines())
    return list(islice({name.lower(): name for name in names if name != "top"}.values(), LABELS))


def main(peer_python: str) -> None:
    titles = gzip.decompress((DATA / "corpora" / "cs-titles.jsonl.gz").read_bytes()).splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as name:
        folder, vocabulary = Path(name), labels()
        (folder / "labels.txt").write_text("\n".join(vocabulary), "utf-8")
        (folder / "labels.tsv").write_text("".join(f"{label}\ttop\n" for label in vocabulary), "utf-8")
        (folder / "all.jsonl").write_bytes(b"".join(titles))
        (folder / "tenth.jsonl").write_bytes(b"".join(titles[: len(titles) // 10]))
        del titles
        runs = {"spaCy": timed([peer_python, "-c", PEER, folder / "labels.txt", folder / "all.jsonl"])}
        for part, options in ("all", []), ("tenth", ["--save"]), ("all", ["--save"]):
            store = ["--store", folder / f"{len(runs)}.db"]
            timed([*TAXOGRAPH, "import", folder / "labels.tsv", *store])
            command = [*TAXOGRAPH, "tag", "labels", folder / f"{part}.jsonl", *options, *store]
            runs[" ".join(["tag", *options, f"({part})"])] = timed(command)
    table(
        [
            {"run": name, "seconds": run.seconds, "MB": run.megabytes, "matches": run.output.count('"count"')}
            for name, run in runs.items()
        ]
    )


if __name__ == "__main__":
    main(sys.argv[1])
