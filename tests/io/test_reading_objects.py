"""Documents from Python objects, and the rules for columns and ids that every format shares."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from eatm.errors import EatmError, EatmWarning
from eatm.io.document import Document
from eatm.io.reading import read_documents
from eatm.settings import ColumnSettings

pytestmark = pytest.mark.filterwarnings("error")


def read(source, **columns):
    return list(read_documents(source, ColumnSettings(**columns)))


def test_texts_dicts_and_documents_mix():
    own = Document("C. D.", "c", "Cee", ("C.", "D."), {"genre": "news"})
    documents = read(iter(["A.", {"Body": "B.", "NAME": " Zoe\u0308\xa0Varn\n", "x": 1}, own]))
    assert documents == [Document("A."), Document("B.", 1, "Zoë Varn", fields={"x": 1}), own]
    assert [list(document.record) for document in documents] == [
        ["text"],
        ["Body", "NAME", "x"],
        ["id", "title", "text", "genre"],
    ]


def test_reading_is_lazy():
    def texts():
        yield "A."
        raise AssertionError

    assert next(read_documents(texts())).text == "A."


def test_documents_without_ids_are_numbered():
    assert [d.id for d in read([Document("A."), Document("B."), Document("C.", 9)])] == [0, 1, 9]


def test_a_lone_dict_is_a_document_and_not_its_keys():
    assert read({"text": "A."}) == [Document("A.")]


def test_a_frame_with_gaps_gives_plain_values():
    frame = pd.DataFrame(
        {
            "ID": [7, np.nan],
            "Title": ["A", None],
            "Description": ["A.", np.nan],
            "seen": pd.to_datetime(["2001-02-03", None]),
            "count": pd.array([3, None], dtype="Int64"),
            "tags": [np.array([1, 2]), np.float32("nan")],
        },
        index=[5, 6],
    )
    with pytest.warns(EatmWarning, match="no text"):
        documents = read(frame)
    assert documents == [
        Document("A.", 7, "A", fields={"seen": "2001-02-03", "count": 3, "tags": [1, 2]}),
        Document("", 1, fields={"seen": None, "count": None, "tags": None}),
    ]
    assert json.dumps([document.record for document in documents], allow_nan=False)


def test_a_named_index_is_a_column_and_a_series_is_texts():
    frame = pd.DataFrame({"id": ["a"], "text": ["A."]}).set_index("id")
    assert read(frame) == [Document("A.", "a")]
    assert read(frame["text"]) == [Document("A.")]


def test_text_wins_over_other_usual_names_and_gold_stays_a_field():
    record = {"summary": "S.", "abstract": "A.", "Text": "Other.", "text": "T.", "name": "N", "title": "Ti"}
    (document,) = read([record])
    assert (document.text, document.title) == ("T.", "Ti")
    assert list(document.fields) == ["summary", "abstract", "Text", "name"]


def test_duplicate_ids_give_one_warning():
    with pytest.warns(EatmWarning, match="Duplicate ids: '0', '1', '2', '3', '4' and 2 more") as caught:
        assert len(read({"id": number % 7, "text": "A."} for number in range(30))) == 30
    assert len(caught) == 1


def test_lone_surrogates_are_replaced_in_place():
    with pytest.warns(EatmWarning, match="surrogates"):
        (document,) = read([{"text": "A \ud83d b.", "note": ["\udc00"]}])
    assert (document.text, document.fields) == ("A \ufffd b.", {"note": ["\ufffd"]})


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (7, "type int"),
        (b"text", "type bytes"),
        (["A.", 7], "Item 1 .* a number"),
        ([{"text": ["A."]}], "text is a list"),
        ([Document(7)], "text is a number"),
        ([{"text": "A.", "id": [1]}], "id is a list"),
        ([{"text": "A.", "title": {}}], "title is an object"),
        ([{"text": "A.", "sentences": "A."}], "not a list of strings"),
        ([{"text": "A.", "sentences": [1]}], "not a list of strings"),
        ([{"text": "A. B.", "sentences": ["B.", "A."]}], "Sentence 2 .* out of order"),
        ([{"abstract": "A.", "description": "B."}], "both 'abstract' and 'description'.*columns.text"),
        ([{"text": "A."}, {"summary": "B."}], "Item 1 .* both 'text' and 'summary'.*columns.text"),
        ([{"summary": "A."}, {"summary": "B.", "text": "C."}], "Item 1 .* both 'summary' and 'text'"),
        (pd.DataFrame({"words": ["A."]}), "no text column .*'words'"),
        ("Ada Varn was a painter.", "taken as a path"),
        ("word " * 2000, "taken as a path"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_mistakes_are_explained(source, message):
    with pytest.raises(EatmError, match=message):
        read(source)


def test_a_named_column_must_exist():
    with pytest.raises(EatmError, match=r"no column 'who'.*\n.*columns.title"):
        read([{"text": "A."}], title="who")


def test_heavy_libraries_load_only_for_their_formats():
    script = "import sys, eatm.io.reading as r; list(r.read_documents(['A.'])); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"pandas", "pyarrow", "openpyxl", "chardet", "spacy", "torch"} & set(loaded.split())
