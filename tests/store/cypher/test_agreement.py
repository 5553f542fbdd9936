"""The file store gives Neo4j's answer or a refusal: never another answer, and never a crash."""

import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

import taxograph as tg
from taxograph.errors import InputError
from taxograph.store.cypher import batch, partitions, projection, sqlite_graph, traversal
from tests.store.cypher import agreement
from tests.store.cypher.generator import PARAMETERS, Generator

HANDWRITTEN = Path(__file__).with_name("handwritten.cypher").read_text(encoding="utf-8").splitlines()[1:]
SEEDS = range(500)


@pytest.fixture
def file(tmp_path):
    with tg.open_store(tmp_path / "store.db") as store:
        yield store


@pytest.fixture
def server(neo4j):
    with tg.open_store(neo4j.uri) as store:
        yield store


def test_generated_queries_agree_with_neo4j(file, server):
    agreement.fill(file, server)
    outcomes = agreement.outcomes(file, server, SEEDS)
    same, empty, refused = (outcomes.pop(outcome, 0) for outcome in ("same", "empty", "refused"))
    assert [outcome for outcome in outcomes if not outcome.startswith(agreement.FAILS)] == []
    # Neo4j also fails on a division by zero that no row reaches, and on a few valid queries.
    assert outcomes.total() < 0.03 * len(SEEDS)
    assert refused < 0.1 * len(SEEDS) and same > empty


def test_handwritten_queries_agree_with_neo4j(file, server):
    agreement.fill(file, server)
    outcomes = {text: agreement.compare(file, server, text, ordered=False) for text in HANDWRITTEN}
    assert {text: outcome for text, outcome in outcomes.items() if outcome not in ("same", "empty")} == {}


@pytest.mark.parametrize("name", ["everyday", "harder"])
def test_queries_from_the_field_agree_with_neo4j(file, server, shared_data, name):
    """Lists are compared in any order, since these queries collect them unsorted."""
    agreement.fill(file, server, graph={"food": tg.read_taxonomy(shared_data / "field/store/food.csv")})

    def unordered(value):
        if isinstance(value, dict):
            return {key: unordered(each) for key, each in value.items()}
        return sorted(map(unordered, value), key=repr) if isinstance(value, list) else agreement.exact(value)

    for text in (shared_data / f"field/cypher/{name}.cypher").read_text(encoding="utf-8").splitlines():
        if not re.search(r"\[0\.\.2\]| AS s LIMIT 1", text):  # Any rows would be right for these two.
            assert unordered(file.query(text)) == unordered(server.query(text)), text


def test_answers_do_not_depend_on_batches_or_on_how_rows_are_read(file, monkeypatch):
    def answers(rows_per_lookup):
        monkeypatch.setattr(partitions, "ROWS_PER_LOOKUP", rows_per_lookup)
        found = {}
        for text, ordered in [
            *(Generator(seed).query() for seed in range(200)),
            *((t, False) for t in HANDWRITTEN),
        ]:
            file.close()  # Forgets what was read.
            with suppress(InputError):
                found[text] = agreement.answer(file, text, ordered)
        return found

    agreement.fill(file)
    by_index = answers(0)
    for module in (batch, projection, sqlite_graph, traversal):
        monkeypatch.setattr(module, "BATCH_ROWS", 3)
    assert answers(1000) == by_index and len(by_index) > 240


def test_a_damaged_query_is_answered_or_refused(file):
    agreement.fill(file)
    rng, refused = random.Random(0), 0
    for _ in range(1000):
        words, others = (re.findall(r"\w+|\S", rng.choice(HANDWRITTEN)) for _ in range(2))
        place = rng.randrange(len(words))
        words[place : place + rng.choice([0, 1, 1, 3])] = rng.sample(others, rng.choice([0, 1, 1]))
        try:
            file.query(
                " ".join(words).replace(". .", "..").replace("< >", "<>").replace("= ~", "=~"), PARAMETERS
            )
        except InputError:
            refused += 1
    assert 300 < refused < 980
