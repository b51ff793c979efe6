"""A comparison's cells arranged as tables of plain text, which every format then escapes in its own way."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from eatm.experiments.comparison.arrangement import Layout
from eatm.experiments.comparison.cells import Cell, Spread
from eatm.experiments.comparison.results import REPLICATES, Result, combinations, shown, varying
from eatm.report.table import Table

MARKS = {"model": "†", "vocabulary": "‡"}
_NOT_COMPARABLE = {"model": "log_joint is", "vocabulary": "perplexity, log_joint and npmi are"}
_ABSENT = "–"
_MOST_DECIMALS = 6


def sheets(results: Sequence[Result], layout: Layout, cells: Sequence[Cell]) -> Iterator[Table]:
    """With columns, a sheet for each metric. Without, one of all metrics and one of their differences."""
    found = {(cell.row, cell.column, cell.metric): cell for cell in cells}
    rows, columns = combinations(results, layout.rows), combinations(results, layout.columns)
    decimals = {name: _decimals(cell for cell in cells if cell.metric == name) for name in layout.metrics}

    def sheet(title: str, figures: dict[str, list[str]]) -> Iterator[Table]:
        filled = {heading: texts for heading, texts in figures.items() if set(texts) != {_ABSENT}}
        lines = [
            [*map(shown, row), *texts]
            for row, *texts in zip(rows, *filled.values(), strict=True)
            if set(texts) - {_ABSENT}
        ]
        if lines:
            columns = {str(place): heading for place, heading in enumerate([*layout.rows, *filled])}
            by_key = [dict(zip(columns, line, strict=True)) for line in lines]
            yield Table(title, columns, by_key, len(layout.rows))

    def means(column: tuple[Any, ...], metric: str) -> list[str]:
        return [_mean(found.get((row, column, metric)), decimals[metric]) for row in rows]

    def differences(column: tuple[Any, ...], metric: str) -> list[str]:
        return [_difference(found.get((row, column, metric)), decimals[metric]) for row in rows]

    if not layout.columns:
        yield from sheet("Means", {metric: means((), metric) for metric in layout.metrics})
        yield from sheet(
            "Paired differences", {f"Δ {metric}": differences((), metric) for metric in layout.metrics}
        )
        return
    headings = {column: described(layout.columns, column) for column in columns}
    for metric in layout.metrics:
        figures = {heading: means(column, metric) for column, heading in headings.items()}
        figures |= {f"Δ {heading}": differences(column, metric) for column, heading in headings.items()}
        yield from sheet(metric, figures)


def described(keys: Sequence[str], values: Sequence[Any]) -> str:
    """Such as `gibbs, aspects=5`."""
    return ", ".join(
        shown(value) if key in ("input", "model", "inference") else f"{key.rpartition('.')[2]}={shown(value)}"
        for key, value in zip(keys, values, strict=True)
    )


def _decimals(cells: Iterable[Cell]) -> int:
    """Two digits of the typical spread, but no more than five of the largest mean."""
    values = [cell.value for cell in cells]
    largest = max((abs(value.mean) for value in values), default=0) or 1
    spreads = sorted(value.sd for value in values if value.sd)
    if not spreads and all(value.mean.is_integer() for value in values):
        return 0
    five_digits = 4 - math.floor(math.log10(largest))
    wanted = 1 - math.floor(math.log10(spreads[len(spreads) // 2])) if spreads else five_digits - 1
    return max(0, min(wanted, five_digits, _MOST_DECIMALS))


def _marks(cell: Cell) -> str:
    return "".join(MARKS[flag] for flag in cell.flags)


def _mean(cell: Cell | None, decimals: int) -> str:
    if cell is None:
        return _ABSENT
    value: Spread = cell.value
    spread = "" if value.sd is None else f" ± {value.sd:.{decimals}f}"
    return f"{value.mean:z.{decimals}f}{spread} ({value.n}){_marks(cell)}"


def _difference(cell: Cell | None, decimals: int) -> str:
    if cell is None or cell.difference is None:
        return _ABSENT
    ends = cell.difference.interval
    interval = f" [{ends[0]:+z.{decimals}f}, {ends[1]:+z.{decimals}f}]" if ends else ""
    return f"{cell.difference.mean:+z.{decimals}f}{interval} ({cell.difference.n}){_marks(cell)}"


def notes(results: Sequence[Result], layout: Layout, cells: Sequence[Cell]) -> Iterator[str]:
    """How to read the sheets, and where to take care."""
    pooled = [key for key in layout.factors if key not in layout.keys]
    yield f"Mean ± standard deviation (n) over {' and '.join(['seeds', *pooled])}."
    if layout.baseline and any(cell.difference for cell in cells):
        key, value = layout.baseline
        yield (
            f"Δ is the mean difference from {key}={shown(value)} [95% confidence interval] (pairs), "
            "between jobs that share their seed and other settings."
        )
    for flag, mark in MARKS.items():
        if any(flag in cell.flags for cell in cells):
            yield (
                f"{mark} The {flag} differs within the cell, from the baseline or from the first cell "
                f"of its input: {_NOT_COMPARABLE[flag]} not comparable."
            )
    if "input" in layout.keys and len(combinations(results, ["input"])) > 1:
        yield "Each input has its own vocabulary: compare within an input."
    if tied := [key for key in varying(results) if key not in (*layout.factors, *REPLICATES)]:
        yield f"These vary too, in step with the settings above: {', '.join(tied)}."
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


def _versions(results: Sequence[Result], name: str) -> set[str]:
    return {one.record.versions[name] for one in results if name in one.record.versions}
