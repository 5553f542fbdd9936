"""Speed of is-a induction, beside the encoding that it cannot do without.

python -m benchmarks.hypernyms_speed [encoding] [growth] [memory]
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import taxograph as tg
from benchmarks.measure import DATA, TAXOGRAPH, Run, table, timed
from taxograph.induce.hypernyms.concepts import MAX_TERMS
from taxograph.terms.wordnet import load_wordnet
from taxograph.vectors.encoder import load_encoder

PRODUCTS = DATA / "gold" / "google_products.terms"


def command(terms: Path, *options: str) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        return timed([*TAXOGRAPH, "hypernyms", terms, *options, "--store", Path(folder, "store.db")])


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def encoding() -> None:
    """The best of two turns each; the Python calls have their models loaded."""
    terms, encoder = PRODUCTS.read_text("utf-8").splitlines(), load_encoder()
    calls = {
        "encoding alone": lambda: encoder.encode(terms),
        "`tg.induce_hypernyms`": lambda: tg.induce_hypernyms(terms, root="Products"),
    }
    rows = [{"what": what, "seconds": min(seconds(call), seconds(call))} for what, call in calls.items()]
    for method, turns in (("ranker", 2), ("zafar", 1)):
        runs = [command(PRODUCTS, "--root", "Products", "--method", method) for _ in range(turns)]
        best = min(runs, key=lambda run: run.seconds)
        rows.append({"what": f"whole command, {method}", "seconds": best.seconds, "MB": best.megabytes})
    table([row | {"times encoding": row["seconds"] / rows[0]["seconds"]} for row in rows])


def growth() -> None:
    """Nouns drawn at random from WordNet."""
    wordnet = load_wordnet()
    nouns = random.Random(0).sample(
        [w for w, use in zip(wordnet.words, wordnet.uses[0], strict=True) if use], 50_000
    )
    runs = {}
    with tempfile.TemporaryDirectory() as folder:
        for size in (5000, 50_000):
            (path := Path(folder, "nouns.txt")).write_text("\n".join(nouns[:size]), "utf-8")
            runs[size] = command(path, "--root", "entity")
    table(
        [
            {
                "nouns": size,
                "seconds": run.seconds,
                "times": run.seconds / runs[5000].seconds,
                "MB": run.megabytes,
            }
            | run.stages
            for size, run in runs.items()
        ]
    )


def memory() -> None:
    """The longest list allowed: nouns and made-up compounds of them. Then new terms in what was stored."""
    wordnet, rng = load_wordnet(), random.Random(0)
    nouns = [word for word, use in zip(wordnet.words, wordnet.uses[0], strict=True) if use]
    modifiers = [noun for noun in nouns if noun.isalpha()]
    compounds = (f"{rng.choice(modifiers)} {rng.choice(nouns)}" for _ in range(MAX_TERMS))
    terms = list(dict.fromkeys([*nouns, *compounds]))
    with tempfile.TemporaryDirectory() as folder:
        listed, new, store = (Path(folder, name) for name in ("terms.txt", "new.txt", "store.db"))
        listed.write_text("\n".join(terms[: MAX_TERMS - 1]), "utf-8")
        new.write_text("\n".join(terms[-1000:]), "utf-8")
        for call in (["hypernyms", listed, "--root", "entity"], ["expand", "terms", new]):
            run = timed([*TAXOGRAPH, *call, "--store", store])
            table([{"command": call[0], "seconds": run.seconds, "MB": run.megabytes}])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (encoding, growth, memory)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
