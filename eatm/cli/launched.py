"""Running a sweep's jobs through one of Hydra's launchers, on this side and in its workers."""

import os
import sys
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

from hydra.core.hydra_config import HydraConfig
from hydra.core.plugins import Plugins
from hydra.plugins.launcher import Launcher
from hydra.types import HydraContext
from omegaconf import DictConfig, open_dict, read_write

from eatm.cli.arguments import as_text
from eatm.cli.configs import as_dict, built
from eatm.cli.launchers import cores_for_a_job, holding_a_gpu, kind_of_launcher, require_resources
from eatm.cli.ledger import Ledger
from eatm.cli.messages import explain, route_messages
from eatm.errors import EatmError
from eatm.experiments.jobs import Outcome, forget_peak_memory
from eatm.experiments.sweeps import Report, Request, prepared
from eatm.inference.kernel_caches import compiling_in_turn

if TYPE_CHECKING:
    from eatm.experiments.batching import Corpora

# Tells a worker its job's number and folder. As `out`, Hydra would create the folder.
_PLACE_KEY = "place_in_sweep"


@dataclass(frozen=True)
class Worker:
    """Hydra's task function. It travels to the launcher's workers, and raises nothing of a job's.

    Attributes:
        launcher: as `kind_of_launcher` names it.
        threads: a job's share of the cores, unless it has its own.
        locks: a folder that all workers see.
    """

    command: str
    launcher: str
    threads: int | None
    locks: Path
    ledger: Ledger | None = None

    def __call__(self, composed: DictConfig) -> Outcome:
        route_messages()
        if self.launcher != "basic":
            os.environ["TTY_COMPATIBLE"] = "0"  # or else workers draw their progress bars over each other
        number, folder = self._place(composed)
        if self.ledger:
            self.ledger.note_start(number, folder.name)
        with holding_a_gpu(self.locks, composed) if self.launcher == "joblib" else nullcontext():
            outcome = (self._learn if self.command == "learn" else self._run)(composed, folder)
        if self.ledger:
            self.ledger.note_end(number, outcome)
        return outcome

    def _place(self, composed: DictConfig) -> tuple[int, Path]:
        with open_dict(composed):
            number, spelled = composed.pop(_PLACE_KEY)
        folder = Path(unquote(spelled, errors="surrogateescape"))
        job: Any = HydraConfig.get().job
        with read_write(job):
            job.num = number  # the launcher counts only the jobs that it is given
        if composed.out:
            composed.out = as_text(str(folder))
        if "threads" in composed and composed.threads is None:
            composed.threads = self.threads
        return number, folder

    def _learn(self, composed: DictConfig, folder: Path) -> Outcome:
        if isinstance(job := prepared(folder, as_dict(composed)), Outcome):
            return job
        from eatm.experiments.batching import run_jobs

        forget_peak_memory()
        outcomes: list[Outcome] = []
        with nullcontext() if self.launcher == "basic" else compiling_in_turn(self.locks / "numba.lock"):
            run_jobs([job], outcomes.append, _corpora_of_this_process())
        return outcomes[0]

    def _run(self, composed: DictConfig, folder: Path) -> Outcome:
        try:
            objective = import_module(f"eatm.cli.{self.command}").run(built(composed))
        except Exception as error:
            if (cause := explain(error, self.command)) is None:
                sys.excepthook(type(error), error, error.__traceback__)
            return Outcome(folder, "failed", error=cause or f"{type(error).__name__}: {error}")
        return Outcome(folder, "finished", {"objective": objective})


@cache
def _corpora_of_this_process() -> "Corpora":
    from eatm.experiments.batching import Corpora

    return Corpora()


def overrides_of(request: Request) -> list[str]:
    """What a launcher is given for one job."""
    folder = quote(os.fsencode(request.folder))
    return [*(choice.spelling for choice in request.choices), f"+{_PLACE_KEY}=[{request.number},'{folder}']"]


class Launched:
    """A way to run jobs. It reports each once, unless the launcher itself gives up."""

    def __init__(self, command: str, context: HydraContext, config: DictConfig) -> None:
        require_resources(config)
        self._command, self._context, self._config = command, context, config
        self._kind = kind_of_launcher(config)

    def __call__(self, requests: Collection[Request], report: Report) -> None:
        size = self._config.hydra.sweeper.get("max_batch_size") or len(requests)
        for first in range(0, len(requests), size):
            some, ledger = list(requests)[first : first + size], Ledger(Path(self._config.hydra.sweep.dir))
            if self._kind == "basic":
                self._launch_here(some, ledger, report)
            elif self._kind == "slurm":
                self._submit(some, report)
            else:
                self._launch(some, ledger, report)

    def _launch_here(self, requests: Sequence[Request], ledger: Ledger, report: Report) -> None:
        launcher = self._launcher(Worker(self._command, self._kind, None, ledger.folder))
        for request in requests:
            (ended,) = launcher.launch([overrides_of(request)], request.number)
            report(ended.return_value)

    def _submit(self, requests: Sequence[Request], report: Report) -> None:
        from eatm.cli.slurm.submitting import Submitter, notes_folder  # submitit is an extra
        from eatm.cli.slurm.watch import Watch

        threads, notes = cores_for_a_job(self._config, len(requests)), notes_folder(self._config)
        launcher = self._launcher(Worker(self._command, self._kind, threads, notes))
        submitter = Submitter(launcher, overrides_of)
        Watch(submitter, self._command == "learn", report).see_through(requests)

    def _launch(self, requests: Sequence[Request], ledger: Ledger, report: Report) -> None:
        threads = cores_for_a_job(self._config, len(requests))
        launcher = self._launcher(Worker(self._command, self._kind, threads, ledger.folder, ledger))
        with ledger.watched(report):
            try:
                for ended in launcher.launch(list(map(overrides_of, requests)), requests[0].number):
                    _ = ended.return_value  # which raises what the worker itself did
            except Exception as error:
                if explain(error, self._command):
                    raise
                raise _gave_up(error, ledger.unended()) from error

    def _launcher(self, worker: Worker) -> Launcher:
        return Plugins.instance().instantiate_launcher(
            hydra_context=self._context, task_function=worker, config=self._config
        )


def _gave_up(error: Exception, unended: Sequence[str]) -> EatmError:
    cause = " ".join(str(error).split())[:300]
    during = f" during {', '.join(unended)}" if unended else ""
    return EatmError(
        f"The sweep stopped{during} ({type(error).__name__}: {cause}).\nThe same command resumes the work."
    )
