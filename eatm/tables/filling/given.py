"""The user's table: which columns to fill, and which of their cells are the user's own."""

import hashlib
import json
import re
import unicodedata
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from eatm.english.normal_forms import possible_dates
from eatm.english.value_grammar import MONTHS
from eatm.errors import EatmError, EatmWarning
from eatm.io.document import Document
from eatm.io.formats.columns import folded_name
from eatm.io.formats.rows import is_blank
from eatm.tables.fact_table import unguarded
from eatm.tables.filling.filled import SEPARATOR

MARK, FLAGS = "filled by eatm", "flagged by eatm"  # columns that the table gains

_BETWEEN_VALUES = re.compile(r"[;\n]")
_NO_VALUE = frozenset({"", "-", "–", "—", "?", "n/a"})
PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?")
_OPENS_DATE = re.compile(rf"[0-9]|{'|'.join(month[:3] for month in MONTHS)}", re.IGNORECASE)
_BESIDE = ", beside your own"
_MARKED = re.compile(rf"'?(?P<names>.*?)(?P<beside>{_BESIDE})? \[(?P<digest>[0-9a-f]{{6}})\]", re.DOTALL)


@dataclass(frozen=True)
class GivenRow:
    """A row with any of the columns filled is an example, and its empty cells mean that the text is silent.

    Attributes:
        cells: the values of each cell that the user filled. "n/a" is a cell with none.
        unasked: the columns of which it is no example, since they were added after its review.
    """

    document: Document
    cells: Mapping[str, Sequence[str]]
    is_example: bool
    unasked: frozenset[str] = frozenset()
    is_reviewed: bool = False


def row_key(document: Document) -> str:
    """By which a row is known again. The letter keeps a spreadsheet from reading it as a number."""
    return "k" + _digest([document.title, document.text], 12)


def require_distinct(fields: Sequence[str]) -> None:
    if not fields:
        raise EatmError("No fields are named. List the columns to fill, as in 'fields=[cuisine,area]'.")
    seen: dict[str, str] = {}
    for name in fields:
        if not any(map(str.isalnum, name)) or ";" in name or name in (MARK, FLAGS):
            raise EatmError(f"A field cannot be called {name!r}. Give it a name with a word, and without ;.")
        if (key := folded_name(name)) in seen:
            problem = "are the same" if seen[key] == name else "differ only in case or spacing"
            raise EatmError(
                f"The fields {seen[key]!r} and {name!r} {problem}. Keep one, or rename the other."
            )
        seen[key] = name


def columns_of(documents: Iterable[Document]) -> list[str]:
    """In the order in which they first appear."""
    return list(dict.fromkeys(name for document in documents for name in document.record))


def column_names(fields: Sequence[str], documents: Sequence[Document]) -> list[str]:
    """Each field as the table spells it, or as it is if the table lacks it."""
    columns = columns_of(documents)
    names = []
    for field in fields:
        found = (
            [field]
            if field in columns
            else [one for one in columns if folded_name(one) == folded_name(field)]
        )
        if len(found) > 1:
            raise EatmError(
                f"The field {field!r} could be {found[0]!r} or {found[1]!r}. Spell it as one of them."
            )
        names.append(found[0] if found else field)
        _require_no_role(names[-1], documents)
        others = [one for one in columns if one not in fields]
        if not found and (alike := get_close_matches(field, others, 1, 0.8)):
            warnings.warn(
                f"{field!r} becomes a new column. Did you mean {alike[0]!r}?", EatmWarning, stacklevel=2
            )
    return names


def _require_no_role(name: str, documents: Sequence[Document]) -> None:
    holders = [one for one in documents if name in one.record and name not in one.fields]
    if any((one.record[name] or "") == one.text for one in holders if one.text):
        raise EatmError(
            f"The field {name!r} is the column with the texts, so it cannot be filled. "
            "Leave it out of fields, or name the right text column with columns.text."
        )
    if holders:
        raise EatmError(
            f"The field {name!r} is the column that names the rows, so it cannot be filled. "
            "Rename it, or name another with columns.title or columns.id."
        )


def given_row(document: Document, names: Sequence[str]) -> GivenRow:
    """What an earlier run filled in is not the user's, unless the user has since edited that row's cells."""
    record, ours = document.record, filled_earlier(document.record, names)
    cells = {
        name: values_in(record[name])
        for name in names
        if name not in ours and not _is_empty(record.get(name))
    }
    return GivenRow(document, cells, bool(cells))


def values_in(cell: Any) -> list[str]:
    if isinstance(cell, list):
        return [value for item in cell for value in values_in(item)]
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = cell if isinstance(cell, str) else "" if cell is None else json.dumps(cell, ensure_ascii=False)
    values = (" ".join(one.split()) for one in _BETWEEN_VALUES.split(unguarded(text)))
    return list(dict.fromkeys(one for one in values if one.lower() not in _NO_VALUE))


def _is_empty(cell: Any) -> bool:
    return is_blank(cell) or cell == []


def mark(record: Mapping[str, Any], filled: Sequence[str], is_example: bool) -> str:
    """The cell that names a row's `filled` columns, with a code by which an edit of them shows."""
    if not filled:
        return ""
    return f"{SEPARATOR.join(filled)}{_BESIDE * is_example} [{fingerprint(record, filled)}]"


def filled_earlier(record: Mapping[str, Any], names: Sequence[str]) -> list[str]:
    """The columns that the row's mark names, or none if the user has changed or added a value."""
    match = _MARKED.fullmatch(str(record.get(MARK) or "").strip())
    if not match:
        return []
    filled = match["names"].split(SEPARATOR)
    has_more = any(name not in filled and not _is_empty(record.get(name)) for name in names)
    is_edited = match["digest"] != fingerprint(record, filled) or (has_more and not match["beside"])
    return [] if is_edited else filled


def fingerprint(record: Mapping[str, Any], names: Sequence[str]) -> str:
    return _digest([[name, *map(_as_respelled, values_in(record.get(name)))] for name in names], 6)


def _as_respelled(value: str) -> object:
    """What is left of a value when a spreadsheet has taken it for a number or a date: 4 May 1950, 5/4/50."""
    if PLAIN_NUMBER.fullmatch(value):
        return float(value.replace(",", ""))
    if _OPENS_DATE.match(value) and (dates := possible_dates(value)):
        year, *rest = dates[0].split("-")
        return year[2:], sorted(rest)
    return value.lower() if value.lower() in ("true", "false") else unicodedata.normalize("NFC", value)


def _digest(content: object, length: int) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:length]
