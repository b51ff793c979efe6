"""The review sheet: the rows that would teach most, and the user's corrections of them."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from eatm.errors import EatmError, EatmWarning
from eatm.io.document import Document
from eatm.io.formats.columns import folded_name
from eatm.io.formats.rows import is_blank
from eatm.io.reading import read_documents
from eatm.settings import ColumnSettings
from eatm.tables.filling.filled import SEPARATOR, FilledRow, FilledTable
from eatm.tables.filling.given import GivenRow, fingerprint, row_key, values_in

REVIEW_FILES = ("review.xlsx", "review.csv")
# In brackets, so that they are none of the user's columns.
CHECKED, ROW, SENTENCE, TEXT, CODE = "[checked]", "[row]", "[sentence]", "[text]", "[code]"
_OWN = (CHECKED, ROW, SENTENCE, TEXT, CODE)
_ROWS_ASKED = 20
_NOT_ASKED = "(not reviewed)"  # in a row that was checked before this column was added


def reviewed_records(folder: Path) -> list[dict[str, Any]]:
    """The rows of the folder's review sheet that the user has corrected, or has marked as checked."""
    paths = [folder / name for name in REVIEW_FILES if (folder / name).exists()]
    records = [dict(document.record) for path in paths for document in _read(path)]
    return [record | {CHECKED: record.get(CHECKED) or "x"} for record in records if _is_reviewed(record)]


def _read(path: Path) -> list[Document]:
    with warnings.catch_warnings(action="ignore", category=EatmWarning):
        try:
            documents = list(read_documents(path, ColumnSettings(text=CODE, title=ROW, id=ROW)))
        except EatmError as error:
            if "holds no documents" in str(error):
                return []
            cause = str(error).partition("\n")[0]
            raise EatmError(
                f"Cannot take the corrections from {path}: {cause} Restore it, or delete it."
            ) from None
    for document in documents:
        if not document.text.startswith("k"):
            raise EatmError(
                f"{document.where} has no {CODE}, so it belongs to no row. "
                "Remove it, and fill in that row of your own table."
            )
    return documents


def _is_reviewed(record: dict[str, Any]) -> bool:
    return not is_blank(record.get(CHECKED)) or record[CODE].partition("-")[2].strip() != _proposal(record)


def _proposal(record: dict[str, Any]) -> str:
    """A code for the row's values, by which a correction shows."""
    return fingerprint(
        record, sorted(name for name in record if name not in _OWN and values_in(record[name]))
    )


def _key(record: dict[str, Any]) -> str:
    return record[CODE].partition("-")[0]


def with_corrections(
    rows: Sequence[GivenRow], names: Sequence[str], records: Sequence[dict[str, Any]]
) -> list[GivenRow]:
    """A reviewed row is an example, unless the user's table has its own cells for it."""
    reviewed = {
        _key(record): {folded_name(name): cell for name, cell in record.items()} for record in records
    }
    corrected = []
    for row in rows:
        if (
            record := None if row.is_example or not reviewed else reviewed.get(row_key(row.document))
        ) is not None:
            asked = {
                name: cell
                for name in names
                if (cell := record.get(folded_name(name), _NOT_ASKED)) != _NOT_ASKED
            }
            cells = {name: values for name, cell in asked.items() if (values := values_in(cell))}
            row = replace(
                row,
                cells=cells,
                is_example=bool(asked),
                unasked=frozenset(names) - asked.keys(),
                is_reviewed=True,
            )
        corrected.append(row)
    if strays := len(reviewed.keys() - {row_key(row.document) for row in rows}):
        warnings.warn(
            f"{strays} of the reviewed rows are not in the input, or have another text now. "
            "They stay in the review sheet.",
            EatmWarning,
            stacklevel=2,
        )
    return corrected


def review_records(table: FilledTable, reviewed: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """The rows to ask about, and below them those that were reviewed before, so that none is lost."""
    names = [column.name for column in table.columns]
    spellings = {folded_name(name): name for name in names}
    earlier = [
        {spellings.get(folded_name(name), name): cell for name, cell in one.items()} for one in reviewed
    ]
    columns = dict.fromkeys(
        [CHECKED, ROW, *names, SENTENCE, TEXT, *(name for one in earlier for name in one), CODE]
    )
    asked = [columns | _question(row) for row in _most_telling(table)]
    return asked + [columns | dict.fromkeys(names, _NOT_ASKED) | record for record in earlier]


def _most_telling(table: FilledTable) -> Iterator[FilledRow]:
    """The most doubtful, but no entity or text twice while there are others."""
    ranked = sorted(
        (row for row in table.rows if not row.is_example and row.document.text.strip()),
        key=lambda row: -row.doubt,
    )
    distinct = list({row_key(row.document): row for row in reversed(ranked[: 50 * _ROWS_ASKED])}.values())
    distinct.sort(key=lambda row: -row.doubt)
    turns: dict[object, int] = {}
    rounds = []
    for row in distinct:
        entity = row.document.title or row.document.text
        turns[entity] = turns.get(entity, -1) + 1
        rounds.append(turns[entity])
    for at in sorted(range(len(distinct)), key=rounds.__getitem__)[:_ROWS_ASKED]:
        yield distinct[at]


def _question(row: FilledRow) -> dict[str, Any]:
    document = row.document
    cells = {name: SEPARATOR.join(values) for name, values in row.cells.items()}
    return cells | {
        ROW: f"{document.title} ({document.place})" if document.title else document.place,
        SENTENCE: row.question,
        TEXT: document.text,
        CODE: f"{row_key(document)}-{_proposal(cells)}",
    }
