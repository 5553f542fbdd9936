from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from taxograph.induce.topics.taxogen import hyponyms, labels, naming
from taxograph.induce.topics.taxogen.lexicon import in_domain
from taxograph.induce.topics.taxogen.recursion import TermNode
from taxograph.induce.topics.taxogen.split import TermCluster
from taxograph.model import Edge
from taxograph.vectors.table import unit


@pytest.fixture
def topic(pets):
    """Cat and dog, below pet."""
    ones = np.ones(2)
    cluster = TermCluster(np.array([0, 1]), np.array([[3.0, 0], [0, 1]]), ones, ones, ones, np.arange(6))
    evidence = labels.CorpusStatistics(pets, np.ones(3, dtype=bool), np.ones(3), None)
    return labels.Candidates(cluster, np.ones(2, dtype=bool), np.array([2]), evidence)


COSINE = (0.5**0.5 + 1) / 2  # Of either, in the cluster's own space, moved to 0..1.


def test_inclusion_is_the_share_of_documents_that_hold_a_parent_term(topic):
    assert labels.RANKERS["incl"](topic) == pytest.approx(np.sqrt(COSINE * np.array([3 / 4, 3 / 5])))


def test_the_label_score_multiplies_its_factors(topic):
    topic = topic._replace(
        evidence=replace(topic.evidence, classifier=lambda terms, parent: np.array([0.1, 0.8]))
    )
    assert labels.RANKERS["hyp"](topic) == pytest.approx(np.sqrt(COSINE * np.array([0.1, 0.8])))
    assert labels.RANKERS["hyp-incl"](topic) == pytest.approx(np.sqrt(COSINE * np.array([0.075, 0.48])))


def test_first_level_topics_and_a_missing_classifier_leave_the_cosine(topic):
    assert labels.RANKERS["hyp"](topic) == pytest.approx([COSINE**0.5] * 2)
    assert labels.RANKERS["incl"](topic._replace(above=np.array([]))) == pytest.approx([COSINE**0.5] * 2)


def test_central_puts_the_middle_term_first_and_the_rest_by_representativeness(topic):
    vectors = np.array([[1, 0.5], [1, 0], [1, -0.5]])
    cluster = replace(topic.cluster, vectors=vectors, representativeness=np.array([2, 0.1, 9]))
    scores = labels.central(topic._replace(cluster=cluster, eligible=np.ones(3, dtype=bool)))
    assert np.argsort(-scores).tolist() == [1, 2, 0]


def test_the_classifier_gives_the_probability_of_being_a_hyponym():
    vectors = np.random.default_rng(0).normal(0, 0.3, (260, 5))
    vectors[:60, 0] += 2  # Specific terms,
    vectors[60:80, 0] -= 2  # and general ones.
    edges = [Edge(child, 60 + child % 20, 0.5) for child in range(60)]
    triples = hyponyms.examples(edges, vectors, 0)
    assert triples[0, :2].tolist() == [[0, 60], [60, 0]]
    assert not {tuple(pair) for pair in triples[:, 2].tolist()} & {edge[:2] for edge in edges}
    classifier = hyponyms.train_classifier(triples, vectors, 0)
    assert (classifier.pairs, classifier.held_out) == (60, 18)
    assert classifier.accuracy > 0.9
    assert classifier(vectors[[5]], vectors[70]) > 0.7 > 0.1 > classifier(vectors[[70]], vectors[5])


@pytest.mark.parametrize("seed", range(5))
def test_swapped_labels_are_the_best_of_all_combinations(seed):
    parents = [-1, 0, 1, 1, 2]
    vectors = unit(np.random.default_rng(seed).normal(size=(15, 3)))
    rankings = [naming.RankedTerms(np.arange(3) + 3 * node, np.array([3, 2, 1])) for node in range(5)]

    def total(chosen):
        alike = sum(vectors[chosen[node]] @ vectors[chosen[parents[node]]] for node in (2, 3, 4))
        return alike - naming.RANK_COST * sum(term % 3 for term in chosen)

    swapped = naming.swap_labels([TermNode(None, parent) for parent in parents], rankings, vectors)
    assert tuple(each.terms[0] for each in swapped) == max(product(*(r.terms for r in rankings)), key=total)
    assert [set(each.terms) for each in swapped] == [set(each.terms) for each in rankings]


def test_the_domain_filter_finds_the_term_without_a_subject(index_of, texts):
    documents = [f"{text} and novel" if number % 5 == 0 else text for number, text in enumerate(texts)]
    terms = ["novel", "eagle", "bird", "animal", "fish", "music", "brass", "percussion", "drum"]
    kept = in_domain(index_of(documents, terms).counts[:, : len(terms)])
    assert (
        dict(zip(terms, kept, strict=True)).items() >= {"novel": False, "eagle": True, "drum": True}.items()
    )
