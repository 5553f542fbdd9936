"""A vector index on terms, in Neo4j."""

from collections.abc import Mapping
from typing import Any

from taxograph import progress
from taxograph.errors import InputError, StoreError, some
from taxograph.store import graphs
from taxograph.store.engine import Engine
from taxograph.store.rows import term_numbers
from taxograph.store.schema import Header, node_id
from taxograph.store.server import ServerEngine

INDEX = "taxograph_vectors"
MAX_DIMENSIONS = 4096  # Neo4j's limit.
BATCH = 1000
_DIMENSIONS = f"""SHOW VECTOR INDEXES YIELD name, options WHERE name = '{INDEX}'
    RETURN options.indexConfig['vector.dimensions']"""
_CREATE = f"""CREATE VECTOR INDEX {INDEX} IF NOT EXISTS FOR (t:Term) ON t.term_vector
    OPTIONS {{indexConfig: {{`vector.dimensions`: %d, `vector.similarity_function`: 'cosine'}}}}"""
_SET = """UNWIND $rows AS row MATCH (t:Taxograph {id: row[0]})
    CALL db.create.setNodeVectorProperty(t, 'term_vector', row[1])"""


def save_vectors(engine: Engine, header: Header, vectors: Mapping[int, Any]) -> None:
    if not isinstance(engine, ServerEngine):
        raise StoreError("A vector index needs Neo4j; copy the taxonomy there first")
    if not vectors:
        return
    header = graphs.current(engine, header.name)  # Migration would take `term_vector` for the user's.
    nodes = {id: node for node, id in term_numbers(engine.read(header, ["Term"])).items()}
    if unknown := [f"#{id}" for id in vectors if id not in nodes]:
        raise InputError(f"{header.name!r} has no term {some(unknown)}; give the vectors by Term.id")
    matrix, connection = _matrix(vectors), engine.connection
    for (dimensions,) in connection.read(_DIMENSIONS):
        if dimensions != matrix.shape[1]:
            raise StoreError(
                f"The index {INDEX} has {dimensions} dimensions, and these vectors have {matrix.shape[1]}; "
                f"use the same encoder, or first run `DROP INDEX {INDEX}`"
            )
    connection.write(_CREATE % matrix.shape[1])
    ids = [node_id(header.id, "Term", nodes[id]) for id in vectors]
    with progress.stage("indexing vectors", len(ids)) as advance:
        for start in range(0, len(ids), BATCH):
            rows = list(zip(ids[start : start + BATCH], matrix[start : start + BATCH].tolist(), strict=True))
            connection.write(_SET, rows=rows)
            advance(len(rows))
    engine.await_indexes()


def _matrix(vectors: Mapping[int, Any]) -> Any:
    import numpy as np

    fault = (
        f"Give each term a vector of the same length, at most {MAX_DIMENSIONS:,}, finite and not all zeros"
    )
    try:
        matrix = np.array(list(vectors.values()), dtype=np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(fault) from error
    if (
        matrix.ndim != 2
        or matrix.shape[1] > MAX_DIMENSIONS
        or not (np.isfinite(matrix).all() and matrix.any(1).all())
    ):
        raise InputError(fault)
    return matrix
