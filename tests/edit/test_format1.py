"""Edit logs as version 0.1 wrote them."""

from dataclasses import replace
from pathlib import Path

import pytest

import taxograph as tg
from taxograph.api.editing import carry_over
from tests.edit.samples import edited, food, links, news

FILES = Path(__file__).parent / "format1"


@pytest.mark.parametrize("start, node", [(food, "brie"), (news, "cooking")])
def test_they_undo_exactly_and_replay(start, node):
    old = tg.read_taxonomy(FILES / f"{start.__name__}.json")
    assert {record["format"] for record in old.edits} == {1}
    for taxonomy in old, edited(old, "remove", node=node):
        undone = tg.undo(taxonomy, len(taxonomy.edits))
        assert replace(undone, provenance=start().provenance) == start()
    assert links(carry_over(old, start())) == links(old)


def test_one_whose_rows_were_changed_since_is_not_undone():
    old = tg.read_taxonomy(FILES / "food.json")
    later = edited(replace(old, edges=old.edges[1:]), "accept", node="salt")
    with pytest.raises(tg.TaxographError, match="other means"):
        tg.undo(later, 2)
