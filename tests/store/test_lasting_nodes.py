"""In Neo4j a term or topic is one node for life, and keeps what users attach to it."""

import warnings
from dataclasses import replace

import pytest

import taxograph as tg
from taxograph.errors import StoreError, TaxographWarning
from taxograph.model import Term
from taxograph.store import server
from tests.made_up import from_pairs, random_tree

PAIRS = [("dairy", "food"), ("fruit", "food"), ("brie", "dairy"), ("milk", "dairy"), ("fig", "fruit")]
ATTACH = """MATCH (t:Term) SET t:Stocked, t.shelf = t.name
    CREATE (:Product {sku: t.name})-[:`SOLD ``AS` {since: 2020}]->(t)
    WITH t MATCH (t)-[r:IS_A]->() SET r.checked_by = t.name"""
NODES = "MATCH (t:Stocked) RETURN t.shelf AS shelf, elementId(t) AS node, t.id AS id ORDER BY shelf"
LINKS = "MATCH (p:Product)-[r]->(t) RETURN p.sku AS sku, type(r) AS type, r, t.shelf AS shelf ORDER BY sku"
EDGES = """MATCH (c:Term)-[r:IS_A]->(p:Term) WHERE r.checked_by IS NOT NULL
    RETURN c.shelf AS child, p.shelf AS parent, r.checked_by AS by ORDER BY child"""


@pytest.fixture
def graph(neo4j):
    with tg.open_store(neo4j.uri) as store, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Retired and kept")
        store.save(from_pairs(PAIRS), "x")
        store.query(ATTACH, write=True)
        yield store


def theirs(store):
    return [store.query(query) for query in (NODES, LINKS, EDGES)]


def names(store, label):
    return [row["name"] for row in store.query(f"MATCH (n:{label}) RETURN n.name AS name ORDER BY name")]


def test_edits_and_their_undo_keep_nodes_links_and_edge_properties(graph):
    before, edit = theirs(graph), graph.edit("x")
    edit.rename("brie", "Brie de Meaux")
    edit.accept("milk")
    assert theirs(graph) == before
    edit.move("fig", "dairy")
    edit.reject("milk", "dairy")
    edit.remove("dairy", subtree=True)
    assert theirs(graph)[:2] == before[:2]
    edit.undo(5)
    assert (theirs(graph), graph.load("x"), names(graph, "RetiredTerm")) == (before, from_pairs(PAIRS), [])


@pytest.mark.parametrize("batch", [10_000, 1])
def test_a_new_run_keeps_nodes_and_retires_those_in_use(graph, monkeypatch, batch):
    monkeypatch.setattr(server, "BATCH", batch)
    graph.edit("x").add("unused", "food")
    graph.edit("x").undo()
    before = theirs(graph)
    run = from_pairs([("plum", "fruit"), *(pair for pair in reversed(PAIRS) if pair[0] != "milk")])
    with pytest.warns(TaxographWarning, match="Retired and kept 1 node .*'milk'"):
        graph.save(run, "x", replace=True)
    assert (graph.load("x"), theirs(graph)[:2], names(graph, "RetiredTerm")) == (run, before[:2], ["milk"])
    graph.save(from_pairs(PAIRS), "x", replace=True)
    assert (theirs(graph), names(graph, "Taxograph")) == (before, sorted({"x", "food", *dict(PAIRS)}))


@pytest.mark.parametrize("published", [False, True])
def test_a_merge_hands_links_to_the_survivor_and_undo_hands_them_back(graph, published):
    if published:  # Then a merged term is deprecated, and not dropped.
        plain = from_pairs(PAIRS)
        terms = tuple(term._replace(uri=f"https://example.org/{term.name}") for term in plain.terms)
        graph.save(replace(plain, terms=terms), "x", replace=True)
    before, edit = theirs(graph), graph.edit("x")
    edit.merge("brie", "milk")
    edit.merge("milk", "fig")
    held = {row["sku"]: (row["shelf"], row["type"], row["r"]) for row in graph.query(LINKS)}
    assert [held[sku] for sku in ("brie", "milk", "fig")] == [("fig", "SOLD `AS", {"since": 2020})] * 3
    assert names(graph, "DeprecatedTerm" if published else "RetiredTerm") == ["brie", "milk"]
    edit.undo(2)
    assert theirs(graph) == before


def test_topics_last_too(neo4j):
    linked = "MATCH (:Ticket)-->(k) RETURN k.key AS key, elementId(k) AS node, k:Topic AS current"
    with tg.open_store(neo4j.uri) as store:
        store.save(random_tree(0), "x")
        store.query("MATCH (k:Topic {key: 'k12'}) CREATE (:Ticket)-[:FILED_UNDER]->(k)", write=True)
        before = store.query(linked)
        store.edit("x").rename("k12", "Billing")
        store.save(random_tree(0), "x", replace=True)
        assert store.query(linked) == before
        with pytest.warns(TaxographWarning, match="'Billing'"):
            store.edit("x").merge("k12", "k11")
        assert [(row["key"], row["current"]) for row in store.query(linked)] == [("k11", True)]
        store.edit("x").undo()
        assert store.query(linked) == before


def test_only_delete_removes_users_data_and_it_asks_first(graph, neo4j, cli):
    counts = "6 relationships of yours and your labels or properties on 11 nodes and edges"
    with pytest.raises(StoreError, match=f"{counts}; give yes=True"):
        graph.delete("x")
    graph.edit("x").remove("fig")
    assert counts in cli("delete", "x", "--store", neo4j.uri, code=1).stderr
    assert len(graph.query(LINKS)) == 6
    cli("delete", "x", "--yes", "--store", neo4j.uri)
    assert graph.query("MATCH (n) RETURN labels(n) AS labels, count(*) AS n") == [
        {"labels": ["Product"], "n": 6}
    ]


def test_ids_are_stable_keys_and_are_never_given_to_another_term(store):
    def ids():
        return {
            row["name"]: row["id"] for row in store.query("MATCH (t:Term) RETURN t.name AS name, t.id AS id")
        }

    store.save(from_pairs(PAIRS), "x")
    first, edit = ids(), store.edit("x")
    store.save(from_pairs(PAIRS[::-1]), "x", replace=True)
    edit.remove("dairy")
    edit.add("nut", "food")
    nut = ids()["nut"]
    edit.undo(2)
    edit.rename("fig", "Fig tree")
    edit.add("seed", "food")
    store.save(from_pairs([("plum", "fruit"), *PAIRS]), "x", replace=True)
    last = ids()
    assert len({nut, last.pop("seed"), last.pop("plum"), *first.values()}) == 3 + len(first)
    first["Fig tree"] = first.pop("fig")
    assert last == first


def test_namesakes_and_published_concepts_are_not_confused(store):
    def run(*banks):
        terms = (
            Term(0, "land"),
            Term(1, "firm"),
            *(Term(2 + n, "bank", uri) for n, (_, uri) in enumerate(banks)),
        )
        edges = tuple(tg.Edge(2 + n, parent) for n, (parent, _) in enumerate(banks))
        store.save(tg.Taxonomy(terms=terms, edges=edges), "x", replace=True)
        return store.query("MATCH (t:Term)-[:IS_A]->(p) RETURN t.id AS id ORDER BY p.name")

    first = run((0, None), (1, "https://example.org/1"))
    assert run((1, "https://example.org/1"), (0, None)) == first
    firm, land = run((1, "https://example.org/2"), (0, None))
    assert land == first[1] and firm not in first


def test_terms_are_found_by_text_and_by_vector(graph):
    graph.edit("x").define("brie", "A soft cheese with a white rind")
    found = "YIELD node RETURN node.name AS name"
    assert graph.query(f"CALL db.index.fulltext.queryNodes('taxograph_text', 'rind') {found}") == [
        {"name": "brie"}
    ]
    ids = {term.name: term.id for term in graph.load("x").terms}
    graph.save_vectors("x", {ids["fig"]: [1, 0], ids["milk"]: [0, 1]})
    nearest = graph.query(f"CALL db.index.vector.queryNodes('taxograph_vectors', 1, [0.1, 0.9]) {found}")
    assert nearest == [{"name": "milk"}]
    with pytest.raises(StoreError, match="2 dimensions"):
        graph.save_vectors("x", {ids["fig"]: [1, 0, 0]})
