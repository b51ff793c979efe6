"""Our own random numbers against SciPy's distributions and Triton's Philox."""

import numba
import numpy as np
import pytest
import torch
from scipy import special, stats

from eatm.inference.batch import Run
from eatm.inference.gibbs import plain
from eatm.inference.gibbs.cpu import elementary
from eatm.inference.gibbs.cpu.bulk_gamma import fill_gammas
from eatm.inference.gibbs.cpu.gamma import gamma, log_gamma
from eatm.inference.gibbs.cpu.marks import marked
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


@pytest.mark.parametrize("prior", [0.01, 0.1, 0.5, 0.99, 1.0, 7.5])
@pytest.mark.parametrize("count", [0, 1, 2, 3, 40, 10**6])
def test_cells_that_the_first_pass_leaves_get_the_scalar_draw_bit_for_bit(count, prior):
    size, prior = 20_000, float(np.float32(prior))
    draws = np.empty(size, np.float32)
    fill_gammas(draws, np.full(size, count, np.int32), np.full(size, prior, np.float32), STREAM, 0)
    cells = np.arange(size)
    if count <= 2 and prior < 1:
        # The first pass accepts only where GS takes its first branch and v lies below exp(−x).
        u, v = uniforms(STREAM, 0, 4 * size).reshape(size, 4).T[:2].astype(float)
        p = (1 + prior / np.e) * u
        cells = cells[(p > 1.0001) | (v > np.exp(-(np.minimum(p, 1) ** (1 / prior))) + 0.01)]
    assert draws[cells].tolist() == np.float32([gamma(count, prior, STREAM, i) for i in cells]).tolist()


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


def test_precise_log_and_exp_keep_the_bound_that_the_vectorised_gammas_rely_on():
    log, exp = (
        numba.njit(lambda x: elementary.precise_log(x)),
        numba.njit(lambda x: elementary.precise_exp(x)),
    )
    positive = np.concatenate([np.geomspace(1e-30, 50, 3000), 1 - np.geomspace(1e-15, 0.5, 3000)])
    np.testing.assert_allclose(list(map(log, positive)), np.log(positive), rtol=1e-13)
    powers = np.linspace(-60, 0, 5000)
    np.testing.assert_allclose(list(map(exp, powers)), np.exp(powers), rtol=1e-13)


def test_marks_are_found_at_any_length():
    find, random = numba.njit(lambda marks: marked(marks)), np.random.default_rng(0)
    for size in (0, 1, 63, 64, 65, 1000):
        for share in (0, 0.05, 1):
            marks = random.random(size) < share
            assert find(marks).tolist() == np.flatnonzero(marks).tolist()
