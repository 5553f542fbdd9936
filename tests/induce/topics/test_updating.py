from pathlib import Path

import pytest

import taxograph as tg
from taxograph.errors import InputError, NameTakenError, SettingsError
from taxograph.model.validity import validate
from tests.planted_topics import planted
from tests.tickets import FIRST, subjects_in, texts, tickets, topic_of

SECOND = tickets((*FIRST, "garden"), half=1)


@pytest.fixture(scope="module")
def update(first_month):
    return tg.update(first_month, SECOND, batch="May")


def test_off_topic_documents_do_not_fit_and_the_trees_own_kind_does(first_month):
    own = list(tg.assign(first_month, tickets(half=1)))
    other = list(tg.assign(first_month, [*texts(tickets(["garden"])), "Who won the cup final?", "", "?"]))
    assert sum(each.fits for each in own) >= 0.93 * len(own)
    assert not any(each.fits for each in other)
    assert all(0 <= each.fit <= 1 and each.fits == (each.fit >= 0.5) for each in own + other)


def test_a_fit_does_not_depend_on_the_batch(update):
    together = list(tg.assign(update.tree, SECOND))
    assert [next(tg.assign(update.tree, [row])) for row in SECOND[:12]] == together[:12]


def test_old_topics_and_documents_stay_and_a_new_subject_gets_a_topic(first_month, update):
    tree = update.tree
    validate(tree)
    assert [topic[:4] for topic in tree.topics[:5]] == [topic[:4] for topic in first_month.topics]
    assert tree.documents[:128] == first_month.documents
    assert tree.memberships[: len(first_month.memberships)] == first_month.memberships
    assert [subjects_in(tree, change.key) for change in update.new] == [{"garden"}]
    assert all(subjects_in(tree, topic_of(tree, subject)) == {subject} for subject in FIRST)
    assert {document.batch for document in tree.documents[128:]} == {"May"}


def test_stored_paths_are_those_that_assign_gives_and_later_documents_follow(update):
    assert [each.path[-1] for each in tg.assign(update.tree, SECOND)] == [
        d.topic for d in update.tree.documents[128:]
    ]
    later = list(tg.assign(update.tree, tickets(["garden"], half=0)))
    assert {each.path for each in later} == {(update.new[0].key,)}
    assert sum(each.fits for each in later) > 0.7 * len(later)


def test_a_familiar_batch_proposes_nothing_and_reports_the_shares(first_month):
    update = tg.update(first_month, tickets(["printer"], half=1) + tickets(["login"], half=1, each=11))
    assert (update.batch, update.documents, update.new) == ("batch-1", 43, [])
    assert [(c.key, c.documents, c.previous_share) for c in update.grew] == [
        (topic_of(first_month, "printer"), 32, 0.25)
    ]
    assert {change.key for change in update.shrank} == {
        topic_of(first_month, s) for s in ("invoice", "parcel")
    }


def test_a_batch_of_nothing_but_a_new_subject_takes_no_other_documents(first_month):
    update = tg.update(first_month, tickets(["garden"]))
    assert sum(change.documents for change in update.new) == 32
    assert all(each.path[0] in first_month.topic for each in tg.assign(update.tree, tickets(half=1)))


def test_a_new_subject_goes_under_the_parent_that_it_resembles(encoder):
    rows = list(zip(*planted(480), strict=True))
    tree = tg.induce_topics([text for text, path in rows[:300] if path[1] != "tennis"], levels=[3, 6])
    sport = next(tg.assign(tree, [text for text, path in rows if path[1] == "football"])).path[0]
    update = tg.update(tree, [text for text, _ in rows[300:]])
    assert {update.tree.topic[change.key].parent for change in update.new} == {sport}


def test_documents_that_the_tree_holds_are_not_added_again(first_month, update):
    assert tg.update(first_month, tickets() + tickets(half=1, each=2)).documents == 8
    with pytest.raises(InputError, match="already"):
        tg.update(update.tree, SECOND)
    with pytest.raises(NameTakenError, match="'May'"):
        tg.update(update.tree, ["The fern wilts."], batch="May")


def test_a_stored_update_is_undone_and_a_failed_one_changes_nothing(first_month, store):
    class Broken:
        def name(self, request):
            raise InputError("no names today")

    store.save(first_month, name="t")
    with pytest.raises(InputError, match="no names"):
        store.edit("t").update(SECOND, namer=Broken())
    with pytest.raises(SettingsError, match=r"'bach'. Did you mean 'batch'"):
        store.edit("t").update(SECOND, bach="May")
    assert store.load("t") == first_month
    assert store.edit("t").update(iter(SECOND), batch="May").tree == store.load("t")
    store.edit("t").undo()
    assert store.load("t") == first_month


@pytest.mark.parametrize(
    "options", [{"encoder": "none", "levels": [4]}, {"method": "taxogen", "depth": 1, "branches": 4}]
)
def test_trees_from_counts_learn_too(options):
    texts, paths = planted(360)
    old = [text for text, path in zip(texts[:180], paths, strict=False) if path[0] != "astronomy"]
    tree = tg.induce_topics(old, **options)
    added = tg.update(tree, texts[180:]).tree.documents[len(old) :]
    right = [
        (d.topic not in tree.topic) == (p[0] == "astronomy") for d, p in zip(added, paths[180:], strict=True)
    ]
    assert sum(right) >= 0.9 * len(right)


def test_a_tree_of_format_1_has_a_fit_and_can_be_updated(encoder):
    tree = tg.read_taxonomy(Path(__file__).with_name("format-1") / "encoder.json.gz")
    assert all(each.fits for each in tg.assign(tree, planted(30, seed=3)[0]))
    update = tg.update(tree, planted(30, seed=3)[0] + texts(tickets(["invoice"])))
    assert sum(change.documents for change in update.new) in range(26, 33)
