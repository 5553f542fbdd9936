import csv
import json
from pathlib import Path

import pytest

from tests.tickets import FIRST, tickets

FIELDS = "--text-field", "Message", "--id-field", "Ticket"


def write(name, rows):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows([("Ticket", "Message", "Queue"), *(row.values() for row in rows)])


@pytest.fixture
def months(cli, encoder):
    write("april.csv", tickets())
    write("may.csv", tickets((*FIRST, "garden"), half=1))
    cli("topics", "april.csv", "--name", "t", "--levels", 4, *FIELDS)
    return cli


def test_update_reports_and_is_undone(months):
    before = months("show", "t").stdout
    assert "Message" in months("update", "t", "may.csv", "--text-field", "Massage", code=1).stderr
    said = months("update", "t", "may.csv").stdout
    assert "Added 160 documents to 't' as the batch 'may'." in said
    assert "32 docs   0.0% ->  20.0%" in said.partition("Proposed new topics:")[2]
    months("edit", "t", "undo")
    assert months("show", "t").stdout == before
    report = json.loads(months("update", "t", "may.csv", *FIELDS, "--json", "--batch", "May").stdout)
    assert (report["batch"], [each["documents"] for each in report["new"]]) == ("May", [32])


def test_the_spreadsheet_comes_back_with_what_was_taught(months):
    examples = [word for row in tickets(["garden"])[:5] for word in ("--example", row["text"])]
    months("edit", "t", "add", "Plants", *examples)
    assert (
        "Moved 1 document to 'Plants'" in months("edit", "t", "move-documents", "login-0-0", "Plants").stdout
    )
    months("assign", "t", "may.csv", "-o", "out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert list(rows[0]) == ["Ticket", "Message", "Queue", "topic_1", "score", "fits"]
    assert sum(row["topic_1"] == "Plants" for row in rows if row["Queue"] == "garden") >= 26


def test_show_prints_typical_documents(months):
    shown = months("show", "t", "--examples", 2).stdout
    assert sum(f"{row['id']}: {row['text']}" in shown for row in tickets()) == 8
