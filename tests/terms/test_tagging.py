import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import taxograph as tg
from taxograph.model import Edge, Label, Taxonomy, Term
from taxograph.terms import matching


def vocabulary(*names, edges=()):
    """`a|b` is a term with another name."""
    terms = [
        Term(n, name.split("|")[0], alt_names=tuple(name.split("|")[1:])) for n, name in enumerate(names)
    ]
    return Taxonomy(terms=tuple(terms), edges=tuple(Edge(*edge) for edge in edges))


def found(taxonomy, text):
    first, _ = tg.tag(taxonomy, [text, "This is one of the texts that we have in the corpus."])
    return {taxonomy.term[term].name: count for term, count in zip(first.terms, first.counts, strict=True)}


COMPUTING = vocabulary(
    "C", "C++", "Go", "IT", "TCP/IP", "TCP", ".NET", "Node.js", "SQL", "AIDS", "aid", "can", "Swift", "mouse",
    "central processing unit|CPU", "neural network", "deep neural network", "network", "network protocol",
    "e-mail", "database", "object-oriented language", "research & development", "colour", "Windows", "window",
    "read-only memory (ROM)",
)  # fmt: skip


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Two mice and a Mouse's tail", {"mouse": 2}),
        ("The CPUs, or Central Processing Units, are hot", {"central processing unit": 2}),
        ("On deep neural networks and a network", {"deep neural network": 1, "network": 1}),
        ("It is neural. Networks are not", {"network": 1}),
        ("An email or an E-Mail about the data-base", {"e-mail": 2, "database": 1}),
        ("The object oriented languages", {"object-oriented language": 1}),
        ("It is in C++, in C. And in C# too", {"C++": 1, "C": 1}),
        ("The CPU's fan and SQL's rules", {"central processing unit": 1, "SQL": 1}),
        ("A C-section, C&A and C#/.NET", {".NET": 1}),
        ("See part (c) by Arthur C. Clarke", {}),
        ("Over TCP/IP, with .NET and node.js, on the net", {"TCP/IP": 1, ".NET": 1, "Node.js": 1}),
        ("We go to it with sql", {"SQL": 1}),
        ("The IT team writes in Go", {"IT": 1, "Go": 1}),
        ("Go and see it", {}),
        ("WHAT IS IT THAT YOU WANT", {}),
        ("The aids for those with AIDS", {"aid": 1, "AIDS": 1}),
        ("You can open a can, or two cans", {"can": 2}),
        ("A swift reply about Swift", {"Swift": 1}),
        ("The windows of Windows", {"window": 1, "Windows": 1}),
        ("Our research and development of color", {"research & development": 1, "colour": 1}),
        ("A ROM is a read only memory", {"read-only memory (ROM)": 2}),
        ("See <b>the</b> page at https://example.org/network", {}),
    ],
)
def test_labels_are_found_as_a_reader_would(text, expected):
    assert found(COMPUTING, text) == expected


def test_capitals_mean_nothing_in_a_catalogue_that_has_them_everywhere():
    assert found(vocabulary("Shoes", "Running Shoes", "Hats"), "I have a hat and running shoes") == {
        "Hats": 1,
        "Running Shoes": 1,
    }


def test_a_homograph_goes_by_its_context_or_is_left_out():
    names = "planet", "metal", "Mercury (planet)", "Mercury (element)", "Venus", "lead"
    taxonomy = vocabulary(*names, edges=[(2, 0), (3, 1), (4, 0), (5, 1)])
    assert found(taxonomy, "Mercury is near to Venus") == {"Venus": 1, "Mercury (planet)": 1}
    assert found(taxonomy, "Mercury is an element") == {"Mercury (element)": 1}
    assert found(taxonomy, "Mercury is there") == {}


def test_labels_in_the_documents_language_are_used_and_their_lack_is_named():
    english, texts = vocabulary("cheese", "apple"), ["Wir essen heute Käse und die Äpfel aus dem Garten."]
    with pytest.warns(tg.TaxographWarning, match="language 'en' and the documents are in 'de'"):
        assert next(tg.tag(english, texts)).terms == ()
    german = [
        t._replace(labels=(Label("pref", "de", n),))
        for t, n in zip(english.terms, ["Käse", "Apfel"], strict=True)
    ]
    assert next(tg.tag(replace(english, terms=tuple(german)), texts)).terms == (0, 1)


def test_text_without_spaces():
    assert next(tg.tag(vocabulary("機械学習", "学習", "犬"), ["犬が機械学習を学習します。愛犬家です。"]))[
        2:
    ] == (
        (2, 0, 1),
        (1, 1, 1),
    )


def test_planted_mentions_are_counted():
    draw = random.Random(0)
    names = sorted(
        {" ".join(f"w{draw.randrange(12)}x" for _ in range(draw.randint(1, 3))) for _ in range(150)}
    )
    taxonomy = vocabulary(*names)
    for _ in range(50):
        planted = draw.choices(names, k=6)
        assert found(taxonomy, " and the ".join(planted)) == {name: planted.count(name) for name in planted}


def naive_counts(names, parents, words):
    """The documented rules, word by word, for lower-case labels that need no lemma and no caution."""
    labels = [(term, name.split(), "") for term, name in enumerate(names)]
    for term, name in enumerate(names):
        if name.endswith(")"):
            labels.append((term, name.split()[:-1], name.split()[-1].strip("()")))
    spans = [(a, b) for a in range(len(words)) for b in range(a + 1, len(words) + 1)]
    taken, matches = set(), {}
    for a, b in sorted(spans, key=lambda span: (span[0] - span[1], -span[0])):
        meanings = [(term, qualifier) for term, label, qualifier in labels if label == words[a:b]]
        if meanings and taken.isdisjoint(range(a, b)):
            taken.update(range(a, b))
            matches[a] = meanings

    def lineage(term):
        return {term, *parents[term], *(above for parent in parents[term] for above in parents[parent])}

    certain = [matches[a][0][0] for a in sorted(matches) if len(matches[a]) == 1]
    chosen = []
    for meanings in (matches[a] for a in sorted(matches) if len(matches[a]) > 1):
        support = [
            sum(len(lineage(term) & lineage(other)) for other in set(certain)) + (qualifier in words)
            for term, qualifier in meanings
        ]
        if support.count(max(support)) == 1:
            chosen.append(meanings[support.index(max(support))][0])
    return Counter(certain + chosen)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.filterwarnings("ignore::taxograph.TaxographWarning")
def test_counts_and_their_order_equal_a_naive_matchers(seed, monkeypatch):
    """Few words make many overlaps and homographs. Small limits make many batches and empty the caches."""
    monkeypatch.setattr("taxograph.terms.tagging.BATCH_CHARACTERS", 300)
    monkeypatch.setattr("taxograph.terms.matching.CACHED_CHUNKS", 5 + seed)
    monkeypatch.setattr("taxograph.terms.tagging.language_shares", lambda _: {"en": 1.0})
    draw, words = random.Random(seed), [f"w{n}x" for n in range(3 + seed // 2)]
    phrases = [" ".join(draw.choices(words, k=draw.randint(1, 4))) for _ in range(25)]
    names = sorted({*phrases[:15], *(f"{draw.choice(phrases)} ({draw.choice(words)})" for _ in range(20))})
    parents = [draw.sample(range(term), min(term, draw.randint(0, 2))) for term in range(len(names))]
    taxonomy = vocabulary(*names, edges=[(term, up) for term, above in enumerate(parents) for up in above])
    documents = [draw.choices([*words, "the", ","], k=draw.randrange(30)) for _ in range(60)]
    for document, tagged in zip(documents, tg.tag(taxonomy, list(map(" ".join, documents))), strict=True):
        expected = naive_counts(names, parents, document)
        assert (tagged.terms, tagged.counts) == (tuple(expected), tuple(expected.values())), document


def test_the_shortcut_for_plain_chunks_splits_as_the_full_rules_do(monkeypatch):
    draw = random.Random(0)
    chunks = ["".join(draw.choices("((aB1c--.,:)?!/'", k=draw.randint(1, 7))) for _ in range(20_000)]
    quick = list(map(matching.split_chunk, chunks))
    monkeypatch.setattr(matching, "_PLAIN", re.compile("(?!)"))
    assert quick == list(map(matching.split_chunk, chunks))


def test_term_ids_may_be_any_numbers_and_no_label_need_be_searchable():
    terms = Term(2**40, "Mercury (planet)"), Term(-3, "Mercury (element)"), Term(7, "Venus")
    taxonomy = Taxonomy(terms=terms, edges=(Edge(7, 2**40),))
    assert found(taxonomy, "Mercury is near to Venus") == {"Venus": 1, "Mercury (planet)": 1}
    assert found(vocabulary("1984"), "It is in 1984") == {}


def test_threads_can_share_a_tagger():
    """As those of a Dask worker do."""
    taxonomy = vocabulary(*(f"w{n}x" for n in range(50)))

    def mentions(seed):
        texts = [f"it is the new{seed}word{n} of w{n % 50}x" for n in range(6000)]
        return [each.terms for each in tg.tag(taxonomy, texts, jobs=1)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(mentions, range(4))) == [[(n % 50,) for n in range(6000)]] * 4


def test_workers_give_what_one_process_does_and_start_only_for_a_large_corpus(monkeypatch):
    taxonomy, texts = vocabulary("w1x", "w2x w3x"), [f"it is w{n % 3}x w3x" for n in range(11_000)]
    expected = [(str(n + 1), ((), (0,), (1,))[n % 3]) for n in range(len(texts))]
    with monkeypatch.context() as patched:
        patched.delattr("joblib.Parallel")
        assert [(each.name, each.terms) for each in tg.tag(taxonomy, texts, jobs=2)] == expected
    monkeypatch.setattr("taxograph.terms.tagging.SMALL_CORPUS_CHARACTERS", 700_000)
    monkeypatch.setattr("taxograph.terms.tagging.Tagger", None)  # Only the workers have one.
    assert [
        (each.name, each.terms) for each in tg.tag(vocabulary("w1x", "w2x w3x", "w9x"), texts, jobs=2)
    ] == expected
