import csv

import pytest
from openpyxl import Workbook

import taxograph as tg
from taxograph.errors import InputError, TaxographWarning
from taxograph.model import Cell, Term
from taxograph.write.sheet import workbook

PAIRS = {("NA", "all"), ("C++", "all"), ("007", "NA"), ("NULL", "NA")}
SAVED = {
    "bare.tsv": "NA\tall\nC++\tall\n007\tNA\nNULL\tNA\n",
    "scored.tsv": "NA\tall\t0.5\nC++\tall\t1\n007\tNA\t0.1\nNULL\tNA\t0\nNULL\tNA\t0\n",
    "quoted.tsv": '"NA"\t"all"\n"C++"\t"all"\n"007"\t"NA"\n"NULL"\t"NA"\n',
    "titled.tsv": "Our terms\n\nNA \t all\r\nC++\tall\n# note\n007\tNA\nNULL\tNA\nall\t\n",
    "numbered.tsv": "1\tNA\tall\n2\tC++\tall\n3\t007\tNA\n4\tNULL\tNA\n",
    "a.taxo": "\tNA\tall\nx\tC++\tall\t0.5\n\n3\t007\tNA\n3\tNULL\tNA\n",
    "two-columns.taxo": "NA\tall\nC++\tall\n007\tNA\nNULL\tNA\n",
    "bare.txt": "NA\tall\nC++\tall\n007\tNA\nNULL\tNA\n",
    "bare.csv": "NA,all\nC++,all\n007,NA\nNULL,NA\n",
    "reversed.csv": "\ufeffOurs;\r\n;\r\n Parent;CHILD\r\nall;NA\r\nall;C++\r\n;\r\nNA;007\r\nNA;NULL\r\n",
    "total.csv": "child,parent,n\nNA,all,1\nC++,all,1\n007,NA,1\nNULL,NA,1\nTotal,,4\n",
    "notes.csv": "One\nTwo\nThree\nFour\nFive\nSix\nchild;parent;\nNA;all;?\nC++;all;\n007;NA;\nNULL;NA;\n",
    "late-commas.csv": "child;parent;score\nNA;all;1\nC++;all;1\n007;NA;0,5\nNULL;NA;0,5\n",
    "ragged-semicolons.csv": "all\nall;NA\nall;NA;007\nall;NA;NULL\nall;C++\n",
    "declared.csv": "sep=|\nhyponym|hypernym\nNA|all\nC++|all\n007|NA\nNULL|NA\n",
    "unicode.txt": "Term\tBroader term\r\nNA\tall\r\nC++\tall\r\n007\tNA\r\nNULL\tNA\r\n".encode("utf-16"),
    "ids.csv": "ID,Parent ID,Name\n4,2,007\n1,,all\n2,1,NA\n3,1,C++\n5,2,NULL\n",
    "database.csv": "id,name,parent\n1,all,NULL\n2,NA,1\n3,C++,1\n4,007,2\n5,NULL,2\n",
    "frame.csv": ",id,label,parent_id\n0,1,all,\n1,2,NA,1.0\n2,3,C++,1.0\n3,4,007,2.0\n4,5,NULL,2.0\n",
    "frame-names.csv": "id,name,parent\n1,all,\n2,NA,1.0\n3,C++,1.0\n4,007,2.0\n5,NULL,2.0\n",
    "own-parent.csv": "code,title,parent code\na,all,a\nb,NA,a\nc,C++,a\nd,007,b\ne,NULL,b\n",
    "ids-and-names.csv": "id,name,parent\n1,NA,all\n2,C++,all\n3,007,NA\n4,NULL,NA\n",
    "ragged.csv": "Level 1,Level 2,Level 3\nall,NA,007\nall,NA,NULL\nall,C++\n",
    "blank-filled.csv": "Tier 1;Tier 2;Tier 3\nall;NA;007\n;;NULL\n;C++;\n",
    "ranks.csv": "Department,Category,Sub-category\nall,NA,007\nall,NA,NULL\nall,C++,\n",
    "staircase.csv": "all,,\n,NA,\n,,007\n,,NULL\n,C++,\n",
    "google.csv": "1,all\n2,all,NA\n3,all,NA,007\n4,all,NA,NULL\n5,all,C++\n",
    "paths.csv": "id,Category path\n1,all > NA > 007\n2,all > NA > NULL\n3,all > C++\n",
    "paths.tsv": "1\tall > NA > 007\n2\tall > NA > NULL\n3\tall > C++\n",
    "a.xlsx": workbook(
        [["Our terms"], [], [None, "Term", "Parent"], *([None, *pair] for pair in sorted(PAIRS))]
    ),
    "google.txt": "# v1\n1 - all\n2 - all > NA\n3 - all > NA > 007\n4 - all > NA > NULL\n5 - all > C++\n",
    "shopify.txt": "gid://s/a : all > NA > 007\ngid://s/b   : all > NA > NULL\ngid://s/c : all > C++\n",
    "tight.txt": "all>NA>007\nall>NA>NULL\nall>C++\n",
    "tabs.txt": "all\n\tNA\n\t\t007\n\n\t\tNULL\n\tC++\n",
    "spaces.txt": "# note\nall\n    NA\n        007\n        NULL  \n    C++\n",
    "bullets.txt": "all\n- NA\n  * 007\n  * NULL\n- C++\n",
    "sections.txt": "1. all\n1.1 NA\n1.1.1 007\n1.1.2 NULL\n1.2 C++\n",
    "drawn.txt": "all\n├── NA\n│   ├── 007\n│   └── NULL\n└── C++\n",
    "a.md": "# all\nSome words.\n## NA\n- 007\n- NULL\n## C++\n",
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SAVED)
def test_every_layout_gives_the_same_taxonomy(read, name):
    taxonomy = read(name, SAVED[name])
    assert sorted(taxonomy.pairs()) == sorted(PAIRS)
    assert len(taxonomy.terms) == 5


def test_an_edge_list_is_taken_literally(read):
    taxonomy = read("a.tsv", '"Dog"\tanimal\ndog\tanimal\n12" record\tAnimal\n#1\tanimal\n')
    assert taxonomy.pairs() == [
        ('"Dog"', "animal"),
        ("dog", "animal"),
        ('12" record', "Animal"),
        ("#1", "animal"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "genus\tfamily\nspecies\tgenus\n",
        "term\tparent\nparent\tperson\n",
        "son\trelative\nchild\tparent\naunt\trelative\nniece\tcousin\n",
        "dog\tanimal\ncat\tanimal\ntopic\ttheme\nbus\tvehicle\n",
        "a > b\tc\nd\tc\n",
    ],
)
def test_an_edge_is_not_mistaken_for_a_header(read, text):
    assert read("a.tsv", text).pairs() == [tuple(line.split("\t")) for line in text.splitlines()]


def test_quotes_that_a_spreadsheet_may_have_added_are_pointed_out(read):
    text = '"salt, coarse"\tfood\nrice\tfood\n'
    with pytest.warns(TaxographWarning, match="put the header"):
        assert read("a.tsv", text).pairs()[0] == ('"salt, coarse"', "food")
    assert read("a.tsv", "child\tparent\n" + text).pairs()[0] == ("salt, coarse", "food")


def test_a_no_break_space_is_a_space_in_a_table(read):
    assert len(read("a.csv", "child,parent\nsorbet,ice cream\nice\xa0cream,food\n").terms) == 3


def test_a_row_without_a_child_counts_only_in_a_bare_edge_list(read):
    with pytest.warns(TaxographWarning, match="1, from line 2"):
        assert read("a.taxo", "0\ta\tb\n1\t\tb\n").pairs() == [("a", "b"), ("(blank)", "b")]
    with pytest.warns(TaxographWarning, match="left out: 1, from line 3"):
        assert read("a.csv", "child,parent\na,b\n,b\n").pairs() == [("a", "b")]


def test_headings_that_we_do_not_know_can_be_named(read):
    text = "Gruppe;Ware\nObst;Apfel\nObst;Birne\nObst;Kiwi\n"
    with pytest.raises(InputError, match="'Apfel' under 'Obst', give level_columns='Gruppe,Ware'"):
        read("a.csv", text)
    assert read("a.csv", text, child_column="ware", parent_column="Gruppe").pairs()[0] == ("Apfel", "Obst")
    assert read("b.csv", "Obst,Apfel\n", child_column="2", parent_column="1").pairs() == [("Apfel", "Obst")]


def test_columns_that_may_be_levels_need_a_word_from_the_user(read):
    text = "food,fruit,apple\nfood,meat,ham\n"
    with pytest.raises(InputError, match="level_columns='1,2,3'"):
        read("a.csv", text)
    assert len(read("a.csv", text, format="levels").edges) == 4
    assert read("a.csv", text, format="edges").pairs() == [("food", "fruit"), ("food", "meat")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "id,name,parent_id\n1,cars,\n2,toys,\n3,other,1\n4,other,2\n"),
        ("a.csv", "level1,level2\ncars,other\ntoys,other\n"),
        ("a.txt", "cars > other\ntoys > other\n"),
        ("a.txt", "cars\n other\ntoys\n other\n"),
    ],
)
def test_two_concepts_with_one_label_stay_two(read, name, text):
    assert sorted(term.name for term in read(name, text).terms) == ["cars", "other", "other", "toys"]


def test_synonyms_definitions_and_iris_are_kept_and_so_are_other_columns(read):
    text = (
        'term,parent,Synonyms,Description,URI,owner\ndog,pet,hound|cur,"Barks,\nloudly",http://x.org/1,Ann\n'
    )
    assert read("a.csv", text).terms[0] == Term(
        0, "dog", "http://x.org/1", ("cur", "hound"), "Barks,\nloudly", columns=(Cell("owner", "Ann"),)
    )


def test_a_row_may_name_several_parents_by_id(read):
    assert read("a.csv", "id,name,parent_ids\n1,a,\n2,b,\n3,c,1|2\n").pairs() == [("c", "a"), ("c", "b")]


def test_a_merged_parent_holds_for_each_of_its_rows(tmp_path):
    book = Workbook()
    for row in (["Parent", "Child"], ["tree", "oak"], [None, "elm"], [None, "rock"]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(path := tmp_path / "a.xlsx")
    assert tg.read_taxonomy(path).pairs() == [("oak", "tree"), ("elm", "tree")]


def test_a_sheet_can_be_chosen(tmp_path):
    book = Workbook()
    book.active.append(["dog", "pet"])
    other = book.create_sheet("Plants")
    for row in (["oak", "tree"], ["elm", "tree"]):
        other.append(row)
    book.save(path := tmp_path / "a.xlsx")
    assert tg.read_taxonomy(path, sheet="sheet").pairs() == [("dog", "pet")]
    with pytest.warns(TaxographWarning, match="read the longest, 'Plants'"):
        assert len(tg.read_taxonomy(path).edges) == 2


def test_cycles_are_set_aside_sparing_the_root(read):
    with pytest.warns(TaxographWarning, match="'b -> b', 'r -> b'"):
        taxonomy = read("a.tsv", "r\tb\na\tr\nb\ta\nb\tb\n", root="r")
    assert taxonomy.pairs() == [("a", "r"), ("b", "a")]
    assert [edge.source for edge in taxonomy.candidates] == ["cycle", "cycle"]
    assert taxonomy.term[taxonomy.root].name == "r"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", "a\tb\nc b\nd\tb\n", "line 2: expected a child and its parent"),
        ("a.tsv", "a\tb\n" + "c" * 2000 + "\tb\n", "line 2: .* 2,000 characters"),
        ("a.csv", "child,parent\n", "no concepts"),
        ("a.csv", "child,parent\na,b\nc,b\nsalt, fine,b\n", "line 4: more cells"),
        ("a.csv", "id,name,parent_id\n1,a,\n2,b,9\n", "line 3: no row has the parent's id '9'"),
        ("a.csv", "id,name,parent_id\n1,a,\n1,b,\n", "line 3: the id '1' is also that of 'a'"),
        ("a.csv", "source,target\na,b\n", "child_column='source', parent_column='target'"),
        ("a.csv", "term\na\nb\n", "no hierarchy"),
        ("a.txt", "dog\ncat\n", "no hierarchy"),
        ("a.json", '{"name": "a", "children": []}', "no hierarchy"),
        ("a.json", '{"taxograph": 1, "root": 99999999999999999999}', "not as taxograph wrote it"),
        ("a.json", '{"taxograph": 1, "provenance": {"params": {"unlabelled": 5}}}', "expected list"),
        ("a.json", '{"taxograph": 99}', "format 99.*upgrade"),
        ("a.json", '{"taxograph": 1, "terms": [{"id": "0", "name": "a"}]}', "expected int"),
        ("a.json", '{"taxograph": 1, "edges": [{"child": 0, "parent": 1}]}', "does not exist"),
    ],
)
def test_bad_input_is_named(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)


@pytest.mark.filterwarnings("ignore")
def test_edges_are_counted_as_for_the_official_scorer(shared_data):
    folder = shared_data / "scorer-conformance"
    with (folder / "expected.tsv").open() as table:
        cases = [case for case in csv.DictReader(table, delimiter="\t") if case["jar_status"] == "ok"]
    made_up = [case for case in cases if case["gold"].startswith("made-up") and "space" not in case["case"]]
    assert len(made_up) > 60
    for case in made_up:
        for side in ("gold", "system"):
            taxonomy = tg.read_taxonomy(folder / case[side])
            counts = len(taxonomy.terms), len(taxonomy.edges) + len(taxonomy.candidates)
            assert counts == (int(case[f"{side}_terms"]), int(case[f"{side}_edges"])), case["case"]
