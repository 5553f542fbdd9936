import json

import openpyxl
import pytest

ROWS = """Report for May
Ticket;Date;Amount;terms;text
007;2026-11-05;-12,5;x;Two apples and a pear
008;2026-12-01 09:30;3;;=1+1 apple
009;2026-12-24;4;;Nothing of the kind
"""


@pytest.fixture(autouse=True)
def stored(cli, tmp_path):
    (tmp_path / "fruit.tsv").write_text("apple\tfruit\npear\tfruit\n")
    (tmp_path / "in.csv").write_text(ROWS)
    cli("import", "fruit.tsv")


def test_tags_are_json_lines_in_order(cli):
    assert [
        json.loads(line) for line in cli("tag", "fruit", "in.csv", "--id-field", "ticket").stdout.splitlines()
    ] == [
        {"id": "007", "terms": [{"name": "apple", "count": 1}, {"name": "pear", "count": 1}]},
        {"id": "008", "terms": [{"name": "apple", "count": 1}]},
        {"id": "009", "terms": []},
    ]


def test_the_users_rows_come_back_and_stay_text(cli, tmp_path):
    cli("tag", "fruit", "in.csv", "-o", "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines() == [
        "Ticket;Date;Amount;terms;text;terms_2;mentions",
        '"007";"2026-11-05";"-12,5";"x";"Two apples and a pear";"apple; pear";"2"',
        "008;2026-12-01 09:30;3;;'=1+1 apple;apple;1",
        "009;2026-12-24;4;;Nothing of the kind;;0",
    ]
    cli("tag", "fruit", "in.csv", "-o", "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [(sheet[at].value, sheet[at].data_type) for at in ("A2", "E3", "G2")] == [
        ("007", "s"),
        ("=1+1 apple", "s"),
        (2, "n"),
    ]


@pytest.mark.parametrize("output", ["./in.csv", "fruit.tsv"])
def test_an_input_is_overwritten_only_with_force(cli, tmp_path, output):
    (tmp_path / "in.csv").write_text("Tickets of November\n\n" + ROWS)
    before = (tmp_path / output).read_bytes()
    assert "--force" in cli("tag", "fruit", "in.csv", "-o", output, code=1).stderr
    assert (tmp_path / output).read_bytes() == before
    cli("tag", "fruit", "in.csv", "-o", output, "--force")
    assert b"mentions" in (tmp_path / output).read_bytes()


def test_records_and_plain_lines_become_tables_too(cli):
    records = '{"text": "a pear"}\n{"text": "an apple", "tags": ["a"]}\n'
    assert cli("tag", "fruit", "-", "-o", "-", input=records).stdout.splitlines() == [
        "text,tags,terms,mentions",
        "a pear,,pear,1",
        'an apple,"[""a""]",apple,1',
    ]
    assert (
        cli("tag", "fruit", "-", "-o", "-", input="a pear\n").stdout
        == "id,text,terms,mentions\n1,a pear,pear,1\n"
    )


def test_dates_count_by_month(cli, tmp_path):
    expected = ["term,Date,documents", "apple,2026-11,1", "apple,2026-12,1", "pear,2026-11,1"]
    assert cli("tag", "fruit", "in.csv", "--count-by", "date").stdout.splitlines() == expected
    both = cli("tag", "fruit", "in.csv", "--count-by", "date", "--count-by", "terms").stdout.splitlines()
    assert both[:3] == ["term,Date,terms,documents", "apple,2026-11,x,1", "apple,2026-12,,1"]
    unclear = ROWS.replace("2026-11-05", "5/11/2026").replace("2026-12-01", "1/12/2026")
    (tmp_path / "in.csv").write_text(unclear.replace("2026-12-24", "24/12/2026"))
    assert cli("tag", "fruit", "in.csv", "--count-by", "date").stdout.splitlines() == expected
    (tmp_path / "in.csv").write_text(unclear.replace("2026-12-24", "2/12/2026"))
    assert "day or the month first" in cli("tag", "fruit", "in.csv", "--count-by", "date", code=1).stderr


def test_mistakes_are_named_before_any_document_is_read(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("taxograph.api.tagging.tag_corpus", lambda *_: pytest.fail("too late"))
    book = openpyxl.Workbook()
    book.create_sheet("Budget")
    book.save(tmp_path / "book.xlsx")
    for options, cause in [
        (["--count-by", "Customer"], "no column 'Customer'"),
        (["-o", "absent/out.csv"], "Cannot write"),
        (["-o", "absent/out.xlsx"], "Cannot write"),
        (["-o", "book.xlsx"], "Budget"),
    ]:
        assert cause in cli("tag", "fruit", "in.csv", *options, code=1).stderr


def test_saved_mentions_can_be_queried_and_saving_again_does_not_double_them(cli, address):
    cli("import", "fruit.tsv", "--store", address)
    for options in [], ["-o", "out.csv"]:
        cli("tag", "fruit", "in.csv", "--id-field", "ticket", "--save", "--store", address, *options)
    query = "MATCH (x)-[m:MENTIONS]->(y) RETURN x.name AS d, y.name AS t, m.count AS n ORDER BY d, t"
    rows = cli("query", query, "--format", "csv", "--store", address).stdout.split()
    assert rows == ["d,t,n", "007,apple,1", "007,pear,1", "008,apple,1"]
