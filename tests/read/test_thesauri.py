"""Thesauri as tables and as tagged listings."""

import pytest

import taxograph as tg
from taxograph.errors import TaxographWarning
from taxograph.model import Cell, Match, Note

LISTINGS = {
    "indented": "Craft\n  NT Skiffs\n  NT Rafts\nSkiffs\n  SN Small and open\n  UF Dinghies\n  BT Craft\n"
    "  RT Rafts\n",
    "carried on": "Craft\n\tNT:\tSkiffs\n\t\tRafts\n\nDinghies\n\tUSE:\tSkiffs\n\nSkiffs\n\tSN:\tSmall\n"
    "\t\tand open\n\tRT:\tRafts\n\tTT:\tCraft\n",
    "flush": "Craft\nNT skiffs; Rafts\nDinghies USE Skiffs\nSkiffs\nSN Small and open\nRT Rafts\n",
}
TABLES = {
    "tags": "Term,BT,RT,UF,SN\nCraft,,,,\nSkiffs,Craft,Rafts,Dinghies,Small and open\nRafts,Craft,Skiffs,,\n",
    "words": "Preferred term,Broader terms,Narrower terms,Related terms,Used for,Scope note\n"
    "Craft,,Skiffs | Rafts,,,\nSkiffs,Craft,,Rafts,Dinghies,Small and open\nRafts,Craft,,Skiffs,,\n",
    "ids": "id,name,parent_id,related,altLabel,skos:scopeNote\n1,Craft,,,,\n"
    "2,Skiffs,1,3,Dinghies,Small and open\n3,Rafts,1,2,,\n",
}
POINTERS = (
    "Term,USE,BT,NT,RT,SN\nCraft,,,Rafts,,\nDinghies,Skiffs,,,,\nSkiffs,,Craft,,Rafts,Small and open\nRafts\n"
)


def check(taxonomy):
    skiffs = taxonomy.find_term("Skiffs")
    assert len(taxonomy.terms) == 3
    assert sorted(taxonomy.pairs()) == [("Rafts", "Craft"), ("Skiffs", "Craft")]
    assert (skiffs.alt_names, skiffs.notes) == (("Dinghies",), (Note("scopeNote", "en", "Small and open"),))
    assert [{taxonomy.term[id].name for id in pair} for pair in taxonomy.related] == [{"Skiffs", "Rafts"}]


@pytest.mark.parametrize("style", LISTINGS)
def test_a_tagged_listing(read, style):
    check(read("thesaurus.txt", LISTINGS[style]))


def test_numbered_tags_nest_and_unknown_ones_are_kept(read):
    taxonomy = read(
        "t.txt", "Boats\n  MT 48 transport\n  BT1 Craft\n    BT2 Things\n  NT1 Skiffs\n    NT2 Punts\n"
    )
    pairs = {("Boats", "Craft"), ("Craft", "Things"), ("Skiffs", "Boats"), ("Punts", "Skiffs")}
    assert set(taxonomy.pairs()) == pairs
    assert taxonomy.find_term("Boats").columns == (Cell("MT", "48 transport"),)


def test_an_outline_with_a_name_like_a_tag_is_an_outline(read):
    taxonomy = read("t.txt", "Systems\n  Windows\n    NT 4.0\n    XP\n  Linux\n")
    assert ("NT 4.0", "Windows") in taxonomy.pairs()


@pytest.mark.parametrize("style", TABLES)
def test_thesaurus_columns_are_read_and_written_back(read, tmp_path, style):
    check(taxonomy := read("thesaurus.csv", TABLES[style]))
    tg.export(taxonomy, copy := tmp_path / "copy.csv")
    assert copy.read_text("utf-8-sig") == TABLES[style]
    tg.export(taxonomy, plain := tmp_path / "plain.csv", normalize=True)
    check(tg.read_taxonomy(plain))


def test_a_row_with_use_is_another_name_and_nt_gives_edges(read):
    check(read("thesaurus.csv", POINTERS))


def test_mappings_and_unknown_related_terms(read, tmp_path):
    text = "Term,BT,Notation,RT,Exact match\nCraft,,C,Oars,\nSkiffs,Craft,C1,,http://example.org/skiff\n"
    with pytest.warns(TaxographWarning, match="'RT' that match no single row"):
        taxonomy = read("thesaurus.csv", text)
    skiffs = taxonomy.find_term("Skiffs")
    assert (skiffs.notations, skiffs.mappings) == (
        ("C1",),
        (Match("exactMatch", "http://example.org/skiff"),),
    )
    tg.export(taxonomy, copy := tmp_path / "copy.csv")
    assert copy.read_text("utf-8-sig") == text


def test_several_broader_terms_come_back_in_one_cell(read, tmp_path):
    text = 'Term,BT,SN\nCraft,,\nToys,,\n"Kites","Craft; Toys","On a string"\n'
    tg.export(read("thesaurus.csv", text), copy := tmp_path / "copy.csv")
    assert copy.read_text("utf-8-sig") == text


@pytest.mark.parametrize(
    "names",
    [
        ("UF membranes", "RT PCR", "USE cases"),
        ("UF membranes", "RT PCR"),
        ("USE cases",),
        ("BT Group", "USE cases"),
    ],
)
def test_tags_that_nothing_bears_out_are_the_first_words_of_names(read, names):
    taxonomy = read("t.txt", "IT\n" + "".join(f"  {name}\n" for name in names))
    assert taxonomy.pairs() == [(name, "IT") for name in names]


@pytest.mark.parametrize(
    "text",
    [
        "Dogs\n  UF: Canines\n",
        "Dogs\n  UF Canines\nCats\n  UF Felines\n",
        "Dogs\n  UF Canines\n  BT Pets\n",
        "Dogs\n  SN Tame\nCanines\n  USE Dogs\n",
    ],
)
def test_a_small_listing_that_bears_its_tags_out(read, text):
    assert read("t.txt", text).find_term("Dogs").alt_names == ("Canines",)


@pytest.mark.parametrize(
    "names", ["A B C", "B B6 B12", "1900 1910 1920", "Animals Dogs Cats", "Vitamins A B12"]
)
@pytest.mark.parametrize("more", ["", "2 X\n3 Y\n4 Z\n5 W\n"])
def test_a_numbered_outline_may_have_names_like_codes(read, names, more):
    top, first, second = names.split()
    taxonomy = read("t.txt", f"1 {top}\n1.1 {first}\n1.2 {second}\n{more}")
    assert taxonomy.pairs() == [(first, top), (second, top)]
