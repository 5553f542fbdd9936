"""Static quantisation of the default encoder's activations.

The published int8 graph measures their range anew in each batch, so a text's vector depends on the other
texts, and repeatable vectors need one text a call. With fixed ranges, batches are repeatable too: twice as
fast, and as near to the float model (mean cosine 0.99).
"""

from pathlib import Path

from taxograph.vectors.graph_cache import cached_graph

GRAPH_VERSION = 2  # Raise it when `fused_graph` changes, since its graph is cached.
# For the inputs of attention, its output, and the two feed-forward products, layer by layer: the extremes
# over 40 texts. The special tokens set most of them, so they hardly depend on the text.
_LOWEST = (
    -2.7, -3.2, -6.5, -0.2, -5.1, -2.2, -7.9, -0.2, -5.1, -2.4, -13.8, -0.2,
    -5.3, -1.9, -15.6, -0.2, -5.9, -3.2, -13.0, -0.2, -5.6, -3.0, -12.3, -0.2,
)  # fmt: skip
_HIGHEST = (
    6.3, 1.8, 28.4, 25.3, 8.1, 2.3, 30.3, 20.5, 8.0, 2.7, 27.7, 17.6,
    9.7, 1.9, 28.8, 13.9, 10.5, 2.6, 21.6, 6.9, 9.9, 2.7, 12.6, 5.4,
)  # fmt: skip


def with_static_ranges(path: Path) -> Path | bytes:
    def build() -> bytes:
        from taxograph.vectors.fused_graph import fused_graph

        return fused_graph(path, zip(_LOWEST, _HIGHEST, strict=True))

    return cached_graph((path.resolve().name, GRAPH_VERSION, _LOWEST, _HIGHEST), build)
