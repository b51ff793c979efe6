import json
import re
from dataclasses import replace

import pytest

from eatm.english.normal_forms import Amount
from eatm.io.document import Document
from eatm.report.html import render_applied, render_filled
from eatm.report.sort_keys import sort_keys
from eatm.tables.filling.filled import ColumnQuality, FilledRow, FilledTable
from tests.report import runs


def data(page):
    return json.loads(re.search('<script type="application/json">(.*?)</script>', page)[1])


def text_of(page):
    return " ".join(re.sub("<[^>]*>", " ", page[page.index("<body") :]).split())


@pytest.mark.parametrize(
    ("kind", "ordered"),
    [
        ("date", ["950", "3 May 1871", "1880s", "1902", "9 January 1902", "April 1902", "1903-01-02T10:00"]),
        ("number", ["-4", "0", "2.5", "nine", "about 30", "1,200", "1871", "2 million"]),
        ("number", ["90 ft", "31 m", "105 m", "1 km"]),
    ],
)
def test_dates_and_quantities_sort_by_what_they_stand_for(kind, ordered):
    found, keys = sort_keys(["unknown", *sorted(ordered)], {})
    assert (found, sorted(keys, key=keys.get)) == (kind, ordered)


def test_keys_are_in_the_commonest_unit_and_words_have_none():
    assert sort_keys(["2 km", "3 km", "500 m"], {})[1] == {"2 km": 2, "3 km": 3, "500 m": 0.5}
    assert sort_keys(["a score"], {"a score": Amount(20, None)}) == ("number", {"a score": 20})
    assert sort_keys(["Kelp Rock", "Skua Point", "12"], {}) == sort_keys([], {}) == ("text", {})


def test_each_column_has_its_quality_or_says_why_not():
    text = text_of(render_filled(runs.filled(warnings=["Few examples."])))
    for told in (
        "rows 4 examples 1 cells filled in 8 flagged 1",
        "builder from your examples 40 92% 80% 75% 2 0",
        "built from your examples 2 too few examples to tell 75% 2 1",
        "height from its name alone 0 too few examples to tell",
        "state with your labels 30 75% 60% 25%",
        "min_confidence=0.4",
        "Few examples.",
    ):
        assert told in text
    assert "The files beside this page" not in text


def test_other_columns_are_shown_but_not_the_text_or_the_title():
    record = {"coast": "north", "lamps": 3, "tags": ["é"], "blank": " ", "builder": "Ivo Tern"}
    held = data(render_filled(runs.filled(rows=[runs.row("Gull Light", "It is.", record=record)])))
    assert [column["name"] for column in held["columns"]][4:] == ["coast", "lamps", "tags"]
    assert held["rows"][0][3] == {"4": [[0, "north"]], "5": [[0, "3"]], "6": [[0, '["é"]']]}


def test_a_column_of_sentences_is_not_shown():
    record = {"id": 7, "title": "Gull", "text": "It is.", "parts": ["It is."], "coast": "north"}
    document = Document("It is.", 7, "Gull", ("It is.",), {"coast": "north"}, record)
    held = data(render_filled(runs.filled(columns=[], rows=[FilledRow(document, {}, [], [], {})])))
    assert [column["name"] for column in held["columns"]] == ["id", "coast"]


def test_what_is_left_out_is_stated():
    wide = runs.row("Wide", "It is.", {"c0": list("abcdefghijklmnopqrstuvwxyz")}, record={"x": "y" * 999})
    wider = runs.row("Wider", "It is.", record={f"other {n}": n for n in range(15)})
    rows = [wide, wider, *[runs.row("Long", "Word. " * 400 + "It is red.", c1="red")] * 5000]
    page = render_filled(
        runs.filled(rows=rows, columns=[ColumnQuality(f"c{n}", "name", 0) for n in range(70)])
    )
    for told in (
        "the first 5,000 of 5,002 rows",
        "60 of the 70 fields",
        "up to 20 values, and 300 characters",
        "12 of your 16 other columns",
        "the first 1,000 characters of 4,998 texts",
    ):
        assert told in page
    assert len(page) < 6_000_000
    assert data(page)["rows"][-1][2] == ["It is red."]


def test_apply_holds_no_text_twice_and_no_rare_field():
    slots = runs.BUILT.slots[0], replace(runs.BUILT.slots[1], rare=True)
    aspect = replace(runs.TEMPLATE.aspects[0], patterns=(replace(runs.BUILT, slots=slots),))
    held = data(render_applied(runs.applied(template=replace(runs.TEMPLATE, aspects=(aspect,)))))
    assert [column["name"] for column in held["columns"]] == ["builder"]
    assert "was built by" not in str(held)
    assert 'id="table"' not in render_applied(runs.applied(slot_counts={}))
    assert "rows 0" in text_of(render_filled(FilledTable("none", [], [], 0.5)))
