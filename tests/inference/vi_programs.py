"""Small problems and Pyro programs for the tests of variational inference."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from pyro.infer import SVI

from eatm.inference.problem import Problem
from eatm.inference.vi.bound import NaturalSteps, natural_gradients, negative_elbo
from eatm.inference.vi.minibatches import Minibatch
from eatm.inference.vi.program import PyroGuide, PyroModel
from eatm.model.corpus import Corpus
from eatm.model.definitions import Variant, variant_of
from eatm.model.features import Features
from eatm.model.priors import Priors
from eatm.settings import InferenceSettings, ModelSettings, Settings
from eatm.text.encoded import EncodedCorpus

# It has an empty sentence, an empty document, a repeated word, and a word that no document uses.
TINY, TINY_SIZE = [[[2]], [[0, 0], [], [1]], [], [[1]]], 4
PRIORS = Priors(aspects=0.7, roles=1.5, background_words=0.4, document_words=0.3, aspect_words=0.6)

on_each_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])


def problem_of(documents, size, aspects, model=None, inference=None, seed_words=(), **settings):
    encoded = EncodedCorpus.from_lists(documents, map(str, range(size)))
    chosen = Settings(
        model=model or ModelSettings(),
        inference=inference or InferenceSettings(name="vi", passes=6),
        **{"chains": 1, "threads": 1, "device": "cpu", **settings},
    )
    features = Features(variant_of(chosen).position)
    return Problem(encoded, Corpus.from_encoded(encoded), chosen, aspects, seed_words, features)


def program(
    documents,
    size,
    transitions,
    priors=PRIORS,
    aspects=2,
    device="cpu",
    features=None,
    restarts=1,
    kind=PyroModel,
):
    """A model, a guide with arbitrary counts, and all the documents as one batch."""
    problem = problem_of(documents, size, aspects, ModelSettings(**Variant(priors, transitions).keys()))
    model = kind(replace(problem, corpus=replace(problem.corpus, features=features)), torch.device(device))
    random = np.random.default_rng(0)
    guide = PyroGuide(model, [random] * restarts)
    for name, counts in guide.counts.items():
        factors = torch.from_numpy(random.uniform(0.5, 3, counts.shape)).to(device)
        counts.copy_(factors - 2 if name == "centres" else counts * factors)
    return model, guide, Minibatch.everything(model.corpus)


def full_steps(model, guide, whole):
    """Yields the ELBO before each step of rate one on the whole corpus."""
    svi = SVI(model, guide, NaturalSteps(guide), loss=negative_elbo, loss_and_grads=natural_gradients)
    while True:
        yield -svi.evaluate_loss(whole)
        svi.step(whole)
