"""Trees that version 0.1 exported, beside the paths that it gave."""

import json
from pathlib import Path

import pytest

import taxograph as tg

FOLDER = Path(__file__).with_name("format-1")
ASSIGNED = json.loads((FOLDER / "assigned.json").read_text())


@pytest.mark.parametrize("name", ["counts", "encoder", "taxogen"])
def test_a_released_tree_gives_the_same_paths(name, request):
    if name == "encoder":
        request.getfixturevalue("encoder")
    found = tg.assign(tg.read_taxonomy(FOLDER / f"{name}.json.gz"), ASSIGNED["texts"])
    for each, (path, scores) in zip(found, ASSIGNED[name], strict=True):
        assert list(each.path) == path
        # An int8 model rounds differently on another kind of processor.
        assert each.scores == pytest.approx(scores, abs=0.05 if name == "encoder" else 1e-4)
