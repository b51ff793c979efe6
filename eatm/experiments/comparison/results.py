"""The finished jobs under a folder, and the settings in which they differ."""

import json
import math
import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from eatm.errors import EatmError, EatmWarning
from eatm.experiments.keys import decisive, flattened
from eatm.experiments.records import RECORD_FILE, Record
from eatm.io.formats.columns import listed
from eatm.io.reading import title_of
from eatm.report.display import counted
from eatm.run import METRICS_FILE, read_metrics
from eatm.settings import InferenceSettings

# Jobs that differ only in these are repeats of one experiment.
REPLICATES = ("seed", "split_seed")

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Result:
    """In `values`, `input` is a short name, and `model` and `inference` are the names chosen."""

    folder: Path
    record: Record
    values: Mapping[str, Any]
    metrics: Mapping[str, float]

    def at(self, keys: Iterable[str]) -> tuple[Any, ...]:
        return tuple(self.values.get(key) for key in keys)

    @property
    def vocabulary(self) -> Hashable:
        """Equal for two jobs that modelled the same words of the same text."""
        return self.record.fingerprint, self.metrics.get("vocabulary"), self.metrics.get("tokens")


def read_results(folders: Sequence[Path]) -> list[Result]:
    results, unfinished = [], []
    for folder in folders:
        if not folder.is_dir():
            raise EatmError(f"There is no folder {str(folder)!r}. Give the out of a sweep as input.")
        for job in sorted(path.parent for path in folder.rglob(RECORD_FILE)):
            try:
                if (record := Record.read(job)).status == "finished":
                    record.require_unchanged(job, METRICS_FILE)
                    results.append(Result(job, record, _values(record), _numbers(read_metrics(job))))
                else:
                    unfinished.append(job.name)
            except EatmError as error:
                warnings.warn(f"{job.name} is left out: {error}", EatmWarning, stacklevel=3)
    if not results:
        raise EatmError(
            f"{', '.join(map(str, folders))} holds no finished job. "
            "Give the out of `eatm learn -m` or `eatm grid` as input."
        )
    if unfinished:
        message = f"Left out {counted(len(unfinished), 'job')} that did not finish: {listed(unfinished)}."
        warnings.warn(message, EatmWarning, stacklevel=3)
    return _without_copies(_with_short_inputs(results))


def _values(record: Record) -> dict[str, Any]:
    values = flattened(record.config)
    return {
        key.removesuffix(".name"): json.dumps(value, ensure_ascii=False)
        if isinstance(value, dict | list)
        else value
        for key, value in (values | decisive(values)).items()
    }


def _numbers(metrics: Mapping[str, Any]) -> dict[str, float]:
    return {
        key: value
        for key, value in metrics.items()
        if isinstance(value, int | float) and math.isfinite(value)
    }


def _with_short_inputs(results: Sequence[Result]) -> list[Result]:
    """An input goes by its title, or by more of its path if another file has that title too."""
    names = {}
    for title, namesakes in grouped(results, lambda one: title_of(one.values["input"])).items():
        paths = {one.values["input"] for one in namesakes}
        is_clear = len(paths) == 1 or "-" in paths or len({one.record.fingerprint for one in namesakes}) == 1
        for path in paths:
            names[path] = title if is_clear else os.path.relpath(path, os.path.commonpath(list(paths)))
    return [replace(one, values={**one.values, "input": names[one.values["input"]]}) for one in results]


def _without_copies(results: Sequence[Result]) -> list[Result]:
    """The same job twice would pass for two seeds that agree."""
    keys = [key for key in all_keys(results) if key == "threads" or decisive({key: None})]
    twins = grouped(results, lambda one: one.at(keys)).values()
    kept = [max(group, key=lambda one: (one.folder / RECORD_FILE).stat().st_mtime) for group in twins]
    if copies := len(results) - len(kept):
        message = f"Left out {counted(copies, 'job')} with the same settings as a newer one."
        warnings.warn(message, EatmWarning, stacklevel=4)
    return kept


def grouped(results: Iterable[Result], key: Callable[[Result], Key]) -> dict[Key, list[Result]]:
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return dict(groups)


def all_keys(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(key for result in results for key in result.values))


def combinations(results: Iterable[Result], keys: Sequence[str]) -> list[tuple[Any, ...]]:
    """The values that `keys` take together, in order: null, then numbers, then words."""
    return sorted({result.at(keys) for result in results}, key=lambda values: list(map(_rank, values)))


def _rank(value: Any) -> tuple[int, Any]:
    if value is None or value in (
        "paper",
        InferenceSettings.name,
    ):  # what others are usually measured against
        return 0, str(value)
    return (1, value) if isinstance(value, int | float) else (2, str(value))


def varying(results: Sequence[Result]) -> list[str]:
    """The settings that differ between jobs and can change their results, the broadest first."""
    keys = decisive(dict.fromkeys(["input", "model", "inference", *all_keys(results)]))
    return [key for key in keys if key not in REPLICATES and len(combinations(results, [key])) > 1]


def factors(results: Sequence[Result], chosen: Sequence[str]) -> list[str]:
    """The `chosen` keys, and as few more as tell all experiments apart.

    A preset changes many keys at once, and the first stands for the rest.
    """
    keys = [key for key in chosen if key not in REPLICATES]
    for key in varying(results):
        if len(combinations(results, [*keys, key])) > len(combinations(results, keys)):
            keys.append(key)
    # Threads tell jobs apart only where they were swept, and not where a sweep was resumed with others.
    if "threads" not in keys and len(combinations(results, [*keys, *REPLICATES])) < len(results):
        keys.append("threads")
    return keys


def shown(value: Any) -> str:
    """As on the command line."""
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    return f"{value:.6g}" if isinstance(value, float) else str(value)
