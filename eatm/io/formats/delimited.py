"""CSV and TSV, with whichever separator the header uses."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from eatm.errors import EatmError
from eatm.io import limits
from eatm.io.formats.columns import folded_name
from eatm.io.formats.headers import TOP_ROWS, Header, find_header, is_prose, missing_header, table_rows
from eatm.io.formats.opening import Input
from eatm.io.formats.rows import Row
from eatm.settings import ColumnSettings, InputSettings

# A table of one column has no separator, and its commas are text.
_NO_SEPARATOR = "\x1f"
_SEPARATORS = (_NO_SEPARATOR, ",", ";", "\t", "|")
_ONLY_ROWS = re.compile(r"[^\t\n]{1,60}(?:\t[^\t\n]{1,60})+(?:\n[^\t\n]++\t.*+){3,}+\n*")


def read_delimited(source: Input, settings: InputSettings) -> Iterator[Row]:
    if not source.opening.strip():
        return
    separator, opening, header = _find_table(source, settings.columns)
    if header is None:
        raise missing_header(source.name, opening, settings.columns)
    source.layout.separator = separator.replace(_NO_SEPARATOR, ",")
    yield from table_rows(header, _whole_rows(source, separator, opening, header, settings.format == "csv"))


def _whole_rows(
    source: Input, separator: str, opening: list[list[str]], header: Header, believes_quotes: bool
) -> Iterator[tuple[str, list[str]]]:
    # A spreadsheet gives every row the unnamed last columns of its header. A typed comma cuts a text instead.
    below, padded = list(filter(None, opening[header.row :])), len(header.names)
    spare = (f"{separator} {cell}" for cells in below for cell in cells[header.width :] if cell)
    if any(len(cells) != padded for cells in below) or any(cut in source.opening for cut in spare):
        padded = header.width
    for where, cells, lines in islice(_split(source.name, source.lines(), separator), header.row + 1, None):
        if len(cells) != padded and any(map(str.strip, cells[header.width :])):
            raise EatmError(
                f"{where} has {len(cells)} cells, but the header names {header.width}. "
                "Put double quotes around a text that contains the separator, or name its column."
            )
        if not believes_quotes and _are_rows(lines, separator, header.width, source.layout.format):
            raise EatmError(
                f"{where} opens a quote that takes in the next lines, which look like rows. "
                "Close or remove it. If they are one cell, add format=csv."
            )
        yield where, cells


def _are_rows(lines: list[str], separator: str, width: int, format: str) -> bool:
    """In prose a space, a quote or thousands follow a comma, and two lines are too few to tell by."""
    if width == 1 or len(lines := list(filter(str.strip, lines))) < (2 if format == "tsv" else 3):
        return False
    edge = "\t" if separator == "\t" else rf'[{separator}](?![\s"”’]|\d{{3}})'
    return min(lines[0].count(separator), *(len(re.findall(edge, line)) for line in lines[1:])) >= width - 1


def holds_table(source: Input, columns: ColumnSettings, is_named_text: bool) -> str | None:
    """The table's format, or None for prose, which may open with "Abstract" or list "images, text, sound"."""
    separator, opening, header = _find_table(source, columns)
    if header is None:
        return "tsv" if _ONLY_ROWS.fullmatch(source.opening) else None  # which is then asked for its text
    is_first, asked = not any(opening[: header.row]), folded_name(columns.text or "text")
    if header.width == 1:
        return "csv" if is_first and folded_name(header.names[0]) == asked else None
    widths = [len(cells) for cells in opening[header.row + 1 :] if any(cells)]
    is_regular = 2 * widths.count(len(header.names)) > len(widths)
    is_plain = header.roles > 1 or all(len(name.split()) <= 3 for name in header.names)
    is_titled = (header.roles > 1 or columns.text) and not any(map(is_prose, opening[: header.row]))
    if is_regular and is_plain and (is_first or is_titled or separator == "\t" or not is_named_text):
        return "tsv" if separator == "\t" else "csv"
    if is_first and header.roles > 1:
        raise EatmError(
            f"{source.name} opens with a header, but its lines are no rows of that table. "
            "Add format=csv for a table, or format=txt for one document."
        )
    return None


def _find_table(source: Input, columns: ColumnSettings) -> tuple[str, list[list[str]], Header | None]:
    """The separator under which the best header appears. Counting characters would be misled by prose."""
    openings: dict[str, list[list[str]]] = {separator: [] for separator in _SEPARATORS}
    for separator, opening in openings.items():
        rows = _split(source.name, io.StringIO(source.opening), separator)
        with suppress(EatmError):
            opening += (cells for _, cells, _ in islice(rows, TOP_ROWS))
    tables = [(one, rows, header) for one, rows in openings.items() if (header := find_header(rows, columns))]
    if not tables:
        return "", [cells for rows in openings.values() for cells in rows], None
    return max(tables, key=lambda table: (table[2].strength, -table[2].row))


def _split(name: str, text: Iterable[str], separator: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each row's place, cells and lines."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_CHARACTERS))
    lines: list[str] = []
    noted = (lines.append(line) or line for line in text)  # type: ignore[func-returns-value]
    reader = csv.reader(noted, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        where, lines = f"{name}, line {reader.line_num + 1}", []
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            if len(lines) > 1 or separator not in ("\t", _NO_SEPARATOR):
                raise EatmError(
                    f'{where} has a quoted cell that does not end. Close it, and write each " in it as "".'
                ) from None
            # Such files are often written with no quoting at all, and a text may open with a quotation.
            cells = lines[0].removesuffix("\n").split(separator)
        yield where, cells, lines
