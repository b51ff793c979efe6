"""`outputs=model`, and completing such a job."""

import gc
import json
import re
import shlex
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from sklearn.metrics import normalized_mutual_info_score

from eatm import EatmError, Settings, TemplateLearner, grid, pipeline
from eatm.experiments import batching, finishing
from eatm.run import FittedRun

MODEL_ONLY = ["job.json", "metrics.json", "model", "traces.json"]
SETTINGS = Settings(chains=2, threads=1, device="cpu", inference={"burn_in": 4, "samples": 2, "lag": 1})


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def files(folder):
    """Without those that tell of seconds."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    timed = ("job.json", "metrics.json", "report.html")
    seconds = re.compile(rb'"seconds": \[[^]]*]')  # of the curve in traces.json
    return {
        path.relative_to(folder): path.name in timed or seconds.sub(b"", path.read_bytes()) for path in paths
    }


def measures(folder):
    metrics = json.loads(Path(folder, "metrics.json").read_text())
    return [(key, key.endswith(("_seconds", "_mb")) or value) for key, value in metrics.items()]


@pytest.fixture
def forbid_sampling(monkeypatch):
    return lambda: monkeypatch.setattr(pipeline, "fit_together", lambda *_: pytest.fail("it sampled again"))


@pytest.mark.parametrize("command", [["grid"], ["learn", "-m"]])
def test_a_sweep_of_models_is_completed_in_its_folders(eatm, quick, records, forbid_sampling, command):
    words = "model.seed_words={late: [died]}"
    sweep = [*command, *quick, "chains=2", "input=a.jsonl", "model=paper,extended", "holdout=0.2", words]
    assert not eatm(*sweep, "out=whole").error
    assert not eatm(*sweep, "outputs=model", "out=sweep").error
    for folder, record in records("sweep").items():
        assert names(folder) == MODEL_ONLY and record["outputs"] == "model"
        whole = measures(Path("whole", folder.name))
        later = ("patterns", "labelling_seconds", "mining_seconds")
        assert measures(folder) == [(key, value) for key, value in whole if key not in later]
    assert not eatm("compare", "input=sweep", "metrics=perplexity").error

    forbid_sampling()
    assert set(eatm(*sweep, "outputs=model", "out=sweep").statuses.values()) == {"skipped"}
    assert set(eatm(*sweep, "out=sweep").statuses.values()) == {"finished"}
    for folder, record in records("sweep").items():
        twin = Path("whole", folder.name)
        assert files(folder) == files(twin) and measures(folder) == measures(twin)
        assert record | {"results": None} == records("whole")[twin] | {"results": None}
    before = records("sweep")
    assert set(eatm(*sweep, "outputs=model", "out=sweep").statuses.values()) == {"skipped"}
    assert records("sweep") == before


@pytest.mark.parametrize("engine", ["gibbs", "vi"])
def test_loading_a_model_says_how_to_get_its_template(eatm, quick, forbid_sampling, engine):
    job = ["learn", *quick, "input=a.jsonl", f"inference={engine}", "inference.passes=2"]
    whole = eatm(*job, "out=whole")
    assert "log_joint=" in eatm(*job, "outputs=model", "out=my run").out
    assert names("my run") == MODEL_ONLY
    with pytest.raises(EatmError, match="outputs=model") as refusal:
        TemplateLearner.load("my run")
    assert str(refusal.value) in eatm("apply", "template=my run", "input=b.jsonl").error

    forbid_sampling()
    assert eatm(*shlex.split(str(refusal.value).splitlines()[-1])[1:]).out == whole.out
    assert files("my run") == files("whole")
    assert "already" in eatm(*job, "outputs=model", "out=my run").log
    assert files("my run") == files("whole")


def test_a_new_model_leaves_no_older_template_beside_it(eatm, quick):
    job = ["learn", *quick, "input=a.jsonl", "out=run"]
    eatm(*job)
    Path("run/notes.txt").write_text("mine")
    with Path("run/template.yaml").open("a") as template:
        template.write("# mine\n")
    assert "overwrite=true" in eatm(*job, "seed=1", "outputs=model").error
    assert not eatm(*job, "seed=1", "outputs=model", "overwrite=true").error
    assert names("run") == sorted([*MODEL_ONLY, "notes.txt"])
    assert "Choose one of: all, model" in eatm(*job, "outputs=none").error


@pytest.mark.parametrize("accident", ["model/fit.safetensors", "model/fit.json", "input"])
def test_a_model_that_no_longer_fits_is_sampled_anew(project, accident):
    (model,) = grid("a.jsonl", "sweep", {}, SETTINGS, outputs="model")
    shutil.copy("b.jsonl", "a.jsonl" if accident == "input" else model.folder / accident)
    (completed,), (whole,) = grid("a.jsonl", "sweep", {}, SETTINGS), grid("a.jsonl", "whole", {}, SETTINGS)
    assert files(completed.folder) == files(whole.folder)


def test_gold_aspects_are_scored_without_labelling(project, descriptions):
    documents = [json.loads(line) for line in descriptions[:10]]
    for document in documents:
        document["sentences"] = [f"{one.rstrip('.')}." for one in document["text"].split(". ")]
        document["aspects"] = ["born" in one for one in document["sentences"]]
    documents += [documents[0] | {"id": "copy"}, {"id": "blank", "text": ""}]
    Path("gold.jsonl").write_text("".join(json.dumps(one) + "\n" for one in documents))
    (outcome,) = grid("gold.jsonl", "sweep", {"holdout": 0.3}, SETTINGS, outputs="model")
    grid("gold.jsonl", "sweep", {"holdout": 0.3}, SETTINGS)
    found = [
        json.loads(line)["aspect"] for line in (outcome.folder / "sentences.jsonl").read_text().splitlines()
    ]
    gold = [label for one in documents for label in one.get("aspects", ())]
    assert outcome.metrics["sentences"] == len(found)
    assert outcome.metrics["nmi"] == pytest.approx(normalized_mutual_info_score(gold, found))


def test_a_grid_holds_few_corpora_and_fits_at_a_time(project, monkeypatch, descriptions):
    for number in range(6):
        Path(f"{number}.json").write_text(f"[{','.join(descriptions[10 * number : 10 * number + 10])}]")
    monkeypatch.setattr(batching, "_TOKENS_HELD", 1)
    fit, alive = pipeline.fit_batch, []

    def count_then_fit(*arguments):
        gc.collect()
        alive.append(Counter(map(type, gc.get_objects())))
        return fit(*arguments)

    monkeypatch.setattr(pipeline, "fit_batch", count_then_fit)
    outcomes = grid("?.json", "sweep", {"seed": range(3)}, SETTINGS, outputs="model")
    assert [one.status for one in outcomes] == ["finished"] * 18
    for kind, most in ((pipeline.Material, 1), (pipeline.FittedRun, 3)):
        assert max(counts[kind] for counts in alive) - alive[0][kind] <= most


def test_workers_complete_models_as_one_process_does(project, monkeypatch):
    monkeypatch.setattr(finishing, "_JOBS_PER_WORKER", 2)
    axes = {"seed": [0, 1], "patterns.method": ["clauses", "paper"]}
    alone = grid("a.jsonl", "alone", axes, SETTINGS)
    grid("a.jsonl", "sweep", {"seed": 0}, SETTINGS, outputs="model")
    for one, twin in zip(grid("a.jsonl", "sweep", axes | {"threads": 2}, SETTINGS), alone, strict=True):
        assert files(one.folder) == files(twin.folder)


def test_a_full_job_that_lacks_a_file_keeps_the_others_until_another_replaces_it(eatm, quick):
    job = ["learn", *quick, "input=a.jsonl", "out=run"]
    eatm(*job)
    Path("run/template.yaml").unlink()
    before = files("run")
    assert not eatm(*job, "outputs=model").error and files("run") == before
    assert not eatm(*job, "outputs=model", "seed=1").error and names("run") == MODEL_ONLY


def test_a_model_from_another_machine_is_completed_by_name(eatm, quick, forbid_sampling):
    eatm("learn", *quick, "input=a.jsonl", "outputs=model", "out=run")
    record = json.loads(Path("run/job.json").read_text())
    record["versions"]["torch"], record["config"]["device"] = "2.11.0+cu128", "cuda"
    Path("run/job.json").write_text(json.dumps(record))
    forbid_sampling()
    assert not eatm("learn", "rerun=run", "outputs=all").error
    assert json.loads(Path("run/job.json").read_text())["versions"] == record["versions"]
    assert Path("run/template.yaml").exists()


def test_a_model_of_other_words_is_read_once_and_sampled_again(eatm, quick, monkeypatch):
    eatm("learn", *quick, "input=a.jsonl", "outputs=model", "out=run")
    record = json.loads(Path("run/job.json").read_text())
    Path("run/job.json").write_text(json.dumps(record | {"versions": record["versions"] | {"torch": "2.0"}}))
    load, loads = FittedRun.load, []
    monkeypatch.setattr(FittedRun, "load", lambda *how: loads.append(how) or replace(load(*how), corpus="00"))
    ran = eatm("learn", "rerun=run", "outputs=all")
    assert not ran.error and "sampled again" in ran.log and len(loads) == 1
    assert json.loads(Path("run/job.json").read_text())["versions"] == record["versions"]


def test_stored_fits_are_loaded_a_few_at_a_time(project, monkeypatch):
    axes, sizes = {"seed": range(5), "patterns.enabled": False}, []
    grid("a.jsonl", "sweep", axes, SETTINGS, outputs="model")
    monkeypatch.setattr(batching, "_STORED_FITS_HELD", 2)
    finish = finishing.Finisher.finish
    monkeypatch.setattr(
        finishing.Finisher, "finish", lambda own, tasks: sizes.append(len(tasks)) or finish(own, tasks)
    )
    assert {one.status for one in grid("a.jsonl", "sweep", axes, SETTINGS)} == {"finished"}
    assert sizes == [2, 2, 1]
