"""The exported page and the file that it saves, in headless Chromium."""

import json
import random

import pytest

from taxograph.errors import TaxographWarning
from taxograph.model import Edge, Taxonomy, Term
from taxograph.model.search import search_key
from tests.edit.samples import food, links, news, random_kinds, random_tree
from tests.workbench.pages import answer, click, find, press, rows, settled, title


def test_the_store_follows_the_page_through_an_undo(export):
    page = export(food(), "#cheddar")
    press(page, "1")
    answer(page, "n", "Cheddar")
    assert page.text_content("#save") == "Save 2 edits"
    assert "Cheddar>cheese" in links(export.result())
    assert [entry.action for entry in export.store.edit("t").log()] == ["move", "rename"]
    assert page.text_content("#save") == "Saved"
    assert page.text_content("#banner code") == "taxograph edit t apply t-review.json"
    page.reload()
    press(settled(page), "u", "u")
    result = export.result()
    assert links(result) == links(food())
    assert {edge.status for edge in (*result.edges, *result.candidates)} == {"proposed"}


def test_one_clash_leaves_the_other_verdicts_to_be_applied(export):
    page = export(food(), "#cheddar")
    press(page, "1")
    find(page, "tofu")
    press(page, "1")
    export.store.edit("t").remove("tofu")
    with pytest.warns(TaxographWarning, match="tofu"):
        assert "cheddar>cheese" in links(export.result())


def test_a_merge_that_was_applied_and_then_undone_in_the_page_says_how_to_undo_it(export):
    page = export(food(), "#cheddar")
    answer(page, "g", "brie")
    export.result()
    assert "now also under 'fruit'" in export.store.edit("t").log()[0].summary
    press(page, "u")
    file = export.saved_file()
    with pytest.warns(TaxographWarning, match="taxograph edit NAME undo"):
        export.store.edit("t").apply(file)
    export.store.edit("t").undo(2)
    export.store.edit("t").apply(file)
    assert links(export.store.load("t")) == links(food())


def test_two_tabs_of_one_file_share_their_verdicts(export):
    first = export(food(), "#cheddar")
    second = first.context.new_page()
    second.goto(export.url + "#brie")
    press(settled(second), "a")
    first.wait_for_selector("#save")
    press(first, "a")
    assert first.text_content("#save") == "Save 2 edits"


def test_a_verdict_on_one_of_two_namesakes_reaches_that_one(export):
    names = ["tv", "radio", "parts", "parts"]
    twins = Taxonomy(terms=tuple(Term(*each) for each in enumerate(names)), edges=(Edge(2, 0), Edge(3, 1)))
    press(export(twins, "#radio"), "ArrowRight", "r")
    assert links(export.result()) == {"parts>tv"}


def test_the_edges_shown_against_a_gold_agree_with_its_figures(page, cli, tmp_path):
    (tmp_path / "found.tsv").write_text("Brie\tcheese\ncheese\tfood\nfood\tBrie\ntofu\tcheese\n")
    (tmp_path / "gold.tsv").write_text("brie\tCheese\nCheese\tfood\ntofu\tfood\nsalt\tfood\nnut\tseed\n")
    cli("import", "found.tsv")
    cli("export", "found", "-o", "tree.html", "--gold", "gold.tsv")
    page.goto((tmp_path / "tree.html").as_uri())
    assert "0.500Precision0.400Recall0.444F1" in settled(page).text_content("#panel")
    listed = {}
    for mark in "right", "wrong", "missed":
        click(page, f"#tab-{mark}")
        listed[mark] = rows(page)
    assert listed == {
        "right": ["Brie under cheese", "cheese under food"],
        "wrong": ["food under Brie", "tofu under cheese"],
        "missed": ["nut under seed", "salt under food", "tofu under food"],
    }
    press(page, "ArrowDown", "r", "a")
    assert title(page) == "salt"
    press(page, "ArrowDown", "r")
    assert title(page) == "tofu"
    assert page.is_disabled("#undo")


RANDOM_VERDICTS = """async (draws) => {
  const { source } = (await import("state.js")).state;
  const allRows = async () => {
    const list = async (name, parent) => (await source.rows(name, { parent, offset: 0, limit: 999 })).rows;
    const rows = [...(await list("children", "")), ...(await list("isolated"))];
    for (const row of rows) rows.push(...(await list("children", row.id)));
    return rows;
  };
  for (const [action, first, second] of draws) {
    const rows = await allRows();
    const [row, other] = [rows[first % rows.length], rows[second % rows.length]];
    const [node, parent] = [row.id, row.parent || null];
    const fields = {
      accept: { parent }, reject: { parent }, move: { parent: other.id, old_parent: parent },
      rename: { name: `n${second}` }, merge: { into: other.id },
    };
    if (action === "reject" && !parent) continue;
    const edits = [{ action, node, ...fields[action] }];
    await (action === "undo" ? source.undo() : source.edit(edits)).catch(() => {});
  }
  await (await import("view.js")).refresh();
  return (await allRows()).filter((row) => row.parent).map((row) => [row.name, row.parentName]);
}"""


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("make", [random_kinds, random_tree])
def test_any_verdicts_give_the_pages_links_when_saved_and_applied_in_rounds(export, make, seed):
    rng = random.Random(seed)
    page = export(make(rng))
    actions = ["accept", "reject", "move", "move", "rename", "undo", "undo"]
    for offered in actions, actions, [*actions, "merge"]:
        draws = [[rng.choice(offered), rng.randrange(999), rng.randrange(999)] for _ in range(20)]
        shown = page.evaluate(RANDOM_VERDICTS, draws)
        result = export.result()
        root = result.topic["root"].name if result.topics else None
        assert {pair for pair in result.pairs() if pair[1] != root} == set(map(tuple, shown))


def test_the_page_compares_names_as_the_store_does(export):
    names = ["E-mail", "Łódź", "Ørsted’s", "C++", "C#", "STRASSE ß", "ΟΔΟΣ", "नेपाली", "ｶﾞ", "İz", "a_b/c (d)"]
    keys = export(news()).evaluate("async (names) => names.map((await import('search.js')).searchKey)", names)
    assert keys == [search_key(name) for name in names]
    assert keys[:5] == ["email", "lodz", "orsteds", "c++", "c#"]


def test_the_saved_file_states_the_wanted_result(export):
    page = export(news(), "#chess")
    answer(page, "m", "cooking")
    answer(page, "m", "science")
    (statement,) = json.loads(export.saved_file().read_text())["nodes"]
    states = {link["parent"]: link["state"] for link in statement["links"]}
    assert (statement["node"], states) == (
        "chess",
        {"sport": "rejected", "cooking": "rejected", "science": "accepted"},
    )
