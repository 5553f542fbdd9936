import json
import time

import pytest

import taxograph as tg
from taxograph.llm.messages import count_tokens
from tests.llm.stand_in import KEY, completion, error

pytestmark = pytest.mark.usefixtures("encoder")

# The odd edges are ones that the ranker cannot know.
GOLD = {
    "cheese": "food", "fruit": "food", "bread": "food", "specials": "food", "goat cheese": "cheese",
    "blue cheese": "cheese", "brie": "cheese", "apple": "fruit", "citrus fruit": "fruit",
    "lemon": "citrus fruit", "rye bread": "bread", "bagel": "specials", "pear": "specials",
}  # fmt: skip


@pytest.fixture(autouse=True)
def knowing(server, tmp_path):
    server.parents = dict(GOLD)
    (tmp_path / "food.txt").write_text("\n".join(GOLD))


def induce(llm="m", terms=GOLD, root="food"):
    return tg.induce_hypernyms(list(terms), root=root, llm=llm)


def many(count):
    """A three-level list whose edges follow from its heads."""
    kinds = {f"k{n} tool": "tool" for n in range(count // 10)}
    return kinds | {f"v{n} {kind}": kind for kind in kinds for n in range(9)}


def test_its_choices_become_edges_with_their_source_and_disagreement_scores_lower(server):
    made = induce()
    assert dict(made.pairs()) == GOLD
    edge = {made.term[each.child].name: each for each in made.edges}
    assert {(each.source, each.model) for each in made.edges} == {("llm", "m")}
    assert edge["pear"].score < edge["goat cheese"].score
    assert "the ranker prefers 'fruit'" in edge["pear"].evidence


def test_nothing_is_sent_without_the_option_or_in_a_dry_run(server, cli):
    cli("hypernyms", "food.txt", "--root", "food")
    printed = cli("hypernyms", "food.txt", "--root", "food", "--name", "x", "--llm", "m", "--dry-run").stdout
    assert "2 requests, about" in printed
    assert server.bodies == []
    cli("show", "x", code=1)


def test_a_second_run_is_answered_from_the_cache(server):
    first, sent = induce(), len(server.bodies)
    assert (induce(), len(server.bodies)) == (first, sent)


def test_wrong_answers_fall_back_and_are_counted(server):
    server.parents |= {"brie": "French cheese", "apple": "apple", "fruit": "lemon", "rye bread": ["bread"]}
    with pytest.warns(tg.TaxographWarning, match="4 parents fell back.*2 not in the list"):
        made = induce()
    assert dict(made.pairs()) == GOLD
    assert {made.term[e.child].name for e in made.edges if e.model is None} == {
        "brie",
        "apple",
        "fruit",
        "rye bread",
    }


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda *_: completion("Sure! Here are the parents."), "malformed"),
        (lambda *_: completion('{"brie": "che', "length"), "cut off"),
        (lambda *_: (200, ["no", "completion"]), "no answer.*completion"),
        (lambda *_: error(429, "Slow down"), "no answer.*Slow down"),
        (lambda *_: time.sleep(0.6), "no answer"),
    ],
)
def test_a_failing_server_gives_the_builtin_result(server, fault, cause, monkeypatch):
    monkeypatch.setattr("taxograph.llm.server.RETRIES", 0)
    server.fault = fault
    with pytest.warns(tg.TaxographWarning, match=f"13 parents fell back.*13 {cause}"):
        assert induce(tg.LanguageModel("m", timeout=0.5)).edges == induce(None).edges


def test_a_429_and_a_refused_setting_are_retried(server):
    replies = [error(429, "Slow down"), error(400, "Unsupported value: 'temperature'")]
    server.fault = lambda *_: replies.pop() if replies else None
    assert dict(induce().pairs()) == GOLD
    assert "temperature" not in server.bodies[-1]


def test_a_refused_setting_is_not_sent_again_in_a_later_call(server):
    server.fault = lambda _, body: "temperature" in body and error(400, "Unsupported value: 'temperature'")
    taxonomy = induce(model := tg.LanguageModel("m"))
    server.bodies.clear()
    tg.expand(taxonomy, ["cherry"], llm=model)
    assert ["temperature" in body for body in server.bodies] == [False]


@pytest.mark.parametrize(
    "overflow",
    [
        error(400, "This model's maximum context length is 2048 tokens"),
        completion("{", "length"),
        completion({}, usage={"prompt_tokens": 1024}),  # As Ollama, which silently drops the rest.
    ],
)
def test_a_small_context_gets_smaller_requests(server, overflow):
    server.parents = many(700)
    server.fault = lambda data, _: overflow if count_tokens(data) > 2200 else None
    made = induce(terms=server.parents, root="tool")
    assert dict(made.pairs()) == server.parents
    assert all(edge.model == "m" for edge in made.edges)


def test_the_whole_list_is_shown_where_it_fits_and_tokens_stay_within_the_budget(server):
    server.parents, server.delay = many(400), 0.05
    induce(tg.LanguageModel("m", concurrency=2), server.parents, "tool")
    assert all({*data["ask"], *data["others"]} == {*server.parents} for data in server.asked[1:])
    assert server.most_busy == 2
    induce(model := tg.LanguageModel("m", dry_run=True), many(3000), "tool")
    assert model.cost.prompt_tokens + model.cost.answer_tokens < 150 * 3000


def test_a_model_that_fails_the_screening_test_is_asked_nothing_more(server, cli):
    server.passes_screening = False
    assert "is refused" in cli("hypernyms", "food.txt", "--llm", "m", code=1).stderr
    assert len(server.bodies) == 1


def test_a_model_that_contradicts_the_sure_edges_is_refused(server):
    server.parents = dict.fromkeys(many(300), "tool")
    with pytest.raises(tg.ModelError, match="refused: it agrees with"):
        induce(terms=server.parents, root="tool")


def test_nonsense_on_a_flat_list_is_refused(server):
    terms = "bleach apple pear milk butter bacon ham rice pasta soap onion carrot tea coffee salt sugar cod"
    server.parents = dict.fromkeys(terms.split()[1:], "bleach")
    with pytest.raises(tg.ModelError, match="refused: the ranker finds"):
        induce(terms=terms.split(), root=None)


def test_a_malformed_answer_is_asked_for_again_in_the_next_run(server):
    server.fault = lambda *_: completion("Sure!")
    with pytest.warns(tg.TaxographWarning, match="malformed"):
        induce()
    server.fault = lambda *_: None
    assert dict(induce().pairs()) == GOLD


def test_the_key_and_contact_details_go_nowhere(server, cli, tmp_path):
    server.parents["ask [e-mail]"] = "specials"
    (tmp_path / "food.txt").write_text("\n".join([*GOLD, "ask ann@example.org"]))
    printed = cli("hypernyms", "food.txt", "--root", "food", "--llm", "m").output
    assert "ask ann@example.org\tspecials" in cli("export", "food", "-o", "-", "--format", "tsv").stdout
    assert "ann@" not in json.dumps(server.bodies)
    for status in 401, 404:
        server.fault = lambda *_, status=status: error(status, f"Incorrect API key provided: {KEY}")
        printed += cli("hypernyms", "food.txt", "--name", "x", "--llm", "other", code=1).output
    assert KEY not in printed
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_batch_files_stand_in_for_the_server(server, cli, tmp_path):
    command = "hypernyms", "food.txt", "--root", "food", "--llm", "m", "--llm-batch", "batch"
    assert "Wrote 2 requests" in cli(*command).output
    assert server.bodies == []
    cli("show", "food", code=1)
    rows = [json.loads(line) for line in (tmp_path / "batch/requests.jsonl").read_text().splitlines()]
    assert {(row["method"], row["url"]) for row in rows} == {("POST", "/v1/chat/completions")}
    for row in rows:  # As two batches, the first of which is not enough.
        assert "Wrote" in cli(*command).output
        output = {
            "custom_id": row["custom_id"],
            "response": {"status_code": 200, "body": server.respond(row["body"])[1]},
        }
        (tmp_path / f"batch/{row['custom_id']}.jsonl").write_text(json.dumps(output))
    cli(*command)
    with tg.open_store() as store:
        assert dict(store.load("food").pairs()) == GOLD


def test_one_model_sees_the_output_that_arrives_and_reads_it_once(server, tmp_path, monkeypatch):
    model = tg.LanguageModel("m", batch=tmp_path / "batch")
    with pytest.raises(tg.AnswersPending):
        induce(model)
    rows = map(json.loads, (tmp_path / "batch/requests.jsonl").read_text().splitlines())
    output = [{"custom_id": r["custom_id"], "response": {"body": server.respond(r["body"])[1]}} for r in rows]
    (tmp_path / "batch/output.jsonl").write_text("\n".join(map(json.dumps, output)))
    assert dict(induce(model).pairs()) == GOLD
    monkeypatch.setattr("taxograph.llm.batch.parse_completion", lambda _: pytest.fail("read again"))
    assert dict(induce(model).pairs()) == GOLD


def test_expand_shows_the_taxonomy_and_records_the_model(server):
    server.parents["cherry"] = "specials"
    taxonomy = induce()
    (placed,) = tg.expand(taxonomy, ["cherry"], llm="m")
    assert server.asked[-1]["placed"] == GOLD
    assert placed.parents[0].name == "specials"
    assert tg.add_placements(taxonomy, [placed]).edges[-1].model == "m"
