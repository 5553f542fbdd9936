"""A store loads only the part of a taxonomy that an edit needs."""

import random
from dataclasses import replace

import taxograph as tg
from taxograph.model import Related
from taxograph.model.iris import term_iris
from tests.edit.samples import random_kinds
from tests.edit.test_properties import random_edits


def content(taxonomy):
    """By IRI, since a store never gives a new term the id of a removed one."""
    iri = term_iris(taxonomy)
    links = taxonomy.edges, taxonomy.candidates
    return (
        {(iri[term.id], *term[1:]) for term in taxonomy.terms},
        [{(iri[row[0]], iri[row[1]], *row[2:]) for row in rows} for rows in links],
        {frozenset(map(iri.get, pair)) for pair in taxonomy.related},
        {(term[1:], frozenset(map(iri.get, successors))) for term, successors in taxonomy.deprecated},
        iri.get(taxonomy.root),
        [record["summary"] for record in taxonomy.edits],
    )


def test_edits_and_undo_in_a_store_equal_those_in_memory(store, address):
    for seed in range(25 if address.endswith(".db") else 3):
        rng = random.Random(seed)
        start = random_kinds(rng)
        published = tuple(t._replace(uri=f"urn:x:{t.id}") if t.id % 2 else t for t in start.terms)
        start = replace(start, terms=published, related=tuple(Related(n, n + 7) for n in range(7)))
        states, requests = random_edits(rng, start)
        store.save(start, str(seed))
        editor = store.edit(str(seed))
        for request, state in zip(requests, states[1:], strict=True):
            editor.apply([request])
            assert content(store.load(str(seed))) == content(state), (seed, request)
        for _ in states[-1].edits:
            editor.undo()
        assert not tg.diff(store.load(str(seed)), start)
        assert content(store.load(str(seed))) == content(start), seed
