"""The commands of the sweep, each with the Python call behind it. Later ones use what earlier ones stored."""

import csv
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import rdflib

import taxograph as tg
from taxograph.api.store import Store
from taxograph.vectors.encoder import load_encoder

BASE = "https://example.org/"
EXAMPLE = "Quantum error correction with surface codes"


class Job(NamedTuple):
    """The Python call works on a twin of each taxonomy that the command changes."""

    command: str  # With any of the `placeholders`, in braces.
    call: Callable[..., object]  # Takes the store, and the placeholders that the command has.
    floor: tuple[str, Callable[[], object]] | None = None
    slow: bool = False  # Nearly all its time is the method's, however it is called.
    makes: str | None = None  # The taxonomy that needs a twin afterwards.
    only: str | None = None  # The one kind of store that has it.

    def arguments(self, names: dict[str, str]) -> list[str]:
        return [word.format_map(names) for word in shlex.split(self.command)]

    def keywords(self, names: dict[str, str]) -> dict[str, str]:
        return {name: value for name, value in names.items() if f"{{{name}}}" in self.command}


def placeholders(store: Store) -> dict[str, str]:
    """The keys of the tree's largest top topic and its two largest leaves, and a document of the first."""
    if "tree" not in store:
        return {}
    tree = store.load("tree", artifacts=False)
    topics = sorted((topic for topic in tree.topics if topic.depth), key=lambda topic: -topic.size)
    leaf, other, *_ = (topic.key for topic in topics if not tree.subtopics.get(topic.key))
    document = next(each.name for each in tree.documents if each.topic == leaf)
    return {"top": topics[0].key, "leaf": leaf, "other": other, "document": document}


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


def tag_to_table(store: Store) -> None:
    kinds, corpus = store.load("kinds", documents=False), tg.read_corpus("titles.jsonl")
    tg.tabulate_terms(kinds, corpus, tg.tag(kinds, corpus), output="tags.csv", force=True)


TERM, PARENT = "Term number 777", "Term number 3"
FREE = "MATCH (:Taxonomy {{name: 'gold'}})-[:HAS_TERM]->(t)-[:IS_A]->(p) RETURN count(DISTINCT p.name)"
JOBS = {
    "import": Job(
        "import gold.ttl",
        lambda s: s.save(tg.read_taxonomy("gold.ttl"), "gold 2"),
        ("rdflib parses it", lambda: rdflib.Graph().parse("gold.ttl")),
    ),
    "hypernyms": Job(
        "hypernyms terms.txt --name kinds",
        lambda s: s.save(tg.induce_hypernyms("terms.txt"), "kinds 3"),
        ("encoding the terms", lambda: load_encoder().encode(lines("terms.txt"))),
        slow=True,
        makes="kinds",
    ),
    "topics": Job(
        "topics titles.jsonl --depth 2 --name tree",
        lambda s: s.save(tg.induce_topics("titles.jsonl", depth=2), "tree 3"),
        slow=True,
        makes="tree",
    ),
    "assign": Job(
        "assign tree titles.jsonl", lambda s: list(tg.assign(s.load("tree", documents=False), "titles.jsonl"))
    ),
    "assign -o": Job("assign tree titles.jsonl -o out.csv", assign_to_table),
    "update": Job("update tree later.jsonl", lambda s: s.edit("tree 2").update("later.jsonl")),
    "hypernyms --corpus": Job(
        "hypernyms --corpus titles.jsonl --name mined",
        lambda s: s.save(tg.induce_hypernyms(corpus="titles.jsonl"), "mined 2"),
        slow=True,
    ),
    "tag -o": Job("tag kinds titles.jsonl -o tags.csv", tag_to_table),
    "tag --save": Job(
        "tag kinds titles.jsonl --save",
        lambda s: s.save_mentions("kinds 2", tg.tag(s.load("kinds 2"), "titles.jsonl")),
    ),
    "name --dry-run": Job(
        "name tree --llm any --llm-batch batch --dry-run",
        lambda s: tg.name_topics(s.load("tree"), llm=tg.LanguageModel("any", batch="batch", dry_run=True)),
    ),
    "expand": Job("expand kinds new.txt", lambda s: tg.expand(s.load("kinds"), "new.txt"), slow=True),
    "embed": Job(
        "embed mined",
        lambda s: s.save_vectors("mined", tg.embed_terms(s.load("mined", documents=False))),
        only="neo4j",
    ),
    "explain": Job(f"explain system '{TERM}'", lambda s: tg.explain(s.load("system"), TERM)),
    "evaluate --gold": Job("evaluate system --gold gold", lambda s: s.evaluate("system", "gold")),
    "evaluate --labels": Job(
        "evaluate tree --labels titles.jsonl", lambda s: s.evaluate("tree", labels="titles.jsonl")
    ),
    "query, named": Job(
        f"query ancestors --param taxonomy=gold --param 'term={TERM}'",
        lambda s: s.query("ancestors", taxonomy="gold", term=TERM),
    ),
    "query, free": Job(f'query "{FREE}"', lambda s: s.query(FREE.format())),
    "query, documents": Job(
        "query term_documents --param taxonomy=mined --param term=network",
        lambda s: s.query("term_documents", taxonomy="mined", term="network"),
    ),
    "list": Job("list", Store.list),
    "show": Job("show gold", lambda s: s.load("gold")),
    "check": Job("check gold", lambda s: tg.check(s.load("gold"))),
    "export .ttl": Job(
        f"export gold -o out.ttl --base {BASE}", lambda s: tg.export(s.load("gold"), "out.ttl", base=BASE)
    ),
    "export .xlsx": Job("export gold -o out.xlsx", lambda s: tg.export(s.load("gold"), "own.xlsx")),
    "export .html": Job("export tree -o out.html", lambda s: tg.export(s.load("tree"), "out.html")),
    "edit": Job(f"edit gold move '{TERM}' '{PARENT}'", lambda s: s.edit("gold 2").move(TERM, PARENT)),
    "edit undo": Job("edit gold undo", lambda s: s.edit("gold 2").undo()),
    "edit rename, a topic": Job(
        "edit tree rename {leaf} Renamed", lambda s, leaf: s.edit("tree 2").rename(leaf, "Renamed")
    ),
    "edit merge, topics": Job(
        "edit tree merge {leaf} {other}", lambda s, leaf, other: s.edit("tree 2").merge(leaf, other)
    ),
    "edit undo, topics": Job("edit tree undo", lambda s: s.edit("tree 2").undo()),
    "edit teach": Job(
        f"edit tree teach {{leaf}} --example '{EXAMPLE}'",
        lambda s, leaf: s.edit("tree 2").teach(leaf, EXAMPLE),
    ),
    "edit move-documents": Job(
        "edit tree move-documents {document} {other} --corpus titles.jsonl",
        lambda s, document, other: s.edit("tree 2").move_documents(document, other, corpus="titles.jsonl"),
    ),
    "edit split": Job(
        "edit tree split {leaf} titles.jsonl --parts 2",
        lambda s, leaf: s.edit("tree 2").split(leaf, "titles.jsonl", 2),
    ),
    "review": Job("review system --limit 1", lambda s: s.edit("system").doubts()),
    "diff": Job("diff system gold", lambda s: tg.diff(s.load("system"), s.load("gold"))),
    "judge sample": Job("judge sample tree -o sheet.csv", judge),
    "judge score": Job("judge score filled.csv", lambda s: tg.judge_score("filled.csv")),
    "copy": Job("copy gold --name twin", lambda s: s.copy("gold", s, new_name="twin 2")),
    "delete": Job("delete twin", lambda s: s.delete("twin 2")),
    "clean": Job("clean", Store.clean),
}
