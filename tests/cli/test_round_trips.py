"""Files that go out and come back: nothing is lost or overwritten by surprise."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
import rdflib

import taxograph as tg
from taxograph.model import Edge, Related, Taxonomy, Term
from tests.edit.samples import edited, food, links, news

PRODUCTS = "id,name,parent_id,price,owner\nA1,Food,,,\nA2,Cheese,A1,4.50,Ann\nA3,Brie,A2,-6,Bob\n"
FOOD = "child,parent\nfruit,food\nvegetable,food\ntomato,fruit\ntomato,vegetable\ncarrot,vegetable\n"


def text(name):
    return Path(name).read_text("utf-8-sig")


def stored(name):
    with tg.open_store() as store:
        return store.load(name)


@pytest.mark.parametrize(
    "table",
    [
        PRODUCTS,
        PRODUCTS.replace(",", ";"),
        "child,parent,synonyms,shelf\ndairy,food,,1\ncheese,dairy,a | b,007\ncheese,food,a | b,007\n",
        "Level 1,Level 2,Level 3,budget\nFood,,,9\nFood,Cheese,Brie,4\nFood,Cheese,Feta,5\nDrink,Wine,,3\n",
        "path,budget\nFood > Cheese,2\nFood > Cheese > Brie,4\nDrink > Wine,3\n",
        "code,name,owner\n1,Boats,Ann\n1.1,Canoes,Ann\n1.2,Rafts,Bob\n2,Carts,Bob\n2.1,Barrows,\n",
        "level,name,owner\n0,Boats,Ann\n1,Canoes,Ann\n2,Dugouts,Bob\n0,Carts,Bob\n1,Barrows,\n",
    ],
)
def test_a_table_is_written_back_over_itself_as_it_was(cli, table):
    Path("t.csv").write_text(table, "utf-8")
    cli("import", "t.csv")
    cli("export", "t", "-o", "t.csv")
    assert Path("t.csv").read_text("utf-8") == table  # Without a byte-order mark, as it was.


def test_an_edited_table_keeps_its_columns(cli, address):
    Path("t.csv").write_text(PRODUCTS)
    cli("import", "t.csv", "--store", address)
    for edit in "add Dairy Food", "move Cheese Dairy", "rename Brie Meaux":
        cli("edit", "t", *edit.split(), "--store", address)
    cli("export", "t", "-o", "t.csv", "--store", address)
    assert text("t.csv").splitlines() == [
        "id,name,parent_id,price,owner,alt_names",
        "A1,Food,,,,",
        "A2,Cheese,A4,4.50,Ann,",
        "A3,Meaux,A2,-6,Bob,Brie",
        "A4,Dairy,A1,,,",
    ]
    cli("export", "t", "-o", "plain.csv", "--normalize", "--store", address)
    rows = {row["child"]: row for row in csv.DictReader(text("plain.csv").splitlines())}
    assert (rows["Cheese"]["parent"], rows["Cheese"]["price"]) == ("Dairy", "4.50")


def test_a_new_row_continues_the_numbering_past_removed_ones(cli):
    Path("t.csv").write_text("id,name,parent_id,owner\n001,Tools,,Ann\n002,Rakes,001,Bob\n003,Hoes,001,Cy\n")
    cli("import", "t.csv")
    cli("edit", "t", "remove", "Hoes")
    cli("edit", "t", "add", "Spades", "Tools")
    cli("export", "t", "-o", "out.csv")
    assert text("out.csv").splitlines()[-1] == "004,Spades,001,"
    assert "no room for the columns 'owner'" in cli("export", "t", "-o", "out.ttl").stderr


def test_codes_that_no_longer_give_the_hierarchy_get_a_column_of_parents(cli):
    Path("t.csv").write_text("code,name,owner\n1,Boats,Ann\n1.1,Canoes,Ann\n2,Carts,Bob\n2.1,Barrows,Cy\n")
    cli("import", "t.csv")
    cli("edit", "t", "move", "Canoes", "Carts")
    cli("edit", "t", "add", "Rafts", "Boats")
    assert "'Parent code'" in cli("export", "t", "-o", "t.csv").stderr
    assert text("t.csv").splitlines()[:3] == [
        "code,name,owner,Parent code",
        "1,Boats,Ann,",
        "1.1,Canoes,Ann,2",
    ]
    assert links(tg.read_taxonomy("t.csv")) == {"Canoes>Carts", "Barrows>Carts", "Rafts>Boats"}


def test_a_layout_that_cannot_hold_an_edit_gives_way_to_edges(cli):
    Path("t.csv").write_text("Level 1,Level 2,owner\nBoats,Canoes,Ann\nCarts,Barrows,Cy\n")
    cli("import", "t.csv")
    cli("edit", "t", "move", "Canoes", "Barrows")
    assert "--force" in cli("export", "t", "-o", "t.csv", code=1).stderr
    assert "each edge gets a row" in cli("export", "t", "-o", "out.csv").stderr
    back = tg.read_taxonomy("out.csv")
    assert links(back) == {"Canoes>Barrows", "Barrows>Carts"}
    assert back.find_term("Canoes").columns == (("owner", "Ann"),)


@pytest.mark.parametrize(
    "name, content, command",
    [
        ("t.csv", "Our products,,,,\n,,,,\n" + PRODUCTS, ["import"]),
        ("t.tsv", "brie\tcheese\tchecked\ncheese\tfood\tunsure\n", ["import", "--format", "edges"]),
        ("t.ttl", "# Draft\n<a:1> <http://www.w3.org/2004/02/skos/core#broader> <a:2> .", ["import"]),
        ("t.txt", "cheese\nblue cheese\n", ["hypernyms", "--method", "strings"]),
    ],
)
def test_a_source_that_would_lose_something_needs_force(cli, name, content, command):
    Path(name).write_text(content)
    cli(*command, name)
    assert "--force" in cli("export", "t", "-o", Path.cwd() / name, code=1).stderr
    assert text(name) == content
    cli("export", "t", "-o", name, "--force")
    assert text(name) != content


def test_other_sheets_are_spared_and_escapes_are_written(tmp_path):
    book = openpyxl.Workbook()
    book.create_sheet("Budget")
    book.save(tmp_path / "a.xlsx")
    taxonomy = Taxonomy(terms=(Term(0, "a_x000D_b"), Term(1, "c")), edges=(Edge(0, 1),))
    with pytest.raises(tg.InputError, match="'Budget'"):
        tg.export(taxonomy, tmp_path / "a.xlsx")
    tg.export(taxonomy, tmp_path / "a.xlsx", force=True)
    assert tg.read_taxonomy(tmp_path / "a.xlsx").pairs() == [("a_x000D_b", "c")]


@pytest.fixture
def corrected(cli):
    Path("food.csv").write_text(FOOD)
    cli("import", "food.csv")
    cli("edit", "food", "move", "tomato", "vegetable")
    cli("edit", "food", "remove", "carrot")


def test_what_the_file_changed_since_the_import_wins_and_the_rest_is_replayed(cli, corrected):
    cli("export", "food", "-o", "published.csv")
    Path("food.csv").write_text(FOOD.replace("tomato,vegetable\n", "pear,fruit\n"))
    said = cli("import", "food.csv", "--replace").stderr
    assert "overrules an earlier edit: Moved 'tomato'" in said and "Applied 1 of 2" in said
    expected = {"fruit>food", "vegetable>food", "tomato>fruit", "pear>fruit"}
    assert links(stored("food")) == expected
    assert "overrules" not in cli("import", "food.csv", "--replace").stderr
    assert links(stored("food")) == expected


@pytest.mark.parametrize("returned", ["out.tsv", "renamed.tsv"])
def test_what_the_file_changed_since_an_export_wins(cli, corrected, returned):
    cli("export", "food", "-o", "out.tsv")
    cli("edit", "food", "rename", "fruit", "fruits")
    Path(returned).write_text(text("out.tsv") + "carrot\tvegetable\n")
    said = cli("import", returned, "--name", "food", "--replace").stderr
    assert said.count("overrules") == 1 and "Removed 'carrot'" in said
    assert links(stored("food")) == {"fruits>food", "vegetable>food", "tomato>vegetable", "carrot>vegetable"}


def test_a_removed_term_stays_if_the_file_puts_something_under_it(cli, corrected):
    Path("food.csv").write_text(FOOD + "nantes,carrot\n")
    assert "'nantes' under 'carrot'" in cli("import", "food.csv", "--replace").stderr
    assert {"nantes>carrot", "tomato>vegetable"} <= links(stored("food"))
    assert "tomato>fruit" not in links(stored("food"))


def test_a_name_that_the_file_changed_wins(cli):
    concept = '<a:1> a <{0}Concept> ; <{0}prefLabel> "{1}"@en .'.format
    Path("t.ttl").write_text(concept("http://www.w3.org/2004/02/skos/core#", "old"))
    cli("import", "t.ttl")
    cli("edit", "t", "rename", "old", "ours")
    Path("t.ttl").write_text(concept("http://www.w3.org/2004/02/skos/core#", "theirs"))
    assert "'theirs' instead" in cli("import", "t.ttl", "--replace").stderr
    assert stored("t").terms[0].name == "theirs"


@pytest.mark.parametrize("excerpts", [True, False])
def test_source_text_is_masked_or_left_out_also_in_the_edit_log(tmp_path, excerpts):
    secret = "Parcel for jo@example.org, call +44 20 7946 0958"
    tree = replace(news(), documents=tuple(d._replace(excerpt=secret) for d in news().documents))
    kinds = replace(food(), edges=tuple(edge._replace(evidence=(secret,)) for edge in food().edges))
    for taxonomy in edited(tree, "remove", node="chess"), edited(kinds, "remove", node="fruit"):
        assert secret in json.dumps(taxonomy.edits)
        for name in "a.html", "a.json":
            tg.export(taxonomy, tmp_path / name, excerpts=excerpts)
            written = text(tmp_path / name)
            assert "jo@example" not in written and "7946 0958" not in written
        assert ("Parcel for [e-mail], call [phone]" in written) == ("Parcel" in written) == excerpts
        assert not tg.undo(tg.read_taxonomy(tmp_path / "a.json")).edits


def test_explain_shows_related_terms_mappings_notations_notes_and_successors(cli, address):
    Path("t.ttl").write_text("""@prefix : <http://www.w3.org/2004/02/skos/core#> .
        <a:1> :prefLabel "brie"@en ; :broader <a:2> ; :related <a:3> ; :notation "B1" ; :exactMatch <b:9> ;
            :scopeNote "Soft"@en . <a:3> :prefLabel "wine"@en ; :broader <a:2> .
        <a:2> :prefLabel "food"@en .""")
    cli("import", "t.ttl", "--store", address)
    lines = cli("explain", "t", "brie", "--store", address).stdout.splitlines()
    assert {"Notation: B1", "Scope note (en): Soft", "Related: wine", "Exact match: b:9"} <= set(lines)
    assert json.loads(cli("explain", "t", "wine", "--json", "--store", address).stdout)["related"] == ["brie"]
    cli("edit", "t", "merge", "brie", "wine", "--store", address)
    assert "deprecated, and replaced by wine" in cli("explain", "t", "a:1", "--store", address).stdout


THESAURUS = """@prefix : <http://www.w3.org/2004/02/skos/core#> .
<a:1> a :Concept ; :prefLabel "brie"@en, "Brie"@de ; :broader <a:2> ; :related <a:3> ; :scopeNote "Soft"@en ;
    :hiddenLabel "bree"@en ; :notation "B1" ; <a:price> 4 .
<a:2> a :Concept ; :prefLabel "food"@en . <a:3> a :Concept ; :prefLabel "wine"@en ; :broader <a:2> .
<a:4> a :Concept ; :prefLabel "tofu"@en ; :broader <a:2> . <a:menu> a :Collection ; :member <a:1> ."""


@pytest.mark.parametrize("sheet", ["out.csv", "out.tsv", "out.txt"])
def test_a_thesaurus_that_is_changed_in_a_plainer_format_loses_nothing_else(cli, address, sheet):
    Path("t.ttl").write_text(THESAURUS)
    cli("import", "t.ttl", "--store", address)
    cli("export", "t", "-o", sheet, "--store", address)
    Path(sheet).write_text("".join(line for line in text(sheet).splitlines(True) if "tofu" not in line))
    cli("import", sheet, "--name", "t", "--replace", "--store", address)
    cli("export", "t", "-o", "back.ttl", "--store", address)
    before, after = (set(rdflib.Graph().parse(name)) for name in ("t.ttl", "back.ttl"))
    tofu, food = rdflib.URIRef("a:4"), rdflib.URIRef("a:2")
    assert before - after == {(tofu, rdflib.SKOS.broader, food)}
    assert {row[1] for row in after - before} == {rdflib.OWL.deprecated, rdflib.DCTERMS.isReplacedBy}


def test_a_table_that_returns_as_skos_keeps_its_columns(cli):
    Path("t.csv").write_text(PRODUCTS)
    cli("import", "t.csv")
    cli("export", "t", "-o", "t.ttl")
    cli("import", "t.ttl", "--replace")
    cli("export", "t", "-o", "out.csv")
    assert sorted(text("out.csv").splitlines()) == sorted(PRODUCTS.splitlines())


def test_an_earlier_source_overrules_an_edit_only_where_it_has_changed(cli):
    Path("t.ttl").write_text(THESAURUS)
    cli("import", "t.ttl")
    for edit in "rename food fare", "move tofu wine", "remove brie":
        cli("edit", "t", *edit.split())
    cli("export", "t", "-o", "t.xlsx")
    cli("import", "t.xlsx", "--replace")
    assert "--force" in cli("export", "t", "-o", "t.ttl", code=1).stderr
    assert "overrules" not in cli("import", "t.ttl", "--replace").stderr
    assert links(stored("t")) == {"tofu>wine", "wine>fare"}
    cli("import", "t.xlsx", "--replace")
    Path("t.ttl").write_text(THESAURUS.replace('"tofu"@en ; :broader <a:2>', '"tofu"@en'))
    assert "puts 'tofu' at the top" in cli("import", "t.ttl", "--replace").stderr


def test_a_code_or_another_label_names_a_term(cli, address):
    Path("t.csv").write_text(
        "code,name,name (fr)\n1,Boats,Bateaux\n1.1,Other,x\n2,Carts,Chars\n2.1,Other,y\n"
    )
    cli("import", "t.csv", "--store", address)
    said = cli("explain", "t", "Other", "--store", address, code=1).stderr
    assert "'1.1' (under 'Boats'), '2.1' (under 'Carts')" in said
    cli("edit", "t", "move", "2.1", "1.1", "--store", address)
    assert cli("show", "t", "1.1", "--store", address).stdout.split()[::2] == ["Other", "Other"]
    for name in "1.1", "bateaux":
        assert "Other" in cli("query", "children", "--param", f"term={name}", "--store", address).stdout
    cli("edit", "t", "rename", "bateaux", "Navires", "--language", "FR", "--store", address)
    assert (
        "Name (fr): Navires\nAlso called (fr): Bateaux" in cli("explain", "t", "1", "--store", address).stdout
    )


def test_one_name_can_be_in_two_branches_also_after_a_new_import(cli):
    Path("t.csv").write_text(FOOD)
    cli("import", "t.csv")
    cli("edit", "t", "add", "Other", "fruit")
    cli("edit", "t", "add", "Other", "vegetable", "--new")
    assert "already there" in cli("edit", "t", "add", "Other", "fruit", "--new", code=1).stderr
    cli("import", "t.csv", "--replace")
    assert [len(stored("t").parents[t.id]) for t in stored("t").terms if t.name == "Other"] == [1, 1]


def test_a_merge_fills_empty_cells_and_names_those_that_it_cannot_keep(cli):
    Path("t.csv").write_text(PRODUCTS.replace("Ann", ""))
    cli("import", "t.csv")
    assert cli("edit", "t", "merge", "Brie", "Cheese").stdout.endswith("not taken over: price '-6'\n")
    assert dict(stored("t").find_term("Cheese").columns) == {"id": "A2", "price": "4.50", "owner": "Bob"}


def test_check_finds_a_related_ancestor_and_a_name_that_is_anothers_alternative():
    start = edited(food(), "names", node="brie", names=["Tofu"])
    related = (Related(start.find_term("food").id, start.find_term("cox").id), Related(0, 2))
    found = [f[:2] for f in tg.check(replace(start, related=related)) if f.kind != "orphan"]
    assert found == [("related ancestor", ("cox", "food")), ("ambiguous label", ("tofu",))]


def test_an_export_does_not_overwrite_the_corpus(cli, encoder):
    Path("foods.txt").write_text("cheese\ngoat cheese\nwine\n")
    Path("notes.csv").write_text(notes := "text\nGoat cheese is a cheese.\nWe drank wine.\n")
    cli("hypernyms", "foods.txt", "--corpus", "notes.csv", "--language", "en")
    assert "--force" in cli("export", "foods", "-o", "notes.csv", code=1).stderr
    assert text("notes.csv") == notes
