"""Trees that version 0.1 exported, beside the paths that it gave."""

import gzip
import json
from dataclasses import replace
from pathlib import Path

import pytest

import taxograph as tg
from taxograph.errors import InputError, TaxographWarning
from tests.planted_topics import planted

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


@pytest.mark.parametrize("name", ["counts", "taxogen"])
def test_a_migrated_store_gives_the_same_paths(name, tmp_path):
    path = tmp_path / "store.db"
    path.write_bytes(gzip.decompress((FOLDER / "trees.db.gz").read_bytes()))
    with tg.open_store(path) as store:
        found = tg.assign(store.load(name), ASSIGNED["texts"])
        assert [list(each.path) for each in found] == [path for path, _ in ASSIGNED[name]]
        assert {header.format for header in store.list()} == {2}


@pytest.fixture(scope="module")
def tree():
    return tg.read_taxonomy(FOLDER / "counts.json.gz")


OWN, LATER = planted(120)[0], planted(20, seed=9)[0]


def test_an_update_leaves_out_the_trees_own_documents(tree):
    with pytest.warns(TaxographWarning, match="Left out 120 documents"):
        grown = tg.update(tree, OWN + LATER).tree
    assert [each.name for each in grown.documents] == [str(n) for n in range(1, 141)]
    with pytest.warns(TaxographWarning), pytest.raises(InputError, match="holds them already"):
        tg.update(grown, OWN + LATER)


def test_row_numbers_of_other_texts_are_not_taken_for_the_trees_own(tree, recwarn):
    assert len(tg.update(tree, LATER).tree.documents) == 140
    assert not [each for each in recwarn if "0.1.0" in str(each.message)]


def test_own_texts_under_other_row_numbers_give_a_warning(tree):
    with pytest.warns(TaxographWarning, match="may be in the tree already"):
        tg.update(tree, LATER + OWN)


def test_without_excerpts_the_users_own_ids_decide(tree):
    documents = tuple(each._replace(name=f"T{each.name}", excerpt=None) for each in tree.documents)
    rows = [{"id": f"T{n}", "text": text} for n, text in enumerate(OWN + LATER, 1)][100:]
    with pytest.warns(TaxographWarning, match="Left out 20 documents"):
        assert len(tg.update(replace(tree, documents=documents), rows).tree.documents) == 140
