import json
from pathlib import Path

import taxograph as tg

EDGES = "dog\tpet\npet\tanimal\ndog\tanimal\nanimal\tdog\n"


def test_import_check_and_export(cli, address):
    Path("pets.tsv").write_text(EDGES)
    result = cli("import", "pets.tsv", "--store", address)
    assert result.stdout.startswith(
        "Stored 'pets': 3 terms, 3 edges, 1 at the top, 1 with several parents.\n"
    )
    assert "'animal -> dog'" in result.stderr
    assert cli("check", "pets", "--store", address).stdout == (
        "Cycles: 1\n  animal -> dog  (set aside)\n"
        "Redundant edges: 1\n  dog -> animal  (implied through 'pet')\n"
    )
    found = json.loads(cli("check", "pets", "--json", "--strict", "--store", address, code=1).stdout)
    assert found[0] == {"kind": "cycle", "terms": ["animal", "dog"], "detail": "set aside"}
    cli("export", "pets", "-o", "out.tsv", "--store", address)
    assert sorted(Path("out.tsv").read_text().splitlines()) == sorted(EDGES.splitlines())


def test_standard_input_and_output(cli):
    cli("import", "-", "--name", "pets", "--role", "induced", "--root", "pet", input="pet > dog\n")
    turtle = cli("export", "pets", "-o", "-", "--format", "ttl", "--base", "https://x.org/").stdout
    assert 'dcterms:title "pets"@en' in turtle
    assert "<https://x.org/>" in turtle
    with tg.open_store() as store:
        stored = store.load("pets")
    assert (stored.provenance.role, stored.term[stored.root].name) == ("induced", "pet")


def test_an_export_never_overwrites_the_store(cli):
    cli("import", "-", "--name", "pets", input="dog\tpet\n")
    assert "is a database" in cli("export", "pets", "-o", "taxograph.db", "--format", "tsv", code=1).stderr
    assert "pets" in cli("list").stdout


def test_a_bad_file_is_one_line_and_stores_nothing(cli):
    Path("bad.ttl").write_text("<a> <b>")
    assert len(cli("import", "bad.ttl", code=1).stderr.splitlines()) == 1
    assert "bad" in cli("export", "bad", "-o", "bad.ttl", code=1).stderr
    assert Path("bad.ttl").read_text() == "<a> <b>"
