import random
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

import pytest

import taxograph as tg
from taxograph import progress
from taxograph.errors import InputError, SettingsError, TaxographWarning
from taxograph.induce.topics import sample
from taxograph.induce.topics.adaptive import budget, space
from taxograph.model import ROOT_KEY, Edge, Taxonomy, Term
from taxograph.model.validity import validate
from taxograph.model.views import top_terms
from taxograph.parallel import LocalRunner
from taxograph.read.corpora.corpus import read_corpus
from tests.planted_topics import planted

TEXTS, PATHS = planted(240)


@pytest.fixture(scope="module")
def counted():
    return tg.induce_topics(TEXTS, levels=[3, 6], encoder="none")


@pytest.fixture(scope="module")
def encoded(encoder):
    return tg.induce_topics(TEXTS, levels=[3, 6])


@pytest.fixture(params=["counted", "encoded"])
def tree(request):
    return request.getfixturevalue(request.param)


def widths(tree):
    return [count for depth, count in sorted(Counter(topic.depth for topic in tree.topics).items()) if depth]


def check_shape(tree):
    validate(tree)
    assert all(len(children) > 1 for children in tree.subtopics.values())
    assert all(topic.size for topic in tree.topics)
    assert len({topic.name.casefold() for topic in tree.topics}) == len(tree.topics)
    assert sorted(m.term for m in tree.memberships if m.rank == 1) == sorted(tree.term)


def check_stored_paths(tree, texts):
    again = [(each.path or (ROOT_KEY,))[-1] for each in tg.assign(tree, texts)]
    assert again == [document.topic for document in tree.documents]


def purity(found, truth):
    best = Counter()
    for (group, _), count in Counter(zip(found, truth, strict=True)).items():
        best[group] = max(best[group], count)
    return best.total() / len(truth)


def test_new_documents_reach_the_planted_topics(tree):
    texts, paths = planted(120, seed=1)
    found = list(tg.assign(tree, texts))
    assert purity([each.path[0] for each in found], [path[0] for path in paths]) == 1
    assert purity([each.path for each in found], paths) > 0.95
    assert all(1 >= each.scores[0] >= each.scores[-1] > 0 for each in found)


def test_general_terms_stay_with_the_parent(tree):
    homes = {tree.term[m.term].name: tree.topic[m.topic] for m in tree.memberships if m.rank == 1}
    assert homes["telescope"].depth == 1
    assert homes["dark matter"].parent == homes["telescope"].key


def test_parents_get_names_that_the_documents_never_use(encoded):
    names = {encoded.topic[key].name for key in encoded.subtopics[ROOT_KEY]}
    assert names - {"cooking", "food", "foods"} == {"sports", "astronomy"}


def test_each_topic_has_terms_typical_documents_and_a_coherence(tree):
    typical = Counter(document.topic for document in tree.documents if document.excerpt)
    for topic in tree.topics[1:]:
        assert len(top_terms(tree, topic.key, 10)) >= 4
        assert topic.coherence > -1
        assert topic.key in tree.subtopics or typical[topic.key] == 3


def test_a_path_does_not_depend_on_the_batch(tree):
    check_stored_paths(tree, TEXTS)
    together = list(tg.assign(tree, TEXTS))
    for row in range(0, 240, 40):
        (alone,) = tg.assign(tree, [TEXTS[row]])
        assert (alone.path, alone.scores) == (together[row].path, together[row].scores)
        assert alone.scores[-1] == tree.documents[row].score


def test_a_stored_tree_assigns_as_before(counted, store):
    store.save(counted, name="tree")
    assert list(tg.assign(store.load("tree"), TEXTS)) == list(tg.assign(counted, TEXTS))


def test_a_document_about_two_siblings_stays_at_their_parent(counted):
    (found,) = tg.assign(counted, ["The player and the coach at the stadium for a tournament."])
    assert len(found.path) == 1


def test_scores_follow_a_topic_that_has_moved(counted):
    before = next(tg.assign(counted, TEXTS[:1]))
    other = next(key for key in counted.subtopics[ROOT_KEY] if key != before.path[0])
    topics = tuple(t._replace(parent=other) if t.key == before.path[1] else t for t in counted.topics)
    after = next(tg.assign(replace(counted, topics=topics), TEXTS[:1]))
    assert after.path == (other, before.path[1])
    assert after.scores[0] >= after.scores[1] == before.scores[1]


@pytest.mark.parametrize("levels", [[2], [3, 4], [5, 9], [2, 4, 8], [4, 5, 17], [10, 120]])
def test_levels_are_exact(levels):
    tree = tg.induce_topics(TEXTS, levels=levels, encoder="none")
    assert widths(tree) == levels
    check_shape(tree)


def test_the_data_choose_the_widths():
    assert widths(tg.induce_topics(TEXTS, encoder="none")) == [6]
    deep = tg.induce_topics(TEXTS, depth=3, encoder="none")
    assert len(widths(deep)) == 3
    check_shape(deep)


@pytest.mark.parametrize("options", [{}, {"depth": 3}, {"levels": [6, 200]}])
def test_thirty_documents_give_a_shallow_tree_and_a_warning(options):
    with pytest.warns(TaxographWarning) as warnings:
        tree = tg.induce_topics(TEXTS[:30], encoder="none", **options)
    assert any("only 30" in str(warning.message) for warning in warnings)
    assert len(widths(tree)) == 1
    check_shape(tree)


@pytest.mark.filterwarnings("ignore::taxograph.errors.TaxographWarning")
def test_any_small_corpus_gives_a_valid_tree_or_a_clear_error():
    draw, trees = random.Random(0), 0
    words = ["cat", "cats", "dog", "red", "the", "apple pie", "42", "$x$", "run", "!", "Oslo", "rain"]
    for _ in range(60):
        texts = [
            " ".join(draw.choices(words, k=draw.randrange(4))) for _ in range(draw.choice([2, 3, 8, 150]))
        ]
        options = draw.choice([{}, {"depth": 2}, {"levels": [2, 4]}, {"levels": [3, 5, 12]}])
        try:
            tree = tg.induce_topics(texts, encoder="none", language="en", **options)
        except InputError:
            continue
        check_shape(tree)
        check_stored_paths(tree, texts)
        trees += 1
    assert trees > 30


def test_odd_documents_are_kept_and_counted():
    notes = []
    listener = SimpleNamespace(note=notes.append, stage=lambda *_: nullcontext(lambda done: None))
    texts = [*TEXTS, "", " ", TEXTS[0], "flour and dough " * 5000, "1234 ???"]
    with progress.listening(listener):
        tree = tg.induce_topics(texts, levels=[3], encoder="none")
    assert [document.topic == ROOT_KEY for document in tree.documents[-5:]] == [
        True,
        True,
        False,
        False,
        True,
    ]
    for count in "2 empty", "1 duplicate", "1 very long", "1 without a known term":
        assert count in notes[-1]


@pytest.mark.parametrize("texts", [["", ""], ["the same"] * 50, ["1", "2", "3"]])
def test_a_corpus_without_topics_is_refused(texts):
    with pytest.raises(InputError):
        tg.induce_topics(texts, encoder="none")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"levels": [5, 5]}, "totals"),
        ({"levels": [1, 4]}, "2 to"),
        ({"levels": [3, 6], "depth": 3}, "one of them"),
        ({"depth": 0}, "depth"),
        ({"language": "French"}, "two-letter"),
        ({"method": "lda"}, "adaptive or taxogen"),
        ({"method": "taxogen", "levels": [3]}, "levels"),
        ({"method": "adaptive", "preset": "base"}, "preset"),
    ],
)
def test_wrong_settings_are_refused(options, cause):
    with pytest.raises(SettingsError, match=cause):
        tg.induce_topics(TEXTS, **options)


def test_french_can_rest_on_counts():
    texts, paths = planted(160, "fr")
    tree = tg.induce_topics(texts, levels=[2, 4], encoder="none")
    assert (tree.provenance.language, tree.provenance.params["encoder"]) == ("fr", "none")
    assert purity([document.topic for document in tree.documents], paths) > 0.95
    assert not {"le", "la", "une", "avec"} & {term.name for term in tree.terms}


def test_french_sent_down_an_english_tree_is_warned_of(counted):
    with pytest.warns(TaxographWarning, match="'fr'"):
        list(tg.assign(counted, planted(10, "fr")[0]))


def test_a_large_corpus_is_fitted_on_a_sample_whatever_the_cores(monkeypatch):
    monkeypatch.setattr(space, "MAX_CLUSTERED", 600)
    texts, paths = planted(5200)
    one, two = (tg.induce_topics(texts, levels=[3, 6], encoder="none", jobs=jobs) for jobs in (1, 2))
    assert one == two
    assert purity([document.topic for document in one.documents], paths) > 0.95


def test_past_its_budget_the_encoder_is_distilled(encoder, monkeypatch):
    monkeypatch.setattr(space, "SHORT", budget.TokenBudget(whole=1000, distilled=3000, lsa_weight=0.25))
    tree = tg.induce_topics(TEXTS, levels=[3])
    monkeypatch.setattr(type(encoder), "encode", None)
    check_stored_paths(tree, TEXTS)
    assert purity([document.topic for document in tree.documents], [path[0] for path in PATHS]) == 1


def test_the_sample_is_bounded_and_the_same_in_any_order(monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_DOCUMENTS", 300)
    texts = [f"text {number}" for number in range(30_000)]
    first, second = (sample.draw_sample(read_corpus(each), LocalRunner(1)) for each in (texts, texts[::-1]))
    assert first == second
    assert (len(first.texts), first.is_whole) == (300, False)


def categories(*edges):
    names = list(dict.fromkeys(name for edge in edges for name in edge))
    terms = tuple(Term(number, name) for number, name in enumerate(names))
    return Taxonomy(terms=terms, edges=tuple(Edge(*map(names.index, edge)) for edge in edges))


def test_subtopics_are_found_under_the_users_categories(encoder):
    seed = categories(("Athletics", "Site"), ("Cuisine", "Site"), ("Outer space", "Site"))
    tree = tg.induce_topics(TEXTS, under=seed, levels=[6])
    check_shape(tree)
    found = list(tg.assign(tree, TEXTS))
    assert {(path[0], each.labels[0]) for path, each in zip(PATHS, found, strict=True)} == {
        ("sports", "Athletics"),
        ("food", "Cuisine"),
        ("astronomy", "Outer space"),
    }
    assert purity([each.path for each in found], PATHS) > 0.95


@pytest.mark.parametrize("model", ["none", None])
def test_a_category_without_documents_is_kept_and_named_in_a_warning(model, encoder):
    seed = categories(("stadium", "all"), ("kitchen", "all"), ("telescope", "all"), ("knitting", "all"))
    with pytest.warns(TaxographWarning, match="knitting"):
        tree = tg.induce_topics(TEXTS, under=seed, encoder=model)
    assert [tree.topic[key].size for key in ("stadium", "kitchen", "telescope", "knitting")] == [
        80,
        80,
        80,
        0,
    ]


def test_under_an_induced_tree_documents_keep_their_upper_path(counted):
    tree = tg.induce_topics(TEXTS, under=counted, levels=[13], encoder="none")
    assert widths(tree) == [3, 6, 13]
    check_shape(tree)
    assert [each.path[:2] for each in tg.assign(tree, TEXTS)] == [e.path for e in tg.assign(counted, TEXTS)]


@pytest.mark.parametrize(
    "options", [{"levels": [3], "encoder": "none"}, {"method": "taxogen", "depth": 1, "branches": 3}]
)
def test_a_split_moves_documents_and_terms_down_and_assign_follows(options):
    before = tg.induce_topics(TEXTS, **options)
    key = next(
        document.topic for document, path in zip(before.documents, PATHS, strict=True) if "soup" in path
    )
    after = tg.split_topic(before, key, TEXTS, 2, encoder="none")
    check_shape(after)
    check_stored_paths(after, TEXTS)
    assert [after.topic[child].size for child in after.subtopics[key]] == [40, 40]
    assert before.artifacts.items() < after.artifacts.items()
    homes = {after.term[m.term].name: m.topic for m in after.memberships if m.rank == 1}
    assert {homes["flour"], homes["broth"]} == set(after.subtopics[key])
    assert homes["kitchen"] == key


def test_a_split_needs_the_trees_own_corpus(counted):
    with pytest.raises(InputError, match="does not hold"):
        tg.split_topic(counted, counted.topics[-1].key, ["nothing of the kind"] * 240)
