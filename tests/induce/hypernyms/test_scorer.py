"""The plug points: a parent scorer and an encoder of the user's own."""

import numpy as np
import pytest

import taxograph as tg
from taxograph.errors import SettingsError
from taxograph.model.validity import validate

pytestmark = pytest.mark.usefixtures("encoder")
TERMS = ["cheese", "brie", "fruit", "apple"]


class Fixed:
    def __init__(self, *triples):
        self.triples = triples

    def score(self, request):
        number, answer = request.terms.index, {}
        for child, parent, score in self.triples:
            scored = tg.ScoredParent(number(parent), score, "oracle", "model-1", ("it says so",))
            answer.setdefault(number(child), []).append(scored)
        return answer


class Wrapper:
    def score(self, request):
        return {c: [p._replace(source="wrapper") for p in request.ranked[c]] for c in request.children}


def test_a_scorers_source_model_and_evidence_reach_the_edges():
    taxonomy = tg.induce_hypernyms(TERMS, scorer=Fixed(("brie", "cheese", 0.3), ("brie", "fruit", 0.9)))
    assert taxonomy.pairs() == [("brie", "fruit")]
    [edge], [runner_up] = taxonomy.edges, taxonomy.candidates
    assert (edge.score, edge.source, edge.model, edge.evidence) == (0.9, "oracle", "model-1", ("it says so",))
    assert taxonomy.term[runner_up.parent].name == "cheese"


def test_no_scorer_can_close_a_cycle_or_give_the_root_a_parent():
    scorer = Fixed(
        ("brie", "cheese", 0.9), ("cheese", "brie", 0.8), ("apple", "apple", 1), ("fruit", "brie", 1)
    )
    taxonomy = tg.induce_hypernyms(TERMS, root="fruit", scorer=scorer)
    validate(taxonomy)
    assert taxonomy.pairs() == [("brie", "cheese")]


def test_a_scorer_can_wrap_the_ranker():
    plain, wrapped = (tg.induce_hypernyms(TERMS, root="food", scorer=s) for s in (None, Wrapper()))
    assert wrapped.edges == tuple(edge._replace(source="wrapper") for edge in plain.edges)
    [placement] = tg.expand(plain, ["gouda"], scorer=Wrapper())
    assert (placement.parents[0].name, placement.parents[0].source) == ("cheese", "wrapper")


@pytest.mark.parametrize("parent", [(99, 0.5), (-1, 0.5), (1, 1.5), (1, float("nan"))])
def test_an_impossible_answer_is_refused(parent):
    class Broken:
        def score(self, request):
            return {0: [parent]}

    with pytest.raises(SettingsError, match="The scorer gave 'apple'"):
        tg.induce_hypernyms(TERMS, scorer=Broken())


def test_any_object_that_encodes_will_do():
    class Letters:
        def encode(self, texts):
            return np.array(
                [[text.count(letter) for letter in "abcdefghijklmnopqrstuvwxyz"] for text in texts]
            )

    taxonomy = tg.induce_hypernyms([*TERMS, "goat cheese"], root="food", encoder=Letters())
    assert ("goat cheese", "cheese") in taxonomy.pairs()
