"""The open hierarchies that the ranker learns from, cut into term lists of the sizes that users bring."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pyoxigraph

from taxograph.induce.hypernyms.phrases import parse
from taxograph.model.graph import adjacency, reachable
from taxograph.terms.wordnet import load_wordnet

Pairs = set[tuple[str, str]]
SKOS = "http://www.w3.org/2004/02/skos/core#"
EDGE_LISTS = {
    "schemaorg_types": "schema.org",
    "iab_content": "IAB",
    "mesh_behavior": "MeSH",
    "mesh_cells": "MeSH",
    "mesh_therapeutics": "MeSH",
    "openactive_activities": "OpenActive",
}
_TEXEVAL2 = ("environment_eurovoc", "food", "food_wordnet", "science", "science_eurovoc", "science_wordnet")
REPORTED = (
    *(f"texeval2_{domain}_{language}" for domain in _TEXEVAL2 for language in ("en", "fr", "it", "nl")),
    "texeval1_equipment",
    "google_products",
    "acm_ccs",
    "euroscivoc",
)
MIXED = "mixed"
BLURRED = "WordNet, mostly hidden"  # Clean is-a edges that cannot just be looked up.
LARGEST, SMALLEST = 1300, 20
UNRELATED = 150  # Lists with one term from each of several sources.


class Task(NamedTuple):
    source: str
    language: str
    names: list[str]
    root: str | None
    pairs: Pairs
    hidden: Pairs  # Edges that a reported gold could give away. They are neither right nor wrong.


def edge_list(path: Path) -> Pairs:
    return {
        (cells[0], cells[1]) for line in path.read_text("utf-8").splitlines() if (cells := line.split("\t"))
    }


class Graph:
    def __init__(self, path: Path, syntax: pyoxigraph.RdfFormat) -> None:
        self.links: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.labels: dict[tuple[str, str], str] = {}
        for triple in pyoxigraph.parse(path=path, format=syntax, lenient=True):
            name = triple.predicate.value.rpartition("#")[2]
            if name in ("prefLabel", "label"):
                self.labels[triple.subject.value, triple.object.language or "en"] = triple.object.value
            else:
                self.links[name].append((triple.subject.value, triple.object.value))

    def named(self, pairs: Iterable[tuple[str, str]], language: str = "en") -> Pairs:
        labelled = ((self.labels.get((a, language)), self.labels.get((b, language))) for a, b in pairs)
        return {(a, b) for a, b in labelled if a and b and a != b}


def unesco(graph: Graph, language: str) -> Pairs:
    """Top concepts hang under their microthesaurus, and those under their domain."""
    placed = {child for child, _ in graph.links["broader"]}
    members = [(member, group) for group, member in graph.links["member"] if member not in placed]
    groups = graph.named(graph.links["superGroup"], language)
    taken = {name for pair in groups for name in pair}  # A concept named like a group is that group.
    return groups | {
        pair for pair in graph.named(graph.links["broader"] + members, language) if pair[0] not in taken
    }


def physh(graph: Graph) -> Pairs:
    """Top research areas hang under their discipline, and other top concepts under their facet."""
    facets = graph.named(graph.links["inFacet"] + [(part, whole) for whole, part in graph.links["contains"]])
    areas = {child for child, facet in facets if facet == "Research Areas"}
    disciplines = {pair for pair in graph.named(graph.links["inDiscipline"]) if pair[0] in areas}
    return graph.named(graph.links["broader"]) | disciplines | {p for p in facets if p[1] != "Research Areas"}


def wordnet_samples(count: int) -> Iterator[Pairs]:
    """Branches with some terms left out, as in a list of everyday nouns."""
    wordnet, rng = load_wordnet(), random.Random(0)
    everything = range(len(wordnet.names))
    children = adjacency((above, below) for below in everything for above in wordnet.hypernyms(below))
    for top in rng.sample(sorted(children), len(children)):
        below = reachable(children, top)
        if 80 <= len(below) <= 700 and (count := count - 1) >= 0:
            share = rng.uniform(0.3, 1)
            kept = {top} | {synset for synset in sorted(below) if rng.random() < share}
            nearest = {s: next(a for a in list(wordnet.ancestors(s))[1:] if a in kept) for s in kept - {top}}
            yield {(wordnet.name(a), wordnet.name(b)) for a, b in nearest.items()}
        if count <= 0:
            return


def sources(folder: Path) -> Iterator[tuple[str, str, Pairs]]:
    """Source, language and edges."""
    for name, source in EDGE_LISTS.items():
        yield source, "en", edge_list(folder / "gold" / f"{name}.tsv")
    thesaurus = Graph(folder / "skos" / "unesco-thesaurus.ttl", pyoxigraph.RdfFormat.TURTLE)
    for language in ("en", "fr", "es"):
        yield "UNESCO", language, unesco(thesaurus, language)
    yield "PhySH", "en", physh(Graph(folder / "skos" / "physh.ttl", pyoxigraph.RdfFormat.TURTLE))
    edam = Graph(folder / "skos" / "edam-1.25.owl", pyoxigraph.RdfFormat.RDF_XML)
    obsolete = {term for term, _ in edam.links["deprecated"]}
    for branch in ("topic", "operation", "data"):
        live = [
            pair for pair in edam.links["subClassOf"] if f"/{branch}_" in pair[0] and pair[0] not in obsolete
        ]
        yield "EDAM", "en", edam.named(live)
    for number, pairs in enumerate(wordnet_samples(40)):
        yield "WordNet" if number < 14 else BLURRED, "en", pairs


def branches(pairs: Pairs, rng: random.Random) -> Iterator[tuple[str, set[str]]]:
    """The largest branches that fit, and some of the smaller ones inside them."""
    children = adjacency((parent, child) for child, parent in sorted(pairs))
    below = {top: reachable(children, top) for top in children}
    covered: set[str] = set()
    for top in sorted(below, key=lambda top: (-len(below[top]), top)):
        if SMALLEST <= len(below[top]) <= LARGEST and (
            top not in covered or rng.random() < len(below[top]) / 150
        ):
            covered |= below[top]
            yield top, below[top]


def reported_terms(folder: Path) -> dict[str, set[str]]:
    """For each key of a term, the reported golds that hold it. The demo's gold is one of them."""
    import trove_classifiers

    lists = {}
    for gold in REPORTED:
        texts = [path.read_text("utf-8") for path in (folder / "gold").glob(f"{gold}.*terms")]
        lists[gold] = [name for text in texts for name in text.splitlines() if name.strip()]
        if not lists[gold]:
            raise FileNotFoundError(
                f"{folder}/gold/{gold}.terms is missing or empty, so its edges could leak"
            )
    lists["trove"] = [
        name
        for path in trove_classifiers.classifiers
        for name in path.split(" :: ")
        if path.startswith("Topic")
    ]
    golds = defaultdict(set)
    for gold, names in lists.items():
        language = gold[-2:] if gold.startswith("texeval2") else "en"
        for name, phrase in zip(names, parse(names, language), strict=True):
            golds[phrase.key].add(gold)
            golds[name.casefold()].add(gold)
    return golds


def leaking(pairs: Collection[tuple[str, str]], language: str, golds: dict[str, set[str]]) -> Pairs:
    """The edges whose two terms, in any case or number, both occur in one reported gold."""
    names = sorted({name for pair in pairs for name in pair})
    held = {n: golds[p.key] | golds[n.casefold()] for n, p in zip(names, parse(names, language), strict=True)}
    return {(child, parent) for child, parent in pairs if held[child] & held[parent]}


def excerpt(pairs: Pairs, top: str, rng: random.Random) -> Pairs:
    """A handful of terms and most of their ancestors, each under the nearest one that was kept."""
    parents = adjacency(sorted(pairs))
    drawn = rng.sample(sorted(parents), min(len(parents), rng.randint(1, 9)))
    kept = {top, *drawn, *(term for term in sorted(reachable(parents, *drawn)) if rng.random() < 0.75)}
    return among(pairs, kept)


def among(pairs: Pairs, kept: set[str]) -> Pairs:
    """Each kept term under its nearest kept ancestors."""
    parents = adjacency(sorted(pairs))
    skipped = {term: above for term, above in parents.items() if term not in kept}
    return {(t, above) for t in kept for above in reachable(skipped, *parents.get(t, ())) & kept - {t}}


def task(source: str, language: str, edges: Pairs, top: str, luck: float, golds: dict[str, set[str]]) -> Task:
    """One list in five names no root, and half of those lack it altogether."""
    names = {name for pair in edges for name in pair} - ({top} if luck < 0.1 else set())
    edges = {pair for pair in edges if pair[1] in names}
    leaks = leaking(edges, language, golds)
    return Task(source, language, sorted(names), top if luck >= 0.2 else None, edges - leaks, leaks)


def tasks(folder: Path, golds: dict[str, set[str]]) -> list[Task]:
    """Each branch gives a list and a tiny one. Some tiny ones are also mixed with another subject's."""
    rng, whole, tiny = random.Random(0), [], []
    for source, language, pairs in sources(folder):
        for top, terms in list(branches(pairs, rng)):
            branch = {pair for pair in pairs if pair[0] in terms and pair[1] in terms and pair[0] != top}
            whole.append(task(source, language, branch, top, rng.random(), golds))
            tiny.append(task(source, language, excerpt(branch, top, rng), top, rng.random(), golds))
    return whole + tiny + list(mixed([each for each in tiny if each.language == "en"], rng))


def mixed(tiny: list[Task], rng: random.Random) -> Iterator[Task]:
    """Lists of two subjects, and pairs of unrelated terms: not every list is one tree."""
    for a, b in zip(tiny, rng.sample(tiny, len(tiny)), strict=True):
        if a.source != b.source and not {*a.names} & {*b.names}:
            if rng.random() < 0.4:
                yield Task(MIXED, "en", a.names + b.names, None, a.pairs | b.pairs, a.hidden | b.hidden)
            else:
                yield Task(MIXED, "en", [rng.choice(a.names), rng.choice(b.names)], None, set(), set())


def forests(every: list[Task], golds: dict[str, set[str]]) -> list[Task]:
    """Lists as people bring them who name no root: with gaps, only siblings or leaves, or one parent."""
    rng, found = random.Random(1), []
    for each in every:
        found.append(each._replace(root=None))
        edges = each.pairs | each.hidden
        if len(edges) < SMALLEST or each.source == MIXED:
            continue
        parents, children = adjacency(sorted(edges)), adjacency((b, a) for a, b in sorted(edges))
        size, inner = rng.choice([6, 12, 30, 100]), rng.random()
        drawn = rng.sample(each.names, min(size, len(each.names)))
        above = sorted(reachable(parents, *drawn) - {each.root})
        parts = [{*drawn, *(term for term in above if rng.random() < inner)}]
        families = [family for family in children.values() if len(family) > 1]
        for family in rng.sample(families, min(3, len(families))):
            parts.append(set(rng.sample(family, min(len(family), rng.randint(2, 15)))))
        for _, top in rng.sample(sorted(edges), 3):
            below = sorted(reachable(children, top) - {top})
            parts.append({top, *rng.choices(below, k=rng.choice([1, 1, 2, 3]))})
        leaves = [name for name in each.names if name not in children]
        if len(leaves) > 1:
            parts.append(set(rng.sample(leaves, min(len(leaves), rng.choice([8, 20, 50, 200])))))
        for kept in parts:
            left = among(edges, kept)
            leaks = leaking(left, each.language, golds)
            found.append(Task(each.source, each.language, sorted(kept), None, left - leaks, leaks))
    english = [each for each in every if each.language == "en"]
    for _ in range(UNRELATED):
        by_source = {each.source: rng.choice(each.names) for each in rng.sample(english, 8)}
        names = sorted(set(by_source.values()))
        found.append(Task(MIXED, "en", names, None, set(), set()))
    return found
