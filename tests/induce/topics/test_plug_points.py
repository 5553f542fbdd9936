from dataclasses import fields

import pytest
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.metrics import adjusted_rand_score

import taxograph as tg
from taxograph.errors import ModelError, SettingsError
from taxograph.induce.topics.taxogen.settings import TaxogenOptions, TaxogenSettings
from tests.planted_topics import planted

TEXTS, PATHS = planted(180)


class BagOfWords:
    def encode(self, texts):
        return HashingVectorizer(n_features=256, stop_words="english").transform(texts).toarray()


def test_the_callers_encoder_shapes_the_tree_and_is_needed_again():
    tree = tg.induce_topics(TEXTS, levels=[6], encoder=BagOfWords())
    stored = [document.topic for document in tree.documents]
    assert adjusted_rand_score(as_labels(PATHS), stored) > 0.9
    assert [each.path[-1] for each in tg.assign(tree, TEXTS, encoder=BagOfWords())] == stored
    with pytest.raises(ModelError, match="your own encoder"):
        list(tg.assign(tree, TEXTS))


def as_labels(paths):
    return ["/".join(path) for path in paths]


@pytest.mark.parametrize(("wrong", "right"), [("level", "levels"), ("branchs", "branches")])
def test_a_misspelt_keyword_is_named(wrong, right):
    with pytest.raises(SettingsError, match=f"no keyword '{wrong}'. Did you mean '{right}'"):
        tg.induce_topics(TEXTS, **{wrong: None})


def test_every_setting_of_taxogen_is_a_typed_keyword():
    shared = {"depth", "language", "encoder", "seed"}
    assert {field.name for field in fields(TaxogenSettings)} == {*TaxogenOptions.__annotations__, *shared}
