"""The consensus of scouts, and what is said of chains that disagree or still climb."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from eatm import AspectModel, EatmWarning
from eatm.inference import scouts
from eatm.inference.consensus import consensus
from eatm.inference.pairing import stability
from eatm.inference.schedules import warn_of_ignored_keys
from eatm.settings import InferenceSettings
from tests.oracles import Planted, matched_accuracy

DOCUMENTS, TRUTH, _ = Planted(0, aspect_share=0.6).draw(150)


def test_the_consensus_of_noisy_votes_is_the_truth():
    random = np.random.default_rng(0)
    truth = random.integers(6, size=900)
    split = truth + 6 * (truth < 3) * random.integers(2, size=(24, 900))
    noisy = np.where(random.random(split.shape) < 0.4, random.integers(9, size=split.shape), split)
    votes = np.array([random.permutation(9)[one] for one in noisy], np.int32)
    assert max(adjusted_rand_score(truth, one) for one in votes) < 0.4
    assert adjusted_rand_score(truth, consensus(votes, 6)) > 0.99


def test_votes_that_all_agree_may_leave_aspects_empty():
    assert set(consensus(np.zeros((4, 3), np.int32), 3)) == {0}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("most_tokens", [250_000, 2500])
def test_chains_start_where_the_scouts_agree(monkeypatch, most_tokens):
    monkeypatch.setattr(scouts, "_MOST_TOKENS", most_tokens)
    model = AspectModel(4, chains=1, burn_in=1, warming=1, samples=1, lag=1, soft_updates=0, device="cpu")
    scores = [
        matched_accuracy(
            TRUTH, np.concatenate(model.set_params(scouts=count).fit(DOCUMENTS).predict(DOCUMENTS))
        )
        for count in (0, 12)
    ]
    assert scores[0] < 0.7 and scores[1] > 0.9


def test_stability_is_each_aspects_dice_overlap():
    final, renumbered, other = np.array([[0, 0, 0, 1, 1, 2], [2, 2, 2, 0, 0, 1], [1, 1, 0, 0, 0, 2]])
    assert stability(final, [renumbered, other], 3) == (0.9, 0.9, 1.0)


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ({"aspects": 4, "burn_in": 0, "lag": 1, "chains": 2}, "have not settled.*Raise inference.burn_in"),
        ({"aspects": 12, "scouts": 0, "model": "paper"}, "chains disagree.*inference.scouts=64, fewer"),
    ],
)
def test_unrest_is_told_with_what_to_try(keys, advice):
    with pytest.warns(EatmWarning, match=advice):
        AspectModel(**keys, device="cpu").fit(DOCUMENTS)


@pytest.mark.filterwarnings("error")
def test_chains_that_agree_bring_no_warning():
    assert AspectModel(4, device="cpu").fit(DOCUMENTS).metrics_["chain_agreement"] > 0.95
    warn_of_ignored_keys(InferenceSettings(name="vi", passes=9, warming=2))


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ({"name": "vi", "burn_in": 50}, "inference=vi ignores inference.burn_in.*inference.passes"),
        ({"passes": 5}, "inference=gibbs ignores inference.passes.*inference.burn_in"),
        ({"name": "collapsed", "kernel": "torch"}, "ignores inference.kernel. Its keys are"),
        ({"seconds": 1, "lag": 2}, "inference.lag is ignored, since inference.seconds"),
    ],
)
def test_an_ignored_key_is_named_with_the_one_that_applies(keys, advice):
    with pytest.warns(EatmWarning, match=advice):
        warn_of_ignored_keys(replace(InferenceSettings(), **keys))
