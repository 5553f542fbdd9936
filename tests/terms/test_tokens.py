import random

import numpy as np
import pytest

from taxograph.terms.tokens import tokenize


def words(text):
    tokens = tokenize([text])
    return [tokens.words[i] for i in tokens.ids if i]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Multi-agent C++ isn't neural_net.", "Multi-agent C++ isn't neural_net"),
        ('<p class="x">fish &amp; chips</p><script>var y</script>', "fish chips"),
        (r"the algebra $\mathfrak{g}_n$ is \emph{simple} \cite{serre}", "the algebra is simple"),
        (r"Schr\"{o}dinger and K{\"a}hler", "Schrodinger and Kahler"),
        ("pay $5 or $10 today", "pay 5 or 10 today"),
        ("see https://example.org/a or me@example.org now", "see or now"),
        ("photo\nM" + "'AX>'AX>" * 8 + "\nend", "photo end"),
        ("l’énergie d'été", "l' énergie d' été"),
        ("cafe\u0301 ﬁsh", "café fish"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("机器学习", "机 器 学 习"),
    ],
)
def test_words_are_kept_and_junk_is_not(text, expected):
    assert words(text) == expected.split()


def test_a_text_has_the_same_words_in_any_batch():
    draw = random.Random(0)
    texts = ["".join(draw.choices("ab c$\\<>&;_-'\n\ud800é机", k=draw.randrange(40))) for _ in range(300)]
    tokens = tokenize(texts)
    for text, start, end in zip(texts, tokens.starts, tokens.starts[1:], strict=False):
        assert [tokens.words[i] for i in tokens.ids[start:end] if i] == words(text)


def test_tokens_do_not_depend_on_what_was_tokenized_before():
    tokenize(["zebra, yak and ox", "quite unrelated"])
    tokens = tokenize(["ox and yak.", "", "an ox"])
    assert tokens.words == ["", "ox", "and", "yak", "an"]
    assert (tokens.ids.tolist(), tokens.starts.tolist()) == ([1, 2, 3, 0, 0, 0, 4, 1, 0], [0, 5, 6, 9])
    assert tokens.subset(np.array([2, 1])).words == ["", "an", "ox"]
