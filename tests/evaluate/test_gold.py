import csv
import json
from dataclasses import replace

import pytest
from sklearn.metrics import fowlkes_mallows_score

import taxograph as tg
from taxograph.errors import NotFoundError
from taxograph.evaluate import cluster_pairs
from taxograph.model import Edge
from tests.evaluate import reference
from tests.made_up import chain, diamonds, from_pairs, random_pairs, random_tree

GOLD = [tuple(pair) for pair in ("ar", "ba", "cb", "db", "eb", "fe", "ge", "he")]
TIDIED = {
    "trailing-space",
    "unicode-nfc-against-nfd",
    "TAXI.science_it",
    "TAXI.science_wordnet_it",
    "USAAR.food_en",
}


def test_a_missing_bottom_layer_scores_as_in_the_official_scorer(store):
    store.save(from_pairs(GOLD[:5]), "system")
    scores = store.evaluate("system", from_pairs(GOLD), errors=True)
    assert scores.fowlkes_mallows == pytest.approx(0.16066528353484874)
    assert (scores.precision, scores.recall, scores.root) == (1.0, 0.625, "r")
    assert (scores.vertex_coverage, scores.novel_edge_ratio) == (6 / 9, 0)
    assert (scores.wrong, scores.missed) == ((), (("f", "e"), ("g", "e"), ("h", "e")))


@pytest.mark.parametrize("seed", range(6))
def test_random_graphs_score_as_in_plain_python(store, seed, monkeypatch):
    monkeypatch.setattr(store.engine, "batch_rows", 100 if seed % 2 else 10**6)
    gold = random_pairs(seed)
    system = random_pairs(seed + 100) if seed < 3 else [p for n, p in enumerate(gold) if n % 5 or p[1] == "r"]
    store.save(from_pairs(system, lone=["alone"]), "system")
    store.save(from_pairs(gold, lone=["by itself"]), "gold")
    scores = store.evaluate("system", "gold", root="r")
    assert scores.f1 == pytest.approx(reference.f1(system, gold))
    assert scores.ancestor_f1 == pytest.approx(
        reference.f1(reference.closure(system), reference.closure(gold))
    )
    assert scores.fowlkes_mallows_levels == pytest.approx(reference.levels(system, gold, "r"))
    terms = set(reference.graph(gold))
    assert scores.vertex_coverage == len(terms & set(reference.graph(system))) / len(terms)
    flat = reference.levels([(term, "r") for term in terms - {"r"}], gold, "r")
    weights = [1 / k for k in range(1, len(flat) + 1)]
    assert scores.flat_fowlkes_mallows == pytest.approx(flat[0] / sum(weights))


@pytest.mark.parametrize(
    "pairs", [[*chain(70), ("x", "c70"), ("y", "c70")], [*diamonds(35), ("x", "d35"), ("y", "d35")]]
)
def test_deep_chains_and_stacked_diamonds_are_followed_to_the_end(store, pairs):
    store.save(from_pairs(pairs[:-1]), "system")
    store.save(from_pairs(pairs), "gold")
    assert store.evaluate("gold", "gold").fowlkes_mallows_levels == (1.0,) * 71
    expected = len(reference.closure(pairs[:-1])) / len(reference.closure(pairs))
    assert store.evaluate("system", "gold").ancestor_recall == pytest.approx(expected)


def test_names_that_differ_in_case_are_one_term_unless_case_matters(store):
    store.save(from_pairs([("brie", "Cheese"), ("feta", "cheese"), ("cheese", "FOOD")]), "system")
    gold = from_pairs([("brie", "cheese"), ("feta", "cheese"), ("cheese", "food")])
    folded, exact = store.evaluate("system", gold), store.evaluate("system", gold, case_sensitive=True)
    assert (folded.f1, folded.ancestor_f1, folded.fowlkes_mallows) == (1, 1, 1)
    assert (exact.f1, exact.fowlkes_mallows) == (pytest.approx(1 / 3), 0)


def test_an_edge_set_aside_for_a_cycle_counts_but_a_runner_up_does_not(store):
    system = from_pairs([("a", "r"), ("b", "a")])
    store.save(
        replace(system, candidates=(Edge(0, 2, source="cycle"), Edge(2, 1, source="ranker"))), "system"
    )
    scores = store.evaluate("system", from_pairs([("a", "b"), ("b", "r")]))
    assert (scores.shared_edges, scores.system_edges) == (1, 3)


@pytest.mark.parametrize("seed", range(3))
def test_clusters_that_overlap_at_every_level(tmp_path, seed, monkeypatch):
    monkeypatch.setattr(cluster_pairs, "BLOCK_LEAVES", 4)
    gold, system = random_pairs(seed, size=40, extra=35), random_pairs(seed + 50, size=40, extra=35)
    with tg.open_store(tmp_path / "store.db") as store:
        store.save(from_pairs(system), "system")
        scores = store.evaluate("system", from_pairs(gold), root="r")
    assert scores.fowlkes_mallows_levels == pytest.approx(reference.levels(system, gold, "r"))


def test_the_root_that_a_side_was_given_is_used(store):
    gold = from_pairs(GOLD)
    store.save(gold, "system")
    assert store.evaluate("system", replace(gold, root=gold.find_term("b").id)).root == "b"


def test_only_the_metrics_that_are_asked_for_are_computed(cli, tmp_path):
    (tmp_path / "gold.tsv").write_text("a\tr\nb\ta\nc\ta\n")
    cli("import", "gold.tsv")
    call = ("evaluate", "gold", "--gold", "gold", "--metrics")
    for metrics, expected in (
        ("edges", [None, None]),
        ("ancestors", [1, None]),
        ("edges,Fowlkes-Mallows", [None, 1]),
    ):
        scores = json.loads(cli(*call, metrics, "--json").stdout)
        assert [scores["f1"], scores["ancestor_f1"], scores["fowlkes_mallows"]] == [1, *expected]
    assert "ancestors" not in cli(*call, "edges").stdout
    assert "no metric 'f2'" in cli(*call, "f2", code=1).stderr


def test_undefined_figures_are_none(store):
    store.save(from_pairs([], lone=["r"]), "system")
    scores = store.evaluate("system", from_pairs(GOLD))
    assert (scores.precision, scores.recall, scores.f1, scores.fowlkes_mallows) == (None, 0, 0, 0)
    assert store.evaluate("system", from_pairs(GOLD), root="c").fowlkes_mallows is None
    assert store.evaluate("system", "system").f1 is None


def test_a_gold_file_leaves_nothing_behind_even_after_an_error(store, tmp_path):
    store.save(from_pairs(GOLD), "system")
    (file := tmp_path / "gold.tsv").write_text("a\tr\nb\tr\n")
    before = store.query("MATCH (n) RETURN count(n) AS n")
    assert store.evaluate("system", file).shared_edges == 1
    with pytest.raises(NotFoundError, match="no term 'z'"):
        store.evaluate("system", from_pairs(GOLD), root="z")
    assert store.query("MATCH (n) RETURN count(n) AS n") == before


def test_a_topic_tree_is_scored_by_its_grouping_of_shared_terms(store):
    tree = random_tree(0)
    store.save(tree, "tree")
    gold = [(f"W{n}", f"group {n % 4}") for n in range(10, 50)]
    homes = [member.topic for member in tree.memberships if member.rank == 1][10:]
    scores = store.evaluate("tree", from_pairs(gold))
    assert scores.fowlkes_mallows == pytest.approx(
        fowlkes_mallows_score([n % 4 for n in range(10, 40)], homes)
    )
    assert (scores.compared, scores.vertex_coverage) == ("groupings", 30 / 40)


def test_the_command_prints_a_table_or_json(cli, address, tmp_path):
    (tmp_path / "system.tsv").write_text("a\tr\nb\ta\nc\ta\nd\tr\n")
    (tmp_path / "gold.tsv").write_text("a\tr\nb\ta\nc\ta\nd\ta\n")
    cli("import", "system.tsv", "--store", address)
    call = ("evaluate", "system", "--gold", "gold.tsv", "--store", address)
    assert json.loads(cli(*call, "--json").stdout)["f1"] == 0.75
    table = cli(*call, "--errors").stdout
    assert "flat baseline 0.471" in table  # sqrt(3 / 6) at level 0, which has two thirds of the weight.
    assert "wrong (1)" in table and "missed (1)" in table


@pytest.mark.filterwarnings("ignore::taxograph.TaxographWarning")
def test_every_case_of_the_official_scorer(store, shared_data):
    folder = shared_data / "scorer-conformance"
    with (folder / "expected.tsv").open() as file:
        cases = [case for case in csv.DictReader(file, delimiter="\t") if case["case"] not in TIDIED]
    compared = 0
    for case in cases:
        try:
            store.save(tg.read_taxonomy(folder / case["system"]), "system")
            scores = store.evaluate("system", folder / case["gold"], root=case["root"], case_sensitive=True)
        except tg.TaxographError:
            assert case["jar_status"].startswith("error"), case["case"]
            continue
        finally:
            if "system" in store:
                store.delete("system")
        if case["jar_status"] == "ok" and case["acyclic_below_root"] == "yes":
            levels = [float(level) for level in case["jar_levels"].split(",")]
            expected = (float(case["jar_recall"]), float(case["jar_fm"]), *levels)
            found = (scores.recall, scores.fowlkes_mallows, *scores.fowlkes_mallows_levels)
            assert found == pytest.approx(expected, abs=1e-9), case["case"]
            compared += 1
        elif case["common_edges"]:
            assert scores.shared_edges == int(case["common_edges"]), case["case"]
    assert compared == 86
