import random

import numpy as np
import pytest

import taxograph as tg
from taxograph import progress
from taxograph.api import headings as api
from taxograph.errors import ModelError
from taxograph.induce.hypernyms.headings import grouping, invention
from taxograph.induce.naming.namer import HeadingNamer
from taxograph.model.graph import reachable
from taxograph.vectors.hub import MULTILINGUAL_ENCODER
from taxograph.vectors.table import unit
from tests.vectors.test_encoder import pretrained

pytestmark = pytest.mark.usefixtures("encoder")

FAMILIES = {
    "fruit": ["apple", "pear", "plum", "cherry", "mango", "peach"],
    "instrument": ["violin", "trumpet", "flute", "piano", "cello", "clarinet"],
    "furniture": ["sofa", "wardrobe", "armchair", "bookcase", "dining table", "stool"],
    "bird": ["sparrow", "eagle", "heron", "parrot", "robin", "owl"],
    "metal": ["copper", "zinc", "nickel", "aluminium", "titanium", "tungsten"],
}
TERMS = [term for family in FAMILIES.values() for term in family]


@pytest.fixture
def notes(monkeypatch):
    said = []
    monkeypatch.setattr(progress, "note", said.append)
    return said


def invented(taxonomy):
    return {term.name for term in taxonomy.terms if term.invented}


def test_a_flat_list_gets_marked_headings_and_no_term_lies_under_another():
    found = tg.induce_hypernyms(TERMS)
    parent = dict(found.pairs())
    assert {parent[term] for term in TERMS} <= invented(found)
    assert invented(found).isdisjoint(TERMS)
    assert sum(key in parent[term] for key, family in FAMILIES.items() for term in family) >= 22
    assert {edge.source for edge in found.edges} == {"heading"}


@pytest.mark.usefixtures("decoder")
def test_terms_of_one_subject_are_grouped_by_what_they_are():
    kinds = {
        "instrument": FAMILIES["instrument"],
        "composer": ["Bach", "Haydn", "Schubert", "Liszt", "Mahler", "Vivaldi"],
        "genre": ["jazz", "reggae", "blues", "techno", "funk", "soul"],
    }
    parent = dict(tg.induce_hypernyms([term for terms in kinds.values() for term in terms]).pairs())
    instruments, composers, genres = ({parent[term] for term in terms} for terms in kinds.values())
    assert all("instrument" in heading for heading in instruments)
    assert all("composer" in heading for heading in composers)
    assert genres.isdisjoint(instruments | composers)


def test_without_the_language_model_the_encoder_makes_the_headings(monkeypatch, notes):
    def offline():
        raise ModelError(
            "The encoder 'small' is not cached and could not be fetched (no route); connect once"
        )

    monkeypatch.setattr(api, "load_decoder", offline)
    parent = dict(tg.induce_hypernyms(TERMS).pairs())
    assert sum(key in parent[term] for key, family in FAMILIES.items() for term in family) >= 22
    assert any("could not be fetched (no route), so the headings" in note for note in notes)


def test_the_language_model_is_loaded_only_for_a_short_list_that_gets_headings(monkeypatch):
    monkeypatch.setattr(api, "load_decoder", lambda: pytest.fail("It was loaded"))
    assert not invented(tg.induce_hypernyms(TERMS, invent_headings=False))
    monkeypatch.setattr(invention, "MAX_SHORT_LIST", len(TERMS) - 1)
    found = tg.induce_hypernyms(TERMS, headings=["Musical instruments"])
    parent = dict(found.pairs())
    assert {parent[term] for term in FAMILIES["instrument"]} == {"Musical instruments"}
    assert sum("bird" in parent[bird] for bird in FAMILIES["bird"]) >= 5


@pytest.mark.usefixtures("decoder")
def test_a_list_may_lie_under_one_of_the_users_headings_alone():
    birds = [*FAMILIES["bird"], "swan", "crow", "pigeon", "falcon"]
    found = tg.induce_hypernyms(birds, headings=["Fish & reptiles", "Birds", "Garden furniture"])
    assert dict(found.pairs()) == dict.fromkeys(birds, "Birds")


@pytest.mark.parametrize("seed", range(2))
def test_odd_terms_still_give_a_tree_that_holds_each_once(seed):
    odd = [
        "<|endoftext|>",
        "a, b and other",
        "x" * 200,
        "naïve café",
        "東京",
        "50% off!",
        "{0}",
        "and",
        "C++",
    ]
    terms = [*odd, *random.Random(seed).sample(TERMS, 4 + 20 * seed)]
    found = tg.induce_hypernyms(
        terms, language="en", invent_headings=True, headings=["R&D,", "東京 / and"] if seed else None
    )
    assert {*terms} <= {term.name for term in found.terms}
    assert len({edge.child for edge in found.edges}) == len(found.edges)
    assert all(len(name) < 60 for name in invented(found))


def test_the_order_of_the_list_and_the_number_of_jobs_change_nothing():
    shuffled = random.Random(0).sample(TERMS, len(TERMS))
    assert tg.induce_hypernyms(shuffled, jobs=2).pairs() == tg.induce_hypernyms(TERMS, jobs=1).pairs()


def test_headings_can_be_turned_off(cli, tmp_path):
    (terms := tmp_path / "terms.txt").write_text("\n".join(TERMS))
    said = cli("hypernyms", terms, "--no-invent-headings", "--store", tmp_path / "s.db").stdout
    assert "30 terms, 0 is-a edges" in said


def test_under_a_root_every_term_reaches_it():
    found = tg.induce_hypernyms([*TERMS, "4711"], root="stock", attach_all=True, invent_headings=True)
    assert len(invented(found)) >= 4
    assert reachable(found.children, found.root) == {term.id for term in found.terms}


def test_a_listed_heading_is_used_and_not_invented_again():
    found = tg.induce_hypernyms([*TERMS, "Birds"], invent_headings=True)
    assert sum(dict(found.pairs()).get(bird) == "Birds" for bird in FAMILIES["bird"]) >= 5
    assert not [name for name in invented(found) if name.startswith("bird")]


def test_the_users_own_headings_come_first():
    found = tg.induce_hypernyms(TERMS, headings=["Fresh fruit", "Musical instruments"])
    parent = dict(found.pairs())
    assert {parent[term] for term in ("pear", "mango", "peach")} == {"Fresh fruit"}
    assert {parent[term] for term in FAMILIES["instrument"]} == {"Musical instruments"}
    assert parent["zinc"] in invented(found)
    assert "Fresh fruit" not in invented(found)


def test_a_list_that_holds_its_parents_gets_none():
    listed = [*TERMS, "fruit", "musical instrument", "furniture", "bird", "metal"]
    assert invented(tg.induce_hypernyms(listed)) == set()


@pytest.mark.parametrize("terms", [["PostgreSQL"], ["PostgreSQL", "MySQL"], ["oak", "elm", "ash", "birch"]])
def test_a_tiny_list_stays_as_it_is(terms, notes):
    found = tg.induce_hypernyms(terms)
    assert (len(found.terms), found.pairs()) == (len(terms), [])
    assert any("too few" in note for note in notes)


@pytest.mark.parametrize("pattern", ["SKU-#####", "????##", "??????", "###.##"])
def test_codes_get_no_invented_sense(pattern, notes):
    chance, pools = random.Random(0), {"#": "0123456789", "?": "BCDFGHJKLMNPQRSTVWXZ"}
    codes = {"".join(chance.choice(pools.get(mark, mark)) for mark in pattern) for _ in range(60)}
    found = tg.induce_hypernyms(sorted(codes))
    assert (len(found.terms), found.pairs()) == (len(codes), [])
    assert any("look like codes" in note for note in notes)


def test_outside_english_words_that_the_encoder_does_not_know_get_no_heading(notes):
    pretrained(MULTILINGUAL_ENCODER)
    known = ["Gitarre", "Klavier", "Trompete", "Violine", "Flöte", "Fußball", "Tennis", "Basketball", "Golf"]
    made_up = ["Schwurbe", "Knaftel", "Zwölmer", "Gnurre", "Plörkchen", "Drümsel"]
    found = tg.induce_hypernyms([*known, *made_up], language="de", headings=["Musik", "Sport"])
    parent = dict(found.pairs())
    assert [parent.get(term) for term in ("Gitarre", "Klavier", "Tennis")] == ["Musik", "Musik", "Sport"]
    assert sum(term in parent for term in made_up) <= 2
    assert any("that the encoder does not know" in note for note in notes)


def test_a_namer_writes_the_headings():
    class Shelves:
        def name(self, request):
            assert request.kind == "terms"
            return {g.key: tg.Name(f"shelf {g.key}", "Made up.", "llm", "m") for g in request.groups}

    headings = [term for term in tg.induce_hypernyms(TERMS, namer=Shelves()).terms if term.invented]
    assert {(t.name[:5], t.definition, t.source, t.model) for t in headings} == {
        ("shelf", "Made up.", "llm", "m")
    }


@pytest.mark.usefixtures("decoder")
def test_a_namer_that_falls_back_on_the_built_in_one_keeps_the_headings():
    assert tg.induce_hypernyms(TERMS, namer=HeadingNamer()).pairs() == tg.induce_hypernyms(TERMS).pairs()


def test_other_methods_make_no_headings():
    with pytest.raises(tg.TaxographError, match="makes no headings"):
        tg.induce_hypernyms(TERMS, method="strings", invent_headings=True)


@pytest.mark.parametrize("noise", [0.05, 0])
def test_a_long_list_is_cut_into_blocks_and_each_term_is_in_one_family(monkeypatch, noise):
    monkeypatch.setattr(grouping, "BLOCK", 100)
    chance = np.random.default_rng(0)
    kinds = chance.integers(0, 40 if noise else 1, 600)
    vectors = unit(unit(chance.normal(size=(40, 32)))[kinds] + noise * chance.normal(size=(600, 32)))

    def centroids(families):
        return unit(np.array([vectors[family.rows].mean(axis=0) for family in families]))

    tops = grouping.group_terms(vectors.astype(np.float32), centroids, None, 0)
    families = [cluster.rows for top in tops for cluster in top.walk() if not cluster.children]
    assert len(tops) <= grouping.MAX_TOP
    assert sorted(np.concatenate(families)) == list(range(600))
    assert sum(np.bincount(kinds[rows]).max() for rows in families) > 0.9 * 600


def test_a_root_in_the_list_says_that_the_other_parents_are_there_too():
    terms = [*TERMS, "sea eagle"]
    assert invented(tg.induce_hypernyms(terms, root="stock"))
    assert not invented(tg.induce_hypernyms([*terms, "stock"], root="stock"))


def test_one_term_can_be_sorted_under_the_users_headings():
    found = tg.induce_hypernyms(["violin"], headings=["Fresh fruit", "Musical instruments"])
    assert found.pairs() == [("violin", "Musical instruments")]
