"""`eatm grid` and `grid`, against the same jobs alone."""

import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from eatm import pipeline
from eatm.cli import sweeping
from eatm.errors import EatmError
from eatm.estimators.template_learner import TemplateLearner
from eatm.experiments import finishing
from eatm.experiments.sweeps import grid
from eatm.settings import InferenceSettings, PatternSettings, Settings

SETTINGS = Settings(
    chains=1,
    threads=1,
    device="cpu",
    inference=InferenceSettings(burn_in=4, samples=2, lag=1),
    patterns=PatternSettings(enabled=False),
)


def counting(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(arguments) or original(*arguments))
    return calls


def test_a_job_in_a_grid_gives_what_it_gives_alone(eatm, quick, records, results, monkeypatch):
    encodings = counting(monkeypatch, pipeline.Material, "of")
    overrides = [*quick, "chains=2", "threads=1", "input=*.jsonl", "model=paper,extended", "seed=0,1"]
    assert not eatm("grid", *overrides, "out=together").error
    assert len(encodings) == 4
    assert not eatm("learn", "-m", *overrides, "out=alone").error
    assert [record["batch"] for record in records("together").values()] == [4] * 8
    for folder in records("together"):
        assert results(folder) == results(Path("alone", folder.name))
    assert set(eatm("grid", *overrides, "out=alone").statuses.values()) == {"skipped"}


def test_python_and_the_command_line_share_their_jobs(eatm, quick):
    outcomes = grid("a.jsonl", "sweep", {"model.beta": [1, 0.1], "model": "paper"}, SETTINGS)
    assert [outcome.status for outcome in outcomes] == ["finished"] * 2
    overrides = [*quick, "input=a.jsonl", "patterns.enabled=false", "model=paper", "model.beta=1.0,0.1"]
    assert eatm("learn", "-m", *overrides, "out=sweep").statuses == {
        "beta-1": "skipped",
        "beta-0.1": "skipped",
    }
    with pytest.raises(EatmError, match="no setting aspects"):
        grid("a.jsonl", "sweep", {"aspects": [3]})


def test_other_engines_and_failures_stand_beside_the_batch(project):
    axes = {"inference": ["gibbs", "collapsed"], "model": ["paper", "extended"], "model.aspects": [3, 900]}
    outcomes = grid("a.jsonl", "sweep", axes, SETTINGS)
    assert sorted(one.folder.name[:-9] for one in outcomes if one.status == "finished") == [
        "inference-collapsed_model-extended_aspects-3",
        "inference-collapsed_model-paper_aspects-3",
        "inference-gibbs_model-extended_aspects-3",
        "inference-gibbs_model-paper_aspects-3",
    ]
    failed = [one for one in outcomes if one.status == "failed"]
    assert len(failed) == 4
    assert all(json.loads((one.folder / "job.json").read_text())["error"] == one.error for one in failed)


def test_jobs_run_alone_after_their_batch_fails(project, monkeypatch, records):
    original = pipeline.fit_together

    def fit(problems, device, stopwatch):
        if problems[0].aspect_count == 4 and len(problems) > 1:
            raise MemoryError
        return original(problems, device, stopwatch)

    monkeypatch.setattr(pipeline, "fit_together", fit)
    outcomes = grid("a.jsonl", "sweep", {"model.aspects": [3, 4], "seed": [0, 1]}, SETTINGS)
    assert [one.status for one in outcomes] == ["finished"] * 4
    assert [record["batch"] for record in records("sweep").values()] == [2, 2, 1, 1]


def test_jobs_share_their_batch_seconds(project, monkeypatch):
    original = pipeline.fit_together

    def fit(problems, device, stopwatch):
        chains = original(problems, device, stopwatch)
        stopwatch.seconds["fitting"] += 1000 * problems[0].aspect_count
        return chains

    monkeypatch.setattr(pipeline, "fit_together", fit)
    outcomes = grid("a.jsonl", "sweep", {"model.aspects": [3, 4], "seed": [0, 1]}, SETTINGS)
    seconds = [one.metrics["fitting_seconds"] for one in outcomes]
    assert seconds == pytest.approx([1500, 1500, 2000, 2000], abs=30)


def test_workers_finish_jobs_as_one_process_does(project, monkeypatch, results):
    monkeypatch.setattr(finishing, "_JOBS_PER_WORKER", 1)
    outcomes = grid("a.jsonl", "sweep", {"seed": [0, 1], "threads": 2}, SETTINGS)
    TemplateLearner(SETTINGS, seed=1).fit("a.jsonl").save("alone")
    assert results(outcomes[1].folder) == results("alone")


def test_a_large_grid_is_composed_once_for_each_choice_of_groups(eatm, monkeypatch):
    compositions, asked = counting(monkeypatch, sweeping.Sweep, "_compose"), []
    monkeypatch.setattr(sweeping.Sweep, "_run", lambda _, requests: asked.extend(requests))
    eatm("grid", "-m", "preset=paper", "inference=gibbs,collapsed", "model.aspects=3,5", "seed=range(25)")
    jobs = [(one.config["inference"], one.config["model"], one.config["seed"]) for one in asked]
    assert [(engine["name"], engine["lag"], model["aspects"], seed) for engine, model, seed in jobs] == [
        (name, 10, aspects, seed)
        for name in ("gibbs", "collapsed")
        for aspects in (3, 5)
        for seed in range(25)
    ]
    assert len(compositions) == 2


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("sede=0,1", "sede"),
        ("preset=paper,null", "second sweep"),
        ("seed=interval(0,1)", "optuna"),
        ("seed=0,one", "seed"),
        ("model=paper,own", "model=own is not known"),
    ],
)
def test_a_mistake_stops_the_grid_before_any_job(eatm, override, message):
    assert message in eatm("grid", override, "out=sweep").error
    assert not Path("sweep").exists()


def test_ctrl_c_within_a_kernel_is_no_failure(project, monkeypatch, records):
    def fit(*_):
        raise SystemError("returned a result with an exception set") from KeyboardInterrupt()

    monkeypatch.setattr(pipeline, "fit_together", fit)
    with pytest.raises(KeyboardInterrupt):
        grid("a.jsonl", "sweep", {"seed": [0, 1]}, SETTINGS)
    assert not records("sweep")


def test_ctrl_c_leaves_the_workers_jobs_unfinished(project, monkeypatch, records):
    monkeypatch.setattr(finishing, "_JOBS_PER_WORKER", 1)
    original = pipeline.fit_together

    def fit(problems, device, stopwatch):
        if problems[0].aspect_count == 4 and threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt
        return original(problems, device, stopwatch)

    monkeypatch.setattr(pipeline, "fit_together", fit)
    with pytest.raises(KeyboardInterrupt):
        grid("a.jsonl", "sweep", {"model.aspects": [3, 4], "threads": 2}, SETTINGS)
    assert {record["status"] for record in records("sweep").values()} <= {"finished"}


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_ctrl_c_ends_the_batches_in_other_threads(project, monkeypatch):
    original, others, started = pipeline.fit_together, [], threading.Event()

    def fit(*arguments):
        if threading.current_thread() is threading.main_thread():
            assert started.wait(60)
            raise KeyboardInterrupt
        others.append(threading.current_thread())
        started.set()
        return original(*arguments)

    monkeypatch.setattr(pipeline, "fit_together", fit)
    with pytest.raises(KeyboardInterrupt):
        grid("a.jsonl", "sweep", {"seed": [0, 1], "threads": 2, "inference.burn_in": 10**7}, SETTINGS)
    others[0].join(120)
    assert not others[0].is_alive()


def test_workers_end_with_a_sweep_that_is_killed(project, quick):
    sweep = ["grid", *quick, "input=a.jsonl", "seed=range(200)", "threads=2"]
    with subprocess.Popen([sys.executable, "-m", "eatm", *sweep], stdout=subprocess.PIPE) as process:
        assert b"finished" in process.stdout.readline()
        process.kill()
        process.communicate(timeout=60)  # the pipe stays open while any worker lives
