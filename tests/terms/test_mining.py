import random

import pytest

from taxograph.terms.mining import mine_terms
from taxograph.terms.tokens import tokenize
from taxograph.terms.vocabulary import given_terms
from tests.planted_topics import planted


def test_phrases_are_found_plurals_merge_and_stop_words_go():
    vocabulary, _ = mine_terms(tokenize(planted(200)[0]))
    names = set(vocabulary.names)
    assert {"dark matter", "penalty kick", "Jupiter", "flour"} <= names
    assert len(names & {"galaxy", "galaxies"}) == 1
    assert not names & {"the", "There", "there", "with", "dark", "matter"}


def test_a_french_phrase_keeps_its_preposition():
    vocabulary, _ = mine_terms(tokenize(planted(200, "fr")[0]), language="fr")
    assert "pomme de terre" in vocabulary.names
    assert not {"le", "avec", "dans"} & set(vocabulary.names)


def test_titles_lose_their_capitals_but_acronyms_keep_theirs():
    titles = [f"{how} Neural Networks on {what}" for how in ("On", "Of", "For") for what in ("GPUs", "a GPU")]
    names = set(mine_terms(tokenize(titles))[0].names)
    assert names in ({"neural networks", "GPU"}, {"neural networks", "GPUs"})


def test_a_given_term_is_found_however_it_is_joined():
    tokens = tokenize(["Neural_Network, neural networks and a neural-network", "neural. Network", ""])
    found = given_terms(["neural network", "unused"], tokens, lemmas=True).find(tokens)
    assert found.counts().toarray().tolist() == [[3, 0], [0, 0], [0, 0]]
    assert next(found.sequences()) == ["neural_network", "neural_network", "and", "a", "neural_network"]


def test_matching_agrees_with_a_plain_search_from_the_right():
    draw = random.Random(1)
    for _ in range(50):
        terms = {" ".join(draw.choices("xyz", k=draw.randint(1, 3))) for _ in range(5)}
        rest = draw.choices("xyz", k=20)
        tokens, expected = tokenize([" ".join(rest)]), []
        while rest:
            size = next((n for n in (3, 2) if len(rest) >= n and " ".join(rest[-n:]) in terms), 1)
            expected.insert(0, "_".join(rest[-size:]))
            del rest[-size:]
        assert next(given_terms(sorted(terms), tokens).find(tokens).sequences()) == expected


@pytest.mark.parametrize(
    ("language", "texts", "words"),
    [
        (
            "ja",
            ["昨日のサッカーの試合を見ました", "ソフトウェアを更新しました"],
            {"試合", "ソフトウェア"},
        ),
        ("zh", ["医生发现了病毒", "我们喜欢足球"], {"医生", "病毒", "足球"}),
        ("th", ["ฉันชอบฟุตบอลและอาหารของเขา", "เขาไปที่โรงเรียน"], {"ฟุตบอล", "อาหาร"}),
    ],
)
def test_whole_words_are_found_in_text_without_spaces(language, texts, words):
    names = mine_terms(tokenize(texts * 3), language=language, phrases=False)[0].names
    assert words <= set(names)
    assert not set(names) & {"ッカ", "フト", "の", "了", "และ"}


def test_a_mixed_corpus_loses_the_stop_words_of_each_language():
    names = set(mine_terms(tokenize(planted(100)[0] + planted(100, "fr")[0]), language="mul")[0].names)
    assert "farine" in names
    assert not names & {"le", "avec", "dans", "the", "with"}


def test_a_language_without_a_list_loses_its_commonest_short_words():
    names = set(mine_terms(tokenize(planted(200, "fr")[0]), language="und")[0].names)
    assert "farine" in names
    assert not names & {"le", "avec", "dans"}
