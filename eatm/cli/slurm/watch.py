"""Waiting for tasks, and deciding what each one's end means."""

import logging
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from submitit.core.utils import (
    FailedJobError,
    FailedSubmissionError,
    pickle_load,
)

from eatm.cli.slurm.claims import Claim
from eatm.cli.slurm.cluster import CAUSES, UNRECORDED, arrays_of
from eatm.cli.slurm.errand import Stop
from eatm.cli.slurm.submitting import Submitter, undisturbed
from eatm.errors import EatmError
from eatm.experiments.jobs import Job, Outcome
from eatm.experiments.records import has_finished
from eatm.experiments.sweeps import Report, Request, prepared
from eatm.report.display import counted

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS, _MOST_LOOKS_A_SECOND = 0.5, 200  # for results, in the file system
_LEAST_SECONDS_BETWEEN_QUESTIONS, _MOST_SECONDS_BETWEEN_QUESTIONS = 5.0, 60.0  # to SLURM

# How long such a state must last. A task passes through some when it is requeued, and a shared file
# system or the accounts may lag.
_SECONDS_OF_DOUBT = 10.0
_SECONDS_OF_LONGER_DOUBT = {"COMPLETED": 120.0, UNRECORDED: 120.0, "COMPLETING": 600.0}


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
        self.was_alive |= state not in CAUSES
        self.has_ended = state in CAUSES and now - self.since >= doubt

    def ending(self) -> Outcome | Stop | str | None:
        """What the task returned, or the cause for which it did not, or None if it may yet."""
        result = Path(self.claim.result)
        if self.has_ended:
            with suppress(OSError):
                next(result.parent.iterdir(), None)  # NFS then forgets that the result was missing
        if not result.exists():
            return CAUSES[self.state] if self.has_ended else None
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
            with undisturbed():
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
            arrays = ", ".join(arrays_of(found))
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
        is_cut_short = ending in (Stop.REQUEUE_FAILED, CAUSES["TIMEOUT"], CAUSES["PREEMPTED"])
        if is_cut_short and self._resubmissions[request] < most:
            self._resubmissions[request] += 1
            return None
        if is_cut_short or isinstance(ending, Stop):
            ending = (
                f"{ending if isinstance(ending, str) else CAUSES['TIMEOUT']}, and its requeues are used up: "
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
        own = arrays_of([task.claim.task for task in self._tasks.values() if task.is_own])
        left = set(arrays_of([task.claim.task for task in self._tasks.values() if task.was_alive]))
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
