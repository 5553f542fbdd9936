"""Everything that is known of a term list before any edge is proposed, and the term features from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from taxograph.induce.hypernyms.ranker.bi_encoder_features import BiEncoderFeatures
from taxograph.induce.hypernyms.ranker.embeddings import LONG_LIST, NEIGHBOURS, ListEmbeddings
from taxograph.induce.hypernyms.ranker.lexical import LexicalFeatures
from taxograph.induce.hypernyms.ranker.neighbours import nearest
from taxograph.induce.hypernyms.ranker.projection import (
    INVERSE_TEMPERATURE,
    ParentProjection,
    project,
    project_all,
)
from taxograph.induce.hypernyms.ranker.sparse import (
    SORTED_ROWS,
    Matrix,
    from_table,
    l1_normalise,
    row_max,
    top_k,
)
from taxograph.induce.hypernyms.ranker.table import Columns

# How many candidates each source offers.
PROJECTED, LINKED, STATED = 12, 8, 3
MIN_GENERAL, GENERAL_ONE_IN = 2000, 3  # In a long list the projection searches only the most general third.
# These links are right most often, so they count more when the shortlist is drawn up.
STRONG_LINKS, STRONG_WEIGHT = ("head", "hypernym", "ancestor", "head of part", "suffix", "definition"), 3
MAX_LINK = 2  # Sums over many senses are clipped, so that they stay in the range of training.
REVERSED_LINKS = (
    "head",
    "inside",
    "ancestor",
    "gloss",
    "definition",
)  # Also tell that the parent is the child's hyponym.
DENSITY_NEIGHBOURS, HUB_NEIGHBOURS = 10, 4
LIST_SIZES = 3, 1000  # The range seen in training.
AVERAGED = (
    *("best head", "best ancestor", "best inside", "best projection", "nearest"),
    *("bi-encoder has children", "bi-encoder best logit", "bi-encoder best probability"),
)


@dataclass
class FeatureContext:
    lexical: LexicalFeatures
    embeddings: ListEmbeddings
    projection: ParentProjection | None
    root: int | None
    english: bool = True
    stated: Matrix | None = None  # What a corpus adds to the log odds of each (child, parent) pair.
    bi_encoder: BiEncoderFeatures | None = None

    def __post_init__(self) -> None:
        space = self.embeddings
        self.eligible, self.mapper = space.eligible, space.mapper
        projected, self.generality = project_all(self.projection, space)
        searched = max(MIN_GENERAL, self.eligible // GENERAL_ONE_IN) if self.projection else None
        general = np.sort(np.argsort(-self.generality[: self.eligible], kind="stable")[:searched])
        keys = space.centred[general] if self.projection else space.centred[: self.eligible]
        self.projected_parents, self.projected_logits = nearest(
            projected, keys, general, PROJECTED, self.mapper, self.generality[general]
        )
        self._projected = projected if self.size <= LONG_LIST else None

    def projected(self, rows: np.ndarray) -> np.ndarray:
        """A long list's are computed again, to save memory."""
        return (
            project(self.projection, self.embeddings, rows)[0]
            if self._projected is None
            else self._projected[rows]
        )

    @property
    def size(self) -> int:
        return len(self.generality)

    @cached_property
    def linked(self) -> np.ndarray:
        """The parents that strings and WordNet point to most."""
        weights = [
            (STRONG_WEIGHT if n in STRONG_LINKS else 1, links) for n, links in self.lexical.links.items()
        ]
        pieces = np.array_split(np.arange(self.size), self.size // SORTED_ROWS + 1)
        return np.concatenate(
            [top_k(sum(w * links[rows] for w, links in weights), LINKED)[0] for rows in pieces]
        )

    @cached_property
    def best_links(self) -> Columns:
        return {name: row_max(links) for name, links in self.lexical.links.items()}

    @cached_property
    def reversed_links(self) -> dict[str, Matrix]:
        return {name: self.lexical.links[name].T.tocsr() for name in REVERSED_LINKS}

    @cached_property
    def term_features(self) -> Columns:
        features = dict(self.lexical.terms)
        for name, links in self.lexical.links.items():
            features[f"best {name}"] = self.best_links[name].clip(max=MAX_LINK)
            features[f"{name} in-degree"] = np.log1p(links.sum(axis=0))
        space, size, eligible = self.embeddings, self.size, self.eligible
        chosen = l1_normalise(from_table(self.projected_parents, np.exp(self.projected_logits), size))
        features |= {
            "root": np.arange(size) == self.root,
            "root cosine": np.zeros(size) if self.root is None else space.centred @ space.centred[self.root],
            "centrality": space.centrality - space.centrality[:eligible].mean(),
            "leverage": np.log(space.leverage / space.leverage[:eligible].mean()),
            "generality": self.generality,
            "projection in-degree": np.log(0.1 + chosen.sum(axis=0)),
            "best projection": self.projected_logits[:, 0] / INVERSE_TEMPERATURE,
            "nearest": space.similarity[:, 0],
            "density": space.similarity[:, :DENSITY_NEIGHBOURS].mean(axis=1),
            "close hubness": np.log1p(space.hubness(HUB_NEIGHBOURS)),
            "wide hubness": np.log1p(space.hubness(NEIGHBOURS)),
            "neighbourhood cosine": space.cosine_with(partial(space.neighbourhood, "wide")),
            "generality margin": self.generality - self.generality[:eligible].max(),
        }
        features |= self.bi_encoder.of_terms() if self.bi_encoder else {}
        return {name: column.astype(np.float32) for name, column in features.items()}

    @cached_property
    def list_features(self) -> dict[str, float]:
        """Means over the whole list tell one that holds its terms' parents from a list of leaves."""
        listed, terms = slice(self.eligible), self.term_features
        return {f"mean {name}": terms[name][listed].mean() for name in AVERAGED if name in terms} | {
            "spread of generality": self.generality[listed].std(),
            "cohesion": float(np.linalg.norm(self.embeddings.mean)),
            "list size": np.log(np.clip(self.eligible, *LIST_SIZES)),
            "rooted": self.root is not None,
            "English": self.english,
            "projected": self.projection is not None,
        }

    def shortlist(self, rows: np.ndarray, sources: Sequence[np.ndarray], width: int) -> np.ndarray:
        """The root, then the sources' candidates in order, each once."""
        own = rows.astype(np.int32)[:, None]
        if self.stated is not None:
            sources = [top_k(self.stated[rows], STATED)[0], *sources]
        merged = np.hstack([np.full_like(own, -1 if self.root is None else self.root), *sources])
        order = np.argsort(merged, axis=1, kind="stable")
        ordered = np.take_along_axis(merged, order, 1)
        ordered[:, 1:][ordered[:, 1:] == ordered[:, :-1]] = -1
        np.put_along_axis(merged, order, ordered, 1)
        merged[(merged == own) | (merged >= self.eligible)] = -1
        return np.take_along_axis(merged, np.argsort(merged < 0, axis=1, kind="stable")[:, :width], 1)
