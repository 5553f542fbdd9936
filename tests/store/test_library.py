"""Every named query, against networkx."""

import math
import random
from collections import Counter
from dataclasses import replace

import networkx as nx
import pytest

import taxograph as tg
from taxograph.errors import InputError, NotFoundError
from taxograph.model import Related, TaggedDocument, text_digest
from taxograph.store.queries import queries
from tests.made_up import AWKWARD, chain, diamonds, everything, from_pairs, random_pairs, random_tree

SHAPES = {
    "random 0": random_pairs(0),
    "random 1": random_pairs(1),
    "chain": chain(80),
    "diamonds": diamonds(40),
}


def ask(store, query, *columns, **params):
    rows = store.query(query, taxonomy="x", **params)
    return [tuple(row[c] for c in columns) if len(columns) > 1 else row[columns[0]] for row in rows]


def check_walks(store, up, rng):
    """`up` leads from child to parent."""
    depth = {}
    for node in nx.topological_sort(up.reverse()):
        depth[node] = max((depth[parent] + 1 for parent in up[node]), default=0)
    assert ask(store, "roots", "name") == sorted(n for n in up if not up.out_degree(n))
    assert ask(store, "leaves", "name", "depth") == sorted((n, depth[n]) for n in up if not up.in_degree(n))
    assert ask(store, "size", "depth") == [max(depth.values())]
    nodes = [min(depth, key=depth.get), max(depth, key=depth.get), *rng.sample(sorted(up), 3)]
    for node in nodes:
        for query, links in (("ancestors", up), ("descendants", up.reverse())):
            steps = sorted((d, n) for n, d in nx.single_source_shortest_path_length(links, node).items() if d)
            assert ask(store, query, "steps", "name", term=node) == steps
        assert ask(store, "children", "name", term=node) == sorted(up.predecessors(node))
        siblings = sorted((s, p) for p in up[node] for s in up.predecessors(p) if s != node)
        assert ask(store, "siblings", "name", "parent", term=node) == siblings
        ways = sorted(up.edges(nx.descendants(up, node) | {node}), key=lambda edge: (-depth[edge[0]], edge))
        assert ask(store, "path_to_root", "child", "parent", term=node) == ways
        for other in nodes[1:3]:
            a, b = (nx.single_source_shortest_path_length(up, start) for start in (node, other))
            common = sorted((-depth[n], a[n] + b[n], n) for n in a.keys() & b.keys())
            found = ask(store, "lowest_common_ancestor", "distance", "name", a=node, b=other)
            assert found == [each[1:] for each in common[:1]]


@pytest.mark.parametrize("shape", SHAPES)
def test_queries_on_an_is_a_taxonomy(store, shape):
    pairs, rng = SHAPES[shape], random.Random(0)
    scores = {pair: rng.random() for pair in pairs}
    other = [*pairs[3:], ("NEW", "r")]
    store.save(from_pairs(pairs, lone=["alone"], scores=scores), "x")
    store.save(from_pairs([(child.upper(), parent) for child, parent in other]), "y")
    up = nx.DiGraph(pairs)
    check_walks(store, up, rng)
    assert ask(store, "orphans", "name") == ["alone"]
    assert ask(store, "size", "terms", "edges") == [(len(up) + 1, len(pairs))]
    assert ask(store, "weakest_edges", "child", "parent", limit=7) == sorted(pairs, key=scores.get)[:7]
    different = [*((*pair, "x") for pair in sorted(pairs[:3])), ("NEW", "r", "y")]
    assert ask(store, "difference", "child", "parent", "only_in", other="y") == different


@pytest.mark.parametrize("seed", range(2))
def test_queries_on_a_topic_tree(store, seed):
    tree = store.save(random_tree(seed), "x")
    up = nx.DiGraph(tree.pairs())
    check_walks(store, up, random.Random(seed))
    assert ask(store, "size", "terms", "edges", "topics", "documents") == [(40, 0, 12, 120)]
    assert ask(store, "orphans", "name") == []
    for topic in tree.topics[::3]:
        members = sorted((-m.score, f"w{m.term}") for m in tree.memberships if m.topic == topic.key)
        assert ask(store, "topic_terms", "term", topic=topic.name) == [name for _, name in members]
        below = nx.ancestors(up, topic.name) | {topic.name}
        inside = sorted((-d.score, d.name) for d in tree.documents if tree.topic[d.topic].name in below)
        assert ask(store, "topic_documents", "document", topic=topic.key) == [name for _, name in inside]
    assert ask(store, "term_topics", "key", term="w3") == [m.topic for m in tree.memberships if m.term == 3]


@pytest.fixture
def tagged(store):
    """A topic tree and an is-a taxonomy of one corpus."""
    rng, tree, kinds = random.Random(0), random_tree(0), from_pairs(diamonds(4))
    documents = [each._replace(digest=text_digest(each.name), excerpt=each.name) for each in tree.documents]
    store.save(tree := replace(tree, documents=tuple(documents)), "tree")
    counts = {d.name: {t.name: rng.randint(1, 5) for t in rng.sample(kinds.terms, 3)} for d in documents[5:]}
    mentions = tuple(
        TaggedDocument(
            name, text_digest(name), tuple(kinds.find_term(t).id for t in found), (*found.values(),)
        )
        for name, found in counts.items()
    )
    store.save(replace(kinds, mentions=mentions), "x")
    return tree, nx.DiGraph(diamonds(4)), counts


def test_from_a_term_to_its_documents_and_back(store, tagged):
    _, up, counts = tagged
    below = nx.ancestors(up, "a2") | {"a2"}
    found = {name: {t: n for t, n in terms.items() if t in below} for name, terms in counts.items()}
    expected = [
        (name, sum(terms.values()), sorted(terms, key=lambda t: (-terms[t], t)), name)
        for name, terms in found.items()
        if terms
    ]
    rows = ask(store, "term_documents", "document", "mentions", "terms", "excerpt", term="a2")
    assert rows == sorted(expected, key=lambda row: (-row[1], row[0]))
    for row in (rows := store.query("document_terms", document="doc9")):
        steps = nx.single_source_shortest_path_length(up, row["term"])
        assert row["ancestors"] == sorted(steps, key=lambda term: (steps[term], term))[1:]
    assert {row["term"]: row["count"] for row in rows} == counts["doc9"]
    with pytest.raises(NotFoundError, match="no document 'doc0'"):
        store.query("document_terms", document="doc0")


def test_typical_terms_are_more_frequent_in_the_topic_than_overall(store, tagged):
    tree, _, counts = tagged
    inside = [counts[d.name] for d in tree.documents[5:] if "k2" in tree.path(d.topic)]
    here, overall = (Counter(term for terms in some for term in terms) for some in (inside, counts.values()))
    lifts = {term: n / len(inside) / (overall[term] / len(counts)) for term, n in here.items()}
    expected = {term: here[term] / len(inside) * math.log(lift) for term, lift in lifts.items() if lift >= 1}
    rows = store.query("typical_terms", topic="topic 2")
    assert {row["term"]: row["score"] for row in rows} == pytest.approx(expected)
    assert rows[0]["term"] == max(expected, key=expected.get)


def test_a_search_term_expands_to_synonyms_narrower_and_related_terms(store):
    food = from_pairs([("cheese", "food"), ("brie", "cheese"), ("wine", "food")])
    synonyms = {"cheese": ("Fromage",), "brie": ("Brie de Meaux",)}
    terms = tuple(term._replace(alt_names=synonyms.get(term.name, ())) for term in food.terms)
    store.save(replace(food, terms=terms, related=(Related(3, 0),)), "x")
    assert ask(store, "term_expansion", "label", "relation", term="fromage") == [
        *(("cheese", "same"), ("Fromage", "same"), ("brie", "narrower"), ("Brie de Meaux", "narrower")),
        ("wine", "related"),
    ]


def test_no_named_query_uses_syntax_that_neo4j_deprecates(neo4j):
    with tg.open_store(neo4j.uri) as store, neo4j.driver() as driver:
        store.check_name("x")  # Makes the indexes that hints name.
        for query in queries().values():
            if query.group != "internal":
                summary = driver.execute_query(f"EXPLAIN {query.text}").summary
                assert [s for s in summary.gql_status_objects if s.raw_classification == "DEPRECATION"] == []


def test_no_named_query_goes_untested():
    with open(__file__) as this_file:  # noqa: PTH123
        text = this_file.read()
    assert [query.name for query in tg.named_queries() if f'"{query.name}"' not in text] == []


def test_names_stay_text(store):
    store.save(from_pairs([(f"child of {name}", name) for name in AWKWARD]), "x")
    for name in AWKWARD:
        assert ask(store, "children", "name", term=name) == [f"child of {name}"]
        text = "MATCH (c:Term)-[:IS_A]->(:Term {name: $p}) RETURN c.name AS name"
        assert store.query(text, p=name) == [{"name": f"child of {name}"}]


def test_a_name_is_found_in_any_case_and_a_wrong_one_is_an_error(store):
    store.save(from_pairs([("brie", "Cheese")]), "x")
    assert store.query("children", term="CHEESE")[0]["name"] == "brie"
    with pytest.raises(NotFoundError, match="Did you mean 'Cheese'"):
        store.query("children", term="chese")
    with pytest.raises(InputError, match="needs term="):
        store.query("children")
    with pytest.raises(NotFoundError, match="Did you mean 'children'"):
        store.query("childern")


def test_two_terms_with_one_name_are_told_apart_by_iri(store):
    whole = everything()
    store.save(tg.Taxonomy(terms=whole.terms, edges=whole.edges), "x")
    with pytest.raises(NotFoundError, match=r"example\.org/bank"):
        store.query("children", term="Bank")
    assert ask(store, "children", "name", term="http://example.org/bank") == ["Bank", "NULL"]
