"""CSV and TSV, with whichever separator the header uses."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from eatm.errors import EatmError
from eatm.io import limits
from eatm.io.formats.headers import HEADER_SEARCH_ROWS, Header, find_header, missing_header, table_rows
from eatm.io.formats.opening import Input
from eatm.io.formats.rows import Row
from eatm.settings import ColumnSettings

# A table of one column has no separator, and its commas are text.
_NO_SEPARATOR = "\x1f"
_SEPARATORS = (_NO_SEPARATOR, ",", ";", "\t", "|")
_WORDS_PER_NAME = 3


def read_delimited(source: Input, columns: ColumnSettings) -> Iterator[Row]:
    if not source.opening.strip():
        return
    layout = _find_layout(source, columns)
    if layout is None:
        openings = (cells for separator in _SEPARATORS for cells in _opening_rows(source, separator))
        raise missing_header(source.name, openings, columns)
    separator, header = layout
    rows = islice(_split(source.name, source.lines(), separator), header.row + 1, None)
    yield from table_rows(header, rows, surplus_is_broken=True)


def separator_of(path: Path, columns: ColumnSettings) -> str:
    """For a file that has been read before."""
    with path.open("rb") as stream:
        layout = _find_layout(Input(str(path), stream), columns)
    return layout[0] if layout and layout[0] != _NO_SEPARATOR else ","


def is_delimited(source: Input, columns: ColumnSettings) -> bool:
    """Tell a table from prose, which may well open with "Abstract" or list "images, text, sound"."""
    layout = _find_layout(source, columns)
    if layout is None:
        return False
    separator, header = layout
    roles, width = header.strength
    if width == 1:
        return header.row == 0 and header.names == [columns.text or "text"]
    widths = [len(cells) for cells in _opening_rows(source, separator)[header.row :] if cells]
    is_regular = len(widths) > 1 and set(widths) == {len(header.names)}
    return roles > 1 or (is_regular and all(len(name.split()) <= _WORDS_PER_NAME for name in header.names))


def _find_layout(source: Input, columns: ColumnSettings) -> tuple[str, Header] | None:
    """The separator under which the best header appears. Counting characters would be misled by prose."""
    headers = {separator: find_header(_opening_rows(source, separator), columns) for separator in _SEPARATORS}
    layouts = [(separator, header) for separator, header in headers.items() if header]
    return max(layouts, key=lambda layout: (layout[1].strength, -layout[1].row), default=None)


def _opening_rows(source: Input, separator: str) -> list[list[str]]:
    rows = []
    with suppress(EatmError):
        for _, cells in islice(
            _split(source.name, io.StringIO(source.opening), separator), HEADER_SEARCH_ROWS
        ):
            rows.append(cells)
    return rows


def _split(name: str, lines: Iterable[str], separator: str) -> Iterator[tuple[str, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_CHARACTERS))
    latest = ""
    reader = csv.reader(
        (latest := line for line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    while True:
        number = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            if reader.line_num > number or separator not in ("\t", _NO_SEPARATOR):
                raise EatmError(
                    f"{name}, line {number} has a quoted cell that does not end properly. "
                    'Close it, and write each " within it as "".'
                ) from None
            # Such files are often written with no quoting at all, and a text may open with a quotation.
            cells = latest.removesuffix("\n").split(separator)
        yield f"{name}, line {number}", cells
