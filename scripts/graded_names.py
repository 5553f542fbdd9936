"""Groups from real text whose candidate names a judge grades, as training data for the name scorer.

python -m scripts.graded_names ask DATA CACHE FOLDER    # writes the groups, and sheets for a judge
python -m scripts.graded_names read FOLDER              # adds the judge's answers, and writes `FILE`
"""

import contextlib
import gzip
import json
import random
import re
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

import taxograph as tg
from scripts.heading_sources import VectorCache, read_pairs, read_source
from taxograph.induce.hypernyms.headings.naming import HeadingContext, invent_headings
from taxograph.induce.naming.namer import described
from taxograph.induce.naming.profiles import Profiles
from taxograph.induce.naming.protocol import Group, NamingRequest
from taxograph.induce.naming.scorer import load_scorer
from taxograph.induce.naming.selection import pairings
from taxograph.induce.naming.vocabulary import load_vocabulary
from taxograph.induce.naming.words import Stemmer
from taxograph.model.graph import adjacency
from taxograph.vectors.table import unit

FILE = Path(__file__).parent / "data" / "graded-names-model-labelled.json.gz"
# The number of topics at each level.
TREES = {
    "arxiv": (6, 30),
    "arxiv-titles": (10, 50),
    "arxiv-cs": (9, 30),
    "arxiv-math": (5, 15),
    "onet": (16, 60),
    "clinc": (14, 45),
    "gemet": (14, 45),
    "fibo": (6, 16),
    "d3fend": (7, 22),
    "fish_monuments": (8, 18),
    "iptc_media_topics": (14, 28),
}
# Parents are few and hardest to name. So each tree's leaves are regrouped, this many to a parent, and more
# lists are drawn; these have an @ in their names, and are asked about their top level alone.
REGROUPINGS = (2.4, 6)
PARENT_LISTS = (
    "kbpedia_products-3@", "kbpedia_products-4@", "kbpedia_general-2@", "kbpedia_general-3@", "d3fend-2@",
    "fibo-1@", "envo-1@", "foodon-1@",
)  # fmt: skip
# Flat term lists: leaves of a hierarchy, or the phrases of one of the trees above.
TERM_LISTS = ("kbpedia_products-1", "kbpedia_products-2", "kbpedia_general-1", "d3fend-1", "arxiv-cs", "onet")
LIST_SIZE, FAMILY_SIZES = 190, range(4, 14)
MAX_DOCUMENTS = 6000
SHOWN, SHOWN_CHARACTERS = 10, 110
SHEETS = 7

QUESTION = """Grade each name from 0 to 9: how many of nine random members a reader would expect under it.
Give 0 if it would fit the whole collection, or is vague, garbled or in the wrong sense. Take off 2 or 3 if it
would fit the neighbouring groups as well, and 1 or 2 for awkward wording. For each group write one line: its
id, then number:grade for each name that earns 2 or more.
"""

Tree = dict[str, Any]


@cache
def _records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def corpus(data: Path, name: str) -> list[str]:
    name = name.partition("@")[0]
    family, _, part = name.partition("-")
    files = {"arxiv": "arxiv-abstracts", "onet": "onet-tasks", "clinc": "clinc150"}
    if family not in files:
        pairs = read_pairs(data / "hierarchies" / f"{name}.definitions.tsv.gz")
        return random.Random(0).sample([f"{term}: {text}" for term, text in pairs], len(pairs))
    records = _records(data / "corpora" / f"{files[family]}.jsonl.gz")
    if part == "titles":
        return [re.split(r"\n|\. ", record["text"])[0] for record in records[-MAX_DOCUMENTS:]]
    return [record["text"] for record in records if record["path"][-1].startswith(part)][:MAX_DOCUMENTS]


def term_list(data: Path, name: str, trees: list[Tree]) -> list[str]:
    chance = random.Random(name)
    if name in TREES:
        groups = next(tree["groups"] for tree in trees if tree["corpus"] == name)
        families = [group["phrases"][:24:4] for group in groups[1:]]
    else:
        pairs = read_source(data / "hierarchies", name.partition("-")[0])
        children = adjacency((parent, child) for child, parent in pairs)
        leaves = ([child for child in each if child not in children] for each in children.values())
        families = [each for each in leaves if len(each) in FAMILY_SIZES]
    chance.shuffle(families)
    return list(dict.fromkeys(term for family in families for term in family))[:LIST_SIZE]


def request_of(tree: Tree, trees: list[Tree], data: Path, encode: VectorCache) -> NamingRequest:
    """A stored tree names its members by their numbers in the corpus."""
    kind, _, name = tree["corpus"].rpartition(":")
    texts, groups = term_list(data, name, trees) if kind else corpus(data, name), []
    for group in tree["groups"]:
        members = [texts[row] for row in group["rows"]]
        fields = {name: group[name] for name in ("key", "parent", "size", "phrases", "name", "fixed")}
        groups.append(Group(members=members, vectors=encode(members), **fields))
    return NamingRequest(groups=groups, kind=kind or "documents", encode=encode)


class _Recorder:
    def name(self, request: NamingRequest) -> Mapping[str, str]:
        self.request = request
        raise StopIteration  # The rest of the run is not needed.


def _topic_tree(data: Path, name: str) -> Tree:
    texts, recorder = corpus(data, name), _Recorder()
    with contextlib.suppress(StopIteration):
        tg.induce_topics(texts, levels=TREES[name], namer=recorder, jobs=1)
    return _stored(name, texts, recorder.request)


def _term_tree(data: Path, name: str, trees: list[Tree], encode: VectorCache) -> Tree:
    terms, recorder = term_list(data, name, trees), _Recorder()
    with contextlib.suppress(StopIteration):
        invent_headings(terms, encode(terms), None, (), HeadingContext("en", encode, recorder, 0))
    return _stored(f"terms:{name}", terms, recorder.request)


def _regrouped(tree: Tree, branching: float, data: Path, encode: VectorCache) -> Tree:
    texts, chance, stems = corpus(data, tree["corpus"]), random.Random(0), Stemmer("en").stems
    root, *others = tree["groups"]
    leaves = [group for group in others if group["parent"] != root["key"] and group["rows"]]
    centroids = np.array([encode(texts[row] for row in leaf["rows"]).mean(axis=0) for leaf in leaves])
    labels = fcluster(
        linkage(unit(centroids - centroids.mean(axis=0)), "ward"), round(len(leaves) / branching), "maxclust"
    )
    phrases = list(dict.fromkeys(phrase for group in others for phrase in group["phrases"][:25]))
    words = [[stems(texts[row][:400]) for row in leaf["rows"]] for leaf in leaves]
    rates = np.array(
        [[sum(stems(p) <= each for each in found) / len(found) for p in phrases] for found in words]
    )
    sizes, groups = np.array([leaf["size"] for leaf in leaves]), [root]
    for label in np.flatnonzero(np.bincount(labels) > 1):
        children = [leaf for leaf, own in zip(leaves, labels, strict=True) if own == label]
        inside, listed = sizes * (labels == label), {p for leaf in children for p in leaf["phrases"][:25]}
        rate, overall = inside @ rates / inside.sum(), sizes @ rates / sizes.sum()
        salience = rate**0.7 * np.log((rate + 1e-9) / (overall + 1e-9)).clip(0) ** 1.5
        ranked = [phrases[n] for n in np.argsort(-salience, kind="stable") if phrases[n] in listed]
        draws = chance.choices(children, [leaf["size"] for leaf in children], k=64)
        rows = list(dict.fromkeys(chance.choice(leaf["rows"]) for leaf in draws))
        own = {"key": f"p{label}", "size": int(inside.sum()), "phrases": ranked[:30], "rows": rows}
        groups.append(own | {"parent": root["key"], "name": None, "fixed": False})
        for leaf in children:
            fields = {name: leaf[name] for name in ("key", "size", "phrases", "name", "rows")}
            groups.append(fields | {"parent": f"p{label}", "fixed": True})
    return {"corpus": f"{tree['corpus']}@{branching}", "groups": groups}


def _stored(name: str, texts: list[str], request: NamingRequest) -> Tree:
    row = {text[:100]: number for number, text in enumerate(texts)}
    groups = [
        {name: getattr(group, name) for name in ("key", "parent", "size", "phrases", "name", "fixed")}
        | {"rows": [row[text[:100]] for text in group.members if text[:100] in row]}
        for group in request.groups
    ]
    return {"corpus": name, "groups": groups}


def _questions(tree: Tree, request: NamingRequest) -> Iterator[str]:
    """The likeliest candidates by several measures, and a few at random."""
    chance, stored = random.Random(0), {group["key"]: group for group in tree["groups"]}
    profiles = Profiles(request, load_vocabulary())
    for profile, names, found in reversed(list(described(profiles))):
        group, columns = profile.group, found.columns
        if "@" in tree["corpus"] and group.parent != request.groups[0].key:
            continue
        logits = load_scorer(with_encoder=True).logits(columns)
        fit = columns["label_to_contrast"] + columns["centroid_to_contrast"] + columns["label_to_examples"]
        measures = {
            8: logits,
            12: columns["vote_share"] - columns["vote_share_of_siblings"],
            18: fit + (columns["subject_sources"] + columns["parent_sources"]) / 6,
            20: fit,
            22: columns["phrase_rank"],
            26: np.array([chance.random() for _ in names]),
        }
        asked: dict[str, None] = {}
        for total, values in measures.items():
            ranked = [names[n].text for n in np.argsort(-values) if names[n].text not in asked]
            asked |= dict.fromkeys(ranked[: total - len(asked)])
        pairs = list(pairings(names, logits, found.affinity, profiles)) if "@" in tree["corpus"] else []
        pairs.sort(key=lambda pair: -pair.coverages[0] - pair.gain)
        pairs = [*pairs[:4], *chance.sample(pairs[4:], min(4, len(pairs[4:])))]
        stored[group.key]["pairs"] = {pair.text: [part.text for part in pair.parts] for pair in pairs}
        asked |= dict.fromkeys(pair.text for pair in pairs)
        stored[group.key]["asked"] = sorted(asked, key=str.lower)
        members = (" ".join(text.split())[:SHOWN_CHARACTERS] for text in group.members[:SHOWN])
        yield (
            f"## {tree['corpus']}/{group.key} (part of {group.parent})\n"
            f"Typical words: {', '.join(group.phrases[:8])}\n"
            f"Members: {' | '.join(members)}\n"
            f"Names: {'; '.join(f'{n} {name}' for n, name in enumerate(stored[group.key]['asked'], 1))}\n"
        )


def ask(data: str, cache: str, folder: str) -> None:
    encode, trees = VectorCache(Path(cache)), [_topic_tree(Path(data), name) for name in TREES]
    trees += [_regrouped(tree, n, Path(data), encode) for tree in trees for n in REGROUPINGS]
    trees += [_term_tree(Path(data), name, trees, encode) for name in TERM_LISTS + PARENT_LISTS]
    sheets: list[list[str]] = [[QUESTION] for _ in range(SHEETS)]
    for tree in sorted(trees, key=lambda tree: -len(tree["groups"])):
        questions = _questions(tree, request_of(tree, trees, Path(data), encode))
        min(sheets, key=len).extend([f"# Collection {tree['corpus']}\n", *questions])
    for number, lines in enumerate(sheets, 1):
        Path(folder, f"sheet{number}.md").write_text("\n".join(lines), encoding="utf-8")
    Path(folder, "trees.json").write_text(json.dumps(trees), encoding="utf-8")
    encode.save()


def read(folder: str) -> None:
    """A line of `answers*.txt` is `arxiv/3 1:7 4:9`: a group, and its names' grades above 0."""
    trees = json.loads(Path(folder, "trees.json").read_text(encoding="utf-8"))
    groups = {f"{tree['corpus']}/{group['key']}": group for tree in trees for group in tree["groups"]}
    for file in sorted(Path(folder).glob("answers*.txt")):
        for key, *cells in filter(None, map(str.split, file.read_text(encoding="utf-8").splitlines())):
            given = {int(number): int(grade) for number, grade in (cell.split(":") for cell in cells)}
            asked = groups[key].pop("asked")
            groups[key]["grades"] = {name: given.get(number, 0) for number, name in enumerate(asked, 1)}
    FILE.parent.mkdir(exist_ok=True)
    FILE.write_bytes(gzip.compress(json.dumps(trees).encode(), mtime=0))


if __name__ == "__main__":
    {"ask": ask, "read": read}[sys.argv[1]](*sys.argv[2:])  # type: ignore[operator]
