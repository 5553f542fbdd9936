"""The demo runs, the tutorials' examples run after it, and the reference is current."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import rdflib

import taxograph as tg
from scripts import api_reference, cli_reference

ROOT = Path(__file__).parents[1]
TUTORIALS = ["tutorial.md", "cypher.md", "evaluation.md", "ontology-tools.md", "python.md", "tagging.md"]


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def run_examples(page, folder):
    blocks = re.findall(r"```(sh|python)\n(.*?)```", page, re.DOTALL)
    assert blocks
    runners = {"sh": ["bash", "-eo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
    return "".join(run([*runners[language], code], folder) for language, code in blocks)


@pytest.fixture(scope="module")
def after_demo(tmp_path_factory, encoder):
    folder = tmp_path_factory.mktemp("demo")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TAXOGRAPH_STORE", raising=False)
        return folder, run([sys.executable, "-m", "taxograph", "demo"], folder)


def test_the_demo_stores_and_exports_both_kinds_and_its_hints_work(after_demo):
    folder, printed = after_demo
    stored = {each["name"]: each for each in json.loads(run(["taxograph", "list", "--json"], folder))}
    assert stored["demo-topics"]["topics"] > 10 and stored["demo-kinds"]["edges"] > 100
    graph = rdflib.Graph().parse(folder / "taxograph-demo" / "demo-topics.ttl")
    assert len(set(graph.subjects(rdflib.RDF.type, rdflib.SKOS.Concept))) == stored["demo-topics"]["topics"]
    hints = [line for line in printed.splitlines() if line.startswith("  taxograph") and "YOUR" not in line]
    assert hints and run(["bash", "-ec", "\n".join(hints)], folder)


def test_numerical_code_is_not_named_after_headings_that_only_share_stray_words(after_demo):
    with tg.open_store(after_demo[0] / "taxograph.db") as store:
        tops = " ".join(topic.name for topic in store.load("demo-topics").topics if topic.depth == 1)
    assert tops and not re.search("technical support|customer service|general knowledge|recreation", tops)


def test_the_demo_does_not_replace_what_is_not_its_own(cli, tmp_path):
    (tmp_path / "mine.tsv").write_text("a\tb\n")
    cli("import", "mine.tsv", "--name", "demo-kinds")
    assert "already has" in cli("demo", code=1).stderr


@pytest.mark.parametrize("page", TUTORIALS)
def test_the_examples_run(after_demo, page):
    run_examples((ROOT / "docs" / page).read_text(encoding="utf-8"), after_demo[0])


def test_the_demo_ends_with_a_question_that_only_the_graph_answers(after_demo):
    answer = after_demo[1].partition("any kind of regression")[2]
    assert re.search(r"sklearn\.linear_model\.\w+ +.*(ridge|logistic|linear) regression", answer)


def test_the_tutorial_goes_from_a_folder_of_text_to_a_prompt(after_demo, address, tmp_path, monkeypatch):
    shutil.copytree(
        after_demo[0] / "taxograph-demo" / "docstrings", tmp_path / "taxograph-demo" / "docstrings"
    )
    monkeypatch.setenv("TAXOGRAPH_STORE", address)
    page = (ROOT / "docs" / "knowledge-graph.md").read_text(encoding="utf-8")
    printed = run_examples(page if "://" in address else page.partition("## On Neo4j only")[0], tmp_path)
    assert "Question: " in printed and "sklearn.linear_model" in printed


@pytest.mark.parametrize(("page", "script"), [("cli.md", cli_reference), ("api.md", api_reference)])
def test_the_references_are_current(page, script):
    assert (ROOT / "docs" / page).read_text(encoding="utf-8") == script.reference(), "run `make docs`"


def test_links_lead_somewhere():
    broken = []
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / file if file else page
            headings = (
                re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
                if anchor and target.exists()
                else []
            )
            anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []
