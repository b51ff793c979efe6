"""Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import IO, Any

from eatm.errors import EatmError, EatmWarning, listed
from eatm.io import limits
from eatm.io.formats import headers
from eatm.io.formats.columns import choose_sheet, folded_name
from eatm.io.formats.opening import Input
from eatm.io.formats.rows import Row
from eatm.settings import InputSettings

_LINE_END = re.compile(r"(\r|_x000D_)\n?")


def read_workbook(source: Input, settings: InputSettings) -> Iterator[Row]:
    with source.seekable() as file:
        try:
            with closing(_load(source.name, file)) as workbook:
                sheet, header = _table_of(source.name, workbook, settings)
                source.layout.sheet, source.layout.header = sheet, (header.row + 1, header.names)
                rows = islice(enumerate(_cells(workbook[sheet]), 1), header.row + 1, None)
                yield from headers.table_rows(header, ((f"{source.name}, row {at}", row) for at, row in rows))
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


def _table_of(name: str, workbook: Any, settings: InputSettings) -> tuple[str, headers.Header]:
    """The sheet that best names the columns, unless another kind of table has longer texts."""
    titles = [one.title for one in workbook.worksheets if settings.sheet or one.sheet_state == "visible"]
    titles = [choose_sheet(name, settings.sheet, titles)] if settings.sheet else titles
    openings = {title: list(islice(_cells(workbook[title]), headers.TOP_ROWS)) for title in titles}
    found = {at: one for at, rows in openings.items() if (one := headers.find_header(rows, settings.columns))}
    if not found:
        raise headers.missing_header(name, chain(*openings.values()), settings.columns)
    sheet = max(found, key=lambda one: ("text" in map(folded_name, found[one].names), found[one].roles))
    lengths = {title: headers.mean_lengths(rows[1:]) for title, rows in openings.items()}
    own = max(lengths[sheet], default=0)
    # One that names fewer roles than a sheet with `text` describes that sheet, as a codebook does.
    least = found[sheet].roles * ("text" in map(folded_name, found[sheet].names))
    unlike = [title for title, one in found.items() if one.names != found[sheet].names and one.roles >= least]
    if own < headers.LONGEST_PLAUSIBLE_NAME and settings.columns.required == "text":  # as a list of terms is
        unlike += [title for title in titles if title not in found and len(lengths[title]) > 1]
    if rivals := [title for title in unlike if max(lengths[title], default=0) > own]:
        raise EatmError(f"{name} has several tables: {listed([sheet, *rivals])}. Choose one with sheet=NAME.")
    if others := listed([title for title in found if title != sheet]):
        message = f"Only sheet {sheet!r} of {name} is read, not {others}. sheet=NAME reads another."
        warnings.warn(message, EatmWarning, stacklevel=1)
    return sheet, found[sheet]


def _cells(sheet: Any) -> Iterator[headers.Cells]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the table short
    for cells in sheet.iter_rows(values_only=True):
        yield [_LINE_END.sub("\n", cell) if isinstance(cell, str) else cell for cell in cells]
