import json
import random

import pytest

import taxograph as tg
from taxograph.api.demo import pypi_topics
from taxograph.errors import InputError, SettingsError
from taxograph.model.graph import reachable
from taxograph.model.validity import validate

pytestmark = pytest.mark.usefixtures("encoder")

TREE = {
    "food": ["fruit", "cheese", "bread", "vegetable"],
    "fruit": ["apple", "banana", "citrus fruit"],
    "citrus fruit": ["lemon", "grapefruit"],
    "cheese": ["cheddar", "goat cheese", "brie"],
    "bread": ["rye bread", "baguette"],
    "vegetable": ["carrot", "spinach"],
}
PAIRS = {(child, parent) for parent, children in TREE.items() for child in children}
TERMS = sorted({term for pair in PAIRS for term in pair})
GLOSSARY = [
    "Zorbix is a programming language for robots.",
    "Quellar: A database that runs on phones.",
    "Databases such as Frobnak and Quellar are small.",
    "A programming language is a notation. Mibble is a programming language.",
]


@pytest.fixture
def food(cli, tmp_path):
    (tmp_path / "food.txt").write_text("\n".join(TERMS))
    return cli("hypernyms", "food.txt", "--root", "food")


def test_everyday_terms_find_their_parents():
    taxonomy = tg.induce_hypernyms(TERMS, root="food")
    validate(taxonomy)
    assert len(PAIRS & set(taxonomy.pairs())) >= 13
    assert taxonomy.candidates


def test_neither_order_nor_jobs_changes_the_result():
    shuffled = random.Random(0).sample(TERMS, len(TERMS))
    assert tg.induce_hypernyms(shuffled, jobs=1) == tg.induce_hypernyms(TERMS, jobs=3)


@pytest.mark.parametrize("method", ["ranker", "zafar", "strings"])
def test_variants_keep_their_spelling_and_hang_side_by_side(method):
    variants = ["Goat Cheeses", "goat-cheese", "goat cheese"]
    taxonomy = tg.induce_hypernyms([*TERMS, *variants, "Foods"], root="food", method=method)
    assert all((name, "cheese") in taxonomy.pairs() for name in variants)
    assert not [
        pair for pair in taxonomy.pairs() if set(pair) <= {*variants} or set(pair) == {"Foods", "food"}
    ]


@pytest.mark.parametrize("method", ["ranker", "zafar", "strings"])
def test_with_attach_all_every_term_reaches_the_root(method):
    taxonomy = tg.induce_hypernyms([*TERMS, "xqzt", "Foods"], root="food", method=method, attach_all=True)
    assert reachable(taxonomy.children, taxonomy.root) == set(taxonomy.term)
    assert taxonomy.term[taxonomy.root].alt_names == ("Foods",)


def test_without_a_root_unrelated_terms_make_a_forest():
    taxonomy = tg.induce_hypernyms(
        ["cheese", "goat cheese", "brie", "vehicle", "truck", "motor vehicle", "bicycle"]
    )
    assert {term.name for term in taxonomy.terms if term.id not in taxonomy.parents} == {"cheese", "vehicle"}


@pytest.mark.parametrize(
    "terms",
    ["car banana philosophy", "oak violin tax river shoe poem", "dog cat", "Paris London Berlin Rome"],
)
def test_without_a_root_strangers_and_siblings_do_not_become_parents(terms):
    assert tg.induce_hypernyms(terms.split()).pairs() == []


def test_without_a_root_a_list_of_leaves_stays_mostly_flat():
    pairs = pypi_topics().pairs()
    leaves = sorted({child for child, _ in pairs} - {parent for _, parent in pairs})
    assert len(tg.induce_hypernyms(leaves, invent_headings=False).pairs()) < len(leaves) / 5


@pytest.mark.parametrize("pair", [("whale", "mammal"), ("hammer", "tool"), ("olive oil", "oil")])
def test_without_a_root_two_terms_can_still_be_linked(pair):
    assert tg.induce_hypernyms(pair).pairs() == [pair]


@pytest.mark.parametrize("method", ["ranker", "zafar", "strings"])
def test_tiny_lists_blank_lines_and_a_missing_root(method):
    assert tg.induce_hypernyms(["dog", " ", "dog"], method=method).pairs() == []
    assert tg.induce_hypernyms(["goat cheese"], root="cheese", method=method).pairs() == [
        ("goat cheese", "cheese")
    ]
    assert tg.induce_hypernyms(["Cheese", "goat cheese"], root="cheese", method=method).pairs() == [
        ("goat cheese", "Cheese")
    ]


@pytest.mark.parametrize(
    ("language", "child", "parent", "root"),
    [
        ("fr", "chimie organique", "chimie", "science"),
        ("it", "chimica organica", "chimica", "scienza"),
        ("nl", "appeltaart", "taart", "voedsel"),
    ],
)
def test_other_languages(language, child, parent, root):
    assert (child, parent) in tg.induce_hypernyms([child, parent], root=root, language=language).pairs()


@pytest.mark.parametrize(
    ("terms", "options", "error", "message"),
    [
        (TERMS, {"language": "tlh"}, SettingsError, "'tlh' is not supported"),
        (["dog", "Once upon a time " * 20], {}, InputError, "Once upon a time"),
        (TERMS, {"attach_all": True}, SettingsError, "give root="),
        (TERMS, {"method": "magic"}, SettingsError, "'magic'"),
        (TERMS, {"vectors": "corpus", "method": "zafar"}, SettingsError, "give corpus="),
        (None, {}, SettingsError, "term list"),
        (None, {"corpus": ["Hello."]}, InputError, "No term"),
    ],
)
def test_bad_input_is_named(terms, options, error, message):
    with pytest.raises(error, match=message):
        tg.induce_hypernyms(terms, **options)


def test_a_corpus_places_unknown_words_and_its_sentences_are_kept():
    terms = ["programming language", "database", "Zorbix", "Quellar", "Frobnak"]
    taxonomy = tg.induce_hypernyms(terms, root="software", corpus=GLOSSARY)
    assert {("Zorbix", "programming language"), ("Quellar", "database"), ("Frobnak", "database")} <= set(
        taxonomy.pairs()
    )
    [parent] = tg.explain(taxonomy, "quellar").parents
    assert parent.support == 2
    assert GLOSSARY[1] in parent.evidence[0]


def test_without_a_list_terms_are_mined():
    assert ("Mibble", "programming language") in tg.induce_hypernyms(corpus=GLOSSARY).pairs()


def test_the_command_counts_terms_without_a_parent(cli):
    result = cli(
        "hypernyms", "-", "--method", "strings", "--root", "food", input="cheese\ngoat cheese\nbrie\n"
    )
    assert "4 terms, 1 is-a edge, 2 at the top" in result.stdout


def test_explain_gives_the_parent_and_why(cli, food):
    shown = cli("explain", "food", "goat cheese").stdout
    assert "cheese > goat cheese" in shown
    assert "the parent is the head of its name" in shown
    assert json.loads(cli("explain", "food", "brie", "--json").stdout)["parents"][0]["name"] == "cheese"
    assert "Did you mean 'brie'" in cli("explain", "food", "briee", code=1).stderr


def test_expand_ranks_parents_in_input_order_and_applies_them(cli, food):
    lines = cli("expand", "food", "-", "--apply", input="lime\ngouda\nBries\nlime\n").stdout.splitlines()
    found = [(each["term"], each["parents"][0]["name"], each["known"]) for each in map(json.loads, lines)]
    lime = ("lime", "citrus fruit", False)
    assert found == [lime, ("gouda", "cheese", False), ("Bries", "cheese", True), lime]
    with tg.open_store(None) as store:
        grown = store.load("food")
    assert len(grown.terms) == len(TERMS) + 2
    assert ("gouda", "cheese") in grown.pairs()


def test_in_a_topic_tree_the_parents_are_topics():
    fruit = [
        f"{a} and {b} are tasty fruit"
        for a in ("apple", "pear", "plum")
        for b in ("cherry", "grape", "melon")
    ]
    cars = [
        f"{a} and {b} need engine fuel" for a in ("car", "truck", "bus") for b in ("van", "tractor", "taxi")
    ]
    tree = tg.induce_topics(
        [f"{text} {n}" for text in fruit + cars for n in range(12)], levels=[2], encoder="none"
    )
    banana, motorcycle = (each.parents[0].name for each in tg.expand(tree, ["banana", "motorcycle"]))
    assert banana != motorcycle
    assert (banana, motorcycle) == tuple(
        tg.explain(tree, term).parents[0].name for term in ("apple", "truck")
    )


def test_expand_follows_the_taxonomys_own_habits(tmp_path):
    aisles = {"aisle 1": "apple banana pear plum cherry", "aisle 2": "hammer wrench drill chisel saw"}
    path = tmp_path / "shop.tsv"
    path.write_text(
        "".join(f"{item}\t{aisle}\n" for aisle, items in aisles.items() for item in items.split())
    )
    placements = tg.expand(tg.read_taxonomy(path), ["pliers", "peach"])
    assert [each.parents[0].name for each in placements] == ["aisle 2", "aisle 1"]


def test_a_cluster_mines_the_same_taxonomy():
    distributed = pytest.importorskip("distributed")
    corpus = (GLOSSARY + ["Nothing here."] * 996) * 6  # Two shards.
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        spread = tg.induce_hypernyms(corpus=corpus, scheduler=cluster.scheduler_address)
    assert ("frobnak", "database") in [(child.lower(), parent) for child, parent in spread.pairs()]
    assert spread == tg.induce_hypernyms(corpus=corpus, jobs=1)
