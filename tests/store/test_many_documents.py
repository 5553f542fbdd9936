import random
import sqlite3
from contextlib import closing

import taxograph as tg
from taxograph.model import ROOT_KEY, Document, Taxonomy, Topic, text_digest
from taxograph.store.columns import ColumnarRows, column
from taxograph.store.file_tables import BULK_ROWS


def test_columnar_rows_read_as_a_list_of_rows():
    rows = ColumnarRows([range(3), ["a", "b", "c"]])
    assert (len(rows), rows[-1], rows[1:9]) == (3, (2, "c"), [(1, "b"), (2, "c")])
    assert list(rows) == [(0, "a"), (1, "b"), (2, "c")]
    assert list(column(rows, 1)) == ["a", "b", "c"]


def test_trees_of_many_documents_come_back_in_order_and_keep_the_indexes(tmp_path):
    draw, path = random.Random(0), tmp_path / "store.db"
    topics = (Topic(ROOT_KEY, "all", None, 0), Topic("a", "a", ROOT_KEY, 1), Topic("b", "b", ROOT_KEY, 1))
    with tg.open_store(str(path)) as store:
        for name, size in ("first", BULK_ROWS + 500), ("second", BULK_ROWS):
            documents = tuple(
                Document(str(n), draw.choice("ab"), draw.random(), digest=text_digest(f"{name} {n}"))
                for n in range(size)
            )
            store.save(Taxonomy(topics=topics, documents=documents), name)
            assert store.load(name).documents == documents
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        indexes = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'index'")}
    assert {"Document_name", "ABOUT_end_id"} <= indexes
