"""The shipped weights: plain arrays, with the names of each network's features."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from taxograph.induce.hypernyms.ranker.network import Network
from taxograph.induce.hypernyms.ranker.projection import Projection
from taxograph.vectors.encoder import TextEncoder

FILE = Path(__file__).with_name("weights.npz")
PROBE = "taxonomy"  # Its vector tells the encoder that the weights were trained with from any other.
SAME_ENCODER = 0.95  # Cosine; leaves room for quantisation.


class Weights(NamedTuple):
    first: Network  # Sees pairs of terms.
    second: Network  # Also sees the first's probabilities.
    placing: Network  # Sees a finished taxonomy's edges in their place.
    # The first two again, for a list without a root, where many terms may have no parent.
    forest_first: Network
    forest_second: Network
    projection: Projection | None


def trained_with(encoder: TextEncoder) -> bool:
    probe, expected = encoder.encode([PROBE], jobs=1)[0], _arrays()["probe"]
    return probe.shape == expected.shape and probe @ expected > SAME_ENCODER


def save_weights(sets: Mapping[str, Weights], encoder: TextEncoder) -> None:
    arrays = {"probe": encoder.encode([PROBE])[0]}
    for name, weights in sets.items():
        parts = {
            field: [np.array(n.features), n.mean, n.scale, *n.weights]
            for field, n in zip(Weights._fields, weights[:-1], strict=False)
        }
        for field, part in (parts | {"projection": list(weights.projection or ())}).items():
            arrays |= {f"{name}/{field}/{place}": array for place, array in enumerate(part)}
    with FILE.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def load_weights(name: str) -> Weights:
    """`english` needs English terms and the default encoder; `general` needs neither."""
    *parts, projection = (
        [array for key, array in _arrays().items() if key.startswith(f"{name}/{field}/")]
        for field in Weights._fields
    )
    networks = (Network(part[0].tolist(), part[1], part[2], part[3:]) for part in parts)
    return Weights._make([*networks, Projection(*projection) if projection else None])


@cache
def _arrays() -> dict[str, np.ndarray]:
    with np.load(FILE) as arrays:
        return dict(arrays)
