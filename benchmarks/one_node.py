"""Work on one node, in a taxonomy of 5,000 terms and in one of 250,000, on both stores."""

import argparse
import time
from collections.abc import Callable
from statistics import median

import taxograph as tg
from benchmarks.measure import TAXOGRAPH, table, timed
from benchmarks.store import empty_store, made_up
from taxograph.api.store import Store
from taxograph.model import Scope

SIZES = (5_000, 250_000)
ROUNDS, COMMAND_ROUNDS = 9, 3


def nodes(size: int, turn: int) -> tuple[str, str]:
    """Two terms that have a few children and no grandchildren, at any size."""
    return f"Term number {size // 8 + 2 * turn}", f"Term number {size // 8 + 2 * turn + 1}"


def calls(store: Store, name: str, node: str, other: str) -> dict[str, Callable[[], object]]:
    edit, scope = store.edit(name), Scope(frozenset([node]))
    return {
        "explain": lambda: tg.explain(store.load(name, scope=scope), node),
        "subtree": lambda: store.load(name, scope=scope._replace(subtree=True)),
        "ancestors": lambda: store.query("ancestors", taxonomy=name, term=node),
        "search": lambda: store.reader(name).search(node[5:], 20),
        "weakest edges": lambda: store.reader(name).unreviewed(0, 50),
        "move": lambda: edit.move(node, other),
        "merge": lambda: edit.merge(node, other),
        "undo": lambda: edit.undo(2),
        "rename": lambda: edit.rename(other, f"{other} renamed"),
    }


def commands(name: str, node: str, other: str) -> dict[str, list[str]]:
    return {
        "`explain`": ["explain", name, node],
        "`show NODE`": ["show", name, node],
        "`query ancestors`": ["query", "ancestors", "--param", f"taxonomy={name}", "--param", f"term={node}"],
        "`edit move`": ["edit", name, "move", node, other],
    }


def measure(kind: str) -> list[dict[str, object]]:
    """The sizes take turns, so that both meet the same load on the machine."""
    times: dict[str, dict[int, list[float]]] = {}
    with empty_store(kind) as address, tg.open_store(address) as store:
        for size in SIZES:
            store.save(made_up(size), str(size))
        for turn in range(ROUNDS):
            for size in SIZES:
                for job, call in calls(store, str(size), *nodes(size, turn)).items():
                    start = time.perf_counter()
                    call()
                    times.setdefault(job, {}).setdefault(size, []).append(time.perf_counter() - start)
        for turn in range(ROUNDS, ROUNDS + COMMAND_ROUNDS):
            for size in SIZES:
                for job, words in commands(str(size), *nodes(size, turn)).items():
                    run = timed([*TAXOGRAPH, *words, "--store", address])
                    times.setdefault(job, {}).setdefault(size, []).append(run.seconds)
    medians = {job: [1000 * median(spent[size]) for size in SIZES] for job, spent in times.items()}
    return [
        {"store": kind, "job": job, "5,000 (ms)": small, "250,000 (ms)": large, "ratio": large / small}
        for job, (small, large) in medians.items()
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stores", nargs="+", choices=["file", "neo4j"], default=["file", "neo4j"])
    for store_kind in parser.parse_args().stores:
        table(measure(store_kind))
