"""Rebuilds the ranker's weights from a folder of hierarchies, or validates its settings.

python -m scripts.train_ranker FOLDER               # writes the weights into the package
python -m scripts.train_ranker FOLDER --validate 0  # holds out a fold of the sources: 0, 1 or 2

Add `--bi-encoder CHECKPOINTS`, from `train_bi_encoder`, for the networks that see the bi-encoder.
The model card lists the files that FOLDER must hold.
"""

import argparse
import random
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.measure import table
from scripts import train_networks
from scripts.hierarchies import FOLDS, MASKED_WORDNET, WORDNET, hierarchies, projection_hierarchies
from scripts.leak_filter import reported_terms
from scripts.term_lists import TermList, branch_lists, derived_lists, mixed_lists
from scripts.train_projection import encoded, train_projection
from scripts.training_examples import LabelledList
from taxograph.induce.hypernyms.ranker import bi_encoder
from taxograph.induce.hypernyms.ranker.multilingual import SpaceMap
from taxograph.induce.hypernyms.ranker.projection import ParentProjection
from taxograph.induce.hypernyms.ranker.rounds import second_round
from taxograph.induce.hypernyms.ranker.weights import (
    BI_ENCODER_NETWORKS,
    PROBE,
    Networks,
    Weights,
    save_weights,
)
from taxograph.induce.hypernyms.selection import choose, cut_off
from taxograph.vectors.encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER, load_encoder

Encode = Callable[[list[str]], np.ndarray]
# Terms that the networks take from one source in one language. Both are passed by the last list.
ENGLISH_TERMS, OTHER_TERMS = 2200, 250
# Polyhierarchies, whose branches repeat the same edges.
REPETITIVE, REPETITIVE_SHARE = ("kbpedia_general", "kbpedia_products", "chebi", "cell_ontology"), 0.45
# Shares of the lists, so that one set of networks serves every case.
DERIVED_SHARE, ROOTLESS_SHARE, DEFINED_SHARE, UNPROJECTED_SHARE = 0.6, 0.2, 0.35, 0.08
ANCHORS, ANCHOR_CHARACTERS = 7000, 25  # English terms that both encoders read, to fit the map between them.
CUT_OFF_SHARES = (0.3, 0.4, 0.5, 0.6)


def cached(uncached: Encode) -> Encode:
    vectors = {}

    def encode(texts: list[str]) -> np.ndarray:
        new = sorted(set(texts) - vectors.keys())
        vectors.update(zip(new, uncached(new).astype(np.float16), strict=True))
        return np.array([vectors[text] for text in texts], np.float32)

    return encode


def fit_projections(lists: Sequence[TermList], encode: Encode, count: int) -> list[ParentProjection]:
    """One without each fold, then, if `count` asks for it, one on everything.

    The networks learn from the first kind, and so trust the projection as far as it deserves on new subjects.
    """
    rng = random.Random(0)
    lists = [each for each in lists if each.language == "en" and each.source not in (WORDNET, MASKED_WORDNET)]
    kept = [each for each in lists if each.source not in REPETITIVE or rng.random() < REPETITIVE_SHARE]
    examples = [encoded(each, encode) for each in kept]
    return [train_projection([e for e in examples if e.fold != fold]) for fold in range(count)]


def fit_space_map(lists: Sequence[TermList], english: Encode, multilingual: Encode) -> SpaceMap:
    names = {name.lower() for each in lists if each.language == "en" for name in each.names}
    anchors = random.Random(0).sample(
        sorted(name for name in names if len(name) < ANCHOR_CHARACTERS), ANCHORS
    )
    return SpaceMap.fit(multilingual(anchors), english(anchors))


def network_lists(branches: Sequence[TermList], golds: dict[str, set[str]]) -> list[TermList]:
    rng, taken, whole = random.Random(0), Counter(), []
    for each in rng.sample(branches, len(branches)):
        if taken[each.source, each.language] < (ENGLISH_TERMS if each.language == "en" else OTHER_TERMS):
            taken[each.source, each.language] += len(each.names)
            whole.append(each)
    parents = [each for each in branches if each.language == "en"] + [e for e in whole if e.language != "en"]
    parts = [part for each in parents for part in derived_lists(each, golds, rng)]
    parts = [part for part in [*parts, *mixed_lists(parts, rng)] if rng.random() < DERIVED_SHARE]
    whole = [each._replace(root=None) if rng.random() < ROOTLESS_SHARE else each for each in whole]

    def with_some_definitions(each: TermList) -> TermList:
        share = rng.choice([0.5, 1]) if rng.random() < DEFINED_SHARE else 0
        defined = (name for name in each.names if name in each.definitions and rng.random() < share)
        return each._replace(definitions={name: each.definitions[name] for name in defined})

    return [with_some_definitions(each) for each in whole + parts]


def labelled(
    lists: Sequence[TermList],
    projections: Sequence[ParentProjection],
    space_map: SpaceMap,
    english: Encode,
    multilingual: Encode,
) -> list[LabelledList]:
    rng = random.Random(0)

    def one(terms: TermList) -> LabelledList:
        projection = None if rng.random() < UNPROJECTED_SHARE else projections[terms.fold]
        if terms.language == "en":
            return LabelledList(terms, lambda written, _: english(written), projection)
        return LabelledList(terms, lambda a, b: space_map.blend(multilingual(a), english(b)), projection)

    return [one(terms) for terms in lists]


def labelled_with_bi_encoder(
    lists: Sequence[TermList], projections: Sequence[ParentProjection], english: Encode, checkpoints: Path
) -> list[LabelledList]:
    """The English lists, each through the checkpoint that has not seen its fold."""
    found = []
    for fold, projection in enumerate(projections):
        model = bi_encoder.load_bi_encoder(checkpoints / f"without-fold-{fold}.npz")
        encode = cached(partial(model.encode, jobs=1))
        found += [
            LabelledList(terms, lambda written, _: english(written), projection, (model, encode))
            for terms in lists
            if (terms.fold, terms.language) == (fold, "en")
        ]
    return found


def fit_networks(lists: Sequence[LabelledList]) -> Networks:
    first = train_networks.first_network(lists)
    priors = train_networks.priors(lists, first)
    return Networks(
        first, train_networks.second_network(lists, priors), train_networks.guided_network(lists, priors)
    )


def validate(lists: Sequence[LabelledList], fold: int) -> None:
    """Edge F1 on the fold's English branches, for each cut-off share, after training on the other folds."""
    training = [each for each in lists if each.terms.fold != fold]
    first = train_networks.first_network(training)
    second = train_networks.second_network(training, train_networks.priors(training, first))
    held_out = [e for e in lists if e.terms.source in FOLDS[fold] and e.terms[2:4] == ("en", "branch")]
    counts = defaultdict(lambda: np.zeros((2, len(CUT_OFF_SHARES))))
    for each, prior in zip(held_out, train_networks.priors(held_out, first), strict=True):
        shortlist, scores = second_round(each.context, prior, second)
        for column, share in enumerate(CUT_OFF_SHARES):
            chosen = choose(shortlist, scores, cut_off(scores, share))
            rows = each.rows[chosen[each.rows] >= 0]
            correct = each.gold[rows, shortlist[rows, chosen[rows]]].sum()
            counts[each.terms.source][:, column] += 2 * correct, len(rows) + each.gold.sum()
    columns = [f"share {share}" for share in CUT_OFF_SHARES]
    table(
        [{"held out": s} | dict(zip(columns, (a / b).tolist(), strict=True)) for s, (a, b) in counts.items()]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--validate", type=int, choices=range(len(FOLDS)))
    parser.add_argument("--bi-encoder", type=Path, metavar="CHECKPOINTS")
    arguments = parser.parse_args()
    golds, english = reported_terms(arguments.folder), cached(load_encoder(DEFAULT_ENCODER).encode)
    branches = branch_lists(hierarchies(arguments.folder), golds)
    more = branch_lists(projection_hierarchies(arguments.folder), golds)
    projections = fit_projections(branches + more, english, len(FOLDS) + (not arguments.bi_encoder))
    terms = network_lists(branches, golds)
    if arguments.bi_encoder:
        lists = labelled_with_bi_encoder(terms, projections, english, arguments.bi_encoder)
    else:
        multilingual = cached(load_encoder(MULTILINGUAL_ENCODER).encode)
        space_map = fit_space_map(branches, english, multilingual)
        lists = labelled(terms, projections, space_map, english, multilingual)
    if arguments.validate is not None:
        validate(lists, arguments.validate)
    elif arguments.bi_encoder:
        np.savez_compressed(BI_ENCODER_NETWORKS, **fit_networks(lists).arrays())
        shutil.copyfile(arguments.bi_encoder / "final.npz", bi_encoder.FILE)
    else:
        probes = np.vstack([english([PROBE]), multilingual([PROBE])])
        save_weights(Weights(fit_networks(lists), projections[-1], space_map, probes))


if __name__ == "__main__":
    with threadpool_limits(1):  # Sums then come in one order, whatever the number of cores.
        main()
