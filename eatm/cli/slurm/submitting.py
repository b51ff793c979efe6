"""From requests to job arrays."""

import logging
import math
import shutil
import signal
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

import submitit
from hydra.core.singleton import Singleton
from hydra_plugins.hydra_submitit_launcher.config import BaseQueueConf
from omegaconf import DictConfig
from submitit.core.utils import (
    cloudpickle_dump,
)

from eatm.cli.slurm.claims import Claim, Claims
from eatm.cli.slurm.cluster import Cluster, arrays_of
from eatm.cli.slurm.errand import Errand
from eatm.errors import EatmError
from eatm.experiments.sweeps import Request
from eatm.report.display import counted

logger = logging.getLogger(__name__)


def notes_folder(config: DictConfig) -> Path:
    """What all commands and tasks of a sweep share. By default, the logs are there too."""
    return Path(config.hydra.sweep.dir).absolute() / ".submitit"


class Submitter:
    """Makes arrays of requests, as the keys of the plugin's `launcher` ask."""

    def __init__(self, launcher: Any, overrides_of: Callable[[Request], list[str]]) -> None:
        if not shutil.which("srun"):
            raise EatmError("There is no srun on this machine. Start the sweep on a login node.")
        self._launcher, self._overrides_of = launcher, overrides_of
        self._keys, self._notes = dict(launcher.params), notes_folder(launcher.config)
        self._folder = self._keys.pop("submitit_folder")
        self.max_num_timeout = self._keys.pop("max_num_timeout")
        self.cluster = Cluster(self._keys["additional_parameters"].get("clusters"))
        self.claims = Claims(self._notes / "claims")
        self._notes.mkdir(parents=True, exist_ok=True)
        if mode := launcher.config.hydra.sweep.get("mode"):
            self._notes.parent.chmod(int(str(mode), 8))

    def submit(self, requests: Sequence[Request], submitted: Callable[[Request, Claim], None]) -> None:
        """In arrays of like size. They share `array_parallelism`, or take turns if it is too small."""
        count = math.ceil(len(requests) / self.cluster.max_array_size())
        parallelism = self._keys["array_parallelism"] or len(requests)  # to SLURM, 0 is no limit
        side_by_side, launcher = min(count, parallelism), self._pickled_launcher()
        arrays: list[str] = []
        for part in range(count):
            some = requests[len(requests) * part // count : len(requests) * (part + 1) // count]
            share = (parallelism + part % side_by_side) // side_by_side
            after = arrays[part - side_by_side] if part >= side_by_side else None
            executor = self._executor(share, after)
            with undisturbed():
                tasks = executor.submit_array([self._errand(request, launcher) for request in some])
                for request, task in zip(some, tasks, strict=True):
                    submitted(request, self._claim(request, task))
            arrays += arrays_of([tasks[0].job_id])
            logger.info("Submitted %s to SLURM as %s", counted(len(some), "job"), arrays[-1])

    def _pickled_launcher(self) -> Path:
        """Once for all tasks, since it is large and slow to pickle."""
        path = self._notes / f"launcher-{uuid.uuid4().hex[:8]}.pkl"
        cloudpickle_dump((self._launcher, Singleton.get_state()), path)
        return path

    def _executor(self, parallelism: int, after: str | None) -> submitit.AutoExecutor:
        keys: dict[str, Any] = self._keys | {"array_parallelism": parallelism}
        if after:
            waiting = {"dependency": f"afterany:{after}"}
            keys["additional_parameters"] = keys["additional_parameters"] | waiting
        general = {one.name for one in fields(BaseQueueConf)}
        executor = submitit.AutoExecutor(self._folder, "slurm", slurm_max_num_timeout=self.max_num_timeout)
        executor.update_parameters(**{key if key in general else f"slurm_{key}": keys[key] for key in keys})
        return executor

    def _errand(self, request: Request, launcher: Path) -> Errand:
        return Errand(launcher, self.claims, request.folder.name, request.number, self._overrides_of(request))

    def _claim(self, request: Request, task: submitit.Job[Any]) -> Claim:
        log = task.paths.stdout if self._keys["stderr_to_stdout"] else task.paths.stderr
        claim = Claim(task.job_id, str(task.paths.result_pickle), str(log))
        self.claims.stake(request.folder.name, claim)
        return claim


@contextmanager
def undisturbed() -> Iterator[None]:
    """Put off Ctrl-C and a hang-up, so that an array is never accepted without its id being noted."""
    disturbances, put_off = (signal.SIGINT, signal.SIGHUP, signal.SIGTERM), []
    handlers = {one: signal.signal(one, lambda number, _: put_off.append(number)) for one in disturbances}
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, disturbances)  # a terminal signals sbatch too
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        for one, handler in handlers.items():
            signal.signal(one, handler)
        for number in put_off:
            signal.raise_signal(number)
