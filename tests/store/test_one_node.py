"""An edit that reads only a node's neighbourhood does what it would do with the whole taxonomy in view."""

import random
from dataclasses import replace
from functools import partial

import pytest

import taxograph as tg
from taxograph.errors import TaxographError
from taxograph.model import Edge, Match, Note, Related
from taxograph.store import graphs
from tests.edit.samples import news
from tests.made_up import chain, from_pairs, random_pairs


def thesaurus(seed):
    """With namesakes, published IRIs, notes, related terms and runners-up."""
    rng, plain = random.Random(seed), from_pairs(random_pairs(seed))
    terms = [
        term._replace(
            name="twin" if term.id % 11 == 5 else term.name,
            uri=f"https://example.org/{term.id}" if term.id % 2 else None,
            notes=(Note("scopeNote", "en", term.name),) * (term.id % 3),
            mappings=(Match("exactMatch", f"urn:x:{term.id}"),) * (term.id % 2),
        )
        for term in plain.terms
    ]
    pairs = list({tuple(sorted(rng.sample(range(len(terms)), 2))) for _ in range(24)})
    candidates = tuple(
        Edge(*pair, rng.random()) for pair in pairs[8:] if pair not in {e[:2] for e in plain.edges}
    )
    return replace(
        plain, terms=tuple(terms), related=tuple(map(Related._make, pairs[:8])), candidates=candidates
    )


def request(rng, taxonomy):
    node, other = (f"#{term.id}" for term in rng.sample(taxonomy.terms, 2))
    new = f"new {rng.randrange(6)}"
    return rng.choice([
        {"action": "add", "node": new, "parent": other},
        {"action": "move", "node": node, "parent": other},
        {"action": "move", "node": node},
        {"action": "rename", "node": node, "name": new},
        {"action": "merge", "node": node, "into": other},
        {"action": "remove", "node": node, "subtree": rng.random() < 0.2},
        {"action": "accept", "node": node},
        {"action": "reject", "node": node},
    ])  # fmt: skip


def content(taxonomy):
    """In no order, and with names for ids, since a part gives new terms other ids than the whole does."""
    terms = [*taxonomy.terms, *(each.term for each in taxonomy.deprecated)]
    key = {term.id: term.uri or term.id for term in terms}
    links = (taxonomy.edges, taxonomy.candidates, taxonomy.related)
    return (
        {term._replace(id=key[term.id]) for term in taxonomy.terms},
        {(key[term.id], *term[1:], *map(key.get, successors)) for term, successors in taxonomy.deprecated},
        [{(key[link[0]], key[link[1]], *link[2:]) for link in rows} for rows in links],
    )


def check_derived_values(store):
    taxonomy, (header,) = store.load("x"), store.list()
    rows = store.query("MATCH (t:Term) RETURN t.name AS name, t.depth AS depth")
    depths = [(term.name, taxonomy.term_depth.get(term.id, 0)) for term in taxonomy.terms]
    assert sorted((row["name"], row["depth"]) for row in rows) == sorted(depths)
    proposed = sum(edge.status == "proposed" for edge in taxonomy.edges)
    expected = len(taxonomy.terms), len(taxonomy.edges), max(depth for _, depth in depths), proposed
    assert (header.terms, header.edges, header.depth, header.unreviewed) == expected


def edit_at_random(store, seed, edits):
    rng, states = random.Random(seed), [thesaurus(seed)]
    store.save(thesaurus(seed + 1), "x", replace=True)
    store.save(replace(states[0], is_backup=True), "x", replace=True)
    while len(states) <= edits and len(states[-1].terms) > 2:
        wanted = [request(rng, states[-1])]
        try:
            expected = tg.apply_edits(states[-1], wanted, together=True)
        except TaxographError:
            with pytest.raises(TaxographError):
                store.edit("x").apply(wanted)
            continue
        if store.edit("x").apply(wanted, together=True):
            states.append(store.load("x"))
            assert content(states[-1]) == content(expected), wanted
            check_derived_values(store)
    for state in reversed(states[:-1]):
        store.edit("x").undo()
        assert store.load("x") == state
    check_derived_values(store)


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_and_their_undo_in_a_file(tmp_path, seed):
    with tg.open_store(tmp_path / "store.db") as store:
        edit_at_random(store, seed, 15)


def test_random_edits_and_their_undo_on_neo4j(neo4j):
    with tg.open_store(neo4j.uri) as store:
        edit_at_random(store, 100, 15)


def test_work_on_one_node_never_reads_the_whole_taxonomy(store, address, cli, monkeypatch):
    store.save(from_pairs(chain(6)), "x")
    monkeypatch.delattr(graphs, "read")
    for call in ("rename c3 c", "move c r", "add d", "merge c4 d", "remove c5 --subtree", "undo 5", "log"):
        cli("edit", "x", *call.split(), "--store", address)
    assert cli("show", "x", "C5", "--store", address).stdout == "c5\n└─ c6\n"
    assert cli("explain", "x", "c2", "--store", address).stdout.startswith("r > c1 > c2")


def test_an_edit_of_a_topic_reads_documents_only_to_move_them(store, monkeypatch):
    states, tables_read = [replace(news(), artifacts={"classifier": b"weights"})], set()
    store.save(states[0], "x")
    read = store.engine.read
    monkeypatch.setattr(store.engine, "read", lambda at, names: tables_read.update(names) or read(at, names))
    edits = [
        {"action": "rename", "node": "chess", "name": "Board games"},
        {"action": "add", "node": "Pastimes"},
        {"action": "move", "node": "chess", "parent": "Pastimes"},
        {"action": "merge", "node": "tennis", "into": "football"},
        {"action": "reject", "node": "physics"},
        {"action": "remove", "node": "science", "subtree": True},
        {"action": "define", "node": "cooking", "definition": "Meals"},
    ]

    def check(work, edit, expected):
        tables_read.clear()
        work()
        assert bool(tables_read & {"ABOUT", "Artifact"}) == (edit["action"] in ("merge", "remove")), edit
        assert (store.load("x"), store.list()[0].documents) == (expected, 14)

    for edit in edits:
        states.append(tg.apply_edits(states[-1], [edit]))
        check(partial(store.edit("x").apply, [edit]), edit, states[-1])
    for edit, state in zip(edits[::-1], states[-2::-1], strict=True):
        check(store.edit("x").undo, edit, state)
