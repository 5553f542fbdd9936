"""What a sentence-transformers model declares about its vectors: prompt, pooling, dense layers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from taxograph.errors import ModelError
from taxograph.vectors.hub import ModelFiles

# Each takes (texts, tokens, dimensions). The order is that in which sentence-transformers joins them.
POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.max(axis=1),
    "mean": lambda states: states.mean(axis=1),
    "mean_sqrt_len_tokens": lambda states: states.sum(axis=1) / states.shape[1] ** 0.5,
    "weightedmean": lambda states: np.average(states, axis=1, weights=np.arange(states.shape[1]) + 1.0),
    "lasttoken": lambda states: states[:, -1],
}
_FLAGS = {
    "cls": "cls_token",
    "max": "max_tokens",
    "mean": "mean_tokens",
    "weightedmean": "weightedmean_tokens",
}
_ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {"Tanh": np.tanh, "Identity": np.asarray}
_PROMPTS = ("clustering", "Clustering", "document", "passage")  # For a model that names no default.


class Dense(NamedTuple):
    weight: np.ndarray
    bias: np.ndarray | float
    activation: Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Pooling:
    modes: tuple[str, ...] = ("mean",)
    prompt: str = ""
    include_prompt: bool = True
    max_tokens: int | None = None
    dense: tuple[Dense, ...] = ()

    def __call__(self, states: np.ndarray, prompt_tokens: int) -> np.ndarray:
        start = 0 if self.include_prompt else prompt_tokens
        vectors = np.hstack(
            [POOLINGS[mode](states[:, 0 if mode == "cls" else start :]) for mode in self.modes]
        )
        for weight, bias, activation in self.dense:
            vectors = activation(vectors @ weight.T + bias)
        return vectors


def declared_pooling(files: ModelFiles) -> Pooling:
    """Mean pooling with no prompt, unless the model's files say otherwise."""
    modules = [(each["type"].rpartition(".")[2], each["path"]) for each in files.settings("modules.json")]
    if unknown := [
        kind for kind, _ in modules if kind not in ("Transformer", "Pooling", "Dense", "Normalize")
    ]:
        raise ModelError(
            f"The encoder {files.name!r} has a {unknown[0]} module; give --encoder another model"
        )
    pooling = files.settings(f"{dict(modules).get('Pooling', '1_Pooling')}/config.json")
    general = files.settings("config_sentence_transformers.json")
    prompts = general.get("prompts") or {}
    return Pooling(
        modes=_modes(pooling),
        prompt=next(
            (prompts[key] for key in (general.get("default_prompt_name"), *_PROMPTS) if key in prompts), ""
        ),
        include_prompt=pooling.get("include_prompt", True),
        max_tokens=files.settings("sentence_bert_config.json").get("max_seq_length"),
        dense=tuple(_dense(files, folder) for kind, folder in modules if kind == "Dense"),
    )


def _modes(settings: dict[str, Any]) -> tuple[str, ...]:
    if named := settings.get("pooling_mode"):
        return (named,) if isinstance(named, str) else tuple(named)
    return tuple(mode for mode in POOLINGS if settings.get(f"pooling_mode_{_FLAGS.get(mode, mode)}")) or (
        "mean",
    )


def _dense(files: ModelFiles, folder: str) -> Dense:
    from safetensors.numpy import load_file

    weights = load_file(files.require(f"{folder}/model.safetensors"))
    activation = files.settings(f"{folder}/config.json").get("activation_function", "Tanh").rpartition(".")[2]
    return Dense(weights["linear.weight"], weights.get("linear.bias", 0.0), _ACTIVATIONS[activation])
