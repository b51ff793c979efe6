"""Variational inference against enumeration, Monte Carlo and dense Dirichlets. Needs no spaCy or Hydra."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pyro
import pytest
import torch
from pyro import poutine
from pyro.infer import Trace_ELBO, TraceMeanField_ELBO
from scipy.special import logsumexp
from scipy.stats import dirichlet, multivariate_normal, norm

from eatm.inference.vi.bound import natural_gradients, negative_elbo
from eatm.inference.vi.marginal import document_scores, word_scores
from eatm.inference.vi.minibatches import Minibatch, minibatch_count, shuffled
from eatm.inference.vi.sites import parameters_of
from eatm.inference.vi.sparse import DocumentDirichlet
from eatm.model.priors import Priors
from tests import oracles
from tests.inference.vi_programs import PRIORS, TINY, TINY_SIZE, full_steps, on_each_device, program

with_and_without_transitions = pytest.mark.parametrize("transitions", [False, True])
FEATURES = torch.tensor([[1.5, -0.5], [-1.0, 0.25], [0.5, 2.0], [-2.0, 1.0], [0.75, 0.0]]).double()


@on_each_device
@with_and_without_transitions
def test_the_likelihood_at_fixed_parameters_equals_enumeration(transitions, device):
    model, guide, whole = program(TINY, TINY_SIZE, transitions, device=device)
    pyro.set_rng_seed(0)
    drawn = poutine.trace(guide).get_trace(whole)
    trace = poutine.trace(poutine.replay(model, drawn)).get_trace(whole)
    trace.compute_log_prob()
    parameters = parameters_of({name: drawn.nodes[name]["value"] for name in guide.counts})
    enumerated = [
        oracles.log_probability_given(parameters, model.corpus, TINY, z, y)
        for z, y in oracles.all_assignments(TINY, 2)
    ]
    assert trace.nodes["words"]["log_prob_sum"].item() == pytest.approx(logsumexp(enumerated), abs=1e-10)


def test_a_long_document_does_not_underflow():
    _, guide, whole = program([[[0, 1] * 400] * 300], 2, transitions=True)
    halves = {name: torch.full_like(counts, 0.5) for name, counts in guide.counts.items()}
    roles = torch.tensor([[0.25, 0.25, 0.5]]).double()
    tables = halves["background_words"], halves["aspect_words"], halves["document_words"][0]
    total = document_scores(whole, halves["aspects"], word_scores(whole, roles, *tables))
    assert total.item() == pytest.approx(800 * 300 * math.log(0.5))


@on_each_device
@with_and_without_transitions
def test_the_minibatch_elbo_and_its_gradient_average_to_the_full_ones(transitions, device):
    model, guide, whole = program(TINY, TINY_SIZE, transitions, device=device, features=FEATURES)

    def loss_and_gradient(batch):
        natural_gradients(model, guide, batch)
        shared = [guide.counts[name].grad.flatten() for name in guide.priors]
        return [negative_elbo(model, guide, batch), *torch.cat(shared).tolist()]

    for size in (1, 2, 3):
        batches = [
            Minibatch.of(model.corpus, torch.tensor([chosen[::-1]], device=device))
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


@with_and_without_transitions
@pytest.mark.parametrize("features", [None, FEATURES])
def test_the_elbo_under_sparse_priors_equals_a_dense_calculation(transitions, features):
    """Draws of Dirichlet(0.01) in float32 would put E[log φ] far too high."""
    model, guide, whole = program(TINY, TINY_SIZE, transitions, Priors(), features=features)
    corpus = model.corpus
    cells = corpus.pair_documents[corpus.pairs], corpus.words
    own = torch.zeros(len(TINY), TINY_SIZE).double()
    own[cells] = guide.counts["document_words"][0, corpus.pairs]
    values, divergence = {}, 0.0
    for name, prior in Priors()._asdict().items():
        posterior = prior + (own if name == "document_words" else guide.counts[name])
        values[name] = (posterior.digamma() - posterior.sum(-1, keepdim=True).digamma()).exp()
        divergence += (
            torch.distributions.kl_divergence(
                *map(torch.distributions.Dirichlet, (posterior, torch.full_like(posterior, prior)))
            )
            .sum()
            .item()
        )

    said = np.zeros((corpus.sentence_count, 2))
    if features is not None:  # expectations over the centres, by quadrature
        nodes, weights = np.polynomial.hermite_e.hermegauss(5)
        weights /= weights.sum()
        precisions = 1 + guide.counts["squared_centres"][0].numpy()[..., None]
        means, scales = guide.counts["centres"][0].numpy()[..., None] / precisions, precisions**-0.5
        centres, x = means + scales * nodes, features.numpy()[:, None, :, None]
        said = ((norm.logpdf(x, centres) - norm.logpdf(x)) @ weights).sum(-1)
        divergence += ((norm.logpdf(centres, means, scales) - norm.logpdf(centres)) @ weights).sum()

    by_token = replace(corpus, pairs=torch.arange(corpus.token_count))
    parameters = parameters_of(values | {"document_words": values["document_words"][cells]})
    likelihood = logsumexp(
        [
            oracles.log_probability_given(parameters, by_token, TINY, z, y) + said[range(len(z)), z].sum()
            for z, y in oracles.all_assignments(TINY, 2)
        ]
    )
    assert -negative_elbo(model, guide, whole) == pytest.approx(likelihood - divergence, abs=1e-9)


@pytest.mark.parametrize("aspects", [1, 2])
def test_the_elbo_with_features_rises_to_at_most_the_evidence(aspects):
    def feature_term(z):
        """Sentences of one aspect share a centre, which gives them a covariance of one."""
        together = multivariate_normal(cov=np.eye(len(z)) + np.equal.outer(z, z))
        return together.logpdf(FEATURES.T).sum() - norm.logpdf(FEATURES).sum()

    priors, assignments = Priors(*[300.0] * 5), oracles.all_assignments(TINY, aspects)
    terms = {z: feature_term(z) for z in {z for z, _ in assignments}}
    evidence = logsumexp(
        [
            oracles.log_joint_by_urns(TINY, z, y, oracles.Urns(priors, aspects, TINY_SIZE, True)) + terms[z]
            for z, y in assignments
        ]
    )
    steps = full_steps(*program(TINY, TINY_SIZE, True, priors, aspects, features=FEATURES))
    bounds = list(itertools.islice(steps, 15))
    assert min(np.diff(bounds)) > -1e-9
    assert bounds[0] < bounds[-1] < evidence
    if aspects == 1:  # the posterior of the centre is then a Normal
        assert bounds[-1] == pytest.approx(evidence, abs=0.03)


@on_each_device
@with_and_without_transitions
def test_restarts_in_one_batch_have_the_gradients_that_they_have_alone(transitions, device):
    model, guide, _ = program(TINY, TINY_SIZE, transitions, device=device, features=FEATURES, restarts=3)
    documents = torch.tensor([[0, 1], [3, 2], [1, 3]], device=device)
    together = natural_gradients(model, guide, Minibatch.of(model.corpus, documents))
    losses = []
    for index in range(3):
        alone = guide.restart(index)
        losses.append(natural_gradients(model, alone, Minibatch.of(model.corpus, documents[index, None])))
        for name, counts in alone.counts.items():
            torch.testing.assert_close(guide.counts[name].grad[index], counts.grad[0])
    assert together == pytest.approx(sum(losses))


@with_and_without_transitions
def test_steps_stop_where_the_ordinary_gradient_of_the_elbo_vanishes(transitions):
    model, guide, whole = program(TINY, TINY_SIZE, transitions, Priors(*[2.0] * 5), features=FEATURES)
    next(itertools.islice(full_steps(model, guide, whole), 150, None))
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
    batches = list(shuffled(corpus, minibatch_count(corpus, batch_size), [np.random.default_rng(0)]))
    assert len(batches) == count
    assert sorted(torch.cat([batch.documents[0] for batch in batches]).tolist()) == list(range(10))
    assert sorted(torch.cat([batch.pairs for batch in batches]).tolist()) == list(range(corpus.pair_count))
    for batch in batches:
        expected = oracles.corpus_of([documents[number] for number in batch.documents[0]], 20)
        assert batch.corpus.fingerprint == expected.fingerprint
        assert batch.corpus.pairs.tolist() == expected.pairs.tolist()
