"""How long opening, searching and an edit take in headless Chromium, by the number of terms.

python -m benchmarks.workbench [file] [neo4j] [export] [--flat]
"""

import argparse
import os
import random
import shutil
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import taxograph as tg
from benchmarks.measure import table
from benchmarks.sweep_workbench import served
from scripts import neo4j_server
from taxograph.model import Edge, Taxonomy, Term

SIZES = 5000, 250_000
WARM_UPS, REPEATS = 3, 7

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


def visit(browser: Browser, url: str, query: str) -> dict[str, float]:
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


def timings(browser: Browser, url: str, taxonomy: Taxonomy) -> dict[str, float]:
    """The first visit may build indexes, so it is given apart. The next few warm up Neo4j."""
    queries = (term.name.split()[0] for term in taxonomy.terms[100 : 100 + WARM_UPS + REPEATS])
    visits = [visit(browser, url, query) for query in queries]
    medians = {task: statistics.median(each[task] for each in visits[WARM_UPS:]) for task in visits[0]}
    return medians | {"All three, the first time": sum(visits[0].values())}


def measured(browser: Browser, form: str, taxonomy: Taxonomy, address: str, folder: str) -> dict[str, float]:
    name = str(len(taxonomy.terms))
    if form == "export":
        tg.export(taxonomy, file := Path(folder, f"{name}.html"))
        return timings(browser, file.as_uri(), taxonomy)
    with tg.open_store(address) as store:
        store.save(taxonomy, name)
    start = time.perf_counter()
    with served(address, name) as url:
        return {"Start the server": 1000 * (time.perf_counter() - start), **timings(browser, url, taxonomy)}


def compared(browser: Browser, form: str, taxonomies: list[Taxonomy]) -> list[dict[str, object]]:
    """The small one is timed before the large one is stored, which could otherwise slow it down."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        address = str(Path(folder, "store.db"))
        if form == "neo4j":
            server = stack.enter_context(neo4j_server.running())
            address, os.environ["NEO4J_PASSWORD"] = server.uri, server.password
        small, large = (measured(browser, form, taxonomy, address, folder) for taxonomy in taxonomies)
    few, many = (f"{size:,} terms (ms)" for size in SIZES)
    return [
        {"Where": form, "Task": task, few: small[task], many: large[task], "Ratio": large[task] / small[task]}
        for task in small
    ]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("forms", nargs="*", default=["file", "neo4j", "export"])
    parser.add_argument("--flat", action="store_true", help="hang every term under one parent")
    given = parser.parse_args()
    taxonomies = [made_up(size, flat=given.flat) for size in SIZES]
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for form in given.forms:
            table(compared(browser, form, taxonomies))


if __name__ == "__main__":
    main()
