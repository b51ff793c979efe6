"""A comparison's tables as a paper wants them: headings in words, the best marked, and short captions."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from eatm.experiments.comparison.arrangement import Layout
from eatm.experiments.comparison.cells import Cell
from eatm.experiments.comparison.measures import HIGHER, LOWER, heading, measure, printed, setting_title
from eatm.experiments.comparison.results import CORPUS, Result
from eatm.experiments.comparison.sheets import ABSENT, MARKS, Column, cautions, filled_rows, units
from eatm.report.latex import Exhibit, Reading
from eatm.report.table import Table

_ARROWS = {LOWER: " ↓", HIGHER: " ↑"}
_DOUBTS = {
    "model": "The model differs within the cell or from its neighbours",
    "vocabulary": "The vocabulary or test set differs within the cell or from its neighbours",
}


def paper_tables(results: Sequence[Result], layout: Layout, columns: Sequence[Column]) -> Iterator[Exhibit]:
    """Means and differences have tables of their own. With columns, so has each metric."""
    tables = defaultdict(list)
    for column in columns:
        tables[column.metric if layout.columns else None, column.is_difference].append(column)
    notes = list(cautions(results, layout))
    for own in tables.values():
        yield _exhibit(results, layout, own, notes)


def _exhibit(
    results: Sequence[Result], layout: Layout, columns: Sequence[Column], notes: Sequence[str]
) -> Exhibit:
    first = columns[0]
    cells = [(column, cell) for column in columns for cell in column.cells.values()]
    counts = {column.figures(cell)[2] for column, cell in cells}
    best = set() if first.is_difference else _best(layout, columns)

    def reading(column: Column, row: tuple[Any, ...]) -> Reading:
        if (cell := column.cells.get(row)) is None:
            return Reading(ABSENT)
        mean, spread, count = column.figures(cell)
        detail = f"{spread} ({count})".strip() if len(counts) > 1 else spread
        return Reading(mean, detail, "".join(MARKS[flag] for flag in _doubts(cell)), id(cell) in best)

    keys, rows = filled_rows(results, layout, columns)
    names = [
        "Δ " * one.is_difference + (heading(layout.columns, one.values) or _pointed(one.metric))
        for one in columns
    ]
    lines = [[*map(printed, labels), *(reading(one, row) for one in columns)] for row, labels in rows.items()]
    title = _pointed(first.metric) if layout.columns else "Results"
    if keys or layout.columns:
        title += f" by {_listing([_in_a_sentence(one) for one in _titles([*keys, *layout.columns])])}"
    table = Table.of(title, [*_titles(keys), *names], lines, len(keys))
    legend = _legend(layout, first.is_difference, counts)
    if best:
        legend += f" Bold is the best of {'a row' if layout.columns else 'a column'}{_among(layout)}."
    doubts = [
        f"{MARKS[flag]} {doubt}, so these figures do not compare."
        for flag, doubt in _DOUBTS.items()
        if any(flag in _doubts(cell) for _, cell in cells)
    ]
    words = [
        first.metric if layout.columns else "results",
        *["differences"] * first.is_difference,
        *layout.keys,
    ]
    label = "tab:" + "-".join(re.sub(r"[^A-Za-z0-9]+", "-", word.rpartition(".")[2]) for word in words)
    return Exhibit(table, label, legend, [*doubts, *notes])


def _pointed(metric: str) -> str:
    return measure(metric).title + _ARROWS.get(measure(metric).better, "")


def _titles(keys: Sequence[str]) -> list[str]:
    """The whole key, where two would go by one name."""
    uses = Counter(map(setting_title, keys))
    return [setting_title(key) if uses[setting_title(key)] == 1 else key for key in keys]


def _in_a_sentence(title: str) -> str:
    return title[0].lower() + title[1:]


def _listing(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def _legend(layout: Layout, is_difference: bool, counts: set[int]) -> str:
    count = f" (n\N{NBSP}=\N{NBSP}{min(counts)})" if len(counts) == 1 else " (n in parentheses)"
    if is_difference:
        assert layout.baseline
        key, value = layout.baseline
        unit = "corpora" if layout.pools_corpora else "pairs of runs"
        interval = "" if counts == {1} else ", with its 95% confidence interval"
        return f"Δ is the mean paired difference from {heading([key], [value])}{interval} over {unit}{count}."
    if counts == {1}:
        return "One corpus each." if layout.pools_corpora else "One run each."
    return f"Mean ± standard deviation over {units(layout)}{count}."


def _among(layout: Layout) -> str:
    keys = layout.columns or layout.rows
    return " for each corpus" if any(key in keys for key in CORPUS) else ""


def _doubts(cell: Cell) -> list[str]:
    return [flag for flag in cell.flags if flag in measure(cell.metric).needs]


def _best(layout: Layout, columns: Sequence[Column]) -> set[int]:
    """The ids of the cells that lead their row, or without column keys their column, on one corpus.

    None leads where rivals do not compare, or where all are equal as printed.
    """
    contests: dict[Hashable, list[tuple[float, Cell]]] = defaultdict(list)
    for column in columns:
        for row, cell in column.cells.items():
            place = dict(zip(layout.keys, (*row, *cell.column), strict=True))
            if place.get("method") == "oracle":  # it has seen the answers
                continue
            contest = (row if layout.columns else column.metric, *map(place.get, CORPUS))
            contests[contest].append((measure(cell.metric).better * float(column.figures(cell)[0]), cell))
    best = set()
    for rivals in contests.values():
        scores = {score for score, _ in rivals}
        if len(scores) > 1 and len({_ground(cell) for _, cell in rivals}) == 1:
            best |= {id(cell) for score, cell in rivals if score == max(scores)}
    return best


def _ground(cell: Cell) -> Hashable:
    """What a figure is a figure of. A log joint is that of one model, with its priors and size."""
    needs = measure(cell.metric).needs
    return frozenset(
        (
            job.corpus,
            job.values.get("test"),
            "vocabulary" in needs and job.vocabulary,
            "model" in needs
            and frozenset(item for item in job.values.items() if item[0].startswith("model")),
        )
        for job in cell.jobs
    )
