"""What all samplers share: running a batch of chains from their start to their averaged estimates.

A drawn table gives a word almost no weight where it has no count, so an exact blocked sweep seldom
moves a rare word. Warming sweeps use the counts themselves in place of the draws, each less one for
the token itself. They mix several times faster, but are not Gibbs steps: they come only at the start
of the burn-in, and exact sweeps always follow.
"""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import chain, islice, repeat
from typing import NamedTuple

import torch

from eatm.inference.batch import EVEN_ROLES, Batch, Run
from eatm.inference.centres import SWEEPS_BETWEEN_CENTRES, Sampler, WithCentres
from eatm.inference.chains import Chain, Reading, Snapshot, Tally
from eatm.inference.checkpoints import Checkpoint
from eatm.inference.clock import Clock
from eatm.inference.estimates import Estimator
from eatm.inference.pacing import Pace
from eatm.inference.problem import Problem
from eatm.inference.scouts import scout, scouted_aspects
from eatm.model.corpus import Corpus
from eatm.model.features import Features
from eatm.model.parameters import Parameters
from eatm.progress import progress
from eatm.settings import InferenceSettings
from eatm.stopwatch import Stopwatch
from eatm.text.encoded import EncodedCorpus

_COMPILING = threading.Lock()  # batches that run side by side need the same kernels


class Kernel(NamedTuple):
    """`build` makes a batch's sampler, given the number of threads."""

    name: str
    build: Callable[[Batch, int], Sampler]

    def sampler(self, batch: Batch) -> Sampler:
        """With the step for features, and as many threads as PyTorch has."""
        sampler = self.build(batch, torch.get_num_threads())
        return WithCentres(batch, sampler) if batch.has_features else sampler


def compile_kernel(kernel: Kernel, problem: Problem, device: torch.device) -> None:
    """A sweep over one word, which keeps the compiler and a slow import out of the fit's seconds."""
    features = Features(position=problem.corpus.features is not None)
    word = Corpus.from_encoded(EncodedCorpus.from_lists([[[0]]], ["word"]), features)
    count, scouts = problem.aspect_count, problem.schedule.scouts
    with _COMPILING:
        for aspects in (count, scouted_aspects(count)) if scouts else (count,):
            kernel.build(Batch([Run(word)], aspects, problem.variant.transitions, device), 1).sweep(range(1))
        if scouts:
            import_module("scipy.optimize")


def sample(
    problems: Sequence[Problem],
    kernel: Kernel,
    device: torch.device,
    stopwatch: Stopwatch,
    first_roles: Callable[[Problem], Sequence[int]] = lambda _: EVEN_ROLES,
) -> list[list[Chain]]:
    """Each problem's chains, sampled as one batch. Their estimates stay on the device."""
    first, schedule = problems[0], problems[0].schedule
    with stopwatch("fitting"):
        clock = Clock(first, device)
        runs = [run for problem in problems for run in problem.runs(first_roles(problem))]
        batch = Batch(runs, first.aspect_count, first.variant.transitions, device)
        checkpoint = Checkpoint(
            first.settings.cache_folder, batch, (kernel.name, schedule, [run.first_roles for run in runs])
        )
        # What a file cannot hold: the clock of a budget, and every sample.
        is_saved = not (schedule.seconds or first.draws)
        tally = checkpoint.restore() if is_saved else None
        if schedule.scouts and not tally:
            with progress("Scouting", schedule.scouts) as advance:
                starts, scouts = scout(problems, first_roles, kernel.sampler, device, clock, advance)
            schedule = replace(schedule, scouts=scouts)
            repeats = (problem.settings.chains for problem in problems)
            for index, start in enumerate(chain.from_iterable(map(repeat, starts, repeats))):
                batch.start_from(index, start)
        chains = _Chains(problems, batch, tally or Tally([[] for _ in runs]), clock)
        pace = Pace(schedule, clock, kernel.sampler(batch))
        with progress("Sampling", None if schedule.seconds else schedule.sweeps) as advance:
            advance(chains.tally.sweeps)
            for sweeps, is_sample in pace.stretches(chains.tally.sweeps):
                chains.read(sweeps.stop, is_sample, pace.done)
                # The centres are not saved, and are drawn anew at these sweeps only.
                if is_saved and not (batch.has_features and sweeps.stop % SWEEPS_BETWEEN_CENTRES):
                    checkpoint.save_if_due(chains.tally)
                advance(len(sweeps))
        if is_saved:
            checkpoint.file.discard()
        stopwatch.add("fitting", checkpoint.file.earlier_seconds)
        return chains.finished(pace.schedule, kernel.name)


class _Chains:
    """What is gathered from a batch as it runs."""

    def __init__(self, problems: Sequence[Problem], batch: Batch, tally: Tally, clock: Clock) -> None:
        self._problems, self._batch, self.tally, self._clock = problems, batch, tally, clock
        self._estimator = Estimator(batch)
        self._snapshots: list[Snapshot] = []
        self._draws: list[Parameters] = []
        self._is_resumed = bool(tally.sweeps)

    def read(self, sweep: int, is_sample: bool, done: float) -> None:
        batch, tally, estimator = self._batch, self.tally, self._estimator
        amounts = zip(estimator.log_joints().tolist(), batch.role_counts.tolist(), strict=True)
        for trace, corpus, (joint, roles) in zip(tally.traces, batch.corpora, amounts, strict=True):
            trace.append(Reading(sweep, *(amount / corpus.token_count for amount in (joint, *roles))))
        if is_sample:
            estimates = estimator.posterior_means()
            tally.total = tally.total + estimates if tally.total else estimates
            if self._problems[0].draws:
                self._draws.append(estimates.to(torch.device("cpu")))
        if not self._is_resumed and self._clock.wants_snapshot(done):
            own = estimator.of_run(0, tally.total or estimator.posterior_means())
            samples = float(own.roles.sum().round())
            self._snapshots.append(
                Snapshot(sweep, self._clock.seconds, own.map(lambda total: total / samples))
            )

    def finished(self, schedule: InferenceSettings, kernel: str) -> list[list[Chain]]:
        assert self.tally.total, "a schedule has at least one sample"
        mean, of_run = self.tally.total.map(lambda total: total / schedule.samples), self._estimator.of_run
        chains = (
            Chain(
                of_run(index, mean),
                priors,
                tuple(trace),
                schedule.samples,
                kernel,
                schedule=schedule,
                snapshots=() if index else tuple(self._snapshots),
                draws=tuple(of_run(index, draw) for draw in self._draws),
            )
            for index, (trace, priors) in enumerate(zip(self.tally.traces, self._batch.priors, strict=True))
        )
        return [list(islice(chains, problem.settings.chains)) for problem in self._problems]
