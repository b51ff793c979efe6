"""The user's rows with their new cells, and with dates and quantities in normal form."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from eatm.english.normal_forms import amount_of, iso_date
from eatm.english.value_grammar import VALUE
from eatm.tables.fact_table import free_headings
from eatm.tables.filling.filled import SEPARATOR, FilledRow, FilledTable, FilledValue
from eatm.tables.filling.given import FLAGS, MARK, PLAIN_NUMBER, columns_of, filled_earlier, mark

_DATE, _NUMBER, _UNIT = "ISO date", "number", "unit"


class Completion(NamedTuple):
    """`cells` are ours to write into a row. Of them, those of `filled` come from its text."""

    row: FilledRow
    cells: Mapping[str, Any]
    filled: list[str]

    @property
    def record(self) -> dict[str, Any]:
        return {**self.row.document.record, **self.cells}

    def without(self, columns: Sequence[str]) -> "Completion":
        filled = [name for name in self.filled if name not in columns]
        cells = {name: cell for name, cell in self.cells.items() if name not in columns}
        if filled != self.filled:
            cells[MARK] = mark(cells, filled, self.row.is_example) or None
        return Completion(self.row, cells, filled)


def completions(table: FilledTable) -> list[Completion]:
    """The columns that are added: new fields, normal forms of dates and quantities, the mark, the flags."""
    names, present = [column.name for column in table.columns], _columns(table)
    forms = [(name, form) for name in names for form in _forms(table, name)]
    headings = [f"{name} [{form}]" for name, form in forms]
    # An earlier run's are written again. It left a column alone if it added another in its place.
    earlier = {one for one in headings if f"{one} (found)" not in present} | {
        f"{one} (found)" for one in headings
    }
    headings = free_headings(headings, [one for one in present if MARK not in present or one not in earlier])
    numeric = [name for name in names if _holds_numbers(table, name)]
    completed = []
    for row in table.rows:
        record, values, filled = row.document.record, row.cells, row.filled
        cells: dict[str, Any] = {
            name: SEPARATOR.join(values.get(name, ())) or None for name in names if name not in row.given
        }
        cells |= {name: SEPARATOR.join(row.given[name]) for name in row.given if row.is_reviewed}
        cells |= {name: _as_number(cells[name]) for name in numeric if name in cells}
        cells |= {
            heading: None if name in row.flags else _in_form(values.get(name, []), form)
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
    return columns_of(row.document for row in table.rows)


def _holds_numbers(table: FilledTable, name: str) -> bool:
    """The user's own cells are numbers, and not texts."""
    cells = (row.document.record[name] for row in table.rows if row.given.get(name) and not row.is_reviewed)
    kinds = set(map(type, cells))
    return bool(kinds) and kinds <= {int, float}


def _as_number(cell: str | None) -> Any:
    amount = amount_of(cell) if cell and PLAIN_NUMBER.fullmatch(cell) else None
    return amount.number if amount else cell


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


def with_normal_forms(rows: Sequence[FilledRow]) -> list[FilledRow]:
    """Whether "1982" is a year or a count follows from the other values of its column."""
    leaning: Counter[str] = Counter()
    for row in rows:
        for one in (*row.facts, *row.traced):
            leaning[one.slot] += bool(amount_of(one.value)) - bool(iso_date(one.value))

    def completed(fact: FilledValue) -> FilledValue:
        date, amount = iso_date(fact.value), amount_of(fact.value)
        match = VALUE.fullmatch(fact.value)
        if not (date or amount or match):
            return fact
        qualifier = match["qualifier"] if match else None
        if amount and (not date or leaning[fact.slot] > 0):
            return replace(fact, number=amount.number, unit=amount.unit, qualifier=qualifier)
        return replace(fact, date=date, qualifier=qualifier)

    return [
        replace(row, facts=list(map(completed, row.facts)), traced=list(map(completed, row.traced)))
        for row in rows
    ]
