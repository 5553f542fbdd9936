import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import taxograph as tg
from taxograph.errors import InputError, NotFoundError, StoreError
from taxograph.model import Cell, DeprecatedTerm, Edge, Match, Note, Related, TaggedDocument, Term
from taxograph.store import server
from tests.made_up import chain, everything, from_pairs, random_pairs, random_tree


def nodes(store):
    return store.query("MATCH (n) RETURN count(n) AS n")[0]["n"]


def test_everything_comes_back_as_it_was_saved(store):
    whole = everything(size=20_000)  # Its artifact takes several parts.
    store.save(whole, "it's `all`")
    assert store.load("it's `all`") == whole
    (listed,) = store.list()
    assert (listed.name, listed.terms, listed.edges, listed.topics, listed.format) == (
        "it's `all`",
        13,
        2,
        1,
        2,
    )


def with_every_field():
    plain = everything()
    term = plain.terms[0]._replace(
        notations=("01.1", "A"),
        notes=(Note("scopeNote", "en", "x" * 9000), Note("example", "", "a"), Note("example", "", "a")),
        mappings=(Match("exactMatch", "http://example.com/1"),),
        columns=(Cell("price", "3"),),
        invented=True,
        source="namer",
        model="a model",
    )
    topic = plain.topics[1]._replace(description="all", source="user", model="a model", language="fr")
    return replace(
        plain,
        terms=(term, *plain.terms[1:]),
        edges=(plain.edges[0]._replace(model="a model"), *plain.edges[1:]),
        related=(Related(2, 7), Related(7, 90)),
        deprecated=(DeprecatedTerm(term._replace(id=90), (91, 7)), DeprecatedTerm(Term(91, "old"))),
        topics=(plain.topics[0], topic),
        documents=(plain.documents[0]._replace(batch="may", digest="ab"), *plain.documents[1:]),
        mentions=(TaggedDocument("007", "ab", (2, 7), (3, 1)),),
    )


def test_every_field_of_the_model_is_kept_by_stores_and_json(store, tmp_path):
    whole = with_every_field()
    for row in (whole.terms[0], whole.edges[0], whole.topics[1], whole.documents[0]):
        assert [name for name, default in row._field_defaults.items() if getattr(row, name) == default] == []
    store.save(whole, "x")
    tg.export(store.load("x"), tmp_path / "x.json")
    store.save(random_tree(0), "y")
    store.save(tg.read_taxonomy(tmp_path / "x.json"), "y", replace=True)
    assert store.load("x") == store.load("y") == whole
    found = store.query(
        """MATCH (:Taxonomy {name: 'x'})-[:HAS_DEPRECATED_TERM]->(:DeprecatedTerm)-[:REPLACED_BY]->(t:Term),
          (t)-[:HAS_NOTE]->(n:Note {kind: 'scopeNote'}), (t)-[:HAS_MAPPING]->(m), (t)<-[:RELATED_TO]-(r)
        RETURN t.skos_notations AS notations, n.language AS language, m.uri AS uri, r.name AS related"""
    )
    assert [list(row.values()) for row in found] == [[["01.1", "A"], "en", "http://example.com/1", "Bank"]]


def test_numpy_numbers_are_stored_as_numbers(store):
    edge = Edge(np.int64(1), np.int32(0), np.float32(0.5))
    store.save(tg.Taxonomy(terms=(Term(np.int64(0), "a"), Term(1, "b")), edges=(edge,)), "x")
    assert store.query("MATCH ()-[r:IS_A]->() RETURN r.score AS score") == [{"score": 0.5}]


def test_a_name_is_replaced_only_on_request_and_deleting_leaves_nothing(store):
    first, second = from_pairs(random_pairs(0)), from_pairs(chain(3))
    store.save(first, "x")
    with pytest.raises(StoreError, match="replace=True"):
        store.save(second, "x")
    assert store.load("x") == first
    store.save(second, "x", replace=True)
    assert (store.load("x").pairs(), nodes(store)) == (second.pairs(), 5)
    store.delete("x")
    assert nodes(store) == 0
    with pytest.raises(NotFoundError, match="no taxonomy 'x'"):
        store.delete("x")


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (from_pairs([("a", "b"), ("b", "c"), ("c", "a")]), "cycle"),
        (from_pairs([("a", "b" * 1001)]), "1,000 characters"),
        (tg.Taxonomy(terms=(Term(0, "a"),), edges=(Edge(0, 1),)), "does not exist"),
        (replace(random_tree(0), topics=random_tree(0).topics[1:]), "does not exist"),
    ],
)
def test_an_invalid_taxonomy_is_refused(store, broken, cause):
    with pytest.raises(InputError, match=cause):
        store.save(broken, "x")
    assert store.list() == []


@pytest.mark.parametrize("limit", [server.BATCH, 1])
def test_any_change_is_stored_exactly(store, monkeypatch, limit):
    monkeypatch.setattr(server, "BATCH", limit)
    rng = random.Random(0)

    def shaken(taxonomy):
        terms, edges = list(taxonomy.terms), list(taxonomy.edges)
        gone = terms.pop(rng.randrange(1, len(terms))).id
        new = Term(rng.randrange(100, 10**9), "new")
        terms.insert(rng.randrange(1, len(terms)), new)
        terms[0] = terms[0]._replace(name=f"renamed {rng.random()}", uri=rng.choice([None, "x"]))
        edges = [edge for edge in edges if gone not in edge[:2]]
        edges.insert(rng.randrange(len(edges)), Edge(new.id, terms[0].id))
        edges.insert(rng.randrange(len(edges)), edges.pop())
        candidates = (Edge(new.id, new.id),) * rng.randrange(3)
        artifacts = {rng.choice("ab"): rng.randbytes(4)}
        return replace(
            taxonomy, terms=tuple(terms), edges=tuple(edges), candidates=candidates, artifacts=artifacts
        )

    store.save(from_pairs(random_pairs(0)), "x")
    for _ in range(6):
        assert store.change("x", shaken) == store.load("x")
    assert nodes(store) == 1 + len(store.load("x").terms) + 1


def test_a_change_that_another_writer_overtakes_is_made_again(store, address):
    store.save(from_pairs(chain(1)), "x")

    def adding(name):
        return lambda old: replace(old, terms=(*old.terms, Term(len(old.terms), name)))

    def slow(old):
        if len(old.terms) == 2:
            with tg.open_store(address) as other:
                other.change("x", adding("theirs"))
        return adding("mine")(old)

    store.change("x", slow)
    assert [term.name for term in store.load("x").terms] == ["c1", "r", "theirs", "mine"]


def test_a_copy_loses_nothing_either_way(cli, neo4j):
    with tg.open_store("first.db") as first:
        whole = first.save(everything(), "x")
        created = first.list()[0].created
    cli("copy", "x", "--store", "first.db", "--to", neo4j.uri)
    cli("copy", "x", "--store", neo4j.uri, "--to", "second.db", "--name", "y")
    with tg.open_store("second.db") as second:
        assert (second.load("y"), second.list()[0].created) == (whole, created)
    assert "--replace" in cli("copy", "x", "--store", "first.db", "--to", neo4j.uri, code=1).stderr


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.execute(statement)


@pytest.mark.parametrize("kind", ["text", "one byte", "other database", "newer", "cut short"])
def test_a_file_that_is_not_our_store_is_refused_untouched(tmp_path, kind):
    path = tmp_path / "store.db"
    if kind in ("newer", "cut short"):
        shutil.copy(Path(__file__).with_name("format-1.db"), path)
    {
        "text": lambda: path.write_text("child\tparent\n" * 50),
        "one byte": lambda: path.write_text("\n"),
        "other database": lambda: sql(path, "CREATE TABLE Taxonomy (name)"),
        "newer": lambda: sql(path, "PRAGMA user_version = 3"),
        "cut short": lambda: path.write_bytes(path.read_bytes()[:5000]),
    }[kind]()
    before = path.read_bytes()
    cause = {"newer": "upgrade", "cut short": "backup"}.get(kind, "not a taxograph store")
    with pytest.raises(StoreError, match=cause), tg.open_store(path) as store:
        store.save(everything(), "x")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_reading_creates_no_file_and_a_missing_folder_is_named_early(cli, tmp_path):
    assert "empty" in cli("list").stderr
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(StoreError, match="does not exist"), tg.open_store("no/such.db") as store:
        store.check_name("x")


def test_a_newer_graph_in_neo4j_is_refused(neo4j):
    with tg.open_store(neo4j.uri) as store:
        store.save(everything(), "x")
        store.query("MATCH (x:Taxonomy) SET x.format = 3", write=True)
    with pytest.raises(StoreError, match="upgrade"):
        tg.open_store(neo4j.uri)


def test_a_users_own_nodes_are_not_changed_constrained_or_counted(neo4j):
    theirs = "MATCH (n) WHERE NOT n:Taxograph RETURN labels(n) AS labels, n ORDER BY n.name, n.id"
    with tg.open_store(neo4j.uri) as store:
        store.save(from_pairs(chain(2)), "x")
        store.query(
            """MATCH (r:Term {name: 'r'})
            CREATE (:Taxonomy {name: 'x'})-[:HAS_TERM]->(a:Term {id: r.id, name: 'a'}),
              (a)-[:IS_A]->(r)-[:IS_A]->(:Term {id: r.id, name: $long}),
              (:StagedTaxonomy {touched: 0}), (:RetiredTaxonomy)""",
            long="b" * 20_000,
            write=True,
        )
        before = store.query(theirs)
        assert store.load("x") == from_pairs(chain(2))
        assert [row["name"] for row in store.query("descendants", term="r")] == ["c1", "c2"]
        assert [row["name"] for row in store.query("roots")] == ["r"]
        scores = store.evaluate("x", from_pairs(chain(2)))
        assert (scores.f1, scores.ancestor_f1) == (1, 1)
        store.save(from_pairs(chain(3)), "x", replace=True)
        store.delete("x", yes=True)
        store.clean(0)
        assert (store.query(theirs), nodes(store)) == (before, 5)


def test_py2neo_users_get_their_own_objects(neo4j):
    py2neo = pytest.importorskip("py2neo")
    with tg.open_store(neo4j.uri) as store:
        store.save(from_pairs(chain(3)), "x")
        store.save(random_tree(0), "other")
        graph = store.to_py2neo("x")
    assert isinstance(graph, py2neo.Subgraph) and len(graph.nodes) == 5
    assert len({id(node) for link in graph.relationships for node in link.nodes}) == 5
    links = [link for link in graph.relationships if type(link).__name__ == "IS_A"]
    assert sorted((link.start_node["name"], link.end_node["name"]) for link in links) == chain(3)
    assert all(link["status"] == "proposed" and link.identity is not None for link in links)
