"""Random taxonomies, in every layout and with shuffled and extra columns, come back or are refused."""

import csv
import gzip
import io
import json
import random
import re
import shlex
from itertools import product

import pytest
import yaml

import taxograph as tg
from taxograph.cli.commands.import_ import command
from taxograph.errors import InputError, spelled_as_flags
from taxograph.read.files import source

WORDS = [a + b + c for a, b, c in product(["ba", "ke", "mo", "ru", "si"], ["lan", "dor", "vik"], "aeiou")]
SEEDS = range(25)


def random_tree(rng):
    """Each concept's name by its position, such as (2, 1), in outline order."""
    places = {(1,), (1, 1), (1, 1, 1), (1, 1, 2), (1, 2), (2,), (2, 1)}
    for _ in range(rng.randrange(3, 60)):
        parent = rng.choice([(), *(place for place in sorted(places) if len(place) < 4)])
        number = 1 + sum(place[:-1] == parent for place in places)
        places |= {(*parent, number)} if number < 10 else set()
    names = rng.sample([f"{one} {two}" for one in WORDS[:20] for two in WORDS], len(places))
    return dict(zip(sorted(places), map(rng.choice([str.title, str.lower]), names), strict=True))


def path(tree, place):
    return [tree[place[:n]] for n in range(1, len(place) + 1)]


def coded(write):
    return lambda tree, rng: {"Code": list(map(write, tree)), "Title": list(tree.values())}


def by_id(tree, rng):
    id = dict(zip(tree, rng.sample(range(1, rng.choice([len(tree) + 1, 9999])), len(tree)), strict=True))
    top = rng.choice(["", "NULL", "0"])
    return {"ID": [*id.values()], "Parent ID": [id.get(p[:-1], top) for p in tree], "Name": [*tree.values()]}


def levels(tree, rng, headings=("Level 1", "Level 2", "Level 3", "Level 4")):
    paths = [[*path(tree, place), "", "", ""] for place in tree]
    return {heading: [cells[at] for cells in paths] for at, heading in enumerate(headings)}


def level_codes(tree, rng):
    headings = enumerate(["Section", "Division", "Group", "Class"], 1)
    codes = {name: ["".join(map(str, p)) if len(p) == n else "" for p in tree] for n, name in headings}
    return codes | {"Activity": list(tree.values())}


TABLES = {
    "names": lambda tree, rng: {"Term": [*tree.values()], "Broader": [tree.get(p[:-1], "") for p in tree]},
    "ids": by_id,
    "ids and tiers": lambda tree, rng: (
        {k: v for k, v in by_id(tree, rng).items() if k != "Name"} | levels(tree, rng)
    ),
    "levels": levels,
    "ranks": lambda tree, rng: levels(tree, rng, ("Department", "Family", "Category", "Subcategory")),
    "level codes": level_codes,
    "dotted": coded(lambda place: ".".join(map(str, place))),
    "dashed": coded(lambda place: "S" + "-".join(map(str, place))),
    "prefixes": coded(lambda place: "".join(f"{n:02}" for n in place)),
    "padded": coded(lambda place: "".join(f"{n + 10}" for n in place).ljust(8, "0")),
    "arrows": lambda tree, rng: {"Category": [" > ".join(path(tree, place)) for place in tree]},
    "slashes": lambda tree, rng: {"Topic": ["/" + "/".join(path(tree, place)) for place in tree]},
    "depths": lambda tree, rng: {"Level": list(map(len, tree)), "Name": list(tree.values())},
}
EXTRAS = {
    "Row": lambda rng, at: at + 1,
    "Count": lambda rng, at: rng.randrange(12),
    "Price": lambda rng, at: f"{rng.uniform(1, 30):.2f}",
    "Added": lambda rng, at: f"20{rng.randrange(10, 25)}/0{rng.randrange(1, 9)}/1{rng.randrange(9)}",
    "Owner": lambda rng, at: rng.choice(["Ann", "Bo", "Cy"]),
    "Status": lambda rng, at: rng.choice(["active", "draft"]),
    "Comment": lambda rng, at: rng.choice(["", " ".join(rng.sample(WORDS, 9)) + "."]),
    "Link": lambda rng, at: f"https://example.org/pages/{at}",
}


def saved(columns, rng):
    """A file's name and text."""
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    kind = rng.choice(["csv", "csv", "tsv", "md", "json"])
    if kind == "json":
        return "a.json", json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]])
    if kind == "md":
        rows.insert(1, ["---"] * len(columns))
        return "a.md", "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)
    text = io.StringIO()
    csv.writer(text, delimiter="\t" if kind == "tsv" else rng.choice(",;")).writerows(rows)
    return f"a.{kind}", text.getvalue()


def random_table(layout, seed, *, foreign=False):
    rng = random.Random(f"{layout} {seed}")
    tree = random_tree(rng)
    columns = TABLES[layout](tree, rng)
    for heading in rng.sample(sorted(EXTRAS), rng.randrange(len(columns) == 1, 4)):
        columns[heading] = [EXTRAS[heading](rng, at) for at in range(len(tree))]
    order = rng.sample(sorted(columns), len(columns))
    headings = [f"Xq{word}" for word in rng.sample(WORDS, len(order))] if foreign else order
    return tree, *saved({new: columns[old] for new, old in zip(headings, order, strict=True)}, rng)


def pairs(tree):
    return sorted((name, tree[place[:-1]]) for place, name in tree.items() if len(place) > 1)


def advised(error):
    """The keywords for each reading that an error names, parsed as the command parses them."""
    with spelled_as_flags():
        found = re.findall(r"give (--.*?)(?:; for |\. If |$)", str(error))
    parsed = (command.make_context("import", ["file", *shlex.split(flags)]).params for flags in found)
    return [
        {k: v for k, v in params.items() if k not in ("file", "name", "replace", "store")}
        for params in parsed
    ]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("layout", TABLES)
def test_a_table_with_usual_headings_comes_back(read, layout):
    for seed in SEEDS:
        tree, name, text = random_table(layout, seed)
        taxonomy = read(name, text)
        assert (sorted(taxonomy.pairs()), len(taxonomy.terms)) == (pairs(tree), len(tree)), text


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("layout", TABLES)
def test_a_table_with_unknown_headings_comes_back_or_is_refused(read, layout):
    for seed in SEEDS:
        tree, name, text = random_table(layout, seed, foreign=True)
        try:
            assert sorted(read(name, text).pairs()) == pairs(tree), text
        except InputError as error:
            examples = re.findall(r"for '(.*?)' under '(.*?)', give", str(error))
            for example, options in zip(examples, advised(error), strict=False):
                assert example in [(a[:40], b[:40]) for a, b in read(name, text, **options).pairs()], text


def nested(tree, parent, record):
    return [record(name, nested(tree, place, record)) for place, name in tree.items() if place[:-1] == parent]


TREES = {
    "records": lambda tree: nested(
        tree, (), lambda name, below: {"size": 1, "children": below, "label": name}
    ),
    "wrapped": lambda tree: {
        "v": 2,
        "data": nested(tree, (), lambda name, below: {"name": name, "kinds": below}),
    },
    "keys": lambda tree: nested(tree, (), lambda name, below: {name: below} if below else name),
    "child ids": lambda tree: [
        {"id": str(place), "name": name, "child_ids": [str(p) for p in tree if p[:-1] == place]}
        for place, name in tree.items()
    ],
}


@pytest.mark.parametrize(("suffix", "dump"), [("json", json.dumps), ("yaml", yaml.safe_dump)])
@pytest.mark.parametrize("layout", TREES)
def test_a_nested_tree_comes_back(read, layout, suffix, dump):
    for seed in range(8):
        tree = random_tree(random.Random(seed))
        taxonomy = read(f"a.{suffix}", dump(TREES[layout](tree)))
        assert (sorted(taxonomy.pairs()), len(taxonomy.terms)) == (pairs(tree), len(tree))


def test_an_edge_list_in_any_order_comes_back(read):
    for seed in SEEDS:
        rng = random.Random(seed)
        edges = pairs(random_tree(rng))
        rng.shuffle(edges)
        assert read("a.tsv", "".join(f"{child}\t{parent}\n" for child, parent in edges)).pairs() == edges


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Aisle,Product\nCheese,Brie\nCheese,Gouda\nFruit,Pear\n", "Brie<Cheese Gouda<Cheese Pear<Fruit"),
        ("source,target\nfood,fruit\nfruit,pear\n", "fruit<food pear<fruit"),
        ("food,fruit,pear\nfood,meat,ham\n", "fruit<food pear<fruit meat<food ham<meat"),
        (
            "Sort of thing,Wares\ncheese,brie\ncheese,gouda\nfruit,pear\n",
            "brie<cheese gouda<cheese pear<fruit",
        ),
        ("Nr,Ware,Artikel\n1,Obst,Frucht\n1.1,Apfel,Pomme\n1.2,Birne,Poire\n", "Apfel<Obst Birne<Obst"),
        ("code,name\nA00,gut\nA10,worms\nA11,flukes\n", "worms<gut flukes<worms"),
        ("level,name\n1,food\n2,pear\n1,tools\n2,saw\n", "pear<food saw<tools"),
    ],
)
def test_one_of_the_options_in_a_refusal_gives_the_right_taxonomy(read, text, right):
    with pytest.raises(InputError, match="does not show how to read it") as refusal:
        read("a.csv", text)
    results = [
        {"<".join(pair) for pair in read("a.csv", text, **each).pairs()} for each in advised(refusal.value)
    ]
    assert set(right.split()) in results


def test_the_size_limit_holds_for_a_gzipped_edge_list(file, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 2 * source.HEAD_BYTES)
    with pytest.raises(InputError, match="over 2 MB, the limit"):
        tg.read_taxonomy(file("a.tsv.gz", gzip.compress(b"a\tb\n" * source.HEAD_BYTES)))
