"""Real text that every install has: SciPy's docstrings, labelled by their subpackage."""

import ast
from importlib.util import find_spec
from pathlib import Path

import pytest
from sklearn.metrics import normalized_mutual_info_score

import taxograph as tg

SUBPACKAGES = ("stats", "signal", "linalg", "optimize", "interpolate", "ndimage")


@pytest.fixture(scope="module")
def docstrings():
    folder, found = Path(find_spec("scipy").origin).parent, {}
    for name in SUBPACKAGES:
        texts = [
            " ".join((ast.get_docstring(node) or "").partition("Parameters\n")[0].split()[:40])
            for path in sorted((folder / name).glob("*.py"))
            for node in ast.parse(path.read_bytes()).body
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_")
        ]
        found |= dict.fromkeys([text for text in texts if text.count(" ") >= 5][:120], name)
    return found


# About .05 below what was measured, which leaves room for other versions of SciPy.
@pytest.mark.parametrize(("model", "floor"), [(None, 0.71), ("none", 0.65)])
def test_the_default_method_finds_the_subpackages(docstrings, model, floor, encoder):
    tree = tg.induce_topics(list(docstrings), levels=[len(SUBPACKAGES)], encoder=model)
    found = [document.topic for document in tree.documents]
    assert normalized_mutual_info_score(list(docstrings.values()), found) >= floor
