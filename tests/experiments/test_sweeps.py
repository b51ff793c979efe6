"""`eatm learn -m` and the records of `eatm learn`."""

import csv
import hashlib
import io
import json
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from eatm import __version__, pipeline
from eatm.cli.arguments import in_hydras_grammar, parsed
from eatm.errors import EatmError
from eatm.experiments import provenance
from eatm.experiments.folders import JobFolders


@pytest.fixture
def sweep(eatm, quick):
    fixed = [*quick, "threads=1", "patterns.enabled=false", "input=a.jsonl", "out=sweep"]
    return lambda *overrides: eatm("learn", "-m", *fixed, *overrides)


def test_a_run_is_recorded_and_can_be_rerun_from_anywhere(eatm, quick, results, project, monkeypatch):
    words = "+model.seed_words={early:[born]}"
    assert not eatm("learn", *quick, "input=a.jsonl", "model=paper", "seed=7", words, "out=first").error
    record = json.loads(Path("first/job.json").read_text())
    assert record["fingerprint"] == hashlib.sha256(Path("a.jsonl").read_bytes()).hexdigest()
    assert record["versions"]["eatm"] == __version__
    assert record["config"]["seed"] == 7

    monkeypatch.chdir("first")
    assert not eatm("learn", "rerun=job.json", "out=../second").error
    monkeypatch.chdir(project)
    assert results("second") == results("first")
    assert json.loads(Path("second/job.json").read_text()) | {"results": record["results"]} == record

    assert "Add out=" in eatm("learn", "rerun=second", "seed=1").error
    Path("a.jsonl").write_text(Path("b.jsonl").read_text())
    ran = eatm("learn", "rerun=second", "model=extended", "model.seed_words={late: died}", "out=second")
    assert "a.jsonl has changed" in ran.log
    config = json.loads(Path("second/job.json").read_text())["config"]
    assert (config["model"]["name"], config["seed"]) == ("extended", 7)
    assert config["model"]["seed_words"] == {"late": ["died"]}

    Path("a.jsonl").unlink()
    assert "Add input=" in eatm("learn", "rerun=first").error


def test_a_single_run_is_never_skipped_and_a_pipe_has_a_fingerprint(eatm, quick, monkeypatch):
    fingerprints = []
    for name in ("a.jsonl", "a.jsonl", "b.jsonl"):
        monkeypatch.setattr(sys, "stdin", io.StringIO(Path(name).read_text()))
        assert "Wrote run" in eatm("learn", *quick, "input=-", "patterns.enabled=false", "out=run").log
        fingerprints.append(json.loads(Path("run/job.json").read_text())["fingerprint"])
    assert fingerprints[0] == fingerprints[1] != fingerprints[2]


def test_only_finished_and_unchanged_jobs_are_skipped(sweep, monkeypatch):
    assert sweep("input=*.jsonl").statuses == {"a": "finished", "b": "finished"}
    Path("b.jsonl").write_text(Path("b.jsonl").read_text().partition("\n")[2])
    assert sweep("input=*.jsonl", "threads=2").statuses == {"a": "skipped", "b": "finished"}
    next(Path("sweep").glob("a_*/sentences.jsonl")).unlink()
    assert sweep("input=*.jsonl").statuses == {"a": "finished", "b": "skipped"}
    monkeypatch.setattr(provenance, "__version__", "99")
    assert sweep().statuses == {"a": "finished"}
    assert sweep("model.beta=0.5").statuses == {"job": "finished"}


def test_an_extended_sweep_finds_its_earlier_jobs(sweep, records):
    sweep("seed=0,1")
    ran = sweep("model.aspects=10,3", "seed=0,1", "input=./a.jsonl")
    assert ran.statuses == {
        "seed-0": "skipped",
        "seed-1": "skipped",
        "aspects-3_seed-0": "finished",
        "aspects-3_seed-1": "finished",
    }
    assert "4 jobs in sweep: 2 finished, 2 skipped" in ran.log
    assert len(records("sweep")) == 4
    assert [path.name for path in Path("sweep").iterdir() if not (path / "job.json").exists()] == [
        "multirun.yaml"
    ]


def test_failed_jobs_are_named_and_recorded_and_stop_no_other(sweep, records):
    ran = sweep("input=gone.jsonl,a.jsonl", "model.aspects=0,3")
    assert [name for name, status in ran.statuses.items() if status == "finished"] == ["a_aspects-3"]
    assert ran.error.startswith("error: 3 jobs failed")
    assert "Traceback" not in ran.log
    failed = {folder: record for folder, record in records("sweep").items() if record["status"] == "failed"}
    assert len(failed) == 3
    assert all(f"{folder.name}: {record['error']}" in ran.error for folder, record in failed.items())

    shutil.copy("b.jsonl", "gone.jsonl")
    assert not sweep("input=gone.jsonl,a.jsonl", "model.aspects=3").error
    assert len(records("sweep")) == 4


def test_a_fault_of_ours_keeps_its_traceback_in_the_record(sweep, records, monkeypatch):
    monkeypatch.setattr(pipeline, "fit_batch", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in sweep().error
    assert "1 / 0" in records("sweep").popitem()[1]["traceback"]


def test_a_failure_leaves_the_earlier_result_with_its_record(sweep, records, monkeypatch):
    sweep()
    before = records("sweep")
    shutil.copy("b.jsonl", "a.jsonl")
    monkeypatch.setattr(pipeline, "fit_batch", lambda *_: 1 / 0)
    ran = sweep()
    assert "ZeroDivisionError" in ran.error and "1 / 0" in ran.log
    assert records("sweep") == before


@pytest.mark.parametrize("name", ["sentences.jsonl", "metrics.json", "model/parameters.safetensors"])
def test_a_job_whose_results_have_changed_runs_again(sweep, name):
    sweep()
    path = next(Path("sweep").glob(f"*/{name}"))
    path.write_bytes(path.read_bytes()[:-1])
    assert list(sweep().statuses.values()) == ["finished"]


def test_a_setting_that_an_engine_ignores_makes_no_new_job(sweep, eatm):
    ran = sweep("inference=gibbs,vi", "inference.passes=1,2")
    assert "3 finished, 1 skipped" in ran.log
    assert not eatm("compare", "input=sweep", "plots=false", "metrics=log_joint").error
    with Path("sweep/comparison/table.csv").open(encoding="utf-8-sig") as table:
        cells = sorted((row["inference"], row["n"], row["pairs"]) for row in csv.DictReader(table))
    assert cells == [("gibbs", "1", "0"), ("vi", "1", "1"), ("vi", "1", "1")]


def test_odd_paths_and_seed_words_can_be_swept(sweep, records):
    shutil.copy("a.jsonl", "${a},b.jsonl")
    words = "model.seed_words={früh & spät: [born, café]},{late: died}"
    assert not sweep("input=${a},b.jsonl", "out=é (1), x", words).error
    found = [record["config"]["model"]["seed_words"] for record in records("é (1), x").values()]
    assert found == [{"früh & spät": ["born", "café"]}, {"late": ["died"]}]


def test_a_sweep_keeps_an_edited_template(sweep):
    sweep()
    template = next(Path("sweep").glob("*/template.yaml"))
    template.write_text(edited := template.read_text().replace("name: ", "name: my ", 1))
    assert sweep().statuses == {"job": "skipped"}
    shutil.copy("b.jsonl", "a.jsonl")
    assert "overwrite=true" in sweep().error
    assert template.read_text() == edited
    assert sweep("overwrite=true").statuses == {"job": "finished"}


def test_optuna_gets_the_metric_of_new_skipped_and_failed_jobs(sweep, records):
    pytest.importorskip("hydra_plugins.hydra_optuna_sweeper")
    search = ["hydra/sweeper=optuna", "hydra/sweeper/sampler=grid", "hydra.sweeper.n_trials=3"]
    search += ["hydra.sweeper.direction=maximize", "objective=npmi", "model.aspects=choice(0,2,4)"]
    for status in ("finished", "skipped"):
        ran = sweep(*search)
        assert ran.statuses == {"aspects-0": "failed", "aspects-2": status, "aspects-4": status}
        assert ran.error.startswith("error: 1 job failed")
        scores = {
            json.loads(path.read_text())["npmi"]: path.parent for path in Path("sweep").glob("*/metrics.json")
        }
        best = Path("sweep/optimization_results.yaml")
        assert yaml.safe_load(best.read_text())["best_value"] == max(scores)
        assert f"is {scores[max(scores)]}" in ran.log
        best.unlink()


def test_other_commands_sweep_too(eatm):
    ran = eatm("prepare", "-m", "input=a.jsonl,gone.jsonl,b.jsonl", "threads=1")
    assert ran.error.startswith("error: 1 job failed:\n  gone_")
    assert sorted(path.parent.name[:2] for path in Path("prepared/sweep").glob("*/prepared.json")) == [
        "a_",
        "b_",
    ]


def test_folders_are_distinct_and_stay_inside_the_sweep(tmp_path):
    values = ["x/a.jsonl", "y/a.jsonl", "A.jsonl", "../../a.jsonl", "é" * 200, ".hidden", "a b", "a-b"]
    folders = [JobFolders(tmp_path, {}).folder({"input": one}, {"input": one}) for one in values]
    folders += [JobFolders(tmp_path, {}).folder({"beta": one}, {"beta": one}) for one in (0.100001, 0.100002)]
    folders += [JobFolders(tmp_path, {}).folder({"threads": one}, {"threads": one}) for one in (1, 2)]
    assert len({folder.name.lower() for folder in folders}) == len(folders)
    for folder in folders:
        folder.mkdir()
        assert folder.parent == tmp_path and not folder.name.startswith(".")


def test_globs_name_files_whatever_their_characters(project):
    names = ["c (1), é.jsonl", "d's [x].jsonl"]
    for name in names:
        Path(name).touch()

    def inputs(value):
        (override,) = parsed(in_hydras_grammar([f"input={value}"], multirun=True))
        return (
            [one.text for one in override.sweep_iterator()]
            if override.is_sweep_override()
            else [override.value()]
        )

    assert inputs("*.jsonl") == inputs("glob(*.jsonl)") == ["a.jsonl", "b.jsonl", *names]
    assert inputs("b.jsonl,?.jsonl") == ["b.jsonl", "a.jsonl"]
    assert [inputs(name) for name in names] == [[name] for name in names]
    with pytest.raises(EatmError, match="No file or folder matches"):
        inputs("*.csv")
    with pytest.raises(EatmError, match="Add -m"):
        in_hydras_grammar(["input=*.jsonl"], multirun=False)
