"""Invented classifications, each in the shape of a published one."""

import gzip
import json

import pytest
from openpyxl import Workbook

from taxograph.errors import InputError, TaxographWarning
from taxograph.model import Cell, Label

TREE = {("Boats", "Craft"), ("Skiffs", "Boats"), ("Yawls", "Boats"), ("Rafts", "Craft"), ("Beans", "Seeds")}
NAMES = ["Craft", "Boats", "Skiffs", "Yawls", "Rafts", "Seeds", "Beans"]
CODES = {
    "dotted": "01 01.1 01.1.1 01.1.2 01.2 02 02.1",
    "NACE": "01 01.1 01.11 01.12 01.2 02 02.1",
    "NACE's sections": "A 01 01.1 01.2 02 B 05",
    "ISCO": "1 11 111 112 12 2 21",
    "NAICS": "31-33 311 3111 3112 321 42 423",
    "HS": "01 0101 010121 010129 0102 02 0201",
    "CPV": "30000000-9 30100000-0 30110000-3 30120000-6 30200000-1 31000000-6 31100000-7",
    "UNSPSC": "10000000 10100000 10101500 10101600 10110000 11000000 11100000",
    "SOC": "11-0000 11-1000 11-1010 11-1020 11-2000 13-0000 13-1000",
    "padded pairs": "1-00-00 1-01-00 1-01-01 1-01-02 1-10-00 2-00-00 2-01-00",
    "MSC": "03-XX 03Bxx 03B30 03B35 03-04 05-XX 05Axx",
    "JEL": "A A1 A10 A11 A2 B B1",
    "ICD": "A00-A09 A00 A00.0 A00.1 A01 A15-A19 A15",
    "ICD's chapters": "I A00-A09 A00 A01 A15-A19 II C00-C14",
    "ATC": "A A01 A01A A01B A02 B B01",
    "CIP": "01 01.01 01.0101 01.0102 01.02 03 03.01",
    "NUTS": "DE DE1 DE11 DE1A DEA FR FR1",
    "IAB 1": "IAB1 IAB1-1 IAB1-1-1 IAB1-1-2 IAB1-10 IAB2 IAB2-1",
    "numbers that count": "1 1.1 1.1.1 1.1.2 1.10 2 2.1",
    "accounts": "1000 1100 1110 1120 1200 2000 2100",
}
SHAPES = {
    "nace.csv": "Order,Level,Code,Parent,Description,This item includes\n401,1,A,,Craft,All that floats\n"
    "402,2,01,A,Boats,\n403,3,01.1,01,Skiffs,\n404,3,01.2,01,Yawls,\n405,2,02,A,Rafts,\n406,1,B,,Seeds,\n"
    "407,2,05,B,Beans,\n",
    "hs.csv": "section,hscode,description,parent,level\nI,01,Craft,TOTAL,2\nI,0101,Boats,01,4\n"
    "I,010121,Skiffs,0101,6\nI,010129,Yawls,0101,6\nI,0102,Rafts,01,4\nI,02,Seeds,TOTAL,2\n"
    "I,0201,Beans,02,4\n",
    "naics.csv": "Seq. No.,2022 NAICS US   Code,2022 NAICS US Title,\n,,,\n1,11,Craft,\n2,111,Boats,\n"
    "3,1111,Skiffs,\n4,1112,Yawls,\n5,112,Rafts,\n6,21,Seeds,\n7,211,Beans,\n",
    "cip.csv": 'CIPFamily,CIPCode,Action,CIPTitle,CIPDefinition\n="01",="01",None,Craft,It floats.\n'
    '="01",="01.01",None,Boats,It has a hull.\n="01",="01.0101",New,Skiffs,It is small.\n'
    '="01",="01.0102",None,Yawls,It has two masts.\n="01",="01.02",None,Rafts,It is flat.\n'
    '="03",="03",None,Seeds,It grows.\n="03",="03.01",None,Beans,It climbs.\n',
    "unspsc.csv": "Segment,Segment Title,Family,Family Title,Class,Class Title\n"
    "10,Craft,1010,Boats,101015,Skiffs\n"
    "10,Craft,1010,Boats,101016,Yawls\n10,Craft,1011,Rafts,,\n11,Seeds,1110,Beans,,\n",
    "gics.csv": "Our sectors\nSector,,Industry Group,,Industry,\n10,Craft,1010,Boats,101010,Skiffs\n"
    ",,,,101020,Yawls\n,,1020,Rafts,,\n15,Seeds,1510,Beans,,\n",
    "soc.csv": "Bureau of Boats\n\nMajor Group,Minor Group,Detailed Occupation,\n11-0000,,,Craft\n"
    ",11-1000,,Boats\n"
    ",,11-1011,Skiffs\n,,11-1021,Yawls\n,11-2000,,Rafts\n13-0000,,,Seeds\n,13-1000,,Beans\n",
    "anzsic.csv": "Table 1. Divisions\nA,Craft,,\n,01,Boats,\n,,011,Skiffs\n,,012,Yawls\n,02,Rafts,\n"
    "B,Seeds,,\n"
    ",06,Beans,\n",
    "cnae.csv": "Seção;Divisão;Grupo;Denominação\nA;;;Craft\nA;01;;Boats\nA;01;01.1;Skiffs\nA;01;01.2;Yawls\n"
    "A;02;;Rafts\nB;;;Seeds\nB;05;;Beans\n",
    "iab.tsv": "Relational ID System\t\t\tTiered Categories\t\t\n"
    "Unique ID\tParent\tName\tTier 1\tTier 2\tTier 3\n"
    "150\t\tCraft\tCraft\t\t\nJLBCU7\t150\tBoats\tCraft\tBoats\t\n3\tJLBCU7\tSkiffs\tCraft\tBoats\tSkiffs\n"
    "4\tJLBCU7\tYawls\tCraft\tBoats\tYawls\n5\t150\tRafts\tCraft\tRafts\t\n6\t\tSeeds\tSeeds\t\t\n"
    "7\t6\tBeans\tSeeds\tBeans\t\n",
    "bisac.csv": "Code,Description\nCRA001000,Craft / Boats\nCRA001010,Craft / Boats / Skiffs\n"
    "CRA001020,Craft / Boats / Yawls\nCRA010000,Craft / Rafts\nSEE001000,Seeds / Beans\n",
    "ontology.csv": "Class ID,Preferred Label,subTypeOf\nurn:1,Craft,owl:Thing\nurn:2,Boats,urn:1\n"
    "urn:3,Skiffs,urn:2\nurn:4,Yawls,urn:2\nurn:5,Rafts,urn:1\nurn:6,Seeds,\nurn:7,Beans,urn:6\n",
    "keywords.csv": "Category,Variable_Level_1,Variable_Level_2\nCraft,,\nCraft,Boats,Skiffs\n"
    "Craft,Boats,Yawls\nCraft,Rafts,\nSeeds,Beans,\n",
    "naf.csv": "Code;Libellé\nSECTION A;Craft\n01;Boats\n01.1;Skiffs\n01.2;Yawls\n02;Rafts\n"
    "SECTION B;Seeds\n05;Beans\n",
    "depths.csv": "Level,Name\n1,Craft\n2,Boats\n3,Skiffs\n3,Yawls\n2,Rafts\n1,Seeds\n2,Beans\n",
    "japanese.csv": "番号,名称,上位\n1,Craft,\n2,Boats,1\n3,Skiffs,2\n4,Yawls,2\n5,Rafts,1\n"
    "6,Seeds,\n7,Beans,6\n",
    "bare-ids.tsv": "1\t\tCraft\n2\t1\tBoats\n3\t2\tSkiffs\n4\t2\tYawls\n5\t1\tRafts\n6\t\tSeeds\n"
    "7\t6\tBeans\n",
    "lines.txt": "A Craft\n01 Boats\n01.1 Skiffs\n01.2 Yawls\n02 Rafts\nB Seeds\n05 Beans\n",
    "folders.txt": "Craft\\Boats\\Skiffs\nCraft\\Boats\\Yawls\nCraft\\Rafts\nSeeds\\Beans\n",
    "classifiers.txt": "Craft :: Boats :: Skiffs\nCraft :: Boats :: Yawls\nCraft :: Rafts\nSeeds :: Beans\n",
    "linked.md": "# Ours\n\nSome words.\n\n| Term | Parent |\n|:--|--:|\n| **Boats** | [Craft](#craft) |\n"
    "| `Skiffs` | Boats |\n| Yawls | Boats |\n| Rafts | Craft |\n| Beans | Seeds |\n",
    "keys.yaml": "Craft:\n  Boats: [Skiffs, Yawls]\n  Rafts:\nSeeds:\n- Beans\n",
    "mixed.yaml": "version: 2\ncategories:\n- Craft:\n  - Boats:\n    - Skiffs\n    - Yawls\n  - Rafts\n"
    "- Seeds: [Beans]\n",
    "adjacency.json": '{"Craft": ["Boats", "Rafts"], "Boats": ["Skiffs", "Yawls"], "Seeds": ["Beans"]}',
    "by-code.json": json.dumps(dict(zip(CODES["CPV"].split(), NAMES, strict=True))),
    "by-id.json": json.dumps(
        {
            f"k{at}": {"name": name, "parent": parent and f"k{parent}"}
            for at, (name, parent) in enumerate(zip(NAMES, [None, 1, 2, 2, 1, None, 6], strict=True), 1)
        }
    ),
    "lines.jsonl": "".join(json.dumps({"term": child, "broader": [parent]}) + "\n" for child, parent in TREE),
    "grouped.json": '{"version": "1", "verticals": [{"name": "Craft", "prefix": "c", "categories": ['
    '{"id": "c", "name": "Craft", "parent_id": null, "children": [{"id": "c-1", "name": "Boats"}],'
    ' "ancestors": [], "attributes": [{"id": "a", "name": "Colour"}]},'
    '{"id": "c-1", "name": "Boats", "parent_id": "c", "ancestors": [{"id": "c", "name": "Craft"}]},'
    '{"id": "c-1-1", "name": "Skiffs", "parent_id": "c-1"},'
    ' {"id": "c-1-2", "name": "Yawls", "parent_id": "c-1"},'
    '{"id": "c-2", "name": "Rafts", "parent_id": "c"}]}, {"name": "Seeds", "categories": ['
    '{"id": "s", "name": "Seeds", "parent_id": null}, {"id": "s-1", "name": "Beans", "parent_id": "s"}]}]}',
    "ranks.json": '{"sections": [{"section": "A", "description": "Craft", "divisions": [{"division": "01",'
    ' "description": "Boats", "groups": [{"group": "011", "description": "Skiffs"}, {"group": "012",'
    ' "description": "Yawls"}]}, {"division": "02", "description": "Rafts"}]},'
    ' {"section": "B", "description":'
    ' "Seeds", "divisions": [{"division": "05", "description": "Beans"}]}]}',
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("header", ["Code,Title\n", "Ziffer,Ware\n", ""])
@pytest.mark.parametrize("scheme", CODES)
def test_codes_hold_the_hierarchy_and_are_kept_as_notations(read, scheme, header):
    rows = list(zip(CODES[scheme].split(), NAMES, strict=True))
    taxonomy = read("a.csv", header + "".join(f"{code},{name}\n" for code, name in rows))
    assert set(taxonomy.pairs()) == TREE
    assert [(*term.notations, term.name) for term in taxonomy.terms] == rows


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SHAPES)
def test_every_shape_gives_the_same_taxonomy(read, name):
    taxonomy = read(name, SHAPES[name])
    assert set(taxonomy.pairs()) == TREE
    assert len(taxonomy.terms) == len(NAMES)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("unspsc.csv", "1010"),
        ("gics.csv", "1010"),
        ("soc.csv", "11-1000"),
        ("anzsic.csv", "01"),
        ("nace.csv", "01"),
        ("ranks.json", "01"),
        ("bisac.csv", "CRA001000"),
    ],
)
def test_codes_are_kept_in_any_layout(read, name, code):
    assert read(name, SHAPES[name]).find_term("Boats").notations == (code,)


@pytest.mark.parametrize(
    "text",
    [
        "id\tname\ttree number\nD1\tBoats\tV01\nD2\tWood\tW01\nD3\tDugouts\tV01.100\nD3\tDugouts\tW01.300\n",
        "id\tname\ttree number\nD1\tBoats\tV01\nD2\tWood\tW01\nD3\tDugouts\tV01.100|W01.300\n",
        "Boats;V01\nWood;W01\nDugouts;V01.100\nDugouts;W01.300\n",
    ],
)
def test_a_concept_may_have_several_tree_numbers(read, text):
    taxonomy = read("a.txt", text)
    assert taxonomy.pairs() == [("Dugouts", "Boats"), ("Dugouts", "Wood")]
    assert taxonomy.find_term("Dugouts").notations == ("V01.100", "W01.300")


def test_ten_follows_nine_and_is_not_under_one(read):
    codes = [f"{n}{tail}" for n in range(1, 13) for tail in ["", *(f".{m}" for m in range(1, 13))]]
    taxonomy = read("a.csv", "code,name\n" + "".join(f"{code},part {code}\n" for code in sorted(codes)))
    assert all(child.split(".")[0] == parent for child, parent in taxonomy.pairs())
    assert len(taxonomy.edges) == 144


def test_one_name_under_two_codes_is_otherwise_two_concepts(read):
    assert len(read("a.csv", "code,name\n1,cars\n1.1,Other\n2,toys\n2.1,Other\n").terms) == 4


def many(line, numbers):
    return "".join(line.format(n, "".join(chr(97 + int(digit)) for digit in str(n))) for n in numbers)


FLAT = {
    "running.csv": "id,name\n" + many("{},thing {}\n", range(1, 140)),
    "gaps.csv": "id,name\n" + many("{},thing {}\n", [n for n in range(1, 900) if n * n % 7 < 2]),
    "bare.csv": many("{},thing {}\n", range(1, 40)),
    "siblings.csv": "code,name\n" + many("A{:02},thing {}\n", [*range(10), *range(15, 29), *range(50, 58)]),
    "leaves.csv": "code,name\n" + many("{},thing {}\n", [111110, 111120, 111130, 111191, 111199, 112111]),
    "counts.tsv": many("thing {1}\t{0}\n", [5, 3, 3, 1, 1, 1]),
    "prices.csv": "name,price\n" + many("thing {1},{0}.5\n", range(1, 30)) + "pen,1\nink,2\n",
    "ranks.csv": "id,name,rank\n" + many("{0},thing {1},1\n", range(1, 9)) + "9,last,2\n",
    "dates.csv": "name,added\nboats,2020/01/02\ncarts,2020/01/03\nrafts,2020/02/03\n",
    "slashes.txt": "audio/video\ninput/output\nboats\ncarts\n",
    "glossary.tsv": "dog\tAn animal that barks at the postman every day\n"
    "cat\tAn animal that purrs when somebody strokes it\n",
    "package.json": '{"name": "x", "version": "1.0.0", "scripts": {"test": "run"}}',
    "settings.yaml": "server:\n  port: 80\n  host: here\nlog:\n  level: low\n",
    "a.xml": '<?xml version="1.0"?><chapter><name>Boats</name></chapter>',
}


@pytest.mark.parametrize("name", FLAT)
def test_a_file_without_a_hierarchy_is_refused(read, name):
    with pytest.raises(InputError, match=r"no hierarchy|does not show how|not RDF"):
        read(name, FLAT[name])


def test_iris_with_labels_are_a_flat_vocabulary(read):
    taxonomy = read("a.tsv", "<https://example.org/1>\tboats\n<https://example.org/2>\trafts\n")
    assert [term[1:3] for term in taxonomy.terms] == [
        ("boats", "https://example.org/1"),
        ("rafts", "https://example.org/2"),
    ]
    assert not taxonomy.edges


@pytest.mark.parametrize(
    "header",
    [
        "FR,EN,DE",
        "name_fr,name_en,name_de",
        "Label (French),Label (English),Label (German)",
        "prefLabel@fr,prefLabel@en,prefLabel@de",
        "titleFr,titleEn,titleDe",
    ],
)
def test_labels_in_several_languages(read, header):
    text = f"code,{header}\n1,Bateaux,Boats,Boote\n1.1,Yoles,Skiffs,Jollen\n"
    assert read("a.csv", text).terms[0].labels == (
        Label("pref", "de", "Boote"),
        Label("pref", "fr", "Bateaux"),
    )
    french = read("a.csv", text, language="fr")
    assert (french.pairs(), french.provenance.language) == ([("Yoles", "Bateaux")], "fr")
    assert Label("pref", "en", "Boats") in french.terms[0].labels


def test_levels_in_several_languages(read):
    text = "Level 1 (en),Level 1 (fr),Level 2 (en),Level 2 (fr)\nBoats,Bateaux,Skiffs,Yoles\n"
    assert [term.labels for term in read("a.csv", text).terms] == [
        (Label("pref", "fr", "Bateaux"),),
        (Label("pref", "fr", "Yoles"),),
    ]


def test_parents_may_be_named_in_one_of_the_languages(read):
    taxonomy = read("a.csv", "name_fr,name_en,parent\nBateaux,Boats,\nYoles,Skiffs,Bateaux\n")
    assert taxonomy.pairs() == [("Skiffs", "Boats")]


def test_how_a_table_was_read_is_recorded(read):
    taxonomy = read("a.csv", "Owner;Code;Title\nAnn;1;Boats\n;1.1;Skiffs\n")
    reading = taxonomy.provenance.params["reading"]
    assert (
        reading.items() >= {"layout": "codes", "code": 1, "name": 2, "header": True, "delimiter": ";"}.items()
    )
    assert [term.columns for term in taxonomy.terms] == [(Cell("Owner", "Ann"),), ()]


@pytest.mark.parametrize("null", ["NULL", "None", "nan", "N/A", "\\N", "-"])
def test_a_null_parent_marks_a_top(read, null):
    assert read("a.csv", f"name,parent\nfood,{null}\ncheese,food\n").pairs() == [("cheese", "food")]


@pytest.mark.parametrize(
    "text",
    [
        "child,parent\ncheese,Food\nbrie,Cheese\napple,food\n",
        "level1,level2,level3\nFood,cheese,\nfood,Cheese,brie\nfood,apple,\n",
        "path\nFood/cheese\nFood/Cheese/brie\nfood/apple\n",
    ],
)
def test_a_parent_in_another_letter_case_is_the_same_concept(read, notes, text):
    assert set(read("a.csv", text).pairs()) == {("cheese", "Food"), ("brie", "cheese"), ("apple", "Food")}
    assert "food as Food" in notes[0]


def test_leaves_that_differ_in_letter_case_stay_apart(read):
    assert len(read("a.txt", "units > Pa\nunits > PA\n").terms) == 3


@pytest.mark.parametrize("root", [None, "craft"])
def test_the_edge_that_points_away_from_the_top_is_set_aside(read, root):
    with pytest.warns(TaxographWarning, match="'boat -> canoe'"):
        taxonomy = read("a.tsv", "boat\tcanoe\ncanoe\tboat\nboat\tcraft\n", root=root)
    assert set(taxonomy.pairs()) == {("canoe", "boat"), ("boat", "craft")}


def test_yaml_scalars_stay_text_and_an_alias_is_one_concept(read):
    assert read("a.yml", "all: [NO, 007, 1.10]\n").pairs() == [("NO", "all"), ("007", "all"), ("1.10", "all")]
    text = "- name: a\n  children: [&c {name: c}]\n- name: b\n  children: [*c]\n"
    assert len(read("b.yml", text).terms) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: [b]\na: [c]\n", "line 2: 'a' is given twice"),
        ("a: [b\n", "not valid YAML"),
        ("[" * 9000, "nest"),
        (
            "- {id: a, name: x, children: [b, c, d]}\n- {id: b, name: y}\n- {id: c, name: z}\n",
            "record 1: .* id 'd'",
        ),
        ("a0: &a0 [x, y]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "aliases"),
    ],
)
def test_bad_yaml_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read("a.yaml", text)


def test_obo_without_optional_spaces_and_with_conditional_parents(read):
    text = (
        "[Term]\nid: X:1\nname: root\n\n[Term]\nid: X:2!two\nname: long \\\nname\nis_a: X:1!root\n\n[Term]\n"
        'id: X:3\nname: three\nis_a: X:1{source="a"}\n'
        'is_a: X:2 {gci_relation="part_of", gci_filler="Y:1"} ! two\n'
    )
    assert read("a.obo", text).pairs() == [("long name", "root"), ("three", "root")]


def test_obo_graph_json(read):
    meta = {"definition": {"val": "It cuts."}, "synonyms": [{"pred": "hasExactSynonym", "val": "sawblade"}]}
    nodes = [
        {"id": "http://x.org/1", "lbl": "tool", "type": "CLASS"},
        {"id": "http://x.org/2", "lbl": "saw", "type": "CLASS", "meta": meta},
        {"id": "http://x.org/3", "lbl": "old", "type": "CLASS", "meta": {"deprecated": True}},
        {"id": "http://x.org/4", "lbl": "part of", "type": "PROPERTY"},
    ]
    links = [(2, "is_a", 1), (3, "is_a", 1), (1, "http://x.org/4", 2)]
    edges = [{"sub": f"http://x.org/{a}", "pred": pred, "obj": f"http://x.org/{b}"} for a, pred, b in links]
    taxonomy = read("a.json", json.dumps({"graphs": [{"nodes": nodes, "edges": edges}]}))
    assert (taxonomy.pairs(), len(taxonomy.terms)) == ([("saw", "tool")], 2)
    assert taxonomy.terms[1][2:5] == ("http://x.org/2", ("sawblade",), "It cuts.")


def test_a_workbooks_escapes_are_undone(read, tmp_path):
    book = Workbook()
    for row in (["term", "parent", "definition"], ["a_x005F_x000D_", "b", "one_x000D_\ntwo"]):
        book.active.append(row)
    book.save(path := tmp_path / "made.xlsx")
    term = read("a.xlsx", path.read_bytes()).terms[0]
    assert (term.name, term.definition) == ("a_x000D_", "one\ntwo")


def test_a_record_without_a_name_is_named_in_the_error(read):
    with pytest.raises(InputError, match="record 2: a name is missing"):
        read("a.json", '{"name": "tools", "children": [{"name": null}, {"name": "saws"}]}')


def test_a_record_that_its_parent_does_not_list_still_hangs_under_it(read):
    text = "- {id: a, name: x, children: [b]}\n- {id: b, name: y, parent: a}\n- {id: c, name: z, parent: b}\n"
    assert read("a.yaml", text).pairs() == [("y", "x"), ("z", "y")]


def test_too_many_rows_are_refused_before_they_are_parsed(read):
    with pytest.raises(InputError, match="over 5,000,000 rows"):
        read("a.tsv.gz", gzip.compress(b"a\tb\n" * 5_000_001))


def test_levels_that_are_asked_for_may_have_any_headings(read):
    assert read("a.csv", "name,term\nfood,brie\n", format="levels").pairs() == [("brie", "food")]


def test_names_that_are_numbers_are_not_taken_for_the_ids_beside_them(read):
    text = "child,parent,child_id,parent_id\n1,,0,\n2,1,1,0\n0,1,2,0\n"
    assert read("a.csv", text).pairs() == [("2", "1"), ("0", "1")]
