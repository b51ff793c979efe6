from types import SimpleNamespace

import pytest

from eatm.report.convergence import convergence_of
from eatm.report.trace_plots import MAX_CHAINS, drawn_chains
from tests.report import runs

FLAT = [one._replace(log_joint=-7.0) for one in runs.trace()]
LATE = [*(one._replace(log_joint=-7.5) for one in FLAT[:-1]), FLAT[-1]._replace(log_joint=-6.0)]
AGREEING = {"log_joint": -7.0, "r_hat": 2.4, "chain_agreement": 0.9}
CLIMBING = "The chains have not settled: they were still improving. Raise inference.burn_in."


@pytest.mark.parametrize(
    ("changes", "kept", "said", "unsaid"),
    [
        ({}, 1, ["have settled", "chain 2, the thick line", "R-hat is 2.40", "still differ"], "average"),
        ({"metrics": AGREEING | {"r_hat": 1.02}}, 1, ["have mixed"], "still differ"),
        ({"fitted": SimpleNamespace(schedule={"scouts": 60})}, None, ["their average"], "thick"),
        ({"warnings": [CLIMBING]}, 1, ["with care", "Raise inference.burn_in"], "aspects have settled"),
        ({"traces": [FLAT], "metrics": {"r_hat": 1.3}}, None, ["one chain cannot", "two halves"], "agree"),
        ({"metrics": {"log_joint": -7.0}}, 1, ["too little to tell", "inference.samples"], "have settled"),
        ({"metrics": {"log_joint": -6.0, "elbo": -8.0}, "burn_in": 0}, 0, ["restart 1", "ELBO"], "chain"),
    ],
)
def test_the_verdict_fits_the_run(changes, kept, said, unsaid):
    found = convergence_of(runs.learned(**{"traces": [LATE, FLAT], "metrics": AGREEING} | changes))
    text = " ".join([found.verdict, found.advice, *found.findings])
    assert found.kept == kept
    assert all(words in text for words in said) and unsaid not in text


def test_each_drawn_chain_has_its_own_line_and_the_kept_one_is_always_drawn():
    drawn = drawn_chains(40, kept=30)
    assert len(drawn) == MAX_CHAINS and drawn["kept"] == 30
