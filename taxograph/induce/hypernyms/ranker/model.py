"""The shipped weights, and which of them fit a language and an encoder."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from taxograph import progress
from taxograph.induce.hypernyms.cognates import anglicise
from taxograph.induce.hypernyms.phrases import Phrase, split_compounds
from taxograph.induce.hypernyms.ranker.features import Scene, clues_of
from taxograph.induce.hypernyms.ranker.network import Network
from taxograph.induce.hypernyms.ranker.projection import Projection
from taxograph.parallel import cores
from taxograph.vectors.encoder import TextEncoder

FILE = Path(__file__).with_name("weights.npz")
FORMAT = 1
PROBE = "taxonomy"  # Its vector tells the encoder that the weights were trained with from any other.


class Model(NamedTuple):
    first: Network  # Sees pairs of terms.
    second: Network  # Also sees what the first believes.
    placing: Network  # Sees a finished taxonomy's edges in their place.
    # The first two again, for a list without a root, where many terms may have no parent.
    forest_first: Network
    forest_second: Network
    projection: Projection | None

    def rounds(self, scene: Scene) -> tuple[Network, Network]:
        return (self.forest_first, self.forest_second) if scene.forest else (self.first, self.second)


def read(phrases: Sequence[Phrase], language: str) -> Sequence[Phrase]:
    """The phrases as the features want them: as English as they can be made."""
    return (
        phrases if language == "en" else anglicise(split_compounds(phrases) if language == "nl" else phrases)
    )


@contextmanager
def staged(
    phrases: Sequence[Phrase],
    language: str,
    encoder: TextEncoder,
    *,
    root: int | None,
    eligible: int | None = None,
    jobs: int | None = None,
) -> Iterator[tuple[Model, Scene]]:
    """The weights that fit, and the scene, whose threads last as long as the context."""
    probe, expected = encoder.encode([PROBE], jobs=1)[0], _arrays()["probe"]
    default = probe.shape == expected.shape and probe @ expected > 0.95
    model, english = (
        load_model("english" if default and language == "en" else "general"),
        read(phrases, language),
    )
    # One thread inside each product keeps sums in the same order, whatever `jobs` is.
    with threadpool_limits(1), ThreadPoolExecutor(cores(jobs)) as pool:
        clues = pool.submit(clues_of, english)
        vectors = encoder.encode([phrase.text for phrase in (english if default else phrases)], jobs=jobs)
        with progress.stage("features"):
            scene = Scene.of(clues.result(), vectors, model.projection, root, eligible, pool.map)
        yield model, scene


def save_models(models: Mapping[str, Model], encoder: TextEncoder) -> None:
    arrays = {"format": np.array(FORMAT), "probe": encoder.encode([PROBE])[0]}
    for name, model in models.items():
        parts = {
            field: [n.mean, n.scale, *n.weights] for field, n in zip(Model._fields, model[:-1], strict=False)
        }
        for field, part in (parts | {"projection": list(model.projection or ())}).items():
            arrays |= {f"{name}/{field}/{place}": array for place, array in enumerate(part)}
    with FILE.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_model(name: str) -> Model:
    """`english` needs English terms and the default encoder; `general` needs neither."""
    *networks, projection = (
        [array for key, array in _arrays().items() if key.startswith(f"{name}/{field}/")]
        for field in Model._fields
    )
    return Model._make(
        [*(Network(n[0], n[1], n[2:]) for n in networks), Projection(*projection) if projection else None]
    )


@cache
def _arrays() -> dict[str, np.ndarray]:
    with np.load(FILE) as arrays:
        return dict(arrays)
