"""Estimates what share of a group a name covers, and it alone. `scripts/train_namer.py` trains it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from taxograph.errors import ModelError, some

FOLDER = Path(__file__).parent / "data"


@dataclass(frozen=True, eq=False)
class CoverageScorer:
    """A perceptron with one hidden layer."""

    feature_names: np.ndarray
    hidden_weights: np.ndarray
    hidden_bias: np.ndarray
    output_weights: np.ndarray
    output_bias: np.ndarray

    def logits(self, columns: Mapping[str, np.ndarray]) -> np.ndarray:
        """For each candidate, a member's log odds of lying under it."""
        names = self.feature_names.tolist()
        if differing := sorted(columns.keys() ^ set(names)):
            raise ModelError(
                f"The name scorer and this code differ in the features {some(differing)}; "
                "run scripts/train_namer.py"
            )
        inputs = np.array([columns[name] for name in names], np.float32).T
        return (
            np.tanh(inputs @ self.hidden_weights + self.hidden_bias) @ self.output_weights + self.output_bias
        )

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **{each.name: getattr(self, each.name) for each in fields(self)})


def scorer_file(*, with_encoder: bool) -> Path:
    return FOLDER / ("scorer.npz" if with_encoder else "scorer-lexical.npz")


@cache
def load_scorer(*, with_encoder: bool) -> CoverageScorer:
    with np.load(scorer_file(with_encoder=with_encoder)) as arrays:
        return CoverageScorer(**arrays)
