"""Which GPU and kernel a job gets, on pretended GPUs. The `cuda` tests are for real ones."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from eatm import AspectModel, EatmError, EatmWarning, Settings, TemplateLearner, grid
from eatm.inference.gibbs import kernels
from tests.oracles import Planted
from tests.pretend_gpus import pretend_gpus

pytestmark = pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a real GPU")

SHORT = {"burn_in": 3, "samples": 2, "lag": 1}
SETTINGS = Settings(chains=2, threads=1, holdout=0.2, inference=SHORT, patterns={"enabled": False})
PLAIN = replace(SETTINGS, inference=SHORT | {"kernel": "torch"})


@pytest.fixture
def two_gpus(project, monkeypatch):
    """On which Triton fails as it does without a C compiler."""
    pretend_gpus(monkeypatch, 2)
    build = kernels.build_sampler

    def build_or_fail(kernel, batch, threads):
        if kernel == "triton":
            raise RuntimeError("Failed to find C compiler. Please specify via CC environment variable.")
        return build(kernel, batch, threads)

    monkeypatch.setattr(kernels, "build_sampler", build_or_fail)


def ran_on(outcome):
    assert not outcome.error, json.loads((outcome.folder / "job.json").read_text())["traceback"]
    return json.loads((outcome.folder / "job.json").read_text())["ran_on"]


def test_pretended_gpus_refuse_what_real_ones_do(two_gpus):
    with torch.cuda.device(0):
        here, there = torch.ones(3), torch.ones(3, device="cuda:0")
        assert (there + here.to(there.device))[torch.tensor([0])].cpu().numpy().tolist() == [2]
        for mistake in (there.numpy, lambda: here + there, lambda: here[there.long()]):
            with pytest.raises((TypeError, RuntimeError)):
                mistake()


def test_a_grid_is_spread_over_the_gpus_and_gives_what_the_cpu_gives(two_gpus, results):
    axes = {"model": ["paper", "extended"], "seed": range(4)}
    on_gpus = grid("a.jsonl", "gpus", axes, PLAIN)
    assert [ran_on(one)["device"] for one in on_gpus] == ["cuda:0", "cuda:0", "cuda:1", "cuda:1"] * 2
    assert ran_on(on_gpus[-1]) == {"device": "cuda:1", "card": "Card 1", "kernel": "torch"}
    for one, twin in zip(on_gpus, grid("a.jsonl", "cpu", axes, replace(PLAIN, device="cpu")), strict=True):
        assert ran_on(twin) == {"device": "cpu", "card": None, "kernel": "torch"}
        assert results(one.folder) == results(twin.folder)
        for metric in ("perplexity", "chain_agreement"):
            assert one.metrics[metric] == twin.metrics[metric]


def test_a_gpu_can_be_named_and_another_makes_no_new_job(two_gpus):
    outcomes = grid("a.jsonl", "sweep", {"seed": [0, 1]}, replace(PLAIN, device="cuda:1"))
    assert {ran_on(one)["device"] for one in outcomes} == {"cuda:1"}
    for device in ("cuda:0", "cuda"):
        again = grid("a.jsonl", "sweep", {"seed": [0, 1]}, replace(PLAIN, device=device))
        assert [one.status for one in again] == ["skipped"] * 2
    with pytest.raises(EatmError, match="the last visible GPU is cuda:1"):
        TemplateLearner(PLAIN, device="cuda:2").fit("a.jsonl")
    with pytest.raises(EatmError, match="inference=collapsed runs on the CPU only"):
        TemplateLearner(Settings.paper(device="cuda:1")).fit("a.jsonl")
    with pytest.raises(EatmError, match="device=cuda:x is not known"):
        Settings(device="cuda:x")


def test_without_triton_the_plain_sweep_runs_and_the_cause_is_named(two_gpus, results):
    with pytest.warns(EatmWarning, match="Failed to find C compiler.*plain sweep"):
        TemplateLearner(SETTINGS).fit("a.jsonl").save("fallen")
    TemplateLearner(PLAIN).fit("a.jsonl").save("plain")
    assert results("fallen") == results("plain")

    (outcome,) = grid("a.jsonl", "sweep", {}, SETTINGS, outputs="model")
    assert ran_on(outcome)["kernel"] == "torch"
    assert any("C compiler" in warning for warning in outcome.warnings)
    with pytest.raises(EatmError, match=r"Use inference\.kernel=auto"):
        TemplateLearner(SETTINGS, inference={"kernel": "triton"}).fit("a.jsonl")


@pytest.mark.parametrize("model", ["paper", "extended"])
def test_vi_keeps_to_its_gpu(two_gpus, model):
    settings = replace(SETTINGS, model=model, device="cuda:1", inference={"name": "vi", "passes": 3})
    (outcome,) = grid("a.jsonl", "sweep", {}, settings, outputs="model")
    assert ran_on(outcome)["device"] == "cuda:1"


def test_a_comparison_tells_of_mixed_devices(two_gpus, eatm):
    grid("a.jsonl", "sweep", {"seed": [0, 1]}, PLAIN, outputs="model")
    assert "different devices: Card 0, Card 1." in eatm("compare", "input=sweep", "plots=false").out
    assert Path("sweep/comparison/table.csv").exists()


def test_only_gpus_that_are_needed_and_have_room_are_used(two_gpus, monkeypatch):
    asked = []

    def memory(device):
        asked.append(device.index)
        if device.index == 1:
            raise RuntimeError("CUDA error: CUDA-capable device(s) is/are busy or unavailable")
        return (2**20 if device.index == 0 else 2**33), 2**33

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    monkeypatch.setattr(torch.cuda, "mem_get_info", memory)
    grid("a.jsonl", "one", {}, PLAIN, outputs="model")
    assert not asked
    with pytest.warns(EatmWarning, match="cuda:1 is left out"):
        outcomes = grid("a.jsonl", "three", {"seed": range(3)}, PLAIN, outputs="model")
    assert asked == [0, 1, 2] and {ran_on(one)["device"] for one in outcomes} == {"cuda:2"}


@pytest.mark.filterwarnings("ignore:The (chain|restart)")
@pytest.mark.parametrize(
    "keys",
    [{"kernel": "torch", "scouts": 4, "burn_in": 6, "samples": 2}, {"inference": "vi", "passes": 3}],
    ids=["gibbs", "vi"],
)
def test_an_aspect_model_keeps_to_its_gpu_and_gives_what_the_cpu_gives(two_gpus, keys):
    documents, vectors = Planted(0, 0.6).draw(20)[0], np.random.default_rng(0).normal(size=(20, 6, 5))
    found = []
    for device in ("cuda:1", "cpu"):
        model = AspectModel(3, device=device, chains=2, seed_words={"first": documents[0][0][:1]}, **keys)
        model.fit(documents, embeddings=vectors).partial_fit(documents, embeddings=vectors)
        found.append((model.score(documents), model.predict_proba(documents, embeddings=vectors)[0].tolist()))
    assert found[0] == found[1]
