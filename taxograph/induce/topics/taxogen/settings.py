"""Every choice that TaxoGen leaves open, and the published systems as named sets of them."""

import hashlib
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, TypedDict

from taxograph.errors import SettingsError, some
from taxograph.vectors.protocol import Encoder
from taxograph.vectors.table import Vectors

AUTO = "auto"
MAX_DEPTH, MAX_BRANCHES = 8, 100

_SWITCHES = ("pop-tf", "pop-by-size", "pop-by-sum", "pop-only", "con-only", "unnormalised", "no-kl")
CHOICES = {
    "score": ("implemented", "published", "thesis", *_SWITCHES),
    "vectors": ("ppmi", "cbow", "skipgram", "glove", "contextual"),
    "subcorpus": ("expansion", "clustering", "retrieval"),
    "clustering": ("spherical", "ward", "complete", "average"),
    "labels": ("typical", "central", "cosine", "score", "hyp", "incl", "hyp-incl"),
    "label_from": ("cluster", "own"),
}
# By formula, for k branches. The papers' values are for five, and a formula's range moves with k.
THRESHOLDS: dict[str, Callable[[int], float]] = {
    "implemented": lambda k: 0.25 * math.log(k, 5),
    "thesis": lambda k: 0.35 * math.log(k, 5),
    "published": lambda k: 0.3 * math.sqrt(6 / (k + 1)),
}

_WHOLE = {
    "depth": (1, MAX_DEPTH),
    "branches": (2, MAX_BRANCHES),
    "passes": (1, 100),
    "min_terms": (2, math.inf),
    "min_documents": (1, math.inf),
    "min_count": (1, math.inf),
    "max_terms": (2, math.inf),
    "neighbours": (1, math.inf),
    "seed": (0, 2**31 - 1),
}
_TRAINING_WHOLE = {"size": 2000, "window": 100, "negatives": 100, "epochs": 10_000}


@dataclass(frozen=True, kw_only=True)
class TaxogenSettings:
    preset: str | None = None  # Only a record of where the other values came from.

    terms: Sequence[str] | None = None  # Without a list, they are mined.
    phrases: bool = True
    nouns: bool = False
    lemmas: bool = True
    domain_filter: bool = False
    min_count: int = 3
    max_terms: int = 10_000
    language: str | None = None

    vectors: str | Callable[..., Any] = "ppmi"
    word_vectors: Vectors | None = None  # Global vectors, in place of trained ones.
    local_vectors: bool = True
    size: int | None = None  # These four replace the defaults of the model that `vectors` names.
    window: int | None = None
    negatives: int | None = None
    epochs: int | None = None
    training: Mapping[str, Any] | None = None  # Its other defaults.
    encoder: str | Encoder | None = None
    subcorpus: str | Callable[..., Any] = "clustering"
    neighbours: int = 100

    depth: int = 3
    branches: int | str = 5
    clustering: Any = "spherical"  # A name, a `Clusterer`, or an object with `fit_predict`.
    min_terms: int = 20
    min_documents: int = 50

    push_up: bool = True
    score: str | Callable[..., Any] = "implemented"
    threshold: float | str | None = None
    root_threshold: float | None = None
    passes: int = 2
    push_worst: bool = False

    labels: str | Callable[..., Any] = "typical"
    label_from: str = "cluster"
    swap_labels: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            value = getattr(self, name)
            plugged = name != "label_from" and (callable(value) or hasattr(value, "fit_predict"))
            if not plugged and value not in choices:
                raise SettingsError(f"{name} is {value!r}; choose one of {some(choices, 10)}")
        for name, (least, most) in _WHOLE.items():
            if not (name == "branches" and self.branches == AUTO):
                _check(name, getattr(self, name), Integral, least, most)
        for name, most in _TRAINING_WHOLE.items():
            if getattr(self, name) is not None:
                _check(name, getattr(self, name), Integral, 1, most)
        for name, value in (self.training or {}).items():
            _check(f"training[{name!r}]", value, Real, 0, math.inf)
        for name in ("threshold", "root_threshold"):
            if getattr(self, name) is not None and not (name == "threshold" and self.threshold == AUTO):
                _check(name, getattr(self, name), Real, 0, math.inf)

    def threshold_at(self, depth: int, branches: int) -> float | None:
        """The score that a term must pass to leave a node; None if the node's scores decide."""
        if depth == 0 and self.root_threshold is not None:
            return self.root_threshold
        if self.threshold is None:
            return (
                THRESHOLDS[self.score](branches)
                if isinstance(self.score, str) and self.score in THRESHOLDS
                else None
            )
        return None if isinstance(self.threshold, str) else self.threshold

    def params(self) -> dict[str, Any]:
        """As plain JSON values, for the record."""
        return {field.name: _plain(getattr(self, field.name)) for field in fields(self)}


def _check(name: str, value: Any, kind: type, least: float, most: float) -> None:
    if not isinstance(value, kind) or not least <= value <= most:  # type: ignore[operator]
        span = f"of {least} or more" if most == math.inf else f"from {least} to {most:,}"
        raise SettingsError(f"{name} is {value!r}; give a {'whole ' * (kind is Integral)}number {span}")


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, Vectors):
        return {"count": len(value.words), "sha256": hashlib.sha256(value.matrix.tobytes()).hexdigest()}
    if isinstance(value, Sequence):
        return {"count": len(value), "sha256": hashlib.sha256("\n".join(value).encode()).hexdigest()}
    return getattr(value, "__name__", None) or repr(value)


_PUBLISHED = {
    "nouns": True,
    "lemmas": False,
    "min_count": 10,
    "max_terms": 50_000,
    "vectors": "cbow",
    "subcorpus": "expansion",
    "min_terms": 5,
    "min_documents": 5,
    "label_from": "own",
}
_BASE = _PUBLISHED | {
    "score": "thesis",
    "root_threshold": 0.25,
    "passes": 5,
    "neighbours": 200,
    "labels": "cosine",
}
PRESETS: Mapping[str, Mapping[str, Any]] = {
    "zhang2018": _PUBLISHED
    | {
        "depth": 4,
        "size": 50,
        "negatives": 15,
        "epochs": 50,
        "training": {"min_count": 10, "subsampling": 1e-4, "rate": 0.05},
        "labels": "central",
    },
    "published": _BASE | {"score": "published", "root_threshold": None},
    "base": _BASE,
    "glove": _BASE | {"vectors": "glove"},
    "contextual": _BASE | {"vectors": "contextual", "local_vectors": False, "push_worst": True},
    "ward": _BASE | {"clustering": "ward"},
    "complete": _BASE | {"clustering": "complete"},
    "hyp": _BASE | {"labels": "hyp"},
    "incl": _BASE | {"labels": "incl"},
    "hyp-incl": _BASE | {"labels": "hyp-incl"},
}


class TaxogenOptions(TypedDict, total=False):
    """The keywords of `induce_topics` that only TaxoGen has; `TaxogenSettings` holds their defaults."""

    preset: str | None
    terms: str | os.PathLike[str] | Iterable[str] | None
    phrases: bool | None
    nouns: bool | None
    lemmas: bool | None
    domain_filter: bool | None
    min_count: int | None
    max_terms: int | None
    vectors: str | Callable[..., Any] | None
    word_vectors: str | os.PathLike[str] | Vectors | None
    local_vectors: bool | None
    size: int | None
    window: int | None
    negatives: int | None
    epochs: int | None
    training: Mapping[str, Any] | None
    subcorpus: str | Callable[..., Any] | None
    neighbours: int | None
    branches: int | str | None
    clustering: object
    min_terms: int | None
    min_documents: int | None
    push_up: bool | None
    score: str | Callable[..., Any] | None
    threshold: float | str | None
    root_threshold: float | None
    passes: int | None
    push_worst: bool | None
    labels: str | Callable[..., Any] | None
    label_from: str | None
    swap_labels: bool | None


def from_preset(preset: str | None, options: Mapping[str, Any]) -> TaxogenSettings:
    """The preset's values, or the defaults, with `options` on top."""
    if preset is not None and preset not in PRESETS:
        raise SettingsError(f"There is no preset {preset!r}; choose one of {some(PRESETS, len(PRESETS))}")
    values = dict(PRESETS[preset]) if preset else {}
    # A preset's value that was chosen for a part does not outlive that part.
    if "threshold" in options or options.get("score", values.get("score")) != values.get("score"):
        values.pop("root_threshold", None)
    if options.get("vectors", "cbow") not in ("cbow", "skipgram"):
        for name in (*_TRAINING_WHOLE, "training"):
            values.pop(name, None)
    return TaxogenSettings(preset=preset, **{**values, **options})
