"""The model's keys, time budgets and test sets, from the command line."""

import json
from pathlib import Path

import pytest

from eatm import Settings, TemplateLearner, grid
from eatm.model.definitions import variant_of

pytestmark = pytest.mark.filterwarnings("ignore:The (chain|restart)")

SHORT = {"burn_in": 6, "samples": 2, "lag": 1}


def read(folder, name):
    return json.loads(Path(folder, name).read_text())


def parameters(folder):
    return Path(folder, "model/parameters.safetensors").read_bytes()


@pytest.mark.parametrize(("name", "other"), [("paper", "extended"), ("extended", "paper")])
def test_a_named_model_is_a_setting_of_the_keys(eatm, quick, name, other):
    eatm("learn", "input=a.jsonl", *quick, f"model={name}", "out=named")
    keys = [f"model.{key}={value}" for key, value in read("named", "job.json")["model"].items()]
    assert not eatm("learn", "input=a.jsonl", *quick, f"model={other}", *keys, "out=keyed").error
    assert parameters("keyed") == parameters("named")


def test_each_key_changes_the_fit_alone_and_within_a_grid(project):
    model = {"transitions": False, "position": False, "lemmas": False, "masking": False, "temperature": 2.0}
    model |= {"background_beta": 1.0, "document_beta": 1.0, "aspect_beta": 0.01, "stop_words": "spacy"}
    changes = {f"model.{key}": value for key, value in model.items()}
    changes |= {"inference.warming": 0, "inference.soft_updates": 0, "inference.scouts": 4}
    settings, seen = Settings(chains=1, device="cpu", threads=1, inference=SHORT, model={"aspects": 3}), set()
    for key, value in changes.items():
        usual, changed = grid("a.jsonl", key, {key: [None, value]}, settings, outputs="model")
        (alone,) = grid("a.jsonl", f"{key}-alone", {key: [value]}, settings, outputs="model")
        assert parameters(changed.folder) == parameters(alone.folder), key
        seen |= {parameters(usual.folder), parameters(changed.folder)}
    assert len(seen) == 1 + len(changes)


def test_a_word_priors_own_key_overrules_beta():
    assert variant_of(Settings(model={"beta": 0.5, "document_beta": 2})).priors[2:] == (0.5, 2, 0.5)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, "bear <name> <date>"),
        ({"lemmas": False}, "born <name> <date>"),
        ({"masking": False}, "bear oslo 1901"),
        ({"stop_words": "none"}, "she be bear in <name> in <date>"),
        ({"stop_words": ["Born", "in"]}, "she be <name> <date>"),
    ],
)
def test_a_stored_model_reads_new_text_by_its_keys(project, keys, words):
    TemplateLearner(model=keys, inference=SHORT, patterns={"enabled": False}).fit("a.jsonl").save("run")
    assert TemplateLearner.load("run").words(["She was born in Oslo in 1901."]) == [[words.split()]]


@pytest.mark.parametrize("engine", ["gibbs", "collapsed", "vi"])
def test_a_timed_job_runs_alone_and_reruns_to_the_bit(eatm, records, results, engine):
    keys = [
        "input=a.jsonl",
        "model.aspects=3",
        "chains=2",
        "device=cpu",
        "holdout=0.25",
        f"inference={engine}",
    ]
    assert not eatm("grid", *keys, "inference.seconds=0.5", "seed=0,1", "out=sweep").error
    folder, record = next(iter(records("sweep").items()))
    assert record["batch"] == 1 and record["schedule"]
    curve = read(folder, "traces.json")["constant_data"]
    assert len(curve["seconds"]) > 1 and curve["perplexity"][-1] == read(folder, "metrics.json")["perplexity"]

    before = parameters(folder), results(folder), read(folder, "traces.json")["posterior"]
    assert not eatm("learn", f"rerun={folder}").error
    assert (parameters(folder), results(folder), read(folder, "traces.json")["posterior"]) == before
    assert set(eatm("grid", *keys, "inference.seconds=0.5", "seed=0,1", "out=sweep").statuses.values()) == {
        "skipped"
    }
    assert not eatm("learn", f"rerun={folder}", "inference.seconds=0.1", "out=shorter").error
    assert read("shorter", "job.json")["config"]["inference"]["schedule"] == {}
    eatm("learn", f"rerun={folder}", "holdout=0.25", f"inference={engine}", "out=retyped")
    eatm("learn", f"rerun={folder}", "input=b.jsonl", "out=other")
    assert (
        parameters("retyped") == before[0]
        and not read("other", "job.json")["config"]["inference"]["schedule"]
    )


def test_a_schedule_without_a_budget_makes_a_job_of_its_own(eatm, quick):
    keys = ["grid", "input=a.jsonl", *quick, "out=sweep"]
    for more in (["+inference.schedule={burn_in:2,samples:1}"], []):
        assert list(eatm(*keys, *more).statuses.values()) == ["finished"]
    assert sorted(read(folder, "metrics.json")["sweeps"] for folder in Path("sweep").glob("job_*")) == [3, 6]


@pytest.mark.filterwarnings("ignore")
def test_a_single_runs_curve_loads_in_arviz_and_is_drawn(eatm, records):
    arviz = pytest.importorskip("arviz")
    eatm("learn", "-m", "input=a.jsonl", "inference=gibbs,collapsed", "holdout=0.25", "chains=2", "out=sweep")
    for folder in records("sweep"):
        data = arviz.from_dict(**read(folder, "traces.json"))
        assert data.posterior.log_joint.shape == (2, 20) and len(data.constant_data.perplexity) == 7
    assert not eatm("compare", "input=sweep").error
    assert list(Path("sweep/comparison").glob("perplexity_vs_*.png"))


def test_a_test_set_is_scored_as_held_out_documents_are(eatm, quick, records):
    keys = ["-m", "input=a.jsonl", "test=b.jsonl", *quick, "out=sweep"]
    assert not eatm("learn", *keys).error
    ((folder, record),) = records("sweep").items()
    learner, metrics = TemplateLearner.load(folder), read(folder, "metrics.json")
    assert metrics["perplexity"] == pytest.approx(
        2.718281828459 ** -learner.aspect_model_.score(learner.words("b.jsonl"))
    )
    assert metrics["documents"] == 12 and record["config"]["test"] == str(Path("b.jsonl").absolute())

    assert list(eatm("learn", *keys).statuses.values()) == ["skipped"]
    Path("b.jsonl").write_text(Path("a.jsonl").read_text())
    assert "b.jsonl has changed" in eatm("learn", f"rerun={folder}", "out=again").log
    again = eatm("learn", *keys)
    assert list(again.statuses.values()) == ["finished"] and "12 of the 12 test documents" in again.log


def test_perplexities_on_two_test_sets_are_marked_as_unlike(eatm, quick, descriptions):
    Path("c.jsonl").write_text("".join(descriptions[24:36]))
    eatm("grid", "input=a.jsonl", "test=b.jsonl,c.jsonl", *quick, "outputs=model", "out=sweep")
    table = eatm("compare", "input=sweep", "plots=false", "metrics=perplexity").out
    assert "‡" in table and ".jsonl" not in table


def test_only_the_seed_words_that_steered_are_stored(eatm, quick):
    words = "model.seed_words={late: [died, zebra], zoo: [zebra, the]}"
    assert "no aspect is named zoo" in eatm("learn", "input=a.jsonl", *quick, words, "out=run").log
    learner = TemplateLearner.load("run")
    assert learner.settings.model.seed_words == {"late": ["died"]}
    assert {"late", "zoo"} & {aspect.name for aspect in learner.template_.aspects} == {"late"}


def test_the_terminal_the_page_and_the_sentences_say_how_sure_a_run_is(eatm, quick):
    ran = eatm("learn", "input=a.jsonl", *quick, "chains=3", "out=run")
    page = Path("run/report.html").read_text()
    for told in (ran.out + ran.log, page):
        assert "% stable" in told and "of the sentences in the same aspect" in told
    lines = map(json.loads, Path("run/sentences.jsonl").read_text().splitlines())
    assert all(0.1 <= line["probability"] <= 1 for line in lines)
