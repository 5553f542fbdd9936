import numpy as np

from taxograph.vectors.encoder import load_encoder
from tests.tickets import texts, tickets


def test_int8_batches_are_repeatable_and_near_the_float_model(encoder):
    sample, static = texts(tickets())[:40], load_encoder(quantized=True)
    together = static.encode(sample)
    assert max(map(len, static.batches(static.tokenize(sample)))) > 1
    assert np.array_equal(together, np.vstack([static.encode([text]) for text in sample]))
    assert (together * encoder.encode(sample)).sum(axis=1).min() > 0.97
