"""facts.csv: the user's rows with a column for each slot, fit for a spreadsheet."""

import csv
import json
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from eatm.errors import EatmWarning

# Excel's limits. A cell's length counts UTF-16 units.
_LONGEST_CELL, _MOST_COLUMNS, _MOST_ROWS = 32_767, 16_384, 1_048_576
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_DASH_OR_NUMBER = re.compile(r"-([0-9]+([.,][0-9]+)*([eE][-+]?[0-9]+)?%?)?")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_encode_row = json.JSONEncoder(default=str).encode


def unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a cell of a CSV file from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


class CellTexts:
    """Makes values fit for Excel's cells, and says where that cut them."""

    def __init__(self) -> None:
        self._cut_cells = 0

    def plain(self, value: object, before_formula: str = "") -> str:
        if value is None or value == "":
            return ""
        text = _CONTROLS.sub(" ", value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        if _FORMULA.match(text) and not _DASH_OR_NUMBER.fullmatch(text):
            text = before_formula + text
        if len(text) > _LONGEST_CELL // 2 and len(units := text.encode("utf-16-le")) > 2 * _LONGEST_CELL:
            self._cut_cells += 1
            return units[: 2 * _LONGEST_CELL - 2].decode("utf-16-le", "ignore") + "…"
        return text

    def for_csv(self, value: object) -> str:
        return self.plain(value, "'")

    def warn(self, file: str, rows: int, dropped_columns: bool = False) -> None:
        for beyond, message in (
            (self._cut_cells, f"Excel's {_LONGEST_CELL:,} characters a cell: {self._cut_cells:,} cut short"),
            (dropped_columns, f"Excel's {_MOST_COLUMNS:,} columns: the input's last are left out"),
            (rows >= _MOST_ROWS, f"Excel's {_MOST_ROWS:,} rows: split the input to see them all there"),
        ):
            if beyond:
                warnings.warn(f"{file} meets the limit of {message}.", EatmWarning, stacklevel=3)


class FactTable:
    """Rows wait in `spool`, since the last line of a JSON Lines input may still bring a new column."""

    def __init__(self, slots: Sequence[str], spool: IO[str]) -> None:
        self._slots, self._spool = slots, spool
        self._columns: dict[str, None] = {}
        self._rows = 0
        self._dropped_columns = False

    def add(self, record: Mapping[str, Any], infobox: Mapping[str, Sequence[str]]) -> None:
        for column in record:
            if column not in self._columns:
                if len(self._columns) + len(self._slots) < _MOST_COLUMNS:
                    self._columns[column] = None
                else:
                    self._dropped_columns = True
        self._spool.write(_encode_row([record, infobox]) + "\n")
        self._rows += 1

    def write(self, path: Path, separator: str = ",") -> None:
        self._spool.seek(0)
        texts = CellTexts()
        # Without the byte order mark, Excel reads UTF-8 as its local code page.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            rows = csv.writer(file, delimiter=separator)
            rows.writerow(map(texts.for_csv, [*self._columns, *free_headings(self._slots, self._columns)]))
            places = {slot: place for place, slot in enumerate(self._slots)}
            for record, infobox in map(json.loads, self._spool):
                found = [""] * len(self._slots)  # as most of them stay
                for slot, values in infobox.items():
                    if slot in places:
                        found[places[slot]] = texts.for_csv("; ".join(values))
                rows.writerow([*map(texts.for_csv, map(record.get, self._columns)), *found])
        texts.warn(path.name, self._rows, self._dropped_columns)


def free_headings(slots: Sequence[str], columns: Iterable[str]) -> list[str]:
    """The user's columns keep their names. Spreadsheets and databases do not tell names apart by case."""
    theirs = {column.strip().casefold() for column in columns}
    taken = theirs | {slot.casefold() for slot in slots}
    headings = []
    for slot in slots:
        heading, number = slot, 1
        while heading.casefold() in (theirs if heading == slot else taken):
            heading, number = f"{slot} (found{f' {number}' if number > 1 else ''})", number + 1
        taken.add(heading.casefold())
        headings.append(heading)
    return headings
