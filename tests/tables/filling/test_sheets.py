"""The command, and the user's table on its way out and back."""

import csv
import datetime
import json
import re
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Font

from eatm.text.parsing import Parser

FIELDS = "fields=[founder,opened,height,dogs]"


def write_csv(path, rows, **dialect):
    with Path(path).open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        separator = ";" if ";" in file.readline() else ","
        file.seek(0)
        return list(csv.DictReader(file, delimiter=separator))


def metrics(out="out"):
    return json.loads(Path(out, "metrics.json").read_text(encoding="utf-8"))


def test_a_table_comes_back_in_its_order_with_its_own_cells(fill, sheet_of, towers):
    sheet = [{"note": "=1+1", **row} for row in sheet_of(18, 24)][::-1]
    sheet[-1]["dogs"], sheet[-4]["dogs"] = "n/a", "-"
    write_csv("in.csv", sheet, delimiter=";")
    printed = fill("input=in.csv", "fields=Founder, opened,height,dogs", "out=out")
    assert (
        "24 rows, 18 examples" in printed and "founder  precision 100%, recall 100% (18 examples)" in printed
    )
    assert Path("out/table.csv").read_text(encoding="utf-8-sig").startswith("note;id;")
    table = read_csv("out/table.csv")
    added = ["opened [ISO date]", "height [number]", "height [unit]", "filled by eatm", "flagged by eatm"]
    assert list(table[0]) == [*sheet[0], *added]
    for row, own in zip(table, sheet, strict=True):
        assert all(row[name] == ("'=1+1" if name == "note" else cell) for name, cell in own.items() if cell)
        assert bool(row["filled by eatm"]) == (not own["founder"])
    last = towers[23]
    assert [table[0][name] for name in ("founder", *added[:3])] == [
        *(last.words["founder"], last.typed["opened"], str(last.metres), "m")
    ]
    facts = [json.loads(line) for line in Path("out/facts.jsonl").read_text(encoding="utf-8").splitlines()]
    assert {"doc": "t23", "slot": "founder", "value": last.words["founder"]}.items() < facts[0].items()
    assert last.words["founder"] in Path("out/report.html").read_text(encoding="utf-8")

    write_csv("new.csv", [one.row for one in towers[30:33]])
    assert "3 rows, 0 examples" in fill("input=new.csv", "filler=out", "out=new", "save_as=xlsx")
    rows = list(openpyxl.load_workbook("new/table.xlsx").active.values)
    assert [row[3] for row in rows] == ["founder", *(one.words["founder"] for one in towers[30:33])]


def test_a_workbook_keeps_its_sheets_types_formats_and_formulas(fill, towers):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active["A1"] = "Keep me"
    sheet = book.create_sheet("Towers")
    sheet.append(["Our towers"])
    sheet.append([])
    sheet.append(["Name", "Description", "Opened", "Sum", "Remark"])
    for at, one in enumerate(towers[:14]):
        opened = datetime.datetime.fromisoformat(one.typed["opened"]) if at < 10 else None
        sheet.append([one.row["title"], one.row["text"], opened, "=1+2", "=text"])
        sheet.cell(sheet.max_row, 5).data_type = "s"
        if at == 11:
            sheet.append([None])
    sheet["C5"], sheet["A4"].font = datetime.datetime(2001, 2, 3), Font(bold=True)
    book.save("in.xlsx")
    assert re.search(
        "in.xlsx, row 5 .*'2001-02-03' in column 'Opened' is not in the text",
        fill("input=in.xlsx", "fields=[opened,height]", "out=out"),
    )

    before, after = (openpyxl.load_workbook(path) for path in ("in.xlsx", "out/table.xlsx"))
    for cell in (cell for own in before for row in own.rows for cell in row if cell.value is not None):
        copy = after[cell.parent.title][cell.coordinate]
        assert (copy.value, copy.data_type, copy.number_format, copy.font.b) == (
            *(cell.value, cell.data_type, cell.number_format, cell.font.b),
        )
    table = after["Towers"]
    assert [cell.value for cell in table[3]][5:8] == ["height", "Opened [ISO date]", "height [number]"]
    assert [cell.value for cell in table[18]][2::5][:2] == [towers[13].words["opened"], towers[13].metres]
    own, flagged, filled = (table[place].fill.fgColor.rgb for place in ("C4", "C5", "C18"))
    assert own == before["Towers"]["C4"].fill.fgColor.rgb and len({own, flagged, filled}) == 3

    fill("input=out/table.xlsx", "fields=[opened,height]", "out=again")
    assert list(openpyxl.load_workbook("again/table.xlsx")["Towers"].values) == list(table.values)


def test_no_cell_of_a_new_workbook_is_a_formula(fill, towers):
    risky = ["=cmd()", "+1+1", "@SUM(A1)", "#N/A", "-x"]
    rows = [
        one.row | {"=title": cell, "text": f"{cell} {one.row['text']}"}
        for one, cell in zip(towers, risky, strict=False)
    ]
    write_csv("in.csv", rows)
    fill("input=in.csv", "fields=[=founder]", "out=out", "save_as=xlsx")
    table, review = (openpyxl.load_workbook(f"out/{name}.xlsx").active for name in ("table", "review"))
    assert [cell.value for cell in table["D"]] == ["=title", *risky]
    assert {cell.data_type for own in (table, review) for row in own.rows for cell in row if cell.value} == {
        "s"
    }


def test_corrections_in_the_review_sheet_teach_and_are_never_lost(fill, sheet_of, towers):
    write_csv("in.csv", sheet_of(4, 12))
    keys = "input=in.csv", "out=out"
    fill(*keys, "fields=[founder,opened]")
    review = read_csv("out/review.csv")
    assert {row["[text]"] for row in review} == {one.row["text"] for one in towers[4:12]}
    assert all(row["[sentence]"] and row["[sentence]"] in row["[text]"] for row in review)
    review[0]["founder"], review[1]["[checked]"] = "Nora Quill", "x"
    review[2] |= {"founder": "", "opened": ""}
    write_csv(
        "out/review.csv",
        [{name.upper(): cell for name, cell in row.items()} for row in review],
        delimiter=";",
    )

    for fields in "fields=[founder,opened]", "fields=[founder]", "fields=[founder,opened,height]":
        fill(*keys, fields)
        assert metrics()["examples"] == 7
        kept = read_csv("out/review.csv")[5:]
        assert [(row["founder"], row["opened"]) for row in kept] == [
            (row["founder"], row["opened"]) for row in review[:3]
        ]
    table = {row["text"]: row for row in read_csv("out/table.csv")}
    corrected, _, emptied = (table[row["[text]"]] for row in review[:3])
    assert (corrected["founder"], emptied["founder"]) == ("Nora Quill", "")
    assert corrected["filled by eatm"].startswith("height, beside your own")  # the review was not about it

    write_csv("in.csv", sheet_of(4, 4))
    assert re.search("3 of the reviewed rows are not in the input", fill(*keys, "fields=[founder]"))
    assert read_csv("out/review.csv")[0]["founder"] == "Nora Quill"


def test_an_edited_table_is_not_replaced_and_teaches_by_its_edits_alone(fill, sheet_of):
    write_csv("in.csv", sheet_of(12, 18))
    fill("input=in.csv", FIELDS, "out=out")
    table = read_csv("out/table.csv")
    table[12]["founder"], table[13]["filled by eatm"], table[14]["dogs"] = "", "", "yes"
    table[15]["opened"] = table[15]["opened [ISO date]"]  # as a spreadsheet respells it
    write_csv("out/table.csv", table)
    assert "was edited" in fill("input=in.csv", FIELDS, "out=out")
    assert "its own input" in fill("input=out/table.csv", FIELDS, "out=out")
    assert read_csv("out/table.csv") == table

    fill("input=out/table.csv", FIELDS, "out=again")
    again = read_csv("again/table.csv")
    assert list(again[0]) == list(table[0]) and again[12]["founder"] == ""
    assert [bool(row["filled by eatm"]) for row in again] == [False] * 15 + [True] * 3
    fill("input=in.csv", FIELDS, "out=out", "overwrite=true")
    assert metrics()["examples"] == 12


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ([], "No fields are named"),
        (["fields=[]"], "No fields are named"),
        (["fields=[Text]"], "'text' is the column with the texts"),
        (["fields=[title]"], "names the rows"),
        (["fields=[area,Area]"], "'area' and 'Area' differ only in case"),
        (["fields=[area,area]"], "are the same"),
        (["fields=[SIZE]"], "could be 'size' or 'Size'"),
        (["fields=[filled by eatm]"], "cannot be called"),
        (["fields=[area]", "min_confidence=2"], "min_confidence=2.0 is out of range"),
        (["fields=[area]", "save_as=ods"], "Choose one of: xlsx, csv"),
        (["filler=."], "holds no eatm filler"),
        (["fields=[area]", "out=."], "would replace table.csv, which it did not write"),
    ],
)
def test_bad_input_is_refused_before_any_parsing(fill, monkeypatch, keys, message):
    write_csv("in.csv", [{"title": "Mill", "text": "It is old.", "size": "", "Size": ""}])
    Path("table.csv").write_text("mine")
    monkeypatch.setattr(Parser, "parse", None)
    assert message in fill("input=in.csv", *keys)
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "table.csv"]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("[Größe (m),who built it?]", ["Größe (m)", "who built it?"]),
        ("[2020,true,owner's name]", ["2020", "true", "owner's name"]),
        ('["city, state",b]', ["city, state", "b"]),
        ('["a, b", Height (m)]', ["a, b", "Height (m)"]),
        ("['a, b',c]", ["a, b", "c"]),
        ("[a ${b}]", ["a ${b}"]),
    ],
)
def test_fields_are_taken_as_they_are_typed(fill, monkeypatch, typed, names):
    seen = []
    monkeypatch.setattr("eatm.cli.fill.run", lambda config: seen.extend(config.fields))
    fill("input=in.csv", f"fields={typed}")
    assert seen == names


def test_only_a_change_of_a_value_reviews_a_row_and_a_note_is_kept(fill):
    rows = [
        {"title": f"Pond {at}", "text": f"It opened on {at} May 1950. It freezes at -{at} °C."}
        | {"opened": f"{at} May 1950" * (at < 7), "frost": f"-{at} °C" * (at < 7)}
        for at in range(1, 12)
    ]
    write_csv("in.csv", rows)
    keys = "input=in.csv", "fields=[opened,frost]", "out=out"
    fill(*keys)
    review = [row | {"my note": ""} for row in read_csv("out/review.csv")]
    assert all(row["frost"].startswith("'-") for row in review)
    review[0]["my note"] = "ask Ann"
    review[1]["opened"] = review[1]["opened"].replace(" May 19", "-May-")  # as Excel saves it
    review[2]["frost"] = review[2]["frost"].replace("'-", "about -")
    write_csv("out/review.csv", review)
    for _ in range(2):
        fill(*keys)
        again = {row["[text]"]: row for row in read_csv("out/review.csv")}
        assert metrics()["examples"] == 7 and again[review[2]["[text]"]]["[checked]"] == "x"
        assert again[review[0]["[text]"]]["my note"] == "ask Ann"


def test_a_column_of_the_users_with_a_name_like_ours_is_never_replaced(fill, sheet_of):
    write_csv("in.csv", [row | {"height [number]": "mine"} for row in sheet_of(9, 12)])
    fill("input=in.csv", "fields=[height]", "out=out")
    fill("input=out/table.csv", "fields=[height]", "out=again")
    assert read_csv("again/table.csv") == read_csv("out/table.csv")
    assert {row["height [number]"] for row in read_csv("again/table.csv")} == {"mine"}


def test_a_formula_that_gives_nothing_stays(fill, sheet_of):
    book, rows = openpyxl.Workbook(), sheet_of(9, 12)
    rows[-1]["height"] = '=IF(1,"","")'
    for cells in (rows[0], *(row.values() for row in rows)):
        book.active.append(list(cells))
    book.save("in.xlsx")
    assert re.search(
        "1 of the cells to fill keep their formulas",
        fill("input=in.xlsx", "fields=[founder,height]", "out=out"),
    )
    header, *_, last = openpyxl.load_workbook("out/table.xlsx").active.values
    cells = dict(zip(header, last, strict=True))
    assert cells["height"] == rows[-1]["height"] and cells["filled by eatm"].startswith("founder [")
