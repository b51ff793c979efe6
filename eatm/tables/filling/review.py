"""The review sheet: the rows that would teach most, and the user's corrections of them."""

import warnings
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from eatm.errors import EatmError, EatmWarning
from eatm.io.formats.columns import folded_name
from eatm.io.formats.rows import is_blank, plain_value
from eatm.io.ownership import REVIEW_FILES
from eatm.io.reading import file_rows
from eatm.settings import ColumnSettings
from eatm.tables.filling.filled import SEPARATOR, FilledRow, FilledTable
from eatm.tables.filling.given import GivenRow, fingerprint, row_key, values_in

Record = dict[str, Any]

# In brackets, so that they are none of the user's columns.
CHECKED, ROW, SENTENCE, TEXT, CODE = _OWN = "[checked]", "[row]", "[sentence]", "[text]", "[code]"
_ROWS_ASKED = 20
_NOT_ASKED = "(not reviewed)"  # in a row that was checked before this column was added


class Review(NamedTuple):
    """By their keys, the rows that were corrected or checked, and the others that have a note."""

    checked: Mapping[str, Record] = {}
    noted: Mapping[str, Record] = {}


def read_review(folder: Path, fields: Collection[str] | None) -> Review:
    """`fields` are those that the folder's sheet asked about, if that is known. Other columns are notes."""
    checked, noted = {}, {}
    for record in (one for name in REVIEW_FILES if (folder / name).exists() for one in _read(folder / name)):
        record = _respelled(record, list(fields or ()))
        key, _, proposal = record[CODE].strip().partition("-")
        cells = {name: cell for name, cell in record.items() if name not in _OWN and not is_blank(cell)}
        asked = {name: cell for name, cell in cells.items() if fields is None or name in fields}
        if not is_blank(record.get(CHECKED)) or proposal != _code(asked):
            checked[key] = record | {CHECKED: record.get(CHECKED) or "x"}
        elif len(asked) < len(cells):
            noted[key] = {name: cell for name, cell in record.items() if name not in asked}
    return Review(checked, noted)


def _read(path: Path) -> list[Record]:
    try:
        rows = [
            (row.where, _respelled(plain_value(*row), _OWN))
            for row in file_rows(path, ColumnSettings(text=CODE))
        ]
    except EatmError as error:
        cause = str(error).partition("\n")[0]
        raise EatmError(
            f"Cannot take the corrections from {path}: {cause} Restore it, or delete it."
        ) from None
    for where, record in rows:
        if not str(record[CODE]).startswith("k"):
            raise EatmError(
                f"{where} has no {CODE}, so it belongs to no row. "
                "Remove it, and fill in that row of your own table."
            )
    return [record for _, record in rows]


def _code(cells: Record) -> str:
    """For the values that were proposed, so that a correction shows."""
    return fingerprint(cells, sorted(name for name in cells if values_in(cells[name])))


def with_corrections(rows: Sequence[GivenRow], names: Sequence[str], review: Review) -> Sequence[GivenRow]:
    """A reviewed row is an example, unless the user's table has its own cells for it."""
    if not review.checked:
        return rows
    keys = [row_key(row.document) for row in rows]
    if strays := len(review.checked.keys() - set(keys)):
        warnings.warn(
            f"{strays} of the reviewed rows are not in the input, or have another text now. "
            "They stay in the review sheet.",
            EatmWarning,
            stacklevel=2,
        )
    return [
        _corrected(row, names, review.checked[key]) if key in review.checked and not row.is_example else row
        for row, key in zip(rows, keys, strict=True)
    ]


def _corrected(row: GivenRow, names: Sequence[str], record: Record) -> GivenRow:
    record = _respelled(record, names)
    unasked = frozenset(name for name in names if record.get(name, _NOT_ASKED) == _NOT_ASKED)
    cells = {name: values for name in names if name not in unasked and (values := values_in(record[name]))}
    return replace(row, cells=cells, is_example=len(unasked) < len(names), unasked=unasked, is_reviewed=True)


def _respelled(record: Record, names: Sequence[str]) -> Record:
    spellings = {folded_name(name): name for name in names}
    return {spellings.get(folded_name(name), name): cell for name, cell in record.items()}


def review_records(table: FilledTable, review: Review) -> list[Record]:
    """The rows to ask about, and below them all that the user has worked on, so that nothing is lost."""
    names = [column.name for column in table.columns]
    rows = {
        row_key(row.document): row for row in table.rows if not row.is_example and row.document.text.strip()
    }
    fresh = {key: row for key, row in rows.items() if key not in review.checked and key not in review.noted}
    records = [_question(key, fresh[key]) for key in _most_telling(fresh)]
    for key, notes in review.noted.items():
        records.append(notes | (_question(key, rows[key]) if key in rows else {CODE: f"{key}-{_code({})}"}))
    records += (dict.fromkeys(names, _NOT_ASKED) | _respelled(one, names) for one in review.checked.values())
    others = (name for record in records for name in record if name != CODE)
    empty = dict.fromkeys([CHECKED, ROW, *names, SENTENCE, TEXT, *others, CODE])
    return [empty | record for record in records]


def _most_telling(rows: Mapping[str, FilledRow]) -> list[str]:
    """The most doubtful, but no entity twice while there are others."""
    turns, seen = {}, Counter[str]()
    for key in sorted(rows, key=lambda key: -rows[key].doubt):
        entity = rows[key].document.title or key
        turns[key] = seen[entity]
        seen[entity] += 1
    return sorted(turns, key=turns.__getitem__)[:_ROWS_ASKED]


def _question(key: str, row: FilledRow) -> Record:
    document = row.document
    cells = {name: SEPARATOR.join(values) for name, values in row.cells.items()}
    return cells | {
        ROW: f"{document.title} ({document.place})" if document.title else document.place,
        SENTENCE: row.question,
        TEXT: document.text,
        CODE: f"{key}-{_code(cells)}",
    }
