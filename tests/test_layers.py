"""Data flows one way, and quick commands load no heavy library."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import pytest

import taxograph as tg
from tests.made_up import chain, from_pairs

PACKAGE = Path(tg.__file__).parent
BASE = {"model", "errors", "progress", "parallel", "dask_runner", "version"}
STAGES = {"read", "terms", "vectors", "induce", "llm", "edit", "store", "evaluate", "write"}
ALLOWED = {
    "vectors": {"terms"},
    "induce": {"terms", "vectors"},
    "llm": {"induce"},
    "evaluate": {"store"},
    "api": STAGES,
    "workbench": {"api", "read", "edit", "store", "write"},
    "cli": {"api", "workbench"},
    "__main__": {"cli"},
}
HOMES = {
    "click": "cli/",
    "tqdm": "cli/",
    "flask": "workbench/",
    "openai": "llm/server.py",
    "onnxruntime": "vectors/runtime.py",
    "py2neo": "store/py2neo_graph.py",
}


def imports(node):
    """Those that run: what only a type checker sees is no dependency."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    for child in ast.iter_child_nodes(node):
        yield from imports(child)


def test_nothing_imports_a_later_stage():
    faults = []
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE).as_posix()
        own = name.split("/")[0].removesuffix(".py")
        for module in imports(ast.parse(path.read_text(encoding="utf-8"))):
            top, stage, *_ = [*module.split("."), own]
            wrong_way = top == "taxograph" and stage not in {own, *BASE, *ALLOWED.get(own, ())}
            if wrong_way or top == "pickle" or not name.startswith(HOMES.get(top, "")):
                faults.append(f"{name}: {module}")
    assert faults == []


def test_no_modules_import_each_other():
    """Imports inside functions count too: they only hide a cycle."""
    modules = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for path in PACKAGE.rglob("*.py")
    }
    needs = {
        module: {
            name if name in modules else name.rpartition(".")[0]
            for name in imports(ast.parse(path.read_text(encoding="utf-8")))
        }
        for module, path in modules.items()
    }
    graphlib.TopologicalSorter(needs).prepare()


def test_imports_by_name_hide_no_other_cycle():
    """Only commands are loaded by name. The package's own lazy names are for them and for `to_rdflib`."""
    sources = {p.relative_to(PACKAGE).as_posix(): p.read_text("utf-8") for p in PACKAGE.rglob("*.py")}
    assert [name for name, text in sources.items() if "import_module(" in text] == ["cli/main.py"]
    users = [name for name, text in sources.items() if "taxograph" in imports(ast.parse(text))]
    assert [name for name in users if not name.startswith("cli/")] == ["model/taxonomy.py"]


@pytest.mark.parametrize("call", ["--help", "list", "show x", "query roots"])
def test_quick_commands_import_no_model_library(call, tmp_path):
    with tg.open_store(tmp_path / "taxograph.db") as store:
        store.save(from_pairs(chain(3)), "x")
    command = [sys.executable, "-X", "importtime", "-m", "taxograph", *call.split()]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & {"sklearn", "gensim", "scipy", "onnxruntime", "tokenizers", "neo4j", "rdflib"}


def test_every_public_name_resolves():
    assert all(getattr(tg, name) for name in tg.__all__)
