"""Whole fits, on corpora with planted aspects."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn.metrics import adjusted_rand_score

from eatm.errors import EatmError, EatmWarning
from eatm.inference import batching, checkpoints
from eatm.inference.diagnostics import symptoms
from eatm.inference.fitting import fit, sample
from eatm.inference.held_out import choose_aspect_count, perplexity
from eatm.inference.problem import Problem
from eatm.inference.samplers import using_resources
from eatm.model.corpus import Corpus
from eatm.model.counts import DOCUMENT
from eatm.settings import InferenceSettings, ModelSettings, Settings
from eatm.stopwatch import Stopwatch
from eatm.text.encoded import EncodedCorpus
from tests.oracles import planted

DOCUMENTS, SIZE, TRUTH = planted(0)
VOCABULARY = [f"w{number}" for number in range(SIZE)]
ENCODED = EncodedCorpus.from_lists(DOCUMENTS, VOCABULARY)
QUICK = InferenceSettings(burn_in=60, samples=5, lag=2)
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)]


@pytest.fixture
def pose(tmp_path):
    def pose(aspects=4, encoded=ENCODED, seed_words=(), **keys):
        settings = Settings(**{"inference": QUICK, "device": "cpu", "cache_dir": str(tmp_path), **keys})
        return Problem(encoded, Corpus.from_encoded(encoded), settings, aspects, seed_words)

    return pose


def same_chains(first, second):
    return all(
        one.trace == other.trace
        and all(map(torch.equal, vars(one.parameters).values(), vars(other.parameters).values()))
        for one, other in zip(first, second, strict=True)
    )


@pytest.mark.parametrize(
    ("model", "engine", "device"),
    [
        ("paper", {"name": "collapsed"}, "cpu"),
        ("paper", {}, "cpu"),
        ("extended", {}, "cpu"),
        ("extended", {"kernel": "torch"}, "cpu"),
        pytest.param("paper", {}, "cuda", marks=pytest.mark.cuda),
        pytest.param("extended", {}, "cuda", marks=pytest.mark.cuda),
    ],
)
def test_planted_aspects_are_recovered(pose, model, engine, device):
    problem = pose(model=ModelSettings(name=model), inference=replace(QUICK, **engine), device=device)
    fitted = fit(problem, Stopwatch())
    assert adjusted_rand_score(TRUTH, fitted.assignment.aspects) > 0.98
    own_words = torch.tensor(ENCODED.words) >= 60
    assert (fitted.assignment.roles(4)[own_words] == DOCUMENT).float().mean() > 0.95
    assert fitted.best.log_joint == max(chain.log_joint for chain in fitted.chains)
    assert not list(symptoms(fitted))


def test_aspects_are_numbered_in_reading_order(pose):
    truth = TRUTH.reshape(-1, 5)
    documents = [[one[i] for i in np.argsort(row)] for one, row in zip(DOCUMENTS, truth, strict=True)]
    fitted = fit(pose(encoded=EncodedCorpus.from_lists(documents, VOCABULARY)), Stopwatch())
    assert np.mean(fitted.assignment.aspects.numpy() == np.sort(truth).ravel()) > 0.98
    assert [int(fitted.model.ranked_words(aspect)[0][1:]) // 12 for aspect in range(4)] == [0, 1, 2, 3]


def test_seed_words_steer_their_aspects(pose):
    with pytest.warns(EatmWarning, match="absent"):
        fitted = fit(pose(seed_words=[["w36", "w37", "absent"], ["w12", "w13"]]), Stopwatch())
    assert [int(fitted.model.ranked_words(fitted.order.index(seeded))[5][1:]) // 12 for seeded in (0, 1)] == [
        3,
        1,
    ]


def test_a_degenerate_fit_is_noticed(pose):
    noise = np.random.default_rng(0).zipf(1.5, size=(200, 3, 8)) % SIZE
    problem = pose(encoded=EncodedCorpus.from_lists(noise.tolist(), VOCABULARY), model=ModelSettings(beta=20))
    assert "degenerated" in next(symptoms(fit(problem, Stopwatch())))


def test_held_out_likelihood_finds_the_planted_number_of_aspects(pose):
    assert choose_aspect_count(pose(), Stopwatch()) in (4, 6)


def test_new_documents_get_their_aspects_whatever_their_company(pose):
    fitted = fit(pose(), Stopwatch())
    documents, size, truth = planted(1, documents=30)
    vocabulary = [*VOCABULARY[:60], *(f"new{number}" for number in range(size - 60))]
    encoded = EncodedCorpus.from_lists([*documents, [], [[]]], vocabulary)
    together = fitted.model.assign(encoded)
    assert adjusted_rand_score(truth, together.aspects[:-1]) > 0.98
    assert set(together.roles(4)[encoded.words >= 60].tolist()) == {DOCUMENT}
    alone = fitted.model.assign(EncodedCorpus.from_lists(documents[3:4], vocabulary))
    assert alone.sources.tolist() == together.sources[150:200].tolist()
    assert len(fitted.model.assign(EncodedCorpus.from_lists([[]], [])).aspects) == 0


def test_completion_is_a_distribution_over_the_hidden_word(pose):
    """Were ψ fitted on the hidden word too, these probabilities would add up to more than 1."""
    model = fit(pose(), Stopwatch()).model
    completions = EncodedCorpus.from_lists([[[0, word, 70]] for word in range(SIZE)], VOCABULARY)
    assert float(model.completion_scores(completions).exp().sum()) == pytest.approx(1, abs=2e-3)
    assert perplexity(model, EncodedCorpus.from_lists([[[0, 0]]], ["unseen"])) is None


@pytest.mark.parametrize("device", DEVICES)
def test_problems_in_batches_give_what_they_give_alone(pose, monkeypatch, device):
    fewer = ENCODED.select(np.arange(120) < 50)
    problems = [
        pose(count, encoded, model=ModelSettings(beta=beta), chains=2, device=device)
        for count in (3, 5)
        for encoded in (ENCODED, fewer)
        for beta in (0.01, 0.1)
    ]
    monkeypatch.setattr(batching, "_budget", lambda _: 2 * batching.bytes_needed(problems[-3]))
    results = dict(batching.sample_together(problems, Stopwatch()))
    assert all(same_chains(results[problem], sample([problem], Stopwatch())[0]) for problem in problems)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("stretches", [1, 5])
@pytest.mark.parametrize("accident", [None, "damage", "another seed"])
def test_an_interrupted_fit_resumes_with_the_unbroken_result(
    pose, monkeypatch, tmp_path, device, stretches, accident
):
    problem = pose(device=device, chains=2)
    later = pose(device=device, chains=2, seed=1) if accident == "another seed" else problem
    (unbroken,) = sample([later], Stopwatch())
    save = checkpoints.Checkpoint.save_if_due

    def save_then_stop(checkpoint, tally):
        checkpoint.file.earlier_seconds = 1000.0
        save(checkpoint, tally)
        if len(tally.traces[0]) == stretches:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoints, "SECONDS_BETWEEN_CHECKPOINTS", 0)
        patch.setattr(checkpoints.Checkpoint, "save_if_due", save_then_stop)
        sample([problem], Stopwatch())
    (file,) = tmp_path.glob("checkpoints/*")
    if accident == "damage":
        file.write_bytes(file.read_bytes()[:-100] + b"\1" * 100)

    messages = []
    monkeypatch.setattr(checkpoints.logger, "info", lambda *message: messages.append(message))
    stopwatch = Stopwatch()
    assert same_chains(sample([later], stopwatch)[0], unbroken)
    assert (stopwatch.seconds["fitting"] > 1000) == (accident is None)
    assert bool(messages) == (accident is None)
    assert file.exists() == (accident == "another seed")


@pytest.mark.cuda
def test_a_full_gpu_is_explained():
    with pytest.raises(EatmError, match="out of memory"), using_resources(1):
        torch.empty(2**42, device="cuda")
