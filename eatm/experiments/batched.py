"""Running many jobs of `learn` with their Gibbs chains in shared batches."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import joblib

from eatm.experiments.jobs import Job, hushed
from eatm.experiments.outcome import Outcome
from eatm.inference.batching import sample_together
from eatm.inference.chains import Chain
from eatm.inference.fitting import conclude, fit
from eatm.inference.problem import Problem
from eatm.inference.samplers import choose_engine, using_resources
from eatm.io.reading import title_of
from eatm.model.definitions import variant_of
from eatm.model.material import Material
from eatm.pipeline import finish, pose
from eatm.run import write_run
from eatm.stopwatch import Stopwatch
from eatm.text.parse import ParsedCorpus
from eatm.text.prepared import open_corpus

logger = logging.getLogger(__name__)

# Starting a worker takes about as long as labelling, mining and writing this many small jobs.
_JOBS_PER_WORKER = 8


@dataclass(eq=False)
class _Task:
    """A job on its way. It has `chains` once a batch of `batch` jobs has been sampled."""

    job: Job
    material: Material
    problem: Problem
    stopwatch: Stopwatch
    warnings: list[str]
    chains: list[Chain] = field(default_factory=list)
    batch: int = 1


class _Corpora:
    """Parses each input once, and encodes it once for each way in which jobs need it."""

    def __init__(self) -> None:
        self._parsed: dict[object, ParsedCorpus] = {}
        self._materials: dict[object, Material] = {}

    def material(self, job: Job) -> Material:
        settings = job.settings
        reading = job.input, repr(settings.columns), repr(settings.parser)
        if reading not in self._parsed:
            self._parsed[reading] = open_corpus(job.source, settings)
        masking = variant_of(settings.model).masking
        encoding = reading, masking, settings.deduplicate, settings.holdout, settings.split_seed
        if encoding not in self._materials:
            self._materials[encoding] = Material.of(self._parsed[reading], settings)
        return self._materials[encoding]


def run_together(jobs: Sequence[Job]) -> Iterator[Outcome]:
    """Run jobs that have passed their `check`. Each gives what it gives alone, and fails alone."""
    corpora, tasks = _Corpora(), []
    for job in jobs:
        try:
            tasks.append(_posed(job, corpora))
        except Exception as error:
            yield job.failed(error)

    batchable = [task for task in tasks if task.job.settings.inference.name == "gibbs"]
    if batchable:
        threads = batchable[0].job.settings.thread_count
        workers = max(1, min(threads, len(batchable) // _JOBS_PER_WORKER))
        with joblib.Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None) as parallel:
            for batch in _sampled(batchable, threads):
                yield from parallel(joblib.delayed(_completed)(task, threads // workers) for task in batch)
                for task in batch:
                    task.chains = []  # a thousand jobs' chains would fill the memory
                    tasks.remove(task)
    for task in tasks:
        yield _completed(task, task.job.settings.thread_count)


def _posed(job: Job, corpora: _Corpora) -> _Task:
    settings, stopwatch = job.settings, Stopwatch()
    choose_engine(settings.inference, settings.device)
    with hushed() as warnings, using_resources(settings.thread_count):
        with stopwatch("parsing"):
            material = corpora.material(job)
        problem = pose(material, settings, stopwatch)
        _ = problem.steering  # what it warns of belongs to this job
    return _Task(job, material, problem, stopwatch, warnings)


def _sampled(tasks: Sequence[_Task], threads: int) -> Iterator[list[_Task]]:
    """Yield tasks with their chains, batch by batch. If a batch fails, the rest are left to run alone."""
    owners, clock = {task.problem: task for task in tasks}, Stopwatch()
    results = sample_together(list(owners), clock)
    batch: list[_Task] = []
    before: dict[str, float] = {}
    reading: dict[str, float] = {}
    while True:
        try:
            with using_resources(threads):
                result = next(results, None)
        except Exception as error:
            logger.warning("A batch failed, so the remaining jobs run one by one. %s", error)
            result = None
        # The clock moves only while a batch is sampled, so a new reading means that a new batch has begun.
        if batch and (result is None or clock.seconds != reading):
            _share_out(batch, {stage: reading[stage] - before.get(stage, 0.0) for stage in reading})
            yield batch
            batch, before = [], reading
        if result is None:
            return
        problem, chains = result
        owners[problem].chains = chains
        batch.append(owners[problem])
        reading = dict(clock.seconds)


def _share_out(batch: Sequence[_Task], seconds: dict[str, float]) -> None:
    """Charge each job for its part of the batch's tokens."""
    work = [task.problem.corpus.token_count * len(task.chains) for task in batch]
    total = sum(work)
    for task, part in zip(batch, work, strict=True):
        task.batch = len(batch)
        for stage, spent in seconds.items():
            task.stopwatch.add(stage, spent * part / total)


def _completed(task: _Task, threads: int) -> Outcome:
    job, stopwatch = task.job, task.stopwatch
    try:
        with hushed() as warnings, using_resources(threads):
            if task.chains:
                with stopwatch("fitting"):
                    fitted = conclude(task.problem, task.chains)
            else:
                fitted = fit(task.problem, stopwatch)
            labeller, run = finish(title_of(job.input), task.material, job.settings, fitted, stopwatch)
            with job.writing(task.batch) as stage:
                write_run(stage, labeller, run.template, run)
    except Exception as error:
        return job.failed(error)
    return Outcome(job.folder, "finished", run.metrics, warnings=(*task.warnings, *warnings))
