"""Every command, and the Python call behind it, on a usual input and on one ten times as large.

A command is timed as a new process, with its stages and peak memory. The Python call is timed in this
process, with the libraries loaded. Documents and terms come from the end of `cs-titles`.
"""

import argparse
import csv
import json
import os
import shlex
import sys
import tempfile
import warnings
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import NamedTuple

import rdflib

import taxograph as tg
from benchmarks.measure import TAXOGRAPH, Run, table, timed
from benchmarks.store import empty_store, made_up, seconds
from benchmarks.topic_corpora import path_of, read_rows
from taxograph.api.store import Store
from taxograph.vectors.encoder import load_encoder

FIRST_TITLE = 700_000
BASE = "https://example.org/"


class Job(NamedTuple):
    command: str  # The Python call works on a twin of each taxonomy that the command changes.
    call: Callable[[Store], object]
    floor: tuple[str, Callable[[], object]] | None = None


def lines(name: str) -> list[str]:
    return Path(name).read_text(encoding="utf-8").splitlines()


def fill_in(sheet: str) -> str:
    """Any verdicts will do for timing."""
    with (
        Path(sheet).open(encoding="utf-8-sig") as source,
        Path("filled.csv").open("w", encoding="utf-8") as out,
    ):
        writer = csv.DictWriter(out, (reader := csv.DictReader(source)).fieldnames)
        writer.writeheader()
        writer.writerows(row | {"verdict": "yes"} for row in reader)
    return "filled.csv"


def judge(store: Store) -> None:
    tg.judge_sample({"tree": store.load("tree")}, "own.csv", tasks=["topic"])
    fill_in("own.csv")


def assign_to_table(store: Store) -> None:
    tree, corpus = store.load("tree", documents=False), tg.read_corpus("titles.jsonl")
    tg.tabulate_topics(tree, corpus, tg.assign(tree, corpus), output="out.csv")


TERM, PARENT = "Term number 777", "Term number 3"
FREE = "MATCH (:Taxonomy {name: 'gold'})-[:HAS_TERM]->(t)-[:IS_A]->(p) RETURN count(DISTINCT p.name)"
JOBS = {
    "import": Job(
        "import gold.ttl",
        lambda s: s.save(tg.read_taxonomy("gold.ttl"), "gold 2"),
        ("rdflib parses it", lambda: rdflib.Graph().parse("gold.ttl")),
    ),
    "hypernyms": Job(
        "hypernyms terms.txt --name kinds",
        lambda s: s.save(tg.induce_hypernyms("terms.txt"), "kinds 2"),
        ("encoding the terms", lambda: load_encoder().encode(lines("terms.txt"))),
    ),
    "topics": Job(
        "topics titles.jsonl --depth 2 --name tree",
        lambda s: s.save(tg.induce_topics("titles.jsonl", depth=2), "tree 2"),
    ),
    "assign": Job(
        "assign tree titles.jsonl", lambda s: list(tg.assign(s.load("tree", documents=False), "titles.jsonl"))
    ),
    "assign -o": Job("assign tree titles.jsonl -o out.csv", assign_to_table),
    "update": Job("update tree later.jsonl", lambda s: s.edit("tree 2").update("later.jsonl")),
    "hypernyms --corpus": Job(
        "hypernyms --corpus titles.jsonl --name mined",
        lambda s: s.save(tg.induce_hypernyms(corpus="titles.jsonl"), "mined 2"),
    ),
    "tag --save": Job(
        "tag kinds titles.jsonl --save",
        lambda s: s.save_mentions("kinds 2", tg.tag(s.load("kinds 2"), "titles.jsonl")),
    ),
    "name --dry-run": Job(
        "name tree --llm any --llm-batch batch --dry-run",
        lambda s: tg.name_topics(s.load("tree"), llm=tg.LanguageModel("any", batch="batch", dry_run=True)),
    ),
    "expand": Job("expand kinds new.txt", lambda s: tg.expand(s.load("kinds"), "new.txt")),
    "explain": Job(f"explain system '{TERM}'", lambda s: tg.explain(s.load("system"), TERM)),
    "evaluate --gold": Job("evaluate system --gold gold", lambda s: s.evaluate("system", "gold")),
    "evaluate --labels": Job(
        "evaluate tree --labels titles.jsonl", lambda s: s.evaluate("tree", labels="titles.jsonl")
    ),
    "query, named": Job(
        f"query ancestors --param taxonomy=gold --param 'term={TERM}'",
        lambda s: s.query("ancestors", taxonomy="gold", term=TERM),
    ),
    "query, free": Job(f'query "{FREE}"', lambda s: s.query(FREE)),
    "list": Job("list", Store.list),
    "show": Job("show gold", lambda s: s.load("gold")),
    "check": Job("check gold", lambda s: tg.check(s.load("gold"))),
    "export .ttl": Job(
        f"export gold -o out.ttl --base {BASE}", lambda s: tg.export(s.load("gold"), "out.ttl", base=BASE)
    ),
    "export .html": Job("export tree -o out.html", lambda s: tg.export(s.load("tree"), "out.html")),
    "edit": Job(f"edit gold move '{TERM}' '{PARENT}'", lambda s: s.edit("gold 2").move(TERM, PARENT)),
    "review": Job("review system --limit 1", lambda s: s.edit("system").doubts()),
    "diff": Job("diff system gold", lambda s: tg.diff(s.load("system"), s.load("gold"))),
    "judge sample": Job("judge sample tree -o sheet.csv", judge),
    "judge score": Job("judge score filled.csv", lambda s: tg.judge_score("filled.csv")),
    "copy": Job("copy gold --name twin", lambda s: s.copy("gold", s, new_name="twin 2")),
    "delete": Job("delete twin", lambda s: s.delete("twin 2")),
    "clean": Job("clean", Store.clean),
}


def write_inputs(size: int) -> None:
    rows = read_rows(path_of("cs-titles"), 2 * size, FIRST_TITLE)
    Path("titles.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows[:size]))
    Path("later.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows[size : size + size // 5]))
    endings = (" ".join(row["text"].lower().split()[-1 - n % 3 :]) for n, row in enumerate(rows))
    terms = list(dict.fromkeys(endings))
    Path("terms.txt").write_text("\n".join(terms[:size]), encoding="utf-8")
    Path("new.txt").write_text("\n".join(terms[size : size + size // 50]), encoding="utf-8")
    tg.export(made_up(size), "gold.ttl", base=BASE, scores=False)


def sweep(address: str, size: int, floors: bool) -> dict[str, tuple[Run, float, str]]:
    found = {}
    os.environ["TAXOGRAPH_STORE"] = address
    with tempfile.TemporaryDirectory() as folder, chdir(folder), tg.open_store() as store:
        write_inputs(size)
        store.save(made_up(size, moved=0.3), "system")
        for name, job in JOBS.items():
            run = timed([*TAXOGRAPH, *shlex.split(job.command)])
            with tg.open_store() as fresh:
                called = seconds(partial(job.call, fresh))
            floor = f"{job.floor[0]}: {seconds(job.floor[1]):.3g}" if floors and job.floor else ""
            found[name] = run, called, floor
            stages = {stage: round(spent, 2) for stage, spent in run.stages.items()}
            print(f"{size:,} {name}: {run.seconds:.2f} s, call {called:.2f} s, {stages}", file=sys.stderr)
        for each in store.list():
            store.delete(each.name)
    return found


def start_up() -> None:
    floor, ours = (
        min(timed(command).seconds for _ in range(20))
        for command in (
            [sys.executable, "-c", "import click"],
            [Path(sys.executable).with_name("taxograph"), "--help"],
        )
    )
    table([{"taxograph --help (s)": ours, 'python -c "import click" (s)': floor, "ratio": ours / floor}])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stores", nargs="*", choices=["file", "neo4j"], default=["file", "neo4j"])
    parser.add_argument("--size", type=int, default=5000, help="documents and terms in the usual input")
    given = parser.parse_args()
    warnings.simplefilter("ignore", tg.TaxographWarning)
    start_up()
    for kind in given.stores:
        with empty_store(kind) as address:
            small, large = sweep(address, given.size, False), sweep(address, 10 * given.size, True)
        rows = [
            {
                kind: f"`{name}`",
                "usual (s)": small[name][0].seconds,
                "10 times (s)": run.seconds,
                "growth": run.seconds / small[name][0].seconds,
                "peak MB": run.megabytes,
                "Python, usual (s)": small[name][1],
                "Python, 10 times (s)": called,
                "floor or peer, 10 times (s)": floor,
            }
            for name, (run, called, floor) in large.items()
        ]
        table(rows)


if __name__ == "__main__":
    main()
