from dataclasses import replace

import pytest

from taxograph import TaxographWarning
from taxograph.api.editing import apply_edits, carry_over, diff, undo
from taxograph.model.iris import term_iris, topic_iris
from taxograph.model.views import top_terms
from tests.edit.samples import edited, food, kinds, links, news, tree

pytestmark = pytest.mark.filterwarnings("error::taxograph.TaxographWarning")


def corrected_food():
    return apply_edits(
        food(),
        [
            {"action": "move", "node": "cheddar", "parent": "cheese"},
            {"action": "rename", "node": "cox", "name": "Cox's Orange Pippin"},
            {"action": "accept", "node": "Cox's Orange Pippin"},
            {"action": "reject", "node": "tofu"},
            {"action": "add", "node": "seasoning", "parent": "food"},
            {"action": "move", "node": "salt", "parent": "seasoning"},
        ],
    )


def later_food():
    return kinds(
        "pear>fruit", "salt>fruit", "cox>cheese", "tofu>cheese", "cheddar>food", "apple>fruit", "fruit>food",
        "cheese>food",
    )  # fmt: skip


def later_news():
    """Other names and keys, more documents, and a new topic that takes the name of an old one."""
    return tree(
        {
            "research": {"particles": "quark boson laser muon", "genes": "gene cell protein"},
            "games": {
                "soccer": "goal striker league cup",
                "courts": "serve racket",
                "boards": "pawn rook king",
            },
            "baking": "oven recipe flour",
            "chess": "musical stage",
        }
    )


def test_edits_of_terms_are_applied_by_name():
    carried = carry_over(corrected_food(), later_food())
    assert links(carried) == {
        "pear>fruit", "apple>fruit", "fruit>food", "cheese>food", "cheddar>cheese", "seasoning>food",
        "salt>seasoning", "Cox's Orange Pippin>apple",
    }  # fmt: skip
    assert term_iris(carried)[carried.find_term("Cox's Orange Pippin").id].startswith("cox-")
    assert links(undo(carried, 6)) == links(later_food())


def test_an_edit_that_does_not_fit_is_reported_kept_and_tried_again():
    old = edited(food(), "move", node="cheddar", parent="cheese")
    with pytest.warns(TaxographWarning, match="no term 'cheddar'"):
        second = carry_over(old, kinds("cheese>food"))
    with pytest.warns(TaxographWarning, match="cycle"):
        third = carry_over(second, kinds("cheese>cheddar"))
    assert links(third) == {"cheese>cheddar"}
    fourth = carry_over(third, later_food())
    assert "cheddar>cheese" in links(fourth)
    assert "unfit" not in fourth.edits[0]


def test_a_correction_outranks_a_new_guess_that_runs_the_other_way():
    old = edited(food(), "move", node="cheddar", parent="cheese")
    carried = carry_over(old, kinds("cheese>cheddar>0.4", "cheddar>food>0.5"))
    assert links(carried) == {"cheddar>cheese", "cheese>food"}
    old = edited(tree({"a": "cat dog", "b": "oak elm"}), "move", node="a", parent="b")
    nested = edited(tree({"a": "cat dog", "b": "oak elm"}), "move", node="b", parent="a")
    guessed = replace(nested, edits=(), topics=tuple(t._replace(status="proposed") for t in nested.topics))
    assert carry_over(old, guessed).path("a") == ["b", "a"]


def test_an_export_that_shows_the_edits_is_not_changed_by_them():
    old = corrected_food()
    iris = term_iris(old)
    skos = replace(
        old, edits=(), terms=tuple(t._replace(uri=f"http://x.org/{iris[t.id]}") for t in old.terms)
    )
    for export in skos, kinds(*links(old), alone=["tofu"]):
        carried = carry_over(old, export)
        assert not diff(old, carried)
        assert links(carry_over(carried, later_food())) == links(carry_over(old, later_food()))


def test_a_name_that_passed_to_another_term_is_not_removed_again():
    old = edited(edited(food(), "remove", node="brie"), "rename", node="tofu", name="brie")
    assert links(carry_over(old, kinds(*links(old)))) == links(old)


def test_two_copies_that_went_separate_ways_keep_all_their_edits_once():
    shared = edited(food(), "rename", node="brie", name="Brie")
    old, new = edited(shared, "remove", node="tofu"), edited(shared, "remove", node="salt")
    assert [record["summary"] for record in carry_over(old, new).edits] == [
        "Renamed 'brie' to 'Brie'", "Removed 'salt'", "Removed 'tofu'",
    ]  # fmt: skip


def test_matched_topics_keep_their_keys_and_iris_even_without_edits():
    carried = carry_over(news(), later_news())
    assert carried.topic["chess"].name == "boards"
    assert carried.topic["chess-2"].name == "chess"
    assert topic_iris(news()).items() <= topic_iris(carried).items()


def test_edits_of_topics_are_applied_by_overlap():
    old = apply_edits(
        news(),
        [
            {"action": "add", "node": "Pastimes"},
            {"action": "move", "node": "chess", "parent": "Pastimes"},
            {"action": "rename", "node": "physics", "name": "Physics"},
            {"action": "merge", "node": "tennis", "into": "football"},
        ],
    )
    carried = carry_over(old, later_news())
    assert {"boards>Pastimes", "Physics>research"} <= links(carried)
    assert carried.topic["football"].size == 6
    assert topic_iris(old).items() <= topic_iris(carried).items()


def test_an_edited_topic_that_a_run_breaks_up_gathers_its_pieces():
    old = edited(news(), "rename", node="sport", name="Sport")
    flat = tree({"a": "goal striker league", "b": "serve racket", "c": "pawn rook", "d": "quark boson laser"})
    carried = carry_over(old, flat)
    assert {"a>Sport", "b>Sport", "c>Sport", "d>all topics"} <= links(carried)
    assert top_terms(carried, "sport", 3) == ["goal", "serve", "pawn"]
    assert carried.topic["sport"].uri == old.topic["sport"].uri


def test_an_edit_never_lands_on_a_topic_that_is_mostly_something_else():
    old = edited(news(), "rename", node="chess", name="Chess")
    with pytest.warns(TaxographWarning, match="matches 'chess'"):
        carried = carry_over(old, tree({"a": "goal striker league serve racket pawn rook", "b": "gene cell"}))
    assert "Chess" not in {topic.name for topic in carried.topics}


@pytest.mark.parametrize("node, into", [("tennis", "football"), ("football", "tennis")])
def test_a_merge_that_the_run_has_made_itself_holds(node, into):
    old = edited(edited(news(), "merge", node=node, into=into), "rename", node=into, name="Ball games")
    coarse = tree({"a": "goal striker league serve racket", "b": "pawn rook"})
    carried = carry_over(carry_over(old, coarse), coarse)
    assert (carried.topic[into].name, carried.topic[into].size) == ("Ball games", 5)


def test_line_numbers_do_not_match_the_topics_of_an_unrelated_corpus():
    def numbered(taxonomy):
        return replace(
            taxonomy, documents=tuple(d._replace(name=str(n)) for n, d in enumerate(taxonomy.documents))
        )

    old = edited(numbered(tree({"a": "cat dog", "b": "oak elm"})), "rename", node="a", name="Pets")
    with pytest.warns(TaxographWarning, match="No topic of this run matches 'a'"):
        carry_over(old, numbered(tree({"c": "tax fee", "d": "sun sky"})))


def test_edits_outlast_a_run_of_another_kind():
    old = edited(news(), "rename", node="physics", name="Physics")
    with pytest.warns(TaxographWarning, match="another kind"):
        between = carry_over(old, food())
    carried = carry_over(between, later_news())
    assert carried.topic["physics"].name == "Physics"
    assert carried.topic["physics"].uri == topic_iris(news())["physics"]


def names_of(taxonomy):
    return sorted(topic.name.lower() for topic in taxonomy.topics)


@pytest.mark.parametrize(
    ("edit", "link"),
    [
        ({"action": "rename", "node": "sport", "name": "Soccer"}, "goal>Soccer"),
        ({"action": "rename", "node": "tennis", "name": "Games"}, "Games>games 2"),
        ({"action": "rename", "node": "tennis", "name": "Boards"}, "pawn>games"),
        ({"action": "add", "node": "Research", "parent": "science"}, "Research>research 2"),
    ],
)
def test_a_runs_name_gives_way_to_the_users(edit, link):
    carried = carry_over(apply_edits(news(), [edit]), later_news())
    assert link in links(carried)
    assert names_of(carried) == sorted(set(names_of(carried)))
    assert names_of(undo(carried)) == names_of(later_news())


def test_a_namesake_that_the_user_made_stays():
    old = edited(news(), "rename", node="sport", name="Tennis")
    assert "tennis>Tennis" in links(carry_over(old, news()))


def test_a_piece_does_not_keep_the_name_of_the_topic_that_gathers_it():
    old = edited(news(), "define", node="sport", definition="Games")
    flat = tree(
        {"Sport": "goal striker league", "b": "serve racket", "c": "pawn rook", "d": "quark boson laser"}
    )
    assert {"goal>sport", "b>sport", "c>sport"} <= links(carry_over(old, flat))


def test_a_move_does_not_put_a_topic_under_its_namesake():
    old = edited(news(), "move", node="chess", parent="physics")
    later = later_news()
    twins = tuple(t._replace(name="particles") if t.name == "boards" else t for t in later.topics)
    assert "pawn>particles" in links(carry_over(old, replace(later, topics=twins)))
    assert names_of(carry_over(news(), replace(later, topics=twins))).count("particles") == 2
