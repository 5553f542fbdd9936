from contextlib import nullcontext

import pytest

import taxograph as tg
from taxograph.api.editing import carry_over
from taxograph.errors import NotFoundError
from taxograph.model.validity import validate
from tests.tickets import FIRST, subjects_in, texts, tickets, topic_of

GARDEN = texts(tickets(["garden"]))


def share(tree, documents, name):
    found = [each.labels[-1] == name for each in tg.assign(tree, documents)]
    return sum(found) / len(found)


@pytest.mark.parametrize(
    "given", [{"examples": GARDEN[:5]}, {"description": "plants, flowers, trees and their pests"}]
)
def test_an_added_topic_receives_similar_documents_until_it_is_undone(first_month, store, given):
    store.save(first_month, name="t")
    store.edit("t").add("Gardening", **given)
    assert share(store.load("t"), GARDEN[5:], "Gardening") >= 0.8
    assert share(store.load("t"), tickets(half=1), "Gardening") <= 0.02
    store.edit("t").undo()
    assert store.load("t") == first_month


def refunds(tree):
    ids = [row["id"] for row in tickets() if "charged twice" in row["text"]]
    return tg.move_documents(
        tg.apply_edits(tree, [{"action": "add", "node": "Double charges"}]), ids, "Double charges"
    ), ids


def test_moved_documents_draw_similar_ones_without_their_text(first_month):
    tree, ids = refunds(first_month)
    validate(tree)
    assert (tree.find_topic("Double charges").size, tree.topic[topic_of(first_month, "invoice")].size) == (
        len(ids),
        32 - len(ids),
    )
    later = texts(tickets(["invoice"], half=1))
    assert share(tree, [text for text in later if "charged twice" in text], "Double charges") >= 0.75
    assert share(tree, [text for text in later if "charged twice" not in text], "Double charges") < 0.35


def test_a_document_goes_where_it_was_moved_last(first_month):
    row, tree = tickets()[0], first_month
    for subject in FIRST:
        key = topic_of(first_month, subject)
        tree = tg.move_documents(tree, row["id"], key)
        assert next(tg.assign(tree, [row])).path == (key,)


def test_an_id_of_several_batches_needs_the_batch(first_month):
    name, key = first_month.documents[0].name, topic_of(first_month, "login")
    tree = tg.update(first_month, [{"id": name, "text": "The copier is slow."}], batch="May").tree
    with pytest.raises(NotFoundError, match="'May'"):
        tg.move_documents(tree, [name], key)
    with pytest.raises(NotFoundError, match="'nope'"):
        tg.move_documents(tree, ["nope"], key)
    moved = tg.move_documents(tree, [name], key, batch="May", corpus=["The copier is slow."])
    assert (moved.documents[0], moved.documents[-1].topic) == (tree.documents[0], key)


def test_a_few_examples_take_their_subject_out_of_a_broad_topic_in_the_store_too(first_month):
    later = [text for text in texts(tickets(half=1)) if "charged twice" in text]
    tree = tg.teach(tg.apply_edits(first_month, [{"action": "add", "node": "Twice"}]), "Twice", later[:3])
    validate(tree)
    assert share(tree, [text for text in texts(tickets()) if "charged twice" in text], "Twice") == 1
    assert [each.path[-1] for each in tg.assign(tree, tickets())] == [d.topic for d in tree.documents]
    assert f"took {tree.find_topic('Twice').size} stored" in tree.edits[-1]["summary"]
    assert tree.find_topic("Twice").size < 16


@pytest.mark.parametrize("vectors", [0, 5000])
def test_a_moved_document_of_a_batch_stays_moved_without_the_corpus(first_month, monkeypatch, vectors):
    monkeypatch.setattr("taxograph.induce.topics.exemplars.stored.MAX_OF_BATCH", vectors)
    rows, key = tickets(["parcel"], half=1), topic_of(first_month, "login")
    tree = tg.update(first_month, rows).tree
    row = next(row for row, document in zip(rows, tree.documents[128:], strict=True) if not document.excerpt)
    with nullcontext() if vectors else pytest.warns(tg.TaxographWarning, match="will not follow"):
        tree = tg.move_documents(tree, [row["id"]], key)
    assert next(tg.assign(tree, [row])).path == (key,)


@pytest.mark.filterwarnings("ignore:With only")
def test_an_added_topic_outlives_its_parent(first_month):
    added = [{"action": "add", "node": "Plants", "parent": topic_of(first_month, "invoice")}]
    old = tg.teach(tg.apply_edits(first_month, added), "Plants", GARDEN[:5])
    rows = tickets(("printer", "login", "parcel"), half=1)
    carried = carry_over(old, tg.induce_topics(rows, levels=[3]), rows)
    assert carried.find_topic("Plants").depth == 1
    assert share(carried, GARDEN[5:], "Plants") >= 0.8
    assert [record["summary"] for record in carried.edits] == [record["summary"] for record in old.edits]


def rename(tree, key, name="Mine"):
    return tg.apply_edits(tree, [{"action": "rename", "node": key, "name": name}])


@pytest.mark.parametrize("given", [True, False])
def test_a_name_follows_its_subject_to_other_documents(first_month, given):
    rows = tickets(half=1)
    old = rename(first_month, topic_of(first_month, "invoice"))
    carried = carry_over(old, tg.induce_topics(rows, levels=[4]), rows if given else None)
    assert subjects_in(carried, carried.find_topic("Mine").key) == {"invoice"}


@pytest.mark.parametrize("given", [True, False])
def test_a_name_is_not_given_to_the_strangers_that_its_topic_would_get(first_month, given):
    rows = tickets(("printer", "login", "garden"), half=1)
    new = tg.induce_topics(rows, levels=[3])
    for subject in "invoice", "parcel":
        with pytest.warns(tg.TaxographWarning, match="no longer fits"):
            carried = carry_over(
                rename(first_month, topic_of(first_month, subject)), new, rows if given else None
            )
        assert [topic.name for topic in carried.topics] == [topic.name for topic in new.topics]


def test_an_edited_topic_is_sorted_out_of_a_coarser_run(first_month):
    rows = tickets(half=1)
    old = first_month
    for subject in FIRST:
        old = rename(old, topic_of(old, subject), subject.upper())
    carried = carry_over(old, tg.induce_topics(rows, levels=[2]), rows)
    validate(carried)
    for subject in FIRST:
        key = topic_of(carried, subject)
        assert (carried.topic[key].name, subjects_in(carried, key)) == (subject.upper(), {subject})
        assert share(carried, tickets([subject]), subject.upper()) > 0.9


def test_what_was_taught_and_a_proposed_topics_name_survive_a_new_run(first_month):
    update = tg.update(refunds(first_month)[0], tickets(["garden"]))
    rows = tickets((*FIRST, "garden"), half=1)
    carried = carry_over(rename(update.tree, update.new[0].key), tg.induce_topics(rows, levels=[5]), rows)
    validate(carried)
    assert [record["action"] for record in carried.edits if "unfit" not in record] == [
        "add",
        "teach",
        "rename",
    ]
    assert subjects_in(carried, carried.find_topic("Mine").key) == {"garden"}
    assert share(carried, ["The receipt was charged twice."], "Double charges") == 1
