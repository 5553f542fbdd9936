"""An imported vocabulary comes back with every statement that no edit touched."""

import datetime
import random
import warnings
from dataclasses import replace

import pytest
import rdflib
from rdflib.compare import isomorphic

import taxograph as tg
from tests.edit.test_properties import random_edits
from tests.write.graphs import BASE, parsed, same_statements

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:Redundant edges")

PREFIXES = """@prefix : <http://x.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix tg: <https://taxograph.example/ns#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
THESAURUS = r"""
:s a skos:ConceptScheme ; dct:title "Food"@en ; dct:creator [ :name "A\r\nB <&>" ] ;
    skos:hasTopConcept :food .
:t a skos:ConceptScheme . :oak a skos:Concept ; skos:inScheme :t ; skos:prefLabel "oak"@en .
:food a skos:Concept ; skos:inScheme :s ; skos:prefLabel " food "@en .
:cheese a skos:Concept ; skos:inScheme :s ; skos:prefLabel "cheese"@en, "Käse"@de ; skos:broader :food .
:fromage a skos:Concept ; skos:inScheme :s ; skos:prefLabel "fromage"@en ; skos:broader :food ;
    skos:notation "07"^^:code ; skos:scopeNote "French"@en ; skos:exactMatch <urn:x:1> ; skos:related :wine ;
    dct:created "2020-01-02"^^xsd:date ; :price 4.5 .
:brie a skos:Concept ; skos:inScheme :s ; skos:prefLabel "brie"@en ; skos:broader :fromage, :food .
:wine a skos:Concept ; skos:inScheme :s ; skos:prefLabel "wine"@en ; skos:broader :food ; :goesWith :fromage .
:old a skos:Concept ; owl:deprecated true ; dct:isReplacedBy :fromage .
:menu a skos:OrderedCollection ; skos:member :fromage ; skos:memberList (:wine :brie) .
[] a skos:Concept ; skos:prefLabel "other"@en ; skos:inScheme :s ; skos:broader :food .
<http://x.org/misc.> a skos:Concept ; skos:inScheme :s ; skos:broader :food ; rdfs:comment "a:b\\. " .
"""
ONTOLOGY = """
:o a owl:Ontology . :boat a owl:Class ; rdfs:label "boat" . :craft a owl:Class ; rdfs:label "craft" .
:canoe a owl:Class ; rdfs:label "canoe" ; rdfs:comment "Narrow" ; rdfs:subClassOf :boat, :canoe .
[] a owl:Axiom ; owl:annotatedSource :canoe ; owl:annotatedProperty rdfs:subClassOf ;
    owl:annotatedTarget :boat .
:yacht a owl:Class ; rdfs:label "yacht" ;
    owl:equivalentClass [ owl:intersectionOf (:boat [ owl:onProperty :sail ]) ] .
"""


def graph(text):
    return rdflib.Graph().parse(data=PREFIXES + text, format="turtle")


@pytest.fixture
def imported(tmp_path):
    def read(text, **options):
        (tmp_path / "in.ttl").write_text(PREFIXES + text, "utf-8")
        return tg.read_taxonomy(tmp_path / "in.ttl", **options)

    return read


def changed(before, after):
    """The statements without a blank node that went, and those that came."""
    old, new = ({t for t in g if not any(isinstance(n, rdflib.BNode) for n in t)} for g in (before, after))
    return old - new, new - old


@pytest.mark.parametrize("suffix", ["ttl", "rdf", "jsonld", "nt"])
@pytest.mark.parametrize("text", [THESAURUS, ONTOLOGY], ids=["skos", "owl"])
def test_it_comes_back_as_it_came(imported, tmp_path, text, suffix):
    for name in "a", "b":
        tg.export(imported(text), tmp_path / f"{name}.{suffix}", owl=text is ONTOLOGY)
    assert isomorphic(parsed(tmp_path / f"a.{suffix}"), graph(text))
    assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()
    assert isomorphic(tg.read_taxonomy(graph(text)).to_rdflib(owl=text is ONTOLOGY), graph(text))


def test_the_comparison_notices_a_changed_blank_node():
    assert not same_statements(graph(THESAURUS), graph(THESAURUS.replace("(:wine :brie)", "(:brie :wine)")))


@pytest.mark.parametrize(
    "edit, went, came",
    [
        (
            {"action": "rename", "node": "food", "name": "fare"},
            ':food skos:prefLabel " food "@en .',
            ':food skos:prefLabel "fare"@en ; skos:altLabel "food"@en .',
        ),
        (
            {"action": "move", "node": "food", "parent": "oak"},
            ":s skos:hasTopConcept :food .",
            ":food skos:broader :oak .",
        ),
        (
            {"action": "reject", "node": "cheese"},
            ":cheese skos:broader :food .",
            ":cheese tg:rejectedBroader :food . :s skos:hasTopConcept :cheese .",
        ),
        (
            {"action": "add", "node": "abc", "parent": "wine"},
            "",
            f"""<{BASE}abc-ba7816bf> a skos:Concept ; skos:prefLabel "abc"@en ; skos:inScheme :s ;
                skos:broader :wine .""",
        ),
        (
            {"action": "remove", "node": "fromage"},
            ":fromage skos:broader :food ; skos:related :wine . :brie skos:broader :fromage .",
            ":fromage owl:deprecated true ; dct:isReplacedBy :food .",
        ),
        (
            {"action": "merge", "node": "fromage", "into": "cheese"},
            """:fromage skos:broader :food ; skos:notation "07"^^:code ; skos:scopeNote "French"@en ;
                skos:exactMatch <urn:x:1> ; skos:related :wine ; :price 4.5 . :brie skos:broader :fromage .
            :wine :goesWith :fromage . :old dct:isReplacedBy :fromage . :menu skos:member :fromage .""",
            """:cheese skos:altLabel "fromage"@en ; skos:notation "07"^^:code ; skos:scopeNote "French"@en ;
                skos:exactMatch <urn:x:1> ; skos:related :wine ; :price 4.5 . :brie skos:broader :cheese .
            :wine :goesWith :cheese ; skos:related :cheese . :old dct:isReplacedBy :cheese .
            :menu skos:member :cheese . :fromage owl:deprecated true ; dct:isReplacedBy :cheese .""",
        ),
    ],
    ids=lambda value: value["action"] if isinstance(value, dict) else "",
)
def test_an_edit_changes_only_its_own_statements(imported, store, edit, went, came):
    store.save(imported(THESAURUS), "t")
    store.edit("t").apply([edit])
    after = store.load("t").to_rdflib(base=BASE)
    assert changed(graph(THESAURUS), after) == (set(graph(went)), set(graph(came)))
    store.edit("t").undo()
    assert isomorphic(store.load("t").to_rdflib(), graph(THESAURUS))


def test_a_skos_xl_label_keeps_its_resource(imported):
    text = ':a a skos:Concept ; xl:prefLabel :l . :l xl:literalForm "old"@en ; dct:source "book" .'
    after = tg.apply_edits(imported(text), [{"action": "rename", "node": "old", "name": "new"}]).to_rdflib()
    assert set(graph(':a xl:altLabel :l . :l dct:source "book" .')) <= set(after)
    assert [(term.name, term.alt_names) for term in tg.read_taxonomy(after).terms] == [("new", ("old",))]
    assert (None, rdflib.SKOS.prefLabel, None) not in after


def test_a_moved_class_leaves_no_axiom_that_implies_its_old_parent(imported):
    moves = [{"action": "move", "node": name, "parent": "craft"} for name in ("canoe", "yacht")]
    with pytest.warns(tg.TaxographWarning, match="no longer defined: 'yacht'"):
        after = tg.apply_edits(imported(ONTOLOGY), moves).to_rdflib(owl=True)
    expected = """:o a owl:Ontology .
    :boat a owl:Class ; rdfs:label "boat" . :craft a owl:Class ; rdfs:label "craft" .
    :canoe a owl:Class ; rdfs:label "canoe" ; rdfs:comment "Narrow" ; rdfs:subClassOf :craft, :canoe .
    :yacht a owl:Class ; rdfs:label "yacht" ; rdfs:subClassOf :craft, [ owl:onProperty :sail ] ."""
    assert isomorphic(after, graph(expected))


def test_an_ontology_exported_as_skos_holds_both(imported):
    after = imported(ONTOLOGY).to_rdflib()
    assert not changed(graph(ONTOLOGY), after)[0]
    assert set(graph(":yacht a skos:Concept ; skos:broader :boat .")) <= set(after)


def test_normalizing_writes_what_the_model_holds_in_our_own_layout(imported):
    after = tg.to_rdflib(imported(THESAURUS), normalize=True)
    kept = """:food skos:prefLabel "food"@en ; skos:narrower :wine . :wine skos:related :fromage .
        :fromage skos:notation "07" ; skos:scopeNote "French"@en ; skos:exactMatch <urn:x:1> .
        :old owl:deprecated true ; dct:isReplacedBy :fromage ."""
    assert set(graph(kept)) <= set(after)
    assert (None, rdflib.SKOS.member, None) not in after


def test_one_scheme_comes_back_without_the_other_and_takes_a_title_and_date(imported, tmp_path):
    tg.export(
        imported(THESAURUS, scheme="Food"), tmp_path / "a.ttl", title="Fare", date=datetime.date(2030, 1, 2)
    )
    went = """:t a skos:ConceptScheme . :oak a skos:Concept ; skos:inScheme :t ; skos:prefLabel "oak"@en .
        :old a skos:Concept ; owl:deprecated true ; dct:isReplacedBy :fromage . :s dct:title "Food"@en ."""
    came = ':s dct:title "Fare"@en ; rdfs:label "Fare"@en ; dct:modified "2030-01-02"^^xsd:date .'
    assert changed(graph(THESAURUS), parsed(tmp_path / "a.ttl")) == (set(graph(went)), set(graph(came)))


def test_what_a_syntax_cannot_hold_is_named(imported, tmp_path):
    taxonomy = imported(":a a skos:Concept ; <http://x.org/1/> <<( :a :b [] )>> .")
    tg.export(taxonomy, tmp_path / "a.ttl")
    assert "<<(" in (tmp_path / "a.ttl").read_text()
    for suffix in "rdf", "jsonld":
        with pytest.raises(tg.InputError, match=r"as \.ttl"):
            tg.export(taxonomy, tmp_path / f"a.{suffix}")
    with pytest.raises(tg.InputError, match="damaged"):
        replace(taxonomy, artifacts={"source.rdf": b"x"}).to_rdflib()


def random_source(rng, style):
    lines = []
    for n in range(12):
        parents = rng.sample(range(n), min(n, rng.choice([0, 1, 1, 2])))
        kind, label = (
            ("owl:Class", "rdfs:label")
            if "rdfs" in style or "owl" in style
            else ("skos:Concept", "skos:prefLabel")
        )
        name = f'xl:prefLabel [ xl:literalForm "t{n}"@en ]' if "narrower " in style else f'{label} "t{n}"@en'
        lines.append(f':c{n} a {kind} ; {name} ; skos:notation "{n}" ; skos:related :c{rng.randrange(12)} .')
        lines += [style.format(child=f":c{n}", parent=f":c{parent}") for parent in parents]
    return "\n".join(lines)


def content(taxonomy):
    name = {term.id: term.name for term in taxonomy.terms}
    return (
        {(t.name, frozenset(t.alt_names), frozenset(t.notations)) for t in taxonomy.terms},
        set(taxonomy.pairs()),
        {frozenset((name[a], name[b])) for a, b in taxonomy.related},
        {(each.term.uri, frozenset(map(name.get, each.replaced_by))) for each in taxonomy.deprecated},
    )


@pytest.mark.parametrize(
    "style",
    [
        "{child} skos:broader {parent} .",
        "{parent} skos:narrower {child} .",
        "{child} skos:broader {parent} ; skos:broaderTransitive {parent} .",
        "{child} rdfs:subClassOf {parent} .",
        "{child} owl:equivalentClass [ owl:intersectionOf ({parent} [ owl:onProperty :p ]) ] .",
    ],
)
def test_after_any_edits_the_export_reads_as_the_edited_taxonomy(imported, tmp_path, style):
    for seed in range(25):
        rng = random.Random(seed)
        states, _ = random_edits(rng, imported(random_source(rng, style)), 12)
        edited = [state for state in states if state.terms][-1]
        with warnings.catch_warnings(action="ignore"):
            tg.export(edited, tmp_path / "out.ttl", owl="skos" not in style)
        assert content(tg.read_taxonomy(tmp_path / "out.ttl")) == content(edited), seed
