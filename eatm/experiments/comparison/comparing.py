"""A sweep's jobs side by side."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from eatm.errors import EatmError
from eatm.experiments.comparison.arrangement import Layout
from eatm.experiments.comparison.cells import Cell, cells
from eatm.experiments.comparison.exhibits import paper_tables
from eatm.experiments.comparison.gathering import read_results
from eatm.experiments.comparison.results import Result
from eatm.experiments.comparison.sheets import filled_columns, notes, sheets
from eatm.io.destinations import staging
from eatm.io.storage import require_writable_folder, write_text
from eatm.report.latex import as_latex
from eatm.report.table import Table, as_html, as_page, as_text
from eatm.settings import ComparisonSettings

_Path = str | os.PathLike[str]


class Comparison:
    """Prints as a table, and shows as one in a notebook."""

    def __init__(self, results: Sequence[Result], settings: ComparisonSettings) -> None:
        self._results, self._layout = results, Layout.of(results, settings)
        self._cells = list(cells(results, self._layout))
        if not self._cells:
            raise EatmError("These jobs have none of the usual metrics. Name some with metrics=...")
        self._columns = list(filled_columns(results, self._layout, self._cells))
        self._sheets = list(sheets(results, self._layout, self._columns))
        self._notes = list(notes(results, self._layout, self._cells))

    def records(self) -> list[dict[str, Any]]:
        """The rows of table.csv, one for each cell and metric. `pandas.DataFrame` takes them as they are."""
        return [self._record(cell) for cell in self._cells]

    def save(self, folder: _Path, plots: bool = True) -> None:
        """Write table.csv, table.tex and table.html, and each plot as PDF and PNG."""
        folder = Path(folder).expanduser()
        require_writable_folder(folder)
        records = self.records()
        with staging("compare", folder) as stage:
            write_text(stage / "table.csv", Table("", {key: key for key in records[0]}, records).csv())
            write_text(
                stage / "table.tex", as_latex(paper_tables(self._results, self._layout, self._columns))
            )
            write_text(stage / "table.html", as_page("Comparison", self._sheets, self._notes))
        if plots:
            from eatm.experiments.comparison.plots import save_plots

            with staging("compare", folder) as stage:
                save_plots(self._results, self._layout, stage)

    def _record(self, cell: Cell) -> dict[str, Any]:
        value, difference = cell.value, cell.difference
        low, high = (difference and difference.interval) or (None, None)
        mean_low, mean_high = value.interval or (None, None)
        return dict(zip(self._layout.keys, (*cell.row, *cell.column), strict=True)) | {
            "metric": cell.metric,
            "mean": value.mean,
            "sd": value.sd,
            "n": value.n,
            "difference": difference and difference.mean,
            "difference_sd": difference and difference.sd,
            "difference_low": low,
            "difference_high": high,
            "pairs": difference.n if difference else 0,
            "differs_in": " ".join(cell.flags),
            "low": mean_low,
            "high": mean_high,
            "unit": "corpus" if self._layout.pools_corpora else "job",
            "jobs": len(cell.jobs),
        }

    def __repr__(self) -> str:
        return as_text(self._sheets, self._notes)

    def _repr_html_(self) -> str:
        return as_html(self._sheets, self._notes)


def compare(
    sweep: _Path | Iterable[_Path], settings: ComparisonSettings | None = None, **overrides: Any
) -> Comparison:
    """Compare the finished jobs at any depth under one folder or several, as `eatm compare` does.

    >>> table = compare("sweep", rows=["model.aspects"], columns=["inference"], metrics=["perplexity"])
    >>> table.save("figures")

    The keywords are `rows`, `columns`, `metrics` and `baseline`.
    """
    folders = [sweep] if isinstance(sweep, str | os.PathLike) else sweep
    settings = replace(settings or ComparisonSettings(), **overrides)
    metrics = [settings.metrics] if isinstance(settings.metrics, str) else settings.metrics or []
    return Comparison(read_results([Path(folder).expanduser() for folder in folders], metrics), settings)
