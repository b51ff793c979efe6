"""Our own random numbers against SciPy's distributions and Triton's Philox."""

import numba
import numpy as np
import pytest
import torch
from scipy import special, stats

from eatm.inference.batch import Run
from eatm.inference.gibbs import plain
from eatm.inference.gibbs.cpu import elementary
from eatm.inference.gibbs.cpu.gamma import fill_gammas, gamma, log_gamma
from eatm.inference.gibbs.cpu.uniforms import uniforms
from eatm.model.priors import Priors
from tests.inference.engines import TRITON
from tests.oracles import corpus_of

STREAM = 5, 1, 9, 2
SHAPES = [
    (0, 0.01),
    (0, 0.3),
    (0, 0.99),
    (0, 1.0),
    (1, 0.01),
    (2, 0.5),
    (3, 0.01),
    (1, 4.5),
    (40, 0.1),
    (10**6, 0.01),
]
on_shapes = pytest.mark.parametrize(("count", "prior"), SHAPES)


def assert_log_gammas(logs, shape):
    assert stats.kstest(np.asarray(logs, dtype=float), stats.loggamma(shape).cdf).pvalue > 1e-3


@on_shapes
def test_numba_gammas(count, prior):
    assert_log_gammas([log_gamma(count, prior, STREAM, index) for index in range(20_000)], count + prior)


@on_shapes
def test_the_vectorised_pass_draws_what_the_scalar_code_draws(count, prior):
    draws, priors = np.empty(5000, np.float32), np.full(5000, prior, np.float32)
    fill_gammas(draws, np.full(5000, count, np.int32), priors, STREAM, 11)
    one_by_one = [gamma(count, float(priors[0]), STREAM, 11 + index) for index in range(5000)]
    np.testing.assert_allclose(draws, one_by_one, rtol=1e-4)


@on_shapes
def test_plain_gammas(count, prior):
    logs = plain.draw_log_gammas(torch.full((20_000,), count + prior), torch.Generator().manual_seed(0))
    assert_log_gammas(logs, count + prior)


@on_shapes
@pytest.mark.parametrize("engine", [TRITON], ids=str)
def test_triton_gammas(engine, count, prior):
    size = 1000 if engine.interpreted else 500_000
    priors = Priors(background_words=prior, aspect_words=prior)
    batch, sampler = engine.start([Run(corpus_of([[[0]]], size), priors)], 1)
    batch.word_counts.fill_(count)
    launch = sampler.launches[0]
    arguments = sampler.arguments(launch)
    launch.kernel[launch.tiles, 1](**arguments, num_warps=launch.warps)
    logs = arguments["logs"].flatten().cpu().double().numpy()
    assert_log_gammas(logs, count + prior)
    assert logs.mean() == pytest.approx(
        special.digamma(count + prior), abs=4 * logs.std() / len(logs) ** 0.5 + 1e-6
    )


def test_uniforms_lie_strictly_inside_and_do_not_depend_on_the_range_asked_for():
    numbers = uniforms(STREAM, 0, 200_000)
    assert 0 < numbers.min() < numbers.max() < 1
    assert stats.kstest(numbers, "uniform").pvalue > 1e-3
    assert uniforms(STREAM, 1001, 1006).tolist() == numbers[1001:1006].tolist()


def test_log_and_exp_are_as_good_as_float32():
    log, exp = numba.njit(lambda x: elementary.log(x)), numba.njit(lambda x: elementary.exp(x))
    positive = np.concatenate([np.geomspace(1e-30, 2, 3000), np.linspace(0.5, 1.5, 3000)]).astype(np.float32)
    np.testing.assert_allclose(list(map(log, positive)), np.log(positive.astype(float)), rtol=4e-7)
    powers = np.linspace(-60, 1, 5000, dtype=np.float32)
    np.testing.assert_allclose(list(map(exp, powers)), np.exp(powers.astype(float)), rtol=4e-7)
