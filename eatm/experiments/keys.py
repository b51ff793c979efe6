"""A job's settings as one flat mapping, under the keys of the command line."""

import glob
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from eatm.errors import EatmError
from eatm.inference.engines import ENGINES, engine_named
from eatm.io.storage import existing_path

Values = Mapping[str, Any]

# These say where and how a job runs, and leave its results as they are.
_INCIDENTAL = frozenset({"out", "outputs", "overwrite", "objective", "threads", "cache_dir", "offline"})
# A mapping here is one value.
_FREE_FORM = frozenset({"seed_words", "schedule"})


def flattened(nested: Mapping[Any, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in nested.items():
        if isinstance(value, Mapping) and key not in _FREE_FORM:
            flat |= {f"{key}.{inner}": leaf for inner, leaf in flattened(value).items()}
        else:
            flat[key] = value
    return flat


def decisive(values: Values) -> dict[str, Any]:
    """The values that a job's results depend on. Which of its GPUs a machine lends is not among them."""
    engine = values.get("inference.name", "")
    # With a budget, a schedule is one of the ways in which the same job may go.
    incidental = _INCIDENTAL | ({"schedule"} if values.get("inference.seconds") else set())
    return {
        key: value.partition(":")[0] if key == "device" and isinstance(value, str) else value
        for key, value in values.items()
        if key.rpartition(".")[2] not in incidental and not is_ignored(key, engine)
    }


def is_ignored(key: str, engine: str) -> bool:
    """Whether the key belongs to other engines only."""
    section, _, name = key.partition(".")
    return (
        section == "inference"
        and engine in ENGINES
        and name not in ("", "name", "schedule", *engine_named(engine).keys)
    )


def is_pattern(path: str) -> bool:
    return any(mark in path for mark in "*?[") and not existing_path(path)


def matches(path: str) -> list[str]:
    """The paths that a glob names, in order. Any other path names itself."""
    if not is_pattern(path):
        return [path]
    if found := sorted(glob.glob(str(Path(path).expanduser()), recursive=True)):  # noqa: PTH207
        return found
    raise EatmError(f"No file or folder matches {path!r}. Check the pattern.")
