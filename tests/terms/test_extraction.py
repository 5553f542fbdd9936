import random
import string

import pytest

import taxograph as tg
from taxograph.parallel import LocalRunner
from taxograph.terms.acronyms import find_acronyms
from taxograph.terms.extraction import extract_terms


def mine(texts, count=50, language="en"):
    return {term.name: term for term in extract_terms(tg.read_corpus(texts), language, count, LocalRunner(1))}


NOTES = [
    "C is a language that runs on Linux. Write to ann@example.org for the compiler.",
    "We port programs in C and C++ to Linux, with TCP/IP.",
    "Programs use the central processing unit (CPU) and TCP/IP, in C++ too.",
    "The program needs a CPU. Good results need two CPUs and a program.",
    "Good results come from the programme of the CPU, and from a compiler.",
    "compiler: (Call 202-555-0142) A program that translates code, see 202-555-0142. It is slow.",
]


def test_names_symbols_acronyms_and_the_commonest_spelling_are_kept():
    terms = mine(NOTES)
    assert {"C", "C++", "Linux", "TCP/IP", "program"} <= terms.keys()
    assert not {"programme", "programs", "good results", "central processing unit"} & terms.keys()
    assert terms["CPU"].alt_names == ("central processing unit",)


def test_a_defining_sentence_is_kept_without_contact_details():
    terms = mine(NOTES)
    assert terms["C"].definition == "C is a language that runs on Linux."
    assert terms["compiler"].definition == "A program that translates code, see [phone]."


def test_a_word_of_the_field_outranks_an_everyday_one_of_the_same_frequency():
    texts = [f"There is a man with a parser, number {n}." for n in range(3)]
    assert list(mine(texts + [f"{n} " * 3000 for n in range(9)], count=1)) == ["parser"]


def test_ties_at_the_cut_off_do_not_go_by_alphabet():
    draw = random.Random(0)
    words = ["".join(draw.choices(string.ascii_lowercase, k=6)) + "x" for _ in range(300)]
    kept = mine([f"{opening} the {word}." for word in words for opening in ("With", "Of")], count=60)
    assert len({name[0] for name in kept}) > 15


def test_other_languages():
    texts = ["On mange la pomme de terre avec le fromage.", "Il y a du fromage et une pomme de terre."]
    assert {"pomme de terre", "fromage"} <= mine(texts, language="fr").keys()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the heat shock transcription factor (HSF) binds", [("HSF", "heat shock transcription factor")]),
        ("a Gcn5-related N-acetyltransferase (GNAT)", [("GNAT", "Gcn5-related N-acetyltransferase")]),
        ("with methyl methanesulfonate sulfate (MMS)", [("MMS", "methyl methanesulfonate sulfate")]),
        ("on GPUs (graphics processing units) too", [("GPU", "graphics processing units")]),
        ("it was made in Leeds (UK)", []),
    ],
)
def test_acronyms(text, expected):
    assert list(find_acronyms(text)) == expected


def test_a_mined_taxonomy_is_linked_to_its_documents_and_can_do_without_their_text(encoder, tmp_path):
    made = tg.induce_hypernyms(corpus=NOTES)
    assert ("compiler", "program") in made.pairs()
    assert dict(zip(*made.mentions[3][2:], strict=True))[made.find_term("CPU").id] == 2
    tg.export(made, tmp_path / "all.json")
    for extension in "json", "ttl", "csv":
        tg.export(made, tmp_path / f"exported-{extension}.{extension}", excerpts=False)
    tg.export(tg.induce_hypernyms(corpus=NOTES, excerpts=False), tmp_path / "stored.json")
    texts = {path.stem: path.read_text() for path in tmp_path.iterdir()}
    assert [name for name, text in texts.items() if "translates code" in text] == ["all"]
    assert "202-555" not in texts["all"]


def test_pronouns_and_emphasis_are_no_terms():
    posts = [f"The reason I ask IS that YOU and/or the modem can NOT do it, post {n}." for n in range(4)]
    assert mine(posts).keys() <= {"reason", "modem", "post"}


def test_a_paragraph_that_was_copied_makes_no_term():
    copied = "This bundle holds the frobnak widgets that a large part of the quellar toolchain needs."
    texts = [f"A parser for format {n}. {copied} The parser is fast." for n in range(12)]
    names = mine(texts).keys()
    assert "parser" in names
    assert not {"frobnak widgets", "quellar toolchain"} & names
