"""Files as people save them give the documents of a clean one."""

import csv
import datetime
import gzip
import io
import json
import sys
import tracemalloc

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eatm.errors import EatmWarning
from eatm.io.document import Document
from eatm.io.formats import opening
from eatm.io.reading import read_documents
from eatm.settings import ColumnSettings

pytestmark = pytest.mark.filterwarnings("error")

RECORDS = [
    {"town": "Gent", "id": "007", "title": "Zoë Varn", "text": 'Zoë, "the Heron" (1921–2003), didn’t; no.'},
    {"town": "Lyon", "id": "b", "title": "Café Brume", "text": "It serves crêpes.\n\nIt opened\nin 1987."},
]
DOCUMENTS = [Document(row["text"], row["id"], row["title"], fields={"town": row["town"]}) for row in RECORDS]
ROWS = [list(RECORDS[0]), *(list(record.values()) for record in RECORDS)]
UNTIDY_ROWS = [["Description"], [], ["Name:", "survey"], ROWS[0], ROWS[1], [], ["", " "], ROWS[0], ROWS[2]]


def delimited(rows=ROWS, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def parquet(records):
    content = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), content)
    return content.getvalue()


LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
TEXT_FILES = {
    "lines.jsonl": LINES,
    "gaps.ndjson": "\n" + LINES.replace("}\n", "}\n \n"),
    "lines.json": LINES,
    "array.json": json.dumps(RECORDS, ensure_ascii=False),
    "array.jsonl": json.dumps(RECORDS, indent=2),
    "indented.jsonl": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "envelope.json": json.dumps({"description": "A survey", "results": RECORDS}),
    "commas.CSV": delimited(),
    "semicolons.csv": "sep=;\n" + delimited(separator=";"),
    "untidy.csv": delimited(UNTIDY_ROWS),
    "padded.csv": delimited([["", *row, "", ""] for row in ROWS]),
    "tabs.tsv": delimited(separator="\t"),
    "excel.txt": delimited(separator="\t"),
}
FILES = {
    **{name: text.encode() for name, text in TEXT_FILES.items()},
    "book.xlsx": workbook(notes=[["Read me first"]], data=UNTIDY_ROWS),
    "table.parquet": parquet(RECORDS),
}


@pytest.fixture
def read(tmp_path):
    def read(name, content, **columns):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_documents(tmp_path / name, ColumnSettings(**columns)))

    return read


def pipe(monkeypatch, content):
    stream = io.BytesIO(content)
    stream.seekable = lambda: False
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    return list(read_documents("-"))


@pytest.mark.parametrize("name", FILES)
def test_every_format_plain_gzipped_and_piped(read, monkeypatch, name):
    documents = read(name, FILES[name])
    assert documents == DOCUMENTS
    assert [list(document.record.items()) for document in documents] == [list(r.items()) for r in RECORDS]
    assert read(f"{name}.gz", gzip.compress(FILES[name])) == DOCUMENTS
    assert pipe(monkeypatch, FILES[name]) == DOCUMENTS


@pytest.mark.parametrize("name", ["lines.jsonl", "array.json", "untidy.csv", "excel.txt"])
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-le", "\n"), ("cp1252", "\r")],
)
def test_encodings_and_line_ends(read, name, encoding, line_end):
    assert read(name, TEXT_FILES[name].replace("\n", line_end).encode(encoding)) == DOCUMENTS


@pytest.mark.parametrize("first", ["e", "é"])
@pytest.mark.parametrize("padding", range(3))
def test_utf8_may_begin_after_the_sample_or_be_cut_by_it(read, monkeypatch, first, padding):
    monkeypatch.setattr(opening, "_HEAD_BYTES", 1024)
    text = first + " " * padding + ("€" * 400 if first == "é" else "a word " * 200) + "café"
    assert read("a.txt", text)[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_deep_in_a_file_is_enough(read, encoding):
    text = "It is a plain sentence. " * 40_000 + "It is a café."
    assert read("a.txt", text.encode(encoding))[0].text[-5:] == "café."


CELLS = st.text('ab é,;|\t"\n.', max_size=12).map(lambda text: f"x{text}")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_reads_what_the_csv_module_writes(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(delimited([("note", "text"), *rows], separator).encode())
    assert [(document.fields["note"], document.text) for document in read_documents(path)] == rows


def test_a_single_column_keeps_its_commas(read):
    documents = read("a.csv", 'Text\nIt has images, text, and more.\n"One; two"\n"Hey" is a song.\n')
    assert [d.text for d in documents] == ["It has images, text, and more.", "One; two", '"Hey" is a song.']


def test_tabs_need_no_quoting(read):
    documents = read("a.tsv", 'id\ttext\n1\t"Hey" is a song.\n2\tIt is 7" wide.\n')
    assert [document.text for document in documents] == ['"Hey" is a song.', 'It is 7" wide.']


def test_unnamed_and_repeated_columns_are_kept(read):
    (document,) = read("a.csv", ',text,note,note,sentences\n0,A. B.,x,y,"[""A."", ""B.""]"\n')
    assert document.fields == {"column 1": "0", "note": "x", "note.1": "y"}
    assert document.sentences == ("A.", "B.")


def test_renamed_columns_never_collide(read):
    (document,) = read("a.csv", "text,a,a,a.1,a\nA.,1,2,3,4\n")
    assert document.fields == {"a": "1", "a.2": "2", "a.1": "3", "a.3": "4"}


def test_named_columns_find_their_header(read):
    (document,) = read(
        "a.csv", "Liste\nNr;Wer;Inhalt;text\n4;Ada;Sie malt.;x\n", text="inhalt", title="Wer", id="Nr"
    )
    assert document == Document("Sie malt.", "4", "Ada", fields={"text": "x"})


def test_a_row_without_text_keeps_its_place(read):
    with pytest.warns(EatmWarning, match="no text: '1'"):
        documents = read("a.csv", "name,text\nA,One.\n,\nB\nC,Three.\n")
    assert [(d.id, d.title, d.text) for d in documents] == [
        (0, "A", "One."),
        (1, "B", ""),
        (2, "C", "Three."),
    ]


def test_typed_cells_become_plain_values(read):
    record = {"id": 7.0, "title": 1984, "text": "A novel.", "printed": datetime.datetime(1949, 6, 8)}
    expected = [Document("A novel.", 7, "1984", fields={"printed": "1949-06-08"})]
    assert read("a.xlsx", workbook(data=[list(record), list(record.values())])) == expected
    assert read("a.parquet", parquet([{**record, "__index_level_0__": 3}])) == expected


def test_further_sheets_are_reported(read):
    with pytest.warns(EatmWarning, match="Only sheet 'first'.*'second'"):
        assert read("a.xlsx", workbook(first=ROWS, second=ROWS)) == DOCUMENTS


@pytest.mark.parametrize(
    "text",
    [
        "  One paragraph,\nwrapped.\n\nAnother.",
        "Abstract\nIt opens with a heading.",
        "The museum holds images, text, and sound from\nthe north, the south, and the isles.",
        "[1] A citation mark comes first.",
    ],
)
def test_prose_is_one_document(read, monkeypatch, text):
    assert read("é (1).txt", text + "\n") == [Document(text, "é (1).txt")]
    assert pipe(monkeypatch, text.encode()) == [Document(text)]


@pytest.mark.parametrize("top", ["# Ada *Varn*\n", "Ada Varn\n===\n", "---\ntitle: Ada Varn\n---\n# Life\n"])
def test_markdown_gives_a_title_and_plain_paragraphs(read, top):
    body = "\n**Ada** taught at\n[Gent](gent.md) &amp; Lyon.[1]\n"
    body += "\n## Work\n\n```\ncode\n```\n![A](a.png)\n\n- She drew."
    assert read("a.md", top + body) == [
        Document("Ada taught at\nGent & Lyon.[1]\n\nShe drew.", "a.md", "Ada Varn")
    ]


def test_deep_markdown_lists_lose_nothing(read):
    (document,) = read("a.md", "".join(f"{'  ' * level}- Item.\n" for level in range(30)))
    assert document.text.count("Item.") == 30


def test_a_later_heading_is_no_title(read):
    assert read("a.md", "She drew.\n\n# Later\n")[0].title is None


def test_a_folder_is_read_in_order_at_any_depth(tmp_path, monkeypatch):
    files = {
        "b.csv": "Abstract\nTwo.\n",
        "a.txt": "One.",
        "blank.txt": "\n",
        "sub/a.txt": "Four.",
        "c.json": '{"text": "Three."}',
        ".git/a.txt": "Hidden.",
        "~$lock.xlsx": "",
        "photo.png": "",
    }
    for name, text in files.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(text)
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.warns(EatmWarning, match=r"left out: 'photo.png'\.$"):
        found = [(document.id, document.text) for document in read_documents("~/in")]
    assert found == [("a.txt", "One."), (1, "Two."), (2, "Three."), ("sub/a.txt", "Four.")]


@pytest.mark.parametrize(("name", "line"), [("a.jsonl", '{"text": "%s"}\n'), ("a.csv", "1,%s\n")])
def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch, name, line):
    monkeypatch.setattr(opening, "_HEAD_BYTES", 1 << 16)
    path = tmp_path / name
    path.write_text("n,text\n" * name.endswith("csv") + line % ("word " * 2000) * 1000)
    next(read_documents(path))
    tracemalloc.start()
    count = sum(1 for _ in read_documents(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 1000
    assert peak < path.stat().st_size / 5
