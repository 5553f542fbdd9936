"""Prints the figures of an evaluation against a gold."""

from typing import TYPE_CHECKING

import click

from taxograph.cli.tables import print_table

if TYPE_CHECKING:
    from taxograph.evaluate.gold import GoldScores


def print_scores(scores: "GoldScores") -> None:
    edges = scores.compared == "edges"
    rows = [["edges" if edges else "pairs of terms", scores.precision, scores.recall, scores.f1]]
    if scores.ancestor_f1 is not None:
        rows.append(["ancestors", scores.ancestor_precision, scores.ancestor_recall, scores.ancestor_f1])
    print_table(["", "precision", "recall", "F1"], rows)
    click.echo()
    others: list[list[object]] = [
        ["Fowlkes-Mallows", scores.fowlkes_mallows, ""],
        ["vertex coverage", scores.vertex_coverage, ""],
    ]
    if edges:
        counts = f"{scores.shared_edges:,} of {scores.system_edges:,} edges are in the gold"
        others.append(["novel edge ratio", scores.novel_edge_ratio, counts])
    if scores.fowlkes_mallows_levels:
        levels = " ".join(f"{level:.2f}" for level in scores.fowlkes_mallows_levels[:12])
        more = " ..." * (len(scores.fowlkes_mallows_levels) > 12)
        others[0][2] = (
            f"flat baseline {scores.flat_fowlkes_mallows:.3f}; levels below {scores.root!r}: {levels}{more}"
        )
    print_table(["", "score", ""], [row for row in others if row[1] is not None])
    for title, pairs in (("wrong", scores.wrong), ("missed", scores.missed)):
        if pairs:
            click.echo()
            print_table([f"{title} ({len(pairs):,})", "parent"], pairs)
