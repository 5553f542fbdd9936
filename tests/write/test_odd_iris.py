"""IRIs that a lenient reader lets in, and that some syntax cannot hold."""

import pytest

import taxograph as tg
from taxograph.errors import InputError

START = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<http://x.org/1> a skos:Concept ; skos:prefLabel "canoe"@en ;"""


def imported(folder, rest):
    (folder / "in.ttl").write_text(f"{START} {rest} .", encoding="utf-8")
    return tg.read_taxonomy(folder / "in.ttl")


@pytest.mark.parametrize("suffix", ["ttl", "rdf", "nt", "jsonld"])
def test_an_unlabelled_concept_with_a_malformed_iri_keeps_its_name(tmp_path, suffix):
    tg.export(
        imported(tmp_path, "skos:broader <http://x.org:no port/small boat>"), tmp_path / f"out.{suffix}"
    )
    assert tg.read_taxonomy(tmp_path / f"out.{suffix}").pairs() == [("canoe", "small boat")]


@pytest.mark.parametrize("statement", ['<http://x.org/🐕size> "1"', '<http://x.org/a🐕> "1"'])
def test_rdf_xml_refuses_a_name_that_xml_parsers_reject(tmp_path, statement):
    with pytest.raises(InputError, match=r"RDF/XML cannot name .*🐕.*\.ttl"):
        tg.export(imported(tmp_path, statement), tmp_path / "out.rdf")
    assert not (tmp_path / "out.rdf").exists()


def test_rdf_xml_holds_names_with_other_letters(tmp_path):
    tg.export(imported(tmp_path, '<http://x.org/größe> "<🐕>"'), tmp_path / "out.rdf")
    assert len(tg.read_taxonomy(tmp_path / "out.rdf").to_rdflib()) == 3
