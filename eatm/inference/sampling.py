"""What all samplers share: running a batch of chains from their start to their averaged estimates.

A drawn table gives a word almost no weight where it has no count, so an exact blocked sweep seldom
moves a rare word. Warming sweeps use the counts themselves in place of the draws, each less one for
the token itself. They mix several times faster, but are not Gibbs steps: they come only at the start
of the burn-in, and exact sweeps always follow.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple, Protocol

import torch

from eatm.inference.batch import EVEN_ROLES, Batch, Run
from eatm.inference.chains import Chain, Reading, Tally
from eatm.inference.checkpoints import Checkpoint
from eatm.inference.estimates import Estimator
from eatm.inference.problem import Problem
from eatm.model.corpus import Corpus
from eatm.model.parameters import Parameters
from eatm.progress import progress
from eatm.settings import InferenceSettings
from eatm.stopwatch import Stopwatch
from eatm.text.encoded import EncodedCorpus

_SWEEPS_BETWEEN_READINGS = 20
_COMPILING = threading.Lock()  # batches that run side by side need the same kernels


class Sampler(Protocol):
    def sweep(self, sweeps: range, warming: bool = False) -> None:
        """Advance every run. A sweep's number keys its random draws."""


class Kernel(NamedTuple):
    """`build` makes a batch's sampler, given the number of threads."""

    name: str
    build: Callable[[Batch, int], Sampler]


def warming_sweeps(settings: InferenceSettings) -> int:
    return settings.burn_in // 3


def compile_kernel(kernel: Kernel, problem: Problem, device: torch.device) -> None:
    """A sweep over one word, which keeps the compiler out of the fit's seconds."""
    word = Corpus.from_encoded(EncodedCorpus.from_lists([[[0]]], ["word"]))
    trial = Batch([Run(word)], problem.aspect_count, problem.variant.transitions, device)
    with _COMPILING:
        kernel.build(trial, 1).sweep(range(1))


def sample(
    problems: Sequence[Problem],
    kernel: Kernel,
    device: torch.device,
    stopwatch: Stopwatch,
    first_roles: Sequence[int] = EVEN_ROLES,
) -> list[list[Chain]]:
    """Each problem's chains, sampled as one batch. Their estimates stay on the device."""
    settings, schedule = problems[0].settings, problems[0].settings.inference
    with stopwatch("fitting"), progress("Sampling", schedule.sweeps) as advance:
        runs = [run for problem in problems for run in problem.runs(first_roles)]
        batch = Batch(runs, problems[0].aspect_count, problems[0].variant.transitions, device)
        checkpoint = Checkpoint(settings.cache_folder, batch, (kernel.name, schedule))
        sampler, estimator = kernel.build(batch, torch.get_num_threads()), Estimator(batch)
        tally = checkpoint.restore() or Tally([[] for _ in runs])
        advance(tally.sweeps)
        for sweeps in _stretches(schedule):
            if sweeps.stop > tally.sweeps:
                sampler.sweep(sweeps, warming=sweeps.stop <= warming_sweeps(schedule))
                _take_reading(tally, batch, estimator, sweeps.stop, is_sample=sweeps.stop > schedule.burn_in)
                checkpoint.save_if_due(tally)
                advance(len(sweeps))
        checkpoint.file.discard()
        stopwatch.add("fitting", checkpoint.file.earlier_seconds)
        chains = _chains(tally, batch, schedule.samples, kernel.name)
        return [list(islice(chains, problem.settings.chains)) for problem in problems]


def _stretches(settings: InferenceSettings) -> Iterator[range]:
    """The sweeps between one reading and the next."""
    burning = range(0, settings.burn_in, _SWEEPS_BETWEEN_READINGS)
    sampling = range(settings.burn_in, settings.sweeps + 1, settings.lag)
    bounds = sorted({*burning, warming_sweeps(settings), *sampling})
    return (range(first, last) for first, last in pairwise(bounds))


def _take_reading(tally: Tally, batch: Batch, estimator: Estimator, sweep: int, is_sample: bool) -> None:
    amounts = zip(estimator.log_joints().tolist(), batch.role_counts.tolist(), strict=True)
    for trace, corpus, (joint, roles) in zip(tally.traces, batch.corpora, amounts, strict=True):
        trace.append(Reading(sweep, *(amount / corpus.token_count for amount in (joint, *roles))))
    if is_sample:
        estimates = estimator.posterior_means()
        tally.total = tally.total + estimates if tally.total else estimates


def _chains(tally: Tally, batch: Batch, samples: int, kernel: str) -> Iterator[Chain]:
    assert tally.total, "settings ask for at least one sample"
    mean = tally.total.map(lambda total: total / samples)
    for index, (trace, priors) in enumerate(zip(tally.traces, batch.priors, strict=True)):
        own = Parameters(*batch.parts(index, *vars(mean).values()))
        yield Chain(own, priors, tuple(trace), samples, kernel)
