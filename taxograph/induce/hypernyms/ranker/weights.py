"""The shipped weights: plain arrays, with the names of each network's features."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from taxograph.induce.hypernyms.ranker.multilingual import SpaceMap
from taxograph.induce.hypernyms.ranker.network import Network
from taxograph.induce.hypernyms.ranker.projection import ParentProjection

FILE = Path(__file__).with_name("weights.npz")
BI_ENCODER_NETWORKS = Path(__file__).with_name("bi_encoder_networks.npz")
PROBE = "taxonomy"  # Its vector tells the encoders of training from any other, however they are given.
SAME_ENCODER = 0.95  # Cosine; leaves room for quantisation.


class Networks(NamedTuple):
    first: Network  # Sees pairs of terms.
    second: Network  # Also sees the first's probabilities.
    guided: Network  # Also sees known edges.

    def arrays(self) -> dict[str, np.ndarray]:
        parts = ([np.array(n.features), n.mean, n.scale, *n.weights] for n in self)
        return _numbered(dict(zip(self._fields, parts, strict=True)))

    @classmethod
    def of(cls, arrays: Mapping[str, np.ndarray]) -> "Networks":
        parts = (_part(arrays, name) for name in cls._fields)
        return cls(*(Network(part[0].tolist(), part[1], part[2], part[3:]) for part in parts))


class Weights(NamedTuple):
    networks: Networks
    projection: ParentProjection
    space_map: SpaceMap
    probes: np.ndarray  # `PROBE` by the default encoder, and by the multilingual one.

    def recognises(self, probe: np.ndarray) -> list[bool]:
        """Whether it is the default encoder's, and whether it is the multilingual one's."""
        return [probe.shape == each.shape and probe @ each > SAME_ENCODER for each in self.probes]


def save_weights(weights: Weights) -> None:
    parts = {"projection": weights.projection, "space_map": weights.space_map, "probes": [weights.probes]}
    halved = {name: array.astype(np.float16) for name, array in _numbered(parts).items()}
    with FILE.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **weights.networks.arrays(), **halved)


@cache
def load_weights() -> Weights:
    with np.load(FILE) as file:
        projection, space_map, probes = (
            [array.astype(np.float32) for array in _part(file, name)] for name in Weights._fields[1:]
        )
        return Weights(Networks.of(file), ParentProjection(*projection), SpaceMap(*space_map), probes[0])


@cache
def load_bi_encoder_networks() -> Networks:
    """These also see the bi-encoder's features."""
    with np.load(BI_ENCODER_NETWORKS) as file:
        return Networks.of(file)


def _numbered(parts: Mapping[str, Iterable[np.ndarray]]) -> dict[str, np.ndarray]:
    return {f"{name}/{place}": array for name, part in parts.items() for place, array in enumerate(part)}


def _part(arrays: Mapping[str, np.ndarray], name: str) -> list[np.ndarray]:
    return [arrays[key] for key in arrays if key.startswith(f"{name}/")]
