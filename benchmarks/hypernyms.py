"""Quality of the is-a inducers and of `expand`, on golds that nothing was trained on.

python -m benchmarks.hypernyms [ranker] [forest] [official] [languages] [zafar] [expand]
"""

import sys
from collections.abc import Iterable
from statistics import mean

import numpy as np

import taxograph as tg
from benchmarks.measure import DATA, table
from taxograph.induce.hypernyms.phrases import parse
from taxograph.model import Edge, Taxonomy, Term, fold
from taxograph.model.graph import adjacency, depths, reachable
from taxograph.vectors.hub import DEFAULT_ENCODER

Pairs = set[tuple[str, str]]
GOLD = DATA / "gold"
CLEAN = ("environment_eurovoc", "food", "science", "science_eurovoc")
WORDNET = ("food_wordnet", "science_wordnet")
OTHERS = (
    "acm_ccs_methodologies",
    *(f"google_products_{p}" for p in ("electronics", "hardware", "sporting_goods")),
    "texeval1_equipment",
)
PAPER = (0.225, 0.192, 0.280, 0.284, 0.234, 0.321)  # Zafar et al.'s F1, from their precision and recall.


def texeval(domains: Iterable[str], language: str = "en") -> list[str]:
    return [f"texeval2_{domain}_{language}" for domain in domains]


def lines(file: str) -> list[str]:
    return (GOLD / file).read_text("utf-8").splitlines()


def edges(name: str) -> Pairs:
    return {tuple(line.split("\t")) for line in lines(f"{name}.tsv")}


def root_of(name: str) -> str:
    children = adjacency((parent, child) for child, parent in edges(name))
    return max(sorted(children), key=lambda term: len(reachable(children, term)))


def folded(pairs: Iterable[tuple[str, str]]) -> Pairs:
    return {(fold(child), fold(parent)) for child, parent in pairs}


def f1(found: Pairs, gold: Pairs) -> float:
    return 2 * len(found & gold) / (len(found) + len(gold))


def induced(name: str, **options: object) -> Taxonomy:
    return tg.induce_hypernyms(lines(f"{name}.terms"), root=root_of(name), **options)


def score(name: str, pairs: Iterable[tuple[str, str]]) -> float:
    return f1(folded(pairs), folded(edges(name)))


def head_rule(name: str) -> Pairs:
    """The longest listed term that ends the lemmatised head phrase."""
    terms = lines(f"{name}.terms")
    phrases = dict(zip(terms, parse(terms, "en"), strict=True))
    listed = {phrase.words: term for term, phrase in phrases.items()}
    endings = {
        t: [p.head[at:] for at in range(len(p.head)) if p.head[at:] != p.words] for t, p in phrases.items()
    }
    return {
        (term, found[0]) for term in terms if (found := [listed[e] for e in endings[term] if e in listed])
    }


def with_mean(rows: list[dict]) -> None:
    first, *columns = rows[0]
    table([*rows, {first: "**mean**"} | {column: mean(row[column] for row in rows) for column in columns}])


def ranker() -> None:
    scored = []
    for names in (texeval(CLEAN), OTHERS, texeval(WORDNET)):
        rows = []
        for name in names:
            default, attached, gold = induced(name), induced(name, attach_all=True), folded(edges(name))
            rows.append(
                {
                    "gold": name,
                    "ranker": score(name, default.pairs()),
                    "--attach-all": score(name, attached.pairs()),
                    "without the bi-encoder": score(name, induced(name, encoder=DEFAULT_ENCODER).pairs()),
                    "head rule": score(name, head_rule(name)),
                }
            )
            if "wordnet" not in name:
                scored += [
                    (e.score or 0, folded([p]) <= gold)
                    for e, p in zip(attached.edges, attached.pairs(), strict=True)
                ]
        with_mean(rows)
    scores, right = np.array(scored).T
    bands = np.digitize(scores, limits := [0.2, 0.4, 0.6, 0.8])
    table(
        [
            {
                "score": f"{low} to {high}",
                "edges": int((bands == band).sum()),
                "mean score": scores[bands == band].mean(),
                "precision": right[bands == band].mean(),
            }
            for band, (low, high) in enumerate(zip([0, *limits], [*limits, 1], strict=True))
        ]
    )


def forest() -> None:
    """No root is named: whole lists; then lists of leaves, where every edge between two terms is wrong."""
    with_mean(
        [
            {"gold": name, "F1": score(name, tg.induce_hypernyms(lines(f"{name}.terms")).pairs())}
            for name in [*texeval(CLEAN), *OTHERS]
        ]
    )
    rows = []
    for path in sorted((GOLD / "flat").glob("*.tsv")):
        flat = tg.induce_hypernyms([child for child, _ in edges(f"flat/{path.stem}")], invent_headings=False)
        rows.append({"leaves of": path.stem, "under another leaf": len(flat.edges) / len(flat.terms)})
    with_mean(rows)


def official() -> None:
    """The lists that the shared task handed out, scored case-sensitively as in 2016."""
    rows = []
    for name, taxi in zip(texeval(CLEAN), (0.269, 0.279, 0.367, 0.312), strict=True):
        handed = GOLD / f"{name}.official.terms"
        found = tg.induce_hypernyms(handed if handed.exists() else GOLD / f"{name}.terms", root=root_of(name))
        rows.append({"gold": name, "ranker": f1(set(found.pairs()), edges(name)), "TAXI, published": taxi})
    with_mean(rows)


def languages() -> None:
    def row(domain: str) -> dict:
        names = {language: texeval([domain], language)[0] for language in ("fr", "it", "nl")}
        return {"gold": domain} | {
            lang: score(n, induced(n, language=lang).pairs()) for lang, n in names.items()
        }

    with_mean([row(domain) for domain in CLEAN + WORDNET])


def zafar() -> None:
    methods = ("zafar", "triples", "unverified-triples", "strings")
    with_mean(
        [
            {"gold": name, "paper": paper}
            | {m: score(name, induced(name, method=m).pairs()) for m in methods}
            for name, paper in zip(texeval(CLEAN + WORDNET), PAPER, strict=True)
        ]
    )


def placement(seed: Pairs, test: Pairs) -> dict[str, float]:
    """Any true parent counts, and one outside the best 20 counts 0. Depth is the longest way down, from 1."""
    names = sorted({name for pair in seed for name in pair} | {parent for _, parent in test})
    number = {name: row for row, name in enumerate(names)}
    taxonomy = Taxonomy(
        terms=tuple(Term(*each) for each in enumerate(names)),
        edges=tuple(Edge(number[a], number[b]) for a, b in sorted(seed)),
    )
    truth, parents, depth = adjacency(sorted(test)), adjacency(seed), depths(seed)

    def wu_palmer(a: str, b: str) -> float:
        shared = max(
            (depth.get(term, 0) + 1 for term in reachable(parents, a) & reachable(parents, b)), default=0
        )
        return 2 * shared / (depth.get(a, 0) + depth.get(b, 0) + 2)

    ranks, nearness = [], []
    for term, offered, _ in tg.expand(taxonomy, list(truth), top=20):
        ranks.append(next((rank for rank, p in enumerate(offered, 1) if p.name in truth[term]), np.inf))
        nearness.append(max(wu_palmer(offered[0].name, true) for true in truth[term]) if offered else 0)
    places = np.array(ranks)
    return {
        "Hit@1": (places <= 1).mean(),
        "Hit@5": (places <= 5).mean(),
        "MRR": (1 / places).mean(),
        "Wu-Palmer": mean(nearness),
    }


def expand() -> None:
    table(
        [
            {"gold": name} | placement(edges(f"expansion/{name}.seed"), edges(f"expansion/{name}.test"))
            for name in ("environment", "science")
        ]
    )
    rows = []
    for name in ("google_products", "acm_ccs", "euroscivoc"):
        gold = edges(name)
        held = set(sorted({child for child, _ in gold} - {parent for _, parent in gold})[::5])
        test = {pair for pair in gold if pair[0] in held}
        rows.append({"every fifth leaf of": name} | placement(gold - test, test))
    with_mean(rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (ranker, forest, official, languages, zafar, expand)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
