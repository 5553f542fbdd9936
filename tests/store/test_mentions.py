"""Documents are shared between taxonomies, and their mentions follow the terms."""

from dataclasses import replace

import pytest

from taxograph.errors import InputError, TaxographWarning
from taxograph.model import Document, TaggedDocument, Taxonomy, Topic
from tests.made_up import from_pairs

KINDS = from_pairs([("dairy", "food"), ("brie", "dairy"), ("feta", "dairy")])
DAIRY, FOOD, BRIE, FETA = range(4)
TAGGED = [
    TaggedDocument("1", "aa", (BRIE, FETA), (2, 3)),
    TaggedDocument("2", "bb", (BRIE,), (1,)),
    TaggedDocument("3", "cc"),
]
TREE = Taxonomy(
    topics=(Topic("root", "all", None, 0), Topic("lunch", "lunch", "root", 1)),
    documents=(
        Document("1", "lunch", 1.0, "Brie and feta", "november", "aa"),
        Document("2", "lunch", 0.5, digest="another text"),
        Document("1", "root", 0.5, digest="aa"),
    ),
)


def mentions(store):
    rows = store.query("MATCH (d)-[m:MENTIONS]->(t) RETURN d.name AS d, t.name AS t, m.count AS n")
    return {(row["d"], row["t"]): row["n"] for row in rows}


def documents(store):
    return store.query("MATCH (d:Document) RETURN count(d) AS n")[0]["n"]


@pytest.fixture
def tagged(store):
    store.save(KINDS, "kinds")
    assert store.save_mentions("kinds", iter([*TAGGED, TAGGED[0]])) == 3
    return store


def test_one_query_goes_from_a_topic_through_its_documents_to_broader_terms(tagged):
    tagged.save(TREE, "tree")
    rows = tagged.query(
        """MATCH (:Topic {key: 'lunch'})<-[a:ABOUT]-(d)-[m:MENTIONS]->(:Term)-[:IS_A*]->(:Term {name: 'food'})
        RETURN d.name AS name, d.excerpt AS excerpt, a.batch AS batch, sum(m.count) AS n"""
    )
    assert rows == [{"name": "1", "excerpt": "Brie and feta", "batch": "november", "n": 5}]
    assert (tagged.load("tree"), tagged.load("kinds").mentions, documents(tagged)) == (TREE, tuple(TAGGED), 5)


def test_a_shared_document_stays_until_its_last_taxonomy_goes(tagged):
    private = replace(TREE, documents=tuple(each._replace(excerpt=None) for each in TREE.documents))
    tagged.save(TREE, "tree")
    tagged.save(private, "private")
    assert (tagged.load("private"), tagged.load("tree")) == (private, TREE)
    tagged.delete("tree")
    assert tagged.query("MATCH (d:Document) WHERE d.excerpt IS NOT NULL RETURN d") == []
    tagged.save(replace(private, documents=()), "private", replace=True)
    assert (documents(tagged), len(mentions(tagged))) == (3, 3)
    tagged.delete("kinds")
    assert documents(tagged) == 0


def test_mentions_follow_merges_removals_undo_and_new_runs(tagged):
    before, edit = mentions(tagged), tagged.edit("kinds")
    edit.merge("brie", "feta")
    assert mentions(tagged) == {("1", "feta"): 5, ("2", "feta"): 1}
    edit.apply([{"action": "merge", "node": "feta", "into": "dairy"}, {"action": "remove", "node": "dairy"}])
    assert mentions(tagged) == {}
    edit.undo()
    assert mentions(tagged) == {("1", "dairy"): 5, ("2", "dairy"): 1}
    edit.undo(2)
    assert mentions(tagged) == before
    tagged.save(from_pairs([("feta", "cheese")]), "kinds", replace=True)
    assert mentions(tagged) == {("1", "feta"): 3}


def test_saving_again_overwrites_those_documents_or_with_replace_all(tagged):
    tagged.save_mentions("kinds", [TaggedDocument("1", "aa", (FETA, FOOD), (1, 1))])
    assert mentions(tagged) == {("1", "feta"): 1, ("1", "food"): 1, ("2", "brie"): 1}
    tagged.save_mentions("kinds", TAGGED[1:2], replace=True)
    assert (mentions(tagged), documents(tagged), tagged.list()[0].documents) == ({("2", "brie"): 1}, 1, 1)


def test_another_text_under_a_stored_id_is_kept_beside_it_unless_it_is_a_new_version(tagged):
    changed = [TaggedDocument("2", "edited", (FETA,), (4,))]
    with pytest.warns(TaxographWarning, match=r"another text were kept too \('2'\).*new_versions=True"):
        tagged.save_mentions("kinds", changed)
    assert {("2", "brie"), ("2", "feta")} < mentions(tagged).keys()
    tagged.save_mentions("kinds", changed, new_versions=True)
    assert mentions(tagged) == {("1", "brie"): 2, ("1", "feta"): 3, ("2", "feta"): 4}
    assert documents(tagged) == 3


def test_a_new_run_with_its_own_mentions_names_the_documents_that_it_lacks(tagged):
    with pytest.warns(TaxographWarning, match=r"lacks 2 tagged documents \('2', '3'\)"):
        tagged.save(replace(KINDS, mentions=tuple(TAGGED[:1])), "kinds", replace=True)


def test_a_failure_midway_stores_nothing(tagged):
    before = mentions(tagged)
    many = [TaggedDocument(f"n{n}", "dd", (FOOD,), (1,)) for n in range(2500)]
    with pytest.raises(InputError, match="term 99"):
        tagged.save_mentions("kinds", [*many, TaggedDocument("last", "ee", (99,), (1,))], replace=True)
    assert (mentions(tagged), documents(tagged)) == (before, 3)


def test_a_backup_restores_mentions_exactly(tagged, cli, address):
    cli("export", "kinds", "-o", "kinds.json", "--store", address)
    backup = tagged.load("kinds")
    tagged.edit("kinds").remove("dairy", subtree=True)
    tagged.save_mentions("kinds", [TaggedDocument("9", "zz", (FOOD,), (1,))])
    cli("import", "kinds.json", "--replace", "--store", address)
    assert tagged.load("kinds") == backup
