"""The first round's features: what the two terms of a (child, parent) pair alone say."""

from functools import partial

import numpy as np

from taxograph.induce.hypernyms.ranker.context import MAX_LINK, FeatureContext
from taxograph.induce.hypernyms.ranker.embeddings import NEIGHBOURHOODS
from taxograph.induce.hypernyms.ranker.neighbours import blocks, dots
from taxograph.induce.hypernyms.ranker.projection import INVERSE_TEMPERATURE
from taxograph.induce.hypernyms.ranker.sparse import gather, row_products
from taxograph.induce.hypernyms.ranker.table import Columns, FeatureTable, margin

SHORTLIST, LINKED, BI_ENCODED = 28, 6, 12


def pair_table(context: FeatureContext) -> FeatureTable:
    sources = [context.linked[:, :LINKED], context.projected_parents, context.embeddings.neighbours]
    if context.bi_encoder:
        sources.insert(1, context.bi_encoder.parents[:, :BI_ENCODED])
    shortlist = np.concatenate(
        [
            context.shortlist(rows, [each[rows] for each in sources], SHORTLIST)
            for rows in blocks(context.size)
        ]
    )
    return FeatureTable(
        shortlist, partial(pair_features, context), context.term_features, context.list_features
    )


def pair_features(context: FeatureContext, rows: np.ndarray, shortlist: np.ndarray) -> Columns:
    return (
        _similarity(context, rows, shortlist)
        | _projection(context, rows, shortlist)
        | _lexical(context, rows, shortlist)
        | (context.bi_encoder.of_pairs(rows, shortlist) if context.bi_encoder else {})
    )


def _lexical(context: FeatureContext, rows: np.ndarray, shortlist: np.ndarray) -> Columns:
    pairs = {}
    for name, links in context.lexical.links.items():
        values = gather(links, rows, shortlist)
        pairs[name] = values.clip(max=MAX_LINK)
        pairs[f"{name}, of best"] = values / context.best_links[name][rows, None].clip(1e-6)
        if name in context.reversed_links:
            pairs[f"{name}, reversed"] = gather(context.reversed_links[name], rows, shortlist).clip(
                max=MAX_LINK
            )
    for name, (children, parents) in context.lexical.overlaps.items():
        pairs[name] = row_products(children, parents, rows, shortlist).clip(max=MAX_LINK)
    return pairs


def _projection(context: FeatureContext, rows: np.ndarray, shortlist: np.ndarray) -> Columns:
    space = context.embeddings
    cosine, projected = space.cosine(rows, shortlist), context.projected(rows)
    logit = dots([projected], space.centred, shortlist)[0] + context.generality[shortlist]
    return {
        "cosine": cosine,
        "cosine margin": margin(cosine, shortlist),
        "projection": logit / INVERSE_TEMPERATURE,
        "projection margin": logit - context.projected_logits[rows, :1],
    }


def _similarity(context: FeatureContext, rows: np.ndarray, shortlist: np.ndarray) -> Columns:
    space = context.embeddings
    queries = [
        space.centred[rows],
        space.whitened(rows),
        *(space.neighbourhood(n, rows) for n in NEIGHBOURHOODS),
    ]
    centred, whitened, close, wide = dots(queries, space.centred, shortlist)
    whitened /= np.sqrt(space.leverage[rows, None] * space.leverage[shortlist])

    def rank(similarity: np.ndarray) -> np.ndarray:
        return np.log1p((similarity > centred[..., None] + 1e-5).sum(axis=2), dtype=np.float32)

    return {
        "centred cosine": centred,
        "whitened cosine": whitened,
        "whitened cosine margin": margin(whitened, shortlist),
        "close neighbourhood": close,
        "wide neighbourhood": wide,
        "rank": rank(space.similarity[rows, None]),
        "rank, reversed": rank(space.similarity[shortlist]),
    }
