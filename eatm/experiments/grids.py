"""A whole sweep of `learn` in one process."""

import itertools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from eatm.data import SAMPLE
from eatm.errors import EatmError
from eatm.experiments.folders import JobFolders
from eatm.experiments.jobs import Job, record_failure
from eatm.experiments.keys import flattened, matches
from eatm.experiments.outcome import Outcome
from eatm.io.storage import require_writable_folder
from eatm.settings import Settings

_Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Request:
    """A job as it was asked for: `config` holds `input`, `overwrite` and the settings, as nested dicts.

    `swept` holds its values for the keys that vary.
    """

    sweep: Path
    config: Mapping[str, Any]
    swept: Mapping[str, Any]


def grid(
    inputs: _Path | Iterable[_Path],
    out: _Path,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    settings: Settings | None = None,
    overwrite: bool = False,
) -> list[Outcome]:
    """Learn a template for every input and every combination of values, as `eatm grid` does.

    >>> outcomes = grid("categories/*.jsonl", "sweep", {"model.aspects": [5, 10], "seed": range(3)})

    `inputs` are paths or globs. `sweep` has the keys of the command line, and `settings` all else.
    A job that fails raises nothing: its outcome has the `status` "failed", and an `error`.
    """
    given = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    if not given or not all(isinstance(one, str | os.PathLike) for one in given):
        raise EatmError("A grid records where its documents came from. Give the paths of files or folders.")
    axes: dict[str, list[Any]] = {"input": [path for one in given for path in matches(os.fspath(one))]}
    for key, values in (sweep or {}).items():
        is_single = isinstance(values, str | Mapping) or not isinstance(values, Iterable)
        axes[key] = [values] if is_single else list(map(_plain, values))
    requests = []
    for combination in itertools.product(*axes.values()):
        config = {"input": None, "overwrite": overwrite, **asdict(settings or Settings())}
        chosen = dict(zip(axes, combination, strict=True))
        for key, value in chosen.items():
            _assign(config, key, value)
        swept = {key: value for key, value in chosen.items() if len(axes[key]) > 1}
        requests.append(Request(Path(out).expanduser(), config, swept))
    return list(run_requests(requests))


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _assign(config: dict[str, Any], key: str, value: Any) -> None:
    section, _, name = (f"{key}.name" if key in ("model", "inference") else key).rpartition(".")
    owner = config.get(section) if section else config
    if not isinstance(owner, dict) or name not in owner:
        raise EatmError(f"There is no setting {key}. Choose among: {', '.join(flattened(config))}.")
    owner[name] = value


def run_requests(requests: Sequence[Request]) -> Iterator[Outcome]:
    """Jobs that need no work come first."""
    defaults = flattened({"input": str(SAMPLE), **asdict(Settings())})
    sweeps = {sweep: JobFolders(sweep, defaults) for sweep in {request.sweep for request in requests}}
    for sweep in sweeps:
        require_writable_folder(sweep)
    pending: dict[Path, Job] = {}
    for request in requests:
        config = request.config
        folder = sweeps[request.sweep].folder(flattened(config), request.swept)
        try:
            job = Job(config["input"], folder, _settings(config), config["overwrite"])
            if not (outcome := job.skipped()):
                job.check()
        except Exception as error:
            outcome = record_failure(folder, config, error)
        if outcome:
            yield outcome
        elif pending.setdefault(folder, job) is not job:
            yield Outcome(folder, "skipped")  # the same job, asked for twice
    if pending:
        from eatm.experiments.batched import run_together  # PyTorch takes seconds to import

        yield from run_together(list(pending.values()))


def _settings(config: Mapping[str, Any]) -> Settings:
    return Settings(**{one.name: config[one.name] for one in fields(Settings)})
