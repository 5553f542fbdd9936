"""A pretrained sentence encoder in ONNX form, from the Hugging Face cache or a folder."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
import tokenizers

from taxograph import progress
from taxograph.errors import ModelError
from taxograph.parallel import cores

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
BATCH_TOKENS, INT8_BATCH_TOKENS = 512, 256
HUB_SECONDS = 60
_CHARACTERS_PER_TOKEN = 20  # Text past this many for each token kept is never tokenized.
_REMEDY = "connect once to download it, or give --encoder a folder with model.onnx and tokenizer.json"


class Encoder:
    """A text's vector never depends on the other texts in the call, nor on `jobs`."""

    def __init__(self, name: str = DEFAULT_ENCODER, *, quantized: bool = False) -> None:
        weights = _locate(name, "onnx/model_quantized.onnx" if quantized else "onnx/model.onnx")
        vocabulary = _locate(name, "tokenizer.json")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Batches side by side are faster than threads inside one.
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        try:
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self._tokenizer = tokenizers.Tokenizer.from_file(vocabulary).compile()
        except Exception as error:  # onnxruntime's errors share no other base.
            cause = str(error).splitlines()[0]
            raise ModelError(f"The encoder {name!r} cannot be read ({cause}); {_REMEDY}") from error
        self._inputs = {each.name for each in self._session.get_inputs()}
        # An int8 model scales by the whole batch, so it gets one text a call.
        self._batch_tokens = 1 if quantized else BATCH_TOKENS

    def tokenize(self, texts: Sequence[str], max_tokens: int = 128) -> list[list[int]]:
        cut = [text[: max_tokens * _CHARACTERS_PER_TOKEN] for text in texts]
        limit = tokenizers.Truncation(max_length=max_tokens)
        return [list(each.ids) for each in self._tokenizer.encode_batch(cut, padding=None, truncation=limit)]

    def token_vectors(self, ids: np.ndarray) -> np.ndarray:
        """The top layer for (texts, tokens) ids of equal length."""
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, {name: inputs[name] for name in self._inputs})[0]

    def encode(
        self, texts: Sequence[str], *, max_tokens: int = 128, jobs: int | None = None, exact: bool = True
    ) -> np.ndarray:
        """One float32 unit vector a text.

        With `exact` off, an int8 model works in batches: faster, and repeatable only for the same list.
        """
        ids = self.tokenize(texts or [""], max_tokens)
        batches = list(self.batches(ids, None if exact else INT8_BATCH_TOKENS))

        def pooled(batch: list[int]) -> np.ndarray:
            return self.token_vectors(np.array([ids[row] for row in batch], dtype=np.int64)).mean(axis=1)

        parts = []
        with progress.stage("encoding", len(texts)) as advance, ThreadPoolExecutor(cores(jobs)) as pool:
            for part in pool.map(pooled, batches):
                parts.append(part / np.linalg.norm(part, axis=1, keepdims=True))
                advance(len(part))
        return np.concatenate(parts)[np.argsort(np.concatenate(batches))][: len(texts)]

    def batches(self, ids: list[list[int]], batch_tokens: int | None = None) -> Iterator[list[int]]:
        """Rows of one length: padding costs time and changes the last bits."""
        by_length: dict[int, list[int]] = {}
        for row, tokens in enumerate(ids):
            by_length.setdefault(len(tokens), []).append(row)
        for length, rows in by_length.items():
            size = max(1, (batch_tokens or self._batch_tokens) // length)
            yield from (rows[start : start + size] for start in range(0, len(rows), size))


@lru_cache(maxsize=2)
def load_encoder(name: str = DEFAULT_ENCODER, *, quantized: bool = False) -> Encoder:
    """Loaded once a process. `name` is a folder or a Hugging Face repository."""
    return Encoder(name, quantized=quantized)


def _locate(name: str, file: str) -> str:
    if Path(name).is_dir():
        for path in (Path(name, file), Path(name, Path(file).name)):
            if path.is_file():
                return str(path)
        raise ModelError(f"The folder {name} has no {Path(file).name}; put the encoder's file there")

    import huggingface_hub

    try:
        if isinstance(cached := huggingface_hub.try_to_load_from_cache(name, file), str):
            return cached
        # Without a network this fails at once, where the download would retry for half a minute.
        huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(name, file), timeout=HUB_SECONDS)
        return huggingface_hub.hf_hub_download(name, file)
    except Exception as error:  # The hub raises its HTTP client's errors as well as its own.
        raise ModelError(f"The encoder {name!r} is not cached and could not be fetched; {_REMEDY}") from error


TextEncoder = Encoder
