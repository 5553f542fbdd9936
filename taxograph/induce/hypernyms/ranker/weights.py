"""The shipped weights: plain arrays, with the names of each network's features."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from taxograph.induce.hypernyms.ranker.multilingual import SpaceMap
from taxograph.induce.hypernyms.ranker.network import Network
from taxograph.induce.hypernyms.ranker.projection import ParentProjection

FILE = Path(__file__).with_name("weights.npz")
PROBE = "taxonomy"  # Its vector tells the encoders of training from any other, however they are given.
SAME_ENCODER = 0.95  # Cosine; leaves room for quantisation.


class Weights(NamedTuple):
    first: Network  # Sees pairs of terms.
    second: Network  # Also sees the first's probabilities.
    guided: Network  # Also sees known edges.
    projection: ParentProjection
    space_map: SpaceMap
    probes: np.ndarray  # `PROBE` by the default encoder, and by the multilingual one.

    def recognises(self, probe: np.ndarray) -> list[bool]:
        """Whether it is the default encoder's, and whether it is the multilingual one's."""
        return [probe.shape == each.shape and probe @ each > SAME_ENCODER for each in self.probes]


def save_weights(weights: Weights) -> None:
    parts = [[np.array(n.features), n.mean, n.scale, *n.weights] for n in weights[:3]]
    parts += [[array.astype(np.float16) for array in part] for part in (*weights[3:5], [weights.probes])]
    arrays = {
        f"{name}/{place}": array
        for name, part in zip(Weights._fields, parts, strict=True)
        for place, array in enumerate(part)
    }
    with FILE.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


@cache
def load_weights() -> Weights:
    with np.load(FILE) as file:
        parts = [[file[key] for key in file if key.startswith(f"{name}/")] for name in Weights._fields]
    first, second, guided = (Network(part[0].tolist(), part[1], part[2], part[3:]) for part in parts[:3])
    projection, space_map, probes = ([array.astype(np.float32) for array in part] for part in parts[3:])
    return Weights(first, second, guided, ParentProjection(*projection), SpaceMap(*space_map), probes[0])
