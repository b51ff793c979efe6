"""What a task does on its node, also when it is told to stop."""

import os
import signal
import subprocess
import time
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

import submitit
from submitit.core.utils import (
    UncompletedJobError,
    cloudpickle_dump,
    pickle_load,
)

from eatm.cli.slurm.claims import Claim, Claims
from eatm.errors import EatmError
from eatm.experiments.jobs import Outcome
from eatm.io.storage import replacing

_SECONDS_FOR_A_CLAIM = 90


class Stop(Enum):
    """Why a task that was told to stop did not requeue itself."""

    TOO_OFTEN = auto()
    REQUEUE_FAILED = auto()  # its node has no scontrol, or the cluster forbids it


@dataclass(frozen=True)
class Errand:
    """`launcher` is the pickle that all tasks of a submission share."""

    launcher: Path
    claims: Claims
    job: str
    number: int
    overrides: list[str]

    def __call__(self) -> Outcome:
        _exit_when_warned()
        self._await_claim()
        launcher, singletons = pickle_load(self.launcher)
        return launcher(self.overrides, "hydra.sweep.dir", self.number, "", singletons).return_value

    def checkpoint(self) -> submitit.helpers.DelayedSubmission:
        """Submitit requeues only what has this method. A fit saves its state by itself."""
        return submitit.helpers.DelayedSubmission(self)

    def _await_claim(self) -> None:
        """A command that is killed as it submits leaves tasks without a claim, whose job another may have."""
        task, deadline = submitit.JobEnvironment(), time.monotonic() + _SECONDS_FOR_A_CLAIM
        while (claim := self.claims.on(self.job)) and claim.task != task.job_id:
            if time.monotonic() > deadline:
                raise EatmError(f"{self.job} is not this task's to run.")
            time.sleep(1)
        if not claim:
            self.claims.stake(
                self.job, Claim(task.job_id, str(task.paths.result_pickle), str(task.paths.stderr))
            )


def _exit_when_warned() -> None:
    """Submitit's handler ends a task by an exception in the midst of its job, which may take it for a fault.

    Not even SystemExit gets through: in a call to a kernel, Numba turns it into SystemError.
    """
    task = submitit.JobEnvironment()
    warning = signal.Signals[f"SIG{task.USR_SIG}"]
    requeue: Any = signal.getsignal(warning)

    def leave_as_result(stop: Stop) -> None:
        with replacing(task.paths.result_pickle) as scratch:
            cloudpickle_dump(("success", stop), scratch)

    def handle(*details: object) -> None:
        try:
            requeue(*details)
        except UncompletedJobError:
            leave_as_result(Stop.TOO_OFTEN)
        except (OSError, subprocess.SubprocessError) as error:
            if getattr(error, "returncode", None) != -signal.SIGTERM:  # requeueing may end scontrol itself
                leave_as_result(Stop.REQUEUE_FAILED)
        finally:
            os._exit(1)

    if task.global_rank == 0:  # submitit leaves it to the first process of a task
        signal.signal(warning, handle)
