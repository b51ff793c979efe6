"""A job's settings as one flat mapping, under the keys of the command line."""

import glob
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from eatm.errors import EatmError
from eatm.io.storage import existing_path

Values = Mapping[str, Any]

# These say where and how a job runs, and leave its results as they are.
_INCIDENTAL = frozenset({"out", "overwrite", "objective", "threads", "cache_dir", "offline"})
_SCHEDULE = ("inference.burn_in", "inference.samples", "inference.lag")
_PASSES, _KERNEL = ("inference.passes", "inference.batch_size"), "inference.kernel"
IGNORED_BY_ENGINE = {"gibbs": _PASSES, "collapsed": (*_PASSES, _KERNEL), "vi": (*_SCHEDULE, _KERNEL)}
# A mapping here is one value, whose keys are the user's words.
_FREE_FORM = frozenset({"seed_words"})


def flattened(nested: Mapping[Any, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in nested.items():
        if isinstance(value, Mapping) and key not in _FREE_FORM:
            flat |= {f"{key}.{inner}": leaf for inner, leaf in flattened(value).items()}
        else:
            flat[key] = value
    return flat


def decisive(values: Values) -> dict[str, Any]:
    """The values that a job's results depend on."""
    ignored = IGNORED_BY_ENGINE.get(values.get("inference.name", ""), ())
    return {
        key: value
        for key, value in values.items()
        if key.rpartition(".")[2] not in _INCIDENTAL and key not in ignored
    }


def is_pattern(path: str) -> bool:
    return any(mark in path for mark in "*?[") and not existing_path(path)


def matches(path: str) -> list[str]:
    """The paths that a glob names, in order. Any other path names itself."""
    if not is_pattern(path):
        return [path]
    if found := sorted(glob.glob(str(Path(path).expanduser()), recursive=True)):  # noqa: PTH207
        return found
    raise EatmError(f"No file or folder matches {path!r}. Check the pattern.")
