import json
import os

import pytest
import rdflib

import taxograph as tg
from taxograph.errors import InputError, TaxographWarning
from taxograph.model import Label, Term
from tests.write.graphs import BASE, parsed, same_statements

PREFIXES = """@prefix : <http://x.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
SKOS = "http://www.w3.org/2004/02/skos/core#"
PETS = f"""{PREFIXES}
:dog a skos:Concept ; skos:prefLabel " dog "@en, "chien"@fr ; skos:altLabel "hound"@en ;
    skos:hiddenLabel "dgo"@en ; skos:definition "Barks."@en ; skos:broader :pet ; skos:related :cat .
:pet skos:prefLabel "pet"@en ; skos:narrower :cat .
:cat xl:prefLabel [ xl:literalForm "cat"@en ] .
"""
DOG = Term(
    1,
    "dog",
    "http://x.org/dog",
    ("hound",),
    "Barks.",
    (Label("hidden", "en", "dgo"), Label("pref", "fr", "chien")),
)


def xml(doctype, label="a", end="</rdf:RDF>"):
    return f"""<?xml version="1.0"?>{doctype}
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="{SKOS}">
    <s:Concept rdf:about="#1"><s:prefLabel>{label}</s:prefLabel></s:Concept>{end}"""


@pytest.mark.filterwarnings("ignore:.*(ConjunctiveGraph|Dataset|NTSerializer)")
@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    ("suffix", "syntax"),
    [
        (".ttl", "turtle"),
        (".owl", "xml"),
        (".nt", "nt"),
        (".trig", "trig"),
        (".jsonld", "json-ld"),
        (".nq", "nquads"),
    ],
)
def test_skos_in_every_syntax(read, notes, suffix, syntax, named):
    graph = rdflib.Dataset().graph("http://x.org/graph").parse(data=PETS)
    text = (rdflib.Dataset(graph.store) if syntax in ("trig", "json-ld", "nquads") else graph).serialize(
        format=syntax
    )
    taxonomy = read("a" + suffix * named, "\ufeff" + text)
    assert taxonomy.pairs() == [("cat", "pet"), ("dog", "pet")]
    assert taxonomy.terms[1] == DOG
    assert (taxonomy.related, notes) == (((0, 1),), [])


def test_names_fall_back_in_order_and_are_counted(read, notes):
    taxonomy = read(
        "a.ttl",
        f"""{PREFIXES} :1 skos:prefLabel "a"@de, "x"@de-AT, "x" ; skos:narrower :2, :3, :4, :5, :f%20g .
        :2 skos:prefLabel "b"@de-AT, "x" . :3 skos:prefLabel "c", "x"@fr ; rdfs:label "x"@de .
        :4 rdfs:label "d"@de ; skos:prefLabel "x"@fr . :5 skos:prefLabel "e"@fr .""",
        language="de",
    )
    assert [term.name for term in taxonomy.terms] == ["a", "b", "c", "d", "e", "f g"]
    assert "another language: 1; a regional label: 1; an untagged label: 1; their IRI: 1" in notes[0]
    assert [f.terms for f in tg.check(taxonomy) if "de" in f.detail] == [("e",), ("f g",)]


def test_the_language_is_the_files_own(read):
    assert (
        read("a.ttl", f'{PREFIXES} :a a skos:Concept ; skos:prefLabel "Hund"@de-at .').provenance.language
        == "de-AT"
    )


def test_one_label_on_two_concepts_is_two_terms(read):
    taxonomy = read("a.ttl", f'{PREFIXES} :a skos:prefLabel "x" ; skos:broader :b . :b skos:prefLabel "x" .')
    assert [term.uri for term in taxonomy.terms] == ["http://x.org/a", "http://x.org/b"]
    assert taxonomy.pairs() == [("x", "x")]


def test_transitive_links_are_reduced_and_used_only_if_alone(read):
    text = f"{PREFIXES} :a skos:broaderTransitive :b, :c . :c skos:narrowerTransitive :b ."
    assert read("a.ttl", text).pairs() == [("a", "b"), ("b", "c")]
    assert read("a.ttl", text + " :a skos:broader :c .").pairs() == [("a", "c")]


def test_owl_classes(read, notes):
    text = f"""{PREFIXES} :a a owl:Class ; rdfs:label "A"@en ; rdfs:comment "First."@en ;
        rdfs:subClassOf :a, :b, owl:Thing, [ a owl:Restriction ] . :lone a rdfs:Class .
        :old owl:deprecated true ; rdfs:subClassOf :b . :b owl:deprecated false ."""
    taxonomy = read("a.ttl", text)
    assert [(term.name, term.definition) for term in taxonomy.terms] == [
        ("A", "First."),
        ("b", None),
        ("lone", None),
    ]
    assert taxonomy.pairs() == [("A", "b")]
    assert [each.term.uri for each in taxonomy.deprecated] == ["http://x.org/old"]
    assert "1 deprecated concept" in notes[-1]


def test_parents_inside_class_definitions(read):
    text = f"""{PREFIXES}
        :yacht owl:equivalentClass [ owl:intersectionOf (:boat [ owl:someValuesFrom :sail ]) ] .
        :ferry rdfs:subClassOf [ owl:intersectionOf (:service [ owl:intersectionOf (:boat :big) ]) ] .
        :craft owl:equivalentClass [ owl:unionOf (:boat :raft) ] ."""
    parents = {("yacht", "boat"), ("ferry", "service"), ("ferry", "boat"), ("ferry", "big")}
    assert set(read("a.ttl", text).pairs()) == parents


def test_the_iso_25964_kinds_of_broader(read):
    text = f"""{PREFIXES} @prefix iso: <http://purl.org/iso25964/skos-thes#> .
        :canoe iso:broaderGeneric :boat .
        :boat iso:narrowerPartitive :keel . :argo iso:broaderInstantial :boat . :raft skos:broader :boat ."""
    assert read("a.ttl", text).pairs() == [(name, "boat") for name in ("argo", "canoe", "keel", "raft")]


def test_notations_notes_mappings_and_successors(read):
    text = f"""{PREFIXES} :a a skos:Concept ; skos:notation "1.2"^^:code ; skos:example "Hi"@de-at ;
        skos:closeMatch <urn:x:1> . :old a skos:Concept ; owl:deprecated true ;
        <http://purl.org/dc/terms/isReplacedBy> :a ."""
    (term,), (old,) = read("a.ttl", text).terms, read("a.ttl", text).deprecated
    assert (term.notations, term.notes) == (("1.2",), (("example", "de-AT", "Hi"),))
    assert (term.mappings, old.replaced_by) == ((("closeMatch", "urn:x:1"),), (term.id,))


def test_an_rdflib_graph_or_dataset_reads_like_its_file(read):
    dataset = rdflib.Dataset()
    dataset.graph("http://x.org/graph").parse(data=PETS)
    for graph in rdflib.Graph().parse(data=PETS), dataset:
        taxonomy = tg.read_taxonomy(graph)
        assert (taxonomy.terms, taxonomy.edges) == (read("a.ttl", PETS).terms, read("a.ttl", PETS).edges)
    with pytest.raises(InputError, match="path or an rdflib Graph"):
        tg.read_taxonomy(3)


def test_one_scheme_of_several(read):
    text = f"""{PREFIXES} :s a skos:ConceptScheme ; rdfs:label "Pets" ; skos:hasTopConcept :pet .
        :t a skos:ConceptScheme . :dog skos:broader :pet . :oak skos:inScheme :t ; skos:broader :pet .
        :group a skos:Collection ; skos:member :dog ; skos:narrower :dog ."""
    assert [term.name for term in read("a.ttl", text).terms] == ["dog", "oak", "pet"]
    assert read("a.ttl", text, scheme="pets").pairs() == [("dog", "pet")]
    with pytest.raises(InputError, match=r"'http://x\.org/s', 'http://x\.org/t'"):
        read("a.ttl", text, scheme="trees")


def test_relative_iris_do_not_take_on_the_files_path(read):
    assert read("a.rdf", xml("")).terms[0].uri == "#1"
    assert read("a.rdf", xml(""), base="http://x.org/v/").terms[0].uri == "http://x.org/v/#1"


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE rdf:RDF [<!ENTITY e "café &amp; co">]>',
        "<!DOCTYPE rdf:RDF [<!-- a <note> --><!ENTITY d 'café'><!ENTITY e '&d; &amp; co'>]>",
    ],
)
def test_internal_entities_and_declared_encodings(read, doctype):
    text = xml(doctype, "&e;").replace('"1.0"', '"1.0" encoding="ISO-8859-1"')
    assert read("a.xml", text.encode("latin-1")).terms[0].name == "café & co"


@pytest.fixture
def elsewhere(tmp_path):
    """A file whose time of last access shows whether anything read it."""
    path = tmp_path / "elsewhere"
    path.write_text(json.dumps({"@context": {"@vocab": SKOS}}))
    os.utime(path, (0, 1))
    path.read_text()
    if path.stat().st_atime == 0:
        pytest.skip("this file system does not record when a file is read")
    os.utime(path, (0, 1))
    yield path.as_uri()
    assert path.stat().st_atime == 0


@pytest.mark.parametrize(
    "document",
    [
        '{"@context": "URI", "@type": "Concept"}',
        '{"@context": "elsewhere", "@type": "Concept"}',
        '{"@context": [{}, "URI"], "@type": "Concept"}',
        '{"@context": {"@import": "URI"}, "@type": "Concept"}',
        '{"@context": {"p": {"@id": "http://x.org/p", "@context": "URI"}}, "p": {"@type": "Concept"}}',
        '{"@graph": [{"@context": "URI", "@type": "Concept"}]}',
        '{"\\u0040context": "URI", "@type": "Concept"}',
    ],
)
def test_a_context_in_another_file_is_never_read(read, elsewhere, document):
    with pytest.raises(InputError, match="context"):
        read("a.jsonld", document.replace("URI", elsewhere))


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE r [<!ENTITY e SYSTEM "URI">]>',
        '<!DOCTYPE r [<!ENTITY % p PUBLIC "x" "URI"> %p;]>',
        '<!DOCTYPE r SYSTEM "URI">',
    ],
)
def test_an_external_entity_is_never_read(read, elsewhere, doctype):
    with pytest.raises(InputError, match="never read"):
        read("a.rdf", xml(doctype.replace("URI", elsewhere), "&e;"))


def test_an_owl_import_is_never_read(read, elsewhere):
    assert len(read("a.ttl", f"{PREFIXES} :o owl:imports <{elsewhere}> . :a a owl:Class .").terms) == 1


def test_a_local_copy_stands_in_for_a_remote_context(read, file):
    context = file("context.json", json.dumps({"@context": {"@vocab": SKOS}}))
    text = '{"@context": "https://x.example/", "@id": "http://x.org/a", "broader": "http://x.org/b"}'
    assert read("a.jsonld", text, context=context).pairs() == [("a", "b")]


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
BAD = {
    "cut-off.rdf": (xml("", end=""), "not valid XML"),
    "laughs.rdf": (xml(f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]>', "&e9;"), "too nested"),
    "deep.rdf": (xml("", "<a>" * 600 + "</a>" * 600), "over 500 deep"),
    "deep.jsonld": ('{"a":' * 100_000, "over 500 deep"),
    "deep.ttl": (PREFIXES + ":a :b <<( " * 100_000 + ":a :b :c" + " )>>" * 100_000 + " .", "over 500 deep"),
    "disguised.ttl": (
        PREFIXES + ":a :b <<( # >>\n" * 100_000 + ":a :b :c" + " )>>" * 100_000 + " .",
        "over 500 deep",
    ),
    "aliases.jsonld": (
        json.dumps({"@context": {f"t{n}": f"t{n + 1}:x/" for n in range(20_000)}}),
        "over 50 others",
    ),
    "prefix.ttl": (f"@prefix p: <http://x.org/{'a' * 500_000}> ." + " p:a p:b p:c ." * 999, "100 times"),
    "typo.ttl": (PREFIXES + ":a skos:broader :b\n:c :d :e .", "line 5"),
    "other.ttl": (PREFIXES + ":a :b :c .", "no SKOS concept"),
    "functional.owl": ("Prefix(:=<http://x.org/>)\nOntology()", "not in an RDF syntax"),
    "query.owl": ('Ontology(\nAnnotation(:c "\nPREFIX k: <http://x.org/>\n"))', "not in an RDF syntax"),
    "xml.owl": ('<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "OWL/XML"),
    "bare.obo": ("[Term]\nname: a\n", "line 1: this .Term. has no id"),
    "typo.obo": ("[Term]\nid: A:1\ndef: unquoted\n", "line 3"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_is_named(read, name):
    with pytest.raises(InputError, match=BAD[name][1]):
        read(name, BAD[name][0])


def test_obo(read, notes):
    text = r"""format-version: 1.4
[Term]
id: GO:2
name: 5\! cap {source="x"} ! a comment
def: "A \"cap\"." [PMID:1]
synonym: "lid" EXACT []
synonym: "hat" RELATED []
is_a: GO:1 {is_inferred="true"} ! thing
is_a: GO:3
relationship: part_of GO:1

[Term]
id: GO:3
name: old
is_obsolete: true

[Typedef]
id: part_of
"""
    taxonomy = read("a.obo", text)
    iri = "http://purl.obolibrary.org/obo/GO_2"
    assert taxonomy.terms[0] == Term(0, "5! cap", iri, ("lid",), 'A "cap".', (Label("hidden", "en", "hat"),))
    assert taxonomy.pairs() == [("5! cap", "thing")]
    assert (
        "[Typedef] stanzas: 1; obsolete terms: 1; relationship lines: 1; links to obsolete terms: 1"
        in notes[0]
    )


def test_a_cycle_that_no_root_reaches_is_found(read):
    with pytest.warns(TaxographWarning, match="'b -> a'"):
        assert len(read("a.ttl", f"{PREFIXES} :a skos:broader :b . :b skos:broader :a .").candidates) == 1


# Concepts, edges, concepts with several parents and tops, as counted by rdflib, less what is deprecated.
PUBLISHED = {
    "physh.ttl": (3847, 3629, 230, 464),
    "unesco-thesaurus.ttl": (4414, 4257, 228, 584),
    "euroscivoc.ttl": (1016, 1010, 0, 6),
    "oeh-mathematik.ttl": (56, 54, 0, 2),
    "acm-ccs-2012.xml": (2299, 2390, 98, 14),
    "mobility-theme.jsonld": (176 - 51, 325 - 97, 149 - 45, 1),
    "openactive-activities.jsonld": (768 + 4, 650, 22, 146),
    "edam-1.25.owl": (3473 - 1114 - 1, 4548 - 1114, 964, 5 - 1),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_vocabularies_come_back_equal(shared_data, tmp_path, address, name):
    folder = shared_data / "skos"
    context = folder / "openactive-context.jsonld" if "active" in name else None
    read = tg.read_taxonomy(folder / name, context=context)
    with tg.open_store(address) as store:
        store.save(read, name="published")
        taxonomy = store.load("published")
    several = sum(len(parents) > 1 for parents in taxonomy.parents.values())
    tops = len(taxonomy.terms) - len(taxonomy.parents)
    assert (len(taxonomy.terms), len(taxonomy.edges), several, tops) == PUBLISHED[name]
    tg.export(taxonomy, tmp_path / "a.json")
    assert tg.read_taxonomy(tmp_path / "a.json") == read
    original = parsed(folder / name, context)
    exported = tmp_path / ("a.ttl" if address.endswith(".db") else "a.nt")
    tg.export(taxonomy, exported, base=BASE, owl=name.endswith(".owl"))
    assert same_statements(parsed(exported), original)
