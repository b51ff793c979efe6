"""Running SVI from random starts, all at once, to chains like the samplers'."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyro
import torch
from pyro.infer import SVI

from eatm.inference.batch import Run
from eatm.inference.chains import Chain, Reading, Snapshot, trace_from
from eatm.inference.checkpoints import CheckpointFile
from eatm.inference.clock import Clock
from eatm.inference.devices import CPU, using_resources
from eatm.inference.problem import Problem
from eatm.inference.vi.bound import NaturalSteps, natural_gradients, negative_elbo, summarise
from eatm.inference.vi.minibatches import Minibatch, minibatch_count, restarts_at_once, shuffled
from eatm.inference.vi.passes import Passes
from eatm.inference.vi.program import PyroGuide, PyroModel
from eatm.inference.vi.readings import read
from eatm.inference.vi.sites import Summary, drawn, geometric_mean, mean, parameters_of
from eatm.inference.vi.subclasses import program_of, require_distributions
from eatm.inference.vi.warming import warming_value
from eatm.model.parameters import Parameters
from eatm.progress import progress
from eatm.settings import InferenceSettings
from eatm.stopwatch import Stopwatch

logger = logging.getLogger(__name__)

_PASSES_BETWEEN_READINGS = 5
_KEPT_BY_A_WARMING_PASS = 0.01  # of the shared counts
_FORGETTING_RATE = 0.6  # κ: step sizes meet Robbins and Monro's conditions if it lies in (0.5, 1]
_DRAWS = 20
_SMALLEST_DRAWN = 1e-30  # so that float32 holds it


def train(problem: Problem, device: torch.device, stopwatch: Stopwatch) -> list[Chain]:
    """A restart for each of the problem's chains."""
    # One thread adds floats in one order, so that `threads` cannot change a seed's result. A user's
    # Dirichlet would refuse a geometric mean, if it were validated.
    with using_resources(1), pyro.validation_enabled(False):
        clock, schedule, runs = Clock(problem, device), problem.schedule, problem.runs()
        model, guide_class = program_of(problem, device)
        count = minibatch_count(model.corpus, schedule.batch_size)
        size = restarts_at_once(model.corpus, problem.aspect_count, count)
        batches = [
            _Restarts(runs[first : first + size], model, guide_class, count, any(problem.program))
            for first in range(0, len(runs), size)
        ]

        facts = device.type, problem.aspect_count, problem.variant.transitions, schedule
        checkpoint = CheckpointFile(problem.settings.cache_folder, runs, facts)
        # What a file cannot hold: the clock of a budget, and the user's code.
        is_saved = not (schedule.seconds or any(problem.program))
        if stored := is_saved and checkpoint.read():
            for batch in batches:
                batch.restore(stored)
            logger.info("Resuming the fit after pass %d", batches[0].passes)

        def state() -> dict[str, np.ndarray]:
            return {name: array for batch in batches for name, array in batch.state().items()}

        passes, snapshots = Passes(schedule, clock, problem.draws), []
        with progress("Fitting", None if schedule.seconds else schedule.passes) as advance:
            advance(batches[0].passes)
            for since_warming in passes.after(batches[0].passes):
                for batch in batches:
                    batch.make_pass(since_warming)
                if is_saved:
                    checkpoint.write_if_due(state)
                if not stored and clock.wants_snapshot(passes.done):
                    means = batches[0].parameters(0, mean).map(torch.Tensor.float)
                    snapshots.append(Snapshot(batches[0].passes, clock.seconds, means))
                advance(1)
        first, *others = (one for batch in batches for one in batch.chains(passes.schedule, problem.draws))
    if is_saved:
        checkpoint.discard()
    stopwatch.add("fitting", checkpoint.earlier_seconds)
    return [replace(first, snapshots=tuple(snapshots)), *others]


class _Restarts:
    """One SVI for several runs.

    Each pass of a run has random numbers of its own, so the counts and the traces are all that it must save.
    """

    def __init__(
        self, runs: Sequence[Run], model: PyroModel, guide_class: type[PyroGuide], count: int, checks: bool
    ) -> None:
        self._runs, self._model, self._minibatches, self._checks = runs, model, count, checks
        self.passes, self._traces = 0, [list[Reading]() for _ in runs]
        self._whole = Minibatch.everything(model.corpus)
        self._guide = guide_class(model, self._randoms())
        self._steps = NaturalSteps(self._guide)
        self._svi = SVI(model, self._guide, self._steps, negative_elbo, natural_gradients)

    def _randoms(self) -> list[np.random.Generator]:
        return [np.random.default_rng([run.seed, run.chain, self.passes]) for run in self._runs]

    def make_pass(self, since_warming: int) -> None:
        self.passes += 1
        summary: Summary = geometric_mean
        if since_warming:
            self._steps.rate = since_warming**-_FORGETTING_RATE / self._minibatches
        else:
            self._steps.rate = 1 - _KEPT_BY_A_WARMING_PASS ** (1 / self._minibatches)
            summary = partial(warming_value, self._guide)
        for batch in shuffled(self._model.corpus, self._minibatches, self._randoms()):
            self._svi.step(batch, summary)
            if self._checks:
                require_distributions(self._guide, batch)
        if self.passes % _PASSES_BETWEEN_READINGS == 0:
            self._read()

    def _read(self) -> None:
        corpus = self._model.corpus
        for index, (run, random) in enumerate(zip(self._runs, self._randoms(), strict=True)):
            random.permutation(corpus.document_count)  # a reading's numbers follow those of its pass
            self._traces[index].append(read(run, corpus, self.parameters(index, mean), self.passes, random))

    def parameters(self, index: int, summary: Summary) -> Parameters:
        return parameters_of(summarise(self._guide.restart(index), self._whole, summary).values)

    def chains(self, schedule: InferenceSettings, with_draws: bool) -> list[Chain]:
        if self.passes % _PASSES_BETWEEN_READINGS:
            self._read()
        model = self._model
        return [
            Chain(
                self.parameters(index, mean).map(torch.Tensor.float),
                run.priors._replace(document_words=model.document_prior),
                tuple(self._traces[index]),
                1,
                "torch",
                -negative_elbo(model, self._guide.restart(index), self._whole) / model.corpus.token_count,
                schedule,
                draws=self._draws(index) if with_draws else (),
            )
            for index, run in enumerate(self._runs)
        ]

    def _draws(self, index: int) -> tuple[Parameters, ...]:
        run, generator = self._runs[index], torch.Generator(self._model.corpus.words.device)
        generator.manual_seed(np.random.SeedSequence([run.seed, run.chain]).generate_state(1).item())
        draws = (self.parameters(index, partial(drawn, generator)) for _ in range(_DRAWS))
        return tuple(
            replace(one.map(lambda own: own.clamp(min=_SMALLEST_DRAWN)), centres=one.centres)
            .map(torch.Tensor.float)
            .to(CPU)
            for one in draws
        )

    def state(self) -> dict[str, np.ndarray]:
        arrays = {name: counts.cpu().numpy() for name, counts in self._guide.counts.items()}
        arrays |= {"passes": np.array([self.passes]), "traces": np.array(self._traces)}
        return {f"{self._runs[0].chain}.{name}": array for name, array in arrays.items()}

    def restore(self, stored: Mapping[str, np.ndarray]) -> None:
        first = self._runs[0].chain
        for name, counts in self._guide.counts.items():
            counts.copy_(torch.tensor(stored[f"{first}.{name}"]))
        self.passes = stored[f"{first}.passes"].item()
        self._traces = list(map(trace_from, stored[f"{first}.traces"]))
