"""The figures of a comparison: means over seeds, paired differences, and what makes them doubtful."""

import math
import statistics
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from eatm.experiments.comparison.arrangement import Layout
from eatm.experiments.comparison.results import CORPUS, OURS, REPLICATES, Result, combinations, grouped
from eatm.experiments.keys import is_ignored


@dataclass(frozen=True)
class Spread:
    """`sd` is the sample standard deviation of `n` units, which one unit does not have."""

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

    @classmethod
    def over(cls, values: Mapping[Result, float], unit: Callable[[Result], Hashable]) -> "Spread | None":
        """The jobs of a unit are averaged first, so that each unit counts once."""
        return cls.of(
            [statistics.fmean(map(values.__getitem__, jobs)) for jobs in grouped(values, unit).values()]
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
    jobs: Sequence[Result]


def cells(results: Sequence[Result], layout: Layout) -> Iterator[Cell]:
    groups, order = grouped(results, lambda one: one.at(layout.keys)), combinations(results, layout.keys)
    partners = _partners(results, layout)
    # Seeds on one corpus say little about the next corpus.
    unit: Callable[[Result], Hashable] = (lambda job: job.corpus) if layout.pools_corpora else id
    first_of_input: dict[frozenset[Hashable], list[Result]] = {}
    for place in order:
        jobs = groups[place]
        first = first_of_input.setdefault(frozenset(job.corpus for job in jobs), jobs)
        pairs = [(job, partners[job]) for job in jobs if job in partners]
        flags = _flags([*jobs, *first, *(partner for _, partner in pairs)], layout)
        for metric in layout.metrics:
            values = {job: job.metrics[metric] for job in _distinct(jobs, metric)}
            if value := Spread.over(values, unit):
                differences = {
                    job: job.metrics[metric] - partner.metrics[metric]
                    for job, partner in pairs
                    if metric in job.metrics and metric in partner.metrics
                }
                row, column = place[: len(layout.rows)], place[len(layout.rows) :]
                yield Cell(row, column, metric, value, Spread.over(differences, unit), flags, list(values))


def _distinct(jobs: Sequence[Result], metric: str) -> list[Result]:
    """A baseline is run again for each setting of ours that it ignores, and is still one run."""

    def run(job: Result) -> Hashable:
        is_ours = job.values.get("method", OURS) == OURS
        return job if is_ours else (job.at(["method", *CORPUS, *REPLICATES]), frozenset(job.metrics.items()))

    return [twins[0] for twins in grouped((job for job in jobs if metric in job.metrics), run).values()]


def _partners(results: Sequence[Result], layout: Layout) -> dict[Result, Result]:
    """For each job, the one that has the baseline's value and is otherwise the same."""
    if not layout.baseline:
        return {}
    key, value = layout.baseline
    others = [one for one in (*layout.factors, *REPLICATES) if one != key]
    contenders = [one for one in results if one.values.get(key) != value]
    baselines = (one for one in results if one.values.get(key) == value)
    partners: dict[Result, Result] = {}
    for engine, jobs in grouped(baselines, lambda one: one.values.get("inference", "")).items():
        shared = [other for other in others if not is_ignored(other, engine)]
        by_values = {one.at(shared): one for one in jobs}
        partners |= {one: by_values[one.at(shared)] for one in contenders if one.at(shared) in by_values}
    return partners


def _flags(jobs: Sequence[Result], layout: Layout) -> tuple[str, ...]:
    """Pooled corpora have their own vocabularies, and that alone is no cause for doubt."""
    alike = grouped(jobs, lambda job: job.corpus).values() if layout.pools_corpora else [jobs]
    differs = {
        "model": len({job.values.get("model") for job in jobs}) > 1,
        "vocabulary": any(len({job.vocabulary for job in group}) > 1 for group in alike),
    }
    return tuple(flag for flag, does in differs.items() if does)
