import numpy as np
import pytest

from taxograph.errors import ModelError
from taxograph.vectors import decoder as module
from taxograph.vectors.decoder import Decoder, PrefixCache
from taxograph.vectors.table import unit


def test_it_continues_a_text(decoder):
    prompts = ["The capital of France is the city of", "Monday, Tuesday, Wednesday,"]
    rows = PrefixCache(decoder).next_tokens([decoder.tokenize(text) for text in prompts])
    assert [decoder.text((int(row.argmax()),)) for row in rows] == [" Paris", " Thursday"]
    assert np.exp(rows).sum(axis=1) == pytest.approx(1, abs=1e-3)


def test_a_state_depends_on_its_own_prefix_alone(decoder, monkeypatch):
    sequences = [
        decoder.tokenize(f"We sell {goods} and other") for goods in ("red apples", "red cars", "ink")
    ]
    alone = np.concatenate([PrefixCache(decoder).states([each]) for each in sequences])
    monkeypatch.setattr(module, "BATCH_TOKENS", 3)
    start = PrefixCache(decoder)
    start.states([decoder.tokenize("We sell red wine")])
    together = PrefixCache(decoder, start).states(sequences)
    cosines = unit(together - alone.mean(axis=0)) @ unit(alone - alone.mean(axis=0)).T
    assert cosines.diagonal().min() > 0.9


def test_a_damaged_model_is_reported(tmp_path):
    for name in ("config.json", "model.safetensors", "tokenizer.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(ModelError, match="cannot be read"):
        Decoder(str(tmp_path))
