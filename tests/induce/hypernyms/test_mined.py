from taxograph import read_corpus
from taxograph.induce.hypernyms.concepts import gather
from taxograph.induce.hypernyms.mined import with_doubtful_parents
from taxograph.induce.hypernyms.statements import find_statements
from taxograph.model import Edge, Taxonomy, Term
from taxograph.parallel import LocalRunner
from taxograph.terms.extraction import MinedTerm

FILLER = [f"Nothing is said in text {number}." for number in range(20)]


def stated(names, texts):
    concepts = gather(names, None, "en")
    found = find_statements(
        read_corpus(texts), concepts, [MinedTerm(name, 2) for name in names], LocalRunner()
    )
    return {(concepts.names[child], concepts.names[parent]) for child, parent in found}


def test_what_is_said_of_a_name_does_not_hold_of_its_namesake():
    texts = [
        "We use solvers such as GAS.",
        "Galaxies such as Leo are faint.",
        "We like languages such as C++.",
    ]
    names = ["gas", "solver", "LEO", "galaxy", "C++", "language"]
    assert stated(names, texts) == {("C++", "language")}


def test_a_title_defines_a_name_but_not_its_subject():
    titles = ["Zorb: A benchmark for parsers.", "Dark matter: A review.", "Galaxy: A benchmark."]
    names = ["Zorb", "benchmark", "dark matter", "review", "galaxy"]
    assert stated(names, titles + FILLER) == {("Zorb", "benchmark")}


def test_a_glossary_may_start_every_headword_with_a_capital():
    entries = ["Dark matter: A substance.", "Cache: A memory."]
    names = ["dark matter", "substance", "cache", "memory"]
    assert stated(names, entries) == {("dark matter", "substance"), ("cache", "memory")}


def completed(names, edges, candidates):
    terms = tuple(Term(number, name) for number, name in enumerate(names))
    made = with_doubtful_parents(Taxonomy(terms=terms, edges=tuple(edges), candidates=tuple(candidates)))
    assert len(made.edges) + len(made.candidates) == len(edges) + len(candidates)
    return set(made.pairs())


def test_a_runner_up_is_taken_only_with_support_and_never_closes_a_cycle():
    names = ["Zorb", "tool", "violin", "instrument", "banana"]
    candidates = [
        Edge(0, 1, 0.1, support=1),
        Edge(1, 0, 0.4, support=1),
        Edge(2, 3, 0.4),
        Edge(4, 1, 0.9),
        Edge(4, 3, 0.9, support=1, status="rejected"),
    ]
    assert completed(names, [], candidates) == {("Zorb", "tool"), ("violin", "instrument")}


def test_no_doubtful_parent_is_taken_when_nearly_all_terms_have_one():
    names = ["tool", "Zorb", *(f"tool {number}" for number in range(20))]
    edges = [Edge(number, 0) for number in range(2, 22)]
    assert ("Zorb", "tool") not in completed(names, edges, [Edge(1, 0, 0.1, support=1)])
