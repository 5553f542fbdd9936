"""Taxonomies from and to files."""

import datetime
import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from taxograph.errors import InputError
from taxograph.model import Taxonomy
from taxograph.model.garbage import without_collection
from taxograph.model.quality import Finding, findings
from taxograph.progress import stage

if TYPE_CHECKING:
    from rdflib import Graph


FilePath = str | os.PathLike[str]


def read_taxonomy(
    path: "FilePath | Graph",
    *,
    format: str | None = None,
    root: str | None = None,
    role: str | None = None,
    language: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    child_column: str | None = None,
    parent_column: str | None = None,
    id_column: str | None = None,
    code_column: str | None = None,
    depth_column: str | None = None,
    path_column: str | None = None,
    level_columns: str | Sequence[str] | None = None,
    separator: str | None = None,
    header: bool | None = None,
    scheme: str | None = None,
    context: FilePath | None = None,
    base: str | None = None,
) -> Taxonomy:
    """Reads SKOS, OWL, OBO, a table, an edge list, a path list, an outline, or a JSON or YAML tree.

    `path` may also be an rdflib `Graph`. The options are those of `taxograph import`.
    The role is `gold`, except that our JSON keeps its own.
    """
    from taxograph.read import taxonomy
    from taxograph.read.options import ReadOptions

    options = ReadOptions(
        format=format, root=root, role=role, language=language, encoding=encoding, sheet=sheet,
        child_column=child_column, parent_column=parent_column, id_column=id_column,
        code_column=code_column, depth_column=depth_column, path_column=path_column,
        level_columns=level_columns, separator=separator, header=header,
        scheme=scheme, context=context, base=base,
    )  # fmt: skip
    with stage("reading"), without_collection():
        if isinstance(path, str | os.PathLike):
            return with_sources(taxonomy.read_taxonomy(path, options), path)
        return with_sources(taxonomy.read_graph(path, options), "-")


def with_sources(taxonomy: Taxonomy, *inputs: object) -> Taxonomy:
    """Notes those of its inputs that are paths, so that no export writes over them unasked."""
    from taxograph.write.known_files import known_file

    if taxonomy.is_backup:  # Our JSON holds nothing that cannot be written again.
        return taxonomy
    sources = [known_file("source", each) for each in inputs if isinstance(each, str | os.PathLike)]
    return replace(taxonomy, files=tuple(dict.fromkeys([*sources, *taxonomy.files])))


def export(
    taxonomy: Taxonomy,
    path: FilePath,
    *,
    format: str | None = None,
    base: str | None = None,
    title: str | None = None,
    name: str | None = None,
    owl: bool = False,
    normalize: bool = False,
    scores: bool = True,
    excerpts: bool = True,
    date: datetime.date | None = None,
    gold: Taxonomy | FilePath | None = None,
    figures: Mapping[str, Any] | None = None,
    force: bool = False,
) -> None:
    """Writes the format that the extension names. The file is replaced only once the new one is whole.

    The options are those of `taxograph export`. `name` is the title of a taxonomy that has no other.
    """
    from taxograph.write.formats import format_of, write_taxonomy
    from taxograph.write.options import WriteOptions

    _expect_taxonomy(taxonomy)
    format = format_of(path, format)
    if isinstance(gold, str | os.PathLike):
        gold = read_taxonomy(gold)
    if gold is not None and figures is None and format == "html":
        figures = _gold_figures(taxonomy, gold)
    options = WriteOptions(
        base=base, title=title, name=name, owl=owl, normalize=normalize, scores=scores, excerpts=excerpts,
        date=date, gold=gold, figures=figures,
    )  # fmt: skip
    with stage("writing"), without_collection():
        if not force:
            from taxograph.write.guards import refuse_losses

            refuse_losses(taxonomy, path, format, options, unedited=_unedited)
        write_taxonomy(taxonomy, path, format, options)


def _gold_figures(taxonomy: Taxonomy, gold: Taxonomy) -> dict[str, Any]:
    """Scores are computed in a store, so this makes one for the moment."""
    from taxograph.evaluate.comparison import comparing
    from taxograph.evaluate.gold import score_edges, score_groupings
    from taxograph.store import graphs
    from taxograph.store.address import open_engine

    with TemporaryDirectory() as folder, closing(open_engine(Path(folder, "scores.db"))) as engine:
        graphs.save(engine, replace(taxonomy, artifacts={}, edits=()), "exported", replace=False)
        with comparing(engine, graphs.find(engine, "exported"), gold, case_sensitive=False) as both:
            return asdict(score_groupings(both) if taxonomy.topics or gold.topics else score_edges(both))


def _unedited(taxonomy: Taxonomy) -> Taxonomy:
    from taxograph.edit.log import unedited

    return unedited(taxonomy)


def to_rdflib(
    taxonomy: Taxonomy,
    *,
    base: str | None = None,
    title: str | None = None,
    owl: bool = False,
    normalize: bool = False,
    scores: bool = True,
) -> "Graph":
    """The statements that `export` would write."""
    from taxograph.write.options import WriteOptions
    from taxograph.write.rdf import rdf_export
    from taxograph.write.rdf.rdflib_graph import rdflib_graph

    _expect_taxonomy(taxonomy)
    options = WriteOptions(base=base, title=title, owl=owl, normalize=normalize, scores=scores)
    with without_collection():
        return rdflib_graph(rdf_export(taxonomy, options))


@without_collection()
def check(taxonomy: Taxonomy) -> list[Finding]:
    """Cycles that were set aside, orphans, redundant edges, and duplicate and missing labels."""
    _expect_taxonomy(taxonomy)
    return findings(taxonomy)


def _expect_taxonomy(value: object) -> None:
    if not isinstance(value, Taxonomy):
        raise InputError(
            f"Expected a Taxonomy and got {type(value).__name__}; use store.load or read_taxonomy"
        )
