import pandas as pd
import pytest
from openpyxl import Workbook

from taxograph.errors import InputError
from taxograph.read.terms import ListedTerm, read_term_table, read_terms
from taxograph.write.sheet import workbook

TERMS = ["acoustics, dynamics", "NULL", "C++", "007", "café"]
SAVED = {
    "a.txt": "\n".join(TERMS),
    "untidy.terms": "\ufeff" + " \r\n\r\n ".join(TERMS).replace("é", "e\u0301"),
    "numbered.terms": "".join(f"{n}\t{term}\n" for n, term in enumerate(TERMS)),
    "bare.csv": '"acoustics, dynamics"\nNULL\nC++\n007\ncafé\n',
    "a.csv": "My list\n\ncount;TERM\n" + "".join(f"3;{term}\n" for term in TERMS),
    "pasted.csv": '```csv\nterm,n\n"acoustics, dynamics",1\nNULL,1\nC++,1\n007,1\ncafé\0,1\nTotal,5\n```\n',
    "a.xlsx": workbook([["Name", "Note"], *([term, "x"] for term in TERMS)]),
    "a.json": '["acoustics, dynamics", "NULL", "C++", "007", "café"]',
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_to_save_a_list_gives_the_same_terms(file, name):
    assert read_terms(file(name, SAVED[name])) == TERMS


def test_a_word_like_a_heading_is_a_term_when_terms_come_before_it(file):
    assert read_terms(file("a.csv", "price\ncolour\nlabel\nsize\n")) == ["price", "colour", "label", "size"]


def test_a_column_is_chosen_by_heading_or_number(file):
    path = file("a.csv", "english,french\ndog,chien\n")
    with pytest.raises(InputError, match=r"'english', 'french'.*column="):
        read_terms(path)
    assert read_terms(path, column="French") == ["chien"]
    assert read_terms(file("b.csv", "dog,chien\ncat,chat\n"), column="2") == ["chien", "chat"]


def test_excel_numbers_are_read_as_they_are_shown(tmp_path):
    book = Workbook()
    for value, shown in [(7, "000"), (1984.0, "General"), (1.1, "0.00"), (True, "General")]:
        book.active.append([value])
        book.active.cell(book.active.max_row, 1).number_format = shown
    book.save(tmp_path / "a.xlsx")
    assert read_terms(tmp_path / "a.xlsx") == ["007", "1984", "1.10", "TRUE"]


def test_an_unquoted_comma_does_not_cut_a_term_short(file):
    with pytest.raises(InputError, match="line 3: more cells"):
        read_terms(file("a.csv", "term\nrice\nsalt, coarse\n"))


def test_bad_terms_are_named_by_their_place(file):
    with pytest.raises(InputError, match=r"line 2: .* a name may have 1,000"):
        read_terms(file("a.txt", "a\n" + "b" * 2000))
    with pytest.raises(InputError, match="item 2: expected a term and found None"):
        read_terms(["a", None])


def test_a_table_may_give_definitions_and_parents(file):
    expected = [ListedTerm("food", "What we eat."), ListedTerm("brie", None, "food")]
    for text in (
        "term,Definition,Broader\nfood,What we eat.,NULL\nbrie,,food\n",
        "id,name,description,parent_id\n7,food,What we eat.,\n8,brie,,7.0\n",
        "Heading,Keyword,Definition\n,food,What we eat.\nfood,brie,\n",
    ):
        assert read_term_table(file("a.csv", text)) == expected


def test_a_series_or_a_data_frame_is_a_term_list():
    names = pd.Series(["brie", pd.NA, "007"], dtype="string")
    assert read_terms(names) == read_terms(pd.DataFrame({"wares": names})) == ["brie", "007"]
    frame = pd.DataFrame({"n": [1, 2, 3], "wares": names, "parent": ["cheese", None, None]})
    assert read_term_table(frame, column="wares") == [ListedTerm("brie", None, "cheese"), ListedTerm("007")]
    with pytest.raises(InputError, match=r"'n', 'wares', 'parent'.*column="):
        read_terms(frame)
