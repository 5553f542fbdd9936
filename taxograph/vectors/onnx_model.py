"""Runs an encoder that is published as an ONNX graph, whatever inputs and outputs its exporter gave it."""

from pathlib import Path

import numpy as np

from taxograph.errors import ModelError
from taxograph.vectors.runtime import inference_session

_INPUTS = ("input_ids", "attention_mask", "token_type_ids", "position_ids")
_POOLED = "sentence_embedding"  # Holds the model's own pooling and dense layers.


class OnnxModel:
    """From (texts, tokens) ids of equal length to token vectors, or to text vectors if the graph pools."""

    def __init__(self, path: Path | bytes, *, first_output: bool = False) -> None:
        self._session = inference_session(path)
        self._types = {
            each.name: np.int32 if "int32" in each.type else np.int64 for each in self._session.get_inputs()
        }
        if unknown := sorted(self._types.keys() - _INPUTS):
            raise ModelError(
                f"{path!s:.300} wants the input {unknown[0]!r}; give --encoder a sentence encoder"
            )
        outputs = self._session.get_outputs()
        if not first_output:
            outputs.sort(key=lambda each: (each.name != _POOLED, len(each.shape) != 3))
        self._output = outputs[0].name

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        ones = np.ones_like(ids)
        inputs = dict(zip(_INPUTS, (ids, ones, ones - 1, ones.cumsum(axis=1) - 1), strict=True))
        feed = {name: inputs[name].astype(kind, copy=False) for name, kind in self._types.items()}
        return self._session.run([self._output], feed)[0]


def external_weights(path: Path) -> list[str]:
    """The files beside a graph that hold its weights."""
    import onnx

    tensors = onnx.load(path, load_external_data=False).graph.initializer
    return sorted(
        {entry.value for each in tensors for entry in each.external_data if entry.key == "location"}
    )
