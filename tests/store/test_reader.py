"""The reader's pages, against what the loaded taxonomy says."""

from dataclasses import replace

import pytest

from taxograph.errors import ConflictError
from taxograph.model import Label, Note, Related, TaggedDocument, Taxonomy, Term
from taxograph.store import file
from tests.made_up import from_pairs, random_pairs, random_tree


def scored(seed):
    """With lone terms, and a score on two edges in three."""
    plain = from_pairs(random_pairs(seed), lone=["Lone b", "lone a", "accepted"])
    edges = (edge._replace(score=n * 7 % 101 / 101 if n % 3 else None) for n, edge in enumerate(plain.edges))
    terms = (t._replace(status="accepted") if t.name == "accepted" else t for t in plain.terms)
    return replace(plain, terms=tuple(terms), edges=tuple(edges), related=(Related(0, 1), Related(2, 0)))


@pytest.fixture
def stored(store):
    """Saved over another run, so that the terms' ids are not their nodes'."""
    store.save(scored(1), "other")
    store.save(scored(2), "x")
    store.save(scored(3), "x", replace=True)
    store.edit("x").accept(scored(3).pairs()[4][0])
    return store.load("x")


def test_the_hierarchy_page_by_page(store, stored):
    reader, name = store.reader("x"), {term.id: term.name.lower() for term in stored.terms}
    assert reader.terms([*name, 10**6]) == list(stored.terms)
    assert reader.parents(list(name)) == list(stored.edges)
    assert reader.child_counts(list(name)) == {id: len(below) for id, below in stored.children.items()}
    for id, below in stored.children.items():
        pages = reader.children(id, 0, 2) + reader.children(id, 2, 100)
        assert [edge.child for edge in pages] == sorted(below, key=name.get)
        assert [*reader.children(id, 0, 2, total=10**6), *reader.children(id, 2, 100, total=10**6)] == pages
    tops = sorted((id for id in name if id not in stored.parents), key=name.get)
    unconfirmed = [id for id in tops if name[id] != "accepted"]
    leaves = [id for id in unconfirmed if id not in stored.children]
    assert (reader.unconfirmed(0, 99), reader.unconfirmed_count()) == (unconfirmed, len(unconfirmed))
    assert (reader.tops(1, 99, leaves=True), reader.top_count(leaves=True)) == (leaves[1:], len(leaves))
    assert reader.tops(0, 99, leaves=False) == [id for id in tops if id not in leaves]
    assert reader.relations(0) == [1, 2]
    assert [edit["action"] for edit in reader.last_edits(1)] == ["accept"]


def test_unreviewed_edges_come_weakest_first(store, stored):
    reader = store.reader("x")
    proposed = [edge for edge in stored.edges if edge.status == "proposed"]
    pages = [edge for offset in range(0, 50, 4) for edge in reader.unreviewed(offset, 4)]
    assert sorted(pages, key=lambda edge: edge[:2]) == sorted(proposed, key=lambda edge: edge[:2])
    assert [edge.score for edge in pages] == sorted((e.score for e in proposed), key=lambda s: (s is None, s))
    assert reader.unreviewed_count() == len(proposed) < len(stored.edges)


@pytest.mark.parametrize("scanned", [10_000, 0])
def test_search_finds_any_name_and_follows_edits(store, monkeypatch, scanned):
    monkeypatch.setattr(file, "MAX_SCANNED_TERMS", scanned)
    terms = (
        Term(0, "sour crème fraîche"),
        Term(1, "Crème", notes=(Note("scopeNote", "en", "dairy"),)),
        Term(
            2, "milk", alt_names=("cow's milk",), labels=(Label("pref", "de", "Milch"),), notations=("M-01",)
        ),
    )
    store.save(Taxonomy(terms=terms), "x")
    store.save(Taxonomy(terms=(Term(5, "creme"),)), "other")
    search = store.reader("x").search
    assert [search(text, 5) for text in ("creme", "fraiche SOUR", "milch", "cows", "m01", "lk")] == [
        [1, 0], [0], [2], [2], [2], [2],
    ]  # fmt: skip
    assert (search("creme", 1), search('dairy" OR', 5), search(" - ", 5)) == ([1], [], [])
    store.edit("x").rename("milk", "whey")
    store.edit("x").remove("Crème")
    assert (search("hey", 5), search("creme", 5)) == ([2], [0])


def test_documents_and_mentions(store):
    tree = random_tree(0)
    documents = [
        d._replace(digest="1", excerpt="text" if n % 9 == 0 else None) for n, d in enumerate(tree.documents)
    ]
    store.save(replace(tree, documents=tuple(documents)), "tree")
    keys = ["k1", "k2", "k3"]
    expected = sorted((d for d in documents if d.topic in keys), key=lambda d: (not d.excerpt, -d.score))
    assert store.reader("tree").documents(keys, 1, 12) == expected[1:13]
    store.save(Taxonomy(terms=(Term(3, "a"),)), "x")
    store.save_mentions("x", [TaggedDocument(f"doc{n}", "1", (3,), (n,)) for n in range(1, 10)])
    assert store.reader("x").mentions(3, 2) == [("doc9", 9, "text"), ("doc8", 8, None)]


def test_an_edit_of_an_outdated_revision_changes_nothing(store):
    store.save(from_pairs([("a", "b")]), "x")
    header = store.reader("x").header
    mine, theirs = (store.edit("x", revision=(header.id, header.revision)) for _ in range(2))
    mine.rename("a", "c")
    mine.rename("c", "d")
    with pytest.raises(ConflictError):
        theirs.rename("b", "e")
    assert store.load("x").pairs() == [("d", "b")]
