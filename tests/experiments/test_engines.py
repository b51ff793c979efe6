"""A new engine is one folder, and one line that registers it."""

from pathlib import Path

import pytest

from eatm import TemplateLearner
from eatm.inference.engines import ENGINES


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(ENGINES, "toy", "tests.experiments.toy_engine:RandomStart")


def test_it_learns_a_template_that_loads(eatm):
    assert "gibbs|collapsed|vi|toy" in eatm("learn", "--help").out
    assert not eatm("learn", "input=a.jsonl", "model=paper", "inference=toy", "out=run").error
    learner = TemplateLearner.load("run")
    assert learner.settings.inference.name == "toy" and len(learner.template_.aspects) == 10


def test_it_is_batched_and_compared_by_what_it_declares(eatm, quick, records):
    axes = ["inference=gibbs,toy", "inference.burn_in=3,4", "seed=0,1", "threads=1"]  # a batch for each core
    ran = eatm("grid", *quick, "input=a.jsonl", "model=paper", "outputs=model", *axes, "out=sweep")
    assert "6 finished, 2 skipped" in ran.log  # it has no burn-in
    toys = [one for one in records("sweep").values() if one["config"]["inference"]["name"] == "toy"]
    assert [(one["batch"], one["ran_on"]["kernel"]) for one in toys] == [(2, "toy")] * 2
    assert "Δ toy" in eatm("compare", "input=sweep", "metrics=log_joint").out
    assert Path("sweep/comparison/log_joint_vs_time.png").exists()


@pytest.mark.parametrize(
    ("overrides", "message"),
    [([], "Add model=paper"), (["model=paper", "device=cuda"], "inference=toy runs on the CPU only")],
)
def test_what_it_cannot_do_is_refused(eatm, overrides, message):
    assert message in eatm("learn", "input=a.jsonl", "inference=toy", *overrides).error
