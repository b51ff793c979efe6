"""Finding the finished jobs of `learn`, `grid` and `evaluate` under a folder."""

import os
import warnings
from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from eatm.errors import EatmError, EatmWarning, listed
from eatm.experiments.comparison.evaluations import joined, placeable, read_evaluation
from eatm.experiments.comparison.results import Result, all_keys, grouped, numbers, values_of
from eatm.experiments.evaluation.scores import TABLES_FILE
from eatm.experiments.keys import decisive
from eatm.experiments.records import RECORD_FILE, Record
from eatm.io.reading import title_of
from eatm.report.display import counted
from eatm.run import METRICS_FILE, read_metrics


def read_results(folders: Sequence[Path], metrics: Collection[str] = ()) -> list[Result]:
    """Evaluations that measured none of the `metrics` would only add empty rows."""
    results, unfinished = [], []
    for folder in folders:
        if not folder.is_dir():
            raise EatmError(f"There is no folder {str(folder)!r}. Give the out of a sweep as input.")
        for job in _jobs(folder):
            try:
                if not (job / RECORD_FILE).exists():
                    results += read_evaluation(job)
                elif (record := Record.read(job)).status == "finished":
                    record.require_unchanged(job, METRICS_FILE)
                    results.append(Result(job, record, values_of(record), numbers(read_metrics(job))))
                else:
                    unfinished.append(job.name)
            except EatmError as error:
                warnings.warn(f"{job.name} is left out: {error}", EatmWarning, stacklevel=3)
    if not results:
        raise EatmError(
            f"{', '.join(map(str, folders))} holds no finished job. "
            "Give the out of `eatm learn -m`, `eatm grid` or `eatm evaluate -m` as input."
        )
    if unfinished:
        message = f"Left out {counted(len(unfinished), 'job')} that did not finish: {listed(unfinished)}."
        warnings.warn(message, EatmWarning, stacklevel=3)
    if metrics and set(metrics) <= {name for one in results for name in one.metrics}:
        results = [one for one in results if not one.is_evaluation or one.metrics.keys() & metrics]
    results = placeable(results)
    return joined(
        _without_copies(_with_short_paths(_with_short_paths(results, "input"), "test"))
        if results[0].is_recorded
        else results
    )


def _jobs(folder: Path) -> list[Path]:
    return sorted(
        Path(place)
        for place, _, files in os.walk(folder)
        if RECORD_FILE in files or {TABLES_FILE, METRICS_FILE} <= set(files)
    )


def _with_short_paths(results: Sequence[Result], key: str) -> list[Result]:
    """A file goes by its title, or by more of its path if another file has that title too."""
    names, content = {}, attrgetter("record.fingerprint" if key == "input" else "record.test_fingerprint")
    for title, namesakes in grouped(
        (one for one in results if one.values.get(key)), lambda one: title_of(one.values[key])
    ).items():
        paths = {one.values[key] for one in namesakes}
        is_clear = len(paths) == 1 or "-" in paths or len(set(map(content, namesakes))) == 1
        for path in paths:
            names[path] = title if is_clear else os.path.relpath(path, os.path.commonpath(list(paths)))
    return [
        replace(one, values={**one.values, key: names[one.values[key]]}) if one.values.get(key) else one
        for one in results
    ]


def _without_copies(results: Sequence[Result]) -> list[Result]:
    """The same job twice would pass for two seeds that agree."""
    keys = [key for key in all_keys(results) if key == "threads" or decisive({key: None})]
    # One run may be scored by several tasks, which are no copies of each other.
    twins = grouped(results, lambda one: (one.at(keys), one.is_evaluation, _is_pool(one))).values()
    kept = [max(group, key=lambda one: (not _awaits_a_judge(one), _written(one))) for group in twins]
    if copies := {one.folder for one in set(results) - set(kept) if not _awaits_a_judge(one)}:
        message = f"Left out {counted(len(copies), 'job')} with the same settings as a newer one."
        warnings.warn(message, EatmWarning, stacklevel=4)
    return kept


def _is_pool(result: Result) -> bool:
    return result.is_evaluation and "patterns" in result.metrics


def _awaits_a_judge(result: Result) -> bool:
    return _is_pool(result) and "judged" not in result.metrics


def _written(result: Result) -> float:
    return (result.folder / (METRICS_FILE if result.is_evaluation else RECORD_FILE)).stat().st_mtime
