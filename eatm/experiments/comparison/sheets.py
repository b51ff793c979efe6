"""A comparison's cells arranged as tables of plain text, which every format then escapes in its own way."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from eatm.experiments.comparison.arrangement import Layout
from eatm.experiments.comparison.cells import Cell
from eatm.experiments.comparison.measures import described, measure
from eatm.experiments.comparison.results import (
    CORPUS,
    REPLICATES,
    Result,
    combinations,
    grouped,
    shown,
    varying,
)
from eatm.report.table import Table

MARKS = {"model": "†", "vocabulary": "‡"}
_NOT_COMPARABLE = {"model": "log_joint is", "vocabulary": "perplexity, log_joint and npmi are"}
ABSENT = "–"
_MOST_DECIMALS, _MOST_COLUMNS = 6, 5


@dataclass(frozen=True)
class Column:
    """The cells of one metric, by row. `values` are those of the layout's column keys."""

    values: tuple[Any, ...]
    metric: str
    is_difference: bool
    cells: Mapping[tuple[Any, ...], Cell]
    decimals: int

    def figures(self, cell: Cell) -> tuple[str, str, int]:
        """A mean and its deviation, or a difference and its interval; and the count."""
        places = self.decimals
        if not self.is_difference:
            value = cell.value
            return (
                f"{value.mean:z.{places}f}",
                "" if value.sd is None else f"± {value.sd:.{places}f}",
                value.n,
            )
        assert cell.difference
        ends = cell.difference.interval
        interval = f"[{ends[0]:+z.{places}f}, {ends[1]:+z.{places}f}]" if ends else ""
        return f"{cell.difference.mean:+z.{places}f}", interval, cell.difference.n


def filled_columns(results: Sequence[Result], layout: Layout, cells: Sequence[Cell]) -> Iterator[Column]:
    for metric in layout.metrics:
        own = [cell for cell in cells if cell.metric == metric]
        decimals = _decimals(own, layout.pools_corpora)
        for is_difference, values in product((False, True), combinations(results, layout.columns)):
            found = {
                cell.row: cell
                for cell in own
                if cell.column == values and (cell.difference or not is_difference)
            }
            if found:
                yield Column(values, metric, is_difference, found, decimals)


def filled_rows(
    results: Sequence[Result], layout: Layout, columns: Sequence[Column]
) -> tuple[list[str], dict[tuple[Any, ...], list[Any]]]:
    """The keys that name these columns' rows, without those of other tasks, and each row's values."""
    jobs = [job for column in columns for cell in column.cells.values() for job in cell.jobs]
    keys = [key for key in layout.rows if any(key in job.values for job in jobs)]
    if len(combinations(jobs, ["task"])) == 1:
        keys = [key for key in keys if key != "task"]
    rows = (row for row in combinations(results, layout.rows) if any(row in one.cells for one in columns))
    return keys, {row: [row[layout.rows.index(key)] for key in keys] for row in rows}


def sheets(results: Sequence[Result], layout: Layout, columns: Sequence[Column]) -> Iterator[Table]:
    """With columns, a sheet for each metric. Without, one of all metrics and one of their differences."""
    titled: dict[str, list[Column]] = defaultdict(list)
    for column in columns:
        if not layout.columns:
            title = "Paired differences" if column.is_difference else "Means"
        else:
            is_wide = sum(one.metric == column.metric for one in columns) > _MOST_COLUMNS
            title = (
                f"{column.metric}: paired differences" if column.is_difference and is_wide else column.metric
            )
        titled[title].append(column)
    for title, own in titled.items():
        names = [
            "Δ " * one.is_difference + (described(layout.columns, one.values) or one.metric) for one in own
        ]
        keys, rows = filled_rows(results, layout, own)
        lines = [[*map(shown, labels), *(_text(one, row) for one in own)] for row, labels in rows.items()]
        yield Table.of(title, [*keys, *names], lines, len(keys))


def _text(column: Column, row: tuple[Any, ...]) -> str:
    if (cell := column.cells.get(row)) is None:
        return ABSENT
    mean, spread, count = column.figures(cell)
    return " ".join(filter(None, (mean, spread, f"({count})"))) + "".join(MARKS[flag] for flag in cell.flags)


def _decimals(cells: Sequence[Cell], is_pooled: bool) -> int:
    """Two digits of the typical spread, but no more than five of the largest mean."""
    values = [cell.value for cell in cells]
    largest = max((abs(value.mean) for value in values), default=0) or 1
    # Corpora differ far more than their paired differences do.
    paired = [cell.difference for cell in cells if is_pooled and cell.difference and cell.difference.sd]
    spreads = sorted(value.sd for value in paired or values if value.sd)
    if not spreads and all(value.mean.is_integer() for value in values):
        return 0
    five_digits = 4 - math.floor(math.log10(largest))
    wanted = 1 - math.floor(math.log10(spreads[len(spreads) // 2])) if spreads else five_digits - 1
    return max(0, min(wanted, five_digits, _MOST_DECIMALS))


def units(layout: Layout) -> str:
    """What a standard deviation is taken over."""
    pooled = [key for key in layout.factors if key not in (*layout.keys, *CORPUS)]
    within = " and ".join(["seeds", *pooled])
    return f"corpora, each averaged over its {within}" if layout.pools_corpora else within


def notes(results: Sequence[Result], layout: Layout, cells: Sequence[Cell]) -> Iterator[str]:
    """How to read the sheets, and where to take care."""
    yield f"Mean ± standard deviation (n) over {units(layout)}."
    if layout.baseline and any(cell.difference for cell in cells):
        key, value = layout.baseline
        yield (
            f"Δ is the mean difference from {key}={shown(value)} [95% confidence interval] "
            f"({'corpora' if layout.pools_corpora else 'pairs'}), "
            "between jobs that share their seed and other settings."
        )
    for flag, mark in MARKS.items():
        if any(flag in cell.flags for cell in cells):
            what = f"{flag} or test set" if flag == "vocabulary" and "test" in layout.keys else flag
            yield (
                f"{mark} The {what} differs within the cell, from the baseline or from the first cell "
                f"of its input: {_NOT_COMPARABLE[flag]} not comparable."
            )
    is_worded = any("vocabulary" in measure(name).needs for name in layout.metrics)
    if is_worded and "input" in layout.keys and len(combinations(results, ["input"])) > 1:
        yield "Each input has its own vocabulary: compare within an input."
    yield from cautions(results, layout)


def cautions(results: Sequence[Result], layout: Layout) -> Iterator[str]:
    """What differs between the jobs, and does not show in the table."""
    tasks = grouped(results, lambda one: one.values.get("task")).values()
    varied = dict.fromkeys(key for jobs in tasks for key in varying(jobs))
    if tied := [key for key in varied if key not in (*layout.factors, *REPLICATES)]:
        yield f"These vary too, in step with the settings above: {', '.join(tied)}."
    if layout.pools_corpora and any(_pool_unlike_corpora(jobs, layout) for jobs in tasks):
        yield "The cells do not all pool the same corpora, so only their paired differences compare."
    if not results[0].is_recorded:
        yield "These evaluations have no record: what their folders do not name is taken to be equal."
    software = [name for result in results for name in result.record.versions]
    if mixed := [name for name in dict.fromkeys(software) if len(_versions(results, name)) > 1]:
        yield f"The jobs ran with different versions of {', '.join(mixed)}."
    used = {(own["card"] or "the CPU") for one in results if (own := one.record.ran_on)}
    if len(used) > 1 and "device" not in layout.keys:
        yield f"The jobs ran on different devices: {', '.join(sorted(used))}."
    if any(one.record.batch > 1 for one in results) and any(
        name.endswith(("_seconds", "_mb")) for name in layout.metrics
    ):
        yield "Jobs sampled in a batch have their share of its seconds, and the whole process's memory."


def _pool_unlike_corpora(results: Sequence[Result], layout: Layout) -> bool:
    pooled = [key for key in CORPUS if key not in layout.keys]
    cells = grouped(results, lambda one: one.at(layout.keys)).values()
    return len({frozenset(one.at(pooled) for one in jobs) for jobs in cells}) > 1


def _versions(results: Sequence[Result], name: str) -> set[str]:
    return {one.record.versions[name] for one in results if name in one.record.versions}
