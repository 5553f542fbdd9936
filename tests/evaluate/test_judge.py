import csv
import json
import random
from dataclasses import replace

import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

import taxograph as tg
from taxograph.errors import InputError
from taxograph.evaluate.judge.figures import cohens_kappa, wilson
from taxograph.evaluate.judge.questions import Sampling, sample
from taxograph.induce.topics.tree import TopicNode, to_taxonomy
from taxograph.model import Document, Edge, Taxonomy, Term
from taxograph.read.tables.table import read_table
from taxograph.write.sheet import write_sheet
from tests.made_up import from_pairs


def tree(prefix):
    """Two topics of three subtopics. A term is its prefix, its topic's path and its rank: `x12r0`."""
    terms = []

    def node(path, children=()):
        first = len(terms)
        terms.extend(Term(first + rank, f"{prefix}{path}r{rank}") for rank in range(12))
        return TopicNode(
            name=terms[first].name, terms=[(first + n, -n) for n in range(12)], children=list(children)
        )

    return to_taxonomy(TopicNode(children=[node(a, (node(a + b) for b in "123")) for a in "12"]), terms)


def read(path):
    return [cells for _, cells in read_table(path).records("key")]


def save(path, rows):
    write_sheet(path, [list(rows[0]), *(list(row.values()) for row in rows)])
    return path


def fill(source, target, verdict):
    return save(target, [row | {"verdict": verdict(row)} for row in read(source)])


def figures(*sheets):
    return {
        (each.taxonomy, each.task): (each.yes, each.judged) for each in tg.judge_score(*sheets).precisions
    }


@pytest.fixture
def sheet(tmp_path):
    """Six questions about each of two trees."""
    tg.judge_sample({"first": tree("x"), "second-longer": tree("y")}, tmp_path / "s.csv", tasks=["topic"])
    return tmp_path / "s.csv"


def test_questions_pair_best_terms_and_leave_the_root_out():
    pairs = {q[1:3] for q in sample(tree("x"), Sampling(tasks=("hypernym",)))}
    assert pairs == {(f"x{a}r0", f"x{a}{b}r0") for a in "12" for b in "123"}
    assert (
        len(sample(tree("x"), Sampling(tasks=("subtopic",), parent_terms=10, child_terms=3, size=999))) == 180
    )
    assert len(sample(tree("x"), Sampling(tasks=("subtopic",), parent_terms=10, child_terms=3))) == 100
    assert min(sample(tree("x"), Sampling(tasks=("topic",), terms=2)))[1:3] == (
        "x1r0 | x1r1",
        "x11r0 | x11r1",
    )


def test_is_a_edges_are_judged_as_hypernyms():
    terms = (Term(0, "food"), Term(1, "cheese"), Term(2, "brie"))
    kinds = Taxonomy(terms=terms, edges=(Edge(1, 0), Edge(2, 1)), root=0)
    assert [question[:3] for question in sample(kinds, Sampling())] == [("hypernym", "cheese", "brie")]


def test_a_sheet_is_blind_mixed_and_repeatable(sheet):
    rows, before = read(sheet), sheet.read_bytes()
    assert b"first" not in before
    assert len({len(row["key"]) for row in rows}) == 1
    order = "".join(row["child"][0] for row in rows)
    assert sorted(order) == list("xxxxxxyyyyyy")
    assert "xy" in order and "yx" in order
    tg.judge_sample({"second-longer": tree("y"), "first": tree("x")}, sheet, tasks=["topic"])
    assert sheet.read_bytes() == before


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_verdicts_reach_their_taxonomy_in_any_order_and_file(sheet, tmp_path, suffix):
    rows = [
        row | {"verdict": "yes" if row["child"].startswith(("x", "y11")) else "no"} for row in read(sheet)
    ]
    filled = save(tmp_path / f"other.{suffix}", [dict(reversed(row.items())) for row in reversed(rows)])
    assert figures(filled) == {("first", "topic"): (6, 6), ("second-longer", "topic"): (1, 6)}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Y", " Yes. ", "1", "1.0", "TRUE", "ja", "✔️", "yes, but weak", "+"], (6, 6)),
        (["n", "NO", "0", "0,0", "False", "no (too vague)", "no - unrelated"], (0, 6)),
        (["", "?", "n/a", "no idea", "Not sure"], (0, 0)),
    ],
)
def test_verdicts_as_people_write_them(sheet, tmp_path, cells, expected):
    for cell in cells:
        filled = fill(
            sheet, tmp_path / "f.csv", lambda row, cell=cell: cell if row["child"][0] == "x" else "no"
        )
        assert figures(filled)["first", "topic"] == expected, cell


@pytest.mark.parametrize("cell", ["maybe", "x", "-", "0.5", "2", "yes/no", "yes?", "n.a.", "no problem"])
def test_an_unreadable_verdict_is_named_by_its_row(sheet, tmp_path, cell):
    with pytest.raises(InputError, match="row 4 has"):
        tg.judge_score(fill(sheet, tmp_path / "f.csv", lambda row: cell if row["number"] == "3" else "yes"))


def test_keys_that_are_damaged_or_sorted_apart_are_refused(sheet):
    rows = [row | {"verdict": "yes"} for row in read(sheet)]
    with pytest.raises(InputError, match="row 2 has a damaged key"):
        tg.judge_score(save(sheet, [rows[0] | {"key": rows[0]["key"][:-3]}]))
    with pytest.raises(InputError, match="row 2 has the key of number 2"):
        tg.judge_score(save(sheet, [rows[0] | {"key": rows[1]["key"]}]))


def test_the_intruder_is_a_siblings_and_is_found_by_number_or_name(tmp_path):
    def odd_one(row):
        terms = [choice[3:] for choice in row["child"].split(" | ")]
        paths = [term.split("r")[0] for term in terms]
        place = next(at for at, path in enumerate(paths) if paths.count(path) == 1)
        assert len({path[:-1] for path in paths}) == 1
        return place + 1, terms[place].upper()

    tg.judge_sample({"a": tree("x")}, sheet := tmp_path / "s.csv", tasks="intrusion")
    answers = (lambda row: odd_one(row)[0], lambda row: odd_one(row)[1], lambda row: odd_one(row)[0] % 6 + 1)
    found = [figures(fill(sheet, tmp_path / "f.csv", answer))["a", "intrusion"] for answer in answers]
    assert found == [(8, 8), (8, 8), (0, 8)]


def test_earlier_verdicts_are_reused_but_are_no_second_opinion(sheet, tmp_path):
    old = fill(sheet, tmp_path / "old.csv", lambda row: "yes" if row["child"].startswith("x1") else "no")
    trees = {"again": tree("x"), "twin": tree("x"), "new": tree("z")}
    assert tg.judge_sample(trees, new := tmp_path / "new.csv", tasks=["topic"], reuse=old) == 6
    assert figures(new) == {("again", "topic"): (3, 6), ("twin", "topic"): (3, 6), ("new", "topic"): (0, 0)}
    assert tg.judge_score(old, new).agreements == []


def test_a_sheet_with_verdicts_is_never_written_over(sheet):
    before = fill(sheet, sheet, lambda row: "yes").read_bytes()
    with pytest.raises(InputError, match="force=True"):
        tg.judge_sample({"a": tree("x")}, sheet)
    assert sheet.read_bytes() == before


def test_judges_in_sheets_or_in_columns_are_compared(sheet, tmp_path):
    def ann(row):
        return "yes" if row["child"].startswith(("x", "y1")) else "no"

    def bob(row):
        return "yes" if row["child"].startswith("x") else "no"

    apart = fill(sheet, tmp_path / "ann.csv", ann), fill(sheet, tmp_path / "bob.csv", bob)
    together = save(
        tmp_path / "both.csv", [row | {"verdict": ann(row), "Verdict Bob": bob(row)} for row in read(sheet)]
    )
    for sheets in (apart, [together]):
        [agreement] = tg.judge_score(*sheets).agreements
        assert agreement[2:] == (12, 0.75, 0.5)
        assert figures(*sheets)["second-longer", "topic"] == (1.5, 6)


@pytest.mark.parametrize(("yes", "judged"), [(35, 51), (0, 7), (20, 20)])
def test_intervals_are_wilsons(yes, judged):
    expected = binomtest(yes, judged).proportion_ci(method="wilson")
    assert wilson(yes / judged, judged) == pytest.approx(tuple(expected), abs=1e-6)


def test_kappa_is_cohens():
    rng = random.Random(0)
    pairs = [(a := rng.randrange(3), rng.choice([a, 0])) for _ in range(50)]
    assert cohens_kappa(pairs) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))
    assert cohens_kappa([(1, 1)] * 3) is None


@pytest.mark.parametrize("sign", "=+-@")
def test_formulas_stay_text_from_the_command_line(cli, tmp_path, sign):
    with tg.open_store("taxograph.db") as store:
        store.save(tree(sign), name="signs")
    cli("judge", "sample", "signs", "-o", "s.csv")
    with (tmp_path / "s.csv").open(encoding="utf-8-sig") as file:
        assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row)
    assert "No verdict" in cli("judge", "score", "s.csv", code=1).output
    fill(tmp_path / "s.csv", tmp_path / "f.csv", lambda row: "" if row["task"] == "intrusion" else "y")
    scored = json.loads(cli("judge", "score", "f.csv", "--json").stdout)["precisions"]
    assert [(row["task"], row["precision"]) for row in scored] == [
        ("intrusion", None),
        ("hypernym", 1),
        ("subtopic", 1),
        ("topic", 1),
    ]
    assert "0.610" in cli("judge", "score", "f.csv").stdout


def test_a_flat_tree_has_no_relations_to_judge(tmp_path):
    whole = tree("x")
    flat = replace(whole, topics=whole.topics[:3], memberships=())
    with pytest.raises(InputError, match="nothing to ask"):
        tg.judge_sample({"flat": flat}, tmp_path / "s.csv")


def test_each_split_has_its_davies_bouldin_index(cli, tmp_path):
    (tmp_path / "v.txt").write_text("a 10 0\nb 10 3\nc 10 -3\nd 0 10\n")
    east = TopicNode(
        name="east",
        terms=[(0, 1)],
        children=[TopicNode(name="b", terms=[(1, 1)]), TopicNode(name="c", terms=[(2, 1)])],
    )
    root = TopicNode(children=[east, TopicNode(name="north", terms=[(3, 1)])])
    with tg.open_store("taxograph.db") as store:
        store.save(to_taxonomy(root, map(Term, range(4), "abcd")), name="t")
    rows = json.loads(cli("judge", "splits", "t", "--word-vectors", "v.txt", "--json").stdout)
    assert {row["topic"]: row["davies_bouldin"] for row in rows} == {
        "root": pytest.approx(0.03**0.5),
        "east": 0,
    }


def test_force_writes_over_verdicts(sheet):
    tg.judge_sample({"a": tree("x")}, fill(sheet, sheet, lambda row: "yes"), force=True)
    assert not any(row["verdict"] for row in read(sheet))


def tree_with_documents():
    """Ten documents in each of the six leaves. A text begins with its leaf's path."""
    made = tree("x")
    leaves = [topic for topic in made.topics if topic.depth == 2]
    texts = [f"{leaf.name[1:3]} number {n}, by a{n}@example.org" for leaf in leaves for n in range(10)]
    documents = tuple(Document(str(n + 1), leaves[n // 10].key, 1.0) for n in range(60))
    return replace(made, documents=documents), texts


def test_coverage_is_the_mean_share_of_a_names_own_members(tmp_path):
    made, texts = tree_with_documents()
    tg.judge_sample({"a": made}, sheet := tmp_path / "s.csv", tasks="coverage", corpus=texts)
    for row in read(sheet):
        members = [member[3:] for member in row["child"].split(" | ")]
        assert len(members) == 6
        assert all(member.startswith(row["parent"][1:-2]) for member in members)
        assert "example.org" not in row["child"] + row["question"]
    answers = {"x1r0": "6", "x2r0": "3 of 6", "x11r0": "3 (the rest are not)", "x12r0": "?"}
    filled = fill(sheet, tmp_path / "f.csv", lambda row: answers.get(row["parent"], "none"))
    assert figures(filled) == {("a", "coverage"): (2.0, 7)}


@pytest.mark.parametrize("cell", ["7", "yes", "1, 3, 4", "2.5", "3/5"])
def test_a_coverage_verdict_is_one_count(tmp_path, cell):
    made, texts = tree_with_documents()
    tg.judge_sample({"a": made}, sheet := tmp_path / "s.csv", tasks="coverage", corpus=texts)
    with pytest.raises(InputError, match="a number from 0 to 6"):
        tg.judge_score(fill(sheet, sheet, lambda row: cell))


def test_coverage_needs_the_trees_own_corpus(tmp_path):
    made, texts = tree_with_documents()
    with pytest.raises(tg.TaxographError, match="give corpus"):
        tg.judge_sample({"a": made}, tmp_path / "s.csv", tasks="coverage")
    with pytest.raises(InputError, match="The corpus lacks"):
        tg.judge_sample({"a": made}, tmp_path / "s.csv", tasks="coverage", corpus=texts[:20])


def test_a_headings_members_are_the_leaves_under_it(tmp_path):
    kinds = from_pairs([("pear", "fruit"), ("lime", "citrus"), ("citrus", "fruit"), ("oak", "trees")])
    tg.judge_sample({"a": kinds}, sheet := tmp_path / "s.csv", tasks="coverage", levels=1)
    shown = {row["parent"]: sorted(m[3:] for m in row["child"].split(" | ")) for row in read(sheet)}
    assert shown == {"fruit": ["lime", "pear"], "trees": ["oak"]}
    assert figures(fill(sheet, sheet, lambda row: "1")) == {("a", "coverage"): (1.5, 2)}
