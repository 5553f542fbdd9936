import os
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest

from taxograph.errors import ModelError
from taxograph.vectors.bert import Bert
from taxograph.vectors.encoder import MULTILINGUAL_ENCODER, load_encoder
from taxograph.vectors.hub import LARGE_ENCODER, ModelFiles
from taxograph.vectors.table import unit
from tests.conftest import unavailable

TEXTS = ["cat", "kitten", "tax law", "a rather longer text about the law of taxation", "dog", ""]


@pytest.mark.parametrize("quantized", [False, True])
def test_a_vector_depends_on_its_text_alone(encoder, quantized):
    model = load_encoder(quantized=quantized)
    together = model.encode(TEXTS, jobs=2)
    assert np.array_equal(together, np.concatenate([model.encode([text], jobs=1) for text in TEXTS]))
    likeness = together @ together.T
    assert likeness.diagonal() == pytest.approx(1, abs=1e-5)
    assert likeness[0, 1] > likeness[0, 2] < likeness[2, 3]


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"has no model\.onnx"):
        load_encoder(str(tmp_path))
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("not a model")
    with pytest.raises(ModelError, match="cannot be read"):
        load_encoder(str(tmp_path))


def pretrained(name, **options):
    try:
        return load_encoder(name, **options)
    except ModelError as error:
        unavailable(str(error))


def test_a_graph_built_from_safetensors_agrees_with_the_published_one(encoder):
    published = encoder.encode(TEXTS)
    name = "sentence-transformers/all-MiniLM-L6-v2"
    files = ModelFiles(name)
    pretrained(name)
    for quantized, least in (False, 0.99999), (True, 0.97):
        bert = Bert(files.require("model.safetensors"), files.settings("config.json"), quantized=quantized)
        built = unit(np.array([bert(np.array([ids]))[0].mean(axis=0) for ids in encoder.tokenize(TEXTS)]))
        assert (built * published).sum(axis=1).min() > least


def test_mpnet_gives_the_vectors_that_sentence_transformers_does():
    texts = ["This is an example sentence", "Each sentence is converted"]
    vectors = pretrained(LARGE_ENCODER, quantized=True).encode(texts)
    expected = [[0.0225, -0.0783, -0.0230], [0.0417, 0.0011, -0.0155]]
    assert vectors[:, :3] == pytest.approx(np.array(expected), abs=0.008)


def test_an_int8_graph_built_from_safetensors_gives_a_text_one_vector_in_any_batch():
    model, texts = pretrained(LARGE_ENCODER, quantized=True), ["red wine", "tax law", "gas giant"]
    assert (model.encode(texts) == np.vstack([model.encode([text]) for text in texts])).all()


def test_the_multilingual_encoder_puts_translations_together(encoder):
    model = pretrained(MULTILINGUAL_ENCODER, quantized=True)
    dog, *translations, other = model.encode(["The dog runs", "Der Hund läuft", "犬が走る", "The tax law"])
    assert min(dog @ each for each in translations) > 0.8 > 0.3 > dog @ other


def test_any_object_with_encode_is_an_encoder():
    class Lengths:
        def encode(self, texts):
            return [[len(text), 4] for text in texts[:2]]

    assert load_encoder(Lengths()).encode(["cat"]) == pytest.approx(np.array([[0.6, 0.8]]))
    with pytest.raises(ModelError, match="one row"):
        load_encoder(Lengths()).encode(["a", "b", "c"])


def test_a_run_records_no_telemetry(encoder, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_")) and k != "CI"}
    places = {"HOME": str(home), "TMPDIR": str(home), "HF_HUB_CACHE": huggingface_hub.constants.HF_HUB_CACHE}
    code = "from taxograph.vectors.encoder import load_encoder; load_encoder().encode(['a'])"
    subprocess.run([sys.executable, "-c", code], env=kept | places, check=True)
    assert [path for path in home.rglob("*") if path.is_file()] == []
