import json
import random

import pytest
from sklearn import metrics

import taxograph as tg
from taxograph.errors import InputError
from tests.made_up import chain, from_pairs, random_tree


@pytest.mark.parametrize("seed", range(3))
def test_each_level_equals_scikit_learn(store, seed, monkeypatch):
    monkeypatch.setattr(store.engine, "batch_rows", 50)
    tree, rng = store.save(random_tree(seed), "tree"), random.Random(seed)
    paths = {d.name: [rng.choice("abc"), d.topic[-1]][: rng.choice([0, 1, 2, 2, 2])] for d in tree.documents}
    records = [{"id": name, "text": "some text", "path": path} for name, path in paths.items()]
    scores = store.evaluate("tree", labels=rng.sample(records, len(records)))
    labelled = [document for document in tree.documents if paths[document.name]]
    assert scores.documents == len(labelled) and len(scores.levels) >= 2
    for level in scores.levels:
        truth = ["/".join(paths[d.name][: level.level]) for d in labelled]
        found = ["/".join(tree.path(d.topic)[: level.level]) for d in labelled]
        (_, only_found), (only_true, both) = metrics.cluster.pair_confusion_matrix(truth, found)
        assert level.precision == pytest.approx(both / (both + only_found))
        assert level.recall == pytest.approx(both / (both + only_true))
        assert level.fowlkes_mallows == pytest.approx(metrics.fowlkes_mallows_score(truth, found))
        assert level.nmi == pytest.approx(metrics.normalized_mutual_info_score(truth, found))
        assert level.purity == metrics.cluster.contingency_matrix(truth, found).max(axis=0).sum() / len(truth)


def two_subjects(seed):
    rng = random.Random(seed)
    words = {"food": "bread cheese oven butter soup recipe", "space": "orbit rocket planet comet moon galaxy"}
    subjects = rng.choices(list(words), k=200)
    return [{"text": " and ".join(rng.sample(words[each].split(), 4)), "path": [each]} for each in subjects]


@pytest.mark.filterwarnings("ignore::taxograph.TaxographWarning")
def test_other_documents_with_the_same_line_numbers_are_assigned_first(cli, address, tmp_path):
    with tg.open_store(address) as store:
        store.save(tg.induce_topics(two_subjects(0), levels=[2], encoder="none"), "tree")
    for seed in (0, 1):
        (tmp_path / "labelled.jsonl").write_text("\n".join(map(json.dumps, two_subjects(seed))))
        result = cli("evaluate", "tree", "--labels", "labelled.jsonl", "--json", "--store", address)
        assert json.loads(result.stdout)["levels"][0]["nmi"] == pytest.approx(1)
        assert ("assigned first" in result.stderr) == bool(seed)


def test_an_is_a_taxonomy_has_no_documents_to_score(store):
    store.save(from_pairs(chain(2)), "kinds")
    with pytest.raises(InputError, match="gold="):
        store.evaluate("kinds", labels=two_subjects(0))
