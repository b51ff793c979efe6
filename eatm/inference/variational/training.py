"""Running SVI from a random start to a chain like the samplers'."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from pyro.infer import SVI

from eatm.inference.batch import Run
from eatm.inference.chains import Chain, Reading
from eatm.inference.plain import draw_aspects, draw_roles
from eatm.inference.problem import Problem
from eatm.inference.samplers import using_resources
from eatm.inference.variational.bound import (
    NaturalSteps,
    geometric_mean,
    mean,
    natural_gradients,
    negative_elbo,
    summarise,
)
from eatm.inference.variational.minibatches import Minibatch, minibatch_count, shuffled
from eatm.inference.variational.program import Guide, Model, parameters_of
from eatm.inference.variational.warming import WARMING_SHARE, random_counts, warming_value
from eatm.model.corpus import Corpus
from eatm.model.counts import Counts
from eatm.model.evidence import log_joint
from eatm.model.likelihood import sentence_scores
from eatm.model.parameters import Parameters
from eatm.progress import progress
from eatm.settings import InferenceSettings

_PASSES_BETWEEN_READINGS = 5
_KEPT_BY_A_WARMING_PASS = 0.01  # of the shared counts
_FORGETTING_RATE = 0.6  # κ: step sizes meet Robbins and Monro's conditions if it lies in (0.5, 1]


def train(problem: Problem, device: torch.device) -> list[Chain]:
    """A restart for each of the problem's chains."""
    inference, runs, transitions = problem.settings.inference, problem.runs(), problem.variant.transitions
    # One thread adds floats in one order, so that `threads` cannot change a seed's result.
    with using_resources(1), progress("Fitting", len(runs) * inference.passes) as advance:
        return [
            _restart(run, Model(run, problem.aspect_count, transitions, device), inference, advance)
            for run in runs
        ]


def _restart(run: Run, model: Model, settings: InferenceSettings, advance: Callable[[int], None]) -> Chain:
    random, for_readings = np.random.default_rng([run.seed, run.chain]).spawn(2)
    corpus, guide = model.corpus, Guide(model, random_counts(model, random))
    steps = NaturalSteps(guide)
    svi = SVI(model, guide, steps, loss=negative_elbo, loss_and_grads=natural_gradients)
    whole, count = Minibatch.everything(corpus), minibatch_count(corpus, settings.batch_size)
    warming_passes, trace = int(settings.passes * WARMING_SHARE), []
    for number in range(1, settings.passes + 1):
        warming = number <= warming_passes
        if warming:
            steps.rate = 1 - _KEPT_BY_A_WARMING_PASS ** (1 / count)
        else:
            steps.rate = (number - warming_passes) ** -_FORGETTING_RATE / count
        for batch in shuffled(corpus, count, random):
            svi.step(batch, partial(warming_value, model) if warming else geometric_mean)
        if number % _PASSES_BETWEEN_READINGS == 0 or number == settings.passes:
            means = parameters_of(**summarise(guide, whole, mean))
            trace.append(_read(run, corpus, means, number, for_readings))
        advance(1)
    elbo = -svi.evaluate_loss(whole) / corpus.token_count
    return Chain(means.map(lambda tensor: tensor.float().cpu()), run.priors, tuple(trace), 1, elbo)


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
