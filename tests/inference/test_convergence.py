import itertools

import numpy as np
import pytest
from scipy.signal import lfilter

from eatm.inference import diagnostics, pairing


def autoregressive(correlation, chains=4, draws=5000):
    return lfilter([1], [1, -correlation], np.random.default_rng(0).normal(size=(chains, draws)))


@pytest.mark.parametrize("correlation", [0, 0.5, 0.9])
def test_effective_sample_size_matches_the_theory(correlation):
    expected = 20_000 * (1 - correlation) / (1 + correlation)
    assert diagnostics.effective_sample_size(autoregressive(correlation)) == pytest.approx(expected, rel=0.15)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("offset", [0, 2])
def test_both_measures_agree_with_arviz(offset):
    arviz = pytest.importorskip("arviz")
    draws = autoregressive(0.6, draws=301) + np.array([[offset], [0], [0], [0]])
    assert diagnostics.split_r_hat(draws) == pytest.approx(float(arviz.rhat(draws, method="split")))
    assert diagnostics.effective_sample_size(draws) == pytest.approx(
        float(arviz.ess(draws, method="mean")), rel=0.05
    )


def test_too_few_or_constant_draws_are_not_measured():
    assert not diagnostics.varies(autoregressive(0, draws=3))
    assert not diagnostics.varies(np.ones((2, 10)))


def test_agreement_equals_the_best_of_all_renumberings():
    first, second = np.random.default_rng(0).integers(4, size=(2, 40))
    best = max(np.mean(np.array(order)[first] == second) for order in itertools.permutations(range(4)))
    assert pairing.agreement([first, second], 4) == pytest.approx(best)
