"""Broken and oversized files are refused in a line or two that name the cause."""

import gzip
import io
import json
import random
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from eatm.errors import EatmError
from eatm.io import limits
from eatm.io.formats import opening
from eatm.io.reading import read_documents

LINE = b'{"text": "A."}\n'


def refusal(path, content):
    path.write_bytes(content)
    with pytest.raises(EatmError) as caught:
        list(read_documents(path))
    message = str(caught.value)
    assert path.name in message
    assert message.count("\n") <= 1
    return message


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        *((f"a.{suffix}", b"", "is empty") for suffix in ("jsonl", "json", "csv", "txt", "md", "xlsx")),
        ("a.txt", b" \n", "is empty"),
        ("a.json", b"[]", "is empty"),
        ("a.csv", b"id,text\n", "is empty"),
        ("a.pdf", b"%PDF", "unknown format (.pdf)"),
        ("a.txt", bytes(range(256)) * 4, "not a text file"),
        ("a.jsonl", LINE + b'\n{"text": "B\n' + LINE, "line 3 is not valid JSON"),
        ("a.json", b'[\n{"text": "A."},\n]', "not valid JSON"),
        ("a.jsonl", LINE + b"[1]\n", "line 2 is a list"),
        ("a.jsonl", b'{"words": "A."}', "line 1 has no text column (found: 'words')"),
        ("a.csv", b"Survey\nwho;words\nAda;She drew, and more.\n", "no text column (found: 'who', 'words')"),
        ("a.csv", b"text,id\nShe drew, and more.,1\n", "line 2 has 3 cells"),
        ("a.csv", b'id,text\n1,"A.\nB."\n2,"Open\n3,C.\n', "line 4 has a quoted cell"),
        ("a.jsonl.gz", gzip.compress(LINE * 99, mtime=0)[:-9], "damaged"),
        ("a.xlsx", b"id,text\n", "no xlsx workbook"),
        ("a.parquet", b"PAR1 and no more", "no Parquet file"),
        ("a.jsonl", b'{"text": "A.", "x": ' + b"[" * 101 + b"]" * 101 + b"}", "100 levels"),
        ("a.json", b"[" * 100_000, "100 levels"),
        ("a.jsonl", b'{"id": ' + b"1" * 5000 + b"}", "digits"),
        ("a.txt", b"a" * (limits.MAX_DOCUMENT_CHARACTERS + 1), "2,000,000 characters"),
        ("a.csv", b"text\n" + b"a" * (limits.MAX_DOCUMENT_CHARACTERS + 1), "line 2: the text is over"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_message_names_the_cause(tmp_path, name, content, cause):
    assert cause in refusal(tmp_path / name, content)


def test_a_missing_path_and_an_empty_folder(tmp_path):
    with pytest.raises(EatmError, match="no file or folder"):
        read_documents(tmp_path / "a.csv")
    with pytest.raises(EatmError, match="is empty"):
        list(read_documents(tmp_path))


def test_an_encoding_that_changes_late(tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "_HEAD_BYTES", 64)
    assert "Save it as UTF-8" in refusal(tmp_path / "a.jsonl", LINE * 9 + b'{"text": "caf\xe9"}')


def test_what_is_within_the_limits_is_read(tmp_path):
    nested = json.loads("[" * 99 + "]" * 99)
    record = {"text": "a" * limits.MAX_DOCUMENT_CHARACTERS, "x": nested}
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(json.dumps(record).encode()))
    assert [document.record for document in read_documents(tmp_path / "a.jsonl.gz")] == [record]


def test_long_lines_and_large_json_files(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_CHARACTERS", 100)
    monkeypatch.setattr(limits, "MAX_JSON_FILE_CHARACTERS", 100)
    assert "line 2 is over the limit" in refusal(tmp_path / "a.jsonl", LINE + b" " * 101)
    assert "JSON Lines" in refusal(tmp_path / "a.json", b"[" + b" " * 101 + b"]")


def test_archives_that_unpack_out_of_proportion(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 100_000)
    filler, zipped, columnar = " " * 1_000_000, io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", filler)
    pyarrow.parquet.write_table(pyarrow.table({"text": [filler]}), columnar, compression="zstd")
    assert "unpacks" in refusal(tmp_path / "a.csv.gz", gzip.compress(filler.encode()))
    assert "unpacks" in refusal(tmp_path / "a.jsonl.gz", gzip.compress(LINE) + gzip.compress(filler.encode()))
    assert "unpacks" in refusal(tmp_path / "a.xlsx", zipped.getvalue())
    assert "unpacks" in refusal(tmp_path / "a.parquet", columnar.getvalue())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.jsonl.gz", "a.jsonl", "a.csv", "a.md"])
def test_a_damaged_file_is_read_or_refused_but_never_crashes(tmp_path, name):
    path = tmp_path / name
    if name == "a.xlsx":
        book = openpyxl.Workbook()
        book.active.append(["text"])
        book.active.append(["A."])
        book.save(path)
    elif name == "a.parquet":
        pyarrow.parquet.write_table(pyarrow.table({"id": [1, 2], "text": ["A.", "B."]}), path)
    else:
        texts = {"a.csv": b'id,text\n1,"A, b."\n', "a.md": b"---\ntitle: A\n---\n*B*.\n", "a.jsonl": LINE * 2}
        path.write_bytes(texts.get(name, gzip.compress(LINE * 9)))
    intact, chance, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(60):
        damaged = bytearray(intact)
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        path.write_bytes(damaged)
        try:
            assert all(isinstance(document.text, str) for document in read_documents(path))
        except EatmError:
            refused += 1
    assert refused
