"""SKOS export and import beside plain rdflib on the same graph.

python -m benchmarks.files [--sizes 10000 100000] [--formats ttl rdf jsonld nt]

`re-export` writes a vocabulary that was imported and then edited, so it parses the stored copy too.
Each job runs in a fresh process, and its clock covers importing the RDF library and the work. For export it
starts with the taxonomy in memory. rdflib only builds and serialises, or only parses. The last two
columns are for the whole command, which also loads from or saves to a file store.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from pathlib import Path

import taxograph as tg
from benchmarks.measure import TAXOGRAPH, table, timed
from taxograph.model import Edge, Taxonomy, Term

BASE = "https://example.org/vocabulary/"
RDFLIB = {"ttl": "turtle", "rdf": "xml", "jsonld": "json-ld", "nt": "nt"}
EDITS = [
    {"action": "rename", "node": "#1", "name": "renamed"},
    {"action": "add", "node": "added", "parent": "#2"},
    {"action": "remove", "node": "#3"},
]


def vocabulary(size: int) -> Taxonomy:
    """Six children a parent; a third have an alternative label, a fifth a definition, a tenth two parents."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghilmnoprstué", k=chance.randint(4, 9))) for _ in range(20_000)]

    def phrase(length: int) -> str:
        return " ".join(chance.choices(words, k=length))

    terms = [
        Term(n, phrase(2), None, (phrase(3),) * (n % 3 == 0), None if n % 5 else phrase(12))
        for n in range(size)
    ]
    edges = [Edge(n, (n - 1) // 6) for n in range(1, size)]
    edges += [Edge(n, (n - 1) // 6 - 1) for n in range(50, size, 10)]
    return Taxonomy(terms=tuple(terms), edges=tuple(edges))


def rdflib_export(taxonomy: Taxonomy, path: Path) -> None:
    from rdflib import RDF, SKOS, Graph, Literal, URIRef

    graph, scheme = Graph(), URIRef(BASE + "scheme")
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    node = {term.id: URIRef(f"{BASE}concept-{term.id}") for term in taxonomy.terms}
    kind, concept, in_scheme, pref, alt = RDF.type, SKOS.Concept, SKOS.inScheme, SKOS.prefLabel, SKOS.altLabel
    broader, narrower, definition = SKOS.broader, SKOS.narrower, SKOS.definition
    for term in taxonomy.terms:
        graph.add((node[term.id], kind, concept))
        graph.add((node[term.id], in_scheme, scheme))
        graph.add((node[term.id], pref, Literal(term.name, lang="en")))
        for name in term.alt_names:
            graph.add((node[term.id], alt, Literal(name, lang="en")))
        if term.definition:
            graph.add((node[term.id], definition, Literal(term.definition, lang="en")))
    for edge in taxonomy.edges:
        graph.add((node[edge.child], broader, node[edge.parent]))
        graph.add((node[edge.parent], narrower, node[edge.child]))
    graph.serialize(path.with_stem("peer"), format=RDFLIB[path.suffix[1:]], encoding="utf-8")


def job(library: str, task: str, size: int, path: Path) -> None:
    """Prints the seconds that it took."""
    taxonomy = Taxonomy() if task == "import" else vocabulary(size)
    if task == "re-export":
        if library == "taxograph":
            taxonomy = tg.apply_edits(tg.read_taxonomy(path), EDITS)
        task, path = "export", path.with_stem("again")
    start = time.perf_counter()
    if library == "taxograph":
        result = tg.export(taxonomy, path, base=BASE) if task == "export" else tg.read_taxonomy(path)
        assert result is None or len(result.terms) == size
    elif task == "export":
        rdflib_export(taxonomy, path)
    else:
        from rdflib import Graph

        result = Graph().parse(path, format=RDFLIB[path.suffix[1:]])
    print(time.perf_counter() - start)


def compare(task: str, format: str, sizes: list[int], folder: Path) -> dict[str, object]:
    def run(library: str, size: int) -> tuple[float, float]:
        path = folder / f"{size}.{format}"
        done = timed([sys.executable, "-m", "benchmarks.files", "--job", library, task, size, path])
        return json.loads(done.output), done.megabytes

    ours, peer = [run("taxograph", size) for size in sizes], run("rdflib", sizes[-1])
    path, store = folder / f"{sizes[-1]}.{format}", ["--store", folder / "store.db"]
    if task != "import":
        name = "stored" if task == "export" else format
        command = timed([*TAXOGRAPH, "export", name, "-o", path.with_stem("copy"), "--base", BASE, *store])
    else:
        command = timed([*TAXOGRAPH, "import", path, "--name", format, *store])
    return {
        "Job": f"{task} .{format}",
        **{f"{size:,} (s)": seconds for size, (seconds, _) in zip(sizes, ours, strict=True)},
        "Growth": ours[-1][0] / ours[0][0],
        "MB": ours[-1][1],
        "rdflib (s)": peer[0],
        "rdflib MB": peer[1],
        "Times as fast": peer[0] / ours[-1][0],
        "Command, with store (s)": command.seconds,
        "Command MB": command.megabytes,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--formats", nargs="+", choices=RDFLIB, default=list(RDFLIB))
    parser.add_argument("--job", nargs=4, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.job:
        job(*args.job[:2], int(args.job[2]), Path(args.job[3]))
        return
    with tempfile.TemporaryDirectory() as folder:
        with tg.open_store(Path(folder, "store.db")) as store:
            store.save(vocabulary(args.sizes[-1]), name="stored")
        tasks = [(task, format) for format in args.formats for task in ("export", "import", "re-export")]
        table([compare(task, format, args.sizes, Path(folder)) for task, format in tasks])


if __name__ == "__main__":
    main()
