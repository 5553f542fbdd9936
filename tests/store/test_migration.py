"""What release 0.1.0 stored opens whole. The fixtures were written by that release."""

import os
import shutil
import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest

import taxograph as tg
from taxograph.errors import StoreError, TaxographWarning
from taxograph.store import file_tables
from tests.made_up import everything, from_pairs, random_pairs, random_tree

HERE = Path(__file__).parent
KINDS, TREE = from_pairs(random_pairs(0, 12, 3)), random_tree(0, 4, 6, 10)  # Before their edits.


@pytest.fixture
def edited(tmp_path):
    return Path(shutil.copy(HERE / "format-1-edited.db", tmp_path))


def test_a_file_opens_whole_with_the_same_node_ids(tmp_path):
    with tg.open_store(shutil.copy(HERE / "format-1.db", tmp_path)) as store:
        assert store.load("everything") == everything()
        (header,) = store.list()
        found = store.query("MATCH (t:Term {name: 'NULL'})-[r:IS_A]->() RETURN t.id AS id, r.support AS n")
        assert (found, header.format) == ([{"id": f"{header.id}/10", "n": 2}], 2)


def test_old_edits_can_be_undone_after_new_ones(edited):
    with tg.open_store(edited) as store:
        store.edit("kinds").rename("new", "newer")
        for _ in range(6):
            store.edit("kinds").undo()
        store.edit("tree").undo(2)
        assert (store.load("kinds"), store.load("tree")) == (KINDS, TREE)


def test_old_json_keeps_its_edits(store):
    store.save(tg.read_taxonomy(HERE / "format-1-edited.json"), "kinds")
    store.edit("kinds").undo(5)
    assert store.load("kinds") == KINDS


def test_a_file_that_cannot_be_written_is_read_through_a_copy(edited, monkeypatch):
    before = edited.read_bytes()
    monkeypatch.setattr(os, "access", lambda *_: False)  # Permissions would not stop root.
    with tg.open_store(edited) as store:
        assert store.query("ancestors", taxonomy="kinds", term="new")[0]["name"] == "r"
        assert len(store.load("kinds").edits) == 5
        with pytest.raises(StoreError, match="cannot be written"):
            store.edit("kinds").undo()
    assert edited.read_bytes() == before


def test_a_migration_that_fails_midway_leaves_the_file_as_it_was(edited, monkeypatch):
    before, add = edited.read_bytes(), file_tables.add_taxonomy

    def fail_on_the_second(db, header, tables):
        add(db, header, tables)
        if header.name == "tree":
            raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(file_tables, "add_taxonomy", fail_on_the_second)
    with pytest.raises(StoreError, match="is unchanged"):
        tg.open_store(edited)
    assert (edited.read_bytes(), list(edited.parent.iterdir())) == (before, [edited])


def test_a_neo4j_graph_is_read_as_it_is_and_migrated_in_place_by_its_first_write(neo4j):
    nodes = "MATCH (n:Taxograph) RETURN elementId(n) AS node, n.id AS id ORDER BY id"
    with tg.open_store(neo4j.uri) as store:
        text = (HERE / "format-1.cypher").read_text(encoding="utf-8")
        store.query(text, weights=bytes(range(256)) * 3, empty=b"", write=True)
        before = store.query(nodes)
        assert (store.load("everything"), store.list()[0].format) == (everything(), 1)
        store.change("everything", lambda old: replace(old, root=2))
        assert (store.load("everything"), store.list()[0].format) == (replace(everything(), root=2), 2)
        assert store.query(nodes) == before
        assert store.query("MATCH (t:Term) WHERE NOT t.invented RETURN count(t) AS n") == [{"n": 13}]


def test_a_users_data_under_the_names_of_format_2_is_not_read_and_is_moved_aside(neo4j):
    theirs = [
        "MATCH (n:Taxonomy) SET n.files = 'a.csv', n.pending = 'review', n.verified = true",
        "MATCH (n:Term) SET n.invented = 1876, n.term_number = 5, n.table_columns = 'A,B', n.source = 'ERP'",
        "MATCH (n:Term {name: 'NULL'}) SET n.user_invented = 'taken'",
        "MATCH (n:Topic) SET n.topic_description = 'mine'",
        "MATCH (n:Document)-[r:ABOUT]->() SET n.digest = 'md5', r.batch = 'B7'",
        "MATCH (a:Term {name: 'NULL'}), (b:Term {name: '007'}) CREATE (a)-[:RELATED_TO {by: 'me'}]->(b)",
    ]
    kept = {
        "(n:Taxonomy {user_files: 'a.csv', user_pending: 'review', user_verified: true})": 1,
        "(n:Term {user_term_number: 5, user_table_columns: 'A,B', source: 'ERP', invented: false})": 13,
        "(n:Term {user_invented: 1876})": 12,
        "(n:Term {user_invented: 'taken', user_user_invented: 1876})": 1,
        "(n:Topic {user_topic_description: 'mine'})": 2,
        "(n:Document {user_digest: 'md5'})-[:ABOUT {user_batch: 'B7'}]->()": 2,
        "(n)-[:USER_RELATED_TO {by: 'me'}]->()": 1,
    }
    with tg.open_store(neo4j.uri) as store:
        text = (HERE / "format-1.cypher").read_text(encoding="utf-8")
        store.query(text, weights=bytes(range(256)) * 3, empty=b"", write=True)
        for change in theirs:
            store.query(change, write=True)
        assert store.load("everything") == everything()
        with pytest.warns(TaxographWarning, match=r"Term.invented is now user_invented \(12 values"):
            store.change("everything", lambda old: replace(old, root=2))
        assert store.load("everything") == replace(everything(), root=2)
        defined = tuple(term._replace(definition="new") for term in everything().terms)
        store.change("everything", lambda old: replace(old, terms=defined))
        assert {each: store.query(f"MATCH {each} RETURN count(n) AS n")[0]["n"] for each in kept} == kept
