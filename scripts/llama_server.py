"""Serves a small instruct model with llama.cpp on loopback, to try `--llm` against a real server.

    python -m scripts.llama_server [MODEL] [--run COMMAND ...]

MODEL is a GGUF file, or a Hugging Face repository of the SmolLM2 family, which is converted first.
It needs `llama-server` on the PATH (conda-forge's `llama.cpp`), and for converting, `pip install gguf`.
"""

import argparse
import json
import os
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
START_SECONDS = 120


def convert(repository: str, target: Path) -> None:
    """llama.cpp's own converter needs torch."""
    import gguf
    import ml_dtypes  # noqa: F401 (lets NumPy read bfloat16)
    from huggingface_hub import snapshot_download
    from safetensors.numpy import load_file

    folder = Path(snapshot_download(repository, allow_patterns=["*.json", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    tokens, _, kinds = zip(*gguf.BpeVocab(folder).all_tokens(), strict=True)
    special = {each["id"] for each in json.loads((folder / "tokenizer.json").read_bytes())["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if n in special else kind for n, kind in enumerate(kinds)])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in load_file(folder / "model.safetensors").items():
        if count := heads.get(name.split(".")[-2]):  # llama.cpp interleaves the rotary dimensions.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = "float32" if weights.ndim == 1 else "float16"
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weights.astype(kind))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def serving(model: str) -> Iterator[str]:
    """The server's base address."""
    with tempfile.TemporaryDirectory() as folder:
        if not (file := Path(model)).is_file():
            convert(model, file := Path(folder, "model.gguf"))
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = ["llama-server", "-m", file, "--host", "127.0.0.1", "--port", str(port), "-c", "8192"]
        with subprocess.Popen([*command, "--log-disable"]) as process:
            try:
                _wait(f"http://127.0.0.1:{port}/health", process)
                yield f"http://127.0.0.1:{port}/v1"
            finally:
                process.terminate()


def _wait(health: str, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), urllib.request.urlopen(health, timeout=5):
            return
        time.sleep(0.3)
    raise SystemExit("llama-server did not start")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default=DEFAULT_MODEL)
    parser.add_argument("--run", nargs=argparse.REMAINDER, help="a command to run against it")
    arguments = parser.parse_args()
    with serving(arguments.model) as address:
        if arguments.run:
            raise SystemExit(subprocess.call(arguments.run, env=os.environ | {"OPENAI_BASE_URL": address}))
        input(f"export OPENAI_BASE_URL={address}\nPress Enter to stop it. ")


if __name__ == "__main__":
    main()
