import os
import subprocess
import sys


def test_redirected_output_is_utf8_under_a_windows_code_page(cli, tmp_path):
    (tmp_path / "food.tsv").write_text("豆腐\tŁąka\nmiso\tŁąka\n", encoding="utf-8")
    cli("import", "food.tsv")
    command = [sys.executable, "-m", "taxograph", "show", "food"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "豆腐" in printed.decode("utf-8")
