"""One table for the terminal, Markdown, HTML, CSV and `latex`. Users' text stays text in each."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from rich.cells import cell_len

from eatm.report.display import one_line, printable

_MARKDOWN = re.compile(r"[\\`*\[|]|\b_|_\b|<(?=[^\d\s])")
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; margin: 2rem auto; max-width: 70rem; padding: 0 1rem }
table { border-collapse: collapse; border-block: 2px solid; margin: 1.5rem 0 }
caption { font-weight: 600; text-align: left }
thead { border-bottom: 1px solid }
th, td { padding: .2rem .8rem; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
.label { text-align: left }
"""


@dataclass(frozen=True)
class Table:
    """`columns` maps each key of the `rows` to its heading. The first `labels` of them name a row.

    A row may lack a key, or have None for it. CSV has the values as they are. The other formats round
    floats, and leave out a column that is empty.
    """

    title: str
    columns: Mapping[str, str]
    rows: Sequence[Mapping[str, Any]]
    labels: int = 1

    @staticmethod
    def of(title: str, headings: Sequence[str], lines: Sequence[Sequence[Any]], labels: int) -> "Table":
        columns = {str(place): heading for place, heading in enumerate(headings)}
        return Table(title, columns, [dict(zip(columns, line, strict=True)) for line in lines], labels)

    def _lines(self) -> list[list[str]]:
        """The headings, and then each row."""
        keys = [key for key in self.columns if any(row.get(key) is not None for row in self.rows)]
        cells = ([_shown(row.get(key)) for key in keys] for row in self.rows)
        return [[self.columns[key] for key in keys], *cells]

    def text(self) -> str:
        lines = [list(map(one_line, line)) for line in self._lines()]
        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])

        def padded(index: int, text: str) -> str:
            gap = " " * (widths[index] - cell_len(text))
            return text + gap if index < self.labels else gap + text

        body = ("  ".join(padded(index, text) for index, text in enumerate(line)) for line in lines)
        return "\n".join([one_line(self.title), *body])

    def markdown(self) -> str:
        lines = [list(map(_markdown, line)) for line in self._lines()]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        body = (f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
        return "\n".join([f"## {self.title}", "", *body])

    def html(self) -> str:
        def line(tag: str, row: Sequence[str]) -> str:
            openings = [f'{tag} class="label"'] * self.labels + [tag] * (len(row) - self.labels)
            cells = (f"<{opening}>{_html(cell)}</{tag}>" for opening, cell in zip(openings, row, strict=True))
            return f"<tr>{''.join(cells)}</tr>"

        header, *rows = self._lines()
        head = f"<caption>{_html(self.title)}</caption>\n<thead>{line('th', header)}</thead>"
        body = (line("td", row) for row in rows)
        return "\n".join(["<table>", head, "<tbody>", *body, "</tbody></table>"])

    def csv(self) -> str:
        sheet = io.StringIO()
        lines = [self.columns.values(), *(map(row.get, self.columns) for row in self.rows)]
        csv.writer(sheet, lineterminator="\n").writerows(map(_csv, line) for line in lines)
        return sheet.getvalue()


def as_text(tables: Sequence[Table], notes: Sequence[str]) -> str:
    return "\n\n".join([*map(Table.text, tables), "\n".join(map(one_line, notes))])


def as_markdown(tables: Sequence[Table], notes: Sequence[str]) -> str:
    return "\n\n".join([*map(Table.markdown, tables), *notes])


def as_html(tables: Sequence[Table], notes: Sequence[str]) -> str:
    """A fragment, as for a notebook."""
    return "\n".join([*map(Table.html, tables), *(f"<p>{_html(note)}</p>" for note in notes)])


def as_page(title: str, tables: Sequence[Table], notes: Sequence[str]) -> str:
    head = f'<meta charset="utf-8">\n<title>{_html(title)}</title>\n<style>{_STYLE}</style>'
    return f'<!doctype html>\n<html lang="en">\n{head}\n{as_html(tables, notes)}\n</html>\n'


def _shown(value: object) -> str:
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def _markdown(cell: str) -> str:
    return printable(_MARKDOWN.sub(r"\\\g<0>", " ".join(cell.split())))


def _html(cell: str) -> str:
    return escape(one_line(cell))


def _csv(cell: Any) -> Any:
    if not isinstance(cell, str):
        return str(cell).lower() if isinstance(cell, bool) else cell
    text = one_line(cell)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text  # or it would be a formula
