"""The figures of a comparison: means over seeds, paired differences, and what makes them doubtful."""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from eatm.experiments.comparison.arrangement import Layout
from eatm.experiments.comparison.results import REPLICATES, Result, combinations, grouped
from eatm.experiments.keys import is_ignored


@dataclass(frozen=True)
class Spread:
    """`sd` is the sample standard deviation, which one value does not have."""

    mean: float
    sd: float | None
    n: int

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread | None":
        if not values:
            return None
        return cls(
            statistics.fmean(values), statistics.stdev(values) if len(values) > 1 else None, len(values)
        )

    @property
    def interval(self) -> tuple[float, float] | None:
        """Student's 95% confidence interval for the mean."""
        if self.sd is None:
            return None
        from scipy.special import stdtrit

        margin = float(stdtrit(self.n - 1, 0.975)) * self.sd / math.sqrt(self.n)
        return self.mean - margin, self.mean + margin


@dataclass(frozen=True)
class Cell:
    """`difference` is from the baseline, over pairs of jobs that agree in all else, their seed included.

    `flags` holds `model` or `vocabulary` if that differs within the cell, or from what it stands beside.
    """

    row: tuple[Any, ...]
    column: tuple[Any, ...]
    metric: str
    value: Spread
    difference: Spread | None
    flags: tuple[str, ...]


def cells(results: Sequence[Result], layout: Layout) -> Iterator[Cell]:
    groups, order = grouped(results, lambda one: one.at(layout.keys)), combinations(results, layout.keys)
    partners = _partners(results, layout)
    first_of_input: dict[frozenset[str], list[Result]] = {}
    for place in order:
        jobs = groups[place]
        first = first_of_input.setdefault(frozenset(job.values["input"] for job in jobs), jobs)
        pairs = [(job, partners[job]) for job in jobs if job in partners]
        flags = _flags([*jobs, *first, *(partner for _, partner in pairs)])
        for metric in layout.metrics:
            if value := Spread.of([job.metrics[metric] for job in jobs if metric in job.metrics]):
                differences = [
                    job.metrics[metric] - partner.metrics[metric]
                    for job, partner in pairs
                    if metric in job.metrics and metric in partner.metrics
                ]
                row, column = place[: len(layout.rows)], place[len(layout.rows) :]
                yield Cell(row, column, metric, value, Spread.of(differences), flags)


def _partners(results: Sequence[Result], layout: Layout) -> dict[Result, Result]:
    """For each job, the one that has the baseline's value and is otherwise the same."""
    if not layout.baseline:
        return {}
    key, value = layout.baseline
    others = [one for one in (*layout.factors, *REPLICATES) if one != key]
    contenders = [one for one in results if one.values.get(key) != value]
    baselines = (one for one in results if one.values.get(key) == value)
    partners: dict[Result, Result] = {}
    for engine, jobs in grouped(baselines, lambda one: one.values["inference"]).items():
        shared = [other for other in others if not is_ignored(other, engine)]
        by_values = {one.at(shared): one for one in jobs}
        partners |= {one: by_values[one.at(shared)] for one in contenders if one.at(shared) in by_values}
    return partners


def _flags(jobs: Sequence[Result]) -> tuple[str, ...]:
    kinds = {
        "model": {job.values.get("model") for job in jobs},
        "vocabulary": {job.vocabulary for job in jobs},
    }
    return tuple(flag for flag, found in kinds.items() if len(found) > 1)
