import pytest

from taxograph.errors import InputError, as_keywords, plural, spelled_as_flags


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("--attach-all needs a root; give --root", "attach_all=True needs a root; give root="),
        ("leave --root out, or give --encoder a folder", "leave root= out, or give encoder= a folder"),
        ("give --method zafar --vectors corpus", "give method='zafar', vectors='corpus'"),
        ("give --child-column 'Top --level' --depth 2.", "give child_column='Top --level', depth=2."),
        ("try --no-excerpts", "try excerpts=False"),
        ("needs --param term=...", "needs term=..."),
        ("No term is called '--root'; the file's `taxograph list --json`", None),
        ("cannot read /data/--old/a--b.csv", None),
    ],
)
def test_python_callers_are_told_keywords(flags, keywords):
    assert as_keywords(flags) == (keywords or flags)


def test_the_command_line_is_told_flags():
    error = InputError("give --id-field")
    with spelled_as_flags():
        assert str(error) == "give --id-field"
    assert str(error) == "give id_field="


def test_counts_agree_with_their_nouns():
    assert [plural(1, "edge"), plural(2000, "edge")] == ["1 edge", "2,000 edges"]
