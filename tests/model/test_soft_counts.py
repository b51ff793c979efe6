"""Soft updates against the same sums, made by loops over every z of a document."""

import itertools
import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import stats

from eatm.inference.batch import Batch, Run
from eatm.inference.estimates import Estimator
from eatm.model.features import feature_evidence
from eatm.model.likelihood import CELLS_AT_ONCE, word_probabilities
from eatm.model.priors import Priors
from eatm.model.soft_counts import soft_estimate, with_shared_words_in_background
from tests.oracles import corpus_of, random_documents

SIZE, ASPECTS, PRIORS = 9, 2, Priors(0.4, 1.5, 1.3, 0.2, 0.5)
DOCUMENTS = random_documents(0, 7, SIZE, longest=5)


def start(transitions):
    corpus = corpus_of(DOCUMENTS, SIZE)
    corpus = replace(
        corpus, features=torch.from_numpy(np.random.default_rng(0).normal(size=(corpus.sentence_count, 2)))
    )
    estimator = Estimator(Batch([Run(corpus, PRIORS)], ASPECTS, transitions, torch.device("cpu")))
    return corpus, estimator.of_run(0, estimator.posterior_means())


def expectations(weight, prior, centres, features):
    """`weight(token, aspect)` gives p(w, y | z) for the three roles. Returns p(z), the steps and p(z, y)."""
    marginals, steps, own, token, sentence = [], np.zeros_like(prior), {}, 0, 0
    for document in DOCUMENTS:
        tokens = [range(token, token := token + len(words)) for words in document]
        paths = Counter()
        for z in itertools.product(range(ASPECTS), repeat=len(document)):
            paths[z] = math.prod(
                prior[before if len(prior) > 1 else 0, a]
                * stats.norm.pdf(features[sentence + at] - centres[a]).prod()
                * math.prod(sum(weight(one, a)) for one in tokens[at])
                for at, (before, a) in enumerate(itertools.pairwise((-1, *z)))
            )
        for z, mass in paths.items():
            for before, a in itertools.pairwise((-1, *z)):
                steps[before if len(prior) > 1 else 0, a] += mass / paths.total()
        for at, words in enumerate(tokens):
            marginals.append(
                [sum(m for z, m in paths.items() if z[at] == a) / paths.total() for a in range(ASPECTS)]
            )
            for one in words:
                own[one] = np.array(
                    [p * np.array(weight(one, a)) / sum(weight(one, a)) for a, p in enumerate(marginals[-1])]
                )
        sentence += len(document)
    return np.array(marginals), steps, np.array(list(own.values()))


@pytest.mark.parametrize("transitions", [False, True])
@pytest.mark.parametrize("cells", [20, 2**20])
def test_an_update_judges_each_token_by_the_others(transitions, cells, monkeypatch):
    monkeypatch.setitem(CELLS_AT_ONCE, "cpu", cells)
    corpus, given = start(transitions)
    theta, pi, phi, psi, centres = (
        one.double().numpy() for one in with_shared_words_in_background(given).tensors.values()
    )
    words, pairs, x = corpus.words.numpy(), corpus.pairs.numpy(), corpus.features.numpy()
    documents = corpus.pair_documents.numpy()[pairs]
    marginals, steps, own = expectations(
        lambda t, a: pi * [phi[words[t], -1], psi[pairs[t]], phi[words[t], a]], theta, centres, x
    )

    background, document, roles = own[:, :, 0].sum(1), own[:, :, 1].sum(1), own.sum((0, 1)) + PRIORS.roles

    def by_others(t, a):
        same = (words == words[t]) & (np.arange(len(words)) != t)
        here = documents == documents[t]
        return roles * [
            (background[same].sum() + 1.3) / (background.sum() + SIZE * 1.3),
            (document[same & here].sum() + 0.2) / (document[here].sum() - document[t] + SIZE * 0.2),
            (own[same, a, 2].sum() + 0.5) / (own[:, a, 2].sum() + SIZE * 0.5),
        ]

    theta = (steps + PRIORS.aspects) / (steps + PRIORS.aspects).sum(1, keepdims=True)
    marginals, steps, own = expectations(
        by_others, theta, marginals.T @ x / (marginals.sum(0)[:, None] + 1), x
    )
    found = soft_estimate(corpus, given, PRIORS, 1)
    assert found.posterior.aspects.numpy() == pytest.approx(marginals, abs=1e-5)
    assert found.posterior.roles.numpy() == pytest.approx(own.sum(1), abs=1e-5)
    assert found.counts.aspects.numpy() == pytest.approx(steps, abs=1e-4)
    counts = np.array([own[words == word, 0, 2].sum() for word in range(SIZE)]) + 0.5
    assert found.parameters.words[:, 0].numpy() == pytest.approx(counts / counts.sum(), abs=1e-5)


def test_moving_shared_words_keeps_every_words_probability():
    corpus, given = start(False)
    moved = with_shared_words_in_background(given)
    before, after = (word_probabilities(one, corpus.words, corpus.pairs) for one in (given, moved))
    assert torch.allclose(before, after, rtol=1e-5) and moved.roles[0] > given.roles[0] + 0.1


def test_the_features_evidence_is_that_of_a_joint_normal():
    x = np.random.default_rng(0).normal(size=(5, 3))
    parts = x[:2], x[2:]
    joint = sum(stats.multivariate_normal(cov=np.eye(len(one)) + 1).logpdf(one.T).sum() for one in parts)
    found = feature_evidence(np.array([one.sum(0) for one in parts]), np.array([2, 3]))
    assert found == pytest.approx(joint - stats.norm.logpdf(x).sum())
