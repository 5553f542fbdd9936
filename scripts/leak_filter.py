"""Keeps the reported golds out of training."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from taxograph.induce.hypernyms.phrases import parse

_TEXEVAL2 = ("environment_eurovoc", "food", "food_wordnet", "science", "science_eurovoc", "science_wordnet")
REPORTED = (
    *(f"texeval2_{domain}_{language}" for domain in _TEXEVAL2 for language in ("en", "fr", "it", "nl")),
    "texeval1_equipment",
    "google_products",
    "acm_ccs",
    "euroscivoc",
)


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


def leaking(
    pairs: Collection[tuple[str, str]], language: str, golds: dict[str, set[str]]
) -> set[tuple[str, str]]:
    """The edges whose two terms, in any case or number, both occur in one reported gold."""
    names = sorted({name for pair in pairs for name in pair})
    held = {n: golds[p.key] | golds[n.casefold()] for n, p in zip(names, parse(names, language), strict=True)}
    return {(child, parent) for child, parent in pairs if held[child] & held[parent]}
