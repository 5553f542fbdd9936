"""Known edges, definitions and verdicts change where the other terms go."""

from dataclasses import replace

import pytest

import taxograph as tg
from taxograph.errors import InputError
from taxograph.model.validity import validate

pytestmark = pytest.mark.usefixtures("encoder")

# The parents' names say nothing, so only the known edges can tell which is which.
FRUIT = "apple banana pear plum cherry peach mango grape lemon melon"
TOOLS = "hammer wrench drill chisel pliers screwdriver mallet spanner crowbar trowel"
AISLES = {"north aisle": FRUIT.split(), "south aisle": TOOLS.split()}
TERMS = [*AISLES, *(item for items in AISLES.values() for item in items)]
KNOWN = [(item, aisle) for aisle, items in AISLES.items() for item in items[:5]]
REST = {(item, aisle) for aisle, items in AISLES.items() for item in items[5:]}


def induced(terms=TERMS, **options):
    return tg.induce_hypernyms(terms, root="shop", invent_headings=False, **options)


def judged(taxonomy, pairs):
    return tg.apply_edits(taxonomy, [{"action": "move", "node": a, "parent": b} for a, b in pairs])


def test_known_edges_are_kept_and_place_similar_terms():
    taxonomy = induced(known=KNOWN)
    validate(taxonomy)
    accepted = {
        pair for pair, e in zip(taxonomy.pairs(), taxonomy.edges, strict=True) if e.status == "accepted"
    }
    assert accepted == set(KNOWN)
    assert len(REST & set(taxonomy.pairs())) >= 8 > len(REST & set(induced().pairs()))


def test_a_parent_column_an_edge_file_and_a_stored_taxonomy_all_give_known_edges(cli, tmp_path):
    parent = dict(KNOWN)
    (tmp_path / "table.csv").write_text(
        "term,parent\n" + "".join(f"{t},{parent.get(t, '')}\n" for t in TERMS[2:])
    )
    (tmp_path / "terms.txt").write_text("\n".join(child for child, _ in REST))
    (tmp_path / "edges.tsv").write_text("".join(f"{child}\t{above}\n" for child, above in KNOWN))
    cli("import", "edges.tsv", "--name", "partial")
    calls = [["table.csv"], ["terms.txt", "--known", "edges.tsv"], ["terms.txt", "--known", "partial"]]
    for number, call in enumerate(calls):
        cli("hypernyms", *call, "--root", "shop", "--no-invent-headings", "--name", f"run{number}")
        with tg.open_store(None) as store:
            assert store.load(f"run{number}").pairs() == induced(known=KNOWN).pairs()


def test_a_rejected_edge_is_not_proposed_again():
    terms = ["cheese", "goat cheese", "brie", "fruit", "apple"]
    before = induced(terms)
    assert ("goat cheese", "cheese") in before.pairs()
    reviewed = tg.apply_edits(before, [{"action": "reject", "node": "goat cheese"}])
    assert ("goat cheese", "cheese") not in induced(terms, known=reviewed).pairs()
    offered = tg.Reranker().suggest(reviewed)[reviewed.find_term("goat cheese").id]
    assert offered
    assert "cheese" not in [each.name for each in offered]


@pytest.mark.parametrize(
    ("known", "message"),
    [
        ([("apple", "pear"), ("pear", "Apples")], "form a cycle"),
        ([("shop", "pear")], "The root"),
        (["ab"], "pairs"),
    ],
)
def test_impossible_known_edges_are_named(known, message):
    with pytest.raises(InputError, match=message):
        induced(known=known)


def test_definitions_place_unknown_words_and_are_stored(tmp_path):
    rows = {
        "database": "",
        "programming language": "",
        "Zorbix": "A programming language for robots",
        "Quellar": "Small database that runs on phones",
        "Frobnak": "An embedded database",
        "Mibble": "A functional programming language",
    }
    path = tmp_path / "glossary.csv"
    path.write_text("term,definition\n" + "".join(f"{name},{text}\n" for name, text in rows.items()))
    taxonomy = tg.induce_hypernyms(path, root="software")
    assert {(name, parent) for name in rows for parent in rows if parent in rows[name]} <= set(
        taxonomy.pairs()
    )
    assert taxonomy.find_term("Frobnak").definition == "An embedded database"
    assert "its definition mentions the parent" in tg.explain(taxonomy, "Frobnak").parents[0].evidence


def test_a_reranker_follows_verdicts_and_edits_of_the_terms():
    reranker, taxonomy = tg.Reranker(), induced()

    def best(taxonomy):
        return {
            (taxonomy.term[id].name, found[0].name)
            for id, found in reranker.suggest(taxonomy).items()
            if found
        }

    assert len(best(taxonomy) & REST) < 8
    reviewed = judged(taxonomy, KNOWN)
    assert len(best(reviewed) & REST) >= 8
    assert not {child for child, _ in best(reviewed)} & dict(KNOWN).keys()
    renamed = tg.apply_edits(reviewed, [{"action": "rename", "node": "north aisle", "name": "A"}])
    assert ("peach", "A") in best(renamed)


def test_review_proposes_what_the_verdicts_favour(cli):
    start = judged(induced(min_score=0), KNOWN)
    with tg.open_store(None) as store:
        store.save(replace(start, edits=()), "shop")
    shown = cli("review", "shop", input="a" * len(TERMS)).stdout
    assert "your verdicts favour this parent" in shown
    with tg.open_store(None) as store:
        assert len(REST & set(store.load("shop").pairs())) >= len(REST & set(start.pairs())) + 3
