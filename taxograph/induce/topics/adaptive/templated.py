"""Templated documents get one top topic at most, so that the other documents shape the tree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from taxograph import progress
from taxograph.induce.topics.adaptive.settings import AdaptiveSettings
from taxograph.induce.topics.adaptive.shape import MAX_CHILDREN, Branch, build_levels, silhouettes
from taxograph.induce.topics.adaptive.space import Space

# Templates get one of the topics asked for, unless the others lose more than this share of their silhouette.
MAX_SILHOUETTE_LOSS = 0.07
REACH = 0.8  # Their documents lie right at their centroids, so those need not draw others in.


class TemplateBranch(NamedTuple):
    branch: Branch  # With a child for each template, if there are several.
    is_topic: bool  # Else its documents stay at the root.
    is_leaf: bool


def build_beside_templates(
    top: Branch, sizes: Sequence[int], space: Space, settings: AdaptiveSettings
) -> TemplateBranch | None:
    """Builds the tree under `top`. The sample begins with `sizes` documents of each template."""
    *parts, top.rows = np.split(space.core, np.searchsorted(space.core, np.cumsum(sizes, dtype=int)))
    leaves = [Branch(rows=rows, reach=REACH) for rows in parts if len(rows)]
    if not leaves or len(top.rows) < MAX_CHILDREN:
        top.rows = space.core
        build_levels(top, space, settings)
        return None
    levels, is_topic = settings.levels, True
    if levels and (is_topic := _can_spare_one(top.rows, levels[0], space, settings.seed)):
        settings = replace(settings, levels=(levels[0] - 1, *levels[1:]))
    build_levels(top, space, settings)
    is_leaf = bool(levels) or not any(child.children for child in top.children)
    branch = Branch(rows=np.concatenate(parts), children=leaves if len(leaves) > 1 else [], reach=REACH)
    top.children.append(branch)
    top.rows = space.core
    return TemplateBranch(branch, is_topic, is_leaf)


def _can_spare_one(rows: np.ndarray, width: int, space: Space, seed: int) -> bool:
    if width <= 2 or width >= min(MAX_CHILDREN, len(rows)):
        return width > 2
    fewer, asked = silhouettes(rows, space, [width - 1, width], np.random.default_rng(seed), restarts=10)
    return fewer >= asked - MAX_SILHOUETTE_LOSS * abs(asked)


def fold_templates(top: Branch, templated: TemplateBranch) -> None:
    """Once each template has its centroid, gives their clusters to the topic that is to hold them."""
    branch = templated.branch
    if templated.is_leaf:
        branch.clusters, branch.children = tuple(c for each in branch.walk() for c in each.clusters), []
    if not templated.is_topic:
        top.children.remove(branch)
        top.clusters += branch.clusters
        progress.note("The templated documents stay at the root; with one more top topic they get their own.")
