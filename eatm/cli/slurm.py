"""Seeing a sweep's jobs through on SLURM, whatever becomes of a task or of the command.

Submitit writes the scripts, submits and requeues, and Hydra's plugin runs a job within its task. The
plugin's own `launch` is left out: it gives up at a killed task, or without accounting waits for ever.
"""

import logging
import math
import os
import re
import shutil
import signal
import subprocess
import time
import uuid
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

import submitit
from hydra.core.singleton import Singleton
from hydra_plugins.hydra_submitit_launcher.config import BaseQueueConf
from omegaconf import DictConfig
from submitit.core.utils import (
    FailedJobError,
    FailedSubmissionError,
    UncompletedJobError,
    cloudpickle_dump,
    pickle_load,
)

from eatm.cli.ledger import Claim, Claims
from eatm.errors import EatmError
from eatm.experiments.jobs import Job, Outcome
from eatm.experiments.records import has_finished
from eatm.experiments.sweeps import Report, Request, prepared
from eatm.io.storage import replacing
from eatm.report.display import counted

logger = logging.getLogger(__name__)

_DEFAULT_MAX_ARRAY_SIZE = 1001
_SECONDS_FOR_AN_ANSWER = 60
_SECONDS_FOR_A_CLAIM = 90
_SECONDS_BETWEEN_LOOKS, _MOST_LOOKS_A_SECOND = 0.5, 200  # for results, in the file system
_LEAST_SECONDS_BETWEEN_QUESTIONS, _MOST_SECONDS_BETWEEN_QUESTIONS = 5.0, 60.0  # to SLURM

# Our own states, for a task that squeue does not list, and for one that sacct alone was asked for in vain.
_GONE, _UNRECORDED = "GONE", "UNRECORDED"
# The states in which a task without a result has ended, and what they tell the user.
_CAUSES = {
    "BOOT_FAIL": "lost its node",
    "CANCELLED": "was cancelled",
    "COMPLETED": "left no result",
    "COMPLETING": "was stopped, and its node does not answer",
    "DEADLINE": "missed its deadline",
    "FAILED": "crashed or was killed",
    "NODE_FAIL": "lost its node",
    "OUT_OF_MEMORY": "ran out of memory: raise hydra.launcher.mem_gb",
    "PREEMPTED": "was preempted",
    "TIMEOUT": "ran out of time",
    _GONE: "left the queue without a result",
    _UNRECORDED: "is not known to sacct",
}
# How long such a state must last. A task passes through some when it is requeued, and a shared file
# system or the accounts may lag.
_SECONDS_OF_DOUBT = 10.0
_SECONDS_OF_LONGER_DOUBT = {"COMPLETED": 120.0, _UNRECORDED: 120.0, "COMPLETING": 600.0}


def notes_folder(config: DictConfig) -> Path:
    """What all commands and tasks of a sweep share. By default, the logs are there too."""
    return Path(config.hydra.sweep.dir).absolute() / ".submitit"


class Cluster:
    """SLURM's commands, any of which may be missing or fail. `name` is for sbatch's `--clusters`."""

    def __init__(self, name: str | None) -> None:
        self._options = [f"--clusters={name}"] if name else []

    def max_array_size(self) -> int:
        config = self._answer("scontrol", "show", "config") or ""
        limits = re.findall(r"\b(?:MaxArraySize|max_array_tasks) *= *(\d+)", config)
        return max(1, min(map(int, limits), default=_DEFAULT_MAX_ARRAY_SIZE))

    def cancel(self, ids: Collection[str]) -> bool:
        return self._answer("scancel", *ids) is not None

    def states(self, tasks: Collection[str]) -> dict[str, str]:
        """A task is left out if SLURM could not be asked for it."""
        queued = self._queued(tasks)
        if queued is None:
            unlisted = {} if shutil.which("squeue") else dict.fromkeys(tasks, _UNRECORDED)
            accounted = self._accounted(tasks)
            return {} if accounted is None else unlisted | accounted
        gone = dict.fromkeys(set(tasks) - set(queued), _GONE)
        accounted = (self._accounted(gone) if gone else None) or {}
        # The accounts know why a task ended, but may also hold that a lost one still runs.
        return gone | {task: state for task, state in accounted.items() if state in _CAUSES} | queued

    def _queued(self, tasks: Collection[str]) -> dict[str, str] | None:
        options = "--noheader", "--all", "--states=all", "--array", "--format=%i|%T"
        table = self._answer("squeue", *options, f"--jobs={','.join(_arrays_of(tasks))}")
        return None if table is None else dict(_states_in(table))

    def _accounted(self, tasks: Collection[str]) -> dict[str, str] | None:
        table = self._answer("sacct", "-o", "JobID,State", "--parsable2", "-j", ",".join(_arrays_of(tasks)))
        return None if table is None else dict(_states_in(table))

    def _answer(self, program: str, *arguments: str) -> str | None:
        # A user's own defaults, such as SQUEUE_PARTITION, would hide tasks.
        env = {key: value for key, value in os.environ.items() if not key.startswith(f"{program.upper()}_")}
        env["SLURM_BITSTR_LEN"] = "0"  # or else long lists of tasks are cut short
        command = [program, *self._options, *arguments]
        try:
            ran = subprocess.run(
                command, capture_output=True, errors="replace", env=env, timeout=_SECONDS_FOR_AN_ANSWER
            )
        except (OSError, subprocess.TimeoutExpired):
            return None
        return ran.stdout if ran.returncode == 0 or "Invalid job id" in ran.stderr else None


def _arrays_of(tasks: Collection[str]) -> list[str]:
    return sorted({task.partition("_")[0] for task in tasks})


def _states_in(table: str) -> Iterator[tuple[str, str]]:
    """From lines such as `7|RUNNING`, `8_0|CANCELLED by 1000` and `8_[1,4-20:2%256]|PENDING`."""
    for array, indices, state in re.findall(r"^(\d+)(?:_\[?([\d,:-]+)[%\d\]]*)?\|(\w+)", table, re.MULTILINE):
        if not indices:
            yield array, state
        for first, last, step in re.findall(r"(\d+)(?:-(\d+))?(?::(\d+))?", indices):
            for index in range(int(first), int(last or first) + 1, int(step or 1)):
                yield f"{array}_{index}", state


class Stop(Enum):
    """Why a task that was told to stop did not requeue itself."""

    TOO_OFTEN = auto()
    REQUEUE_FAILED = auto()  # its node has no scontrol, or the cluster forbids it


@dataclass(frozen=True)
class Errand:
    """What a task does on its node. `launcher` is the pickle that all tasks of a submission share."""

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
        """A command that is killed as it submits leaves tasks of which no later one can know."""
        task, deadline = submitit.JobEnvironment().job_id, time.monotonic() + _SECONDS_FOR_A_CLAIM
        while not (claim := self.claims.on(self.job)) or claim.task != task:
            if time.monotonic() > deadline:
                raise EatmError(f"{self.job} is not this task's to run.")
            time.sleep(1)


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
            with _undisturbed():
                tasks = executor.submit_array([self._errand(request, launcher) for request in some])
                for request, task in zip(some, tasks, strict=True):
                    submitted(request, self._claim(request, task))
            arrays += _arrays_of([tasks[0].job_id])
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
def _undisturbed() -> Iterator[None]:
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


@dataclass(eq=False)
class _Task:
    """A job at SLURM.

    Attributes:
        is_own: this command submitted it.
        was_alive: during this command. If not, its end is old news, and the job is run again.
        state: as SLURM last gave it, and `since` when.
    """

    request: Request
    claim: Claim
    is_own: bool
    was_alive: bool
    state: str = ""
    since: float = 0.0
    has_ended: bool = False

    def note(self, state: str, now: float) -> None:
        if state != self.state:
            self.state, self.since = state, now
        doubt = _SECONDS_OF_LONGER_DOUBT.get(state, _SECONDS_OF_DOUBT)
        self.was_alive |= state not in _CAUSES
        self.has_ended = state in _CAUSES and now - self.since >= doubt

    def ending(self) -> Outcome | Stop | str | None:
        """What the task returned, or the cause for which it did not, or None if it may yet."""
        result = Path(self.claim.result)
        if self.has_ended:
            with suppress(OSError):
                next(result.parent.iterdir(), None)  # NFS then forgets that the result was missing
        if not result.exists():
            return _CAUSES[self.state] if self.has_ended else None
        kind, value = pickle_load(result)
        return value if kind == "success" else f"failed with {value.strip().splitlines()[-1]}"


class Watch:
    """Reports each job once, as it ends. `keeps_records` holds for `learn` alone."""

    def __init__(self, submitter: Submitter, keeps_records: bool, report: Report) -> None:
        self._submitter, self._cluster, self._claims = submitter, submitter.cluster, submitter.claims
        self._keeps_records, self._report = keeps_records, report
        self._unsubmitted: list[Request] = []
        self._tasks: dict[Request, _Task] = {}
        self._resubmissions: Counter[Request] = Counter()
        self._news_at = self._next_question = 0.0
        self._is_answered = True

    def see_through(self, requests: Sequence[Request]) -> None:
        self._unsubmitted = list(requests)
        try:
            while self._unsubmitted or self._tasks:
                if self._unsubmitted and self._may_submit():
                    self._place()
                time.sleep(max(_SECONDS_BETWEEN_LOOKS, len(self._tasks) / _MOST_LOOKS_A_SECOND))
                if self._tasks and time.monotonic() >= self._next_question:
                    self._ask()
                self._collect()
        except KeyboardInterrupt:
            with _undisturbed():
                self._cancel()
            raise

    def _may_submit(self) -> bool:
        """One submission at a time keeps to `array_parallelism`. It waits for the jobs that are in doubt."""
        return all(task.was_alive and not task.is_own for task in self._tasks.values())

    def _place(self) -> None:
        with self._claims.lock:
            self._unsubmitted = [request for request in self._unsubmitted if not self._is_seen_to(request)]
            if self._unsubmitted and self._may_submit():
                self._submit()
        self._news_at = self._next_question = time.monotonic()

    def _is_seen_to(self, request: Request) -> bool:
        """By another command, whose task has the job or has finished it meanwhile."""
        claim = self._claims.on(request.folder.name)
        if claim and not Path(claim.result).exists():
            self._tasks[request] = _Task(request, claim, is_own=False, was_alive=False)
        elif outcome := self._stored(request):
            self._report(outcome)
        else:
            return False
        return True

    def _submit(self) -> None:
        def submitted(request: Request, claim: Claim) -> None:
            self._tasks[request] = _Task(request, claim, is_own=True, was_alive=True)
            if self._keeps_records:  # a command that sweeps other keys would give the folder another label
                request.folder.mkdir(parents=True, exist_ok=True)

        # Other commands' sweeps may hold a job twice. Its folder has room for one at a time.
        distinct = {request.folder: request for request in self._unsubmitted}
        try:
            self._submitter.submit(list(distinct.values()), submitted)
        except (FailedJobError, FailedSubmissionError) as error:
            if not any(task.is_own for task in self._tasks.values()):
                raise EatmError(f"SLURM refused the jobs. {' '.join(str(error).split())}") from error
            logger.warning("SLURM refused some jobs. They are offered again when the others have ended.")
        self._unsubmitted = [request for request in self._unsubmitted if request not in self._tasks]

    def _ask(self) -> None:
        """Ever more rarely: a task that ends well tells so by its result."""
        tasks = self._tasks.values()
        states, now = self._cluster.states([task.claim.task for task in tasks]), time.monotonic()
        in_doubt = [task for task in tasks if not task.was_alive]
        for task in tasks:
            if task.claim.task in states:
                task.note(states[task.claim.task], now)
        if found := [task.claim.task for task in in_doubt if task.was_alive]:
            arrays = ", ".join(_arrays_of(found))
            logger.info("Waiting for %s that SLURM already has, in %s", counted(len(found), "job"), arrays)
        if self._is_answered and not states:
            logger.warning("Neither squeue nor sacct answers. The jobs are taken to go on.")
        self._is_answered = bool(states)
        pause = max(_LEAST_SECONDS_BETWEEN_QUESTIONS, (now - self._news_at) / 5)
        self._next_question = now + min(pause, _MOST_SECONDS_BETWEEN_QUESTIONS)

    def _collect(self) -> None:
        for request, task in list(self._tasks.items()):
            if (ending := task.ending()) is None:
                continue
            del self._tasks[request]
            outcome = self._outcome(task, ending)
            with self._claims.lock:
                self._claims.release(request.folder.name, task.claim)
            if outcome:
                self._report(outcome)
            else:
                self._unsubmitted.append(request)

    def _outcome(self, task: _Task, ending: Outcome | Stop | str) -> Outcome | None:
        """None if the job is to be submitted again."""
        request = task.request
        if isinstance(ending, Outcome):
            suffices = task.is_own or ending.error or not self._keeps_records or self._stored(request)
            return replace(ending, folder=request.folder) if suffices else None
        if not task.was_alive:
            return None
        if stored := self._stored(request):  # it was killed on its way out
            return stored if stored.error else replace(stored, status="finished")
        most = self._submitter.max_num_timeout
        is_cut_short = ending in (Stop.REQUEUE_FAILED, _CAUSES["TIMEOUT"], _CAUSES["PREEMPTED"])
        if is_cut_short and self._resubmissions[request] < most:
            self._resubmissions[request] += 1
            return None
        if is_cut_short or isinstance(ending, Stop):
            ending = (
                f"{ending if isinstance(ending, str) else _CAUSES['TIMEOUT']}, and its requeues are used up: "
                f"raise hydra.launcher.timeout_min, or hydra.launcher.max_num_timeout from {most}"
            )
        return self._failed(request, f"SLURM's task {task.claim.task} {ending}. {_about(task.claim.log)}")

    def _stored(self, request: Request) -> Outcome | None:
        """If the folder now holds what is asked for."""
        if self._keeps_records and has_finished(request.folder):
            job = prepared(request.folder, request.config)
            return job if isinstance(job, Outcome) else None
        return None

    def _failed(self, request: Request, cause: str) -> Outcome:
        if self._keeps_records:
            return Job.of(request.folder, request.config).failed(EatmError(cause))
        return Outcome(request.folder, "failed", error=cause)

    def _cancel(self) -> None:
        """Tasks of another command are left to it. Claims stay, since a cancelled task may linger."""
        own = _arrays_of([task.claim.task for task in self._tasks.values() if task.is_own])
        left = set(_arrays_of([task.claim.task for task in self._tasks.values() if task.was_alive]))
        if own and self._cluster.cancel(own):
            logger.info("Cancelled %s at SLURM", ", ".join(own))
            left -= set(own)
        if left:
            logger.warning("Some jobs go on. To end them, run: scancel %s", " ".join(sorted(left)))


def _about(log: str) -> str:
    """Where a task's log is, and its last word on memory, or else on any error."""
    try:
        lines = Path(log).read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return f"It wrote no log to {log}"
    errors = [line.strip()[:200] for line in lines if "error" in line.lower()]
    telling = [line for line in errors if "memory" in line.lower()] or errors
    return f'Its log says "{telling[-1]}": {log}' if telling else f"Its log is {log}"
