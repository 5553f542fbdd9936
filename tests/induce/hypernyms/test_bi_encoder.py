import pytest

import taxograph as tg
from taxograph.errors import ModelError, TaxographWarning
from taxograph.induce.hypernyms.ranker import scorer
from taxograph.vectors.hub import DEFAULT_ENCODER

PARENTS = {
    "Saucepans": "Cookware",
    "Woks": "Cookware",
    "Skillets": "Cookware",
    "Sandals": "Footwear",
    "Sneakers": "Footwear",
    "Loafers": "Footwear",
    "Armchairs": "Seating",
    "Bar Stools": "Seating",
    "Sofas": "Seating",
}
TERMS = [*dict.fromkeys(PARENTS.values()), *PARENTS]


def logits(model, terms, eligible):
    pairs = model.pairs(model.encode(terms, 1), eligible)
    return pairs.queries @ pairs.keys.T + pairs.generality, pairs.has_children


def test_it_prefers_a_terms_own_parent_and_tells_parents_from_leaves(bi_encoder):
    scores, has_children = logits(bi_encoder, TERMS, len(TERMS))
    preferred = (scores[3:, :3] - scores[3:, :3].mean(axis=0)).argmax(axis=1)
    assert [TERMS[parent] for parent in preferred] == list(PARENTS.values())
    assert has_children[:3].min() > has_children[3:].max()


def test_new_terms_do_not_change_what_it_says_of_the_others(bi_encoder):
    size = len(TERMS)
    alone, beside = (logits(bi_encoder, TERMS + new, size)[0] for new in ([], ["Boots", "Kettles"]))
    assert beside[:size, :size] == pytest.approx(alone, abs=1e-3)


def refuse():
    raise ModelError("It could not be fetched")


def test_a_machine_that_cannot_fetch_it_is_told_and_gets_the_smaller_model(encoder, monkeypatch):
    monkeypatch.setattr(scorer, "load_bi_encoder", refuse)
    named = tg.induce_hypernyms(TERMS, root="Goods", encoder=DEFAULT_ENCODER)
    with pytest.warns(TaxographWarning, match="could not be fetched, so parents are ranked less well"):
        assert tg.induce_hypernyms(TERMS, root="Goods").edges == named.edges


@pytest.mark.filterwarnings("error::taxograph.errors.TaxographWarning")
def test_a_named_encoder_or_a_long_list_does_not_load_it(encoder, monkeypatch):
    monkeypatch.setattr(scorer, "load_bi_encoder", refuse)
    assert tg.induce_hypernyms(TERMS, root="Goods", encoder=DEFAULT_ENCODER).edges
    monkeypatch.setattr(scorer, "MAX_TERMS", len(TERMS) - 1)
    assert tg.induce_hypernyms(TERMS, root="Goods").edges
