"""Trains the hypernym projection on WordNet's nouns. `train_ranker` calls this."""

import random
from collections.abc import Callable, Sequence

import numpy as np

from taxograph.induce.hypernyms.ranker.network import adamw
from taxograph.induce.hypernyms.ranker.projection import GENERALITY_SCALE, INVERSE_TEMPERATURE, Projection
from taxograph.model.graph import adjacency, reachable
from taxograph.terms.wordnet import load_wordnet

HIDDEN, STEPS, DECAY = 256, 1500, 3e-3
RATES = (9e-3, 3e-4, 3e-3, 3e-3)
WINDOW = 1200  # Edges this close in the hierarchy stand for one term list.


def wordnet_pairs() -> list[tuple[str, str]]:
    """Hypernym, grandparent and whole-part pairs, depth first. Species and places are thinned out."""
    wordnet, rng = load_wordnet(), random.Random(0)
    # A word's vector stands for its first sense.
    name: dict[int, str] = {}
    for row, word in enumerate(wordnet.words):
        for synset in wordnet.sense_links.of(row)[:1]:
            if synset not in name or wordnet.names[synset] == row:
                name[synset] = word
    children = adjacency((a, b) for b in range(len(wordnet.names)) for a in wordnet.hypernyms(b))
    latin = reachable(children, wordnet.senses("taxonomic group")[0])
    thinned = reachable(children, wordnet.senses("organism")[0], wordnet.senses("location")[0])
    order: dict[int, None] = {}
    waiting = list(children[0])
    while waiting:
        if (synset := waiting.pop()) not in order:
            order[synset] = None
            waiting += children.get(synset, [])
    kept = [
        s
        for s in order
        if s in name and s not in latin and (s not in thinned or s in children or rng.random() < 0.15)
    ]
    wholes, known, pairs = wordnet.links("wholes"), set(kept), []
    for synset in kept:
        parent = wordnet.hypernyms(synset)[0]
        further = [each for each in wordnet.hypernyms(parent)[:1] + wholes.of(synset) if each in known]
        pairs += [(name[synset], name.get(above, wordnet.name(above))) for above in [parent, *further]]
    return [(child, parent) for child, parent in pairs if child != parent]


def train_projection(
    pairs: Sequence[tuple[str, str]], encode: Callable[[list[str]], np.ndarray]
) -> Projection:
    """Each term must pick its hypernym from among the terms around it, siblings included."""
    row = {word: number for number, word in enumerate(dict.fromkeys(word for pair in pairs for word in pair))}
    vectors, edges = encode(list(row)), np.array([(row[child], row[parent]) for child, parent in pairs])
    rng = np.random.default_rng(0)

    def gradients_at(arrays: list[np.ndarray]) -> list[np.ndarray]:
        starts = rng.integers(len(edges) - WINDOW, size=4)
        drawn = edges[(starts + rng.integers(WINDOW, size=(64, 4))).ravel()]
        terms, places = np.unique(np.concatenate([drawn[:128].ravel(), drawn[128:, 0]]), return_inverse=True)
        return _gradients(Projection(*arrays), vectors[terms], *places[:256].reshape(-1, 2).T)

    size = vectors.shape[1]
    hidden = np.vstack([rng.normal(0, 0.3, (size, HIDDEN)), np.zeros(HIDDEN)])
    start = [
        each.astype(np.float32) for each in (hidden, np.zeros((HIDDEN, size)), np.zeros(HIDDEN), np.ones(1))
    ]
    return Projection(*adamw(start, gradients_at, STEPS, RATES, DECAY))


def _gradients(
    projection: Projection, vectors: np.ndarray, children: np.ndarray, parents: np.ndarray
) -> list[np.ndarray]:
    features, rows = projection.features(vectors), np.arange(len(children))
    projected = projection.keep * vectors[children] + features[children] @ projection.shift
    scores = INVERSE_TEMPERATURE * projected @ vectors.T + GENERALITY_SCALE * features @ projection.general
    scores[rows, children] = -np.inf
    error = np.exp(scores - scores.max(axis=1, keepdims=True))
    error /= error.sum(axis=1, keepdims=True)
    error[rows, parents] -= 1
    by_projected, by_generality = INVERSE_TEMPERATURE * error @ vectors, GENERALITY_SCALE * error.sum(axis=0)
    by_feature = np.outer(by_generality, projection.general)
    by_feature += np.eye(len(vectors), dtype=np.float32)[:, children] @ (by_projected @ projection.shift.T)
    by_feature *= features > 0
    return [
        np.vstack([vectors.T @ by_feature, by_feature.sum(axis=0)]),
        features[children].T @ by_projected,
        features.T @ by_generality,
        (by_projected * vectors[children]).sum(keepdims=True)[0],
    ]
