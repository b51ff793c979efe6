"""The user's rows with their new cells, as plain records."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from eatm.english.normal_forms import amount_of, iso_date
from eatm.tables.fact_table import free_headings
from eatm.tables.filling.filled import SEPARATOR, FilledRow, FilledTable
from eatm.tables.filling.given import FLAGS, MARK, filled_earlier, mark

_DATE, _NUMBER, _UNIT = "ISO date", "number", "unit"


class Completion(NamedTuple):
    """`cells` are ours to write into a row. Of them, those of `filled` come from its text."""

    row: FilledRow
    cells: Mapping[str, Any]
    filled: list[str]

    @property
    def record(self) -> dict[str, Any]:
        return {**self.row.document.record, **self.cells}


def completions(table: FilledTable) -> list[Completion]:
    """The columns that are added: new fields, normal forms of dates and quantities, the mark, the flags."""
    names, present = [column.name for column in table.columns], _columns(table)
    forms = [(name, form) for name in names for form in _forms(table, name)]
    headings = [f"{name} ({form})" for name, form in forms]
    if MARK not in present:  # or else such columns are those of an earlier run
        headings = free_headings(headings, [*present, *names])
    completed = []
    for row in table.rows:
        record, values = row.document.record, row.cells
        filled = list(dict.fromkeys(fact.slot for fact in row.facts))
        cells: dict[str, Any] = {
            name: SEPARATOR.join(values.get(name, ())) or None for name in names if name not in row.given
        }
        cells |= {name: SEPARATOR.join(row.given[name]) for name in row.given if row.is_reviewed}
        cells |= {
            heading: _in_form(values.get(name, []), form)
            for heading, (name, form) in zip(headings, forms, strict=True)
        }
        kept = [name for name in filled_earlier(record, names) if name not in names]
        cells[MARK] = mark({**record, **cells}, [*kept, *filled], row.is_example) or None
        cells[FLAGS] = " ".join(f"{name}: {flag}" for name, flag in row.flags.items()) or None
        completed.append(Completion(row, cells, filled))
    return completed


def completed_records(table: FilledTable, completed: Sequence[Completion]) -> list[dict[str, Any]]:
    """Each with every column, in the table's order."""
    names = [column.name for column in table.columns]
    empty = dict.fromkeys([*_columns(table), *names, *(completed[0].cells if completed else ())])
    return [empty | one.record for one in completed]


def _columns(table: FilledTable) -> list[str]:
    return list(dict.fromkeys(name for row in table.rows for name in row.document.record))


def _forms(table: FilledTable, name: str) -> Iterator[str]:
    """Those that at least half of the column's values have."""
    values = [one for row in table.rows for one in (*row.facts, *row.traced) if one.slot == name]
    if 2 * sum(one.date is not None for one in values) >= max(len(values), 1):
        yield _DATE
    elif 2 * sum(one.number is not None for one in values) >= max(len(values), 1):
        yield _NUMBER
        if any(one.unit for one in values):
            yield _UNIT


def _in_form(values: list[str], form: str) -> Any:
    if form == _DATE:
        parts: list[Any] = list(map(iso_date, values))
    else:
        parts = [
            amount and (amount.number if form == _NUMBER else amount.unit)
            for amount in map(amount_of, values)
        ]
    if all(part is None for part in parts):
        return None
    return (
        parts[0] if len(parts) == 1 else SEPARATOR.join("?" if part is None else str(part) for part in parts)
    )
