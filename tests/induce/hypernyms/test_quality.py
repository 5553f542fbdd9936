"""Floors that a worse method falls through, on PyPI's topic tree, which nothing was trained on."""

import pytest

import taxograph as tg
from taxograph.api.demo import pypi_topics
from taxograph.errors import ModelError
from taxograph.induce.hypernyms.ranker import embeddings, neighbours, pair_features, rounds, string_features
from taxograph.vectors.hub import DEFAULT_ENCODER

pytestmark = pytest.mark.usefixtures("encoder")
GOLD = pypi_topics()
FLOOR = 0.212
TERMS = [term.name for term in GOLD.terms]


def edge_f1():
    found = set(
        tg.induce_hypernyms(TERMS, root="Topic", invent_headings=False, encoder=DEFAULT_ENCODER).pairs()
    )
    return 2 * len(found & set(GOLD.pairs())) / (len(found) + len(GOLD.edges))


def test_the_ranker_stays_above_a_floor_that_the_first_round_alone_misses(monkeypatch):
    whole = edge_f1()
    monkeypatch.setattr(rounds, "FIRST_ROUND_WEIGHT", 1)
    assert whole > FLOOR > edge_f1()


def test_a_vague_root_does_not_draw_the_terms_that_the_models_do_not_know(bi_encoder):
    parents = [parent for _, parent in tg.induce_hypernyms(TERMS, root="Topic").pairs()]
    assert parents.count("Topic") < len(TERMS) / 3


def test_the_economies_of_long_lists_barely_change_the_result(monkeypatch):
    plain = set(tg.induce_hypernyms(TERMS, root="Topic", encoder=DEFAULT_ENCODER).pairs())
    monkeypatch.setattr(embeddings, "LONG_LIST", 0)
    monkeypatch.setattr(string_features, "PIECE", 70)
    monkeypatch.setattr(neighbours, "ROWS", 50)
    assert len(plain ^ set(tg.induce_hypernyms(TERMS, root="Topic", encoder=DEFAULT_ENCODER).pairs())) <= 4


def test_weights_refuse_features_in_another_order(monkeypatch):
    lexical = pair_features._lexical
    monkeypatch.setattr(pair_features, "_lexical", lambda *given: dict(reversed(lexical(*given).items())))
    with pytest.raises(ModelError, match="trained on other features"):
        tg.induce_hypernyms(["dog", "animal", "cat"])
