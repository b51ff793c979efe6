"""Each sampler leaves the exact posterior as it is, and the tests notice when it does not."""

import itertools
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import stats

from eatm.inference.batch import Run
from eatm.inference.gibbs import plain
from eatm.model.counts import Assignment
from eatm.model.priors import Priors
from tests.inference.engines import COLLAPSED, NUMBA, PLAIN, on_every_model
from tests.oracles import Urns, all_assignments, corpus_of, log_joint_by_urns

TINY, TINY_VOCABULARY = [[[0, 0], [1]], [[0, 2]]], 3
SMOOTH, SPARSE = Priors(0.4, 1.5, 1.3, 0.2, 0.5), Priors(0.05, 0.7, 0.01, 0.02, 0.01)
SIGNIFICANCE = 1e-3


def affordable(engine):
    """The numbers of chains and of sweeps that take a few seconds."""
    if engine.interpreted:
        return 30, 1
    return {"torch": (500, 3), "triton": (10_000, 8)}.get(engine.kernel, (2500, 6))


def advance(engine, runs, states, aspect_count, transitions, sweeps, warming=False):
    batch, sampler = engine.start(runs, aspect_count, transitions)
    for index, state in enumerate(states):
        z, y = (torch.tensor(part, device=batch.device) for part in state)
        batch.assign(index, Assignment.from_roles(batch.corpora[index], z, y, aspect_count))
    sampler.sweep(sweeps, warming)
    ends = map(batch.assignment, range(len(runs)))
    return [(tuple(end.aspects.tolist()), tuple(end.roles(aspect_count).tolist())) for end in ends]


def chi_square(view, samples, states, posterior):
    expected, observed = Counter(), Counter(map(view, samples))
    for state, probability in zip(states, posterior, strict=True):
        expected[view(state)] += probability * len(samples)
    bins = [[0, 0]]
    for outcome in sorted(expected, key=expected.get):
        if bins[-1][1] >= 5:
            bins.append([0, 0])
        bins[-1][0] += observed[outcome]
        bins[-1][1] += expected[outcome]
    return stats.chisquare(*np.array(bins).T).pvalue if len(bins) > 1 else 1.0


def agreement_with_enumeration(engine, transitions, priors, sampled_priors=None, warming=False):
    """Chains start at independent exact draws, so their ends must be such draws too. Returns a p-value."""
    states = all_assignments(TINY, 2)
    logs = [
        log_joint_by_urns(TINY, *state, Urns(priors, 2, TINY_VOCABULARY, transitions)) for state in states
    ]
    posterior = np.exp(logs) / np.exp(logs).sum()
    chains, sweeps = affordable(engine)
    starts = random.Random(0).choices(states, posterior, k=chains)
    corpus = corpus_of(TINY, TINY_VOCABULARY)
    runs = [Run(corpus, sampled_priors or priors, seed=1, chain=chain) for chain in range(chains)]
    ends = advance(engine, runs, starts, 2, transitions, range(sweeps), warming)
    moved = np.mean([start != end for start, end in zip(starts, ends, strict=True)])
    assert moved > (0.8 if priors == SMOOTH else 0.05)

    views = [lambda state: state, lambda state: state[0], lambda state: tuple(sorted(state[1]))]
    views += [
        lambda state, i=i, j=j: (state[1][i], state[1][j]) for i, j in itertools.combinations(range(5), 2)
    ]
    return len(views) * min(chi_square(view, ends, states, posterior) for view in views)


@on_every_model
def test_the_enumerated_posterior_is_kept(engine, transitions):
    assert agreement_with_enumeration(engine, transitions, SMOOTH) > SIGNIFICANCE


@on_every_model
def test_it_is_kept_where_float32_gammas_underflow(engine, transitions):
    assert agreement_with_enumeration(engine, transitions, SPARSE) > SIGNIFICANCE


SHAPE = [[4, 3, 5], [2, 6], [3, 3, 3, 3]]  # sentence lengths


def draw_assignment(transitions, generator):
    urns, z, y = Urns(SMOOTH, 3, 6, transitions), [], []
    for document in SHAPE:
        aspect = None
        for length in document:
            z.append(aspect := urns.draw(urns.aspect_urn(aspect), generator))
            y += [urns.draw(urns.role_urn(), generator) for _ in range(length)]
    return z, y


def draw_words(state, generator):
    urns, z, y = Urns(SMOOTH, 3, 6, False), iter(state[0]), iter(state[1])
    return [
        [
            [urns.draw(urns.word_urn(next(y), number, aspect), generator) for _ in range(length)]
            for length, aspect in zip(document, z, strict=False)
        ]
        for number, document in enumerate(SHAPE)
    ]


def summarise(state, documents):
    z, y = state
    sentences = [(number, sentence) for number, document in enumerate(documents) for sentence in document]
    tokens = [
        (number, a, word) for (number, sentence), a in zip(sentences, z, strict=True) for word in sentence
    ]
    cells = {(role, [0, number, a][role], word) for role, (number, a, word) in zip(y, tokens, strict=True)}
    distinct = Counter(role for role, _, _ in cells)
    repeats = sum(before == after for before, after in itertools.pairwise(z))
    return [
        *(y.count(role) for role in range(3)),
        *(distinct[role] for role in range(3)),
        len(set(z)),
        repeats,
    ]


def agreement_by_geweke(engine, transitions, sampled_priors=SMOOTH):
    """Redrawing in turn the words given (z, y), and (z, y) by the sampler, must keep the joint prior."""
    generator, (chains, rounds) = random.Random(0), affordable(engine)
    states = [draw_assignment(transitions, generator) for _ in range(1000)]
    forward = [summarise(state, draw_words(state, generator)) for state in states]
    states = [draw_assignment(transitions, generator) for _ in range(max(20, min(chains // 2, 400)))]
    for turn in range(min(rounds, 3)):
        texts = [draw_words(state, generator) for state in states]
        runs = [
            Run(corpus_of(text, 6), sampled_priors, seed=2, chain=chain) for chain, text in enumerate(texts)
        ]
        states = advance(engine, runs, states, 3, transitions, range(turn, turn + 1))
    p_values = stats.ttest_ind(forward, list(map(summarise, states, texts)), equal_var=False).pvalue
    return len(p_values) * p_values.min()


@on_every_model
def test_geweke(engine, transitions):
    assert agreement_by_geweke(engine, transitions) > SIGNIFICANCE


@pytest.mark.parametrize("engine", [NUMBA, COLLAPSED], ids=str)
@pytest.mark.parametrize("field", Priors._fields)
def test_enumeration_notices_a_wrong_prior_in_any_conditional(engine, field):
    wrong = SMOOTH._replace(**{field: getattr(SMOOTH, field) / 5})
    assert agreement_with_enumeration(engine, False, SMOOTH, wrong) < SIGNIFICANCE


def test_enumeration_notices_counts_in_place_of_draws():
    assert agreement_with_enumeration(NUMBA, False, SMOOTH, warming=True) < SIGNIFICANCE


def test_geweke_notices_a_wrong_prior():
    assert agreement_by_geweke(NUMBA, False, SMOOTH._replace(document_words=2)) < SIGNIFICANCE


def test_both_notice_a_draw_of_z_that_ignores_theta(monkeypatch):
    draw_aspects = plain.draw_aspects

    def broken(corpus, parameters, scores, uniforms):
        return draw_aspects(
            corpus, replace(parameters, aspects=torch.ones_like(parameters.aspects)), scores, uniforms
        )

    monkeypatch.setattr(plain, "draw_aspects", broken)
    assert agreement_with_enumeration(PLAIN, False, SMOOTH) < SIGNIFICANCE
    assert agreement_by_geweke(PLAIN, False) < SIGNIFICANCE


FEATURES = np.array([[1.5, 0.25], [-1.0, 0.5], [1.25, -2.0]])  # of TINY's sentences


def agreement_with_features(engine, transitions, observed=FEATURES):
    """With the centres integrated out, an aspect's features are jointly Normal."""

    def log_density(z):
        members = [FEATURES[np.array(z) == aspect] for aspect in set(z)]
        return sum(
            stats.multivariate_normal(cov=np.eye(len(x)) + 1).logpdf(x.T[:, None]).sum() for x in members
        )

    states = all_assignments(TINY, 2)
    densities = {z: log_density(z) for z in {z for z, _ in states}}
    logs = [
        log_joint_by_urns(TINY, z, y, Urns(SMOOTH, 2, TINY_VOCABULARY, transitions)) + densities[z]
        for z, y in states
    ]
    posterior = np.exp(logs) / np.exp(logs).sum()
    chains, sweeps = affordable(engine)
    corpus = replace(corpus_of(TINY, TINY_VOCABULARY), features=torch.tensor(observed))
    runs = [Run(corpus, SMOOTH, seed=3, chain=chain) for chain in range(chains)]
    ends = advance(
        engine, runs, random.Random(0).choices(states, posterior, k=chains), 2, transitions, range(sweeps)
    )
    return 2 * min(
        chi_square(view, ends, states, posterior) for view in (lambda one: one[0], lambda one: one)
    )


@on_every_model
def test_the_posterior_with_features_is_kept(engine, transitions):
    assert agreement_with_features(engine, transitions) > SIGNIFICANCE


@pytest.mark.parametrize("engine", [NUMBA, COLLAPSED], ids=str)
def test_enumeration_notices_features_of_another_weight(engine):
    assert agreement_with_features(engine, True, FEATURES / 2) < SIGNIFICANCE
