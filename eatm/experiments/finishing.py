"""What a sweep's jobs do after their fit, beside the next batch's sampling.

Models alone are written by a thread. Labelling, mining and drawing a report would hold Python's lock
against the sampler, so they take worker processes, if there are jobs enough to pay for those.
"""

import math
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple, Self

from joblib.externals.loky import ProcessPoolExecutor

from eatm import pipeline
from eatm.errors import EatmError
from eatm.experiments.jobs import Job, Outcome, hushed
from eatm.inference.engines import engine_named
from eatm.inference.problem import Problem
from eatm.io.reading import title_of
from eatm.model.material import Material
from eatm.patterns.labelling import FixedLabels
from eatm.run import FittedRun
from eatm.settings import Settings
from eatm.stopwatch import Stopwatch
from eatm.text.collector import collector_paused

# Starting a worker takes about as long as finishing so many small jobs.
_JOBS_PER_WORKER = 8
# A worker unpacks the corpus for each chunk of its jobs, and tells of them when the chunk ends.
_MOST_JOBS_IN_A_CHUNK = 8


class _Survey(NamedTuple):
    labels: FixedLabels
    stopwatch: Stopwatch


@dataclass(eq=False)
class SharedCorpus:
    """`surveys` has the fixed labels under each method for patterns that a job has asked for."""

    material: Material
    surveys: dict[str, Future[_Survey]] = field(default_factory=dict)


@dataclass(eq=False)
class Task:
    """A job on its way. It has a `problem` to solve unless its folder holds the `fitted` run."""

    job: Job
    corpus: SharedCorpus
    stopwatch: Stopwatch
    warnings: list[str]
    problem: Problem | None
    fitted: FittedRun | None
    pays_for_survey: bool = False


class _Parcel(NamedTuple):
    """All that a worker is sent of one job."""

    job: Job
    fitted: FittedRun
    stopwatch: Stopwatch
    warnings: list[str]


class Finisher:
    """`report` may be called from another thread, but never from two at once."""

    def __init__(self, jobs: Sequence[Job], report: Callable[[Outcome], None]) -> None:
        self._report, self._reporting = report, threading.Lock()
        threads = min(job.settings.thread_count for job in jobs)
        whole = sum(job.outputs == "all" and is_batched(job) for job in jobs)
        self._workers = min(threads, whole // _JOBS_PER_WORKER) if threads > 1 else 0
        self._is_alone = len(jobs) == 1
        self._clerks = ThreadPoolExecutor(max(1, self._workers))
        self._pool: Any = self._workers and ProcessPoolExecutor(
            self._workers,
            initializer=partial(_serve, os.getpid()),
            env={"TTY_COMPATIBLE": "0"},  # or else they draw their progress bars over each other
        )
        self._is_stopping = False
        self._unfinished: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_details: object) -> None:
        try:
            if kind is None:
                self.wait()
        finally:
            self._is_stopping = True
            self._clerks.shutdown(wait=False, cancel_futures=True)
            if self._pool:
                self._pool.shutdown(kill_workers=True)
            self._clerks.shutdown()

    def report(self, outcome: Outcome) -> None:
        with self._reporting:
            self._report(outcome)

    def labels_here(self, job: Job) -> bool:
        return job.outputs == "all" and not (self._pool and is_batched(job))

    def expect(self, task: Task) -> None:
        """A worker can survey the corpus while it is being sampled."""
        if task.job.outputs == "all" and not self.labels_here(task.job):
            with suppress(BrokenExecutor):  # `finish` explains it
                self._start_survey(task)

    def finish(self, tasks: Sequence[Task]) -> None:
        """Returns once the tasks of the call before are done, so that results never pile up."""
        earlier = len(self._unfinished)
        for _, alike in groupby(tasks, lambda task: (task.corpus, _survey_key(task), task.job.outputs)):
            own = list(alike)
            size = min(_MOST_JOBS_IN_A_CHUNK, math.ceil(len(own) / self._workers)) if self._workers else 1
            for chunk in (own[first : first + size] for first in range(0, len(own), size)):
                if self._is_alone or self.labels_here(chunk[0].job):
                    self._finish(chunk)
                else:
                    self._unfinished.append(self._clerks.submit(self._finish, chunk))
        for _ in range(earlier):
            self._unfinished.popleft().result()

    def wait(self) -> None:
        while self._unfinished:
            self._unfinished.popleft().result()

    def _finish(self, tasks: Sequence[Task]) -> None:
        try:
            outcomes = self._outcomes(tasks)
        except BrokenExecutor as error:
            raise EatmError(
                "A worker was killed, perhaps for lack of memory. Lower threads: the same command resumes."
            ) from error
        except Exception as error:
            if self._is_stopping:  # such jobs are unfinished, and have not failed
                return
            outcomes = [task.job.failed(error) for task in tasks]
        for task, outcome in zip(tasks, outcomes, strict=True):
            task.fitted = None  # a thousand jobs' models would fill the memory
            self.report(outcome)

    def _outcomes(self, tasks: Sequence[Task]) -> list[Outcome]:
        parcels = [_Parcel(one.job, one.fitted, one.stopwatch, one.warnings) for one in tasks if one.fitted]
        if tasks[0].job.outputs == "model":
            return list(map(_write_model, parcels))
        labels, stopwatch = self._start_survey(tasks[0]).result()
        for task in tasks:
            if task.pays_for_survey:
                stopwatch.share_out([task.stopwatch], [1])
        return self._start(tasks[0], _complete, labels, parcels).result()

    def _start_survey(self, task: Task) -> Future[_Survey]:
        if (key := _survey_key(task)) not in task.corpus.surveys:
            task.corpus.surveys[key] = self._start(task, _survey, task.job.settings)
            task.pays_for_survey = True
        return task.corpus.surveys[key]

    def _start(self, task: Task, work: Callable[..., Any], *arguments: object) -> Future[Any]:
        """`work(material, *arguments)`, here or in a worker."""
        material = task.corpus.material
        if self.labels_here(task.job):
            (done := Future[Any]()).set_result(work(material, *arguments))
            return done
        return self._pool.submit(work, material.packed(), *arguments)


def _serve(sweep: int) -> None:
    """A worker leaves Ctrl-C to the sweep's process, and ends when that is gone."""

    def watch() -> None:
        while os.getppid() == sweep:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere an orphan keeps its parent's number
        threading.Thread(target=watch, daemon=True).start()


def is_batched(job: Job) -> bool:
    return engine_named(job.settings.inference.name).batches and not job.settings.inference.seconds


def _survey_key(task: Task) -> str:
    return repr(task.job.settings.patterns)


def _write_model(parcel: _Parcel) -> Outcome:
    try:
        parcel.job.write(parcel.fitted)
    except Exception as error:
        return parcel.job.failed(error)
    return Outcome(parcel.job.folder, "finished", parcel.fitted.metrics, warnings=tuple(parcel.warnings))


@collector_paused()
def _survey(material: Material, settings: Settings) -> _Survey:
    stopwatch = Stopwatch()
    with hushed():
        return _Survey(pipeline.survey(material.unpacked_if_small(), settings, stopwatch), stopwatch)


@collector_paused()
def _complete(material: Material, labels: FixedLabels, parcels: Sequence[_Parcel]) -> list[Outcome]:
    material, outcomes = material.unpacked_if_small(), []
    for job, fitted, stopwatch, earlier_warnings in parcels:
        try:
            with hushed() as warnings:
                documents = pipeline.label(material, fitted, labels, stopwatch)
                run = pipeline.mine(title_of(job.input), material, fitted, documents, stopwatch)
                job.write(run)
        except Exception as error:
            outcomes.append(job.failed(error))
        else:
            outcomes.append(
                Outcome(job.folder, "finished", run.metrics, None, (*earlier_warnings, *warnings))
            )
    return outcomes
