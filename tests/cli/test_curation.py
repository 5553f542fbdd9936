"""`show`, `edit`, `review` and `diff`."""

import json
from pathlib import Path

import pytest

import taxograph as tg
from taxograph.model import Edge, Taxonomy, Term
from tests.edit.samples import food, kinds, links, news


def save(taxonomy, address=None, name="t", **options):
    with tg.open_store(address) as store:
        store.save(taxonomy, name=name, **options)


def load(address=None):
    with tg.open_store(address) as store:
        return store.load("t")


@pytest.mark.parametrize(
    "start, edits",
    [
        (food, ["move cheddar cheese", "rename cox Cox", "merge tofu brie", "add pear fruit", "remove apple",
                "accept brie", "reject fruit", "move cheese --top"]),
        (news, ["move chess science", "rename sport Sport", "merge tennis football", "add arts",
                "remove science", "accept physics", "reject football"]),
    ],
)  # fmt: skip
def test_edits_are_stored_logged_and_undone(cli, address, start, edits):
    save(start(), address)
    said = [cli("edit", "t", *edit.split(), "--store", address).stdout.strip() for edit in edits]
    logged = json.loads(cli("edit", "t", "--store", address, "log", "--json").stdout)
    assert [entry["summary"] for entry in logged] == said
    assert links(load(address)) != links(start())
    assert cli("edit", "--store", address, "t", "undo").stdout == f"Undone: {said[-1]}\n"
    cli("edit", "t", "undo", len(edits) - 1, "--store", address)
    assert load(address) == start()


def test_a_refused_edit_changes_nothing(cli, address):
    save(food(), address)
    assert "cycle" in cli("edit", "t", "move", "food", "brie", "--store", address, code=1).stderr
    Path("edits.json").write_text(
        '[{"action": "remove", "node": "brie"}, {"action": "remove", "node": "bree"}]'
    )
    assert "Edit 2 of 2" in cli("edit", "t", "apply", "edits.json", "--store", address, code=1).stderr
    assert load(address) == food()


def test_edits_survive_replace_and_reach_the_export(cli, address):
    Path("t.tsv").write_text("cheese\tfood\ncheddar\tfood\nsalt\tcheese\n")
    cli("import", "t.tsv", "--store", address)
    with tg.open_store(address) as store:
        store.edit("t").move("cheddar", "cheese")
        store.edit("t").move("salt", "food")
    Path("t.tsv").write_text("brie\tcheese\ncheddar\tfood\ncheese\tfood\n")
    assert "no term 'salt'" in cli("import", "t.tsv", "--replace", "--store", address).stderr
    cli("export", "t", "-o", "out.tsv", "--store", address)
    assert sorted(Path("out.tsv").read_text().splitlines()) == [
        "brie\tcheese",
        "cheddar\tcheese",
        "cheese\tfood",
    ]
    assert "not applied" in cli("edit", "t", "log", "--store", address).stdout


def test_our_json_restores_its_own_log(cli):
    save(news())
    cli("edit", "t", "merge", "tennis", "chess")
    cli("export", "t", "-o", "t.json")
    cli("edit", "t", "rename", "chess", "Games")
    cli("import", "t.json", "--replace")
    assert [record["action"] for record in load().edits] == ["merge"]
    cli("edit", "t", "undo")
    assert load() == news()


def test_review_asks_about_the_weakest_first_and_resumes(cli):
    save(food())
    # tofu: reject, undo, runner-up 1; cheddar: rename, move; cox: skip; apple: accept.
    output = cli("review", "t", input="ru1nCheddar\nmcheese\nsaq").stdout
    assert output.index("tofu") < output.index("cheddar") < output.index("cox")
    assert {"tofu>food", "Cheddar>cheese"} <= links(load())
    assert [record["action"] for record in load().edits] == ["move", "rename", "move", "accept"]
    assert "1/4  cox  under  apple" in cli("review", "t", input="").stdout


def test_review_ends_with_the_terms_that_got_no_parent(cli):
    save(kinds("brie>cheese>0.9", runners_up=["feta>cheese>0.1"]))
    assert "2/2  feta  at the top" in cli("review", "t", input="a1").stdout
    assert links(load()) == {"brie>cheese", "feta>cheese"}
    assert "Nothing to review" in cli("review", "t").stdout


def test_review_goes_on_after_a_refused_verdict(cli):
    save(news())
    result = cli("review", "t", "--limit", 1, input="m\nnowhere\nr\n")
    assert "No topic is called 'nowhere'" in result.stderr
    assert load().path("biology") == ["biology"]


def test_buffered_edits_are_stored_on_interruption_but_not_onto_another_run(address):
    save(food(), address)
    with tg.open_store(address) as store:
        with pytest.raises(KeyboardInterrupt), store.edit("t").buffered() as editor:
            editor.remove("brie")
            editor.remove("tofu")
            raise KeyboardInterrupt
        assert len(store.load("t").edits) == 2
        with pytest.raises(tg.TaxographError, match="Someone else"), store.edit("t").buffered() as editor:
            store.save(kinds("x>y", "brie>y", "tofu>y"), name="t", replace=True)
            editor.remove("#0")
        assert links(store.load("t")) == {"x>y"}


def test_diff_compares_stored_taxonomies_and_files(cli):
    save(kinds("a>b", "c>b"))
    Path("new.tsv").write_text("a\tc\nc\tb\n")
    assert (
        cli("diff", "t", "new.tsv").stdout == "moved    a  (b -> c)\n0 added, 0 removed, 1 moved, 0 renamed\n"
    )
    assert json.loads(cli("diff", "t", "t", "--json").stdout) == {
        "added": [],
        "removed": [],
        "moved": [],
        "renamed": [],
    }


def test_show_draws_every_term_with_or_without_a_parent(cli):
    save(kinds("b>a", "c>a", "d>b", "d>c", "e>d", alone=["z"]))
    assert cli("show", "t").stdout.splitlines() == [
        "a", "├─ b", "│  └─ d", "│     └─ e", "└─ c", "   └─ d  (opened above)", "z",
    ]  # fmt: skip
    assert cli("show", "t", "b", "--depth", 2).stdout == "b\n└─ d  (+1 below)\n"


def test_show_gives_keys_sizes_and_terms_of_topics(cli):
    save(news())
    cli("edit", "t", "rename", "football", "soccer")
    assert "├─ soccer  [football]  3 docs  goal, striker, league" in cli("show", "t").stdout


def test_show_stays_short_on_huge_deep_and_diamond_stacked_taxonomies(cli):
    terms = tuple(Term(n, f"t{n}") for n in range(3000))
    shapes = {
        "wide": [Edge(n, 0) for n in range(1, 3000)],
        "deep": [Edge(n, n - 1) for n in range(1, 3000)],
        "diamonds": [Edge(n, (n // 2 - 1) * 2 + side) for n in range(2, 3000) for side in (0, 1)],
    }
    for name, edges in shapes.items():
        save(Taxonomy(terms=terms, edges=tuple(edges)), name=name)
        short, whole = cli("show", name), cli("show", name, "--all").stdout.splitlines()
        assert len(short.stdout.splitlines()) <= 2000
        assert "--all" in short.stderr
        assert 3000 <= len(whole) <= 6000
        assert max(map(len, whole)) < 120
