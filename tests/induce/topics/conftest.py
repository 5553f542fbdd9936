from contextlib import nullcontext
from types import SimpleNamespace

import pytest

import taxograph as tg
from taxograph import progress
from tests.tickets import tickets


@pytest.fixture(scope="session")
def first_month(encoder):
    return tg.induce_topics(tickets(), levels=[4])


@pytest.fixture
def notes():
    said = []
    with progress.listening(
        SimpleNamespace(note=said.append, stage=lambda *_: nullcontext(lambda done: None))
    ):
        yield said
