import pytest

from taxograph.terms.identification import (
    corpus_language,
    language_shares,
    term_list_language,
    text_languages,
)
from tests.planted_topics import planted


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "stainless steel kitchen knife, wireless headphones, garden hose, leather wallet"),
        ("de", "Der Hund läuft durch den Garten und sucht nach einem Ball, den er nicht findet."),
        ("nl", "De hond loopt door de tuin en zoekt een bal die hij niet kan vinden."),
        ("es", "El perro corre por el jardín y busca una pelota que no puede encontrar."),
        ("ru", "Собака бежит по саду и ищет мяч, который она не может найти."),
        ("ne", "किसानहरूले यो वर्ष धानको खेती राम्रो भएको बताएका छन्।"),
        ("zh", "我们的狗在花园里跑，它在找一个球，但是没有找到。"),
    ],
)
def test_the_language_is_detected(language, text):
    assert corpus_language([text]) == language


def test_a_second_language_is_noticed():
    texts = planted(75)[0] + planted(25, "fr")[0]
    shares = language_shares(texts)
    assert shares == pytest.approx({"en": 0.75, "fr": 0.25}, abs=0.02)
    assert text_languages(texts[70:80], shares) == ["en"] * 5 + ["fr"] * 5
    assert corpus_language(texts) == "mul"


@pytest.mark.parametrize(
    ("language", "terms"),
    [
        ("en", "PostgreSQL, MySQL, Kubernetes, nginx, Redis"),
        ("en", "Quercus robur, Canis lupus, Felis catus, Pinus sylvestris"),
        ("en", "X1, ZQ-4"),
        ("en", "Carlsberg, Corona, Citibank, Reebok, Heineken, Roche, Shell, Pfizer, Spotify, Guinness"),
        ("de", "Käse, Obst, Apfel, Ziegenkäse, Gemüse"),
        ("zh", "苹果, 水果, 奶酪"),
    ],
)
def test_the_language_of_a_term_list(language, terms):
    assert term_list_language(terms.split(", ")) == language


def test_english_titles_need_no_classifier_and_foreign_ones_still_get_it(monkeypatch):
    english = ["Robust Speech Recognition", "Wireless Sensor Networks: Routing", "Protein Folding Models"]
    german = ["Robuste Erkennung gesprochener Sprache", "Drahtlose Netze ohne feste Leitungen"]
    assert corpus_language(german * 20) == "de"
    assert corpus_language((english + german) * 20) == "mul"
    monkeypatch.setattr("taxograph.terms.identification.load_classifier", None)
    assert corpus_language(english * 20) == "en"
