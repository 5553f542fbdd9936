"""What a named query costs in a small and a large taxonomy, and what `evaluate` costs."""

import argparse
import time
from collections.abc import Callable
from functools import partial

import taxograph as tg
from benchmarks.measure import DATA, TAXOGRAPH, table, timed
from benchmarks.store import empty_store, made_up

SMALL, LARGE = 5000, 250_000
OWN = """MATCH (:Taxonomy {name: $taxonomy})-[:HAS_TERM]->(t:Term {name: $term})-[:IS_A*]->(a)
RETURN DISTINCT a.name"""
ONE_NODE = (
    "ancestors",
    "children",
    "descendants",
    "siblings",
    "path_to_root",
    "term_expansion",
    "term_documents",
)
SUMMARIES = ("size", "roots", "orphans", "weakest_edges")


def least_time(clock: Callable[[], float], work: Callable[[], object], turns: int = 15) -> float:
    def once() -> float:
        start = clock()
        work()
        return clock() - start

    return min(once() for _ in range(turns))


def query_times(address: str, size: int) -> dict[str, float]:
    """Each on a newly opened store, about a term that has a few children and no grandchildren.

    The file store works in this process, so there the clock is its CPU time.
    """
    params = {"taxonomy": str(size), "term": f"Term number {size // 10}"}

    best = partial(least_time, time.perf_counter if "://" in address else time.process_time)

    def ask(query: str, **given: str) -> None:
        with tg.open_store(address) as store:
            store.query(query, given)

    times = {name: best(partial(ask, name, **params)) for name in ONE_NODE}
    two = {"taxonomy": str(size), "a": params["term"], "b": f"Term number {size - 1}"}
    times["lowest_common_ancestor"] = best(partial(ask, "lowest_common_ancestor", **two))
    times["own Cypher for the ancestors"] = best(partial(ask, OWN, **params))
    times |= {name: best(partial(ask, name, taxonomy=str(size))) for name in SUMMARIES}
    times["leaves (most terms are)"] = best(partial(ask, "leaves", taxonomy=str(size)), 1)
    return times


def queries(kind: str) -> None:
    with empty_store(kind) as address, tg.open_store(address) as store:
        store.save(made_up(SMALL), str(SMALL))
        query_times(address, SMALL)  # A server compiles its queries on first use.
        alone = query_times(address, SMALL)
        store.save(made_up(LARGE), str(LARGE))
        beside, large = query_times(address, SMALL), query_times(address, LARGE)
    rows = [
        {
            kind: name,
            f"{SMALL:,} terms (ms)": 1000 * alone[name],
            "beside the large (ms)": 1000 * beside[name],
            f"{LARGE:,} terms (ms)": 1000 * large[name],
            "large / small": large[name] / alone[name],
        }
        for name in alone
    ]
    table(rows)


def evaluation(kind: str) -> None:
    pairs = {"100,000 terms, 30% moved": (made_up(100_000, moved=0.3), made_up(100_000))}
    for path in (DATA / "field" / "store" / name for name in ("mild25000.tsv", "poly5000.tsv")):
        if path.exists():
            pairs[path.name] = (tg.read_taxonomy(path),) * 2
    rows = []
    with empty_store(kind) as address, tg.open_store(address) as store:
        for number, (name, (system, gold)) in enumerate(pairs.items()):
            store.save(system, f"system {number}")
            store.save(gold, f"gold {number}")
            command = [
                *TAXOGRAPH,
                "evaluate",
                f"system {number}",
                "--gold",
                f"gold {number}",
                "--store",
                address,
            ]
            whole, edges = timed(command), timed([*command, "--metrics", "edges"])
            rows.append(
                {
                    kind: name,
                    "all (s)": whole.seconds,
                    "peak (MB)": whole.megabytes,
                    "edges (s)": edges.seconds,
                }
            )
    table(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stores", nargs="+", choices=["file", "neo4j"], default=["file", "neo4j"])
    parser.add_argument(
        "--parts", nargs="+", choices=["queries", "evaluation"], default=["queries", "evaluation"]
    )
    arguments = parser.parse_args()
    for store_kind in arguments.stores:
        for part in arguments.parts:
            {"queries": queries, "evaluation": evaluation}[part](store_kind)
