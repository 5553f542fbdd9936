"""Trains the name scorers, with and without an encoder.

python -m scripts.train_namer DATA CACHE

A branch of a hierarchy is clustered as a user's data would be, from its terms or from their definitions.
The hierarchy then says which members lie under each candidate. The candidates come from a vocabulary that
was built without that hierarchy, so that the scorer learns what works on data that it has not seen.
These derived examples shape the hidden layer; the output that ships is fitted to `graded_names`.
"""

import gzip
import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.special import expit

from scripts.build_headings import Spelling, build, digest, wordings
from scripts.graded_names import FILE as GRADES
from scripts.graded_names import request_of
from scripts.heading_sources import SOURCES, SUBJECTS, Pairs, VectorCache, read_pairs, read_source
from taxograph.induce.naming.namer import described
from taxograph.induce.naming.phrases import shared_phrases
from taxograph.induce.naming.profiles import Profiles
from taxograph.induce.naming.protocol import MAX_MEMBERS, Group, NamingRequest
from taxograph.induce.naming.scorer import CoverageScorer, load_scorer, scorer_file
from taxograph.induce.naming.selection import pairings
from taxograph.induce.naming.vocabulary import HeadingVocabulary, load_vocabulary
from taxograph.induce.naming.words import heading_key

# Sources that are held out together, with the number of samples that each gives. Twins share a fold.
FOLDS = (
    {"anzsrc_for": 5, "anzsrc_seo": 2, "cpv": 6, "gcmd_science": 2, "d3fend": 2, "fish_objects": 2},
    {"cip": 3, "gemet": 6, "overture_places": 3, "foodon": 2, "fibo": 2, "open_images": 1},
    {"oefos": 4, "naics": 2, "nace": 1, "nasa_thesaurus": 5, "fish_monuments": 2, "envo": 2},
    {"iptc_media_topics": 5, "lcc_outline": 2, "agrovoc": 4, "usgs_thesaurus": 2, "kbpedia_products": 4},
)
SAMPLE_SIZE = 500
# A candidate stands for its nearest label: not at all below the first cosine, and fully from the second.
MATCH = (0.68, 0.88)
UNMATCHED_WEIGHT = 0.1  # It may be a good name that this hierarchy lacks, so it is a weak negative.
MAX_GRADE = 9
GOOD_NAME_WEIGHT = 2.0  # The order among the good names matters more than that among the bad.
DERIVED_WEIGHT = 1.0
NETWORKS, HIDDEN, STEPS, BATCH, LEARNING_RATE, WEIGHT_DECAY = 4, 24, 2500, 256, 0.005, 4e-3

Table = dict[str, np.ndarray]


class Hierarchy:
    def __init__(self, pairs: Pairs, encode: VectorCache) -> None:
        self.labels = sorted({label for pair in pairs for label in pair})
        row = {label: n for n, label in enumerate(self.labels)}
        ends = [row[child] for child, _ in pairs], [row[parent] for _, parent in pairs]
        up = sparse.csr_array((np.ones(len(pairs), bool), ends), shape=(len(row),) * 2)
        self.under = up + sparse.eye_array(len(row), dtype=bool, format="csr")  # Terms by ancestors.
        for _ in range(4):
            self.under = self.under @ self.under
        self.parents, self.is_leaf = up, up.sum(axis=0) == 0
        self.names = [wordings(label)[0] or label for label in self.labels]
        self.vectors = encode(self.labels)

    def sample(self, allowed: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Whole families from a few branches."""
        sizes = allowed.astype(int) @ self.under
        branches = np.flatnonzero((sizes >= 12) & (sizes <= max(60, allowed.sum() // 5)))
        limit, rows = random.integers(SAMPLE_SIZE // 3, SAMPLE_SIZE), np.zeros(0, int)
        for branch in random.permutation(branches):
            below = np.flatnonzero(self.under[:, [branch]].toarray()[:, 0] & allowed)
            rows = np.union1d(rows, random.permutation(below)[: limit // 3])
            if len(rows) >= limit:
                break
        return random.permutation(rows)

    def coverage(self, vectors: np.ndarray, *row_sets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For names with these vectors: the share of each set under them, and how sure that is."""
        cosines = vectors @ self.vectors.T
        best = cosines.max(axis=1, keepdims=True)
        shares = np.array([self.under[rows].mean(axis=0) for rows in row_sets]).T
        columns = np.flatnonzero((cosines > best - 0.1).any(axis=0))
        weights = np.exp((cosines[:, columns] - best) / 0.03)
        match = np.interp(best[:, 0], MATCH, (0, 1))
        weight = match + UNMATCHED_WEIGHT * (1 - match)
        return weights @ shares[columns] / weights.sum(axis=1)[:, None] * (match / weight)[:, None], weight


def clustered(
    texts: Sequence[str], vectors: np.ndarray, kind: str, random: np.random.Generator
) -> tuple[NamingRequest, dict[str, np.ndarray]]:
    """Two levels of groups, and the members of each."""
    tree = linkage(vectors, "ward")
    leaves = len(texts) // random.integers(*((12, 25) if kind == "documents" else (5, 14)))
    fine, coarse = (fcluster(tree, max(count, 2), "maxclust") for count in (leaves, leaves // 4))
    members = {f"{top}": np.flatnonzero(coarse == top) for top in np.unique(coarse)}
    for top, rows in list(members.items()):
        if len(parts := np.unique(fine[rows])) > 1:
            members |= {f"{top}/{part}": np.flatnonzero(fine == part) for part in parts}
    phrases = shared_phrases([[texts[row] for row in rows] for rows in members.values()], "en")
    groups = [
        Group(
            key=key,
            parent=key.partition("/")[0] if "/" in key else None,
            size=len(rows),
            members=[texts[row] for row in rows[:MAX_MEMBERS]],
            vectors=vectors[rows[:MAX_MEMBERS]],
            phrases=found,
        )
        for (key, rows), found in zip(members.items(), phrases, strict=True)
    ]
    return NamingRequest(groups=groups, kind=kind), members  # type: ignore[arg-type]


def examples(
    folder: Path, source: str, count: int, vocabulary: HeadingVocabulary, encode: VectorCache
) -> Iterator[tuple[bool, dict[str, np.ndarray]]]:
    """Whether an encoder was used, and a group's features with `coverage`, `leak` and `weight`."""
    hierarchy, random = Hierarchy(read_source(folder, source), encode), np.random.default_rng(0)
    file = folder / f"{source}.definitions.tsv.gz"
    definitions = dict(read_pairs(file)) if file.exists() else {}
    defined = np.array([label in definitions for label in hierarchy.labels])
    for number in range(2 * count):
        # The leaves of a subject classification read like the titles of documents.
        kind = "documents" if number % 2 and (definitions or source in SUBJECTS) else "terms"
        by_definition = kind == "documents" and bool(definitions)
        rows = hierarchy.sample(defined if by_definition else hierarchy.is_leaf, random)
        if len(rows) < 40:
            continue
        texts = [hierarchy.labels[row] for row in rows]
        if by_definition:
            texts = [
                f"{text}: {definitions[text]}" if row % 2 else definitions[text]
                for row, text in zip(rows, texts, strict=True)
            ]
        request, members = clustered(texts, encode(texts), kind, random)
        for with_encoder in (True, False):
            profiles = Profiles(replace(request, encode=encode if with_encoder else None), vocabulary)
            for profile, names, found in described(profiles):
                others = [members[sibling.key] for sibling in request.siblings(profile.group)]
                sets = rows[members[profile.group.key]], rows[np.concatenate(others)]
                shares, weight = hierarchy.coverage(encode(name.text for name in names), *sets)
                yield (
                    with_encoder,
                    found.columns | {"coverage": shares[:, 0], "leak": shares[:, 1], "weight": weight},
                )


def graded(data: Path, encode: VectorCache, *, with_encoder: bool) -> Iterator[tuple[str, Table]]:
    """The name of a corpus, and the features of one group's graded candidates with their `grade`."""
    trees = json.loads(gzip.decompress(GRADES.read_bytes()))
    for tree in trees:
        request = request_of(tree, trees, data, encode)
        grades = {
            g["key"]: {heading_key(k): v for k, v in g.get("grades", {}).items()} for g in tree["groups"]
        }
        profiles = Profiles(request if with_encoder else replace(request, encode=None), load_vocabulary())
        for profile, names, found in described(profiles):
            given = np.array([grades[profile.group.key].get(heading_key(name.text), -1) for name in names])
            if (known := given >= 0).any():
                columns = found.columns | {"grade": given / MAX_GRADE}
                yield tree["corpus"], {name: values[known] for name, values in columns.items()}


def pair_weights(data: Path, encode: VectorCache) -> np.ndarray:
    """A fit for `selection.PAIR_WEIGHTS`, from the graded pairs that the saved scorer would propose."""
    trees, rows = json.loads(gzip.decompress(GRADES.read_bytes())), []
    for tree in trees:
        grades = {group["key"]: group.get("grades", {}) for group in tree["groups"] if group.get("pairs")}
        profiles = Profiles(request_of(tree, trees, data, encode), load_vocabulary())
        for profile, names, found in described(profiles) if grades else ():
            logits, given = (
                load_scorer(with_encoder=True).logits(found.columns),
                grades.get(profile.group.key, {}),
            )
            pairs = (pair for pair in pairings(names, logits, found.affinity, profiles) if pair.text in given)
            rows += [(1, pair.coverages[0], pair.gain, given[pair.text] / MAX_GRADE) for pair in pairs]
    return np.linalg.lstsq(np.array(rows)[:, :-1], np.array(rows)[:, -1])[0]


def joined(tables: Sequence[Table]) -> Table:
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def fit(derived: Table, judged: Table) -> CoverageScorer:
    names = [name for name in judged if name != "grade"]
    inputs = np.array([np.concatenate([judged[name], derived[name]]) for name in names], np.float32).T
    count = len(judged["grade"])
    targets, weights = np.zeros((2, len(inputs), 3), np.float32)
    targets[:count, 0], weights[:count, 0] = judged["grade"], 1 + GOOD_NAME_WEIGHT * judged["grade"]
    targets[count:, 1:] = np.column_stack([derived["coverage"], derived["leak"]])
    weights[count:, 1:] = DERIVED_WEIGHT * derived["weight"][:, None] / derived["weight"].mean()
    return ensemble(names, inputs, targets, weights, count)


def ensemble(
    names: Sequence[str], inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray, count: int
) -> CoverageScorer:
    """Several networks side by side, whose mean for the first target is the scorer."""
    mean, scale = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6
    standard = (inputs - mean) / scale
    trained = [_network(standard, targets, weights, count, seed) for seed in range(NETWORKS)]
    hidden = np.hstack([each[0] for each in trained]) / scale[:, None]
    bias = np.concatenate([each[1] for each in trained]) - mean @ hidden
    output = np.concatenate([each[2][:, 0] for each in trained]) / NETWORKS
    return CoverageScorer(np.array(names), hidden, bias, output, np.mean([each[3][0] for each in trained]))


def _network(
    inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray, judged: int, seed: int
) -> list[np.ndarray]:
    """Adam on the weighted cross-entropy. Half of each batch comes from the first `judged` rows."""
    random = np.random.default_rng(seed)
    shapes = (inputs.shape[1], HIDDEN), (HIDDEN,), (HIDDEN, targets.shape[1]), (targets.shape[1],)
    params = [random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    first, second = [0 * p for p in params], [0 * p + 1e-4 for p in params]
    for step in range(STEPS):
        rows = np.concatenate(
            [random.integers(0, judged, BATCH), random.integers(judged, len(inputs), BATCH)]
        )
        hidden = np.tanh(inputs[rows] @ params[0] + params[1])
        error = (expit(hidden @ params[2] + params[3]) - targets[rows]) * weights[rows] / BATCH
        back = error @ params[2].T * (1 - hidden**2)
        gradients = inputs[rows].T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0)
        for param, gradient, m, v in zip(params, gradients, first, second, strict=True):
            gradient += WEIGHT_DECAY * param * (param.ndim > 1)
            m += 0.1 * (gradient - m)
            v += 0.005 * (gradient**2 - v)
            param -= LEARNING_RATE * (1 - step / STEPS) * m / (np.sqrt(v) + 1e-8)
    return params


def collect(folder: Path, encode: VectorCache) -> dict[bool, Table]:
    sources = {name: digest(read_source(folder, name), encode) for name in SOURCES}
    spelling = Spelling(sources)
    rows: dict[bool, list[Table]] = {True: [], False: []}
    for fold in FOLDS:
        families = {name.partition("_")[0] for name in fold}
        others = {name: each for name, each in sources.items() if name.partition("_")[0] not in families}
        vocabulary = build(others, encode, spelling)
        for source, count in fold.items():
            for with_encoder, columns in examples(folder, source, count, vocabulary, encode):
                rows[with_encoder].append(columns)
        encode.save()
    return {with_encoder: joined(found) for with_encoder, found in rows.items()}


def main(data: str, cache: str) -> None:
    encode = VectorCache(Path(cache))
    for with_encoder, derived in collect(Path(data, "hierarchies"), encode).items():
        judged = joined([table for _, table in graded(Path(data), encode, with_encoder=with_encoder)])
        fit(derived, judged).save(file := scorer_file(with_encoder=with_encoder))
        print(f"{file.name}: {len(derived['weight']):,} derived and {len(judged['grade']):,} graded examples")
    print("Weights for pairs:", pair_weights(Path(data), encode).round(2))


if __name__ == "__main__":
    main(*sys.argv[1:])
