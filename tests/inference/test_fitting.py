"""Whole fits, on corpora with planted aspects."""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from sklearn.metrics import adjusted_rand_score

from eatm import TemplateLearner, grid
from eatm.errors import EatmError
from eatm.inference import checkpoints
from eatm.inference.devices import devices_for, using_resources
from eatm.inference.diagnostics import symptoms
from eatm.inference.fitting import fit, fit_together
from eatm.inference.held_out import choose_aspect_count, perplexities
from eatm.inference.problem import Problem
from eatm.model.corpus import Corpus
from eatm.model.counts import DOCUMENT
from eatm.model.decoding import most_probable_assignment
from eatm.model.definitions import variant_of
from eatm.model.features import Features
from eatm.settings import InferenceSettings, ModelSettings, Settings
from eatm.stopwatch import Stopwatch
from eatm.text.encoded import EncodedCorpus, numbered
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
        features = Features(variant_of(settings).position)
        seed_words = [{word: word for word in own} for own in seed_words]
        return Problem(encoded, Corpus.from_encoded(encoded), settings, aspects, seed_words, features)

    return pose


def sample(problems, stopwatch):
    return [one.chains for one in fit_together(problems, devices_for(problems[0].settings)[0], stopwatch)]


def same_chains(first, second):
    return all(
        one.trace == other.trace
        and all(map(torch.equal, one.parameters.tensors.values(), other.parameters.tensors.values()))
        for one, other in zip(first, second, strict=True)
    )


@pytest.mark.parametrize(
    ("model", "engine", "device"),
    [
        ("paper", {"name": "collapsed"}, "cpu"),
        ("extended", {"name": "collapsed"}, "cpu"),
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
    assert all("agree on the aspects" in doubt for doubt in symptoms(fitted))  # roles take longer to settle


def test_aspects_are_numbered_in_reading_order(pose):
    truth = TRUTH.reshape(-1, 5)
    documents = [[one[i] for i in np.argsort(row)] for one, row in zip(DOCUMENTS, truth, strict=True)]
    fitted = fit(pose(encoded=EncodedCorpus.from_lists(documents, VOCABULARY)), Stopwatch())
    assert np.mean(fitted.assignment.aspects.numpy() == np.sort(truth).ravel()) > 0.98
    assert [int(fitted.model.top_words(aspect)[0][1:]) // 12 for aspect in range(4)] == [0, 1, 2, 3]


def test_seed_words_steer_their_aspects(pose):
    fitted = fit(pose(seed_words=[["w36", "w37", "absent"], ["w12", "w13"]]), Stopwatch())
    assert [int(fitted.model.top_words(fitted.order.index(seeded))[5][1:]) // 12 for seeded in (0, 1)] == [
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
    unseen = Corpus.from_encoded(EncodedCorpus.from_lists([[[SIZE, SIZE]]], [*VOCABULARY, ""]))
    assert perplexities([model], [unseen], torch.device("cpu")) == [None]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("model", ["paper", "extended"])
@pytest.mark.parametrize("edition", [1, 2])
def test_problems_in_a_batch_give_what_they_give_alone(pose, device, model, edition):
    """Their estimates, assignments and perplexities are computed together, and must not mingle."""
    problems = [
        replace(
            first, settings=replace(first.settings, model=ModelSettings(name=model, beta=beta), seed=seed)
        )
        for encoded in (ENCODED, ENCODED.select(np.arange(120) < 50))
        for first in [pose(5, encoded, chains=2, device=device, model=model, edition=edition)]
        for seed, beta in enumerate((0.01, 0.1, 0.03))
    ]
    documents, size, _ = planted(1, documents=30)
    new = EncodedCorpus.from_lists([*documents, [], [[]]], [f"w{number}" for number in range(size)])
    held = {
        one.corpus: Corpus.from_encoded(new.renumbered(numbered(one.encoded.vocabulary)), one.features)
        for one in problems
    }
    place = devices_for(problems[0].settings)[0]
    together = fit_together(problems, place, Stopwatch())
    found = perplexities([one.model for one in together], [held[one.corpus] for one in problems], place)
    for problem, fitted, perplexity in zip(problems, together, found, strict=True):
        alone = fit(problem, Stopwatch())
        assert same_chains(fitted.chains, alone.chains)
        assert torch.equal(fitted.model.words, alone.model.words)
        on_cpu = alone.best.parameters.to(torch.device("cpu")).reordered(torch.tensor(alone.order))
        labels = alone.assignment if edition > 1 else most_probable_assignment(problem.corpus, on_cpu)
        assert torch.equal(fitted.assignment.sources, labels.sources)
        expected = math.exp(-alone.model.completion_scores(new).numpy().mean())
        assert perplexity == (expected if device == "cpu" else pytest.approx(expected, rel=1e-9))
        assert fitted.model.roles.untyped_storage().nbytes() == fitted.model.roles.nbytes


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
        if len(tally.traces[0]) >= stretches:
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


@pytest.mark.cuda
@pytest.mark.parametrize("engine", ["gibbs", "vi"])
def test_a_grid_on_a_gpu_gives_what_its_jobs_give_alone(tmp_path, engine):
    corpus, axes = (
        Path(__file__).parents[1] / "stored/1/corpus",
        {"model": ["paper", "extended"], "seed": [0, 1]},
    )
    schedule = replace(QUICK, name=engine, passes=4)
    settings = Settings(device="cuda:0", chains=2, holdout=0.25, inference=schedule, cache_dir=str(tmp_path))
    for outcome in grid(corpus, tmp_path / "sweep", axes, settings):
        record = json.loads((outcome.folder / "job.json").read_text())
        kernel = "triton" if engine == "gibbs" else "torch"
        assert record["ran_on"] == {
            "device": "cuda:0",
            "card": torch.cuda.get_device_name(0),
            "kernel": kernel,
        }
        model, seed = record["config"]["model"], record["config"]["seed"]
        alone = TemplateLearner(settings, model=model, seed=seed).fit(corpus)
        assert alone.template_ == TemplateLearner.load(outcome.folder).template_
        assert alone.metrics_["perplexity"] == pytest.approx(outcome.metrics["perplexity"], rel=1e-9)
