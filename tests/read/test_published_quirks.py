"""What publishers' and web shops' exports do to a plain classification."""

import pytest

from taxograph.errors import InputError
from tests.read.test_layout_properties import advised

TARIFF = (
    "Item Number,Indent,Description\n0101,0,Craft\n,1,Boats\n0101.21,2,Skiffs\n0101.28,2,Other\n"
    "0101.29,2,Other\n0101.30,1,Rafts\n"
)
TARIFF_PAIRS = [("Boats", "Craft"), *[("Other", "Boats")] * 2, ("Rafts", "Craft"), ("Skiffs", "Boats")]


def parents_by_code(read, codes):
    rows = "".join(f"{code},Name {chr(97 + at)}\n" for at, code in enumerate(codes.split()))
    taxonomy = read("codes.csv", f"Code,Name\n{rows}", code_column="Code")
    return {taxonomy.term[e.child].notations[0]: taxonomy.term[e.parent].notations[0] for e in taxonomy.edges}


@pytest.mark.parametrize(
    ("codes", "parents"),
    [
        ("500 510 512 512.5 512.55 516.3", {"510": "500", "512": "510", "512.5": "512", "512.55": "512.5",
                                            "516.3": "510"}),
        ("1000 1100 1100-01 1110 2000", {"1100": "1000", "1100-01": "1100", "1110": "1100"}),
        ("200 200.0 201 201.1", {"200.0": "200", "201.1": "201"}),  # ICD-9.
        ("2910 2910.10 2911 2911.00", {"2910.10": "2910", "2911.00": "2911"}),  # HS.
    ],
)  # fmt: skip
def test_padded_codes_with_subdivisions(read, codes, parents):
    assert parents_by_code(read, codes) == parents


def test_a_level_s_codes_are_no_further_level(read):
    text = "Family,Family Name,Class,Class Name\n1010,Craft,101015,Boats\n1010,Craft,101015,Boats\n"
    text += "1010,Craft,101016,Rafts\n"
    assert sorted(read("t.csv", text).pairs()) == [("Boats", "Craft"), ("Rafts", "Craft")]


def test_depths_place_the_rows_that_have_no_code(read):
    taxonomy = read("tariff.csv", TARIFF)
    assert sorted(taxonomy.pairs()) == TARIFF_PAIRS
    assert taxonomy.find_term("Skiffs").notations == ("0101.21",)


def test_a_depth_column_with_an_unknown_heading_is_offered(read):
    text = TARIFF.replace("Indent", "Einzug")
    with pytest.raises(InputError, match="depth_column") as refusal:
        read("tariff.csv", text)
    (options,) = (each for each in advised(refusal.value) if each["depth_column"])
    assert sorted(read("tariff.csv", text, **options).pairs()) == TARIFF_PAIRS


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "term_id,name,parent\n5,Oars &amp; Sails,0\n6,Crew&#039;s R&D,5\n"),
        ("t.csv", "path\nOars &amp; Sails &gt; Crew&#x27;s R&D\n"),
        ("t.json", '{"name": "Oars &amp; Sails", "children": [{"name": "Crew&apos;s R&amp;D"}]}'),
    ],
)
def test_character_references_are_decoded(read, name, text):
    assert read(name, text).pairs() == [("Crew's R&D", "Oars & Sails")]


def test_a_bare_edge_list_keeps_its_character_references(read):
    assert read("t.tsv", "a &amp; b\tc\nc\td\n").pairs()[0] == ("a &amp; b", "c")


def test_footnote_marks_are_dropped_but_not_the_ends_of_names(read):
    text = "Code,Title\n11,FarmingT\n111,Crops (dry)T\n112,CattleT \n113,IoT\n114,Vitamin T\nQuelle: Amt\n"
    names = [term.name for term in read("t.csv", text).terms]
    assert names == ["Farming", "Crops (dry)", "Cattle", "IoT", "Vitamin T"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.md", '# Craft\n\nThe tree:\n\n```json\n{"Craft": ["Boats"]}\n```\n\nThat is all.\n'),
        ("t.json", '```json\n{"Craft": ["Boats"]}\n```\n'),
        ("t.yaml", "```\nCraft:\n  - Boats\n```\n"),
        ("t.txt", "```yaml\nCraft:\n  - Boats\n```\n"),
        ("t.md", '- Craft\n  - Boats\n\n```json\n{"an": ["example"]}\n```\n'),
    ],
)
def test_json_and_yaml_in_a_code_fence(read, name, text):
    assert read(name, text).pairs() == [("Boats", "Craft")]


def test_a_damaged_depth_does_not_hand_a_tariff_to_its_codes(read):
    with pytest.raises(InputError):
        read("tariff.csv", TARIFF.replace("0101,0,", "0101,#REF!,"))


def test_a_no_break_space_may_follow_a_code(read):
    taxonomy = read("t.txt", "500\xa0Science\n510\xa0Mathematics\n512.5\xa0Algebra\n")
    assert taxonomy.pairs() == [("Mathematics", "Science"), ("Algebra", "Mathematics")]
