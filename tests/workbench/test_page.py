"""What the page does alike in an export and in the workbench, in headless Chromium."""

from dataclasses import replace

import pytest

from taxograph.model import Edge, Label, Taxonomy, Term
from taxograph.model.rows import Match, Note, Related
from tests.edit.samples import edited, food, kinds, links, news
from tests.workbench.pages import answer, click, find, highlighted, press, reply, row, rows, settled, title


def changed_term(taxonomy, name, **fields):
    return replace(
        taxonomy, terms=tuple(t._replace(**fields) if t.name == name else t for t in taxonomy.terms)
    )


def test_the_tree_shows_a_term_under_each_parent_and_addresses_remember_which(show):
    page = show(kinds("b>a", "c>a", "d>b", "d>c", alone=["z"]))
    assert rows(page) == ["a", "b", "c"]
    assert page.text_content(".row.group") == "No parent or children1"
    page.dblclick(row("b"))
    page.wait_for_selector(row("d"))
    assert highlighted(page) == ["b"]
    press(page, "ArrowDown", "ArrowDown", "Enter", "ArrowRight")
    assert rows(page) == ["a", "b", "d", "c", "d"]
    assert page.locator(".card a").all_text_contents() == ["c", "b"]
    assert page.title() == "d · t"
    address = page.evaluate("location.hash")
    find(page, "z")
    visited = []
    for step in page.go_back, page.go_back, page.go_forward:
        before = page.title()
        step()
        page.wait_for_selector(f"#panel h2:not(:text-is('{before[0]}'))")
        visited.append(title(page))
    assert visited == ["d", "c", "d"]
    assert rows(show.visit(address)) == ["a", "b", "c", "d"]
    assert "no term has that name" in show.visit("#gone?id=2").text_content("#banner")


def test_search_ignores_spelling_details_and_never_turns_letters_into_verdicts(show):
    names = ["e-mail", "Łódź", "Ørsted’s law", "Andromeda", "machine learning"]
    page = show(changed_term(kinds(*(f"{name}>all>0.5" for name in names)), "Andromeda", alt_names=("M31",)))
    for query, name in zip(["email", "lodz", "orsted's", "m31", "machine-learning"], names, strict=True):
        page.fill("#search", query)
        assert [text.partition(" under ")[0] for text in rows(page)] == [name]
    press(page, "ArrowDown")
    page.click(".card a")
    page.wait_for_selector("[role=tree] .row[title=all][aria-selected=true]")
    find(page, "lodz")
    find(page, "absent")
    page.keyboard.type("ram")
    assert settled(page).input_value("#search") == "absentram"
    assert page.is_disabled("#undo")


def test_keys_act_once_and_on_the_highlighted_link(show):
    page = show(food())
    click(page, "#tab-review")
    assert rows(page)[:3] == ["tofu under cheese", "cheddar under fruit", "cox under apple"]
    press(page, "r", "Escape", "u")
    assert "Undid: Rejected 'tofu'" in page.text_content("#toast").replace("“", "'").replace("”", "'")
    assert (highlighted(page), title(page)) == (["tofu under cheese"], "tofu")
    for _ in range(4):
        page.keyboard.down("r")
        settled(page)
    page.keyboard.up("r")
    press(page, "1", "ArrowUp")
    assert (highlighted(page), title(page)) == (["cox under apple"], "cox")
    page.get_by_role("button", name="Accept", exact=True).dblclick(delay=150)
    assert settled(page).text_content("#progress") == "2 of 6 links accepted"
    press(page, "a", "Control+z", "ArrowDown")
    click(page, "#tab-tree")
    click(page, "#tab-review")
    assert highlighted(page) == ["brie under cheese"]
    page.reload()
    assert settled(page).text_content("#tab-review") == "Review4"
    result = show.result()
    assert links(result) == links(food()) - {"tofu>cheese", "cheddar>fruit"} | {"cheddar>cheese"}
    assert {result.term[e.child].name for e in result.edges if e.status == "accepted"} == {"cheddar", "cox"}


def test_a_taken_name_is_refused_with_an_offer_to_merge(show):
    page = show(food(), "#cheddar")
    answer(page, "n", " BRIE ")
    assert "already called" in page.text_content("#refusal")
    click(page, "Merge into “brie”")
    assert (title(page), page.text_content("aside .chips")) == ("brie", "cheddar")
    result = show.result()
    assert result.find_term("brie").alt_names == ("cheddar",)
    assert links(result) == links(food()) - {"cheddar>fruit"} | {"brie>fruit"}


def test_moves_by_dragging_and_of_several_terms_never_offer_a_cycle(show):
    page = show(
        kinds("b>a>0.5", "c>b>0.5", "x>a>0.4", "y>a>0.3", alone=["top"], runners_up=["b>c>0.1"]), "#b"
    )
    assert "would close a cycle" in page.text_content(".choice")
    assert not page.get_by_role("button", name="Move here").count()
    answer(page, "m", "c")
    assert not page.locator("#options [role=option]").count()
    press(page, "Escape")
    click(page, row("x"))
    click(page, row("y"), modifiers=["Shift"])
    assert title(page) == "2 terms selected"
    page.drag_and_drop(row("y"), row("b"))
    press(page, "u")
    assert rows(page)[-2:] == ["x", "y"]
    page.drag_and_drop(row("x"), row("b"))
    click(page, "#tab-unplaced")
    assert rows(page) == ["a at the top", "top at the top"]
    press(page, "ArrowDown")
    click(page, "Confirm as top")
    assert rows(page) == ["a at the top"]
    result = show.result()
    assert links(result) == {"b>a", "c>b", "x>b", "y>a"}
    assert result.find_term("top").status == "accepted"


def test_siblings_are_accepted_together_but_for_those_unticked(show):
    page = show(kinds("a>p>0.9", "b>p>0.8", "c>p>0.1", "p>q>0.5"), "#a")
    press(page, "s")
    page.uncheck(".check:has-text('c') input")
    click(page, "#ask .primary")
    result = show.result()
    assert {result.term[e.child].name for e in result.edges if e.status == "accepted"} == {"a", "b"}


def test_the_panel_shows_all_that_is_known_of_a_term_and_its_links(show):
    start = edited(food(), "reject", node="cheddar", parent="fruit")
    start = edited(start, "accept", node="cheddar", parent="cheese")
    said = {"source": "llm", "model": "small-1", "evidence": ("cheeses such as cheddar",)}
    start = changed_term(
        replace(
            start,
            edges=tuple(edge._replace(**said) for edge in start.edges),
            related=(Related(start.find_term("apple").id, start.find_term("cheddar").id),),
        ),
        "cheddar",
        definition="A hard cheese.",
        labels=(Label("pref", "ru", "чеддер"),),
        notations=("641.3",),
        notes=(Note("scopeNote", "en", "Not the village"),),
        mappings=(Match("exactMatch", "https://example.org/q1"), Match("closeMatch", "javascript:alert(1)")),
        invented=True,
        source="namer",
    )
    page = show(start, "#cheddar")
    shown = page.text_content("#panel")
    for text in (
        *("cheese", "0.15", "cheeses such as cheddar", "Source: llm (small-1)", "Rejected parentsfruit"),
        *("A hard cheese.", "ruчеддер", "641.3", "Scope noteNot the village", "Relatedapple", "invented"),
        *("Exact matchhttps://example.org/q1", "Source of the namenamer"),
    ):
        assert text in shown
    assert page.locator("dd a").all_text_contents() == ["https://example.org/q1"]


def test_topics_have_sized_tiles_that_zoom_and_documents_from_below(show):
    page = show(news())
    sport, cooking = (page.locator(f".tile[href='#{key}']").bounding_box() for key in ("sport", "cooking"))
    assert sport["width"] * sport["height"] / (cooking["width"] * cooking["height"]) == pytest.approx(
        3.5, 0.05
    )
    assert page.text_content(".tile[href='#sport']") == "sport7"
    page.click(".tile[href='#sport']", position={"x": 20, "y": 10})
    page.wait_for_selector("h2:text-is('sport')")
    assert page.locator(".tile b").all_text_contents() == ["football", "chess", "tennis"]
    assert page.locator("blockquote").count() == 7
    page.fill("#search", "pawn")
    assert rows(page) == ["chess under sport · matches pawn"]
    press(page, "Enter")
    answer(page, "m", "science")
    answer(page, "n", "Physics")
    assert "Merge into" in page.text_content("#refusal")
    reply(page, "Games")
    click(page, row("tennis"))
    press(page, "r")
    shown = dict(zip(rows(page), page.locator(".size").all_text_contents(), strict=True))
    assert shown == {topic.name: str(topic.size) for topic in show.result().topics if topic.parent}
    assert (shown["sport"], shown["science"], shown["Games"]) == ("3", "7", "2")


def test_names_and_documents_stay_text(show):
    markup = "</script><!--<script><img src=x onerror=alert(1)>{{scripts}} &amp; \\u003c"
    start = news()
    tree = replace(
        start,
        terms=tuple(term._replace(name=markup) for term in start.terms),
        topics=tuple(topic._replace(name=markup, description=markup) for topic in start.topics),
        documents=tuple(document._replace(excerpt=markup) for document in start.documents),
    )
    page = show(tree, "#chess")
    for place in "h2", ".row .name", ".chips span", "blockquote", ".tile", ".definition", ".card a":
        assert markup in page.locator(place).first.text_content()
    assert not page.locator("img").count()


def test_a_large_and_deep_taxonomy_draws_only_what_is_in_view(show):
    diamonds = [Edge(n, (n // 2 - 1) * 2 + side) for n in range(2, 80) for side in (0, 1)]
    wide = [Edge(n, 79, 0.5, evidence=(f"reason {n}",)) for n in range(80, 3000)]
    page = show(
        Taxonomy(terms=tuple(Term(n, f"t{n}") for n in range(3000)), edges=(*diamonds, *wide)), "#t999"
    )
    assert "reason 999" in page.text_content(".card")
    press(page, "a")
    assert highlighted(page) == ["t999"]
    assert page.locator("*").count() < 600
    page = show.visit("#t30")
    lefts = [page.locator(f"{row(f't{n}')} .name").first.bounding_box()["x"] for n in range(14, 32, 2)]
    assert lefts == sorted(set(lefts))


def test_it_remembers_the_theme_and_fits_narrow_and_short_windows(show):
    page = show(news(), "#chess")
    page.emulate_media(color_scheme="dark")
    background = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(background) == "rgb(21, 24, 30)"
    click(page, "#theme")
    page.reload()
    assert settled(page).evaluate(background) == "rgb(255, 255, 255)"
    press(page, "a")
    for width, height in (340, 640), (640, 340):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("#list").bounding_box()["height"] > 120
