"""What a query costs on the file store, and how it is refused."""

import pytest

import taxograph as tg
from taxograph.errors import InputError
from taxograph.store.cypher import limits, partitions
from tests.made_up import chain, diamonds, from_pairs

BELOW = "MATCH (t:Term)-[:IS_A*]->(:Term {name: 'r'}) RETURN count(%s) AS n"


@pytest.fixture
def file(tmp_path):
    with tg.open_store(tmp_path / "store.db") as store:
        yield store


@pytest.mark.parametrize(
    ("pairs", "below"), [(chain(5000), 5000), (diamonds(60), 180)], ids=["chain", "diamonds"]
)
def test_distinct_ends_are_found_at_any_depth_and_by_any_number_of_paths(file, pairs, below):
    file.save(from_pairs(pairs), "x")
    assert file.query(BELOW % "DISTINCT t") == [{"n": below}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BELOW % "t", "paths; ask for DISTINCT"),
        ("MATCH (a), (b), (c) RETURN count(*)", "steps"),
        ("MATCH (a), (b) RETURN a.name, b.name", "rows at once"),
        ("RETURN range(1, 1000000000000)", "items"),
        ("RETURN reduce(s = 'a', n IN range(1, 99) | s + s)", "items"),
        ("RETURN " + "(" * 5000 + "1" + ")" * 5000, "nested too deeply"),
        ("RETURN 9223372036854775807 + 1", "too large"),
        ("RETURN 1 / 0", "divides by zero"),
        ("MATCH (term) RETURN trem", "Did you mean 'term'"),
        ("MATCH (t:Term\nRETURN t", r"expected \) but found 'RETURN' at line 2, column 1"),
        ("MATCH (t) RETURN id(t)", "use the property id"),
        ("MATCH (t) RETURN t ORDER BY t", "order by one of its properties"),
        ("MATCH (t) WHERE count(t) > 1 RETURN t", "cannot be used here"),
        ("MATCH (t) RETURN toUpper(t.depth)", r"toupper\(\) cannot take an integer"),
        ("RETURN apoc.text.join([], '')", "not supported"),
        ("CALL db.labels()", "procedure is not supported"),
        (r"RETURN 'a' =~ '\\p{L}'", "regular expression"),
        ("MATCH (t)", "must end with RETURN"),
    ],
    ids=lambda value: value[:40],
)
def test_a_refusal_names_its_cause(file, monkeypatch, text, cause):
    for name, limit in (
        ("MAX_PATHS", 10**4),
        ("MAX_STEPS", 10**5),
        ("MAX_ROWS", 10**4),
        ("MAX_ITEMS", 10**5),
    ):
        monkeypatch.setattr(limits, name, limit)
    file.save(from_pairs(diamonds(60)), "x")
    with pytest.raises(InputError, match=cause):
        file.query(text)


@pytest.mark.parametrize(
    ("text", "params"),
    [
        *(
            (name, {"term": "t1"})
            for name in ("ancestors", "descendants", "children", "siblings", "path_to_root")
        ),
        *((name, {"term": "T1"}) for name in ("term_expansion", "term_documents")),
        ("lowest_common_ancestor", {"a": "t1", "b": "t2"}),
        ("MATCH (t:Term)-[:IS_A*]->(:Term {name: 't1'}) RETURN t", {}),
        (
            "MATCH (:Taxonomy {name: 'x'})-[:HAS_TERM]->(t)-[:IS_A]->(p) WHERE t.name IN ['t1'] RETURN p",
            {},
        ),
        ("MATCH (n {name: 't1'})-[r]-(m) RETURN type(r), m.name", {}),
    ],
)
def test_a_query_about_one_node_reads_no_whole_table(file, monkeypatch, text, params):
    wide = [(f"w{n}", "other") for n in range(3000)]
    file.save(
        from_pairs([("t1", "top"), ("t2", "top"), ("t3", "t1"), ("top", "r"), ("other", "r"), *wide]), "x"
    )
    read, rows = [], partitions.TaxonomyRows.rows

    def counted(*args):
        for row in rows(*args):
            read.append(row)
            yield row

    monkeypatch.setattr(partitions.TaxonomyRows, "rows", counted)
    file.query(text, params)
    assert 0 < len(read) < 100
