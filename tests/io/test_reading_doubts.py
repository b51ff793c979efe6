"""A file that could be read in two ways is read rightly, or refused with the key that settles it."""

import json
import logging

import pytest

from eatm.errors import EatmError, EatmWarning
from eatm.io import limits
from eatm.io.reading import read_documents
from eatm.settings import ColumnSettings
from tests.io.test_reading_files import delimited, pipe, workbook

pytestmark = pytest.mark.filterwarnings("error")

TEXTS = TARN, ORLE, SKELL = [
    "The Tarn is a river in Norway. It rises in the Holm Hills, and flows into the Vessa.",
    "The Orle is a river in France. It flows into the Mave.",
    "The Skell is a stream in Scotland. It is 12 km long.",
]
RECORDS = [{"title": text.split()[1], "text": text} for text in TEXTS]
ROWS = [["title", "text"], *(list(one.values()) for one in RECORDS)]
LINES = "".join(json.dumps(one) + "\r\n" for one in RECORDS)
DESCRIBED = [["Name", "Description"], *ROWS[1:]]
README = [["Name", "Description"], ["title", "the river's name"], ["text", "what we know of it"]]
NOTES = [
    ["River", "Notes", "Kind"],
    ["Tarn", TARN, "Article"],
    ["Orle", ORLE, "Stub"],
    ["Skell", SKELL, "Stub"],
]
LETTER = f"How to send us a river\n\nPlease give these:\nname, description, length\n\n{TARN}\n{ORLE}"


@pytest.fixture
def texts(tmp_path):
    def texts(name, content, text=None, **keys):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [one.text for one in read_documents(tmp_path / name, ColumnSettings(text=text), **keys)]

    return texts


def name_of(value):
    return value if isinstance(value, str) and len(value) < 30 else ""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("dos.jsonl", LINES + "\x1a"),
        ("dos.json", json.dumps(RECORDS) + "\x1a"),
        ("dos.csv", delimited(ROWS) + "\x1a"),
        ("capital.txt", "\n".join(["Text", *TEXTS])),
        ("commas.txt", delimited(ROWS)),
        ("titled.txt", delimited([["Rivers of the north.", ""], *ROWS], "\t")),
        ("titled_commas.txt", f"Rivers\n\n{delimited(ROWS)}"),
        ("dated.csv", delimited([["Exported", "today"], ["river", "description"], *ROWS[1:]])),
        (
            "spare_column.csv",
            delimited([[*ROWS[0], ""], [*ROWS[1], "check"], *([*row, ""] for row in ROWS[2:])]),
        ),
        ("deep.json", {"name": "Rivers", "description": "An export.", "data": {"items": RECORDS}}),
        ("wordy.json", {"description": "An export. " * 50, "data": {"items": RECORDS}}),
        ("paged.json", {"content": RECORDS, "last": True}),
        ("reply.json", {"status": 200, "body": {"items": RECORDS}}),
        ("by_id.json", {"description": "An export.", "pages": dict(enumerate(RECORDS))}),
        ("beside_tags.json", {"tags": [{"name": "wet"}], "rows": [{"body": text} for text in TEXTS]}),
    ],
    ids=name_of,
)
def test_three_rivers(texts, caplog, name, content):
    caplog.set_level(logging.INFO, "eatm")
    assert texts(name, content) == TEXTS
    assert "UTF-8" not in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "cause", "keys"),
    [
        ("a.csv", delimited(NOTES), "no text column .*'River', 'Notes', 'Kind'", {"text": "Notes"}),
        ("a.xlsx", workbook(data=NOTES), "no text column", {"text": "Notes"}),
        (
            "b.xlsx",
            workbook(Readme=README, Rivers=[["River", "Body"], *ROWS[1:]]),
            "'Readme', 'Rivers'.*sheet=",
            {"sheet": "rivers"},
        ),
        ("c.xlsx", workbook(Readme=README, Rivers=NOTES), "sheet=", {"sheet": "Rivers", "text": "Notes"}),
        ("a.json", {"old": RECORDS[:1], "new": RECORDS}, "'old', 'new'.*sheet=", {"sheet": "new"}),
        ("b.json", {"description": "An export.", "texts": TEXTS}, "'texts'.*sheet=", {"sheet": "texts"}),
        ("a.dat", LINES, "unknown format .*format=", {"format": "ndjson"}),
        ("a.txt", delimited([["title", "text", "year"], *ROWS[1:]]), "format=csv", {"format": "CSV"}),
    ],
    ids=name_of,
)
def test_the_key_that_a_refusal_names_settles_it(texts, name, content, cause, keys):
    with pytest.raises(EatmError, match=f"{name}.*{cause}"):
        texts(name, content)
    assert texts(name, content, **keys) == TEXTS


@pytest.mark.parametrize(
    "content",
    [
        f"title,text,\nTarn,{TARN}\nOrle,{ORLE}\n",
        f"title,text,\nTarn,{TARN}\n",
        f"title,text,\nTarn,{TARN},\nOrle,{ORLE},\n",
        f"title,text,\nTarn,It is 1,200 km long.\nOrle,{ORLE}\n",
    ],
)
def test_a_comma_after_the_header_cuts_no_text(texts, content):
    with pytest.raises(EatmError, match=r"line 2 has . cells, but the header names 2"):
        texts("a.csv", content)


@pytest.mark.parametrize(
    ("name", "separator"), [("a.tsv", "\t"), ("a.txt", "\t"), ("a.csv", ";"), ("a.csv", ",")]
)
def test_a_stray_quote_swallows_no_rows(texts, name, separator):
    content = 'title|text\nTarn|"It is long.\nOrle|It is short.\nSkell|It is 30"\n'.replace("|", separator)
    with pytest.raises(EatmError, match=r"line 2 opens a quote.*format=csv"):
        texts(name, content)
    assert len(texts(name, content, format="csv")) == 1


@pytest.mark.parametrize("separator", ",;\t")
def test_a_cell_of_several_lines_is_one_text(texts, separator):
    text = 'It rises, they say; here.\nIt runs 1,200m; slowly.\n\nIt is "Long," at last; there.'
    assert texts("a.tsv", delimited([ROWS[0], ["Tarn", text]], separator)) == [text]


def test_prose_that_lists_column_names_is_one_document(texts, monkeypatch):
    assert texts("a.txt", LETTER) == [one.text for one in pipe(monkeypatch, LETTER.encode())] == [LETTER]
    with_a_table = f"{TARN}\n\n{delimited(ROWS)}".strip()
    assert texts("a.txt", with_a_table) == [with_a_table]
    assert texts("a.txt", f"text\n{TARN}", format="txt") == [f"text\n{TARN}"]


def test_a_document_may_list_its_authors_and_pictures(texts):
    paper = {"abstract": TARN, "authors": ["A. Voss"], "media": {"images": [{"description": "A map."}]}}
    assert texts("a.json", paper) == [TARN]


@pytest.mark.parametrize("key", ["text", "Text", "body"])
def test_a_document_is_not_its_comments_or_links(texts, key):
    article = {
        key: TARN,
        "comments": [{"id": 1, "text": "Nice!"}],
        "links": ["https://a.test/" + "a" * 99],
    }
    assert texts("a.json", article) == [TARN]


def test_a_document_whose_text_is_null_is_not_its_tags(texts):
    with pytest.warns(EatmWarning, match="no text"):
        assert texts("a.json", {"text": None, "tags": ["wet"]}) == [""]


def test_a_text_beside_a_list_of_longer_ones_may_be_either(texts):
    answer = {"text": "rivers", "results": RECORDS}
    with pytest.raises(EatmError, match=r"'results'.*sheet=NAME, or add columns\.text=text"):
        texts("a.json", answer)
    assert (texts("a.json", answer, sheet="results"), texts("a.json", answer, "text")) == (TEXTS, ["rivers"])


def test_sources_and_a_codebook_are_no_rivals_to_short_texts(texts):
    data, sources = [ROWS[0], ["Tarn", "A river."]], [["source", "url"], ["atlas", "https://a.example/atlas"]]
    assert texts("a.xlsx", workbook(Data=data, Sources=sources)) == ["A river."]
    with pytest.warns(EatmWarning, match="not 'Codebook'"):
        book = workbook(Codebook=[["variable", "description"], ["text", TARN]], Data=data)
        assert texts("b.xlsx", book) == ["A river."]


@pytest.mark.parametrize("position", range(3))
def test_a_key_that_is_left_out_is_an_empty_text(texts, position):
    records = [{"title": "Beck"} if at == position else one for at, one in enumerate(RECORDS)]
    with pytest.warns(EatmWarning, match=f"no text: '{position}'.*line {position + 1}"):
        found = texts("a.jsonl", "\n".join(map(json.dumps, records)))
    assert found == [one.get("text", "") for one in records]


def test_a_readme_sheet_gives_way_to_a_column_named_text(texts):
    with pytest.warns(EatmWarning, match=r"Only sheet 'Rivers'.*'Readme'. sheet="):
        assert texts("a.xlsx", workbook(Readme=README, Rivers=ROWS)) == TEXTS


def test_wrong_keys_are_explained(texts):
    with pytest.raises(EatmError, match=r"no sheet 'Lakes'. It has: .*'Rivers'"):
        texts("a.xlsx", workbook(Rivers=ROWS), sheet="Lakes")
    with pytest.raises(EatmError, match="format=pdf is not known"):
        texts("a.csv", delimited(ROWS), format="pdf")
    with pytest.warns(EatmWarning, match="sheet=Rivers has no effect"):
        assert texts("a.csv", delimited(ROWS), sheet="Rivers") == TEXTS


@pytest.mark.parametrize("piece", ["![a ", "[a](", "*a ", "[[a|", "a <!-- "])
def test_markdown_of_the_greatest_size_is_read_whole(texts, piece):
    """A parser that looks ahead from each opening mark would take minutes."""
    content = (piece * (limits.MAX_DOCUMENT_CHARACTERS // len(piece))).strip()
    assert texts("a.md", content) == [content]


def test_one_line_says_what_was_read(texts, tmp_path, caplog):
    caplog.set_level(logging.INFO, "eatm")
    texts("a.xlsx", workbook(Rivers=DESCRIBED))
    texts("b.txt", TARN)
    list(read_documents(tmp_path))
    columns = "text from 'Description', title from 'Name'"
    assert [line.replace(str(tmp_path), "in") for line in dict.fromkeys(caplog.messages)] == [
        f"Read in/a.xlsx (xlsx, sheet 'Rivers'): 3 documents, {columns}",
        "Read in/b.txt (txt): 1 document",
        f"Read in (files: 1 xlsx, 1 txt, sheet 'Rivers'): 4 documents, {columns}",
    ]


def test_a_text_file_of_nothing_but_rows_is_asked_for_its_column(texts):
    with pytest.raises(EatmError, match=r"no text column .*'Notes'"):
        texts("a.txt", delimited(NOTES, "\t"))
    assert texts("a.txt", f"Rivers\n\n{delimited(NOTES)}", "Notes") == TEXTS
    with pytest.warns(EatmWarning, match=r"columns\.text=Notes has no effect"):
        assert texts("a.txt", TARN, "Notes") == [TARN]


def test_a_repeated_column_is_chosen_by_its_new_name(texts):
    assert texts("a.csv", delimited([["Text", "Text"], *ROWS[1:]]), "Text.1") == TEXTS
