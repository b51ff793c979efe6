"""Whole fits by variational inference. Needs no spaCy or Hydra."""

import itertools
import math
import random
from dataclasses import replace

import numpy as np
import pyro
import pytest
import torch
from scipy.stats import multivariate_normal, norm
from sklearn.metrics import normalized_mutual_info_score

from eatm.errors import EatmError
from eatm.inference import checkpoints, vi
from eatm.inference.clock import Clock
from eatm.inference.devices import devices_for
from eatm.inference.fitting import fit
from eatm.inference.pairing import matched, overlaps
from eatm.inference.schedules import recorded
from eatm.inference.vi import minibatches, restarts
from eatm.inference.vi.program import PyroModel
from eatm.inference.vi.readings import read
from eatm.model.corpus import Corpus
from eatm.model.features import Features
from eatm.settings import PRIOR_RANGE, InferenceSettings, ModelSettings, Settings
from eatm.stopwatch import Stopwatch
from tests import oracles
from tests.inference.vi_programs import TINY, TINY_SIZE, on_each_device, problem_of
from tests.pretend_gpus import pretend_gpus

for_each_model = pytest.mark.parametrize("name", ["paper", "extended"])
# The ELBO and log joint of each restart, as the first release computed them.
RELEASED = [
    ("paper", [-4.00411357276, -3.90142394671], [-4.17732013491, -4.0880144429]),
    ("extended", [-3.7496128146, -3.7184214299], [-3.95438648383, -3.9190568854]),
]


@on_each_device
@for_each_model
def test_planted_aspects_are_recovered(name, device):
    documents, size, truth = oracles.planted(0)
    inference = InferenceSettings(name="vi", passes=18)
    problem = problem_of(documents, size, 4, ModelSettings(name=name), inference, chains=3, device=device)
    fitted = fit(problem, Stopwatch())
    assert normalized_mutual_info_score(truth, fitted.assignment.aspects) > 0.95
    assert fitted.best.elbo == max(chain.elbo for chain in fitted.chains)
    assert [reading.sweep for reading in fitted.best.trace] == [5, 10, 15, 18]
    assert fitted.model.words.sum(0).tolist() == pytest.approx([1] * 5)
    assert (fitted.model.words.device.type, fitted.model.words.dtype) == ("cpu", torch.float32)
    assert fitted.model.assign(problem.encoded).aspects.eq(fitted.assignment.aspects).float().mean() > 0.98


def test_the_best_restart_is_chosen_by_its_elbo(monkeypatch):
    problem = problem_of(oracles.random_documents(0, 10, 20), 20, 3, chains=2)
    low, high = sorted(fit(problem, Stopwatch()).chains, key=lambda chain: chain.log_joint)
    chains = [replace(high, elbo=-2.0), replace(low, elbo=-1.0)]
    monkeypatch.setattr(vi.VariationalInference, "fit", lambda *_: [chains])
    fitted = fit(replace(problem, settings=replace(problem.settings, edition=1)), Stopwatch())
    assert fitted.best.log_joint == low.log_joint < high.log_joint
    assert torch.equal(fitted.model.roles, low.parameters.roles)


def test_seed_words_steer_their_aspects():
    documents, size, _ = oracles.planted(0)
    seed_words = [{word: word for word in (str(12 * at), str(12 * at + 1))} for at in (2, 0, 3, 1)]
    words = fit(problem_of(documents, size, 4, seed_words=seed_words), Stopwatch()).best.parameters.words
    assert words[5:48:12, :-1].argmax(0).tolist() == [2, 0, 3, 1]


@on_each_device
def test_a_seed_gives_the_same_bits_and_no_global_state_changes(device):
    def state():
        on_gpu = torch.cuda.get_rng_state().tolist() if device == "cuda" else None
        return torch.get_rng_state().tolist(), on_gpu, np.random.get_state()[1].tolist(), random.getstate()

    def outcome(**settings):
        problem = problem_of(oracles.random_documents(0, 30, 40), 40, 3, "paper", device=device, **settings)
        chain = fit(problem, Stopwatch()).chains[0]
        return chain.parameters.words.tolist(), chain.trace, chain.elbo

    before = state()
    assert outcome() == outcome(chains=2) != outcome(seed=1)
    assert state() == before
    assert not pyro.get_param_store().keys()


@for_each_model
@pytest.mark.parametrize("prior", PRIOR_RANGE)
@pytest.mark.parametrize(("documents", "aspects"), [(TINY, 3), ([[[0]]], 1), ([[[]], [[0], [1]], []], 2)])
@pytest.mark.parametrize("passes", [1, 4])
def test_extreme_priors_and_corpora_give_distributions(name, prior, documents, aspects, passes):
    model = ModelSettings(name=name, alpha=prior, beta=prior, gamma=prior)
    inference = InferenceSettings(name="vi", passes=passes, batch_size=1)
    best = fit(problem_of(documents, TINY_SIZE, aspects, model, inference), Stopwatch()).best
    assert -math.inf < best.elbo < 0
    assert -math.inf < best.log_joint < 0
    probabilities = replace(best.parameters, centres=None).tensors.values()
    assert all(tensor.gt(0).all() and tensor.le(1).all() for tensor in probabilities)


def test_without_pyro_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(vi, "find_spec", lambda _: None)
    with pytest.raises(EatmError, match="pip install pyro-ppl"):
        devices_for(Settings(inference="vi"))


@pytest.mark.parametrize("key", ["passes", "batch_size"])
def test_settings_out_of_range_are_refused(key):
    with pytest.raises(EatmError, match=f"inference.{key}=0"):
        InferenceSettings(name="vi", **{key: 0})


@on_each_device
@pytest.mark.parametrize("passes_made", [1, 4, 5])
def test_an_interrupted_fit_resumes_with_the_result_of_an_unbroken_one(
    device, passes_made, tmp_path, monkeypatch
):
    documents, size, _ = oracles.planted(0)
    problem = problem_of(documents[:20], size, 3, chains=2, device=device, cache_dir=str(tmp_path))
    unbroken = fit(problem, Stopwatch()).chains
    make_pass, made = restarts._Restarts.make_pass, []

    def make_pass_or_stop(restart, since_warming):
        made.append(restart.passes)
        if len(made) == passes_made + 1:
            raise KeyboardInterrupt
        make_pass(restart, since_warming)

    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(restarts._Restarts, "make_pass", make_pass_or_stop)
    with pytest.raises(KeyboardInterrupt):
        fit(problem, Stopwatch())
    for one, other in zip(fit(problem, Stopwatch()).chains, unbroken, strict=True):
        assert (one.trace, one.elbo) == (other.trace, other.elbo)
        assert torch.equal(one.parameters.words, other.parameters.words)
    assert len(made) == 6 + 1
    assert not list(tmp_path.glob("checkpoints/*"))


@for_each_model
def test_restarts_too_large_for_one_batch_give_the_same_in_several(name, monkeypatch):
    problem = problem_of(oracles.random_documents(0, 30, 40), 40, 3, name, chains=3)
    together = fit(problem, Stopwatch()).chains
    monkeypatch.setattr(minibatches, "_MOST_CELLS", 1)
    for one, other in zip(fit(problem, Stopwatch()).chains, together, strict=True):
        assert np.array(one.trace) == pytest.approx(np.array(other.trace))
        torch.testing.assert_close(one.parameters.tensors, other.parameters.tensors)


@pytest.mark.parametrize(("name", "elbos", "joints"), RELEASED)
def test_the_first_edition_gives_the_figures_of_the_first_release(name, elbos, joints):
    inference = InferenceSettings(name="vi", passes=12)
    problem = problem_of(oracles.random_documents(0, 30, 40), 40, 3, name, inference, chains=2, edition=1)
    chains = fit(problem, Stopwatch()).chains
    assert [chain.elbo for chain in chains] == pytest.approx(elbos, abs=1e-9)
    assert [chain.log_joint for chain in chains] == pytest.approx(joints, abs=1e-9)


@on_each_device
def test_features_alone_can_tell_aspects_apart(device):
    generator, centres = np.random.default_rng(0), np.array([[4.0, 0], [-2, 3], [-2, -3]])
    truth = generator.integers(3, size=300)
    features = torch.from_numpy(centres[truth] + generator.normal(size=(300, 2)))
    inference = InferenceSettings(name="vi", passes=15, soft_updates=0)
    problem = problem_of([[[0]] * 5] * 60, 1, 3, "paper", inference, chains=2, device=device)
    fitted = fit(replace(problem, corpus=replace(problem.corpus, features=features)), Stopwatch())
    assert normalized_mutual_info_score(truth, fitted.assignment.aspects) > 0.9
    order = matched(overlaps(truth, fitted.assignment.aspects.numpy(), 3))
    assert fitted.model.centres.numpy()[order] == pytest.approx(centres, abs=0.35)


def test_a_reading_counts_the_features():
    problem = problem_of(TINY, TINY_SIZE, 1, "paper")
    problem = replace(problem, corpus=Corpus.from_encoded(problem.encoded, Features(position=True)))
    means, run = fit(problem, Stopwatch()).best.parameters, problem.runs()[0]
    with_them, without = (
        read(run, corpus, means, 1, np.random.default_rng(0)).log_joint * corpus.token_count
        for corpus in (
            replace(problem.corpus, features=problem.corpus.features + 1),
            replace(problem.corpus, features=None),
        )
    )
    x = problem.corpus.features[:, 0].numpy() + 1
    assert with_them - without == pytest.approx(
        multivariate_normal(cov=np.eye(len(x)) + 1).logpdf(x) - norm.logpdf(x).sum()
    )


@pytest.mark.parametrize("seconds", [1e-3, 3.0])
def test_a_budget_is_spent_and_its_schedule_repeats_the_fit(seconds, tmp_path, monkeypatch):
    ticks, make_pass = itertools.count(1), restarts._Restarts.make_pass
    now = [0.0]

    def slow_pass(batch, since_warming):
        now[0] = next(ticks) / 10
        make_pass(batch, since_warming)

    monkeypatch.setattr(Clock, "seconds", property(lambda _: now[0]))
    monkeypatch.setattr(restarts._Restarts, "make_pass", slow_pass)
    monkeypatch.setattr(checkpoints.CheckpointFile, "write_if_due", lambda *_: pytest.fail("a checkpoint"))

    def fitted(**keys):
        inference = InferenceSettings(name="vi", **keys)
        problem = problem_of(oracles.random_documents(0, 20, 30), 30, 3, None, inference, chains=2)
        return fit(replace(problem, snapshots=True), Stopwatch())

    timed = fitted(seconds=seconds)
    assert timed.schedule.seconds is None
    assert now[0] == pytest.approx(seconds, abs=0.2)
    assert timed.schedule.warming == pytest.approx(timed.schedule.passes * 2 / 3, abs=1)
    monkeypatch.undo()
    for one, other in zip(fitted(schedule=recorded(timed.schedule)).chains, timed.chains, strict=True):
        assert (one.trace, one.elbo) == (other.trace, other.elbo)
        torch.testing.assert_close(one.parameters.tensors, other.parameters.tensors, rtol=0, atol=0)


def test_a_snapshot_is_what_a_fit_that_stopped_there_gives():
    def chains(passes, warming, **asked):
        inference = InferenceSettings(name="vi", passes=passes, warming=warming)
        problem = problem_of(oracles.random_documents(0, 20, 30), 30, 3, None, inference, chains=2)
        return fit(replace(problem, **asked), Stopwatch()).chains

    first, second = chains(10, 4, snapshots=True)
    assert [one.sweep for one in first.snapshots] == [1, 2, 4, 6, 8]
    assert np.diff([one.seconds for one in first.snapshots]).min() > 0
    assert not second.snapshots and not first.draws
    assert torch.equal(first.snapshots[3].parameters.words, chains(6, 4)[0].parameters.words)


@on_each_device
def test_draws_scatter_about_the_means_and_change_nothing(device):
    documents, size, _ = oracles.planted(0, 40)
    problem = problem_of(documents, size, 4, chains=2, device=device)
    before = torch.get_rng_state()
    chains, again = (fit(replace(problem, draws=True), Stopwatch()).chains for _ in range(2))
    assert torch.equal(torch.get_rng_state(), before)
    assert torch.equal(chains[1].draws[3].words, again[1].draws[3].words)
    for chain, plain in zip(chains, fit(problem, Stopwatch()).chains, strict=True):
        assert (len(chain.draws), chain.elbo) == (20, plain.elbo)
        for name, mean in chain.parameters.tensors.items():
            draws = torch.stack([getattr(draw, name) for draw in chain.draws])
            assert (draws.mean(0) - mean.cpu()).abs().max() < 0.15
        shares, share = torch.stack([draw.roles[0] for draw in chain.draws]), chain.parameters.roles[0].item()
        spread = math.sqrt(share * (1 - share) / problem.corpus.token_count)  # as of a binomial's
        assert shares.std().item() == pytest.approx(spread, rel=0.5)


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a real GPU")
@for_each_model
def test_every_tensor_keeps_to_its_device(name, monkeypatch):
    def chain(device):
        problem = problem_of(
            oracles.random_documents(0, 8, 9), 9, 2, name, inference, chains=2, device=device
        )
        asked = replace(problem, snapshots=True, draws=True, program=(PyroModel, None))
        return fit(asked, Stopwatch()).chains[1]

    inference = InferenceSettings(name="vi", passes=2)
    on_cpu = chain("cpu")
    pretend_gpus(monkeypatch, 1)
    monkeypatch.setattr(torch.cuda, "synchronize", lambda _: None)
    assert chain("cuda").elbo == pytest.approx(on_cpu.elbo)
