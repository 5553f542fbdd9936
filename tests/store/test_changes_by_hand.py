"""What users change with Cypher in Neo4j is taken in, or named by `check` and by the next command."""

import pytest

import taxograph as tg
from tests.made_up import from_pairs, random_tree

PAIRS = [("dairy", "food"), ("fruit", "food"), ("brie", "dairy"), ("fig", "fruit")]
BRIE, FOOD, FIG = (f"({name}:Term {{name: '{name}'}})" for name in ("brie", "food", "fig"))


@pytest.fixture
def graph(neo4j, monkeypatch):
    monkeypatch.setenv("TAXOGRAPH_STORE", neo4j.uri)
    with tg.open_store() as store:
        store.save(from_pairs(PAIRS), "x")
        yield store


def test_a_new_name_is_taken_in(graph, cli):
    graph.query(f"MATCH {BRIE} SET brie.name = 'Camembert'", write=True)
    assert "Camembert" in cli("check", "x").stdout
    assert cli("explain", "x", "camembert").stdout.startswith("food > dairy > Camembert")
    assert graph.query("ancestors", term="Camembert")[0]["name"] == "dairy"
    assert graph.evaluate("x", from_pairs([("camembert", "dairy")])).recall == 1
    assert graph.check("x") == []


def test_new_and_deleted_edges_are_taken_in(graph):
    graph.query(f"MATCH {BRIE}, {FIG} CREATE (fig)-[:IS_A {{by: 'me'}}]->(brie)", write=True)
    graph.query("MATCH (t:Term {name: 'fruit'}) DETACH DELETE t", write=True)
    graph.edit("x").rename("food", "edible")
    assert graph.load("x").pairs() == [("dairy", "edible"), ("brie", "dairy"), ("fig", "brie")]
    assert [(each.terms, each.edges, each.depth) for each in graph.list()] == [(4, 3, 3)]
    found = graph.query(f"MATCH {FIG}-[r]->() RETURN fig.depth AS depth, r.by AS by, r.source AS source")
    assert found == [{"depth": 3, "by": "me", "source": "cypher"}]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (f"MATCH {BRIE}, {FOOD} CREATE (food)-[:IS_A]->(brie)", "food -> brie  (closes a cycle"),
        (f"MATCH {BRIE}-[:IS_A]->(p) CREATE (brie)-[:IS_A]->(p)", "brie -> dairy  (occurs twice"),
        (f"MATCH {FOOD} CREATE (:Term {{name: 'nut'}})-[:IS_A]->(food)", "nut -> food  (one end is not"),
        ("MATCH (x:Taxonomy) CREATE (x)-[:HAS_TERM]->(:Term {name: 'nut'})", "nut  (not made by taxograph"),
        ("MATCH (x:Taxonomy) CREATE (x)-[:HAS_TERM]->(:Term:Taxograph {name: 'nut'})", "nut  (not made by"),
        ("CREATE (:Term {name: 'nut'})", "nut  (a Term that is in no taxonomy"),
        (
            f"MATCH {FIG} REMOVE fig.name SET fig.alt_names = 3, fig.frequency = 'x'",
            "fig  (its name is empty",
        ),
    ],
)
def test_what_breaks_the_rules_is_named(graph, cli, change, named):
    graph.query(change, write=True)
    assert named in cli("check", "x").stdout
    shown = cli("show", "x", "fruit")
    assert named in shown.stderr and "fig" in shown.stdout
    assert named in cli("edit", "x", "accept", "fig").stderr
    assert len(graph.load("x").edges) == len(PAIRS)


def test_a_topic_moved_by_hand_gets_its_depth(neo4j):
    with tg.open_store(neo4j.uri) as store:
        tree = store.save(random_tree(0), "x")
        move = "MATCH (k:Topic {key: 'k12'})-[r:SUBTOPIC_OF]->(), (p:Topic {key: 'k11'}) DELETE r"
        store.query(f"{move} CREATE (k)-[:SUBTOPIC_OF]->(p)", write=True)
        assert store.load("x").topic["k12"][2:4] == ("k11", tree.topic["k11"].depth + 1)


def test_common_property_names_are_the_users_own(graph):
    own = dict.fromkeys(("source", "model", "description", "language", "columns", "notations"), "A,B")
    tree = graph.save(random_tree(0), "y")
    graph.query("MATCH (n:Term|Topic) SET n += $own", own=own, write=True)
    graph.query("MATCH ()-[r:IS_A]->() SET r.model = 'mine'", write=True)
    graph.edit("x").rename("fig", "Fig")
    graph.edit("y").rename(tree.topics[1].key, "renamed")
    graph.save(from_pairs(PAIRS[::-1]), "x", replace=True)
    graph.save(tree, "y", replace=True)
    found = graph.query("MATCH (n:Term|Topic) RETURN DISTINCT [key IN $keys | n[key]] AS own", keys=list(own))
    assert found == [{"own": list(own.values())}]
    assert graph.query("MATCH ()-[r:IS_A]->() RETURN DISTINCT r.model AS model") == [{"model": "mine"}]


@pytest.mark.parametrize(
    ("found", "name"),
    [
        *(("(n:Term {name: 'fig'})", name) for name in ("table_columns", "labels", "frequency", "invented")),
        *(("(n:Taxonomy)", name) for name in ("params", "counters", "files", "depth", "format")),
        ("(:Term {name: 'fig'})-[n:IS_A]->()", "score"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*was set in Cypher")
def test_a_value_of_the_wrong_type_is_named(graph, cli, found, name):
    for value in ("A,B", "[1]", [1.5]):
        graph.query(f"MATCH {found} SET n.{name} = $value", value=value, write=True)
        assert f"`{name}` of the" in cli("check", "x").stderr
    cli("edit", "x", "add", "date", "fruit")
    cli("edit", "x", "rename", "fig", "Fig")
    assert len(graph.load("x").edges) == len(PAIRS) + 1


def test_a_damaged_edit_is_an_error_that_names_it(graph, cli):
    graph.edit("x").rename("fig", "Fig")
    graph.query("MATCH (n:Edit) SET n.change = 'oops'", write=True)
    assert "`change` of the Edit 'edit 1'" in cli("edit", "x", "undo", code=1).stderr
