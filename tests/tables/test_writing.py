"""From rows to prose, through the public API. `apply` is the independent reader of what is written."""

import datetime
import json
import re
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eatm import EatmError, EatmWarning, TemplateLearner
from eatm.cli.main import main
from eatm.patterns.template import Aspect, Pattern, Slot, Template

pytestmark = pytest.mark.usefixtures("commands_in_process")


def learner_of(*patterns):
    typed = (Pattern(str(at), one, 0) if isinstance(one, str) else one for at, one in enumerate(patterns))
    learner = TemplateLearner(threads=1)
    learner.template_ = Template((Aspect(0, "facts", (), tuple(typed)),))
    return learner


POETS = learner_of(
    "ENT was a {nationality} {occupation}",
    "ENT was born on {birth_date}",
    "ENT died on {death_date}",
    "ENT was born in {birth_place}, {birth_region}",
    Pattern("r", "ENT received {prize} in {prize_date}", 0, variants=("ENT received {prize}",)),
    "ENT is known for their work on {topic}",
    "ENT teaches at {school}",
)
CAFES = learner_of(
    "ENT is a {type}",
    "ENT is in {town}",
    "ENT was founded in {year} by {founder}",
    "ENT serves {food}",
    "ENT has {number} tables",
    "The chef is {chef}",
    Pattern("y", "ENT is family friendly", 0, sets=(("family", "yes"),)),
    Pattern("n", "ENT is not family friendly", 0, sets=(("family", "no"),)),
)
IDA = {"name": "Ida Voss", "nationality": "Austrian", "occupation": "poet"}


def written(learner, row, **keys):
    return learner.write([row], **keys)[0]


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        ({}, "Ida Voss, an Austrian poet, is described here."),
        ({"nationality": "Irish-born; Danish", "alive": "y"}, "Ida Voss is an Irish-born Danish poet."),
        ({"birth_date": 1950}, "Ida Voss, an Austrian poet, was born in 1950."),
        ({"dead": "dead", "occupation": "poet; The war poet"}, "Ida Voss was an Austrian war poet."),
        ({"alive": "yes", "death_date": "still living"}, "Ida Voss is an Austrian poet."),
        ({"birth_date": "1950-05-04 00:00:00"}, "Ida Voss, an Austrian poet, was born on 4 May 1950."),
        ({"alive": "yes", "nationality": ""}, "Ida Voss is a poet."),
        (
            {"deceased": True, "occupation": "Actor; poet; judge"},
            "Ida Voss was an Austrian actor, poet and judge.",
        ),
        (
            {"birth_date": "1950-05-04", "birth_place": "Linz", "death_date": "May 2001", "Sex": "F"},
            "Ida Voss was an Austrian poet. She was born on 4 May 1950 in Linz and died in May 2001.",
        ),
        (
            {"birth_date": "May 4, 1950", "birth_place": "Linz", "birth_region": "Austria", "topic": "tides"},
            "Ida Voss, an Austrian poet, was born on May 4, 1950, in Linz, Austria, "
            "and is known for work on tides.",
        ),
        (
            {"gender": "female", "alive": "y", "topic": "tides", "school": "University of Linz"},
            "Ida Voss is an Austrian poet. She is known for her work on tides. "
            "Voss teaches at the University of Linz.",
        ),
        (
            {"gender": "they", "alive": "y", "school": "Yale"},
            "Ida Voss is an Austrian poet. They teach at Yale.",
        ),
        (
            {"gender": "m", "alive": "no", "school": "Yale"},
            "Ida Voss was an Austrian poet. He taught at Yale.",
        ),
        (
            {"prize": "Nobel Prize", "prize_date": "1990s"},
            "Ida Voss, an Austrian poet, received the Nobel Prize in the 1990s.",
        ),
    ],
)
def test_a_person(cells, text):
    assert written(POETS, IDA | cells).text == text


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        ({"type": "Italian Restaurant", "town": "Oslo"}, "Tin Cup is an Italian restaurant in Oslo."),
        (
            {
                "type": "inn",
                "year": 1950.0,
                "founder": "Ida Voss; Odo Brell",
                "food": "soup; tea",
                "number": 1,
            },
            "Tin Cup is an inn. It was founded in 1950 by Ida Voss and Odo Brell. "
            "The inn serves soup and tea. It has 1 table.",
        ),
        ({"chef": "Ida Voss; Odo Brell"}, "Tin Cup's chefs are Ida Voss and Odo Brell."),
        ({"food": "soup", "family": False}, "Tin Cup serves soup and is not family friendly."),
        ({"food": "the ENT {x}"}, "Tin Cup serves the ENT {x}."),
        ({"food": ""}, ""),
    ],
)
def test_a_thing(cells, text):
    assert written(CAFES, {"title": "Tin Cup (Oslo)"} | cells).text == text


@pytest.mark.parametrize(
    ("learner", "cells", "column", "reason"),
    [
        (CAFES, {"year": 1950}, "year", "its pattern also needs founder"),
        (CAFES, {"colour": "red", "food": "tea"}, "colour", "the template has no such field"),
        (CAFES, {"family": "maybe"}, "family", "no pattern sets this value"),
        (POETS, {"birth_date": "long ago"}, "birth_date", "it is no date"),
        (POETS, {"birth_date": "1950; 1951"}, "birth_date", "several values"),
        (POETS, {"topic": "Unknown"}, "topic", "names nothing"),
        (POETS, {"topic": "theory of"}, "topic", "not a whole phrase"),
        (POETS, {"gender": "see notes"}, "gender", "female, male or they"),
        (POETS, {"prize": "Tide Prize; Oar Medal", "prize_date": "1990"}, "prize_date", "no one value"),
    ],
)
def test_a_cell_that_is_left_out_is_reported(learner, cells, column, reason):
    description = written(learner, {"title": "Tin"} | cells)
    assert {one.column for one in description.unused} == {column}
    assert all(reason in one.reason and one.value not in description.text for one in description.unused)


def test_of_wordings_that_cover_as_much_the_best_supported_is_taken_and_no_scrap():
    town = Slot("town", "place", ("Oslo",))
    scraps = ("ENT is a historic inn at {town}", "ENT opened for {town}", "ENT is in {town}")
    learner = learner_of(
        Pattern("a", "ENT trades in {town}", 3, (town,)),
        Pattern("b", "ENT opened {shop} in {town}", 9, (town,), variants=scraps),
    )
    assert written(learner, {"title": "Tin", "town": "Oslo"}).text == "Tin is in Oslo."


def test_the_rows_own_text_gives_a_value_its_article_and_quotes():
    row = {"title": "Tin", "food": "Harbour Pie; Tides", "text": 'Tin sells the Harbour Pie and "Tides".'}
    assert written(CAFES, row).text == 'Tin serves the Harbour Pie and "Tides".'


def test_the_rows_own_text_shows_how_values_belong_together_and_which_are_cut_short():
    text = "Tin is a bar in Soho in London. It was the first bar to serve tea, and is known for its cakes."
    learner = learner_of(
        "ENT is in {town}",
        Pattern("b", "ENT became {rank}", 5, (Slot("rank", "other", ("chair",)),)),
        "ENT is known for {food}",
    )
    row = {"title": "Tin", "text": text, "town": "Soho; London", "rank": "first bar", "food": "cakes"}
    assert written(learner, row).text == "Tin is in Soho in London and is known for its cakes."


def test_a_categorys_noun_stays_and_is_said_once():
    genre = Slot("genre", "other", ("rock",))
    variants = ("ENT was a {genre}", "ENT was a {genre} from {town}")
    learner = learner_of(Pattern("a", "ENT is a {genre} band from {town}", 40, (genre,), variants=variants))
    for cell in "rock", "rock band":
        assert (
            written(learner, {"title": "Tin", "genre": cell, "town": "Oslo"}).text
            == "Tin is a rock band from Oslo."
        )


def test_number_agrees():
    learner = learner_of("{owner} owns ENT", "ENT has {child_count} children", "ENT is {description}")
    row = {"title": "Tin", "owner": "Ida; Odo", "child_count": 1, "description": "owned by Acme Inc."}
    assert written(learner, row).text == "Ida and Odo own Tin. It has 1 child and is owned by Acme Inc."


CELLS = {
    "nationality": ["Danish", "Irish"],
    "occupation": ["poet", "editor", "poet; judge"],
    "birth_date": ["1950", "4 May 1950"],
    "death_date": ["2001", "June 2, 2001"],
    "birth_place": ["Oslo"],
    "birth_region": ["Norway"],
    "prize": ["Nobel Prize", "Tide Medal"],
    "prize_date": ["1990"],
    "topic": ["tides", "tides; storms"],
    "school": ["Yale", "University of Oslo"],
}
rows = st.fixed_dictionaries({}, optional={name: st.sampled_from(own) for name, own in CELLS.items()})


@given(rows)
def test_apply_finds_what_was_written_and_nothing_else(cells):
    description = written(POETS, {"title": "Ida Voss"} | cells)
    said = {(column, value) for column, values in description.used.items() for value in values}
    left_out = {(one.column, one.value) for one in description.unused}
    assert said | left_out == {(name, one) for name, cell in cells.items() for one in cell.split("; ")}
    assert not re.search(r"\b(?i:he|she|his|her|they|their|is an?)\b|[{}]|  ", description.text)
    assert "death_date" in cells or not re.search(r"\bwas an?\b", description.text)
    if said:
        (read,) = POETS.transform([{"title": "Ida Voss", "text": description.text}])
        assert {(fact.slot, fact.value) for fact in read.facts} == said


def test_a_column_is_known_by_its_words_or_by_the_texts():
    by_words = written(POETS, {"Name": "Ida Voss", "Born": "1950", "Place of birth": "Oslo", "Date": "1999"})
    assert by_words.text == "Ida Voss was born in 1950 in Oslo."
    filled = {"title": "Tin", "Notes": "Tin serves soup.", "dish": "soup", "filled by eatm": "dish [abc123]"}
    by_texts = written(CAFES, filled, columns={"text": "Notes"})
    assert (by_texts.text, by_texts.unused) == ("Tin serves soup.", ())


def test_the_field_that_apply_found_goes_before_the_inputs_own_column():
    assert (
        written(CAFES, {"title": "Tin", "Food": "see menu", "food (found)": "soup"}).text
        == "Tin serves soup."
    )


def test_a_title_after_a_name_is_no_name():
    row = {"Name": "Ida Voss", "Title": "Professor", "birth_date": 1950}
    assert written(POETS, row).text == "Ida Voss was born in 1950."


def test_a_table_that_fills_no_field_is_told_the_fields():
    with pytest.warns(EatmWarning, match="'town', 'year'"):
        assert written(CAFES, {"title": "Tin", "colour": "red"}).text == ""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("template.yaml").write_text("aspects:\n- name: all\n  patterns:\n  - ENT opened in {year}\n")
    return tmp_path


def test_the_command_reads_a_typed_workbook(folder, capsys):

    book = openpyxl.Workbook()
    for row in ["Our inns"], [], ["Inn", "Year", "Owner"], ["Tin", datetime.date(1950, 5, 4), "Ida"], ["Oar"]:
        book.active.append(row)
    book.save("inns.xlsx")
    main(["write", "template=template.yaml", "input=inns.xlsx", "columns.title=Inn"])
    first, second = map(json.loads, Path("descriptions/inns/descriptions.jsonl").read_text().splitlines())
    assert first == {
        "id": 0,
        "title": "Tin",
        "text": "Tin opened on 4 May 1950.",
        "used": {"Year": ["1950-05-04"]},
        "unused": [{"column": "Owner", "value": "Ida", "reason": "the template has no such field"}],
    }
    assert (second["title"], second["text"]) == ("Oar", "")
    assert "1 of 2 rows described, with 1 of 2 values." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("learner", "row", "keys", "message"),
    [
        (CAFES, {"Inn": "Tin"}, {}, "columns.title=NAME"),
        (POETS, IDA, {"columns": {"gender": "Sex"}}, "no column 'Sex'"),
        (POETS, IDA, {"columns": {"sex": "Sex"}}, "no key 'sex'"),
        (learner_of("ENT was born in ?"), IDA, {}, "no pattern with a named slot"),
    ],
)
def test_mistakes_are_explained(learner, row, keys, message):
    with pytest.raises(EatmError, match=message):
        learner.write([row], **keys)
