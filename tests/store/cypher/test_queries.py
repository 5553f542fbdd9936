"""Users' own Cypher, on both stores, against answers worked out by hand."""

import json
from dataclasses import replace

import pytest

import taxograph as tg
from taxograph.errors import InputError
from taxograph.model import Edge
from tests.made_up import chain, everything, from_pairs

PAIRS = [*chain(45), ("x", "r"), ("y", "r")]
ANSWERS = [
    ("MATCH (:Term {name: 'c45'})-[:IS_A*]->(a) RETURN count(a)", [45]),
    ("MATCH p = (:Term {name: 'c45'})-[:IS_A*]->(:Term {name: 'r'}) RETURN length(p)", [45]),
    ("MATCH (a:Term {name: 'x'})-[:IS_A]->()<-[:IS_A]-(b) RETURN b.name ORDER BY b.name", ["c1", "y"]),
    (
        "MATCH (a:Term)-[r:IS_A]->(p), (b)-[:IS_A]->(p) WHERE a.name = 'x' OR a.name = 'y' RETURN count(*)",
        [4],
    ),
    ("MATCH (:Term {name: 'x'})-->(:Term)<--(b:Term) RETURN count(b)", [2]),
    ("MATCH (:Term {name: 'x'})-[:IS_A*1..2]-(b) RETURN b.name ORDER BY b.name", ["c1", "r", "y"]),
    ("MATCH (:Term {name: 'x'})-[:CANDIDATE_IS_A*1..6]->(b) RETURN count(*)", [2]),
    ("MATCH (t:Term:Taxograph) WHERE NOT (t)-[:IS_A]->() RETURN t.name", ["r"]),
    ("MATCH (t:Term) WHERE t.name = 'none' RETURN sum(t.depth)", [0]),
    ("MATCH (t:Term) WHERE t.name STARTS WITH 'c' RETURN sum(t.depth)", [1035]),
    ("MATCH (t:Term) WITH t ORDER BY t.depth DESC LIMIT 2 RETURN t.name ORDER BY t.name", ["c44", "c45"]),
    ("MATCH (t:Term) WHERE t.depth > 43 WITH t.name AS n ORDER BY n DESC RETURN n", ["c45", "c44"]),
    ("MATCH (t:Term) WITH t ORDER BY t.depth DESC LIMIT 2 RETURN collect(t.name)", [["c45", "c44"]]),
    ("MATCH (t:Term {name: 'x'})-[r:IS_A]->() RETURN [labels(t)[0], type(r)]", [["Term", "IS_A"]]),
    ("MATCH (t:Term {name: 'x'}) RETURN t.alt_names", [[]]),
    ("MATCH (t:Term {name: 'x'}) RETURN COUNT { MATCH (t)-[:IS_A]->() }", [1]),
    ("MATCH (t:Term {name: 'x'})-[:IS_A*]-(b) RETURN count(b)", [47]),
    ("MATCH (a:Term {name: 'x'})-[:IS_A*]->(p)<-[:IS_A*]-(b) RETURN count(b)", [46]),
    ("MATCH (n:Term:Topic) RETURN count(n)", [0]),
    ("MATCH (n) RETURN count(n)", [49]),
    ("MATCH ()-[r]->() RETURN count(r)", [48 + 47 + 2]),
    ("RETURN [[1, 2, 3][0], [1, 2, 3][-1], head([4, 5]), last([4, 5])]", [[1, 3, 4, 5]]),
    (
        "RETURN [[1, 2, 3, 4][1..3], [1, 2, 3, 4][..1], [1, 2, 3, 4][2..], [1, 2, 3, 4][-3..-1]]",
        [[[2, 3], [1], [3, 4], [2, 3]]],
    ),
    ("WITH 1 AS i RETURN [1, 2, 3][i]", [2]),
    ("WITH 1 AS a, 2 AS A RETURN A", [2]),
    ("RETURN [n IN [1, 2, 3] WHERE n > 1 | n * 10]", [[20, 30]]),
    ("MATCH p = (:Term {name: 'c2'})-[:IS_A*2]->() RETURN [n IN nodes(p) | n.name]", [["c2", "c1", "r"]]),
    ("MATCH (n) WHERE n:Term AND n.name CONTAINS '' RETURN count(n)", [48]),
    ("MATCH (t:Term {name: 'x'}) RETURN head(t.alt_names)", [None]),
    ("MATCH (t:Term) WHERE (t)-[:IS_A]->()<-[:IS_A]-() RETURN count(t)", [3]),
    ("MATCH (t:Term {name: 'x'}) RETURN CASE t.uri WHEN null THEN 1 END", [None]),
    ("RETURN reverse([1, 2])", [[2, 1]]),
    (
        "MATCH (t:Term {name: 'x'}) RETURN [t.Name, t.name + t.definition, t.depth = '1']",
        [[None, None, False]],
    ),
    ("MATCH (t:Term {name: 'r'}) OPTIONAL MATCH p = (t)-[:IS_A*]->() RETURN p IS NULL", [True]),
    ("WITH 2 AS n RETURN [[m IN [1, 2, 3] WHERE m <> n], 4 IN [1, null]]", [[[1, 3], None]]),
    ("RETURN substring('abcd', 1, 2) + substring('abcd', 3)", ["bcd"]),
    ("RETURN round(log(100), 2)", [4.61]),
    ("RETURN [toInteger(1.7), toInteger(-1.7), toInteger('3'), 7 / 2]", [[1, -1, 3, 3]]),
    ("RETURN toFloat(7) / 2", [3.5]),
    ("RETURN $n * $n", [10_000]),
    ("UNWIND $none AS x RETURN count(x)", [0]),
    ("RETURN {a: $n, b: true}", [{"a": 100, "b": True}]),
    ("RETURN 'CREATE $x [0] // ;' // DELETE", ["CREATE $x [0] // ;"]),
]


@pytest.fixture
def filled(store):
    taxonomy = from_pairs(PAIRS)
    x, y = (taxonomy.find_term(name).id for name in "xy")
    store.save(replace(taxonomy, candidates=(Edge(x, y), Edge(y, x))), "x")
    return store


def test_answers(filled):
    for text, expected in ANSWERS:
        rows = filled.query(text, n=100, none=[])
        assert [value for row in rows for value in row.values()] == expected, text


def test_columns_and_nodes_have_one_form(filled):
    (row,) = filled.query("MATCH p = (t:Term {name: 'x'})-[r:IS_A]->() RETURN t.name, count(*), t, r, p")
    assert list(row) == ["t.name", "count(*)", "t", "r", "p"]
    assert (row["t"]["name"], row["t"]["depth"], "uri" in row["t"]) == ("x", 1, False)
    assert row["r"]["source"] == "import"
    assert row["p"][:2] == [row["t"], row["r"]] and row["p"][2]["name"] == "r"


def test_lists_and_texts_reach_cypher_unchanged(store):
    whole = store.save(everything(), "x")
    (row,) = store.query("MATCH (t:Term {frequency: 4}) RETURN t.alt_names AS names, t.definition AS text")
    assert row == {"names": list(whole.terms[0].alt_names), "text": whole.terms[0].definition}
    (row,) = store.query("MATCH (a:Artifact {name: 'weights'}) RETURN a.data AS data")
    assert row["data"] == whole.artifacts["weights"]


def test_a_missing_parameter_is_an_error(filled):
    with pytest.raises(InputError, match="absent"):
        filled.query("MATCH (t:Term {name: $absent}) RETURN t")


@pytest.mark.parametrize(
    "text",
    [
        "MATCH (t:Term) SET t.name = 'z'",
        "MATCH (t:Term) DETACH DELETE t",
        "PROFILE CREATE (:Term {id: 'z'})",
        "CREATE INDEX mine FOR (t:Term) ON (t.uri)",
        "CREATE USER someone SET PASSWORD 'long enough'",
        "RETURN 1; MATCH (t) DETACH DELETE t",
        "COPY (MATCH (t:Term) RETURN t.name) TO 'out.csv'",
    ],
)
def test_a_query_cannot_write_unless_allowed(filled, text):
    before = filled.load("x")
    with pytest.raises(InputError):
        filled.query(text)
    assert filled.load("x") == before


def test_writing_is_allowed_on_neo4j_and_refused_on_a_file(filled, address):
    text = "MATCH (a:Term {name: 'x'}), (b:Term {name: 'y'}) CREATE (a)-[:IS_A]->(b)"
    if "://" in address:
        filled.query(text, write=True)
        assert ("x", "y") in filled.change("x", lambda same: same).pairs()
        assert len(filled.load("x").edges) == len(PAIRS) + 1
    else:
        with pytest.raises(InputError, match="only reads"):
            filled.query(text, write=True)


def test_a_query_sees_the_latest_change(filled, address):
    text = "MATCH ()-[r:IS_A]->() RETURN count(r) AS n"
    assert filled.query(text) == [{"n": 47}]
    with tg.open_store(address) as other:
        other.change("x", lambda taxonomy: replace(taxonomy, edges=taxonomy.edges[1:]))
    assert filled.query(text) == [{"n": 46}]


def test_the_command_reads_parameters_and_keeps_cells_text(cli, address):
    with tg.open_store(address) as store:
        store.save(from_pairs([("=1+1", "007"), ("b", "3.10")]), "2024")
    children = ("query", "children", "--param", "taxonomy=2024", "--store", address, "--format")
    assert cli(*children, "csv", "--param", "term=007").stdout.splitlines()[1].startswith("'=1+1,")
    free = ("query", "MATCH (c)-[:IS_A]->(:Term {name: $p}) RETURN c.name LIMIT $n", "--store", address)
    printed = cli(*free, "--param", "p=3.10", "--param", "n=5", "--format", "json").stdout
    assert json.loads(printed) == [{"c.name": "b"}]
    assert "lowest_common_ancestor" in cli("query").stdout
