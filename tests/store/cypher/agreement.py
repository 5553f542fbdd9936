"""Puts one graph in both stores, and compares their answers.

`python -m tests.store.cypher.agreement FIRST_SEED COUNT` tries more queries than the tests do.
"""

import os
import random
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import taxograph as tg
from scripts import neo4j_server
from taxograph.errors import InputError
from taxograph.model import DeprecatedTerm, Edge, Match, Note, Related, TaggedDocument, Term, text_digest
from taxograph.store.rows import to_rows
from tests.made_up import from_pairs, random_tree
from tests.store.cypher.generator import PARAMETERS, Generator

FAILS = "fails on Neo4j alone:"
PAIRS = [
    *(("t1", "r"), ("t2", "r"), ("t3", "t1"), ("t3", "t2"), ("t4", "t3"), ("t10", "t3"), ("t10", "t1")),
    *(("Éclair", "r"), ("Straße 🙂", "Éclair"), ("a b", "t4")),
]


def taxonomies():
    """With several parents, cycles and a loop among the candidates, nulls, and documents that two share."""
    rng = random.Random(0)
    kinds, tree = from_pairs(PAIRS, lone=["1"]), random_tree(0, topics=3, terms=3, documents=4)
    extra = {"alt_names": ("t1", "veg"), "definition": "Made of milk", "frequency": 3}
    attached = {
        "notes": (Note("scope", "en", "a note"),),
        "mappings": (Match("exact", "http://example.org/a"),),
    }
    documents = [
        each._replace(digest=text_digest(each.name), excerpt=each.name) for each in tree.documents[:3]
    ]
    kinds = replace(
        kinds,
        terms=tuple(t._replace(**[extra, attached, {}][t.id % 3]) for t in kinds.terms),
        edges=tuple(
            e._replace(score=rng.choice([None, 0.25, 0.5]), status=rng.choice(["proposed", "accepted"]))
            for e in kinds.edges
        ),
        candidates=(Edge(1, 3, 0.75, "cycle", 2, ("t1", "so")), Edge(3, 1), Edge(2, 2)),
        related=(Related(0, 4), Related(20, 2)),
        deprecated=(DeprecatedTerm(Term(20, "old", "http://example.org/old"), (3,)),),
        mentions=tuple(TaggedDocument(f"doc{n}", text_digest(f"doc{n}"), (n, 7), (2, 1)) for n in (1, 2, 5)),
    )
    return {"kinds": kinds, "tree": replace(tree, documents=(*documents, *tree.documents[3:]))}


def fill(*stores, graph=None):
    """With the same ids and dates in each."""
    for name, taxonomy in (graph or taxonomies()).items():
        header, tables = to_rows(taxonomy, name)
        for store in stores:
            store.engine.write(header, tables)


def exact(value):
    """Tells 1 from 1.0 and true, but not floats that differ only by the order of their additions."""
    if isinstance(value, dict):
        value = (
            value | {"verified": 0} if "verified" in value else value
        )  # One of the server's transaction ids.
        return "{" + ", ".join(f"{key}: {exact(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(exact, value)) + "]"
    return f"{round(value, 9) + 0.0:.7e}" if isinstance(value, float) else repr(value)


def answer(store, text, ordered):
    columns, rows = store.result(text, PARAMETERS)
    return columns, list(map(exact, rows)) if ordered else sorted(map(exact, rows))


def compare(file, server, text, ordered):
    """`refused`, `empty` or `same`; or else what each store said."""
    try:
        ours = answer(file, text, ordered)
    except InputError:
        return "refused"
    try:
        theirs = answer(server, text, ordered)
    except tg.TaxographError as error:
        return f"{FAILS} {error}\n  {text}"
    if ours == theirs:
        return "same" if ours[1] else "empty"
    only = [list(Counter(a[1]) - Counter(b[1]))[:3] or a[1][:3] for a, b in ((ours, theirs), (theirs, ours))]
    return f"{text}\n  file: {len(ours[1])} rows, {only[0]}\n  Neo4j: {len(theirs[1])} rows, {only[1]}"


def outcomes(file, server, seeds):
    return Counter(compare(file, server, *Generator(seed).query()) for seed in seeds)


if __name__ == "__main__":
    first, number = map(int, sys.argv[1:])
    with neo4j_server.running() as started, tempfile.TemporaryDirectory() as folder:
        os.environ["NEO4J_PASSWORD"] = started.password
        with tg.open_store(Path(folder, "store.db")) as file, tg.open_store(started.uri) as server:
            fill(file, server)
            for outcome, times in outcomes(file, server, range(first, first + number)).most_common():
                print(times, outcome)
