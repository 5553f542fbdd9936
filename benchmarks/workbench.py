"""How long opening, searching and an edit take in headless Chromium, by the number of terms.

python -m benchmarks.workbench [file] [neo4j] [export] [--flat]
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import taxograph as tg
from benchmarks.measure import table
from scripts import neo4j_server
from taxograph.model import Edge, Taxonomy, Term

SIZES = 5000, 250_000
REPEATS = 7

# Milliseconds until the page has drawn its answer: to an event, or else since the start of navigation.
TIMED = """async ([key, query]) => {
  const start = key || query ? performance.now() : 0;
  const search = document.getElementById("search");
  if (key) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  if (query) Object.assign(search, { value: query }).dispatchEvent(new Event("input"));
  await new Promise((done) => {
    const check = () => document.body.ariaBusy === "false" && done();
    new MutationObserver(check).observe(document.body, { attributes: true });
    check();
  });
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def made_up(size: int, *, flat: bool) -> Taxonomy:
    """Like an induced one: two-word names, and for each edge a score, evidence and three runners-up."""
    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrdlucm", k=rng.randint(4, 11))) for _ in range(20_000)]
    names = [f"{rng.choice(words)} {rng.choice(words)}" for _ in range(size)]

    def edge(child: int, parent: int) -> Edge:
        return Edge(child, parent, rng.random(), "ranker", 1, (f"{names[parent]} such as {names[child]}",))

    return Taxonomy(
        terms=tuple(Term(*each) for each in enumerate(names)),
        edges=tuple(edge(n, 0 if flat else rng.randrange(n // 4 + 1)) for n in range(1, size)),
        candidates=tuple(edge(n, rng.randrange(size)) for n in range(1, size) for _ in range(3)),
    )


@contextmanager
def served(address: str, name: str) -> Iterator[str]:
    command = [sys.executable, "-m", "taxograph", "serve", name, "--no-browser", "--store", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def session(browser: Browser, url: str, query: str) -> dict[str, float]:
    """In a new browser profile, so that nothing is cached."""
    page = browser.new_page()
    page.goto(url)
    times = {"Open": page.evaluate(TIMED, [None, None])}
    times["Search"] = page.evaluate(TIMED, [None, query])
    page.click("#tab-review")
    page.wait_for_selector("body[aria-busy=false]")
    before = page.text_content("#tab-review")
    times["Edit"] = page.evaluate(TIMED, ["a", None])
    assert page.text_content("#tab-review") != before
    page.close()
    return times


def measured(browser: Browser, form: str, taxonomies: dict[int, Taxonomy], stack: ExitStack) -> list[dict]:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    address, urls = str(folder / "store.db"), {}
    times = {size: defaultdict(list) for size in SIZES}
    if form == "neo4j":
        server = stack.enter_context(neo4j_server.running())
        address, os.environ["NEO4J_PASSWORD"] = server.uri, server.password
    for size, taxonomy in taxonomies.items():
        if form == "export":
            tg.export(taxonomy, file := folder / f"{size}.html")
            urls[size] = file.as_uri()
        else:
            with tg.open_store(address) as store:
                store.save(taxonomy, str(size))
    for size in SIZES if form != "export" else ():
        start = time.perf_counter()
        urls[size] = stack.enter_context(served(address, str(size)))
        times[size]["Start"].append(1000 * (time.perf_counter() - start))
    for repeat in range(REPEATS):
        for size in SIZES:
            query = taxonomies[size].terms[100 + repeat].name.split()[0]
            for task, spent in session(browser, urls[size], query).items():
                times[size][task].append(spent)
    rows = []
    for task in times[SIZES[0]]:
        small, large = (statistics.median(times[size][task]) for size in SIZES)
        sizes = {f"{SIZES[0]:,} terms (ms)": small, f"{SIZES[1]:,} terms (ms)": large}
        rows.append({"Where": form, "Task": task, **sizes, "Ratio": large / small})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("forms", nargs="*", default=["file", "neo4j", "export"])
    parser.add_argument("--flat", action="store_true", help="hang every term under one parent")
    given = parser.parse_args()
    taxonomies = {size: made_up(size, flat=given.flat) for size in SIZES}
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for form in given.forms:
            with ExitStack() as stack:
                table(measured(browser, form, taxonomies, stack))


if __name__ == "__main__":
    main()
