import json
from pathlib import Path

import pytest

from tests.planted_topics import planted


@pytest.fixture
def corpus(cli):
    lines = [json.dumps({"id": f"d{n}", "text": text}) for n, text in enumerate(planted(120)[0])]
    Path("notes.jsonl").write_text("\n".join(lines), encoding="utf-8")
    return lines


def test_topics_stores_a_tree_and_assign_prints_a_path_a_line(cli, corpus):
    assert (
        "9 topics, 120 documents"
        in cli("topics", "notes.jsonl", "--levels", "3,6", "--encoder", "none").stderr
    )
    printed = cli(
        "assign", "notes", "-", input="flour and yeast for the dough\n\nthe oven and the pastry\n"
    ).stdout
    first, empty, last = map(json.loads, printed.splitlines())
    assert empty == {"id": "2", "path": [], "labels": [], "scores": [], "fit": 0, "fits": False}
    assert first["path"] == last["path"]
    assert len(first["path"]) == len(first["labels"]) == len(first["scores"]) == 2


def test_under_takes_a_stored_taxonomy(cli, corpus):
    Path("menu.tsv").write_text("stadium\tall\nkitchen\tall\ntelescope\tall\n", encoding="utf-8")
    cli("import", "menu.tsv")
    assert "is-a" in cli("assign", "menu", "notes.jsonl", code=1).stderr
    cli("topics", "notes.jsonl", "--under", "menu", "--encoder", "none")
    assert json.loads(cli("assign", "notes", "-", input="flour\n").stdout)["labels"][0] == "kitchen"


def test_faults_in_the_input_are_named(cli, corpus):
    Path("broken.jsonl").write_text("\n".join([*corpus[:6], "{oops", *corpus[6:]]), encoding="utf-8")
    assert "line 7" in cli("topics", "broken.jsonl", code=1).stderr
    assert "'text'" in cli("topics", "notes.jsonl", "--text-field", "body", code=1).stderr
    assert "6,20" in cli("topics", "notes.jsonl", "--levels", "six", code=2).stderr
