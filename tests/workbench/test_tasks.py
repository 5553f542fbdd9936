"""Whole tasks in the workbench, in headless Chromium, on a file and on Neo4j."""

import json
from dataclasses import replace

import pytest

import taxograph as tg
from taxograph.model import text_digest
from taxograph.model.rows import TaggedDocument
from tests.edit.samples import food, links
from tests.workbench.pages import answer, click, find, press, reply, row, rows, serving, settled, title


@pytest.fixture
def server(address):
    with serving(address) as running:
        yield running


def opened(page, server, name, address=""):
    page.goto(f"{server.url}?name={name}{address}")
    return settled(page)


def test_a_taxonomy_is_finished_exported_and_undone(page, server, store):
    store.save(food(), "food")
    page.goto(server.url)
    page.click("a.card:has-text('food')")
    click(settled(page), "Review links")
    press(page, "2", "1", "1", "a")
    find(page, "cheese")
    answer(page, "+", "Gouda\nEdam")
    assert rows(page)[1:6] == ["cheese", "brie", "cheddar", "Edam", "Gouda"]
    answer(page, "+", "salt")
    assert "already called 'salt'" in page.text_content("#refusal")
    press(page, "Escape")
    click(page, "Add a definition")
    reply(page, "Made from curd.", "Control+Enter")
    click(page, "Add a name")
    reply(page, "fromage\nqueso", "Control+Enter")
    page.drag_and_drop(row("tofu"), row("fruit"))
    click(settled(page), "Add a parent")
    reply(page, "salt")
    click(page, row("Edam"))
    answer(page, "g", "gouda")
    find(page, "apple")
    press(page, "Delete")
    click(page, "#ask .primary")
    assert title(page) == "fruit"

    result = store.load("food")
    assert links(result) == {
        *("cheese>food", "brie>cheese", "cheddar>cheese", "Gouda>cheese"),
        *("fruit>food", "cox>fruit", "tofu>fruit", "tofu>salt"),
    }
    cheese = result.find_term("cheese")
    assert (cheese.definition, cheese.alt_names) == ("Made from curd.", ("fromage", "queso"))
    click(page, "#export")
    page.select_option("#format", "tsv")
    with page.expect_download() as download:
        click(page, "Download")
    assert download.value.suggested_filename == "food-taxonomy.tsv"
    assert set(download.value.path().read_text().replace("\t", ">").splitlines()) == links(result)

    page.reload()
    press(settled(page), *"u" * 10)
    assert page.is_disabled("#undo")
    assert links(store.load("food")) == links(food())


def test_tabs_and_scripts_never_overwrite_each_other_silently(page, server, store):
    store.save(food(), "food")
    other = opened(page.context.new_page(), server, "food", "#brie")
    press(opened(page, server, "food", "#brie"), "n")
    answer(other, "n", "Brie de Meaux")
    reply(page, "Brie de Melun")
    assert "not saved" in page.text_content("#refusal")
    assert title(page) == "Brie de Meaux"
    assert store.load("food").find_term("Brie de Meaux")
    press(page, "Escape")

    click(page, "Edit names")
    store.edit("food").set_names("Brie de Meaux", ["theirs"])
    reply(page, "brie\nmine", "Control+Enter")
    assert page.input_value("#answer") == "mine\ntheirs"
    press(page, "Control+Enter")
    click(page, "Add a definition")
    store.edit("food").define("Brie de Meaux", "A soft cheese.")
    reply(page, "Runny.", "Control+Enter")
    assert "A soft cheese." in page.text_content("#refusal")
    assert store.load("food").find_term("Brie de Meaux").alt_names == ("mine", "theirs")
    press(page, "Escape")

    store.edit("food").move("Brie de Meaux", "food")
    page.wait_for_selector(".card a:text-is('food')")
    assert "changed elsewhere" in page.text_content("#toast")

    server.close()
    press(page, "r")
    assert "not saved" in page.text_content("#banner")
    click(page, row("cheese"))
    assert (title(page), page.locator("#panel button").count()) == ("cheese", 0)
    assert "Brie de Meaux>food" in links(store.load("food"))


def test_a_term_shows_where_it_is_mentioned(page, server, store):
    text = "A long story. " * 30 + "Then the brie ran out."
    tagged = TaggedDocument("1", text_digest(text), (food().find_term("brie").id,), (2,))
    store.save(replace(food(), mentions=(tagged,)), "food")
    server.session.add_corpus("food", [text])
    quote = opened(page, server, "food", "#brie").text_content("blockquote")
    assert quote.startswith("…") and quote.endswith("Then the brie ran out.1 · 2 mentions")


def upload(page, server, file):
    page.goto(server.url)
    page.wait_for_selector("#theme")
    page.set_input_files("#file", file)
    page.wait_for_selector("#form")


def create(page):
    page.click("#form .primary")
    page.wait_for_selector("#explorer", timeout=120_000)
    return settled(page)


def test_a_newcomer_turns_a_spreadsheet_of_terms_into_a_taxonomy(page, tmp_path, encoder):
    names = ["juice", "apple juice", "orange juice", "tea", "green tea", "black tea"]
    lines = [
        "Our range",
        "",
        "Code;Shelf;Product",
        *(f"{n};aisle {n};{name}" for n, name in enumerate(names)),
    ]
    (file := tmp_path / "drinks.csv").write_text("\n".join(lines))
    with serving(tmp_path / "store.db") as server:
        upload(page, server, file)
        page.click("td:text-is('tea')")
        page.fill("[name=root]", "drink")
        assert create(page).title() == "drinks"
    with tg.open_store(tmp_path / "store.db") as store:
        assert {"apple juice>juice", "green tea>tea"} <= links(store.load("drinks"))


def tickets(*subjects):
    openings = ["Hello, my", "Sadly my", "Help, the", "I think that our", "Why is it that my", "Again the"]
    endings = ["today", "this morning", "in Paris", "since Monday", "and I need help", "once more"]
    return [f"{start} {subject} {end}" for subject in subjects for start in openings for end in endings]


def test_uploaded_documents_become_topics_to_read_correct_and_update(page, server, store, tmp_path, encoder):
    texts = tickets("card was declined", "card was stolen", "flight is delayed", "luggage is lost")
    lines = ["Ticket ID\tMessage", *(f"T{n}\t{text}" for n, text in enumerate(texts))]
    (file := tmp_path / "tickets.tsv").write_text("\n".join(lines))
    upload(page, server, file)
    create(page)
    tree = store.load("tickets")
    leaf, other, *_ = sorted((t for t in tree.topics if t.key not in tree.subtopics), key=lambda t: -t.size)
    click(opened(page, server, "tickets", f"#{leaf.key}"), "More documents")
    names = page.locator("cite").all_text_contents()
    assert page.locator("blockquote p").all_text_contents() == [texts[int(name[1:])] for name in names]
    assert len(names) == min(20, leaf.size)

    def home():
        return next(each.topic for each in store.load("tickets").documents if each.name == names[0])

    page.drag_and_drop("blockquote >> nth=0", row(other.name))
    settled(page)
    assert home() == other.key
    assert page.locator("cite").count() == min(20, leaf.size - 1)
    press(page, "u")
    assert home() == leaf.key

    server.session.texts.clear()  # As after a restart.
    page.reload()
    click(settled(page), "Split")
    page.set_input_files("#file", file)
    click(page, "Attach")
    assert page.text_content("#toast") == f"Found {len(texts)} documents of this tree"
    page.fill("#search", "T107")
    press(page, "ArrowDown")
    assert page.locator("blockquote p").all_text_contents() == [texts[107]]
    click(page, "#export")
    page.select_option("#format", "documents.csv")
    with page.expect_download() as download:
        click(page, "Download")
    table = download.value.path().read_text("utf-8-sig").splitlines()
    assert (table[0].split(",")[:3], len(table)) == (["Ticket ID", "Message", "topic_1"], len(lines))

    click(opened(page, server, "tickets", f"#{leaf.key}"), "Split")
    reply(page, "2")
    assert len(store.load("tickets").subtopics[leaf.key]) == 2

    new = store.edit("tickets").update(tickets("bread dough will not rise", "guitar needs new strings")).new
    page.wait_for_selector("#toast:has-text('changed elsewhere')")
    click(page, "#tab-review")
    assert new and page.locator(".row:has(.new)").count() == len(new)
    assert page.locator(".row").first.locator(".new").count()


def test_a_file_that_cannot_be_used_is_explained(page, tmp_path):
    (file := tmp_path / "odd.json").write_text(json.dumps(17))
    with serving(tmp_path / "store.db") as server:
        upload(page, server, file)
        page.click("#form .primary")
        assert page.text_content("#status .bad").startswith("odd.json")
        assert page.is_enabled("#form .primary")
