"""The model's formulas against enumeration."""

import math

import numpy as np
import pytest
import torch
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.special import softmax

from eatm.inference.batch import Batch, Run
from eatm.inference.estimates import Estimator
from eatm.model.decoding import most_probable_assignment
from eatm.model.evidence import log_joint
from eatm.model.likelihood import sentence_scores
from eatm.model.parameters import Parameters
from eatm.model.priors import Priors
from eatm.model.sequence import aspect_marginals
from tests.oracles import (
    Urns,
    all_assignments,
    corpus_of,
    log_joint_by_urns,
    log_probability_given,
    random_documents,
)

WORDS = 3
PRIORS = Priors(0.7, 2.0, 0.3, 0.05, 0.11)


@st.composite
def small_models(draw):
    documents = draw(
        st.lists(
            st.lists(st.lists(st.integers(0, WORDS - 1), max_size=2), max_size=3), min_size=1, max_size=2
        )
    )
    corpus = corpus_of(documents, WORDS)
    assume(1 <= corpus.sentence_count <= 4 and corpus.token_count <= 4)
    count, transitions = draw(st.integers(1, 3)), draw(st.booleans())
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    arrays = (
        random.dirichlet(np.ones(count), count + 1 if transitions else 1),
        random.dirichlet(np.ones(3)),
        random.dirichlet(np.ones(WORDS), count + 1).T,
        random.random(corpus.pair_count),
    )
    return documents, corpus, Parameters(*map(torch.tensor, arrays))


@settings(max_examples=60)
@given(small_models())
def test_the_map_assignment_and_the_marginals_equal_brute_force(model):
    documents, corpus, parameters = model
    count, states = parameters.aspect_count, all_assignments(documents, parameters.aspect_count)
    logs = [log_probability_given(parameters, corpus, documents, *state) for state in states]

    found = most_probable_assignment(corpus, parameters)
    own = log_probability_given(
        parameters, corpus, documents, found.aspects.tolist(), found.roles(count).tolist()
    )
    assert own == pytest.approx(max(logs))

    expected = np.einsum("n,nsa->sa", softmax(logs), np.eye(count)[[z for z, _ in states]])
    marginals = aspect_marginals(corpus, parameters.aspects.log(), sentence_scores(corpus, parameters))
    np.testing.assert_allclose(marginals, expected, atol=1e-9)


def random_batch(transitions):
    """Three runs in a random state, each with its documents and the urns that have seen that state."""
    sizes, priors = (15, 9, 20), [Priors(*(prior * scale for prior in PRIORS)) for scale in (3, 1, 0.5)]
    texts = [random_documents(size, 8, size) for size in sizes]
    batch = Batch(list(map(Run, map(corpus_of, texts, sizes), priors)), 4, transitions, torch.device("cpu"))
    urns = [Urns(own, 4, size, transitions) for own, size in zip(priors, sizes, strict=True)]
    states = [(state.aspects.tolist(), state.roles(4).tolist()) for state in map(batch.assignment, range(3))]
    joints = [
        log_joint_by_urns(text, *state, urn) for text, state, urn in zip(texts, states, urns, strict=True)
    ]
    return batch, texts, urns, joints


def estimate_of(batch, index):
    estimator = Estimator(batch)
    return estimator.of_run(index, estimator.posterior_means())


@pytest.mark.parametrize("transitions", [False, True])
def test_the_log_joint_equals_a_product_of_urn_draws_alone_and_in_a_batch(transitions):
    batch, _, _, expected = random_batch(transitions)
    assert Estimator(batch).log_joints().tolist() == pytest.approx(expected)
    assert list(map(log_joint, batch.corpora, map(batch.counts, range(3)), batch.priors)) == pytest.approx(
        expected
    )


def test_estimates_are_the_urns_next_draw():
    batch, texts, all_urns, _ = random_batch(transitions=True)
    documents, corpus, urns, estimate = texts[1], batch.corpora[1], all_urns[1], estimate_of(batch, 1)
    number, first = next((number, words) for number, one in enumerate(documents) for words in one if words)
    cases = [
        (estimate.aspects[2, 1], urns.aspect_urn(2), 1),
        (estimate.aspects[-1, 3], urns.aspect_urn(None), 3),
        (estimate.roles[1], urns.role_urn(), 1),
        (estimate.words[0, -1], urns.word_urn(0, None, None), 0),
        (estimate.pairs[corpus.pairs[0]], urns.word_urn(1, number, None), first[0]),
        (estimate.words[1, 2], urns.word_urn(2, None, 2), 1),
    ]
    for value, urn, outcome in cases:
        assert float(value) == pytest.approx(math.exp(urns.observe(urn, outcome)))


@pytest.mark.parametrize("transitions", [False, True])
def test_renumbering_aspects_renumbers_the_marginals(transitions):
    batch = random_batch(transitions)[0]
    corpus = batch.corpora[0]
    estimate, order = estimate_of(batch, 0), torch.tensor([2, 0, 3, 1])
    before, after = (
        aspect_marginals(corpus, one.aspects.log(), sentence_scores(corpus, one))
        for one in (estimate, estimate.reordered(order))
    )
    torch.testing.assert_close(after, before[:, order])


def test_scores_do_not_depend_on_the_chunks(monkeypatch):
    batch = random_batch(transitions=False)[0]
    corpus = batch.corpora[0]
    estimate = estimate_of(batch, 0)
    whole = sentence_scores(corpus, estimate)
    monkeypatch.setattr("eatm.model.likelihood.CELLS_AT_ONCE", {"cpu": 20})
    torch.testing.assert_close(sentence_scores(corpus, estimate), whole)
