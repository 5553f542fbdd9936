"""Saving beside a bare bulk load, and how evaluation and named queries grow, on both stores."""

import argparse
import json
import os
import random
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import taxograph as tg
from benchmarks.measure import TAXOGRAPH, table, timed
from scripts import neo4j_server
from taxograph.api.store import Store
from taxograph.model import Edge, Taxonomy, Term
from taxograph.store import statements
from taxograph.store.rows import to_rows
from taxograph.store.schema import TABLES
from taxograph.store.server_rows import with_node_ids


def made_up(size: int, moved: float = 0.0) -> Taxonomy:
    """About 6 children a parent; one term in 50 has a second parent; a share `moved` is misplaced."""
    rng, noise = random.Random(0), random.Random(1)
    pairs = [(n, rng.randrange(n // 16, n // 6 + 1)) for n in range(1, size)]
    pairs += [(n, rng.randrange(n // 16, n // 6 + 1)) for n in range(50, size, 50)]
    pairs = [(n, noise.randrange(n // 16, n // 6 + 1) if noise.random() < moved else p) for n, p in pairs]
    edges = tuple(Edge(child, parent, rng.random()) for child, parent in dict.fromkeys(pairs))
    return Taxonomy(terms=tuple(Term(n, f"Term number {n}") for n in range(size)), edges=edges, root=0)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@contextmanager
def empty_store(kind: str) -> Iterator[str]:
    if kind == "file":
        with tempfile.TemporaryDirectory() as folder:
            yield str(Path(folder, "store.db"))
        return
    with neo4j_server.running() as server:
        os.environ["NEO4J_PASSWORD"] = server.password
        yield server.uri


def bare_load(store: Store, address: str, taxonomy: Taxonomy) -> float:
    """The same rows, made beforehand, into the same tables or indexes."""
    header, tables = to_rows(taxonomy, "bare")
    if "://" not in address:
        flat = {
            name: [(-1, *(json.dumps(v) if isinstance(v, tuple) else v for v in row)) for row in rows]
            for name, rows in tables.items()
            if rows
        }
        with closing(sqlite3.connect(address)) as db:
            start = time.perf_counter()
            for name, rows in flat.items():
                db.executemany(f"INSERT INTO {name} VALUES ({','.join('?' * len(rows[0]))})", rows)
            db.commit()
            spent = time.perf_counter() - start
            db.executescript("".join(f"DELETE FROM {name} WHERE taxonomy = -1;" for name in flat))
        return spent
    write = store.engine.connection.write
    start = time.perf_counter()
    write("CREATE (:RetiredTaxonomy:Taxograph {id: $id})", id=header.id)
    for name, rows in tables.items():
        rows = with_node_ids(header.id, TABLES[name], rows)
        for first in range(0, len(rows), 10_000):
            write(statements.create(TABLES[name]), id=header.id, rows=rows[first : first + 10_000])
    spent = time.perf_counter() - start
    store.clean()
    return spent


def measure(kind: str) -> dict[str, object]:
    row: dict[str, object] = {"store": kind}
    with empty_store(kind) as address, tg.open_store(address) as store:

        def small_query() -> float:
            def ask() -> None:
                with tg.open_store(address) as fresh:
                    fresh.query("descendants", taxonomy="small", term="Term number 1")

            return min(seconds(ask) for _ in range(10))

        def evaluate(size: int) -> None:
            store.save(made_up(size, moved=0.3), f"system {size}")
            command = [*TAXOGRAPH, "evaluate", f"system {size}", "--gold", f"gold {size}", "--store", address]
            run = min(timed(command), timed(command), key=lambda run: run.seconds)
            row[f"edges and ancestors, {size:,} (s)"] = (
                run.stages["counting edges"] + run.stages["counting ancestors"]
            )
            row[f"whole `evaluate`, {size:,} (s)"] = run.seconds
            row[f"its peak, {size:,} (MB)"] = run.megabytes

        store.save(made_up(200), "small")
        store.evaluate("small", made_up(2000))  # A server compiles its queries on first use.
        row["small query, alone (s)"] = small_query()
        store.save(made_up(10_000), "gold 10000")
        evaluate(10_000)
        large = made_up(100_000)
        floor = min(bare_load(store, address, large) for _ in range(2))
        # A fresh copy each time, so that no look-up table is left from the last save.
        saving = min(seconds(partial(store.save, replace(large), name)) for name in ("gold 100000", "again"))
        row |= {"bare load (s)": floor, "save (s)": saving, "save / bare load": saving / floor}
        row["small query, beside large ones (s)"] = small_query()
        evaluate(100_000)
    return row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stores", nargs="+", choices=["file", "neo4j"], default=["file", "neo4j"])
    measured = [measure(kind) for kind in parser.parse_args().stores]
    table([{"": key} | {str(row["store"]): row[key] for row in measured} for key in list(measured[0])[1:]])
