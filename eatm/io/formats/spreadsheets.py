"""Excel workbooks."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from eatm.errors import EatmError, EatmWarning
from eatm.io import limits
from eatm.io.formats.columns import listed
from eatm.io.formats.headers import HEADER_SEARCH_ROWS, Cells, Header, find_header, missing_header, table_rows
from eatm.io.formats.opening import Input
from eatm.io.formats.rows import Row
from eatm.settings import ColumnSettings


class Layout(NamedTuple):
    """Where a workbook's table stands. `rows` has the number of each that is a document."""

    sheet: str
    header: Header
    rows: list[int]


def layout_of(path: Path, columns: ColumnSettings) -> Layout:
    """For a workbook that has been read before."""
    with (
        path.open("rb") as file,
        closing(_load(str(path), file)) as workbook,
        warnings.catch_warnings(action="ignore"),
    ):
        sheet, header = _best_sheet(str(path), workbook, columns)
        return Layout(sheet.title, header, [int(row.where) for row in _rows(sheet, header, "")])


def read_workbook(source: Input, columns: ColumnSettings) -> Iterator[Row]:
    with source.seekable() as file:
        try:
            with closing(_load(source.name, file)) as workbook:
                yield from _rows(*_best_sheet(source.name, workbook, columns), f"{source.name}, row ")
        except (EatmError, Warning):
            raise
        except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
            raise EatmError(
                f"{source.name} is damaged, locked or no xlsx workbook ({error}). Save it again as xlsx."
            ) from None


def _load(name: str, file: IO[bytes]) -> Any:
    import openpyxl

    with zipfile.ZipFile(file) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    limits.require_modest_expansion(name, file.seek(0, 2), unpacked)
    with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
        return openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)


def _best_sheet(name: str, workbook: Any, columns: ColumnSettings) -> tuple[Any, Header]:
    sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    openings = [list(islice(_cells(sheet), HEADER_SEARCH_ROWS)) for sheet in sheets]
    headers = [find_header(opening, columns) for opening in openings]
    tables = [(sheet, header) for sheet, header in zip(sheets, headers, strict=True) if header]
    if not tables:
        raise missing_header(name, (cells for opening in openings for cells in opening), columns)
    sheet, header = max(tables, key=lambda table: table[1].strength[0])
    if others := listed([other.title for other, _ in tables if other is not sheet]):
        warnings.warn(
            f"Only sheet {sheet.title!r} of {name} is read, not {others}. Save those as files of their own.",
            EatmWarning,
            stacklevel=1,
        )
    return sheet, header


def _rows(sheet: Any, header: Header, place: str) -> Iterator[Row]:
    rows = ((f"{place}{number}", cells) for number, cells in enumerate(_cells(sheet), 1))
    yield from table_rows(header, islice(rows, header.row + 1, None), surplus_is_broken=False)


def _cells(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the table short
    for cells in sheet.iter_rows(values_only=True):
        yield [_unix_lines(cell) if isinstance(cell, str) else cell for cell in cells]


def _unix_lines(cell: str) -> str:
    return cell.replace("_x000D_", "\r").replace("\r\n", "\n").replace("\r", "\n")
