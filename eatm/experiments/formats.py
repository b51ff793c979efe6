"""Sheets for the terminal, LaTeX and HTML, and records as CSV. Users' text stays text in each."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

from rich.cells import cell_len

from eatm.experiments.results import shown
from eatm.experiments.sheets import Sheet
from eatm.report.wording import printable

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # after \\, these would be read as its options
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "Δ": r"$\Delta$",
        "†": r"\textsuperscript{\dag}",
        "‡": r"\textsuperscript{\ddag}",
        "–": "--",
    }
)
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; margin: 2rem auto; max-width: 70rem; padding: 0 1rem }
table { border-collapse: collapse; border-block: 2px solid; margin: 1.5rem 0 }
caption { font-weight: 600; text-align: left }
thead { border-bottom: 1px solid }
th, td { padding: .2rem .8rem; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
.label { text-align: left }
"""


def one_line(text: str) -> str:
    return printable(text).replace("\n", r"\n")


def as_text(sheets: Sequence[Sheet], notes: Sequence[str]) -> str:
    return "\n\n".join(
        [*("\n".join(_text_lines(sheet)) for sheet in sheets), "\n".join(map(one_line, notes))]
    )


def _text_lines(sheet: Sheet) -> Iterator[str]:
    lines = [list(map(one_line, line)) for line in (sheet.header, *sheet.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    yield one_line(sheet.title)
    for line in lines:
        gaps = [" " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True)]
        yield "  ".join(
            text + gap if index < sheet.labels else gap + text
            for index, (text, gap) in enumerate(zip(line, gaps, strict=True))
        )


def as_latex(sheets: Sequence[Sheet], notes: Sequence[str]) -> str:
    tables = ("\n".join(_latex_lines(sheet, notes)) for sheet in sheets)
    return "\n\n".join([r"% Needs \usepackage{booktabs}", *tables]) + "\n"


def _latex(text: str) -> str:
    return one_line(text).translate(_LATEX)


def _latex_lines(sheet: Sheet, notes: Sequence[str]) -> Iterator[str]:
    yield r"\begin{table}"
    yield r"\centering\small"
    yield rf"\caption{{{_latex(' '.join([f'{sheet.title}.', *notes]))}}}"
    yield rf"\begin{{tabular}}{{{'l' * sheet.labels}{'r' * (len(sheet.header) - sheet.labels)}}}"
    yield r"\toprule"
    yield " & ".join(map(_latex, sheet.header)) + r" \\"
    yield r"\midrule"
    for row in sheet.rows:
        figures = (re.sub(r"-(?=\d)", "$-$", _latex(text)) for text in row[sheet.labels :])
        yield " & ".join([*map(_latex, row[: sheet.labels]), *figures]) + r" \\"
    yield from (r"\bottomrule", r"\end{tabular}", r"\end{table}")


def as_html(sheets: Sequence[Sheet], notes: Sequence[str]) -> str:
    """A fragment, as for a notebook."""
    return "\n".join([*map(_html_table, sheets), *(f"<p>{_html(note)}</p>" for note in notes)])


def as_page(sheets: Sequence[Sheet], notes: Sequence[str]) -> str:
    head = f'<meta charset="utf-8">\n<title>Comparison</title>\n<style>{_STYLE}</style>'
    return f'<!doctype html>\n<html lang="en">\n{head}\n{as_html(sheets, notes)}\n</html>\n'


def _html(text: str) -> str:
    return escape(one_line(text))


def _html_table(sheet: Sheet) -> str:
    def line(tag: str, texts: Sequence[str]) -> str:
        openings = [f'{tag} class="label"'] * sheet.labels + [tag] * (len(texts) - sheet.labels)
        cells = (f"<{opening}>{_html(text)}</{tag}>" for opening, text in zip(openings, texts, strict=True))
        return f"<tr>{''.join(cells)}</tr>"

    head = f"<caption>{_html(sheet.title)}</caption>\n<thead>{line('th', sheet.header)}</thead>"
    return "\n".join(
        ["<table>", head, "<tbody>", *(line("td", row) for row in sheet.rows), "</tbody></table>"]
    )


def as_csv(records: Sequence[Mapping[str, Any]]) -> str:
    sheet = io.StringIO()
    writer = csv.writer(sheet, lineterminator="\n")
    writer.writerow(map(_csv_cell, records[0]))
    writer.writerows(map(_csv_cell, record.values()) for record in records)
    return sheet.getvalue()


def _csv_cell(value: Any) -> Any:
    if not isinstance(value, str):
        return shown(value) if isinstance(value, bool) else value
    text = one_line(value)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text  # or it would be a formula
