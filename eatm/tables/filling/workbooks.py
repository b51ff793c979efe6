"""Tables as Excel workbooks, in which filled and flagged cells have colours and no text becomes a formula."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import MergedCell, WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from eatm.errors import EatmWarning
from eatm.io.formats.headers import unique_names
from eatm.io.formats.opening import Layout
from eatm.tables.fact_table import CellTexts
from eatm.tables.filling.completed import Completion

FILLED = PatternFill("solid", fgColor="FFDDEBF7")
FLAGGED = PatternFill("solid", fgColor="FFFCE4B6")
_WIDTH, _WIDTH_OF_PROSE = 22, 70  # in characters
_EXACT_DIGITS = 15  # Excel rounds longer numbers


def fills_of(completion: Completion) -> dict[str, PatternFill]:
    return dict.fromkeys(completion.filled, FILLED) | dict.fromkeys(completion.row.flags, FLAGGED)


def write_workbook(
    path: Path,
    records: Sequence[Mapping[str, Any]],
    fills: Iterable[Mapping[str, PatternFill]],
    prose: Sequence[str] = (),
) -> None:
    """The `records` all have the same keys. The columns of `prose` are wide, and wrap."""
    workbook, texts = openpyxl.Workbook(write_only=True), CellTexts()
    sheet = workbook.create_sheet(path.stem)
    sheet.freeze_panes = "A2"
    for number, name in enumerate(records[0], 1):
        sheet.column_dimensions[get_column_letter(number)].width = (
            _WIDTH_OF_PROSE if name in prose else _WIDTH
        )
    header = [_put(WriteOnlyCell(sheet), name, texts) for name in records[0]]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    wrapped = Alignment(wrap_text=True, vertical="top")
    for record, own in zip(records, fills, strict=True):
        cells = {name: _put(WriteOnlyCell(sheet), value, texts) for name, value in record.items()}
        for name, fill in own.items():
            cells[name].fill = fill
        for cell in cells.values() if prose else ():
            cell.alignment = wrapped
        sheet.append(list(cells.values()))
    workbook.save(path)
    texts.warn(path.name, len(records))


def complete_workbook(
    source: Path, layout: Layout, completed: Sequence[Completion], added: Sequence[str], path: Path
) -> None:
    """A copy of the user's own workbook, with its other sheets, formats and formulas."""
    with warnings.catch_warnings(action="ignore"):  # about the parts that openpyxl does not know
        workbook = openpyxl.load_workbook(source, rich_text=True)
    sheet, texts = workbook[layout.sheet], CellTexts()
    header_row, names = layout.header
    columns = {name: number for number, name in enumerate(unique_names(names), 1) if name}
    rows = [header_row, *(int(one.row.document.place.removeprefix("row ")) for one in completed)]
    last = max(cell.column for number in rows for cell in sheet[number] if cell.value is not None)
    model = sheet.cell(rows[0], max(columns.values()))
    for number, name in enumerate((name for name in added if name not in columns), last + 1):
        columns[name] = number
        _put(_unmerged(sheet, rows[0], number), name, texts)._style = model._style
        sheet.column_dimensions[get_column_letter(number)].width = _WIDTH
    formulas = 0
    for number, completion in zip(rows[1:], completed, strict=True):
        # A formula is the user's, even where it gives nothing.
        kept = [name for name in completion.cells if sheet.cell(number, columns[name]).data_type == "f"]
        formulas += len(set(kept) & set(completion.filled))
        completion = completion.without(kept)
        fills = fills_of(completion)
        for name in {*completion.cells, *completion.row.given}:
            cell = sheet.cell(number, columns[name])
            if name in completion.cells and cell.value != completion.cells[name]:
                cell = _put(_unmerged(sheet, number, columns[name]), completion.cells[name], texts)
            if name in fills or cell.fill in (FILLED, FLAGGED):
                cell.fill = fills.get(name, PatternFill())
    workbook.save(path)
    texts.warn(path.name, len(completed))
    if formulas:
        message = f"{formulas:,} of the cells to fill keep their formulas. facts.jsonl has their values."
        warnings.warn(message, EatmWarning, stacklevel=2)


def _unmerged(sheet: Any, row: int, column: int) -> Any:
    """Only the first of some merged cells can hold a value."""
    if isinstance(cell := sheet.cell(row, column), MergedCell):
        sheet.unmerge_cells(next(str(one) for one in sheet.merged_cells.ranges if cell.coordinate in one))
    return sheet.cell(row, column)


def _put(cell: Any, value: Any, texts: CellTexts) -> Any:
    if value is None or (isinstance(value, int | float) and abs(value) < 10**_EXACT_DIGITS):
        cell.value = value
    elif text := texts.plain(value):
        cell.value = text
        cell.data_type = "s"  # openpyxl would take "=..." for a formula, and "#N/A" for an error
        if text[0] in "=+-@":
            cell.quotePrefix = True  # so that it stays text when it is edited
    return cell
