"""What keeps the reported golds out of training."""

import pytest

from scripts.leak_filter import REPORTED, leaking, reported_terms


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "gold").mkdir()
    for name in REPORTED:
        (tmp_path / "gold" / f"{name}.terms").write_text("filler\n")
    (tmp_path / "gold" / "google_products.terms").write_text("Hammers\nHand Tools\nColour Charts\n")
    (tmp_path / "gold" / "acm_ccs.terms").write_text("Compilers\n")
    return tmp_path


def test_an_edge_leaks_when_one_gold_has_both_its_terms_in_any_form(folder):
    leaks = {("hammer", "hand tool"), ("HAND TOOLS", "color chart"), ("Chat", "Communications")}
    clean = {("hammer", "implement"), ("compiler", "hand tool")}
    assert leaking(leaks | clean, "en", reported_terms(folder)) == leaks


@pytest.mark.parametrize("damage", ["unlink", "empty"])
def test_training_stops_without_a_golds_terms(folder, damage):
    path = folder / "gold" / "euroscivoc.terms"
    path.unlink() if damage == "unlink" else path.write_text("\n")
    with pytest.raises(FileNotFoundError, match="euroscivoc"):
        reported_terms(folder)
