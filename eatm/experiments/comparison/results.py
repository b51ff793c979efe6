"""A finished job's settings and figures, and the settings in which jobs differ."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from eatm.experiments.evaluation.pool import OURS
from eatm.experiments.keys import decisive, flattened
from eatm.experiments.records import Record
from eatm.settings import InferenceSettings

# Jobs that differ only in these are repeats of one experiment.
REPLICATES = ("seed", "split_seed")
# These tell which documents were scored. Only `task=summaries` has genres.
CORPUS = ("input", "genre")
# What others are usually measured against.
_REFERENCES = (OURS, "lead", "paper", InferenceSettings.name)

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Result:
    """In `values`, `input` is a short name, and `model` and `inference` are the names chosen.

    An evaluation gives a result for each `method`. One that `is_evaluation` has no model in its folder.
    """

    folder: Path
    record: Record
    values: Mapping[str, Any]
    metrics: Mapping[str, float]
    is_evaluation: bool = False

    @property
    def is_recorded(self) -> bool:
        return bool(self.record.config)

    @property
    def corpus(self) -> tuple[Any, ...]:
        return self.at(CORPUS)

    def at(self, keys: Iterable[str]) -> tuple[Any, ...]:
        return tuple(self.values.get(key) for key in keys)

    @property
    def vocabulary(self) -> Hashable:
        """Equal for two jobs that modelled the same words of the same text, and had the same test set."""
        return (
            self.record.fingerprint,
            self.record.test_fingerprint,
            self.metrics.get("vocabulary"),
            self.metrics.get("tokens"),
        )


def values_of(record: Record) -> dict[str, Any]:
    values = flattened(record.config)
    if not decisive(values).get("inference.schedule"):
        values.pop("inference.schedule", None)
    return {
        key.removesuffix(".name"): json.dumps(value, ensure_ascii=False)
        if isinstance(value, dict | list)
        else value
        for key, value in (values | decisive(values)).items()
    }


def numbers(metrics: Mapping[str, Any]) -> dict[str, float]:
    return {
        key: value
        for key, value in metrics.items()
        if isinstance(value, int | float) and math.isfinite(value)
    }


def grouped(results: Iterable[Result], key: Callable[[Result], Key]) -> dict[Key, list[Result]]:
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return dict(groups)


def by_corpus(results: Iterable[Result]) -> dict[str, list[Result]]:
    """By name, in order. A genre is named only beside others."""
    corpora = grouped(results, lambda one: one.corpus)
    has_genres = len({genre for _, genre in corpora}) > 1
    named = {
        f"{name}: {genre}" if genre and has_genres else name: own for (name, genre), own in corpora.items()
    }
    return dict(sorted(named.items()))


def all_keys(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(key for result in results for key in result.values))


def combinations(results: Iterable[Result], keys: Sequence[str]) -> list[tuple[Any, ...]]:
    """The values that `keys` take together, in order: null, then numbers, then words."""
    return sorted({result.at(keys) for result in results}, key=lambda values: list(map(_rank, values)))


def _rank(value: Any) -> tuple[int, Any]:
    if value is None or value in _REFERENCES:
        return 0, "" if value == OURS else str(value)
    return (1, value) if isinstance(value, int | float) else (2, str(value))


def varying(results: Sequence[Result]) -> list[str]:
    """The settings that differ between jobs and can change their results, the broadest first."""
    keys = decisive(dict.fromkeys(["task", *CORPUS, "method", "model", "inference", *all_keys(results)]))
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
