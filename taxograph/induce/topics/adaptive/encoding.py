"""Which encoder a tree uses, and where that is now."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from taxograph.errors import ModelError
from taxograph.terms.languages import primary
from taxograph.terms.tokens import clean
from taxograph.vectors.hub import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from taxograph.vectors.protocol import Encoder

if TYPE_CHECKING:
    from taxograph.vectors.encoder import TextEncoder

NO_ENCODER = "none"
CUSTOM_ENCODER = "custom"  # Stands for an object or for given embeddings, which a tree cannot store.
_CHARACTERS_PER_TOKEN = 40  # Room for markup, which is removed.


@dataclass(frozen=True)
class EncoderSource:
    """What the caller gave: a name or folder, an object, or nothing."""

    name: str | None = None
    model: Encoder | None = None
    default: str | None = None  # For new topics in a finished tree: the one that made it.
    cache: dict[tuple[str, str], np.ndarray] | None = None  # Exact vectors, by encoder and text.

    @classmethod
    def of(cls, encoder: str | Encoder | None) -> "EncoderSource":
        return cls(name=encoder) if isinstance(encoder, str) else cls(model=encoder)

    def chosen(self, language: str) -> "EncoderConfig | None":
        """The encoder for a new tree in this language."""
        from taxograph.vectors.encoder import default_encoder

        name = CUSTOM_ENCODER if self.model is not None else self.name or self.default
        name = name or default_encoder(primary(language))
        if name == NO_ENCODER:
            return None
        if self.model is None and Path(name).is_dir():
            name = str(Path(name).resolve())
        is_default = name in (DEFAULT_ENCODER, MULTILINGUAL_ENCODER)
        return EncoderConfig(name, quantized=is_default, source=replace(self, name=None))


@dataclass(frozen=True)
class EncoderConfig:
    """An encoder, and how much of a text it reads."""

    name: str
    quantized: bool
    tokens: int = 128
    mean_pooled: bool = False  # Whatever the model declares, as in format 1.
    source: EncoderSource = field(default=EncoderSource(), compare=False)

    def stored(self) -> dict[str, str | int]:
        return {name: value for name, value in vars(self).items() if name != "source"}

    def load(self) -> "TextEncoder":
        from taxograph.vectors.encoder import load_encoder

        model = self.source.name or self.name if self.source.model is None else self.source.model
        if model == CUSTOM_ENCODER:
            raise ModelError(
                "This tree was made with your own encoder or embeddings; "
                "from Python, give the same again as encoder= or embeddings="
            )
        return load_encoder(model, quantized=self.quantized, mean_pooled=self.mean_pooled)

    def encode(self, texts: Sequence[str], jobs: int | None, *, exact: bool = False) -> np.ndarray:
        """Only `exact` vectors are independent of the other texts; the others come twice as fast."""
        cache = self.source.cache
        if cache is None or not exact or not texts:
            return self._encode(texts, jobs, exact)
        if new := [text for text in dict.fromkeys(texts) if (self.name, text) not in cache]:
            cache.update(
                zip(((self.name, text) for text in new), self._encode(new, jobs, exact), strict=True)
            )
        return np.array([cache[self.name, text] for text in texts])

    def _encode(self, texts: Sequence[str], jobs: int | None, exact: bool) -> np.ndarray:
        return self.load().encode(
            list(map(self.start, texts)), max_tokens=self.tokens, jobs=jobs, exact=exact
        )

    def start(self, text: str) -> str:
        """What the encoder is given of a text. The caller's own gets all of it."""
        if self.name == CUSTOM_ENCODER:
            return text
        words = clean(text[: _CHARACTERS_PER_TOKEN * self.tokens]).split(maxsplit=self.tokens)[: self.tokens]
        return " ".join(words).replace("_", " ").encode(errors="replace").decode()
