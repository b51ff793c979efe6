"""What is filled in, and how sure it says it is."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from eatm import EatmError, EatmWarning, TableFiller
from eatm.io.document import Document
from eatm.tables.filling import filler as filling
from eatm.tables.filling.candidate_matrix import Candidates
from eatm.tables.filling.given import GivenRow
from eatm.tables.filling.name_cues import question
from eatm.tables.filling.trials import folds_of


def cells(row):
    return {name: "; ".join(values) for name, values in row.cells.items()}


def stated(tower):
    return {name: words for name, words in tower.words.items() if words}


def test_examples_in_the_users_own_spellings_teach_the_other_rows(taught, sheet_of, towers):
    rows = taught.transform(sheet_of())
    assert [cells(row) for row in rows[24:]] == [stated(one) for one in towers[24:]]
    assert not any(row.facts or row.flags for row in rows[:24])
    assert [one.method for one in taught.quality_.values()] == ["examples"] * 3 + ["labels"]


def test_a_value_is_traced_to_its_words_and_read(taught, sheet_of, towers):
    for row, tower in list(zip(taught.transform(sheet_of()), towers, strict=True))[24:]:
        text, facts = row.document.text, {fact.slot: fact for fact in row.facts}
        for fact in row.facts:
            assert text.startswith(fact.words, fact.start) and fact.words in fact.sentence
            assert text.startswith(fact.sentence, fact.sentence_start)
        assert facts["opened"].date == tower.typed["opened"]
        assert (facts["height"].number, facts["height"].unit) == (tower.metres, "m")
        if "dogs" in facts:
            assert "dogs" in facts["dogs"].sentence.lower()
            assert ("not" in facts["dogs"].words) == (facts["dogs"].value == "no")


def test_names_alone_find_their_values_and_say_what_would_help(filler_for, towers):
    rows = [one.row for one in towers]
    with pytest.warns(EatmWarning, match=r"filled rows would help.*eatm\[semantic\]"):
        filled = filler_for(["Founder", "openingDate", "height"]).fit(rows).transform(rows)
    assert [list(map(cells(row).get, ["Founder", "openingDate", "height"])) for row in filled] == [
        list(one.words.values())[:3] for one in towers
    ]


@pytest.mark.filterwarnings("ignore:No example teaches")
def test_a_new_column_is_filled_in_the_examples_too(filler_for, towers):
    rows = [one.row | {"opened": one.typed["opened"] * (at < 6)} for at, one in enumerate(towers[:16])]
    filler = filler_for(["opened", "height"]).fit(rows)
    assert [row.cells["height"] for row in filler.transform(rows)] == [
        [one.words["height"]] for one in towers[:16]
    ]
    assert [(one.examples, one.precision) for one in filler.quality_.values()] == [(6, None), (0, None)]


def test_a_cell_that_the_text_contradicts_is_kept_flagged_and_reported(filler_for, sheet_of, towers):
    sheet = sheet_of(24, 26)
    sheet[1]["founder"], sheet[2]["height"] = "Nora Quill", ""
    sheet[3]["opened"] = painted = sheet[3]["text"].partition("painted by ")[2].partition(" in ")[2][:4]
    with pytest.warns(EatmWarning, match=r"Item 1 .*'Nora Quill' in column 'founder' is not in the text"):
        rows = filler_for().fit(sheet).transform(sheet)
    assert {at: row.flags for at, row in enumerate(rows) if row.flags} == {
        1: {"founder": f"“Nora Quill” is not in the text. The text says “{towers[1].words['founder']}”."},
        2: {"height": f"The text says “{towers[2].words['height']}”."},
        3: {"opened": f"The text says “{towers[3].words['opened']}”."},
    }
    assert (rows[1].cells["founder"], rows[3].cells["opened"]) == (["Nora Quill"], [painted])
    assert "height" not in rows[2].cells


def test_cross_validation_shows_a_column_that_cannot_be_learned(filler_for, towers):
    draw = random.Random(0)
    rows = [one.row | {"lot": draw.choice("abc") * 3, "founder": one.words["founder"]} for one in towers]
    quality = filler_for(["lot", "founder"]).fit(rows).quality_
    assert quality["lot"].recall < 0.5
    assert (quality["founder"].precision, quality["founder"].recall) == (1, 1)


def test_a_column_of_years_gets_one_year_as_a_number(filler_for, towers):
    years = [int(one.typed["opened"][:4]) for one in towers[:20]]
    rows = [
        one.row | {"year": year if at < 12 else None}
        for at, (one, year) in enumerate(zip(towers, years, strict=False))
    ]
    assert [record["year"] for record in filler_for(["year"]).fit(rows).records(rows)] == years


def test_labels_may_differ_in_a_mark_alone(filler_for, towers):
    grades = [{"yes": "A+", "no": "A-", "": ""}[one.words["dogs"]] for one in towers]
    rows = [
        one.row | {"grade": grades[at] * (at < 36), "opened": one.typed["opened"] * (at < 36)}
        for at, one in enumerate(towers)
    ]
    assert [
        cells(row).get("grade", "") for row in filler_for(["grade", "opened"]).fit(rows).transform(rows)
    ] == grades


def test_rows_with_one_text_or_one_title_share_a_fold():
    named = [("a", "1"), ("b", "1"), ("b", "2"), ("c", "3"), (None, "4"), (None, "5"), ("a", "6")]
    rows = [GivenRow(Document(text, title=title), {}, text != "6") for title, text in named]
    assert folds_of(rows).tolist() == [0, 0, 0, 1, 2, 3, -1]


def test_a_saved_filler_fills_alike_and_takes_another_threshold(taught, sheet_of, tmp_path):
    new = sheet_of()
    new[0]["height"] = ""
    taught.save(tmp_path)
    facts = [fact for row in taught.transform(new) for fact in row.facts]
    loaded = TableFiller.load(tmp_path, threads=1)
    assert [fact for row in loaded.transform(new) for fact in row.facts] == facts
    assert loaded.records(new) == taught.records(new) and loaded.transform(new)[0].flags
    assert loaded.quality_ == taught.quality_
    middle = sorted(fact.confidence for fact in facts)[len(facts) // 2]
    strict = TableFiller.load(tmp_path, min_confidence=middle, threads=1).transform(new)
    assert [fact for row in strict for fact in row.facts] == [
        one for one in facts if one.confidence >= middle
    ]


def test_workers_and_batches_change_nothing(taught, towers, monkeypatch, tmp_path):
    taught.save(tmp_path)
    rows = [one.row for one in towers]
    alone = TableFiller.load(tmp_path, threads=1).transform(rows)
    monkeypatch.setattr(filling, "_CHARACTERS_PER_TASK", 2000)
    assert TableFiller.load(tmp_path, threads=2).transform(rows) == alone


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest: manifest | {"format_version": 2}, "Upgrade eatm"),
        (lambda manifest: manifest | {"indicators": []}, "damaged"),
        (lambda manifest: manifest | {"columns": 3}, "damaged"),
    ],
)
def test_a_newer_or_damaged_filler_is_refused(taught, tmp_path, change, message):
    taught.save(tmp_path)
    path = tmp_path / "filler/filler.json"
    path.write_text(json.dumps(change(json.loads(path.read_text(encoding="utf-8")))))
    with pytest.raises(EatmError, match=message):
        TableFiller.load(tmp_path)


@pytest.mark.filterwarnings("ignore::eatm.EatmWarning")
@pytest.mark.parametrize(
    "rows",
    [
        [{"text": "It was founded by Ida Voss."}],
        [{"text": "It was founded by Ida Voss.", "founder": "Ida Voss"}, {"text": ""}, {"text": "?!"}],
        [{"text": "Run.", "founder": "Ida Voss"}, {"text": "Run."}],
        [{"text": "Dogs bark.", "founder": "yes"}] * 3 + [{"text": "Dogs bark."}],
    ],
)
def test_the_smallest_tables_come_back_whole(filler_for, rows):
    records = filler_for(["founder"]).fit(rows).records(rows)
    assert all(row.items() <= record.items() for row, record in zip(rows, records, strict=True))


SPANS = st.lists(st.tuples(st.integers(0, 12), st.integers(1, 5), st.sampled_from("abc")), max_size=6)


@given(st.lists(SPANS, min_size=1, max_size=4), st.integers(0, 99))
def test_comparisons_among_candidates_are_those_of_brute_force(documents, seed):
    flat = [
        (number, start, start + length, value)
        for number, own in enumerate(documents)
        for start, length, value in sorted(own)
    ]
    spans = np.array([one[1:3] for one in flat], int).reshape(-1, 2)
    offsets = np.cumsum([0, *map(len, documents)])
    candidates = Candidates(offsets, spans, spans, [one[3] for one in flat], csr_array((len(flat), 1)))
    scores = np.random.default_rng(seed).normal(size=(len(flat), 2))
    for best, are_rivals in (
        (candidates.best_in_document, lambda one, other: True),
        (candidates.best_mention, lambda one, other: one[3] == other[3]),
        (candidates.best_overlapping, lambda one, other: one[1] < other[2] and other[1] < one[2]),
    ):
        rivals = ([one[0] == other[0] and are_rivals(one, other) for other in flat] for one in flat)
        assert best(scores).tolist() == [scores[own].max(0).tolist() for own in rivals]


READER = "distilbert/distilbert-base-cased-distilled-squad"


def test_the_reader_finds_what_no_word_of_the_name_points_at(filler_for, tmp_path):
    pytest.importorskip("sentence_transformers")
    foods = ["Thai", "Greek", "Italian", "Indian", "French", "Mexican"]
    rows = [{"title": "The Lantern", "text": f"The Lantern in Leeds serves {one} food."} for one in foods]
    with pytest.warns(EatmWarning, match="would help[.]"):
        filler = filler_for(["cuisine"], reader=READER, device="cpu").fit(rows)
        assert [row.cells["cuisine"][0].split()[0] for row in filler.transform(rows)] == foods
    filler.save(tmp_path)
    with pytest.raises(EatmError, match=f"taught with reader={READER}"):
        TableFiller.load(tmp_path, reader="none")


def test_answers_cover_a_long_text_once_and_are_cached(filler_for, tmp_path, monkeypatch):
    transformers = pytest.importorskip("transformers")
    from eatm.text import answering

    settings = replace(filler_for().settings, cache_dir=str(tmp_path))
    text = "The hall has many rooms. " * 90 + "Ida Voss founded the hall. " + "It is old. " * 20
    asked = [(question("founder", "the hall"), text), ("Who?", "")]
    pieces, nothing = answering.answers(asked, READER, settings, "cpu")
    tokens = transformers.AutoTokenizer.from_pretrained(READER)(text, return_offsets_mapping=True)
    assert pieces[["start", "end"]].tolist() == tokens["offset_mapping"][1:-1] and not len(nothing)
    assert (
        text[pieces["start"][pieces["opens"].argmax()] : pieces["end"][pieces["closes"].argmax()]]
        == "Ida Voss"
    )
    monkeypatch.setattr(answering, "_load", None)
    assert np.array_equal(answering.answers(asked, READER, settings, "cpu")[0], pieces)
