import csv
import datetime
import gzip
import logging
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import networkx
import numpy as np
import openpyxl
import pyshacl
import pytest
import rdflib
import skosify
from rdflib.compare import isomorphic
from rdflib.namespace import DCTERMS, OWL, RDF, RDFS, SKOS

import taxograph as tg
from taxograph.errors import InputError, SettingsError, TaxographWarning
from taxograph.model import Document, Edge, Label, Membership, Provenance, Taxonomy, Term, Topic
from taxograph.model.iris import term_iris

pytestmark = pytest.mark.filterwarnings("ignore:Redundant edges", "ignore::DeprecationWarning")

OWN = rdflib.Namespace("https://taxograph.example/ns#")
SKOS_FORMATS = ["ttl", "rdf", "jsonld", "nt"]
AWKWARD = [
    *("C", "C++", "C#", "c", "NULL", "NA", "007", "1e5", "=1+1", "'=x", "-", "- dash", "@home", "+1", "#tag"),
    *("a, b", "a; b", "a | b", "a > b", '"quoted"', '12" disc', "it's", "back\\slash", "<b>&amp;</b>", "]]>"),
    *("snake_case", "snake case", "two_words", "naïve", "日本語", "🐕", "עברית", "%20", "a  b", "1.2 step"),
    *("child", "parent", "term", "{x}", "http://x.org/", "<<", "x" * 300),
]
TOPICS = Taxonomy(
    terms=tuple(
        Term(n, name, frequency=n) for n, name in enumerate(["thing", "red_wine", "ale", "rest", "oak"])
    ),
    topics=(
        Topic("root", "all", None, 0, size=3, cells=(0,)),
        Topic("drink", "drink", "root", 1, np.float32(0.5), 2, float("inf")),
        Topic("tree", "tree", "root", 1, 0.25, 1, 1e-9),
        Topic("other", "other", "drink", 2, cells=(1, 2)),
        Topic("other-2", "other", "tree", 2, uri="http://x.org/kept"),
    ),
    memberships=tuple(
        Membership(n, key, 1.0 / (n + 1)) for n, key in enumerate(["root", "drink", "drink", "other", "tree"])
    ),
    documents=(Document("1", "other", 0.5, "Some\ntext"),),
    artifacts={"layer": bytes(range(256))},
    edits=({"action": "rename", "undo": [1, None]},),
    provenance=Provenance(method="adaptive", params={"levels": [2, 4]}, corpus="abc", language="en_GB"),
)


def random_taxonomy(seed):
    chance = random.Random(seed)
    names = chance.sample(AWKWARD, 25)
    terms = []
    for id, name in enumerate(names):
        others = chance.sample(sorted(set(AWKWARD) - set(names) - {"snake case"}), 3)
        labels = (Label("hidden", "en", others[2]), Label("pref", "pt-BR", name))
        rich = Term(id, name, None, tuple(sorted(others[:2])), f"{others[0]}\n\t{others[1]}", labels)
        terms.append(rich if chance.random() < 0.4 else Term(id, name))
    pairs = {
        (child, chance.randrange(child)) for child in range(1, 25) for _ in range(chance.choice([1, 1, 2]))
    }
    return Taxonomy(terms=tuple(terms), edges=tuple(Edge(*pair, chance.random()) for pair in sorted(pairs)))


def exported(taxonomy, path, **options):
    tg.export(taxonomy, path, **options)
    return path


@pytest.mark.parametrize(
    "format", [*SKOS_FORMATS, "owl", "tsv", "taxo", "csv", "xlsx", "txt", "md", "json", "nt.gz"]
)
def test_random_taxonomies_with_awkward_names_come_back(tmp_path, format):
    for seed in range(12):
        taxonomy = random_taxonomy(seed)
        back = tg.read_taxonomy(exported(taxonomy, tmp_path / f"a.{format}"))
        expected = networkx.DiGraph(taxonomy.pairs())
        if format.removesuffix(".gz") in SKOS_FORMATS:
            expected = networkx.transitive_reduction(expected)
        assert sorted(back.pairs()) == sorted(expected.edges)
        kept = 1 if format in ("tsv", "taxo", "txt", "md") else 3 if format in ("csv", "xlsx") else 4
        fields = [
            sorted((t.name, t.alt_names, t.definition, t.labels)[:kept] for t in x.terms)
            for x in (back, taxonomy)
        ]
        assert fields[0] == fields[1]


@pytest.mark.parametrize("format", ["ttl", "csv", "txt", "json"])
def test_namesakes_and_lone_terms_come_back(tmp_path, format):
    terms = tuple(Term(id, name) for id, name in enumerate(["a", "b", "c", "x", "x", "lone"]))
    taxonomy = Taxonomy(terms=terms, edges=(Edge(3, 0), Edge(4, 1), Edge(3, 2)))
    back = tg.read_taxonomy(exported(taxonomy, tmp_path / f"a.{format}"))
    assert len(back.terms) == 6
    assert sorted(sorted(back.term[p].name for p in ps) for ps in back.parents.values()) == [
        ["a", "c"],
        ["b"],
    ]


def test_an_edge_list_keeps_cycles_and_says_what_it_cannot_hold(tmp_path):
    taxonomy = Taxonomy(
        terms=(Term(0, "a_b"), Term(1, "=B"), Term(2, "lone")),
        edges=(Edge(0, 1),),
        candidates=(Edge(1, 0, source="cycle"), Edge(2, 0, source="ranker")),
    )
    with pytest.warns(TaxographWarning, match="without an edge: 'lone'"):
        assert exported(taxonomy, tmp_path / "a.tsv").read_text() == "a_b\t=B\n=B\ta_b\n"
        assert exported(taxonomy, tmp_path / "a.taxo").read_text() == "0\ta_b\t=B\n1\t=B\ta_b\n"


def test_json_holds_everything(tmp_path):
    kinds = replace(
        random_taxonomy(0), root=0, candidates=(Edge(0, 1, 0.1, "hearst", 2, ("a, such as b",), "rejected"),)
    )
    for taxonomy in (TOPICS, kinds):
        assert tg.read_taxonomy(exported(taxonomy, tmp_path / "a.json")) == taxonomy


@pytest.mark.parametrize("format", ["ttl", "rdf", "jsonld", "owl", "tsv", "csv", "json"])
def test_a_chain_5000_deep(tmp_path, format):
    terms = tuple(Term(n, f"t{n}") for n in range(5001))
    chain = Taxonomy(terms=terms, edges=tuple(Edge(n + 1, n) for n in range(5000)))
    assert set(tg.read_taxonomy(exported(chain, tmp_path / f"a.{format}")).pairs()) == set(chain.pairs())


@pytest.mark.parametrize("taxonomy", [TOPICS, random_taxonomy(1)], ids=["topics", "is-a"])
def test_skos_satisfies_other_tools(tmp_path, caplog, taxonomy):
    paths = [exported(taxonomy, tmp_path / f"a.{format}", base="https://x.org/v#") for format in SKOS_FORMATS]
    graph, *others = (rdflib.Graph().parse(path) for path in paths)
    assert all(isomorphic(graph, other) for other in others)
    with caplog.at_level(logging.WARNING):
        assert isomorphic(skosify.skosify(str(paths[0])), graph)
    assert not caplog.records
    shapes = rdflib.Graph().parse(Path(__file__).with_name("shapes.ttl"))
    conforms, _, report = pyshacl.validate(graph, shacl_graph=shapes)
    assert conforms, report
    graph.remove(next(graph.triples((None, SKOS.narrower, None))))
    assert not pyshacl.validate(graph, shacl_graph=shapes)[0]


def test_topics_are_concepts_of_a_scheme_that_stands_for_the_root(tmp_path):
    graph = rdflib.Graph().parse(
        exported(TOPICS, tmp_path / "a.ttl", title="Shop", date=datetime.date(2030, 1, 2))
    )
    named = {str(label): concept for concept, label in graph.subject_objects(SKOS.prefLabel)}
    assert named.keys() == {"drink", "tree", "other (drink)", "other (tree)"}
    assert named["other (tree)"] == rdflib.URIRef("http://x.org/kept")
    assert graph.value(named["drink"], SKOS.scopeNote) == rdflib.Literal("red wine, ale", lang="en-gb")
    assert (None, SKOS.altLabel, None) not in graph
    scheme = graph.value(None, RDF.type, SKOS.ConceptScheme)
    facts = [
        str(graph.value(scheme, key))
        for key in (DCTERMS.title, OWN["term"], OWN.corpus, OWN.settings, DCTERMS.modified)
    ]
    assert facts == ["Shop", "thing", "abc", '{"levels": [2, 4]}', "2030-01-02"]


def test_redundant_edges_are_reported_and_scores_kept(tmp_path):
    taxonomy = Taxonomy(
        terms=tuple(map(Term, range(3), "abc")), edges=(Edge(0, 1, 0.123456), Edge(1, 2), Edge(0, 2, 0.9))
    )
    with pytest.warns(TaxographWarning, match=r"implies them: 1 \('a -> c'\)"):
        graph = rdflib.Graph().parse(exported(taxonomy, tmp_path / "a.ttl"))
    assert [str(score) for score in graph.objects(None, OWN.score)] == ["0.1235"]
    assert "score" not in exported(taxonomy, tmp_path / "a.ttl", scores=False).read_text()


def test_iris_depend_on_the_name_alone_and_never_collide(tmp_path):
    # The SHA-256 of "abc" starts with ba7816bf (FIPS 180-2).
    terms = Term(0, "abc"), Term(1, "abc"), Term(2, "renamed", "abc-ba7816bf-2")
    assert term_iris(Taxonomy(terms=terms)) == {0: "abc-ba7816bf", 1: "abc-ba7816bf-3", 2: "abc-ba7816bf-2"}
    uris = [
        "1",
        "https://x.org/1",
        "https://x.org/1",
        "a b",
        "a%20b",
        "http://x.org:port/",
        "taxonomy-scheme",
    ]
    taxonomy = Taxonomy(terms=tuple(Term(id, f"t{id}", uri) for id, uri in enumerate(uris)))
    graph = rdflib.Graph().parse(exported(taxonomy, tmp_path / "a.ttl", base="https://x.org/"))
    assert len({*graph.subjects(RDF.type, SKOS.Concept), *graph.subjects(RDF.type, SKOS.ConceptScheme)}) == 8
    assert str(graph.value(rdflib.URIRef("https://x.org/1"), SKOS.prefLabel)) == "t1"


def test_the_same_taxonomy_gives_the_same_bytes_in_any_process(tmp_path):
    formats = [*SKOS_FORMATS, "owl", "graphml", "ttl.gz"]
    taxonomy = random_taxonomy(2)
    tg.export(taxonomy, tmp_path / "a.json")
    script = f"import taxograph as tg; [tg.export(tg.read_taxonomy('a.json'), 'b.' + f) for f in {formats}]"
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], cwd=tmp_path, check=True)
    for format in formats:
        assert (
            exported(taxonomy, tmp_path / f"a.{format}").read_bytes()
            == (tmp_path / f"b.{format}").read_bytes()
        )
    assert gzip.decompress((tmp_path / "a.ttl.gz").read_bytes()) == (tmp_path / "a.ttl").read_bytes()
    shuffled = replace(taxonomy, terms=taxonomy.terms[::-1], edges=taxonomy.edges[::-1])
    assert exported(shuffled, tmp_path / "c.ttl").read_bytes() == (tmp_path / "a.ttl").read_bytes()


def test_owl_is_for_is_a_taxonomies_only(tmp_path):
    taxonomy = random_taxonomy(3)
    graph = rdflib.Graph().parse(exported(taxonomy, tmp_path / "a.ttl", owl=True))
    assert len(set(graph.subjects(RDF.type, OWL.Class))) == len(taxonomy.terms)
    assert len(set(graph.subject_objects(RDFS.subClassOf))) == len(taxonomy.edges)
    with pytest.raises(SettingsError, match="topics cannot be classes"):
        tg.export(TOPICS, tmp_path / "a.owl")


@pytest.mark.parametrize("taxonomy", [TOPICS, random_taxonomy(4)], ids=["topics", "is-a"])
def test_graphml_loads_in_networkx(tmp_path, taxonomy):
    graph = networkx.read_graphml(exported(taxonomy, tmp_path / "a.graphml"))
    assert sorted((graph.nodes[a]["label"], graph.nodes[b]["label"]) for a, b in graph.edges) == sorted(
        taxonomy.pairs()
    )


@pytest.mark.parametrize("format", ["csv", "txt"])
def test_a_topic_tree_as_a_table_or_outline_has_no_root(tmp_path, format):
    back = tg.read_taxonomy(exported(TOPICS, tmp_path / f"a.{format}"))
    assert sorted(back.pairs()) == [("other", "drink"), ("other", "tree")]


def test_spreadsheet_cells_stay_text(tmp_path):
    names = ["=1+1", "@x", "-2+3", "+3", "a;=4", "007"]
    taxonomy = Taxonomy(terms=tuple(Term(id, name) for id, name in enumerate(names)))
    text = exported(taxonomy, tmp_path / "a.csv").read_text()
    assert [row[0] for row in csv.reader(text.splitlines()[1:])] == [
        "'=1+1",
        "'@x",
        "'-2+3",
        "'+3",
        "a;=4",
        "007",
    ]
    assert '"a;=4"' in text
    cells = openpyxl.load_workbook(exported(taxonomy, tmp_path / "a.xlsx")).active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in names]


@pytest.mark.parametrize("format", ["ttl", "nt", "jsonld", "graphml"])
def test_a_failed_export_leaves_the_old_file(tmp_path, format):
    path = tmp_path / f"a.{format}"
    path.write_text("good")
    with pytest.raises(KeyError):
        tg.export(replace(TOPICS, memberships=(Membership(99, "tree", 1.0),)), path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "good")]


def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    (tmp_path / "real.json").touch(0o600)
    (tmp_path / "link.json").symlink_to("real.json")
    tg.export(TOPICS, tmp_path / "link.json")
    assert (tmp_path / "real.json").stat().st_mode & 0o777 == 0o600
    assert tg.read_taxonomy(tmp_path / "real.json") == TOPICS


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.pdf", {}, "one of: ttl"),
        ("a.ttl", {"base": "x.org/"}, "must start with http"),
        ("a.ttl", {"base": "https://x.org/a"}, "end in / or #"),
        ("a.ttl", {"base": "https://x.org/a b/"}, "no space"),
        ("missing/a.ttl", {}, "Cannot write .* No such file"),
    ],
)
def test_bad_requests_are_named(tmp_path, name, options, message):
    with pytest.raises((SettingsError, InputError), match=message):
        tg.export(TOPICS, tmp_path / name, **options)


def test_invented_terms_rejections_descriptions_and_languages_are_exported(tmp_path):
    terms = Term(0, "a"), Term(1, "b", invented=True, source="namer"), Term(2, "c")
    kinds = Taxonomy(
        terms=terms, edges=(Edge(0, 1),), candidates=(Edge(0, 2, 0.4, "ranker", status="rejected"),)
    )
    assert tg.read_taxonomy(kinds.to_rdflib()).find_term("b")[-3:] == (True, "namer", None)
    assert len(list(kinds.to_rdflib(owl=True).objects(None, OWN.rejectedBroader))) == 1
    rows = {
        row["child"]: row
        for row in csv.DictReader(exported(kinds, tmp_path / "a.csv").open(encoding="utf-8-sig"))
    }
    assert (rows["b"]["invented"], rows["b"]["name_source"], rows["a"]["rejected_parents"]) == (
        "true",
        "namer",
        "c",
    )
    assert networkx.read_graphml(exported(kinds, tmp_path / "a.graphml")).nodes["n1"]["invented"] is True
    topic = TOPICS.topics[1]._replace(name="boisson", language="fr", description="À boire", source="user")
    tree = replace(TOPICS, topics=(TOPICS.topics[0], topic, *TOPICS.topics[2:]))
    graph = tree.to_rdflib()
    concept = graph.value(None, SKOS.prefLabel, rdflib.Literal("boisson", lang="fr"))
    assert [str(graph.value(concept, key)) for key in (SKOS.definition, OWN.source)] == ["À boire", "user"]
    assert all(
        "À boire" in exported(tree, tmp_path / name).read_text("utf-8") for name in ("a.csv", "a.graphml")
    )


def test_the_explorer_gets_figures_against_a_gold_without_a_store(tmp_path):
    terms = tuple(map(Term, range(4), "abcd"))
    found, gold = (Taxonomy(terms=terms, edges=(Edge(0, 1), Edge(2, parent))) for parent in (1, 3))
    assert '"Precision":0.5' in exported(found, tmp_path / "a.html", gold=gold).read_text("utf-8")
