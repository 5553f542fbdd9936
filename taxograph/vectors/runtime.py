"""The one place that imports onnxruntime, which starts to record telemetry as it is imported."""

import os
from pathlib import Path
from typing import Any

from taxograph.errors import ModelError


def inference_session(model: Path | bytes) -> Any:
    """A single-threaded CPU session for an ONNX file or a serialised graph."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime
    except ImportError as error:
        raise ModelError(
            f"Encoders need onnxruntime, which cannot be loaded ({error}); on an Intel Mac, use Python 3.13"
        ) from error

    onnxruntime.disable_telemetry_events()  # Windows has a second channel.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Batches side by side are faster than threads inside one.
    options.log_severity_level = 4
    source = model if isinstance(model, bytes) else str(model)
    return onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])
