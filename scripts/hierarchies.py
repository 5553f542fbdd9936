"""Reads the open hierarchies that the ranker learns from. The model card credits them."""

import gzip
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pyoxigraph

from taxograph.model.graph import adjacency, reachable
from taxograph.terms.wordnet import load_wordnet

Pairs = set[tuple[str, str]]
WORDNET = "WordNet"
MASKED_WORDNET = "WordNet, mostly masked"  # Clean is-a edges that cannot just be looked up.
WORDNET_BRANCHES, UNMASKED_BRANCHES = 40, 14
THINNED_SHARE = 0.15
LANGUAGES = ("fr", "it", "nl", "es")

# Each source, with the root that is put above its top terms. Sources on one subject share a fold, so that
# a held-out fold holds subjects, and not only labels, that training has not seen.
FOLDS = (
    {
        "overture_places": "places",
        "osm_presets": "map features",
        "iab_content": "content",
        "iptc_media_topics": "news",
        "openactive_activities": "physical activity",
        "open_eligibility": "human services",
        "physh": "physics",
        "edam": "bioinformatics",
        "d3fend": "cybersecurity",
        "brick": "building systems",
        "open_energy": "energy systems",
        "music_genres": "music",
        "iaml_instruments": "musical instruments",
        "schemaorg_types": "thing",
        "dbpedia_ontology": "thing",
    },
    {
        "cpv": "goods and services",
        "naics": "industries",
        "nace": "economic activities",
        "anzsrc_for": "fields of research",
        "anzsrc_seo": "objectives",
        "oefos": "fields of science",
        "cip": "fields of study",
        "lcc_outline": "subjects",
        "off_ingredients": "ingredients",
        "mesh_behavior": "behavior",
        "mesh_cells": "cells",
        "mesh_therapeutics": "therapeutics",
    },
    {
        "unesco": "subjects",
        "gemet": "environment",
        "stw": "economics",
        "usgs_thesaurus": "earth sciences",
        "gcmd_science": "science keywords",
        "fish_objects": "objects",
        "fish_components": "components",
        "fish_craft": "maritime craft",
        "fish_cargo": "cargo",
        "fish_monuments": "monuments",
        "tate_subjects": "subjects",
        "open_images": "things",
        "common_core": "entity",
    },
)
# Only the projection learns from these: they are large, and the networks gain nothing from more lists.
PROJECTION_SOURCES = (
    *("agrovoc", "cell_ontology", "chebi", "chmo", "cwe", "envo", "fibo", "fish_materials", "foodon"),
    *("gene_ontology", "hs", "iconclass", "kbpedia_general", "kbpedia_products", "nasa_thesaurus"),
    *(
        "ncbi_common_names",
        "obi",
        "off_categories",
        "off_labels",
        "pato",
        "plant_ontology",
        "sweet",
        "uberon",
    ),
)


class Hierarchy(NamedTuple):
    source: str
    fold: int
    language: str
    pairs: Pairs
    root: str | None  # For lists of several top terms; only English ones have it.
    definitions: dict[str, str]


def hierarchies(folder: Path) -> Iterator[Hierarchy]:
    for fold, sources in enumerate(FOLDS):
        for source, root in sources.items():
            path = folder / "hierarchies" / f"{source}.definitions.tsv.gz"
            definitions = dict(sorted(edge_list(path))) if path.exists() else {}
            for language, pairs in _editions(folder, source):
                english = language == "en"
                yield Hierarchy(
                    source, fold, language, pairs, root if english else None, definitions if english else {}
                )
    for number, pairs in enumerate(wordnet_samples(WORDNET_BRANCHES)):
        source = WORDNET if number < UNMASKED_BRANCHES else MASKED_WORDNET
        yield Hierarchy(source, number % len(FOLDS), "en", pairs, None, {})


def projection_hierarchies(folder: Path) -> Iterator[Hierarchy]:
    """They belong to no fold."""
    for source in PROJECTION_SOURCES:
        yield Hierarchy(
            source, -1, "en", edge_list(folder / "hierarchies" / f"{source}.tsv.gz"), "entity", {}
        )
    yield Hierarchy("WordNet, first senses", -1, "en", wordnet_pairs(), "entity", {})


def _editions(folder: Path, source: str) -> Iterator[tuple[str, Pairs]]:
    """A source's edges in each language that it has."""
    if source == "unesco":
        thesaurus = Graph(folder / "skos" / "unesco-thesaurus.ttl", pyoxigraph.RdfFormat.TURTLE)
        yield from ((language, unesco(thesaurus, language)) for language in ("en", "fr", "es"))
    elif source == "physh":
        yield "en", physh(Graph(folder / "skos" / "physh.ttl", pyoxigraph.RdfFormat.TURTLE))
    elif source == "edam":
        yield "en", edam(Graph(folder / "skos" / "edam-1.25.owl", pyoxigraph.RdfFormat.RDF_XML))
    elif (path := folder / "gold" / f"{source}.tsv").exists():
        yield "en", edge_list(path)
    else:
        yield "en", edge_list(folder / "hierarchies" / f"{source}.tsv.gz")
        paths = {language: folder / "hierarchies" / f"{source}.{language}.tsv.gz" for language in LANGUAGES}
        yield from ((language, edge_list(path)) for language, path in paths.items() if path.exists())


def edge_list(path: Path) -> Pairs:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return {(cells[0], cells[1]) for line in lines if (cells := line.rstrip("\n").split("\t"))}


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


def edam(graph: Graph) -> Pairs:
    """Topics, operations and data, without what is obsolete."""
    obsolete, branches = {term for term, _ in graph.links["deprecated"]}, ("/topic_", "/operation_", "/data_")
    live = (pair for pair in graph.links["subClassOf"] if pair[0] not in obsolete)
    return graph.named(pair for pair in live if any(branch in pair[0] for branch in branches))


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


def wordnet_pairs() -> Pairs:
    """Each noun under its first hypernym. Species and places are thinned out."""
    wordnet, rng = load_wordnet(), random.Random(0)
    # A word's vector stands for its first sense.
    name: dict[int, str] = {}
    for row, word in enumerate(wordnet.words):
        for synset in wordnet.sense_links.of(row)[:1]:
            if synset not in name or wordnet.names[synset] == row:
                name[synset] = word
    children = adjacency((a, b) for b in range(len(wordnet.names)) for a in wordnet.hypernyms(b))
    latin = reachable(children, wordnet.senses("taxonomic group")[0])
    thinned = reachable(children, wordnet.senses("organism")[0], wordnet.senses("location")[0])
    order: dict[int, None] = {}
    waiting = list(children[0])
    while waiting:
        if (synset := waiting.pop()) not in order:
            order[synset] = None
            waiting += children.get(synset, [])
    kept = [
        s
        for s in order
        if s in name
        and s not in latin
        and (s not in thinned or s in children or rng.random() < THINNED_SHARE)
    ]
    parents = {name[synset]: wordnet.hypernyms(synset)[0] for synset in kept}
    return {
        (child, above) for child, s in parents.items() if (above := name.get(s, wordnet.name(s))) != child
    }
