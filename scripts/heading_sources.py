"""The hierarchies that the heading vocabulary and the name scorer are made from. None is share-alike."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from taxograph.terms.wordnet import load_wordnet
from taxograph.vectors.encoder import load_encoder

# Classifications of subjects and trades, in which even a leaf is a heading for many things.
SUBJECTS = (
    "anzsrc_for", "anzsrc_seo", "cip", "iptc_media_topics", "lcc_outline", "nace", "naics", "oefos",
    "overture_places", "usgs_thesaurus",
)  # fmt: skip
# Thesauri and catalogues, whose parents are worded for readers.
THESAURI = (
    "agrovoc", "cpv", "fish_cargo", "fish_components", "fish_craft", "fish_materials", "fish_monuments",
    "fish_objects", "gcmd_science", "gemet", "iaml_instruments", "music_genres", "nasa_thesaurus",
    "open_images", "osm_presets", "tate_subjects",
)  # fmt: skip
# Their labels are jargon or made from class names, and count only where another source has them too.
ONTOLOGIES = (
    "brick", "cell_ontology", "chebi", "chmo", "common_core", "d3fend", "envo", "fibo", "foodon",
    "gene_ontology", "iconclass", "kbpedia_general", "kbpedia_products", "ncbi_common_names", "obi",
    "open_energy", "pato", "plant_ontology", "sweet", "uberon",
)  # fmt: skip
WORDNET = "wordnet"
SOURCES = (*SUBJECTS, *THESAURI, *ONTOLOGIES, WORDNET)

Pairs = list[tuple[str, str]]


def read_pairs(path: Path) -> Pairs:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [(left, right) for left, right in (line.rstrip("\n").split("\t") for line in lines)]


def read_source(folder: Path, name: str) -> Pairs:
    """(child, parent) labels."""
    return _wordnet_pairs() if name == WORDNET else read_pairs(folder / f"{name}.tsv.gz")


def _wordnet_pairs() -> Pairs:
    """Hypernyms and subject fields. A rarer sense is labelled `word#synset`, which keeps it apart."""
    wordnet = load_wordnet()
    wholes = wordnet.links("wholes")
    fields = {wordnet.senses("discipline")[0], wordnet.senses("activity")[0]}

    def label(synset: int) -> str:
        name = wordnet.name(synset)
        return name if wordnet.senses(name)[:1] == [synset] else f"{name}#{synset}"

    pairs = []
    for synset in range(len(wordnet.names)):
        subjects = [whole for whole in wholes.of(synset) if not fields.isdisjoint(wordnet.ancestors(whole))]
        pairs += [(label(synset), label(above)) for above in [*wordnet.hypernyms(synset), *subjects]]
    return pairs


class VectorCache:
    """The default encoder's vectors of lower-cased texts, kept in a folder between runs."""

    def __init__(self, folder: Path) -> None:
        self._texts_file, self._vectors_file = folder / "minilm.json", folder / "minilm.npy"
        known = self._texts_file.exists()
        texts = json.loads(self._texts_file.read_text(encoding="utf-8")) if known else []
        self._vectors = dict(zip(texts, np.load(self._vectors_file), strict=True)) if known else {}

    def __call__(self, texts: Iterable[str]) -> np.ndarray:
        keys = [text.lower() for text in texts]
        if new := sorted({key for key in keys if key not in self._vectors}):
            vectors = load_encoder(quantized=True).encode(new, max_tokens=32, exact=False)
            self._vectors |= zip(new, vectors.astype(np.float16), strict=True)
        return np.array([self._vectors[key] for key in keys], np.float32)

    def save(self) -> None:
        self._vectors_file.parent.mkdir(parents=True, exist_ok=True)
        np.save(self._vectors_file, np.array(list(self._vectors.values())))
        self._texts_file.write_text(json.dumps(list(self._vectors)), encoding="utf-8")
