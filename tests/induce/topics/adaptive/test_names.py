import pytest

import taxograph as tg
from taxograph.induce.topics.adaptive.activities import gerund


@pytest.mark.parametrize(
    ("verb", "expected"),
    [("book", "booking"), ("change", "changing"), ("set", "setting"), ("see", "seeing"), ("tie", "tying")],
)
def test_gerunds_are_spelled_right(verb, expected):
    assert gerund(verb) == expected


def test_requests_about_one_thing_are_told_apart_by_their_verbs(encoder):
    openings = [
        "please",
        "can you",
        "I want to",
        "we need to",
        "could you",
        "I would like to",
        "you must",
        "just",
    ]
    endings = [
        f"for the {what}" for what in ("party", "family", "team", "weekend", "evening", "group", "class")
    ]
    texts = [
        f"{a} {verb} my reservation {b}" for verb in ("cancel", "confirm") for a in openings for b in endings
    ]
    names = {topic.name for topic in tg.induce_topics(texts, levels=[2]).topics[1:]}
    assert names == {"cancelling reservation", "confirming reservation"}
