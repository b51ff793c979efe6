"""Variational inference against enumeration, Monte Carlo and dense Dirichlets. Needs no spaCy or Hydra."""

import itertools
import math
import random
from dataclasses import replace

import numpy as np
import pyro
import pytest
import torch
from pyro import poutine
from pyro.infer import SVI, Trace_ELBO, TraceMeanField_ELBO
from scipy.special import logsumexp
from scipy.stats import dirichlet
from sklearn.metrics import normalized_mutual_info_score

from eatm.errors import EatmError
from eatm.inference import checkpoints, vi
from eatm.inference.batch import Run
from eatm.inference.devices import devices_for
from eatm.inference.fitting import fit
from eatm.inference.problem import Problem
from eatm.inference.vi import restarts
from eatm.inference.vi.bound import NaturalSteps, natural_gradients, negative_elbo
from eatm.inference.vi.marginal import document_scores
from eatm.inference.vi.minibatches import Minibatch, minibatch_count, shuffled
from eatm.inference.vi.program import Guide, Model, parameters_of
from eatm.inference.vi.sparse import DocumentDirichlet
from eatm.inference.vi.warming import random_counts
from eatm.model.corpus import Corpus
from eatm.model.priors import Priors
from eatm.settings import PRIOR_RANGE, InferenceSettings, ModelSettings, Settings
from eatm.stopwatch import Stopwatch
from eatm.text.encoded import EncodedCorpus
from tests import oracles

# It has an empty sentence, an empty document, a repeated word, and a word that no document uses.
TINY, TINY_SIZE = [[[2]], [[0, 0], [], [1]], [], [[1]]], 4
PRIORS = Priors(aspects=0.7, roles=1.5, background_words=0.4, document_words=0.3, aspect_words=0.6)

on_each_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
with_and_without_transitions = pytest.mark.parametrize("transitions", [False, True])
for_each_model = pytest.mark.parametrize("name", ["paper", "extended"])


def program(documents, size, transitions, priors=PRIORS, aspects=2, device="cpu"):
    """A model, a guide with arbitrary counts, and all the documents as one batch."""
    model = Model(Run(oracles.corpus_of(documents, size), priors), aspects, transitions, torch.device(device))
    generator = np.random.default_rng(0)
    counts = {
        name: tensor * torch.from_numpy(generator.uniform(0.5, 3, tensor.shape)).to(device)
        for name, tensor in random_counts(model, generator).items()
    }
    return model, Guide(model, counts), Minibatch.everything(model.corpus)


def problem_of(documents, size, aspects, model=None, inference=None, seed_words=(), **settings):
    encoded = EncodedCorpus.from_lists(documents, map(str, range(size)))
    chosen = Settings(
        model=model or ModelSettings(),
        inference=inference or InferenceSettings(name="vi", passes=6),
        **{"chains": 1, "threads": 1, "device": "cpu", **settings},
    )
    return Problem(encoded, Corpus.from_encoded(encoded), chosen, aspects, seed_words)


def full_steps(model, guide, whole):
    """Yields the ELBO before each step of rate one on the whole corpus."""
    svi = SVI(model, guide, NaturalSteps(guide), loss=negative_elbo, loss_and_grads=natural_gradients)
    while True:
        yield -svi.evaluate_loss(whole)
        svi.step(whole)


@on_each_device
@with_and_without_transitions
def test_the_likelihood_at_fixed_parameters_equals_enumeration(transitions, device):
    model, guide, whole = program(TINY, TINY_SIZE, transitions, device=device)
    pyro.set_rng_seed(0)
    drawn = poutine.trace(guide).get_trace(whole)
    trace = poutine.trace(poutine.replay(model, drawn)).get_trace(whole)
    trace.compute_log_prob()
    parameters = parameters_of(**{name: drawn.nodes[name]["value"] for name in guide.counts})
    enumerated = [
        oracles.log_probability_given(parameters, model.corpus, TINY, z, y)
        for z, y in oracles.all_assignments(TINY, 2)
    ]
    assert trace.nodes["words"]["log_prob_sum"].item() == pytest.approx(logsumexp(enumerated), abs=1e-10)


def test_a_long_document_does_not_underflow():
    model, guide, _ = program([[[0, 1] * 400] * 300], 2, transitions=True)
    halves = parameters_of(**guide.counts).map(lambda tensor: torch.full_like(tensor, 0.5))
    parameters = replace(halves, roles=torch.tensor([0.25, 0.25, 0.5]).double())
    assert document_scores(model.corpus, parameters).item() == pytest.approx(800 * 300 * math.log(0.5))


@on_each_device
@with_and_without_transitions
def test_the_minibatch_elbo_and_its_gradient_average_to_the_full_ones(transitions, device):
    model, guide, whole = program(TINY, TINY_SIZE, transitions, device=device)

    def loss_and_gradient(batch):
        natural_gradients(model, guide, batch)
        shared = [guide.counts[name].grad.flatten() for name in model.priors]
        return [negative_elbo(model, guide, batch), *torch.cat(shared).tolist()]

    for size in (1, 2, 3):
        batches = [
            Minibatch.of(model.corpus, torch.tensor(chosen[::-1], device=device))
            for chosen in itertools.combinations(range(len(TINY)), size)
        ]
        average = np.mean(list(map(loss_and_gradient, batches)), axis=0)
        assert average == pytest.approx(loss_and_gradient(whole), abs=1e-9)


@with_and_without_transitions
@pytest.mark.parametrize("priors", [PRIORS, Priors(), Priors(*[300.0] * 5)])
def test_the_elbo_rises_and_stays_under_the_enumerated_evidence(transitions, priors):
    evidence = logsumexp(
        [
            oracles.log_joint_by_urns(TINY, z, y, oracles.Urns(priors, 2, TINY_SIZE, transitions))
            for z, y in oracles.all_assignments(TINY, 2)
        ]
    )
    bounds = list(itertools.islice(full_steps(*program(TINY, TINY_SIZE, transitions, priors)), 15))
    assert min(np.diff(bounds)) > -1e-9
    assert bounds[0] < bounds[-1] < evidence
    if priors.aspect_words > 100:  # the posterior is nearly the prior, which the guide can match
        assert bounds[-1] == pytest.approx(evidence, abs=0.03)


def test_the_elbo_under_sparse_priors_equals_a_dense_calculation():
    """Draws of Dirichlet(0.01) in float32 would put E[log φ] far too high."""
    model, guide, whole = program(TINY, TINY_SIZE, transitions=True, priors=Priors())
    corpus = model.corpus
    cells = corpus.pair_documents[corpus.pairs], corpus.words
    own = torch.zeros(len(TINY), TINY_SIZE).double()
    own[cells] = guide.counts["document_words"][corpus.pairs]
    priors = model.priors | {"document_words": torch.full_like(own, 0.01)}
    values, divergence = {}, 0.0
    for name, counts in (guide.counts | {"document_words": own}).items():
        posterior = priors[name] + counts
        values[name] = (posterior.digamma() - posterior.sum(-1, keepdim=True).digamma()).exp()
        divergence += torch.distributions.kl_divergence(
            *map(torch.distributions.Dirichlet, (posterior, priors[name]))
        ).sum()
    by_token = replace(corpus, pairs=torch.arange(corpus.token_count))
    parameters = parameters_of(**values | {"document_words": values["document_words"][cells]})
    likelihood = logsumexp(
        [
            oracles.log_probability_given(parameters, by_token, TINY, z, y)
            for z, y in oracles.all_assignments(TINY, 2)
        ]
    )
    assert -negative_elbo(model, guide, whole) == pytest.approx(likelihood - divergence.item(), abs=1e-9)


@with_and_without_transitions
def test_steps_stop_where_the_ordinary_gradient_of_the_elbo_vanishes(transitions):
    model, guide, whole = program(TINY, TINY_SIZE, transitions, Priors(*[2.0] * 5))
    next(itertools.islice(full_steps(model, guide, whole), 40, None))
    for counts in guide.counts.values():
        losses = []
        for shift in (1e-4, -2e-4):
            counts.view(-1)[0] += shift
            losses.append(negative_elbo(model, guide, whole))
        counts.view(-1)[0] += 1e-4
        assert (losses[0] - losses[1]) / 2e-4 == pytest.approx(0, abs=1e-5)


def test_pyros_own_estimators_run_the_programs_and_lie_above_the_analytic_bound():
    model, guide, whole = program(TINY, TINY_SIZE, transitions=True, priors=Priors(*[3.0] * 5))
    pyro.set_rng_seed(0)
    sampled, half_sampled = (
        estimator(num_particles=100).loss(model, guide, whole)
        for estimator in (Trace_ELBO, TraceMeanField_ELBO)
    )
    assert sampled == pytest.approx(half_sampled, abs=0.5)
    assert max(sampled, half_sampled) < negative_elbo(model, guide, whole)


def test_a_documents_dirichlet_is_the_dense_one_with_its_absent_words_merged():
    corpus = oracles.corpus_of([[[0, 2]], [[0, 1, 2, 3]]], 4)
    posterior = DocumentDirichlet(corpus, 0.5, torch.tensor([1.0, 2, 0, 1, 2, 3]).double())
    value = torch.tensor([0.2, 0.5, 0.1, 0.2, 0.3, 0.4], dtype=torch.float64)
    assert posterior.log_prob(value).tolist() == pytest.approx(
        [
            dirichlet.logpdf([0.2, 0.5, 0.3], [1.5, 2.5, 1]),
            dirichlet.logpdf([0.1, 0.2, 0.3, 0.4], [0.5, 1.5, 2.5, 3.5]),
        ]
    )
    pyro.set_rng_seed(0)
    draws = torch.stack([posterior.sample() for _ in range(1000)])
    assert draws.mean(0).tolist() == pytest.approx(posterior.mean.tolist(), abs=0.02)
    assert draws.log().mean(0).tolist() == pytest.approx(posterior.mean_log.tolist(), rel=0.08)


@pytest.mark.parametrize(("batch_size", "count"), [(None, 4), (1, 10), (3, 4), (99, 1)])
def test_a_pass_holds_every_document_once(batch_size, count):
    documents = oracles.random_documents(0, 10, 20)
    corpus = oracles.corpus_of(documents, 20)
    batches = list(shuffled(corpus, minibatch_count(corpus, batch_size), np.random.default_rng(0)))
    assert len(batches) == count
    assert sorted(torch.cat([batch.documents for batch in batches]).tolist()) == list(range(10))
    assert sorted(torch.cat([batch.pairs for batch in batches]).tolist()) == list(range(corpus.pair_count))
    for batch in batches:
        expected = oracles.corpus_of([documents[number] for number in batch.documents], 20)
        assert batch.corpus.fingerprint == expected.fingerprint
        assert batch.corpus.pairs.tolist() == expected.pairs.tolist()


@on_each_device
@for_each_model
def test_planted_aspects_are_recovered(name, device):
    documents, size, truth = oracles.planted(0)
    inference = InferenceSettings(name="vi", passes=18)
    problem = problem_of(documents, size, 4, ModelSettings(name=name), inference, chains=3, device=device)
    fitted = fit(problem, Stopwatch())
    assert normalized_mutual_info_score(truth, fitted.assignment.aspects) > 0.95
    assert fitted.best.elbo == max(chain.elbo for chain in fitted.chains)
    assert [reading.sweep for reading in fitted.best.trace] == [5, 10, 15, 18]
    assert fitted.model.words.sum(0).tolist() == pytest.approx([1] * 5)
    assert (fitted.model.words.device.type, fitted.model.words.dtype) == ("cpu", torch.float32)
    assert fitted.model.assign(problem.encoded).aspects.eq(fitted.assignment.aspects).float().mean() > 0.98


def test_the_best_restart_is_chosen_by_its_elbo(monkeypatch):
    problem = problem_of(oracles.random_documents(0, 10, 20), 20, 3, chains=2)
    low, high = sorted(fit(problem, Stopwatch()).chains, key=lambda chain: chain.log_joint)
    chains = [replace(high, elbo=-2.0), replace(low, elbo=-1.0)]
    monkeypatch.setattr(vi.VariationalInference, "fit", lambda *_: [chains])
    fitted = fit(problem, Stopwatch())
    assert fitted.best.log_joint == low.log_joint < high.log_joint
    assert torch.equal(fitted.model.roles, low.parameters.roles)


def test_seed_words_steer_their_aspects():
    documents, size, _ = oracles.planted(0)
    seed_words = [[str(12 * aspect), str(12 * aspect + 1)] for aspect in (2, 0, 3, 1)]
    words = fit(problem_of(documents, size, 4, seed_words=seed_words), Stopwatch()).best.parameters.words
    assert words[5:48:12, :-1].argmax(0).tolist() == [2, 0, 3, 1]


@on_each_device
def test_a_seed_gives_the_same_bits_and_no_global_state_changes(device):
    def state():
        on_gpu = torch.cuda.get_rng_state().tolist() if device == "cuda" else None
        return torch.get_rng_state().tolist(), on_gpu, np.random.get_state()[1].tolist(), random.getstate()

    def outcome(**settings):
        problem = problem_of(oracles.random_documents(0, 30, 40), 40, 3, device=device, **settings)
        chain = fit(problem, Stopwatch()).chains[0]
        return chain.parameters.words.tolist(), chain.trace, chain.elbo

    before = state()
    assert outcome() == outcome(chains=2) != outcome(seed=1)
    assert state() == before
    assert not pyro.get_param_store().keys()


@for_each_model
@pytest.mark.parametrize("prior", PRIOR_RANGE)
@pytest.mark.parametrize(("documents", "aspects"), [(TINY, 3), ([[[0]]], 1), ([[[]], [[0], [1]], []], 2)])
@pytest.mark.parametrize("passes", [1, 4])
def test_extreme_priors_and_corpora_give_distributions(name, prior, documents, aspects, passes):
    model = ModelSettings(name=name, alpha=prior, beta=prior, gamma=prior)
    inference = InferenceSettings(name="vi", passes=passes, batch_size=1)
    best = fit(problem_of(documents, TINY_SIZE, aspects, model, inference), Stopwatch()).best
    assert -math.inf < best.elbo < 0
    assert -math.inf < best.log_joint < 0
    assert all(tensor.gt(0).all() and tensor.le(1).all() for tensor in vars(best.parameters).values())


def test_without_pyro_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(vi, "find_spec", lambda _: None)
    with pytest.raises(EatmError, match="pip install pyro-ppl"):
        devices_for(Settings(inference="vi"))


@pytest.mark.parametrize("key", ["passes", "batch_size"])
def test_settings_out_of_range_are_refused(key):
    with pytest.raises(EatmError, match=f"inference.{key}=0"):
        InferenceSettings(name="vi", **{key: 0})


@on_each_device
@pytest.mark.parametrize("passes_made", [1, 6, 9])
def test_an_interrupted_fit_resumes_with_the_result_of_an_unbroken_one(
    device, passes_made, tmp_path, monkeypatch
):
    documents, size, _ = oracles.planted(0)
    problem = problem_of(documents[:20], size, 3, chains=2, device=device, cache_dir=str(tmp_path))
    unbroken = fit(problem, Stopwatch()).chains
    make_pass, made = restarts._Restart.make_pass, []

    def make_pass_or_stop(restart):
        made.append(restart.passes)
        if len(made) == passes_made + 1:
            raise KeyboardInterrupt
        make_pass(restart)

    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(restarts._Restart, "make_pass", make_pass_or_stop)
    with pytest.raises(KeyboardInterrupt):
        fit(problem, Stopwatch())
    for one, other in zip(fit(problem, Stopwatch()).chains, unbroken, strict=True):
        assert (one.trace, one.elbo) == (other.trace, other.elbo)
        assert torch.equal(one.parameters.words, other.parameters.words)
    assert len(made) == 2 * 6 + 1
    assert not list(tmp_path.glob("checkpoints/*"))
