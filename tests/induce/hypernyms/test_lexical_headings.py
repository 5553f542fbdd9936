from taxograph.induce.hypernyms.lexical_headings import with_lexical_parents
from taxograph.model import Taxonomy, Term


def parents(names, invent=True):
    mined = Taxonomy(terms=tuple(Term(n, name, frequency=1000) for n, name in enumerate(names.split(", "))))
    made = with_lexical_parents(mined, invent=invent)
    return dict(made.pairs()), {term.name for term in made.terms if term.invented}


def test_a_shared_head_or_hypernym_becomes_a_heading_unless_that_is_turned_off():
    names = "sparse frobnak, dense frobnak, lone quellar, violin, cello, Python, snake"
    found, invented = parents(names)
    assert found["sparse frobnak"] == found["dense frobnak"] == "frobnak"
    assert found["violin"] == found["cello"] == "bowed stringed instrument"
    assert invented == {"frobnak", "bowed stringed instrument"}
    assert not {"Python", "lone quellar"} & found.keys()
    assert parents(names, invent=False) == ({}, set())


def test_a_word_takes_the_sense_that_fits_the_corpus():
    assert (
        parents("mouse, rodent, electronic device, computer, screen, cursor, pad")[0]["mouse"]
        == "electronic device"
    )
    assert parents("mouse, rodent, rat, snout, tail")[0]["mouse"] == "rodent"
