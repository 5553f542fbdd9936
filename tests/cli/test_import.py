from click.testing import CliRunner

from taxograph.cli.main import main


def run(tmp_path, text, *options):
    (path := tmp_path / "wares.csv").write_text(text)
    return CliRunner().invoke(main, ["import", str(path), "--store", str(tmp_path / "a.db"), *options])


def test_the_summary_says_how_the_file_was_read(tmp_path):
    result = run(tmp_path, "Code,Title\n01,Boats\n01.1,Rowing boats\n01.1.1,Skiffs\n02,Carts\n02.1,Wagons\n")
    assert result.stdout.splitlines() == [
        "Stored 'wares': 5 terms, 3 edges, 2 at the top, 0 with several parents.",
        "Read as a hierarchy held in codes (names in 'Title', codes in 'Code'). For example:",
        "  Boats > Rowing boats > Skiffs",
        "  Carts > Wagons",
    ]


def test_a_refusal_stores_nothing_and_its_advice_works(tmp_path):
    text = "Aisle,Product\nCheese,Brie\nCheese,Gouda\nFruit,Pear\n"
    refused = run(tmp_path, text)
    assert refused.exit_code == 1
    assert "give --level-columns Aisle,Product" in refused.stderr
    assert "  Cheese > Brie" in run(tmp_path, text, "--level-columns", "Aisle,Product").stdout
