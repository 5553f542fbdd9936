import gzip
import io
import json
import pickle
import sys

import pandas as pd
import pytest

from taxograph.errors import InputError, SettingsError, TaxographWarning
from taxograph.model import Record
from taxograph.model.corpus import SHARD_SIZE
from taxograph.read.corpora import lines
from taxograph.read.corpora.corpus import read_corpus
from taxograph.read.files import source
from taxograph.write.sheet import workbook

TEXTS = ["Crème brûlée, twice", "NULL", "007", 'He said "no"; C++']
JSONL = "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in TEXTS)
CSV = 'year,text\n1,"Crème brûlée, twice"\n2,NULL\n3,007\n4,"He said ""no""; C++"\n'
SAVED = {
    "a.txt": "\n".join(TEXTS),
    "crlf.txt": "\ufeff" + "\r\n".join(TEXTS) + "\r\n",
    "cr.txt": "\r".join(TEXTS),
    "unicode.txt": "\r\n".join(TEXTS).encode("utf-16"),
    "big-endian.txt": ("\ufeff" + "\r\n".join(TEXTS)).encode("utf-16-be"),
    "a.txt.gz": gzip.compress("\n".join(TEXTS).encode()),
    "a.jsonl": JSONL,
    "gaps.jsonl": "\n" + JSONL.replace("\n", "\r\n \r\n"),
    "upper.jsonl": JSONL.replace('"text"', '"Text"'),
    "lines.json": JSONL,
    "a.jsonl.gz": gzip.compress(JSONL.encode()),
    "objects.json": json.dumps([{"text": text} for text in TEXTS], indent=2),
    "strings.json": json.dumps(TEXTS),
    "a.csv": CSV,
    "titled.csv": "Survey of 2024\n\n" + CSV.replace("text", " TEXT ").replace("\n2", "\n,\n2"),
    "semicolons.csv": 'year;text\n1;Crème brûlée, twice\n2;NULL\n3;007\n4;"He said ""no""; C++"\n',
    "a.tsv": "text\n" + "\n".join(TEXTS),
    "a.xlsx": workbook([["Text"], *([text] for text in TEXTS)]),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_to_save_a_corpus_gives_the_same_documents(file, name):
    corpus = read_corpus(file(name, SAVED[name]))
    expected = [Record(str(number), text) for number, text in enumerate(TEXTS, 1)]
    assert list(corpus) == expected
    assert [r for shard in corpus.shards() for r in pickle.loads(pickle.dumps(shard)).read()] == expected


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl.gz", "objects.json", "a.csv", "a.xlsx"])
def test_standard_input_is_told_by_its_content_and_can_be_walked_twice(file, monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(file(name, SAVED[name]).read_bytes())))
    corpus = read_corpus("-")
    assert [r.text for r in corpus] == [r.text for r in corpus] == TEXTS


@pytest.mark.parametrize(("encoding", "end"), [("cp1252", "\r\n"), ("mac_roman", "\r")])
def test_excels_plain_csv_is_read_and_the_guess_is_shown(file, encoding, end):
    with pytest.warns(TaxographWarning, match="Crème"):
        assert [r.text for r in read_corpus(file("a.csv", CSV.replace("\n", end).encode(encoding)))] == TEXTS


def test_another_code_page_needs_its_name(file):
    path = file("a.txt", "собака и кошка живут дома\n".encode("cp1251"))
    with pytest.warns(TaxographWarning, match="if 'ñîáàêà' is wrong, give encoding="):
        read_corpus(path)
    assert next(iter(read_corpus(path, encoding="cp1251"))).text == "собака и кошка живут дома"
    with pytest.raises(SettingsError, match="not an encoding"):
        read_corpus(path, encoding="klingon")


def test_one_damaged_byte_is_named_and_does_not_garble_the_rest(file):
    with pytest.raises(InputError, match="line 3: not utf-8"):
        list(read_corpus(file("a.txt", "café\ntea\n".encode() + b"\xe9\n")))


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz"])
def test_shards_have_a_fixed_size_and_documents_their_own_numbers(file, name):
    data = "".join(
        f'{{"text": "d{n}"}}\n' + "\n" * (n % 1000 == 0) for n in range(1, SHARD_SIZE + 3)
    ).encode()
    corpus = read_corpus(file(name, gzip.compress(data) if name.endswith("gz") else data))
    assert [len(shard.read()) for shard in corpus.shards()] == [SHARD_SIZE, 2]
    assert all(record.text == f"d{record.id}" for record in corpus)


def test_a_shard_of_a_plain_file_travels_without_its_text(file):
    shard = next(iter(read_corpus(file("a.txt", "some words\n" * SHARD_SIZE)).shards()))
    assert len(pickle.dumps(shard)) < 1000


def test_python_values():
    expected = [Record("1", "a"), Record("2", ""), Record("3", ""), Record("4", "b")]
    assert list(read_corpus(["a", None, float("nan"), " b "])) == expected
    once = read_corpus(iter(["a", "", None, "b"]))
    assert list(once) == list(once) == expected
    assert (
        list(read_corpus({"x": "a"})) == list(read_corpus([{"id": "x", "text": "a"}])) == [Record("x", "a")]
    )


def test_fields_can_be_named_and_joined(file):
    path = file("a.jsonl", '{"key": 0, "title": "T", "body": "cut \\ud83d", "path": ["x", "y"]}')
    corpus = read_corpus(path, text_field="title,body", id_field="KEY", label_field="path")
    assert list(corpus) == [Record("0", "T\ncut ?", ("x", "y"))]


def test_a_folder_gives_a_document_a_file(file, tmp_path):
    file("pets/dog.md", "---\ntitle: x\n---\n# Dogs\r\nbark")
    file("a.txt", "")
    file(".git/x.txt", "hidden")
    file("photo.png", b"\x89PNG")
    assert list(read_corpus(tmp_path)) == [
        Record("a.txt", ""),
        Record("pets/dog.md", "# Dogs\nbark", ("pets",)),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": "b"\n', "line 3, column 13: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n' * 6000 + "oops\n", "line 6,001"),
        ("unnamed", '{"text": "a"\n{"text": "b"}\n', "line 1"),
        ("a.jsonl", '{"text": "a"},{"text": "b"}\n', "line 1"),
        ("a.jsonl", '{"title": "a", "body": "b"}\n', "'title', 'body': choose one with text_field="),
        ("a.jsonl", '{"text": "a"}\n{"body": "b"}\n', "line 2: no field 'text'; the fields are 'body'"),
        ("a.jsonl", '{"text": {"en": "a"}}\n', "line 1: expected text"),
        ("a.jsonl", "[" * 100_000, "nests over 500"),
        ("a.json", '{\n"data": []}', "no list of documents"),
        ("a.csv", "title,body\na,b\n", "'title', 'body': choose one with text_field="),
        ("a.csv", 'id,text\n1,"never closed\n2,b\n', "line 2: a quoted cell"),
        ("a.csv", "id,text\n1,a\n2,b\n3,one, two\n", "line 4: more cells"),
        ("a.csv", "text\n", "no documents"),
        ("a.txt", "no mark".encode("utf-16-le"), "does not read as text"),
        ("a.txt", " \n\n", "is empty"),
        ("a.txt.gz", gzip.compress(b"some words\n" * 99)[:-9], "cut-off gzip"),
        ("a.xlsx", b"PK\x03\x04 not a workbook", "not a valid .xlsx"),
        ("a.pdf", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", "is a PDF"),
    ],
    ids=range(18),
)
def test_bad_input_is_named(file, name, content, message):
    with pytest.raises(InputError, match=message):
        list(read_corpus(file(name, content)))


def test_plain_text_has_no_fields_to_ask_for(file):
    with pytest.raises(InputError, match="plain text has no field 'path'"):
        read_corpus(file("a.txt", "one, two\n"), label_field="path")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nothing\.txt: No such file"):
        read_corpus(tmp_path / "nothing.txt")


def test_what_unzips_past_the_limits_is_refused(file, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE", 1000)
    monkeypatch.setattr(source, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="line 2: over"):
        list(read_corpus(file("a.txt.gz", gzip.compress(b"a\n" + b"b" * 5000))))
    with pytest.raises(InputError, match="holds over 1 MB"):
        read_corpus(file("a.json.gz", gzip.compress(b'["' + b"b" * 2**22 + b'"]')))


@pytest.mark.parametrize("blank", [pd.NA, None, float("nan")])
@pytest.mark.parametrize("dtype", ["string", object])
def test_a_missing_value_in_a_series_or_data_frame_is_an_empty_document(blank, dtype):
    texts = pd.Series(["dogs", blank, "cats"], dtype=dtype, index=[7, 8, 9])
    frame = pd.DataFrame({"body": texts, "id": pd.Series(["a", "b", blank], dtype=dtype, index=texts.index)})
    for corpus in (read_corpus(texts), read_corpus(iter(texts)), read_corpus(frame, text_field="body")):
        assert [record.text for record in corpus] == ["dogs", "", "cats"]
    assert [record.id for record in read_corpus(frame, text_field="body")] == ["a", "b", "3"]


def test_an_overlong_document_id_is_refused_on_reading():
    with pytest.raises(InputError, match=r"document 1: The document id .* 9,000 characters"):
        list(read_corpus([{"id": "x" * 9000, "text": "dogs"}]))


@pytest.mark.parametrize(
    ("index", "ids"),
    [([7, 3], ["7", "3"]), (["a", "b"], ["a", "b"]), ([0, 1], ["1", "2"]), ([4, 4], ["1", "2"])],
)
def test_a_pandas_index_identifies_the_documents(index, ids):
    texts = pd.Series(["dogs", "cats"], index=index)
    for given in (texts, texts.to_frame(), texts.to_frame("body"), pd.DataFrame({"n": 1, "Text": texts})):
        assert [record[:2] for record in read_corpus(given)] == list(zip(ids, texts, strict=True))
    assert [record.id for record in read_corpus(pd.DataFrame({"ID": ["x", "y"], "text": texts}))] == [
        "x",
        "y",
    ]
