"""The queries that sum up a taxonomy read little of it, and are right after any change."""

import random

import pytest

import taxograph as tg
from taxograph.errors import InputError
from taxograph.store import summaries, verification
from taxograph.store.cypher import limits
from taxograph.store.queries import queries
from tests.made_up import from_pairs

PAIRS = [(f"t{n}", f"t{n // 5}") for n in range(1, 300)] + [("twig", "bush")]


@pytest.fixture(autouse=True)
def indexed(monkeypatch):
    monkeypatch.setattr(summaries, "MIN_INDEXED_TERMS", 0)


def names(store, query):
    return [row["name"] for row in store.query(query, taxonomy="x")]


def size(store):
    (row,) = store.query("size", taxonomy="x")
    return row["terms"], row["edges"], row["depth"]


@pytest.mark.parametrize("distinct_scores", [1, 40, 10_000])
def test_each_answer_is_that_of_its_cypher_file(store, distinct_scores):
    rng = random.Random(0)
    scores = {pair: rng.randrange(distinct_scores) / distinct_scores for pair in PAIRS}
    for name, pairs in ("x", PAIRS), ("other", PAIRS[::2]):
        store.save(from_pairs(pairs, lone=["alone", "apart"], scores=scores), name)
    edits = [{"action": "move", "node": "t1", "parent": "twig"}, {"action": "remove", "node": "t0"}]
    for edit in [None, *edits]:
        if edit:
            store.edit("x").apply([edit])
        for name in summaries.NAMES:
            params = {"taxonomy": "x"} | ({"limit": 3} if name == "weakest_edges" else {})
            assert store.query(name, params) == store.query(queries()[name].text, params)
    assert names(store, "roots") == ["bush", "t2", "t3", "t4"]
    assert names(store, "orphans") == ["alone", "apart"]


def test_a_short_answer_makes_few_rows(tmp_path, monkeypatch):
    with tg.open_store(tmp_path / "store.db") as store:
        store.save(
            from_pairs(PAIRS, lone=["alone"], scores={pair: n / 300 for n, pair in enumerate(PAIRS)}), "x"
        )
        monkeypatch.setattr(limits, "MAX_STEPS", 100)
        assert (names(store, "roots"), names(store, "orphans")) == (["bush", "t0"], ["alone"])
        assert [row["child"] for row in store.query("weakest_edges", limit=2)] == ["t1", "t2"]
        with pytest.raises(InputError, match="more than 100 steps"):
            store.query("leaves")


def test_a_change_by_hand_that_keeps_every_total_is_seen(neo4j):
    with tg.open_store(neo4j.uri) as store:
        store.save(from_pairs(PAIRS, scores=dict.fromkeys(PAIRS) | {PAIRS[0]: 0.5}), "x")
        assert (names(store, "roots"), size(store)) == (["bush", "t0"], (302, 300, 4))
        moved = """MATCH (:Term {name: 'twig'})-[r:IS_A]->(), (top:Term {name: 't0'})
            MATCH (bush:Term {name: 'bush'})
            DELETE r CREATE (top)-[:IS_A {score: 0.1, status: 'proposed'}]->(bush)"""
        store.query(moved, write=True)
        assert (names(store, "roots"), names(store, "orphans")) == (["bush"], ["twig"])
        assert size(store) == (302, 300, 5)
        assert store.query("weakest_edges", limit=1) == [{"child": "t0", "parent": "bush", "score": 0.1}]


def test_the_graph_is_checked_again_only_after_a_write_that_is_not_ours(neo4j, monkeypatch):
    with tg.open_store(neo4j.uri) as store:
        store.save(from_pairs(PAIRS), "x")
        store.edit("x").apply([{"action": "move", "node": "t9", "parent": "t2"}])
        size(store)  # The first edit in a database takes extra transactions, for new labels.
        checks = []
        monkeypatch.setattr(verification, "queries", lambda: checks.append(1) or queries())
        store.edit("x").apply([{"action": "move", "node": "t8", "parent": "t2"}])
        assert (size(store), len(checks)) == ((302, 300, 4), 0)
        store.query("CREATE (:Ticket)", write=True)
        assert (size(store), size(store), len(checks)) == ((302, 300, 4), (302, 300, 4), 1)
