import pytest

from taxograph.errors import SettingsError
from taxograph.induce.naming.protocol import Group, Name, NamingRequest, run_namer
from taxograph.induce.naming.stored import request_for, with_names
from taxograph.model import Document, Membership, Taxonomy, Term, Topic

TREE = Taxonomy(
    terms=(Term(0, "goal"), Term(1, "penalty")),
    topics=(
        Topic("root", "all topics", None, 0),
        Topic("sport", "My sports", "root", 1, source="user"),
        Topic("goal", "goal", "sport", 2),
    ),
    memberships=(Membership(0, "goal", 0.5), Membership(1, "goal", 1.0)),
    documents=(Document("1", "goal", 1.0, "A late penalty won it"), Document("2", "goal", 1.0)),
)


class FirstPhrase:
    def name(self, request):
        return {g.key: Name(f" {g.phrases[0]}\n", model="m") if g.phrases else "x" for g in request.groups}


def test_a_stored_tree_is_renamed_but_for_the_users_names():
    request = request_for(TREE)
    assert request.group["sport"].members == ["A late penalty won it"]
    renamed = with_names(TREE, run_namer(FirstPhrase(), request))
    assert [(t.key, t.name, t.model) for t in renamed.topics] == [
        ("root", "all topics", None),
        ("sport", "My sports", None),
        ("goal", "penalty", "m"),
    ]


@pytest.mark.parametrize("answer", [{}, {"a": " "}, {"a": None}])
def test_a_missing_name_is_an_error(answer):
    namer = type("Silent", (), {"name": lambda self, request: answer})()
    with pytest.raises(SettingsError, match="Silent gave no name for the group 'a'"):
        run_namer(namer, NamingRequest(groups=[Group(key="a")]))


def test_a_function_is_no_namer():
    with pytest.raises(SettingsError, match="needs a method"):
        run_namer(len, NamingRequest(groups=[]))
