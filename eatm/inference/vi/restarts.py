"""Running SVI from a random start to a chain like the samplers'."""

import logging
from collections.abc import Mapping
from functools import partial

import numpy as np
import torch
from pyro.infer import SVI

from eatm.inference.batch import Run
from eatm.inference.chains import Chain, Reading, trace_from
from eatm.inference.checkpoints import CheckpointFile
from eatm.inference.devices import using_resources
from eatm.inference.gibbs.plain import draw_aspects, draw_roles
from eatm.inference.problem import Problem
from eatm.inference.vi.bound import (
    NaturalSteps,
    geometric_mean,
    mean,
    natural_gradients,
    negative_elbo,
    summarise,
)
from eatm.inference.vi.minibatches import Minibatch, minibatch_count, shuffled
from eatm.inference.vi.program import Guide, Model, parameters_of
from eatm.inference.vi.warming import random_counts, warming_value
from eatm.model.corpus import Corpus
from eatm.model.counts import Counts
from eatm.model.evidence import log_joint
from eatm.model.likelihood import sentence_scores
from eatm.model.parameters import Parameters
from eatm.progress import progress
from eatm.settings import InferenceSettings
from eatm.stopwatch import Stopwatch

logger = logging.getLogger(__name__)

_PASSES_BETWEEN_READINGS = 5
_KEPT_BY_A_WARMING_PASS = 0.01  # of the shared counts
_FORGETTING_RATE = 0.6  # κ: step sizes meet Robbins and Monro's conditions if it lies in (0.5, 1]


def train(problem: Problem, device: torch.device, stopwatch: Stopwatch) -> list[Chain]:
    """A restart for each of the problem's chains."""
    inference, runs, transitions = problem.schedule, problem.runs(), problem.variant.transitions
    schedule = device.type, problem.aspect_count, transitions, inference
    checkpoint = CheckpointFile(problem.settings.cache_folder, runs, schedule)
    # One thread adds floats in one order, so that `threads` cannot change a seed's result.
    with using_resources(1), progress("Fitting", len(runs) * inference.passes) as advance:
        restarts = [
            _Restart(run, Model(run, problem.aspect_count, transitions, device), inference) for run in runs
        ]
        if stored := checkpoint.read():
            for restart in restarts:
                restart.restore(stored)
            advance(made := sum(restart.passes for restart in restarts))
            logger.info("Resuming the fit after pass %d", made)

        def state() -> dict[str, np.ndarray]:
            return {name: array for restart in restarts for name, array in restart.state().items()}

        for restart in restarts:
            while restart.passes < inference.passes:
                restart.make_pass()
                checkpoint.write_if_due(state)
                advance(1)
        chains = [restart.chain() for restart in restarts]
    checkpoint.discard()
    stopwatch.add("fitting", checkpoint.earlier_seconds)
    return chains


class _Restart:
    """Each pass has random numbers of its own, so the counts and the trace are all that it must save."""

    def __init__(self, run: Run, model: Model, settings: InferenceSettings) -> None:
        self._run, self._model, self._settings = run, model, settings
        self.passes, self._trace = 0, list[Reading]()
        self._guide = Guide(model, random_counts(model, self._random()))
        self._steps = NaturalSteps(self._guide)
        self._svi = SVI(model, self._guide, self._steps, negative_elbo, natural_gradients)

    def _random(self) -> np.random.Generator:
        return np.random.default_rng([self._run.seed, self._run.chain, self.passes])

    def make_pass(self) -> None:
        self.passes += 1
        corpus, settings, random = self._model.corpus, self._settings, self._random()
        count = minibatch_count(corpus, settings.batch_size)
        since_warming = self.passes - (settings.warming or 0)
        if warming := since_warming <= 0:
            self._steps.rate = 1 - _KEPT_BY_A_WARMING_PASS ** (1 / count)
        else:
            self._steps.rate = since_warming**-_FORGETTING_RATE / count
        for batch in shuffled(corpus, count, random):
            self._svi.step(batch, partial(warming_value, self._model) if warming else geometric_mean)
        for counts in self._guide.counts.values():
            counts.grad = None  # as large as the counts, and all restarts are held at once
        if self.passes % _PASSES_BETWEEN_READINGS == 0 or self.passes == settings.passes:
            self._trace.append(_read(self._run, corpus, self._means(), self.passes, random))

    def _means(self) -> Parameters:
        return parameters_of(**summarise(self._guide, Minibatch.everything(self._model.corpus), mean))

    def chain(self) -> Chain:
        corpus = self._model.corpus
        elbo = -self._svi.evaluate_loss(Minibatch.everything(corpus)) / corpus.token_count
        means = self._means().map(lambda tensor: tensor.float())
        return Chain(means, self._run.priors, tuple(self._trace), 1, "torch", elbo)

    def state(self) -> dict[str, np.ndarray]:
        arrays = {name: counts.cpu().numpy() for name, counts in self._guide.counts.items()}
        arrays |= {"passes": np.array([self.passes]), "trace": np.array(self._trace)}
        return {f"{self._run.chain}.{name}": array for name, array in arrays.items()}

    def restore(self, stored: Mapping[str, np.ndarray]) -> None:
        chain = self._run.chain
        for name, counts in self._guide.counts.items():
            counts.copy_(torch.tensor(stored[f"{chain}.{name}"]))
        self.passes, self._trace = stored[f"{chain}.passes"].item(), trace_from(stored[f"{chain}.trace"])


def _read(run: Run, corpus: Corpus, means: Parameters, number: int, random: np.random.Generator) -> Reading:
    """What a sampler would report of an assignment drawn under the posterior means."""
    for_aspects, for_roles = (
        torch.from_numpy(random.random(size)).to(means.words)
        for size in (corpus.sentence_count, corpus.token_count)
    )
    aspects = draw_aspects(corpus, means, sentence_scores(corpus, means), for_aspects)
    assignment = draw_roles(corpus, means, aspects, for_roles)
    counts = Counts.of(corpus, assignment, means.aspect_count, means.has_transitions)
    for cell, observations in run.steering.items():
        counts.words[cell] += observations
    amounts = log_joint(corpus, counts, run.priors), *counts.roles.tolist()
    return Reading(number, *(amount / corpus.token_count for amount in amounts))
