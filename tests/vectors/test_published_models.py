"""Models as their makers publish them, on a toy whose token vectors are known: a, b, c are the axes."""

import json
import os
import subprocess
import sys
import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import save_file

from taxograph.vectors.encoder import load_encoder


def toy(folder, *, outputs=("states",), inputs=("input_ids",), files=(), external=False):
    nodes = [
        helper.make_node("Gather", ["table", "input_ids"], ["states"]),
        helper.make_node("ReduceMax", ["states"], ["sentence_embedding"], axes=[1], keepdims=0),
        helper.make_node("ReduceMin", ["states"], ["pooler_output"], axes=[1], keepdims=0),
    ]
    graph = helper.make_graph(
        nodes,
        "toy",
        [helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"]) for name in inputs],
        [
            helper.make_tensor_value_info(
                name, TensorProto.FLOAT, ["texts", "tokens", 3] if name == "states" else ["texts", 3]
            )
            for name in outputs
        ],
        [numpy_helper.from_array(np.vstack([np.eye(3), np.zeros((97, 3))]).astype(np.float32), "table")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, folder / "model.onnx", save_as_external_data=external, location="model.onnx_data")
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["a", 0], "sep": ["end", 3]},
        "model": {"type": "WordLevel", "vocab": {"a": 0, "b": 1, "c": 2, "end": 3}, "unk_token": "end"},
    }
    for name, content in {"tokenizer.json": tokenizer, **dict(files)}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return folder


PROMPT = {"config_sentence_transformers.json": {"prompts": {"q": "c "}, "default_prompt_name": "q"}}


@pytest.mark.parametrize(
    ("made", "direction"),
    [
        ({}, [1, 2, 0]),
        ({"files": {"1_Pooling/config.json": {"pooling_mode_cls_token": True}}}, [1, 0, 0]),
        ({"files": {"1_Pooling/config.json": {"pooling_mode": "max"}}}, [1, 1, 0]),
        ({"files": PROMPT}, [1, 2, 1]),
        ({"files": PROMPT | {"1_Pooling/config.json": {"include_prompt": False}}}, [0, 1, 0]),
        ({"files": {"sentence_bert_config.json": {"max_seq_length": 3}}}, [1, 1, 0]),
        ({"outputs": ["states", "sentence_embedding"]}, [1, 1, 0]),
        ({"outputs": ["sentence_embedding"]}, [1, 1, 0]),
        ({"outputs": ["pooler_output", "states"]}, [1, 2, 0]),
        ({"inputs": ["input_ids", "position_ids", "attention_mask"]}, [1, 2, 0]),
    ],
)
def test_what_a_model_declares_is_followed(tmp_path, made, direction):
    (vector,) = load_encoder(toy(tmp_path, **made)).encode(["b b"])
    assert vector == pytest.approx(direction / np.linalg.norm(direction))


def test_a_dense_layer_is_applied_but_not_for_a_tree_of_format_1(tmp_path):
    modules = [{"type": "sentence_transformers.models.Dense", "path": "2_Dense"}]
    toy(tmp_path, files={"modules.json": modules, "2_Dense/config.json": {"activation_function": "Identity"}})
    save_file({"linear.weight": np.float32([[3, 0, 0], [0, 2, 0]])}, tmp_path / "2_Dense/model.safetensors")
    assert load_encoder(tmp_path).encode(["b b"])[0] == pytest.approx([0.6, 0.8])
    assert load_encoder(tmp_path, mean_pooled=True).encode(["b b"])[0] * 5**0.5 == pytest.approx([1, 2, 0])


@pytest.fixture
def from_hub(tmp_path):
    """Encodes in a new process, with a stand-in hub that turns away the first request as too many."""
    (folder := tmp_path / "model").mkdir()
    toy(folder, external=True)
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            repository, _, file = self.path.partition("/resolve/main/")
            body = (folder / file).read_bytes() if (folder / file).is_file() else b""
            refusals = {"/toy/gated": (403, "GatedRepo"), "/toy/absent": (404, "RepoNotFound")}
            usual = (429, "") if len(asked) == 1 else (200, "") if body else (404, "EntryNotFound")
            status, code = refusals.get(repository, usual)
            self.send_response(status)
            headers = {"X-Repo-Commit": "0" * 40, "ETag": sha1(body).hexdigest(), "Content-Length": len(body)}
            for name, value in (headers | {"X-Error-Code": code}).items():
                self.send_header(name, str(value))
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub = {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}
        hub |= {"HF_HUB_CACHE": str(tmp_path / "cache")}

        def run(name, **environment):
            code = (
                f"from taxograph.vectors.encoder import *; print(load_encoder({name!r}).encode(['b']).shape)"
            )
            done = subprocess.run(
                [sys.executable, "-c", code],
                env=os.environ | hub | environment,
                capture_output=True,
                text=True,
            )
            return done.stdout.strip() or done.stderr.splitlines()[-1]

        yield run
        server.shutdown()


def test_a_download_outlasts_a_429_brings_external_weights_and_then_works_offline(from_hub):
    assert from_hub("toy/model") == "(1, 3)"
    assert from_hub("toy/model", HF_HUB_OFFLINE="1") == "(1, 3)"


def test_the_cause_of_a_failed_download_is_named(from_hub):
    assert "is gated" in from_hub("toy/gated")
    assert "check its spelling" in from_hub("toy/absent")
    assert "connect once" in from_hub("toy/model", HF_HUB_OFFLINE="1")
