"""Sentence encoders: a pretrained one from the Hugging Face hub or a folder, or the caller's own."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import overload

import numpy as np

from taxograph import progress
from taxograph.errors import ModelError, SettingsError
from taxograph.parallel import cores
from taxograph.vectors.hub import DEFAULT_ENCODER, LARGE_ENCODER, MULTILINGUAL_ENCODER, REVISIONS, ModelFiles
from taxograph.vectors.onnx_model import OnnxModel, external_weights
from taxograph.vectors.pooling import Pooling, declared_pooling
from taxograph.vectors.protocol import Encoder
from taxograph.vectors.static_ranges import with_static_ranges
from taxograph.vectors.table import unit

BATCH_TOKENS, INT8_BATCH_TOKENS = 512, 256  # Small enough to stay in the processor's cache.
CHUNK_TEXTS = 20_000  # Tokenized at once, which bounds memory.
_CHARACTERS_PER_TOKEN = 20  # Text past this many for each token kept is never tokenized.
_USUAL_CHARACTERS_PER_TOKEN = 4


class PretrainedEncoder:
    """A text's vector never depends on the other texts in the call, nor on `jobs`."""

    def __init__(
        self,
        name: str,
        *,
        quantized: bool = False,
        mean_pooled: bool = False,
        updates: Mapping[str, np.ndarray] | None = None,
    ) -> None:
        """`updates` are the low-rank weights of a fine-tuned `LARGE_ENCODER`."""
        import tokenizers

        self.name, files = name, ModelFiles(name)
        is_static = quantized and name == DEFAULT_ENCODER and not mean_pooled
        try:
            self.token_vectors = _transformer(
                files, quantized, mean_pooled and name not in REVISIONS, is_static, updates
            )
            self._tokenizer = tokenizers.Tokenizer.from_file(str(files.require("tokenizer.json"))).compile()
            self._pooling = Pooling() if mean_pooled or name in REVISIONS else declared_pooling(files)
        except ModelError:
            raise
        except Exception as error:  # onnxruntime's errors share no other base.
            cause = str(error).partition("\n")[0]
            raise ModelError(
                f"The encoder {name!r} cannot be read ({cause}); download it again, or give another --encoder"
            ) from error
        self._prompt_tokens = len(self.tokenize([""])[0]) - 1 if self._pooling.prompt else 0
        # A published int8 graph scales by the whole batch, so it gets one text a call.
        self._scales_by_batch = quantized and not is_static and isinstance(self.token_vectors, OnnxModel)

    def tokenize(self, texts: Sequence[str], max_tokens: int = 128) -> list[list[int]]:
        import tokenizers

        cut = [self._pooling.prompt + text[: max_tokens * _CHARACTERS_PER_TOKEN] for text in texts]
        limit = tokenizers.Truncation(max_length=min(max_tokens, self._pooling.max_tokens or max_tokens))
        return [list(each.ids) for each in self._tokenizer.encode_batch(cut, padding=None, truncation=limit)]

    def count_tokens(self, texts: Sequence[str], max_tokens: int = 128) -> list[int]:
        return list(map(len, self.tokenize(texts, max_tokens)))

    def encode(
        self, texts: Sequence[str], *, max_tokens: int = 128, jobs: int | None = None, exact: bool = True
    ) -> np.ndarray:
        """One float32 unit vector a text.

        With `exact` off, an int8 model works in batches: faster, and repeatable only for the same list.
        """
        vectors = np.empty((len(texts), self._pooled(self.tokenize([""])).shape[1]), np.float32)
        with progress.stage("encoding", len(texts)) as advance, ThreadPoolExecutor(cores(jobs)) as pool:
            for start in range(0, len(texts), CHUNK_TEXTS):
                ids = self.tokenize(texts[start : start + CHUNK_TEXTS], max_tokens)
                batches = list(self.batches(ids, exact=exact))
                parts = pool.map(self._pooled, ([ids[row] for row in batch] for batch in batches))
                for batch, part in zip(batches, parts, strict=True):
                    vectors[np.add(batch, start)] = part
                    advance(len(part))
        return vectors

    def batches(self, ids: list[list[int]], *, exact: bool = True) -> Iterator[list[int]]:
        """Rows of one length: padding costs time and changes the last bits."""
        tokens_at_once = (1 if exact else INT8_BATCH_TOKENS) if self._scales_by_batch else BATCH_TOKENS
        by_length: dict[int, list[int]] = {}
        for row, tokens in enumerate(ids):
            by_length.setdefault(len(tokens), []).append(row)
        for length, rows in by_length.items():
            size = max(1, tokens_at_once // length)
            yield from (rows[start : start + size] for start in range(0, len(rows), size))

    def _pooled(self, ids: list[list[int]]) -> np.ndarray:
        states = self.token_vectors(np.array(ids, dtype=np.int64))
        return unit(states if states.ndim == 2 else self._pooling(states, self._prompt_tokens))


class CustomEncoder:
    """The caller's own `Encoder`, with its output checked and normalised."""

    name = None

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def count_tokens(self, texts: Sequence[str], max_tokens: int = 128) -> list[int]:
        """An estimate, since the protocol has no tokenizer."""
        return [min(max_tokens, 2 + len(text) // _USUAL_CHARACTERS_PER_TOKEN) for text in texts]

    def encode(
        self, texts: Sequence[str], *, max_tokens: int = 128, jobs: int | None = None, exact: bool = True
    ) -> np.ndarray:
        asked = list(texts) or [""]
        with progress.stage("encoding"):
            vectors = np.asarray(self.encoder.encode(asked), dtype=np.float32)
        if vectors.ndim != 2 or len(vectors) != len(asked) or not np.isfinite(vectors).all():
            raise ModelError(
                f"The encoder gave an array of shape {vectors.shape} for {len(asked):,} texts; "
                "it must give one row of finite numbers a text"
            )
        return unit(vectors)[: len(texts)]


TextEncoder = PretrainedEncoder | CustomEncoder


def default_encoder(language: str) -> str:
    return DEFAULT_ENCODER if language == "en" else MULTILINGUAL_ENCODER


@overload
def load_encoder(
    encoder: str | os.PathLike[str] = ..., *, quantized: bool = ..., mean_pooled: bool = ...
) -> PretrainedEncoder: ...


@overload
def load_encoder(encoder: Encoder, *, quantized: bool = ..., mean_pooled: bool = ...) -> TextEncoder: ...


def load_encoder(
    encoder: str | os.PathLike[str] | Encoder = DEFAULT_ENCODER,
    *,
    quantized: bool = False,
    mean_pooled: bool = False,
) -> TextEncoder:
    """A folder or a Hugging Face repository, loaded once a process; or any `Encoder`.

    `mean_pooled` ignores the pooling and prompt that the model declares, and leaves an int8 model's
    ranges dynamic, as trees of format 1 did.
    """
    if isinstance(encoder, str | os.PathLike):
        name = os.fspath(encoder)
        return _pretrained(name, quantized, mean_pooled and (quantized or name not in REVISIONS))
    if not isinstance(encoder, Encoder):
        raise SettingsError(
            f"encoder is a {type(encoder).__name__}; give a model's name, a folder or an Encoder"
        )
    return encoder if isinstance(encoder, TextEncoder) else CustomEncoder(encoder)


def unload_encoders() -> None:
    _pretrained.cache_clear()


@lru_cache(maxsize=2)
def _pretrained(name: str, quantized: bool, mean_pooled: bool) -> PretrainedEncoder:
    return PretrainedEncoder(name, quantized=quantized, mean_pooled=mean_pooled)


def _transformer(
    files: ModelFiles,
    quantized: bool,
    first_output: bool,
    is_static: bool,
    updates: Mapping[str, np.ndarray] | None,
) -> Callable[[np.ndarray], np.ndarray]:
    graph = "model_quantized.onnx" if quantized else "model.onnx"
    # These are always built from safetensors, so that they are the same everywhere.
    graphs = () if files.name in (MULTILINGUAL_ENCODER, LARGE_ENCODER) else (f"onnx/{graph}", graph)
    path = files.require(*graphs, "model.safetensors")
    if path.suffix != ".onnx":
        from taxograph.vectors.bert import Bert

        return Bert(path, files.settings("config.json"), quantized=quantized, updates=updates)
    if not files.is_folder and files.name not in REVISIONS:
        for name in external_weights(path):
            files.require(f"onnx/{name}" if path.parent.name == "onnx" else name)
    return OnnxModel(with_static_ranges(path) if is_static else path, first_output=first_output)
