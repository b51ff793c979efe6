"""What each format version has stored still opens, and gives the same results. Never rewrite tests/stored."""

import json
import re
import shutil
from pathlib import Path

import pytest

from eatm import (
    EatmWarning,
    InferenceSettings,
    ModelSettings,
    Settings,
    TableFiller,
    TemplateLearner,
    compare,
    evaluate_template,
    grid,
)
from eatm.cli.main import main
from eatm.experiments import jobs
from eatm.text.encoded import EncodedCorpus

STORED = Path(__file__).parent / "stored"
VERSIONS = [STORED / "1"]  # of all formats. Later folders hold only the formats that reached that version.
for_each_version = pytest.mark.parametrize("stored", VERSIONS, ids=lambda path: path.name)


def readings(run, prepared):
    """The prepared documents are new to the run, and their parses do not depend on spaCy's version."""
    learner = TemplateLearner.load(run)
    descriptions = list(learner.transform(prepared))
    sentences = [sentence for description in descriptions for sentence in description.sentences()]
    return {
        "patterns": [pattern.text for aspect in learner.template_.aspects for pattern in aspect.patterns],
        "aspects": [sentence.aspect for sentence in sentences],
        "roles": ["".join(role[0] for role in sentence.roles) for sentence in sentences],
        "infoboxes": [description.infobox for description in descriptions],
    }


@for_each_version
@pytest.mark.parametrize("kind", ["extended", "paper"])
def test_a_run_reads_a_prepared_corpus_as_it_did(stored, kind):
    expected = json.loads((stored / "expected.json").read_text(encoding="utf-8"))[kind]
    assert readings(stored / kind, stored / "prepared") == expected


@for_each_version
def test_a_filler_fills_as_it_did(stored):
    rows = TableFiller.load(stored / "filler").transform(stored / "filler/rows")
    facts = [[[one.slot, one.value, one.start, one.confidence] for one in row.facts] for row in rows]
    assert facts == json.loads((stored / "filler/expected.json").read_text(encoding="utf-8"))


@for_each_version
def test_jobs_can_be_compared(stored):
    cells = compare([stored / "paper", stored / "extended"], metrics=["aspects"]).records()
    assert [(cell["model"], cell["mean"]) for cell in cells] == [("paper", 3), ("extended", 3)]


@for_each_version
def test_an_encoded_corpus_holds_its_words(stored):
    corpus = EncodedCorpus.load(stored / "prepared")
    assert (corpus.document_count, corpus.sentence_count) == (2, 5)
    assert "astronomer" in [corpus.vocabulary[word] for word in corpus.words[: corpus.sentence_offsets[1]]]


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def sweep_again(folder, edition=1):
    """What was asked of the stored sweep."""
    schedule, model = InferenceSettings(burn_in=20, samples=4, lag=2), ModelSettings(aspects=3)
    settings = Settings(
        chains=2, device="cpu", holdout=0.25, threads=1, inference=schedule, model=model, edition=edition
    )
    axes = {"model": ["paper", "extended"], "seed": [0, 1]}
    return grid(folder / "corpus", folder / "sweep", axes, settings)


@for_each_version
def test_a_sweep_gives_the_tables_that_it_gave(stored, tmp_path):
    compare(stored / "sweep", metrics=["perplexity", "npmi"]).save(tmp_path, plots=False)
    now, then = files(tmp_path), files(stored / "comparison")
    assert now.keys() == then.keys() and now[Path("table.html")] == then[Path("table.html")]
    # Later releases add columns at the end, and set the LaTeX in their own way.
    lines = zip(now[Path("table.csv")].splitlines(), then[Path("table.csv")].splitlines(), strict=True)
    assert all(line.startswith(earlier + b",") for line, earlier in lines)


@for_each_version
def test_a_sweep_is_resumed_without_running_a_job_again(stored, tmp_path, monkeypatch):
    copy = shutil.copytree(stored, tmp_path / "moved")
    record = json.loads(next(copy.glob("sweep/*/job.json")).read_text(encoding="utf-8"))
    monkeypatch.setattr(jobs, "versions", lambda *_, **__: record["versions"])
    assert [outcome.status for outcome in sweep_again(copy)] == ["skipped"] * 4
    assert files(copy) == files(stored)


def assert_same_results(folder, before):
    """The fit is the same. The clause patterns of a rerun are today's."""
    for name in ("sentences.jsonl", "model/parameters.safetensors"):
        later_fields = rb'"start": \d+, (?="aspect")|"probability": [^,]+, '
        without_later_fields = re.sub(later_fields, b"", (folder / name).read_bytes())
        assert without_later_fields == (before / name).read_bytes(), name


@for_each_version
def test_todays_defaults_leave_an_old_sweeps_folders_alone(stored, tmp_path):
    copy = shutil.copytree(stored, tmp_path / "moved")
    with pytest.warns(EatmWarning, match="add edition=1"):
        new = sweep_again(copy, edition=2)
    assert [outcome.status for outcome in new] == ["finished"] * 4
    assert files(stored).items() < files(copy).items()
    assert [(one.folder, one.status) for one in sweep_again(copy, 2)] == [
        (one.folder, "skipped") for one in new
    ]


@for_each_version
@pytest.mark.usefixtures("commands_in_process")
def test_a_record_reruns_with_the_values_that_it_had(stored, tmp_path):
    for job in stored.glob("sweep/*seed-1*"):
        main(["learn", f"rerun={job}", f"input={stored / 'corpus'}", f"out={tmp_path / job.name}"])
        assert_same_results(tmp_path / job.name, job)
    assert len(list(tmp_path.iterdir())) == 2


@for_each_version
def test_a_sweep_that_runs_anew_gives_the_same_results(stored, tmp_path):
    shutil.copytree(stored / "corpus", tmp_path / "corpus")
    for outcome in sweep_again(tmp_path):
        before = stored / "sweep" / outcome.folder.name
        assert_same_results(outcome.folder, before)
        metrics = json.loads((before / "metrics.json").read_text(encoding="utf-8"))
        measures = {
            key: value for key, value in metrics.items() if not key.endswith(("_seconds", "_mb", "patterns"))
        }
        assert {key: outcome.metrics[key] for key in measures} == pytest.approx(measures, rel=1e-9)


@for_each_version
def test_a_judges_key_scores_its_sheet_as_it_did(stored, tmp_path):
    evaluate_template("patterns", folder=tmp_path, judgements=stored / "pool/marked.csv")
    assert files(tmp_path) == files(stored / "judged")
