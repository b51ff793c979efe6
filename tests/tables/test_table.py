import csv
import io

import pytest

from eatm.errors import EatmWarning
from eatm.tables.fact_table import FactTable


@pytest.fixture
def written(tmp_path):
    def written(slots, *rows):
        table = FactTable(slots, io.StringIO())
        for record, infobox in rows:
            table.add(record, infobox)
        table.write(tmp_path / "facts.csv")
        content = (tmp_path / "facts.csv").read_bytes()
        assert content.startswith(b"\xef\xbb\xbf")
        return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))

    return written


def test_the_users_columns_come_first_even_those_that_appear_late(written):
    assert written(
        ["dish", "owner"],
        ({"text": 'Café, "é"\nnext', "stars": 4.5}, {"dish": ["soup", "pie"]}),
        ({"text": None}, {}),
        ({"tags": ["é"], "text": "a\0b", "stars": 0}, {"owner": ["Bo"]}),
    ) == [
        ["text", "stars", "tags", "dish", "owner"],
        ['Café, "é"\nnext', "4.5", "", "soup; pie", ""],
        ["", "", "", "", ""],
        ["a b", "0", '["é"]', "", "Bo"],
    ]


def test_a_slot_gives_way_to_the_users_column(written):
    record = {"Type": "mine", "type (found)": "earlier"}
    assert written(["type", "dish"], (record, {"type": ["diner"]})) == [
        ["Type", "type (found)", "type (found 2)", "dish"],
        ["mine", "earlier", "diner", ""],
    ]


@pytest.mark.parametrize(
    "text", ["=1+1", "+1 555", "-2+3", "@SUM(A1)", " =1", "\t1", "\r1", "\n=1", "＝1", "-A1"]
)
def test_no_cell_becomes_a_formula(written, text):
    header, row = written([f"{text}s"], ({text: text}, {f"{text}s": [text]}))
    assert (header, row) == ([f"'{text}", f"'{text}s"], [f"'{text}"] * 2)


def test_negative_numbers_stay_numbers(written):
    assert written([], ({"a": -3, "b": "-71.05", "c": "-1,5", "d": -1e-9}, {}))[1] == [
        "-3",
        "-71.05",
        "-1,5",
        "-1e-09",
    ]


def test_cells_are_cut_to_excels_limit(written):
    with pytest.warns(EatmWarning, match="2 cut short"):
        row = written([], ({"a": "x" * 32_767, "b": "=" * 32_767, "c": "x" + "😀" * 20_000}, {}))[1]
    assert [len(cell.encode("utf-16-le")) // 2 for cell in row] == [32_767, 32_767, 32_766]
    assert [cell[-1] for cell in row] == ["x", "…", "…"]


def test_columns_are_bounded_and_the_slots_stay(written):
    with pytest.warns(EatmWarning, match="columns"):
        header = written(["dish"], ({f"c{number}": 1 for number in range(17_000)}, {}))[0]
    assert (len(header), header[-1]) == (16_384, "dish")
