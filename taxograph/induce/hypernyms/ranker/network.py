"""A small network that scores a shortlist, and its training with a listwise loss."""

from collections.abc import Callable, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from taxograph.errors import ModelError, some
from taxograph.induce.hypernyms.ranker.table import FeatureTable

BATCH = 128  # Terms a training step.
SCALING_SAMPLE = 8000  # Terms from which the features' means and deviations are taken.
WARM_UP = 20  # Steps.
BETAS = 0.9, 0.99  # Adam's; the second is lower than usual because runs are short.
MIN_DEVIATION = 0.1  # Keeps a rare binary feature from being scaled up without bound.


class Network(NamedTuple):
    """A ReLU network. The softmax over a shortlist has one more choice, "none of these", which scores 0."""

    features: list[str]  # The names of its inputs, in order.
    mean: np.ndarray
    scale: np.ndarray
    weights: list[np.ndarray]  # Each layer's matrix, with its bias as the last row.

    def activations(self, inputs: np.ndarray) -> list[np.ndarray]:
        layers = [inputs.reshape(-1, len(self.mean)) - self.mean]
        layers[0] *= self.scale
        for number, weights in enumerate(self.weights, 1):
            layers.append(layers[-1] @ weights[:-1])
            layers[-1] += weights[-1]
            if number < len(self.weights):
                np.maximum(layers[-1], 0, out=layers[-1])
        return layers

    def scores(self, table: FeatureTable, rows: np.ndarray) -> np.ndarray:
        """Log odds against "none of these"; minus infinity where the shortlist is empty."""
        names, inputs = table.inputs(rows)
        self.check(names)
        shortlist = table.shortlist[rows]
        return np.where(shortlist >= 0, self.activations(inputs)[-1].reshape(shortlist.shape), -np.inf)

    def check(self, names: list[str]) -> None:
        if names != self.features:
            differing = dict.fromkeys(a or b for a, b in zip_longest(names, self.features) if a != b)
            raise ModelError(
                f"The ranker's weights were trained on other features ({some(differing)} differ); "
                "reinstall taxograph, or retrain with scripts/train_ranker.py"
            )


class TrainingExamples(NamedTuple):
    inputs: np.ndarray  # Terms by candidates by features.
    allowed: np.ndarray
    correct: np.ndarray  # A term with no correct candidate teaches "none of these".
    weights: np.ndarray


def probabilities(scores: np.ndarray) -> np.ndarray:
    top = scores.max(axis=1, keepdims=True).clip(0)
    odds = np.exp(scores - top)
    return odds / (odds.sum(axis=1, keepdims=True) + np.exp(-top))


def untrained(
    features: list[str], examples: TrainingExamples, hidden: tuple[int, ...], seed: int = 0
) -> Network:
    random = np.random.default_rng(seed)
    stride = len(examples.inputs) // SCALING_SAMPLE + 1
    sample = examples.inputs[::stride][examples.allowed[::stride]].astype(np.float32)
    sizes = [sample.shape[1], *hidden, 1]
    weights = [
        random.normal(0, size**-0.5, (size + 1, after)).astype(np.float32) for size, after in pairwise(sizes)
    ]
    return Network(features, sample.mean(axis=0), 1 / (sample.std(axis=0) + MIN_DEVIATION), weights)


def adamw(
    start: list[np.ndarray],
    gradients_at: Callable[[list[np.ndarray]], list[np.ndarray]],
    steps: int,
    rates: Sequence[float],
    decay: float,
) -> list[np.ndarray]:
    """AdamW (Loshchilov and Hutter 2019), with a rate for each array that falls to zero."""
    arrays = [array.copy() for array in start]
    moments = [np.zeros((2, *array.shape), np.float32) for array in arrays]
    for step in range(1, steps + 1):
        schedule = min(1, step / WARM_UP) * (1 - step / (steps + 1))
        for array, (mean, square), gradient, rate in zip(
            arrays, moments, gradients_at(arrays), rates, strict=True
        ):
            mean += (1 - BETAS[0]) * (gradient - mean)
            square += (1 - BETAS[1]) * (gradient**2 - square)
            array *= 1 - schedule * decay
            array -= (
                schedule
                * rate
                / (1 - BETAS[0] ** step)
                * mean
                / (np.sqrt(square / (1 - BETAS[1] ** step)) + 1e-7)
            )
    return arrays


def train(
    network: Network, examples: TrainingExamples, *, steps: int, rate: float, decay: float, seed: int = 0
) -> Network:
    random = np.random.default_rng(seed)
    batches = iter(
        random.choice(len(examples.weights), (steps, BATCH), p=examples.weights / examples.weights.sum())
    )

    def gradients_at(weights: list[np.ndarray]) -> list[np.ndarray]:
        batch = next(batches)
        return gradients(
            network._replace(weights=weights), TrainingExamples(*(column[batch] for column in examples))
        )

    rates = [rate] * len(network.weights)
    return network._replace(weights=adamw(network.weights, gradients_at, steps, rates, rate * decay))


def gradients(network: Network, batch: TrainingExamples) -> list[np.ndarray]:
    """Of the mean of -log(the probability of the correct candidates together)."""
    layers = network.activations(batch.inputs)
    predicted = probabilities(np.where(batch.allowed, layers[-1].reshape(batch.allowed.shape), -np.inf))
    wanted = (predicted + 1e-12) * batch.correct
    wanted /= wanted.sum(axis=1, keepdims=True).clip(1e-20)
    error = ((predicted - wanted) / len(predicted)).reshape(-1, 1)
    found = []
    for weights, layer in zip(network.weights[::-1], layers[-2::-1], strict=True):
        found.append(np.vstack([layer.T @ error, error.sum(axis=0)]))
        if len(found) < len(network.weights):
            error = (error @ weights[:-1].T) * (layer > 0)
    return found[::-1]
