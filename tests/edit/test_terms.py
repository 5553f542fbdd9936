import json
from dataclasses import replace

import pytest

from taxograph.api.editing import apply_edits, carry_over, undo
from taxograph.errors import InputError, NameTakenError, NotFoundError
from taxograph.model import Edge, Label, Match, Note, Related, TaggedDocument, Taxonomy, Term
from taxograph.model.iris import term_iris
from tests.edit.samples import edited, food, kinds, links


def test_a_move_promotes_the_runner_up_and_rejects_the_old_edge():
    moved = edited(food(), "move", node="Cheddar", parent="cheese")
    cheddar, cheese, fruit = (moved.find_term(name).id for name in ("cheddar", "cheese", "fruit"))
    assert Edge(cheddar, cheese, 0.15, "ranker", status="accepted") in moved.edges
    assert Edge(cheddar, fruit, 0.2, "ranker", status="rejected") in moved.candidates
    assert moved.parents[cheddar] == [cheese]


def test_a_move_can_leave_one_parent_of_several():
    both = kinds("tomato>fruit", "tomato>cheese", alone=["vegetable"])
    moved = edited(both, "move", node="tomato", parent="vegetable", old_parent="cheese")
    assert links(moved) == {"tomato>fruit", "tomato>vegetable"}
    with pytest.raises(InputError, match="name one of 'fruit', 'cheese'"):
        edited(both, "reject", node="tomato")


@pytest.mark.parametrize(
    "action, fields",
    [
        ("move", {"node": "fruit", "parent": "cox"}),
        ("move", {"node": "fruit", "parent": "fruit"}),
        ("add", {"node": "food", "parent": "brie"}),
        ("merge", {"node": "fruit", "into": "cox"}),
    ],
)
def test_an_edit_that_would_close_a_cycle_is_refused(action, fields):
    with pytest.raises(InputError, match="cycle"):
        edited(food(), action, **fields)


def test_a_misspelt_or_ambiguous_name_lists_the_candidates():
    with pytest.raises(NotFoundError, match="Did you mean 'cheddar'"):
        edited(food(), "remove", node="chedar")
    twins = Taxonomy(terms=(Term(0, "bank"), Term(1, "bank")))
    with pytest.raises(NotFoundError, match="'#0', '#1'"):
        edited(twins, "remove", node="bank")
    assert term_iris(edited(twins, "remove", node="#0")) == {1: term_iris(twins)[1]}


def test_removing_a_term_lifts_its_children_and_says_so():
    removed = edited(food(), "remove", node="fruit")
    assert {"apple>food", "cheddar>food", "cox>apple"} <= links(removed)
    assert removed.edits[0]["summary"] == "Removed 'fruit'; its 2 children moved up to 'food'"


def test_removing_a_subtree_spares_what_also_hangs_elsewhere():
    diamond = kinds("a>top", "b>top", "shared>a", "shared>b", "own>a", "deep>own")
    assert links(edited(diamond, "remove", node="a", subtree=True)) == {"b>top", "shared>b"}


def test_a_merge_keeps_names_children_and_one_preferred_label():
    start = kinds("laptop>computer", "notebook>computer", "netbook>notebook", "notebook>gift")
    french = {"laptop": "portable", "notebook": "bloc"}
    terms = [t._replace(labels=(Label("pref", "fr", french.get(t.name, "x")),)) for t in start.terms]
    merged = edited(replace(start, terms=tuple(terms)), "merge", node="notebook", into="laptop")
    assert links(merged) == {"laptop>computer", "netbook>laptop", "laptop>gift"}
    assert merged.find_term("laptop").alt_names == ("notebook",)
    assert merged.find_term("laptop").labels == (("pref", "fr", "portable"), ("alt", "fr", "bloc"))


@pytest.mark.parametrize("node, into", [("apple", "cox"), ("cox", "apple")])
def test_a_term_merges_with_its_parent_either_way(node, into):
    merged = edited(food(), "merge", node=node, into=into)
    assert {link for link in links(merged) if "cox" in link or "apple" in link} == {f"{into}>fruit"}


def test_a_name_that_is_taken_or_empty_is_refused():
    with pytest.raises(InputError, match="merge the two"):
        edited(food(), "rename", node="brie", name="tofu")
    with pytest.raises(InputError, match="empty"):
        edited(food(), "rename", node="brie", name=" \n")


def test_accept_and_reject_refuse_a_parent_that_it_does_not_have():
    for action in "accept", "reject":
        with pytest.raises(NotFoundError, match="it is under 'cheese'"):
            edited(food(), action, node="brie", parent="fruit")


@pytest.mark.parametrize(
    "request_",
    [
        "move",
        {"action": "fly", "node": "brie"},
        {"action": ["move"]},
        {"action": "move"},
        {"action": "move", "node": 3},
        {"action": "remove", "node": "brie", "subtree": "no"},
        {"action": "move", "node": "brie", "new_parent": "fruit"},
    ],
)
def test_a_malformed_request_is_named_by_its_number(request_):
    with pytest.raises(InputError, match="Edit 2 of 2"):
        apply_edits(food(), [{"action": "accept", "node": "brie"}, request_])


def test_undo_refuses_a_taxonomy_that_was_changed_by_other_means():
    moved = edited(food(), "move", node="cheddar", parent="cheese")
    with pytest.raises(InputError, match="other means"):
        undo(replace(moved, edges=moved.edges[:-1]))
    with pytest.raises(InputError, match="Nothing to undo"):
        undo(food())


def test_a_deep_chain_is_no_limit():
    size = 5000
    chain = Taxonomy(
        terms=tuple(Term(n, f"t{n}") for n in range(size)),
        edges=tuple(Edge(n + 1, n) for n in range(size - 1)),
    )
    with pytest.raises(InputError, match="cycle"):
        edited(chain, "move", node="t0", parent="t4999")
    assert len(edited(chain, "remove", node="t1", subtree=True).terms) == 1


@pytest.mark.parametrize(
    "damage",
    [{"format": 3}, {"action": "fly"}, {"node": "brie"}, {"node": {"name": 1}}, {"name": None}, {"x": 1}],
)
def test_a_damaged_log_is_refused(damage):
    renamed = edited(food(), "rename", node="brie", name="Brie")
    with pytest.raises(InputError, match="Edit 1 is not"):
        undo(replace(renamed, edits=(renamed.edits[0] | damage,)))


def thesaurus():
    start = kinds("brie>cheese", "fromage>food", "cheese>food", "feta>fromage", "wine>food")
    terms = {t.name: t._replace(uri=f"http://ex.org/{t.name}") for t in start.terms}
    terms["fromage"] = terms["fromage"]._replace(
        notations=("F1",), notes=(Note("scopeNote", "en", "French"),), mappings=(Match("exactMatch", "x:1"),)
    )
    related = (Related(terms["fromage"].id, terms["wine"].id),)
    tagged = (TaggedDocument("menu", "0", (terms["fromage"].id, terms["cheese"].id), (2, 1)),)
    return replace(start, terms=tuple(terms.values()), related=related, mentions=tagged)


def test_a_merged_published_term_is_deprecated_and_its_statements_follow():
    merged = edited(thesaurus(), "merge", node="fromage", into="cheese")
    cheese, wine = merged.find_term("cheese"), merged.find_term("wine")
    assert [(each.term.uri, each.replaced_by) for each in merged.deprecated] == [
        ("http://ex.org/fromage", (cheese.id,))
    ]
    assert (cheese.notations, cheese.notes[0].text, cheese.mappings[0].uri) == (("F1",), "French", "x:1")
    assert merged.related == ((cheese.id, wine.id),)
    assert merged.mentions[0][2:] == ((cheese.id,), (3,))
    removed = edited(merged, "remove", node="cheese")
    assert [each.replaced_by for each in removed.deprecated] == [(removed.find_term("food").id,)] * 2
    assert removed.related == ()
    assert undo(replace(removed, edits=tuple(json.loads(json.dumps(removed.edits)))), 2) == thesaurus()


def test_a_term_that_was_never_published_leaves_no_deprecated_one():
    renamed = edited(food(), "rename", node="tofu", name="bean curd")
    assert renamed.find_term("bean curd").alt_names == ("tofu",)
    assert edited(renamed, "remove", node="bean curd").deprecated == ()


@pytest.mark.parametrize("name", ["Blue Cheese", "blue  cheese"])
def test_a_name_that_differs_in_case_or_spaces_is_refused_with_the_term_to_merge_with(name):
    start = kinds("blue cheese>cheese", "brie>cheese")
    for request in {"action": "rename", "node": "brie", "name": name}, {"node": name, "parent": "cheese"}:
        with pytest.raises(NameTakenError) as caught:
            apply_edits(start, [{"action": "add", **request}])
        assert start.find_term(caught.value.other).name == "blue cheese"
    assert edited(start, "rename", node="blue cheese", name=name).terms[0].name == name


def test_edits_made_together_are_undone_together():
    first = edited(food(), "define", node="brie", definition=" Soft ")
    requests = [{"action": "names", "node": "brie", "names": ["Meaux", "", "brie"]}]
    second = apply_edits(first, [*requests, {"action": "remove", "node": "tofu"}], together=True)
    assert second.find_term("brie")[3:5] == (("Meaux",), "Soft")
    assert undo(second) == first
    assert undo(second, 2) == food()


def test_a_confirmed_top_stays_one_and_a_rejection_confirms_nothing():
    confirmed = edited(food(), "accept", node="salt")
    assert "salt>food" not in links(carry_over(confirmed, kinds("salt>food>0.4")))
    orphaned = edited(edited(food(), "accept", node="tofu"), "reject", node="tofu")
    assert orphaned.find_term("tofu").status == "proposed"
