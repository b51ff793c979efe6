"""The one runner of sweeps: from axes of values to jobs in their folders, and on to their outcomes."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from eatm.data import SAMPLE
from eatm.errors import EatmError
from eatm.experiments.folders import JobFolders
from eatm.experiments.jobs import Job, Outcome, record_failure
from eatm.experiments.keys import Values, flattened, matches
from eatm.io.storage import require_writable_folder
from eatm.settings import Settings

_Path = str | os.PathLike[str]
Report = Callable[[Outcome], None]


class Choice(NamedTuple):
    """One job's value on one axis. `spelling` is its override, if it came from the command line."""

    key: str
    value: Any
    is_swept: bool
    spelling: str = ""


@dataclass(frozen=True, eq=False)
class Request:
    """A job as it was asked for, which may yet be refused. `config` holds its keys as nested dicts."""

    number: int
    folder: Path
    config: Mapping[str, Any]
    choices: Sequence[Choice]


def expand(axes: Iterable[Sequence[Choice]]) -> list[Sequence[Choice]]:
    """Every combination, with the last axis changing fastest."""
    if jobs := list(itertools.product(*axes)):
        return list(jobs)
    raise EatmError("This sweep has no jobs. Check its ranges.")


def placed(
    jobs: Iterable[Sequence[Choice]],
    configure: Callable[[int, Sequence[Choice]], dict[str, Any]],
    defaults: Values,
    command: str | None = None,
    first_number: int = 0,
) -> Iterator[Request]:
    """Give each job its config, and its folder within that config's `out`.

    Commands may share an `out`, so any but `learn` and `grid`, which have their jobs in common, names itself.
    """
    sweeps: dict[str, JobFolders] = {}
    for number, choices in enumerate(jobs, first_number):
        config = configure(number, choices)
        if (out := config["out"]) not in sweeps:
            if out:
                require_writable_folder(Path(out).expanduser())
            sweeps[out] = JobFolders(Path(out).expanduser(), defaults)
        swept = {choice.key: choice.value for choice in choices if choice.is_swept}
        values = flattened(config) | ({"command": command} if command else {})
        yield Request(number, sweeps[out].folder(values, swept), config, choices)


def run_sweep(
    requests: Sequence[Request], way: Callable[[dict[Request, Job], Report], None], report: Report
) -> None:
    """Report each job of `learn` once. Only those that have work left to do are handed to the `way`."""
    pending: dict[Request, Job] = {}
    repeats: dict[Path, int] = {}
    for request in requests:
        if request.folder in repeats:
            repeats[request.folder] += 1
        elif isinstance(job := prepared(request.folder, request.config), Outcome):
            report(job)
        else:
            pending[request], repeats[request.folder] = job, 0

    def report_with_repeats(outcome: Outcome) -> None:
        report(outcome)
        for _ in range(repeats[outcome.folder]):
            report(outcome if outcome.error else replace(outcome, status="skipped", warnings=()))

    if pending:
        way(pending, report_with_repeats)


def prepared(folder: Path, config: Mapping[str, Any]) -> Job | Outcome:
    """The job, or its outcome if it has finished before or is refused."""
    try:
        job = Job.of(folder, config)
        if not (outcome := job.skipped()):
            job.check()
    except Exception as error:
        return record_failure(folder, config, error)
    return outcome or job


def in_batches(jobs: dict[Request, Job], report: Report) -> None:
    from eatm.experiments.batching import run_jobs  # PyTorch takes seconds to import

    run_jobs(list(jobs.values()), report)


def grid(
    inputs: _Path | Iterable[_Path],
    out: _Path,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    settings: Settings | None = None,
    overwrite: bool = False,
    outputs: str = "all",
) -> list[Outcome]:
    """Learn a template for every input and every combination of values, as `eatm grid` does.

    >>> outcomes = grid("categories/*.jsonl", "sweep", {"model.aspects": [5, 10], "seed": range(3)})

    `inputs` are paths or globs. `sweep` has the keys of the command line, and `settings` all else.
    `outputs="model"` writes only what `compare` needs.
    A job that fails raises nothing: its outcome has the `status` "failed", and an `error`.
    """
    given = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    if not given or not all(isinstance(one, str | os.PathLike) for one in given):
        raise EatmError("A grid records where its documents came from. Give the paths of files or folders.")
    values = {"input": [path for one in given for path in matches(os.fspath(one))]}
    values |= {key: _listed(own) for key, own in (sweep or {}).items()}
    if not all(values.values()):
        return []

    def configure(_number: int, choices: Sequence[Choice]) -> dict[str, Any]:
        config = {"input": None, "overwrite": overwrite, "outputs": outputs, **asdict(settings or Settings())}
        for choice in choices:
            _assign(config, choice.key, choice.value)
        return config | {"out": os.fspath(out) or "."}

    jobs = expand([Choice(key, value, len(own) > 1) for value in own] for key, own in values.items())
    requests = list(placed(jobs, configure, flattened({"input": str(SAMPLE), **asdict(Settings())})))
    outcomes: list[Outcome] = []
    run_sweep(requests, in_batches, outcomes.append)
    return in_order(outcomes, requests)


def in_order(outcomes: Iterable[Outcome], requests: Sequence[Request]) -> list[Outcome]:
    """An outcome for each request. Jobs end in any order."""
    by_folder: dict[Path, list[Outcome]] = {}
    for outcome in outcomes:
        by_folder.setdefault(outcome.folder, []).append(outcome)
    return [by_folder[request.folder].pop(0) for request in requests]


def _listed(values: Any) -> list[Any]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        return [values]
    return [value.item() if isinstance(value, np.generic) else value for value in values]


def _assign(config: dict[str, Any], key: str, value: Any) -> None:
    section, _, name = (f"{key}.name" if key in ("model", "inference") else key).rpartition(".")
    owner = config.get(section) if section else config
    if not isinstance(owner, dict) or name not in owner:
        raise EatmError(f"There is no setting {key}. Choose among: {', '.join(flattened(config))}.")
    owner[name] = value
