import json
import random

import pytest

from taxograph.errors import InputError
from taxograph.read.files.jsontext import MAX_NESTING, parse_json


@pytest.mark.parametrize("seed", range(10))
def test_only_brackets_outside_strings_count_as_nesting(seed):
    chance = random.Random(seed)

    def text():
        return "".join(chance.choices('[]{}"\\é\x01ÿ ', k=chance.randint(0, 6)))

    value = text()
    for _ in range(MAX_NESTING):
        value = chance.choice([[text(), value, text()], {text(): value}])
    written = json.dumps(value, ensure_ascii=seed % 2)
    assert json.dumps(parse_json(written, "deep.json"), ensure_ascii=seed % 2) == written
    with pytest.raises(InputError, match="nests over"):
        parse_json(f"[{written}]", "deep.json")
