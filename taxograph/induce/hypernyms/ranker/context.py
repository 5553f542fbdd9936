"""Everything that is known of a term list before any edge is proposed, and the term features from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from taxograph.induce.hypernyms.ranker.embeddings import NEIGHBOURS, ListEmbeddings
from taxograph.induce.hypernyms.ranker.lexical import LexicalFeatures
from taxograph.induce.hypernyms.ranker.neighbours import Mapper, nearest
from taxograph.induce.hypernyms.ranker.projection import INVERSE_TEMPERATURE, Projection
from taxograph.induce.hypernyms.ranker.sparse import Matrix, from_table, l1_normalise, row_max, top_k
from taxograph.induce.hypernyms.ranker.table import Columns, FeatureTable
from taxograph.vectors.table import unit

# How many candidates each source offers.
PROJECTED, LINKED, STATED = 12, 8, 3
MIN_GENERAL, GENERAL_ONE_IN = 2000, 3  # In a long list the projection searches only the most general third.
# These links are right most often, so they count more when the shortlist is drawn up.
STRONG_LINKS, STRONG_WEIGHT = ("head", "hypernym", "ancestor", "head of part", "suffix"), 3
MAX_LINK = 2  # Sums over many senses are clipped, so that they stay in the range of training.
REVERSED_LINKS = ("head", "inside", "ancestor", "gloss")  # Also tell that the parent is the child's hyponym.
NEIGHBOURHOODS, NEIGHBOURHOOD_INVERSE_TEMPERATURE = (6, NEIGHBOURS), 2  # A family, and its branch.
DENSITY_NEIGHBOURS, HUB_NEIGHBOURS = 10, 4
LIST_SIZES = 3, 1500  # The range seen in training.
AVERAGED = ("best head", "best ancestor", "best inside", "best projection", "nearest", "best prior")


@dataclass(frozen=True)
class FeatureContext:
    lexical: LexicalFeatures
    embeddings: ListEmbeddings
    projected: np.ndarray  # See `Projection.apply`.
    generality: np.ndarray
    projected_parents: np.ndarray  # The parents that the projection finds likeliest.
    projected_logits: np.ndarray
    root: int | None
    eligible: int  # Only this many terms, the first ones, can be parents.
    mapper: Mapper
    stated: Matrix | None = None  # What a corpus adds to the log odds of each (child, parent) pair.
    forest: bool = False  # For the forest networks, which also see the list as a whole.

    @classmethod
    def of(
        cls,
        lexical: LexicalFeatures,
        vectors: np.ndarray,
        projection: Projection | None,
        root: int | None,
        eligible: int | None = None,
        mapper: Mapper = map,
    ) -> "FeatureContext":
        eligible = eligible or len(vectors)
        plain = INVERSE_TEMPERATURE * vectors, np.zeros(len(vectors), np.float32)
        projected, generality = projection.apply(vectors) if projection else plain
        generality -= generality[:eligible].mean()
        searched = max(MIN_GENERAL, eligible // GENERAL_ONE_IN) if projection else None
        general = np.sort(np.argsort(-generality[:eligible], kind="stable")[:searched])
        parents, logits = nearest(projected, vectors, general, PROJECTED, mapper, generality)
        embeddings = ListEmbeddings.of(vectors, eligible, mapper)
        return cls(lexical, embeddings, projected, generality, parents, logits, root, eligible, mapper)

    @property
    def size(self) -> int:
        return len(self.generality)

    @cached_property
    def neighbourhoods(self) -> list[np.ndarray]:
        weights = (self.embeddings.knn_weights(k, NEIGHBOURHOOD_INVERSE_TEMPERATURE) for k in NEIGHBOURHOODS)
        return [unit(each @ self.embeddings.centred) for each in weights]

    @cached_property
    def projected_centring(self) -> tuple[np.ndarray, np.ndarray]:
        """Offsets and lengths that give the cosine of the centred projections, without a centred copy."""
        mean = self.projected[: self.eligible].mean(axis=0)
        offsets = self.projected @ mean - mean @ mean / 2
        squares = np.einsum("ij,ij->i", self.projected, self.projected)
        return offsets, np.sqrt((squares - 2 * offsets).clip(1e-3))

    @cached_property
    def linked(self) -> np.ndarray:
        """The parents that strings and WordNet point to most."""
        links = self.lexical.links
        total = sum((STRONG_WEIGHT if name in STRONG_LINKS else 1) * links[name] for name in links)
        return top_k(total, LINKED)[0]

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
        centrality = space.vectors @ unit(space.vectors[:eligible].mean(axis=0))
        chosen = l1_normalise(from_table(self.projected_parents, np.exp(self.projected_logits), size))
        return features | {
            "root": np.arange(size) == self.root,
            "root cosine": np.zeros(size) if self.root is None else space.centred @ space.centred[self.root],
            "centrality": centrality - centrality[:eligible].mean(),
            "leverage": np.log(space.leverage / space.leverage[:eligible].mean()),
            "generality": self.generality,
            "projection in-degree": np.log(0.1 + chosen.sum(axis=0)),
            "best projection": self.projected_logits[:, 0] / INVERSE_TEMPERATURE,
            "nearest": space.similarity[:, 0],
            "density": space.similarity[:, :DENSITY_NEIGHBOURS].mean(axis=1),
            "close hubness": np.log1p(space.hubness(HUB_NEIGHBOURS, eligible)),
            "wide hubness": np.log1p(space.hubness(NEIGHBOURS, eligible)),
            "neighbourhood cosine": np.einsum("ij,ij->i", self.neighbourhoods[1], space.centred),
            "list size": np.full(size, np.log(np.clip(eligible, *LIST_SIZES))),
        }

    def shortlist(self, sources: Sequence[np.ndarray], width: int) -> np.ndarray:
        """The root, then the sources' candidates in order, each once."""
        own = np.arange(self.size, dtype=np.int32)[:, None]
        if self.stated is not None:
            sources = [top_k(self.stated, STATED)[0], *sources]
        merged = np.hstack([np.full_like(own, -1 if self.root is None else self.root), *sources])
        order = np.argsort(merged, axis=1, kind="stable")
        ordered = np.take_along_axis(merged, order, 1)
        ordered[:, 1:][ordered[:, 1:] == ordered[:, :-1]] = -1
        np.put_along_axis(merged, order, ordered, 1)
        merged[(merged == own) | (merged >= self.eligible)] = -1
        return np.take_along_axis(merged, np.argsort(merged < 0, axis=1, kind="stable")[:, :width], 1)

    def table(
        self, shortlist: np.ndarray, pairs: Callable[[np.ndarray, np.ndarray], Columns], terms: Columns
    ) -> FeatureTable:
        return FeatureTable(shortlist, pairs, terms | _list_features(terms) if self.forest else terms)


def _list_features(terms: Columns) -> Columns:
    """What tells a list that holds its terms' parents from a list of leaves."""
    generality = terms["generality"]
    figures = {f"mean {name}": terms[name].mean() for name in AVERAGED if name in terms}
    figures["spread of generality"] = generality.std()
    columns = {name: np.full(len(generality), figure) for name, figure in figures.items()}
    return columns | {"generality margin": generality - generality.max()}
