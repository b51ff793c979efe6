"""A user's own model and guide: what changes the fit, and what is refused."""

import itertools
import subprocess
import sys

import numpy as np
import pyro
import pytest
import torch
from pyro.distributions import Dirichlet, Gamma, Laplace, Normal
from pyro.poutine.messenger import Messenger

from eatm import AspectModel, EatmError, EatmWarning, PyroGuide, PyroModel
from eatm.inference.vi.bound import negative_elbo
from tests import oracles
from tests.inference.vi_programs import TINY, TINY_SIZE, full_steps, program

DOCUMENTS = [[list(map(str, words)) for words in document] for document in oracles.planted(0, 30)[0]]
EMBEDDINGS = np.random.default_rng(0).normal(size=(30, 5, 2))
WORDS = {word for document in DOCUMENTS for sentence in document for word in sentence}


def fitted(embeddings=None, **parameters):
    usual = {"inference": "vi", "chains": 1, "passes": 9, "threads": 1, "device": "cpu"}
    return AspectModel(4, **usual | {"position": False} | parameters).fit(DOCUMENTS, embeddings=embeddings)


def with_prior(site, prior):
    class Changed(PyroModel):
        def prior(self, name):
            return prior() if name == site else super().prior(name)

    return Changed


def with_statement(statement):
    class Longer(PyroModel):
        def __call__(self, batch):
            statement(super().__call__(batch))

    return Longer


def with_posterior(site, posterior):
    class Changed(PyroGuide):
        def posterior(self, name, counts):
            return posterior(counts) if name == site else super().posterior(name, counts)

    return Changed


class Doubled(PyroModel):
    def sentence_scores(self, batch, values):
        return 2 * super().sentence_scores(batch, values)


class NarrowDocuments(PyroModel):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.document_prior = 0.002


class WrittenInPlace(PyroModel):
    """The guide never sees this prior."""

    def __call__(self, batch):
        with Swapping():
            super().__call__(batch)


class Swapping(Messenger):
    def _pyro_sample(self, site):
        if site["name"] == "roles":
            site["fn"] = Dirichlet(torch.full((1, 3), 500.0).double())


class Dependent(PyroModel):
    def draw(self, name, distribution, batch):
        if name == "aspect_words":
            distribution = Dirichlet(1 + 10 * self.drawn[:, None].expand(-1, 4, -1))
        self.drawn = super().draw(name, distribution, batch)
        return self.drawn


def test_a_subclass_that_changes_nothing_gives_the_fit_without_soft_updates():
    same = fitted(pyro_model=PyroModel, pyro_guide=PyroGuide)
    assert same.schedule_["soft_updates"] == 0
    assert np.array_equal(same.aspect_words_, fitted(soft_updates=0).aspect_words_)
    with pytest.warns(EatmWarning, match="undo changes"):
        fitted(pyro_model=PyroModel, soft_updates=2)


@pytest.mark.parametrize(
    ("model", "keys"),
    [
        (with_prior("aspect_words", lambda: Dirichlet(torch.full((len(WORDS),), 0.5))), {"aspect_beta": 0.5}),
        (with_prior("aspects", lambda: Dirichlet(torch.full((5, 4), 8.0))), {"alpha": 8}),
        (NarrowDocuments, {"document_beta": 0.002}),
        (WrittenInPlace, {"gamma": 500}),
        # Dirichlet(20) times π^480 is Dirichlet(500).
        (
            with_statement(lambda values: pyro.factor("even", 480 * values["roles"].log().sum())),
            {"gamma": 500},
        ),
    ],
)
def test_a_change_gives_what_the_key_for_it_gives(model, keys):
    changed, stated = fitted(pyro_model=model), fitted(soft_updates=0, **keys)
    for name in ("aspect_words_", "role_shares_", "transitions_"):
        assert getattr(changed, name) == pytest.approx(getattr(stated, name), abs=1e-4)
    assert changed.score(DOCUMENTS) == pytest.approx(stated.score(DOCUMENTS), abs=1e-4)
    assert changed.score(DOCUMENTS) != pytest.approx(fitted(soft_updates=0).score(DOCUMENTS), abs=2e-4)


def test_a_prior_of_the_centres_holds_them():
    model = fitted(EMBEDDINGS, pyro_model=with_prior("centres", lambda: Normal(3.0, 0.001)))
    assert model.centres_ == pytest.approx(3, abs=0.01)


def test_steps_climb_the_elbo_of_a_changed_likelihood_to_its_top():
    model, guide, whole = program(TINY, TINY_SIZE, True, kind=Doubled)
    bounds = list(itertools.islice(full_steps(model, guide, whole), 80))
    assert min(np.diff(bounds)) > -1e-9
    assert guide.counts["roles"].sum().item() == pytest.approx(2 * model.corpus.token_count)
    for shift in (0.01, -0.02):
        guide.counts["roles"][0, 0] += shift
        assert -negative_elbo(model, guide, whole) < bounds[-1]


def test_a_guide_can_hold_a_site_still():
    held = with_posterior("roles", lambda _: Dirichlet(torch.tensor([1e3, 2e3, 7e3]).double()))
    assert fitted(pyro_guide=held, chains=2).role_shares_ == pytest.approx([0.1, 0.2, 0.7])


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"pyro_model": with_statement(lambda _: pyro.sample("mine", Gamma(1.0, 1.0)))}, "latent site, mine"),
        ({"pyro_model": with_statement(lambda _: pyro.param("mine", torch.ones(1)))}, "pyro.param, mine"),
        ({"pyro_model": with_prior("roles", lambda: Dirichlet(pyro.param("c", torch.ones(3))))}, "param, c"),
        (
            {
                "pyro_model": with_prior(
                    "roles", lambda: Dirichlet(pyro.sample("c", Gamma(torch.ones(3), 1.0)))
                )
            },
            "latent site, c",
        ),
        (
            {"pyro_model": with_prior("centres", lambda: Laplace(0.0, 1.0)), "embeddings": EMBEDDINGS},
            "Give it a Normal",
        ),
        ({"pyro_model": with_prior("roles", lambda: Dirichlet(-torch.ones(3)))}, "positive parameters"),
        ({"pyro_model": with_prior("roles", lambda: Dirichlet(torch.ones(4)))}, r"must fit .*\(3,\)"),
        (
            {
                "pyro_model": with_statement(
                    lambda values: pyro.factor("f", -1e5 * values["roles"].log().sum())
                )
            },
            "roles without a distribution",
        ),
        ({"pyro_model": type("Empty", (PyroModel,), {"__call__": lambda *_: None})}, "lost the site"),
        (
            {"pyro_guide": with_posterior("roles", lambda counts: Dirichlet(2 * counts["roles"]))},
            "counts of roles",
        ),
        (
            {"pyro_guide": with_posterior("roles", lambda _: Dirichlet(pyro.param("q", torch.ones(3))))},
            "pyro.param, q",
        ),
        ({"pyro_model": Dependent}, "depends on another site"),
        ({"pyro_model": PyroGuide}, "no subclass of eatm.PyroModel"),
    ],
)
def test_what_the_steps_cannot_follow_is_refused(parameters, message):
    with pytest.raises(EatmError, match=message):
        fitted(**parameters)
    assert not pyro.get_param_store().keys()


def test_without_pyro_only_its_two_names_are_missing():
    script = """
import inspect, sys
sys.modules["pyro"] = None
import eatm
from eatm import *
assert "AspectModel" in dict(inspect.getmembers(eatm)) and "PyroModel" not in dir(eatm)
try:
    from eatm import PyroModel
except EatmError as error:
    print(error)
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "eatm.PyroModel needs Pyro. Run `pip install pyro-ppl`" in ran.stdout, ran.stderr
