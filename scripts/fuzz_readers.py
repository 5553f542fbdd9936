"""Feeds damaged files to every reader, under a cap on memory and on the time for each file.

python scripts/fuzz_readers.py [--seconds 60] [--seed 0] [--keep FOLDER]

A reader may refuse a file with one of our errors. A taxonomy that it does return must be valid, must
export in every format, and must come back from JSON and SKOS. Anything else is printed and kept.
"""

import argparse
import gzip
import random
import resource
import shutil
import signal
import tempfile
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

import taxograph as tg
from taxograph.model.validity import validate
from taxograph.read.corpora.corpus import read_corpus
from taxograph.read.terms import read_terms

MEMORY, SECONDS = 2 * 2**30, 3
TEXTS = {
    "edges.tsv": "crème\tdessert\nice_cream\tdessert\ndessert\tfood\nfood\tcrème\n",
    "edges.taxo": "1\ta\tb\n2\tc\tb\n",
    "named.csv": 'Title\n\nTerm;Parent;Synonyms;URI;Definition\na;b;x|y;http://x.org/a;"Two\nlines"\nb;;;;\n',
    "ids.csv": "id,name,parent_id\n1,a,\n2,b,1\n3,c,1|2\n",
    "levels.csv": "Level 1,Level 2,Level 3,Description\na,b,c,d\n,,e\n,f\n",
    "codes.csv": "Code,Name,name_fr\nA,a,\n01-02,b,\n01,c,d\n01.1,e,f\n",
    "table.md": "| id | path |\n|--|--|\n| 1 | /a |\n| 2 | /a/b |\n",
    "tree.yaml": "- id: a\n  name: b\n  children: [c, &d {name: e}]\n"
    "- {id: c, name: {en: f}, children: [*d]}\n",
    "tree.json": '{"data": {"a": {"b": ["c"], "d": null}, "e": [{"name": "f", "code": 1}]}}',
    "graph.json": '{"graphs": [{"nodes": [{"id": "a:1", "lbl": "a", "meta": {"synonyms": [{"val": "b"}]}}], '
    '"edges": [{"sub": "a:1", "pred": "is_a", "obj": "a:2"}]}]}',
    "thesaurus.txt": "a\n  NT b\n     c\n  SN d\nb\n  BT1 a\n  RT c\ne\n  USE b\n",
    "thesaurus.csv": "Term,BT,NT,RT,UF,SN,USE\na,,b,,c,d &amp; e,\nb,a,,f,,,\nf,a; b,,,,,\ng,,,,,,a\n",
    "bare.csv": "a\na,b\na,b,c\n",
    "paths.txt": "# note\n1 - a\n2 - a > b\n3 - a > b > c\n",
    "outline.txt": "- a\n  - b\n    - c\n  - d\n    - c (see above)\n    - b (see line 2)\n",
    "outline.md": "# a\ntext\n## b\n1. c\n   - d\n",
    "terms.obo": 'idspace: A http://x.org/\n[Term]\nid: A:1\nname: a {x="y"} ! c\ndef: "d\\"" []\n'
    'synonym: "s" EXACT []\nis_a: A:2 ! b\n\n[Term]\nid: A:3\nis_obsolete: true\n',
    "entities.rdf": '<!DOCTYPE r [<!ENTITY s "http://www.w3.org/2004/02/skos/core#">]><r:RDF xmlns:s="&s;" '
    'xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><s:Concept r:about="#1"><s:prefLabel '
    'xml:lang="de">a</s:prefLabel><s:broader r:nodeID="n"/></s:Concept></r:RDF>',
    "corpus.jsonl": '{"id": 1, "text": "a", "path": ["b"]}\n{"text": null}\n',
    "corpus.csv": 'id,text\n1,"a, b"\n2,c\n',
}
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"'\\,;|#!<>{}[]&%:/_-=.01\x1b\x1f\x85\xff"),
    *(
        text.encode()
        for text in ("\ufeff", "\u2028", "\xa0", "e\u0301", "²", "٣", "\uffff", "🐕", "\U0001ffff")
    ),
    *(
        b" > ",
        b"\\ud800",
        b"\\u0000",
        b"null",
        b"NaN",
        b"1e999",
        b"-1",
        b"[]",
        b"{}",
        b"&#0;",
        b"_:",
        b"<<(",
        b"@x-",
    ),
]
EXPORTS = ("ttl", "rdf", "jsonld", "nt", "owl", "json", "csv", "tsv", "txt", "graphml", "xlsx")


def samples(folder: Path) -> dict[str, bytes]:
    found = {name: text.encode() for name, text in TEXTS.items()}
    (folder / "seed.obo").write_bytes(found["terms.obo"])
    taxonomy = tg.read_taxonomy(folder / "seed.obo")
    for format in EXPORTS:
        tg.export(taxonomy, path := folder / f"own.{format}")
        found[path.name] = path.read_bytes()
    return found


def damaged(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.choice([1, 1, 2, 4])):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([0, 0, 1, 3, 20])
        piece = chance.choice([b"", chance.choice(PIECES), data[chance.randrange(len(data) + 1) :][:30]])
        # Long repeats are what show a reader that is slower than linear.
        data = (
            data[:start]
            + piece * chance.choice([1] * 30 + [2, 600, 60_000 // (len(piece) or 1)])
            + data[end:]
        )
    return gzip.compress(data)[: chance.choice([None, -5])] if chance.random() < 0.02 else data


def try_taxonomy(path: Path, chance: random.Random) -> None:
    taxonomy = tg.read_taxonomy(
        path, format=chance.choice([None] * 12 + ["levels", "paths", "outline", "edges"])
    )
    try:
        validate(taxonomy)
        tg.check(taxonomy)
        copy = path.with_name(f"copy.{chance.choice(EXPORTS[:-1])}")
        tg.export(taxonomy, copy, normalize=copy.suffix in (".csv", ".xlsx"))
        if copy.suffix == ".json":
            assert tg.read_taxonomy(copy) == taxonomy
        elif copy.suffix[1:] in EXPORTS[:7] and taxonomy.terms:
            names = [sorted(term.name for term in each.terms) for each in (tg.read_taxonomy(copy), taxonomy)]
            assert names[0] == names[1], copy.suffix
    except tg.TaxographError as error:
        if "RDF/XML cannot name" in str(error):  # That syntax has no way to write some valid properties.
            raise
        raise AssertionError("a taxonomy that was read cannot be used") from error


class TooSlow(BaseException):
    """Outside `Exception`, so that no reader can report it as bad input."""


def expire(*_: object) -> None:
    raise TooSlow(f"over {SECONDS} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, default=Path("fuzz-findings"))
    args = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    signal.signal(signal.SIGVTALRM, expire)
    warnings.simplefilter("ignore", tg.TaxographWarning)
    with tempfile.TemporaryDirectory() as folder:
        outcomes = fuzz(Path(folder), random.Random(args.seed), time.monotonic() + args.seconds, args.keep)
    print(dict(outcomes))
    raise SystemExit(bool(outcomes.keys() - {"read", "refused"}))


def fuzz(folder: Path, chance: random.Random, deadline: float, keep: Path) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    seeds = list(samples(folder).items())
    readers = [try_taxonomy] * 4 + [lambda path, _: list(read_corpus(path)), lambda path, _: read_terms(path)]
    while time.monotonic() < deadline:
        name, data = chance.choice(seeds)
        (path := folder / (name if chance.random() < 0.8 else "unnamed")).write_bytes(damaged(data, chance))
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
        try:
            chance.choice(readers)(path, chance)
            outcomes["read"] += 1
        except tg.TaxographError:
            outcomes["refused"] += 1
        except BaseException as error:  # A panic in a Rust library is no Exception.
            if isinstance(error, KeyboardInterrupt):
                raise
            place = traceback.extract_tb((error.__cause__ or error).__traceback__)[-1]
            outcomes[kind := f"{type(error).__name__} in {place.name}:{place.lineno} on {name}"] += 1
            if outcomes[kind] == 1:
                keep.mkdir(exist_ok=True)
                print(
                    kind,
                    repr(error.__cause__ or error)[:200],
                    shutil.copy(path, keep / f"{len(outcomes)}-{path.name}"),
                )
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return outcomes


if __name__ == "__main__":
    main()
