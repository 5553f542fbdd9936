"""Floors that a worse method falls through, on PyPI's topic tree, which nothing was trained on."""

import pytest

import taxograph as tg
from taxograph.api.demo import pypi_topics
from taxograph.errors import ModelError
from taxograph.induce.hypernyms.ranker import pair_features, rounds

pytestmark = pytest.mark.usefixtures("encoder")
GOLD = pypi_topics()
FLOOR = 0.222
TERMS = [term.name for term in GOLD.terms]


def accuracy():
    found = set(tg.induce_hypernyms(TERMS, root="Topic", attach_all=True).pairs())
    return len(found & set(GOLD.pairs())) / len(found)


def test_the_ranker_stays_above_a_floor_that_the_first_round_alone_misses(monkeypatch):
    whole = accuracy()
    monkeypatch.setattr(rounds, "FIRST_ROUND_WEIGHT", 1)
    assert whole > FLOOR > accuracy()


def test_weights_refuse_features_in_another_order(monkeypatch):
    lexical = pair_features._lexical
    monkeypatch.setattr(pair_features, "_lexical", lambda *given: dict(reversed(lexical(*given).items())))
    with pytest.raises(ModelError, match="trained on other features"):
        tg.induce_hypernyms(["dog", "animal", "cat"])
