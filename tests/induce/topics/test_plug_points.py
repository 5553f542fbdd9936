from dataclasses import fields

import numpy as np
import pytest
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.metrics import adjusted_rand_score

import taxograph as tg
from taxograph.errors import InputError, ModelError, SettingsError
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


def test_given_embeddings_decide_whatever_the_words_say():
    def vectors(count):
        return np.eye(16)[np.arange(count) // 6 % 3] + np.random.default_rng(count).normal(
            0, 0.05, (count, 16)
        )

    tree = tg.induce_topics(TEXTS, levels=[3], embeddings=vectors(180))
    stored = [document.topic for document in tree.documents]
    assert adjusted_rand_score(np.arange(180) // 6 % 3, stored) == 1
    later = planted(18, seed=1)[0]
    assert [each.path[0] for each in tg.assign(tree, later, embeddings=vectors(18))] == stored[:18]
    assert [d.topic for d in tg.update(tree, later, embeddings=vectors(18)).tree.documents[180:]] == stored[
        :18
    ]
    with pytest.raises(InputError, match=r"\(17, 16\) for 18 documents"):
        tg.assign(tree, later, embeddings=vectors(17))


def test_the_callers_namer_names_every_topic():
    class Sizes:
        def name(self, request):
            return {group.key: f"{n}: {group.size}" for n, group in enumerate(request.groups)}

    tree = tg.induce_topics(TEXTS, levels=[3], encoder="none", namer=Sizes())
    assert {(topic.name.partition(": ")[2], topic.source) for topic in tree.topics[1:]} == {("60", "Sizes")}
