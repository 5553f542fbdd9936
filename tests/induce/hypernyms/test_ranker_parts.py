import numpy as np
import pytest

from scripts.train_projection import Sample
from scripts.train_projection import gradients as projection_gradients
from taxograph.induce.hypernyms.ranker import neighbours
from taxograph.induce.hypernyms.ranker.known_edges import edge_matrix
from taxograph.induce.hypernyms.ranker.network import TrainingExamples, gradients, probabilities, untrained
from taxograph.induce.hypernyms.ranker.projection import ParentProjection
from taxograph.induce.hypernyms.ranker.rounds import ScoredShortlist
from taxograph.induce.hypernyms.ranker.sparse import Matrix, top_k
from taxograph.induce.hypernyms.selection import choose
from taxograph.model.graph import depths
from taxograph.vectors.table import unit


def test_the_gradient_is_that_of_the_listwise_loss():
    random = np.random.default_rng(0)
    right = np.eye(8, 5, dtype=bool)  # The last three terms have no right candidate.
    batch = TrainingExamples(random.normal(size=(8, 5, 4)), np.ones((8, 5), bool), right, np.ones(8))
    network = untrained(list("abcd"), batch, (6, 3))
    network = network._replace(weights=[each.astype(float) for each in network.weights])

    def loss():
        found = probabilities(network.activations(batch.inputs)[-1].reshape(8, 5))
        return -np.log(np.where(right.any(axis=1), (found * right).sum(axis=1), 1 - found.sum(axis=1))).mean()

    for weights, gradient in zip(network.weights, gradients(network, batch), strict=True):
        for place in np.ndindex(weights.shape):
            before = loss()
            weights[place] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(gradient[place], abs=1e-4)


def test_the_projections_gradient_is_that_of_its_loss():
    random = np.random.default_rng(0)
    projection = ParentProjection(*(random.normal(0, 0.2, shape) for shape in [(6, 4), 4, (4, 3), 4, 1]))
    correct = np.eye(2, 5, 3, dtype=bool)
    samples = [
        Sample(random.normal(size=(5, 6)), random.normal(size=(5, 3)), np.arange(2), correct) for _ in "ab"
    ]

    def loss():
        total = 0
        for inputs, centred, _, _ in samples:
            projected, generality = projection.outputs(projection.activations(inputs), centred)
            odds = np.exp(projected[:2] @ centred.T + generality) * (1 - np.eye(2, 5))
            total -= np.log(odds[correct] / odds.sum(axis=1)).sum()
        return total

    for weights, gradient in zip(projection, projection_gradients(projection, samples), strict=True):
        for place in np.ndindex(weights.shape):
            before = loss()
            weights[place] += 1e-8
            assert (loss() - before) / 1e-8 == pytest.approx(gradient[place], abs=1e-3)


def test_a_rejected_parents_probability_goes_to_the_others_and_to_none():
    ranking = ScoredShortlist(np.array([[1, 2], [0, 2], [0, 1]]), np.array([[0.5, 0.25], [0.1, 0.2], [0, 0]]))
    shortlist, left = ranking.without(edge_matrix([(0, 1)], 3))
    assert shortlist[0].tolist() == [-1, 2]
    assert left.tolist() == [[0, 0.5], [0.1, 0.2], [0, 0]]


def test_no_choice_closes_a_cycle_with_a_known_edge():
    shortlist, scores = np.array([[1, 2], [0, 2], [0, 1]]), np.array([[0, 0], [0.9, 0.5], [0, 0]])
    assert choose(shortlist, scores, 0.2, known=[(0, 1)]).tolist() == [-1, 1, -1]


def test_the_surer_of_two_opposite_edges_wins():
    shortlist = np.array([[1, 2], [0, 2], [0, 1]])
    assert choose(shortlist, np.array([[0.5, 0.3], [0.9, 0.05], [0.1, 0.1]]), 0.2).tolist() == [1, 0, -1]


@pytest.mark.parametrize("seed", range(5))
def test_no_choice_closes_a_cycle(seed):
    random = np.random.default_rng(seed)
    shortlist = random.integers(60, size=(60, 3))
    chosen = choose(shortlist, random.random((60, 3)), 0)
    pairs = [(child, shortlist[child, place]) for child, place in enumerate(chosen) if place >= 0]
    assert len(pairs) > 50
    assert set(depths(pairs)) == {term for pair in pairs for term in pair}


def test_the_strongest_entries_come_first():
    columns, values = top_k(Matrix(np.array([[0, 0.25, 3, 1], [0, 0, 0, 0], [0.5, 0, 0, 0]])), 2)
    assert columns.tolist() == [[2, 3], [-1, -1], [0, -1]]
    assert values.tolist() == [[3, 1], [0, 0], [0.5, 0]]


@pytest.mark.parametrize(("pool", "recall"), [(2000, 1), (500, 0.9)])
def test_neighbours_agree_with_comparing_all_pairs(monkeypatch, pool, recall):
    monkeypatch.setattr(neighbours, "POOL", pool)
    random = np.random.default_rng(0)
    vectors = unit(np.repeat(random.normal(size=(6, 16)), 250, axis=0) + random.normal(0, 0.4, (1500, 16)))
    found, _ = neighbours.nearest(vectors, vectors, np.arange(1500), 1, map)
    assert np.mean(found[:, 0] == (vectors @ vectors.T - 9 * np.eye(1500)).argmax(axis=1)) >= recall
