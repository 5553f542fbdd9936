import pytest

from taxograph.terms.hearst import find_pairs, known_term


def pairs(text, language="en", **options):
    return [(pair.hyponym.lower(), pair.hypernym) for pair in find_pairs(text, language, **options)]


@pytest.mark.parametrize(
    "text",
    [
        "We keep pets such as cats, dogs and guinea pigs.",
        "We keep pets, such as cats, dogs, or guinea pigs, in the house.",
        "We keep such pets as cats, dogs and guinea pigs.",
        "We keep cats, dogs, guinea pigs and other pets.",
        "In Europe, cats, dogs, guinea pigs, or other pets are common.",
        "We keep pets, including cats, dogs and the guinea pigs.",
        "We keep pets, especially cats, dogs and guinea pigs.",
        "We keep pets (e.g. cats, dogs, guinea pigs).",
    ],
)
def test_every_item_of_a_list_is_a_hyponym(text):
    assert pairs(text) == [("cats", "pets"), ("dogs", "pets"), ("guinea pigs", "pets")]


def test_the_next_clause_is_not_part_of_the_list():
    assert pairs("With languages such as Python, programmers can relax.") == [("python", "languages")]


def test_the_sentence_is_kept():
    [pair] = find_pairs("It rained. Metals such as\niron can rust. Or not.")
    assert pair.sentence == "Metals such as iron can rust."


@pytest.mark.parametrize(
    "text",
    [
        "Pascal is a programming language that was designed for teaching.",
        "Pascal is a kind of programming language.",
        "Pascal: A programming language designed by Wirth.",
        "Pascal: 1. A simple, programming language. 2. A unit.",
    ],
)
def test_definitions_count_only_when_asked_for(text):
    assert pairs(text, definitions=True) == [("pascal", "programming language")]
    assert pairs(text) == []


def test_a_participle_ends_the_genus_and_one_particular_thing_is_not_defined():
    assert pairs("Zorbix is a package allowing users to draw.", definitions=True) == [("zorbix", "package")]
    assert pairs("The system is a package.", definitions=True) == []


def test_the_object_of_a_preposition_is_not_defined():
    assert pairs("The output of parsing is a tree.", definitions=True) == []


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "Des légumes tels que la pomme de terre.", ("pomme de terre", "légumes")),
        ("it", "Le mele e altri frutti.", ("mele", "frutti")),
        ("nl", "De groenten zoals prei.", ("prei", "groenten")),
    ],
)
def test_other_languages(language, text, expected):
    assert pairs(text, language) == [expected]


def test_a_phrase_is_cut_down_toward_its_head():
    assert known_term("large neural networks", {"networks", "neural networks", "large"}) == "neural networks"
    assert known_term("pomme de terre", {"pomme", "terre"}, "fr") == "pomme"
    assert known_term("neural networks", {"neural"}) is None


@pytest.mark.parametrize(
    "text",
    [
        "Zorb is a successor to Blip.",
        "Zorb: An extension of the Blip language.",
        "Our contribution is a parser.",
        "Zorb: Learning To Parse Without Trees.",
        "Knuth: Donald Knuth.",
        "RIP: Raster image processor.",
        "cookie: An HTTP cookie.",
        "We study networks such as Internet of Things.",
    ],
)
def test_a_relation_a_title_or_another_name_is_no_kind(text):
    assert pairs(text, definitions=True) == []


def test_a_gerund_can_end_a_phrase():
    found = pairs("There are tasks such as question answering and translation.")
    assert found == [("question answering", "tasks"), ("translation", "tasks")]
