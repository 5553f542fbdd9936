"""Files that state how each reviewed node should end up."""

import json

import pytest

import taxograph as tg
from taxograph.edit.saved_review import apply_review, read_nodes
from taxograph.model.iris import term_iris
from tests.edit.samples import edited, food, kinds, links, news


def iri(name):
    return term_iris(food())[food().find_term(name).id]


def wanted(node, ref=iri, **fields):
    states = [{"parent": ref(parent), "state": state} for parent, state in fields.pop("links", {}).items()]
    return {"node": ref(node), "label": node, "links": states, **fields}


def applied(taxonomy, *nodes):
    result, clashes = apply_review(taxonomy, read_nodes(nodes))
    assert clashes == []
    return result


MOVED = wanted("cheddar", links={"fruit": "rejected", "cheese": "accepted"})
RENAMED = wanted("cox", name="Pippin", known_names=["cox"])


def test_applying_twice_changes_nothing_and_one_undo_takes_all_back():
    nodes = MOVED, RENAMED, wanted("tofu", merge_into=iri("brie")), wanted("salt", top=True)
    once = applied(food(), *nodes)
    assert {"cheddar>cheese", "Pippin>apple"} <= links(once) and "cheddar>fruit" not in links(once)
    assert (once.find_term("brie").alt_names, once.find_term("salt").status) == (("tofu",), "accepted")
    assert applied(once, *nodes) == once
    assert tg.undo(once) == food()
    assert applied(tg.undo(once), *nodes) == once


def test_the_store_follows_an_undo_in_the_page():
    back = applied(
        applied(food(), MOVED, RENAMED),
        wanted("cheddar", links={"fruit": "proposed", "cheese": "absent"}),
        wanted("cox", name="cox", known_names=["cox", "Pippin"]),
    )
    assert (set(back.edges), set(back.candidates)) == (set(food().edges), set(food().candidates))
    assert not tg.diff(food(), back)


def test_the_order_of_nodes_makes_no_false_cycle_or_clash_of_names():
    turned = applied(
        food(),
        wanted("apple", links={"fruit": "rejected", "cox": "accepted"}, name="cox", known_names=["apple"]),
        wanted("cox", links={"apple": "rejected", "fruit": "accepted"}, name="Pippin", known_names=["cox"]),
    )
    assert {"cox>Pippin", "Pippin>fruit"} <= links(turned)


@pytest.mark.parametrize(
    "meanwhile, reason",
    [
        ({"action": "remove", "node": "cheddar"}, "merged or removed"),
        ({"action": "remove", "node": "cheese"}, "parent that was chosen"),
        ({"action": "move", "node": "cheddar", "parent": "salt"}, "put under 'salt'"),
        ({"action": "move", "node": "cheese", "parent": "cheddar"}, "cycle"),
    ],
)
def test_a_node_that_clashes_is_skipped_whole_and_the_rest_is_applied(meanwhile, reason):
    before = tg.apply_edits(food(), [meanwhile])
    after, (clash,) = apply_review(before, read_nodes([MOVED, RENAMED]))
    assert reason in clash and "'cheddar'" in clash
    assert links(after) == links(edited(before, "rename", node="cox", name="Pippin"))


def test_topics_move_and_move_back():
    there = applied(news(), wanted("chess", str, links={"sport": "rejected", "root": "accepted"}))
    assert there.path("chess") == ["chess"]
    back = applied(there, wanted("chess", str, links={"sport": "proposed", "root": "absent"}))
    assert (back.path("chess"), back.topic["chess"].status) == (["sport", "chess"], "proposed")


def test_the_command_warns_of_a_clash_and_refuses_a_damaged_file(cli, tmp_path):
    with tg.open_store() as store:
        store.save(kinds("cox>apple"), "t")
    file = tmp_path / "review.json"
    file.write_text(json.dumps({"taxograph_review": 2, "nodes": [MOVED, RENAMED]}))
    result = cli("edit", "t", "apply", file)
    assert "Renamed 'cox'" in result.stdout and "'cheddar' were not applied" in result.stderr
    file.write_text(json.dumps({"taxograph_review": 2, "nodes": [{"node": 3}]}))
    assert "save it again" in cli("edit", "t", "apply", file, code=1).stderr
