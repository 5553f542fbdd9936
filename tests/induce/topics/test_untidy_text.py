import json
import random

import pytest

import taxograph as tg
from taxograph.errors import ModelError
from taxograph.induce.topics.noise.cleaning import clean_sample
from taxograph.induce.topics.sample import Sample
from taxograph.model import ROOT_KEY
from taxograph.model.keys import new_key
from tests.conftest import unavailable
from tests.planted_topics import planted
from tests.tickets import FIRST, subjects_in, texts, tickets, topic_of

NAMES = ["Ana Silva", "Ben Okafor", "Chen Wei", "Dana Levi", "Emil Novak"]
SIGNATURES = [
    "{text}\n\nKind regards,\nThe front desk of Larkspur Dental\nPhone +1 555 {number}",
    "{text} This message is confidential and meant only for its addressee.",
    "{text}\nSent from my phone",
    "{text}\n\nOn Monday, {name} wrote:\n> We read your letter number {number}.\n> It was a pleasure.",
    "CAUTION: this came from outside. Do not open attachments.\n{text}",
    "{text}\n-- \n{name}, who likes quotation {number}",
]


def filled(pattern, draw, **more):
    return pattern.format(name=draw.choice(NAMES), number=draw.randrange(10**7), **more)


def signed(rows, patterns=SIGNATURES):
    draw = random.Random(0)
    return [{**row, "text": filled(draw.choice(patterns), draw, text=row["text"])} for row in rows]


def notices(count, pattern="Dear {name}, your request {number} was received and will be handled shortly."):
    draw = random.Random(0)
    return [{"id": f"notice-{n}", "text": filled(pattern, draw)} for n in range(count)]


@pytest.mark.parametrize("pattern", SIGNATURES)
def test_shared_text_is_removed_and_nothing_else(pattern):
    cleaned, _ = clean_sample(Sample(texts(signed(tickets(), [pattern])), True))
    assert cleaned.texts == texts(tickets())


@pytest.mark.parametrize("corpus", [texts(tickets()), planted(200)[0]])
def test_documents_that_only_resemble_each_other_are_left_alone(corpus):
    cleaned, boilerplate = clean_sample(Sample(list(dict.fromkeys(corpus)), True))
    assert (cleaned.texts, cleaned.templates, bool(boilerplate)) == (list(dict.fromkeys(corpus)), (), False)


def test_one_message_under_many_signatures_is_a_duplicate_and_no_template():
    common = [{"text": "My account is locked after login. I cannot log in with my password."}] * 60
    cleaned, _ = clean_sample(Sample(texts(signed(tickets() + common, SIGNATURES[:1])), True))
    assert (cleaned.texts, cleaned.templates) == ([*texts(tickets()), common[0]["text"]], ())


def test_signatures_shape_neither_topics_nor_paths_nor_excerpts(first_month, notes):
    tree = tg.induce_topics(signed(tickets()), levels=[4])
    assert all(subjects_in(tree, topic_of(tree, subject)) == {subject} for subject in FIRST)
    assert "Ignored signatures, disclaimers or quoted text in 128 documents." in notes
    assert {d.excerpt for d in tree.documents} <= {None, *texts(tickets())}
    assert list(tg.assign(tree, signed(tickets(half=1)))) == list(tg.assign(tree, tickets(half=1)))


def test_a_new_signature_is_no_new_subject(first_month):
    assert tg.update(first_month, signed(tickets(half=1), SIGNATURES[:2])).new == []


@pytest.mark.parametrize("levels", [[4], [5], None])
def test_templated_notices_get_one_topic_at_most(levels, encoder, notes):
    tree = tg.induce_topics(tickets() + notices(400), levels=levels)
    homes = {document.topic for document in tree.documents[128:]}
    assert len(homes) == 1 and (homes == {ROOT_KEY}) == (levels == [4])
    assert not homes & {document.topic for document in tree.documents[:128]}
    if levels:
        assert [len(subjects_in(tree, key)) for key in tree.subtopics[ROOT_KEY]] == [1] * levels[0]
    assert any(note.startswith("400 documents follow 1 template") for note in notes)


def test_excerpts_are_masked_or_left_out(tmp_path):
    rows = [
        {**row, "text": f"{row['text'][:-1]}, says ana{n}@example.org"} for n, row in enumerate(tickets())
    ]
    masked = tg.induce_topics(rows, levels=[4], encoder="none")
    assert {d.excerpt.rpartition(" ")[2] for d in masked.documents if d.excerpt} == {"[e-mail]"}
    tree = tg.update(tg.induce_topics(rows, levels=[4], encoder="none", excerpts=False), tickets(half=1)).tree
    tree = tg.teach(tree, tree.topics[1].key, ["The printer is on fire."])
    assert not any(document.excerpt for document in tree.documents)
    assert "fire" not in json.dumps(tree.edits)


def test_mixed_languages_sort_by_subject_and_names_carry_their_own(encoder):
    rows = [
        (text, path[0][:4])
        for language in ("en", "fr")
        for text, path in zip(*planted(120, language), strict=True)
    ]
    rows = [(text, field == "spor") for text, field in rows if field != "astr"]
    try:
        tree = tg.induce_topics([text for text, _ in rows], levels=[2])
    except ModelError as error:
        unavailable(str(error))
    assert tree.provenance.language == "mul"
    assert len({(d.topic, is_sport) for d, (_, is_sport) in zip(tree.documents, rows, strict=True)}) == 2
    assert {topic.language for topic in tree.topics[1:]} <= {"en", "fr"}


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("Cartes de crédit", "cartes-de-credit"),
        ("खेती", "खेती"),
        ("Йога", "йога"),
        ("バス", "バス"),
        ("+", "topic"),
    ],
)
def test_keys_lose_latin_accents_only(name, key):
    assert (new_key(name, ()), new_key(name, [key])) == (key, f"{key}-2")
