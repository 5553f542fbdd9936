"""How saving mentions grows with the corpus, on both stores."""

import argparse
import random
import resource
import time
from collections.abc import Iterator

import taxograph as tg
from benchmarks.measure import table
from benchmarks.store import empty_store, made_up
from taxograph.model import TaggedDocument

TERMS, TERMS_A_DOCUMENT = 50_000, 4


def documents(count: int) -> Iterator[TaggedDocument]:
    """The terms' frequencies follow Zipf's law."""
    rng = random.Random(count)
    for number in range(count):
        terms = tuple({int(TERMS ** rng.random()) - 1 for _ in range(TERMS_A_DOCUMENT)})
        yield TaggedDocument(str(number), f"{rng.getrandbits(48):012x}", terms, (1,) * len(terms))


def measure(kind: str, most: int) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    with empty_store(kind) as address, tg.open_store(address) as store:
        for count in (most // 10, most):
            store.save(made_up(TERMS), str(count))
            start, cpu = time.perf_counter(), time.process_time()
            store.save_mentions(str(count), documents(count))
            spent = {"seconds": time.perf_counter() - start, "our CPU (s)": time.process_time() - cpu}
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            rows.append({"store": kind, "documents": f"{count:,}", **spent, "peak (MB)": peak})
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stores", nargs="+", choices=["file", "neo4j"], default=["file", "neo4j"])
    parser.add_argument("--documents", type=int, default=845_000)
    options = parser.parse_args()
    for store_kind in options.stores:
        table(measure(store_kind, options.documents))
