import numpy as np
import pytest

from taxograph.errors import ModelError
from taxograph.induce.naming.namer import HeadingNamer
from taxograph.induce.naming.phrases import shared_phrases
from taxograph.induce.naming.protocol import Group, NamingRequest, run_namer
from taxograph.induce.naming.scorer import FOLDER, load_scorer
from taxograph.induce.naming.vocabulary import load_vocabulary

FAMILIES = {
    "fruit": ["apple", "pear", "plum", "cherry", "mango", "peach"],
    "instrument": ["violin", "trumpet", "flute", "piano", "drum", "clarinet"],
    "furniture": ["sofa", "wardrobe", "armchair", "bookcase", "dining table", "stool"],
    "bird": ["sparrow", "eagle", "heron", "parrot", "robin", "owl"],
}


def names_of(groups, **settings):
    return {k: n.text for k, n in run_namer(HeadingNamer(), NamingRequest(groups=groups, **settings)).items()}


def families(**more):
    return [Group(key=key, size=len(terms), members=terms, **more) for key, terms in FAMILIES.items()]


def rotated(encoder):
    """Another encoder, in effect: the same geometry in other coordinates, and more of them."""
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(400, 384)))[0].T.astype(np.float32)
    return lambda texts: encoder.encode(texts) @ rotation


@pytest.mark.parametrize("kind", ["default", "other", "none"])
def test_a_family_is_named_by_a_word_that_none_of_its_members_holds(encoder, kind):
    encode = {"default": encoder.encode, "other": rotated(encoder), "none": None}[kind]
    names = names_of(families(), kind="terms", encode=encode)
    # Without an encoder there is only WordNet to go by, in which a bird is a vertebrate too.
    assert sum(key in name for key, name in names.items()) >= (3 if kind == "none" else 4)


def test_a_parent_is_not_named_after_one_of_its_children(encoder):
    sites = ["skin", "colon", "breast", "lung", "liver", "bone"]
    kinds = {kind: [f"{kind} neoplasm of {site}" for site in sites] for kind in ("benign", "malignant")}
    broken = [f"fracture of {bone}" for bone in ("femur", "rib", "skull", "wrist", "ankle", "spine")]
    both = [*kinds["benign"], *kinds["malignant"]]
    groups = [
        Group(key="top", size=12, members=both, phrases=["benign neoplasm", "malignant neoplasm"]),
        Group(key="other", size=6, members=broken, phrases=["fracture"]),
        *(Group(key=k, parent="top", size=6, members=m, phrases=[f"{k} neoplasm"]) for k, m in kinds.items()),
    ]
    names = names_of(groups, encode=encoder.encode)
    assert not {"benign", "malignant"} & {*names["top"].split()}
    assert (names["benign"], names["malignant"]) == ("benign neoplasm", "malignant neoplasm")


def test_a_child_is_not_broader_than_its_parent(encoder):
    groups = [
        Group(key="top", size=12, name="citrus fruit", fixed=True),
        Group(key="a", parent="top", size=6, members=FAMILIES["fruit"], phrases=["fruit"]),
        Group(key="b", parent="top", size=6, members=FAMILIES["bird"]),
    ]
    assert names_of(groups, kind="terms", encode=encoder.encode)["a"] not in ("fruit", "fruits", "food")


def test_no_name_is_given_twice_even_where_groups_are_alike():
    groups = [Group(key=str(n), size=2, members=["zorb it", "a zorb"], phrases=["zorb"]) for n in range(3)]
    assert sorted(names_of(groups, language="und", taken=["Zorb"]).values()) == ["zorb 2", "zorb 3", "zorb 4"]


def test_headings_are_in_the_members_language():
    german = load_vocabulary().translated("de")
    english = dict(zip(map(bytes, load_vocabulary().vectors), load_vocabulary().names, strict=True))
    pairs = {name: english[bytes(german.vectors[german.row(name)])] for name in ("Landwirtschaft", "Vogel")}
    assert pairs == {"Landwirtschaft": "agriculture", "Vogel": "birds"}


def test_shared_phrases_are_those_of_several_members_and_few_others():
    groups = [["red wine glass", "white wine glass", "red cup"], ["red car", "blue car", "old red car"]]
    assert [found[0] for found in shared_phrases(groups, "en")] == ["wine glass", "car"]


def test_the_scorer_goes_by_its_features_names():
    scorer = load_scorer(with_encoder=True)
    columns = {name: np.array([0.1 * n]) for n, name in enumerate(scorer.feature_names.tolist())}
    assert scorer.logits(dict(reversed(columns.items()))) == pytest.approx(scorer.logits(columns))
    columns["length"] = columns.pop("words")
    with pytest.raises(ModelError, match="'length'"):
        scorer.logits(columns)


def test_the_vocabulary_is_clean_and_small():
    vocabulary = load_vocabulary()
    assert not [name for name in vocabulary.names if name.endswith(("idae", "aceae")) or "(" in name]
    assert vocabulary.row("Sports") in vocabulary.above(vocabulary.row("golf"))
    assert sum(file.stat().st_size for file in FOLDER.iterdir()) < 10e6


def test_a_group_without_siblings_is_named(encoder):
    only = [Group(key="top", name="all", fixed=True), Group(key="a", parent="top", members=FAMILIES["bird"])]
    assert "bird" in names_of(only, kind="terms", encode=encoder.encode)["a"]


def test_outside_english_a_word_of_every_member_beats_a_clause():
    def group(key, word, things, endings):
        members = [f"{thing} {word} {ending}" for thing in things for ending in endings]
        return Group(key=key, size=len(members), members=members, phrases=[*endings, *things])

    groups = [
        group("farm", "kilimo", ["mahindi", "mpunga", "viazi"], ["kinahitaji mbolea", "kimeharibika jana"]),
        group("play", "mchezo", ["soka", "kriketi", "hoki"], ["umeanza uwanjani", "umesimama ghafla"]),
    ]
    assert names_of(groups, language="sw") == {"farm": "kilimo", "play": "mchezo"}
