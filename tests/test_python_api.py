"""The package as a Python caller meets it: with a type checker, data frames and scikit-learn."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import taxograph as tg
from tests.planted_topics import planted

CALLER = """
import taxograph as tg

def top(store: tg.Store) -> tg.Term:
    return store.load("x").terms[0]

reveal_type(tg.induce_topics(["a"]).topics[0].name)
reveal_type(tg.open_store().evaluate("x", "gold").precision)
reveal_type(next(tg.assign(tg.induce_topics(["a"]), ["b"])).fits)
tg.induce_hypernyms(["a"], roots="b")
tg.export("not a taxonomy", "x.ttl")
"""


def test_a_type_checker_sees_the_types_from_outside(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER + "".join(f"reveal_type(tg.{name})\n" for name in tg.__all__))
    # On the path, the package counts as installed, and is read only because of its py.typed.
    environment = os.environ | {"PYTHONPATH": str(Path(tg.__file__).parents[1])}
    command = [sys.executable, "-m", "mypy", "--strict", "caller.py"]
    lines = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True
    ).stdout.splitlines()
    revealed = [
        line.partition("Revealed type is ")[2].replace("builtins.", "")
        for line in lines
        if "Revealed" in line
    ]
    assert [each.removesuffix(' | None"').strip('"') for each in revealed[:3]] == ["str", "float", "bool"]
    assert len(revealed) == 3 + len(tg.__all__) and '"Any"' not in revealed
    errors = [line for line in lines if ": error:" in line]
    assert len(errors) == 2 and '"roots"' in errors[0] and 'expected "Taxonomy"' in errors[1]


def test_the_estimator_works_in_a_pipeline():
    texts, subjects = planted(400)
    subjects = [subject for _, subject in subjects]
    frame = pd.DataFrame({"body": texts}, index=range(1000, 1400))
    count = len(set(subjects))
    pipeline = make_pipeline(FunctionTransformer(lambda rows: rows["body"]), tg.TopicTree(2, encoder="none"))
    pipeline = clone(pipeline).set_params(topictree__levels=count)
    with pytest.raises(NotFittedError):
        pipeline[-1].predict(texts)
    frame["topic"] = pipeline.fit_predict(frame)
    assert adjusted_rand_score(subjects, frame["topic"]) > 0.9
    assert pipeline.predict(frame[:50]).tolist() == frame["topic"][:50].tolist()
    assert pipeline[-1].predict(pd.Series([pd.NA], dtype="string")).tolist() == [-1]
    classifier = make_pipeline(tg.TopicTree(count, encoder="none"), LogisticRegression())
    assert classifier.fit(texts, subjects).score(texts, subjects) > 0.9


def test_results_make_data_frames():
    frame = pd.DataFrame({"id": [f"d{n}" for n in range(200)], "text": planted(200)[0]})
    tree = tg.induce_topics(frame, levels=2, encoder="none")
    assert pd.DataFrame(tg.assign(tree, frame))["id"].tolist() == frame["id"].tolist()
    assert pd.DataFrame(tree.rows()).query("depth == 1")["size"].sum() == 200
    kinds = tg.induce_hypernyms(pd.Series(["cheese", "goat cheese"]), method="strings")
    assert pd.DataFrame(kinds.rows()).set_index("child")["parent"]["goat cheese"] == "cheese"
