"""Tables as floats that fit the page of a plain article, at 10 to 12 pt, with no package but booktabs.

Scaling would need graphicx and give unreadable type. So a table is measured here, and then set smaller,
with its spreads under its means, or in parts. Widths are in ems of the table's font.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product, zip_longest
from typing import NamedTuple

from eatm.report.display import one_line
from eatm.report.glyphs import SCRIPT_MACRO, latex, width
from eatm.report.table import Table


class Reading(NamedTuple):
    """A cell's figure, with its deviation or interval as `detail`, and `marks` that point to notes."""

    figure: str
    detail: str = ""
    marks: str = ""
    is_best: bool = False


@dataclass(frozen=True)
class Exhibit:
    """The `table` has text in its labels and a `Reading` elsewhere. `notes` go under it."""

    table: Table
    label: str
    legend: str
    notes: Sequence[str] = ()


class _Size(NamedTuple):
    """The least `width` and `lines` that article's three sizes leave."""

    command: str
    width: float
    lines: int


_SIZES = (_Size(r"\small", 35.5, 40), _Size(r"\footnotesize", 38.8, 45))
_ONE_OF_TWO_COLUMNS = 21
_GAP, _BOLD = 0.9, 1.16
_LABEL_WIDTHS, _MOST_FOR_LABELS, _LONGEST_TEXT = (14, 9, 6), 24, 100
_HEADING_WIDTHS = (12, 4)
_CAPTION_WIDTH, _NOTE_WIDTH = 29, 35
_FLOATS_IN_WAITING = 12  # older versions of LaTeX give up at 18


class _Line(NamedTuple):
    latex: str
    width: float


_Cell = list[_Line]


@dataclass(frozen=True)
class _Column:
    heading: _Cell
    cells: list[_Cell]

    @property
    def width(self) -> float:
        return _GAP + max((line.width for cell in (self.heading, *self.cells) for line in cell), default=0)


class _Setup(NamedTuple):
    """Each band of columns is a tabular of its own, with the labels again."""

    size: _Size
    labels: list[_Column]
    bands: list[list[_Column]]

    @property
    def width(self) -> float:
        return max(_width([*self.labels, *band]) for band in self.bands) - _GAP

    @property
    def lines(self) -> int:
        stacks = ([[one.heading, *one.cells] for one in (*self.labels, *band)] for band in self.bands)
        return sum(max(map(len, row)) for columns in stacks for row in zip(*columns, strict=True))


def as_latex(exhibits: Iterable[Exhibit]) -> str:
    floats = [one for exhibit in exhibits for one in _floats(exhibit)]
    for number in range(_FLOATS_IN_WAITING, len(floats), _FLOATS_IN_WAITING):
        floats[number] = f"\\clearpage\n{floats[number]}"
    opening = r"% Needs \usepackage{booktabs}"
    if any(SCRIPT_MACRO in one for one in floats):
        opening += (
            "\n% If your fonts have these names' script, define this earlier to give #1."
            f"\n\\providecommand{{{SCRIPT_MACRO}}}[2]{{#2}}"
        )
    return "\n\n".join([opening, *floats]) + "\n"


def _floats(exhibit: Exhibit) -> Iterator[str]:
    size, labels, bands = setup = _fitted(exhibit.table)
    caption = f"{exhibit.table.title}. {exhibit.legend}"
    room = size.lines - 2 - 1.25 * math.ceil((10 + width(caption)) / _CAPTION_WIDTH)
    room -= sum(math.ceil(width(note) / _NOTE_WIDTH) for note in exhibit.notes)
    pages: list[list[str]] = [[]]
    used = 0.0
    for tabular, height in (one for band in bands for one in _tabulars(labels, band, room)):
        if pages[-1] and used + height > room:
            pages.append([])
            used = 0
        pages[-1].append(tabular)
        used += height + 1
    environment = "table*" if setup.width > _ONE_OF_TWO_COLUMNS or len(pages) > 1 else "table"
    notes = rf"\par\smallskip{{\footnotesize\raggedright {_paragraph(' '.join(exhibit.notes))}\par}}"
    for number, tabulars in enumerate(pages, 1):
        part = f" Part {number} of {len(pages)}." if len(pages) > 1 else ""
        yield "\n".join(
            [
                rf"\begin{{{environment}}}[tp]",
                rf"\caption{{{_paragraph(caption + part)}}}",
                rf"\label{{{exhibit.label}{f'-{number}' if number > 1 else ''}}}",
                rf"\smallskip\centering\frenchspacing{size.command}\setlength{{\tabcolsep}}{{{_GAP / 2}em}}",
                "\n\\par\\medskip\n".join(tabulars),
                *[notes] * bool(exhibit.notes),
                rf"\end{{{environment}}}",
            ]
        )


def _fitted(table: Table) -> _Setup:
    """The way to set the table that needs the fewest bands, and then the fewest lines."""
    keys = list(table.columns)
    labellings = [[_label_column(table, key, most) for key in keys[: table.labels]] for most in _LABEL_WIDTHS]
    figures = [
        [_figure_column(table, key, is_stacked, most) for key in keys[table.labels :]]
        for is_stacked, most in product((False, True), _HEADING_WIDTHS)
    ]
    ways = [
        _Setup(size, labels, _bands(columns, size.width + _GAP - _width(labels)))
        for labels, columns, size in product(labellings, figures, _SIZES)
    ]
    if fitting := [
        way for way in ways if way.width <= way.size.width and _width(way.labels) <= _MOST_FOR_LABELS
    ]:
        return min(fitting, key=lambda way: (len(way.bands), way.lines))
    return _fitted(_with_one_label(table)) if table.labels > 1 else ways[-1]


def _with_one_label(table: Table) -> Table:
    keys = list(table.columns)
    labels, rest = keys[: table.labels], keys[table.labels :]
    columns = {keys[0]: " / ".join(table.columns[key] for key in labels)} | {
        key: table.columns[key] for key in rest
    }
    rows = [{**row, keys[0]: " / ".join(_shortened(row[key], 20) for key in labels)} for row in table.rows]
    return replace(table, columns=columns, rows=rows, labels=1)


def _width(columns: Iterable[_Column]) -> float:
    return sum(column.width for column in columns)


def _bands(columns: Sequence[_Column], room: float) -> list[list[_Column]]:
    """As few as fit, and as even as can be."""
    for count in range(1, len(columns)):
        length = math.ceil(len(columns) / count)
        bands = [list(columns[first : first + length]) for first in range(0, len(columns), length)]
        if max(map(_width, bands)) <= room:
            return bands
    return [[column] for column in columns]


def _label_column(table: Table, key: str, most: float) -> _Column:
    return _Column(_wrapped(table.columns[key], most), [_wrapped(row[key], most) for row in table.rows])


def _figure_column(table: Table, key: str, is_stacked: bool, most: float) -> _Column:
    """The heading may be as wide as `most`, or as the figures."""
    cells = [_reading(row[key], is_stacked) for row in table.rows]
    return _Column(_wrapped(table.columns[key], max(_Column([], cells).width - _GAP, most)), cells)


def _reading(reading: Reading, is_stacked: bool) -> _Cell:
    figure, detail = (text.replace("-", "−") for text in reading[:2])
    first = _line(figure)
    if reading.is_best:
        first = _Line(rf"{{\bfseries\boldmath {first.latex}}}", first.width * _BOLD)
    if is_stacked and detail:
        return [_joined(first, reading.marks), _line(detail)]
    return [_joined(first, f" {detail}".rstrip() + reading.marks)]


def _line(text: str) -> _Line:
    return _Line(latex(text), width(text))


def _joined(line: _Line, text: str) -> _Line:
    return _Line(line.latex + latex(text), line.width + width(text))


def _shortened(text: str, most: int) -> str:
    """The end stays, since that is where long names differ."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-most // 2 :]}"


def _wrapped(text: str, most: float) -> _Cell:
    """Broken after a space. Only a word that is far too long is broken after a separator, or anywhere."""
    pieces = [_shortened(one_line(text), _LONGEST_TEXT)]
    for pattern, limit in ((r".+?(?: +(?![↑↓])|$)", 0), (r".+?(?:[_/,.-]|$)", most + 2), (".", most + 2)):
        pieces = [
            part for one in pieces for part in (re.findall(pattern, one) if width(one) > limit else [one])
        ]
    lines = [""]
    for piece in pieces:
        if lines[-1] and width((lines[-1] + piece).rstrip()) > most:
            lines.append("")
        lines[-1] += piece
    return [_line(line.strip()) for line in lines if line.strip()]


def _paragraph(text: str) -> str:
    """TeX finds no place to break a long name."""
    return " ".join(
        r"\allowbreak{}".join(line.latex for line in _wrapped(word, _LABEL_WIDTHS[0]))
        for word in text.split(" ")
    )


def _tabulars(labels: Sequence[_Column], band: Sequence[_Column], room: float) -> Iterator[tuple[str, float]]:
    """Each with its height in lines. Rows that share their first label stay together where they can."""
    columns = [*labels, *band]
    depth = max(len(one.heading) for one in columns)
    header = _rows([[_line("")] * (depth - len(one.heading)) + one.heading for one in columns])
    opening = [rf"\begin{{tabular}}{{@{{}}{'l' * len(labels)}{'r' * len(band)}@{{}}}}", r"\toprule", *header]
    rows = list(zip(*(column.cells for column in columns), strict=True))
    repeats = [
        len(labels) > 1 and number > 0 and row[0] == rows[number - 1][0] for number, row in enumerate(rows)
    ]
    first = 0
    while first < len(rows):
        blocks = [_rows(rows[first])]
        heights = [depth + 1.5 + len(blocks[0])]
        for row, is_repeat in zip(rows[first + 1 :], repeats[first + 1 :], strict=True):
            lines = _rows([[] if is_repeat else row[0], *row[1:]])
            gap = 0.5 if any(repeats) and not is_repeat else 0.25 if len(lines) > 1 else 0
            if (height := heights[-1] + gap + len(lines)) > room:
                break
            blocks.append([rf"\addlinespace[{gap}em]"] * bool(gap) + lines)
            heights.append(height)
        count = len(blocks)
        if first + count < len(rows):
            count = next((end for end in range(count, count // 2, -1) if not repeats[first + end]), count)
        body = [line for block in blocks[:count] for line in block]
        yield "\n".join([*opening, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]), heights[count - 1]
        first += count


def _rows(cells: Sequence[_Cell]) -> list[str]:
    """A line that opens with ( would be read as an option of the rule above it."""
    lines = (" & ".join(one.latex if one else "" for one in line) for line in zip_longest(*cells))
    return [re.sub(r"^\(", "{(}", line) + r" \\" for line in lines]
