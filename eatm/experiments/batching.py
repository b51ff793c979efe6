"""Running jobs of `learn` in this process: each corpus is read once, and fitted in batches."""

import logging
import math
import threading
import traceback
import warnings
from collections import ChainMap, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain
from multiprocessing.pool import ThreadPool
from typing import TypeVar

import torch

from eatm import pipeline
from eatm.errors import EatmWarning
from eatm.experiments.finishing import Finisher, SharedCorpus, Task, is_batched
from eatm.experiments.jobs import Job, Outcome, hushed
from eatm.inference.devices import devices_for, using_resources
from eatm.inference.problem import Problem
from eatm.model.definitions import variant_of
from eatm.progress import stop_when
from eatm.stopwatch import Stopwatch
from eatm.text.parse import ParsedCorpus

logger = logging.getLogger(__name__)

Item = TypeVar("Item")

# The corpora that are held at once. With a few jobs on each, they make batches that fill a GPU.
_TOKENS_HELD = 500_000
_STORED_FITS_HELD = 32  # of jobs that are only to be completed
# On the CPU, each core takes a batch of its own: threads that share one wait for each other at every step.
_CPU_BYTES_A_BATCH, _CPU_BYTES = 2**27, 2**30
# A tenth of a batch comes back to the host, and is written while the next is sampled.
_MOST_GPU_BYTES, _SHARE_OF_FREE_GPU_MEMORY = 2**32, 0.7
_FILLED = 0.9  # of the budget, on average, since jobs do not divide evenly
_MOST_RUNS = 2**16 - 1  # the limit of a CUDA grid's second axis


class Corpora:
    """Keeps the last input that was read, and the last way in which it was encoded."""

    def __init__(self) -> None:
        self._parsed: dict[Hashable, ParsedCorpus] = {}
        self._encoded: dict[Hashable, SharedCorpus] = {}

    def open(self, job: Job, stopwatch: Stopwatch, unpack: bool) -> SharedCorpus:
        stopwatch.add("parsing", 0)
        if (reading := _reading(job)) not in self._parsed:
            self._parsed, self._encoded = {}, {}
            self._parsed[reading] = pipeline.read(job.source, job.settings, stopwatch, unpack)
        if (encoding := _encoding(job)) not in self._encoded:
            material = pipeline.encode(self._parsed[reading], job.settings, stopwatch)
            self._encoded = {encoding: SharedCorpus(material)}
        return self._encoded[encoding]


def _reading(job: Job) -> Hashable:
    parser = job.record.versions.get("parser")
    how = repr(job.settings.columns), job.settings.format, job.settings.sheet
    return job.input, job.record.fingerprint, parser, how, repr(job.settings.parser)


def _encoding(job: Job) -> Hashable:
    settings, variant = job.settings, variant_of(job.settings)
    observed = variant.masking, variant.lemmas, variant.stop_words, variant.position, variant.embedder
    return *observed, settings.deduplicate, settings.holdout, settings.split_seed, job.record.test_fingerprint


def run_jobs(jobs: Sequence[Job], report: Callable[[Outcome], None], corpora: Corpora | None = None) -> None:
    """Run jobs that have passed their `check`. Each gives what it gives alone, and fails alone."""
    by_corpus = [own for alike in _grouped(jobs, _reading) for own in _grouped(alike, _encoding)]
    corpora = corpora or Corpora()
    with Finisher(jobs, report) as finisher:
        waiting: list[Task] = []
        for own in by_corpus:
            for first in range(0, len(own), _STORED_FITS_HELD):
                tasks = list(
                    _posed(own[first : first + _STORED_FITS_HELD], corpora, finisher, len(jobs) == 1)
                )
                waiting += [task for task in tasks if task.problem]
                if stored := [task for task in tasks if task.fitted]:
                    finisher.finish(stored)
            held = sum(len(corpus.material.encoded.words) for corpus in {task.corpus for task in waiting})
            if held >= _TOKENS_HELD or own is by_corpus[-1]:
                _run(waiting, finisher)
                waiting = []


def _posed(jobs: Iterable[Job], corpora: Corpora, finisher: Finisher, alone: bool) -> Iterator[Task]:
    for job in jobs:
        stopwatch = Stopwatch()
        try:
            if not job.can_be_completed:
                devices_for(job.settings)  # a missing GPU shows before the parse
            with hushed() as heard:
                corpus = corpora.open(job, stopwatch, unpack=finisher.labels_here(job))
                fitted = job.stored_fit(corpus.material) if job.can_be_completed else None
                problem = None if fitted else pipeline.pose(corpus.material, job.settings, stopwatch, alone)
        except Exception as error:
            finisher.report(job.failed(error))
        else:
            task = Task(job, corpus, stopwatch, heard, problem, fitted)
            finisher.expect(task)
            yield task


def _run(tasks: Sequence[Task], finisher: Finisher) -> None:
    for alike in _grouped(tasks, _batch_key):
        settings = alike[0].job.settings
        devices, threads = devices_for(settings), settings.thread_count
        if is_batched(alike[0].job):
            sizes = {task: bytes_needed(task.problem) for task in alike if task.problem}
            devices, budget = _room(devices, threads, list(sizes.values()))
            batches = list(_split(sizes, budget, len(devices)))
        else:
            batches, devices = [[task] for task in alike], devices[:1]
            finisher.wait()  # the seconds of such a job are its own
        for first in range(0, len(batches), len(devices)):
            at_once = batches[first : first + len(devices)]
            failures = _fit_side_by_side(at_once, devices, threads)
            for task, error in failures.items():
                finisher.report(task.job.failed(error))
            finisher.finish([task for task in chain(*at_once) if task not in failures])


def _batch_key(task: Task) -> Hashable:
    settings = task.job.settings
    problem = task.problem
    assert problem
    features = problem.corpus.features
    return (
        problem.aspect_count,
        settings.model.name,
        settings.edition,
        problem.variant.transitions,
        None if features is None else features.shape[1],
        repr(problem.schedule),
        settings.inference.seconds,
        settings.device,
        settings.threads,
    )


def _grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def _fit_side_by_side(
    batches: Sequence[list[Task]], devices: Sequence[torch.device], threads: int
) -> dict[Task, Exception]:
    """Each batch on its own device and share of the `threads`. Returns the failures."""
    share = max(1, threads // len(batches))
    first, *others = ((batch, device, share) for batch, device in zip(batches, devices, strict=False))
    # Unlike an executor's, a pool's threads do not keep the process alive after Ctrl-C.
    abandoned = threading.Event()
    pool = ThreadPool(max(1, len(others)), stop_when, [abandoned])
    with hushed() as heard, using_resources(share), pool:
        elsewhere = pool.starmap_async(_fit, others, chunksize=1)
        try:
            failures = dict(ChainMap(_fit(*first), *elsewhere.get()))
        finally:
            abandoned.set()
    for task in chain(*batches):
        task.warnings += heard
    return failures


def _fit(batch: Sequence[Task], device: torch.device, threads: int) -> dict[Task, Exception]:
    try:
        parts = [(task.corpus.material, task.problem, task.stopwatch) for task in batch if task.problem]
        for task, fitted in zip(batch, pipeline.fit_batch(parts, device, threads), strict=True):
            task.fitted = fitted
            task.warnings += fitted.warnings
        return {}
    except Exception as error:
        for one in filter(None, (error, error.__cause__)):
            traceback.clear_frames(one.__traceback__)  # which hold the batch's tensors
        if len(batch) == 1:
            return {batch[0]: error}
        logger.warning("A batch failed, so its jobs run one by one. %s", error)
    return {failed: error for task in batch for failed, error in _fit([task], device, threads).items()}


def bytes_needed(problem: Problem) -> int:
    """A generous bound on the state, the draws, the averages and the temporaries of its chains."""
    corpus, columns = problem.corpus, problem.aspect_count + 1
    each_chain = (
        60 * corpus.token_count + 8 * columns * corpus.sentence_count + 40 * columns * corpus.vocabulary_size
    )
    return problem.settings.chains * each_chain


def _room(devices: list[torch.device], threads: int, sizes: list[int]) -> tuple[list[torch.device], int]:
    """A device for each batch that can run at once, and the bytes that each may take."""
    if len(sizes) == 1:  # asking a GPU for its memory takes some, and it may be another worker's
        return devices[:1], sizes[0]
    if devices[0].type == "cpu":
        count = max(1, min(threads, _CPU_BYTES // max(sizes)))
        return devices * count, min(_CPU_BYTES_A_BATCH, _CPU_BYTES // count)
    torch.cuda.empty_cache()
    budgets = {}
    for device in devices[: len(sizes)]:
        try:
            free, _ = torch.cuda.mem_get_info(device)
        except RuntimeError as error:
            warnings.warn(f"{device} is left out: {str(error).splitlines()[0]}", EatmWarning, stacklevel=1)
        else:
            budgets[device] = min(int(free * _SHARE_OF_FREE_GPU_MEMORY), _MOST_GPU_BYTES)
    # A card that others have filled would shrink every card's batches.
    roomy = [device for device, budget in budgets.items() if 2 * budget > max(budgets.values())]
    return (roomy, min(map(budgets.__getitem__, roomy))) if roomy else (devices[:1], max(sizes))


def _split(sizes: dict[Task, int], budget: int, devices: int) -> Iterator[list[Task]]:
    """Batches of like size within the `budget`, as many for each device."""
    total = sum(sizes.values())
    even = total / (devices * math.ceil(total / (_FILLED * budget) / devices))
    batch: list[Task] = []
    size = runs = 0
    for task in sizes:
        chains = task.job.settings.chains
        if batch and (size >= even or size + sizes[task] > budget or runs + chains > _MOST_RUNS):
            yield batch
            batch, size, runs = [], 0, 0
        batch.append(task)
        size, runs = size + sizes[task], runs + chains
    yield batch
