"""`eatm learn` and `eatm prepare` as a user runs them, on the built-in sample."""

import errno
import json
import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
import torch
import yaml

import eatm
from eatm.cli.main import COMMANDS, main
from eatm.data import SAMPLE

QUICK = ["chains=2", "inference.burn_in=30", "inference.samples=4", "inference.lag=1"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["eatm"])


def lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def write_lines(path, records):
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))


def results(folder):
    return [Path(folder, name).read_bytes() for name in ("template.yaml", "sentences.jsonl")]


def test_help_answers_without_pytorch():
    script = (
        "import sys, contextlib; from eatm.cli.main import main; main(['--help'])\n"
        "with contextlib.suppress(SystemExit): main(['learn', '--help'])\n"
        "assert not {'torch', 'spacy'} & set(sys.modules)"
    )
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert all(word in shown for word in (*COMMANDS, "burn_in", "min_support"))


def test_an_output_that_lacks_a_character_shows_its_escape():
    Path("note.txt").write_text("Åse kept a light.", encoding="utf-8")
    command = [sys.executable, "-m", "eatm", "summarize", "input=note.txt"]
    shown = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert shown.strip() == rb"\xc5se kept a light."


def test_the_demo_keeps_the_contract(capsys):
    main(["learn", *QUICK, "holdout=0.1"])
    texts = {record["id"]: record["text"] for record in lines(SAMPLE)}
    aspects = yaml.safe_load(Path("runs/sample/template.yaml").read_text(encoding="utf-8"))["aspects"]
    assert [list(aspect) for aspect in aspects] == [["id", "name", "words", "patterns"]] * 10
    patterns = [pattern for aspect in aspects for pattern in aspect["patterns"]]
    assert all({"id", "text", "support", "slots"} <= set(pattern) for pattern in patterns)
    assert any(pattern["text"].startswith("ENT was born in {") for pattern in patterns)
    assert patterns[0]["text"] in capsys.readouterr().out

    sentences = lines("runs/sample/sentences.jsonl")
    assert list(dict.fromkeys(sentence["doc"] for sentence in sentences)) == list(texts)
    tokens = [(sentence["doc"], token) for sentence in sentences for token in sentence["tokens"]]
    assert all(texts[doc].startswith(token["text"], token["start"]) for doc, token in tokens)
    assert {token["role"] for _, token in tokens} == {"entity", "stop", "background", "document", "aspect"}

    metrics = json.loads(Path("runs/sample/metrics.json").read_text())
    assert (metrics["sweeps"], metrics["sentences"]) == (34, len(sentences))
    assert all(metrics[f"{stage}_seconds"] > 0 for stage in ("parsing", "compiling", "fitting", "mining"))
    assert 1 < metrics["perplexity"] < metrics["vocabulary"]
    assert {"npmi", "chain_agreement", "r_hat", "ess", "peak_memory_mb"} <= set(metrics)
    assert Path("runs/sample/report.html").exists()


@pytest.mark.filterwarnings("ignore")
def test_traces_open_in_arviz():
    arviz = pytest.importorskip("arviz")
    main(["learn", *QUICK, "out=run", "patterns.enabled=false"])
    groups = json.loads(Path("run/traces.json").read_text())
    data = arviz.from_dict(**groups) if arviz.__version__ < "1" else arviz.from_dict(groups)
    assert data.posterior["log_joint"].shape == (2, 4)


@pytest.mark.parametrize("keys", [QUICK, ["preset=paper"]])
def test_threads_a_prepared_input_and_odd_paths_change_nothing(keys):
    main(["prepare", f"input={SAMPLE}", "out=données (1)/k=3,[x]"])
    main(["learn", *keys, "threads=1", "out=a"])
    main(
        ["learn", *keys, "threads=2", "out=b", "input=données (1)/k=3,[x]", "offline=true", "cache_dir=empty"]
    )
    main(["learn", *keys, "seed=1", "out=c"])
    assert results("a") == results("b") != results("c")


def test_the_paper_preset_is_the_python_one_and_yields_to_keys():
    main(["learn", "preset=paper", "model.aspects=4", "out=run"])
    stored = eatm.TemplateLearner.load("run")
    assert asdict(stored.settings) == asdict(
        eatm.Settings.paper(model=eatm.ModelSettings(name="paper", aspects=4))
    )
    priors = json.loads(Path("run/model/model.json").read_text(encoding="utf-8"))["priors"]
    assert list(priors.values()) == [5, 20, 0.01, 0.01, 0.01]
    assert any("?" in pattern.text for aspect in stored.template_.aspects for pattern in aspect.patterns)


def test_seed_words_name_their_aspect():
    main(["learn", *QUICK, "out=run", "model.seed_words={farewell: [died, retired]}"])
    (steered,) = [one for one in eatm.TemplateLearner.load("run").template_.aspects if one.name == "farewell"]
    assert {"died", "retired"} <= set(steered.words[:3])


def test_empty_documents_stop_words_and_copies_shift_nothing():
    records = lines(SAMPLE)[:30]
    write_lines("clean.jsonl", records)
    write_lines("odd.jsonl", [{"id": "none", "text": ""}, *records, {**records[0], "id": "copy"}])
    write_lines(
        "spaced.jsonl", [*records, *({**one, "id": "", "text": f" {one['text']}\n"} for one in records)]
    )
    write_lines("stop.jsonl", [{"id": "stop", "text": "It was so."}, *records])
    for name in ("clean", "odd", "stop", "spaced"):
        main(["learn", *QUICK, f"input={name}.jsonl", f"out={name}"])
    clean, odd, stop = (lines(f"{name}/sentences.jsonl") for name in ("clean", "odd", "stop"))
    assert odd[: len(clean)] == clean
    assert odd[len(clean) :] == [{**one, "doc": "copy"} for one in clean if one["doc"] == records[0]["id"]]
    assert results("odd")[0] == results("spaced")[0] == results("clean")[0]
    assert [one["text"] for one in stop] == ["It was so.", *(one["text"] for one in clean)]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("keys", [QUICK, ["preset=paper", "inference.burn_in=5"]])
def test_a_huge_sentence_a_long_list_and_many_copies_pass_through(keys):
    huge = "Ida Voss studied comets " + "that passed the planet near the star of a moon " * 200 + "."
    names = [
        f"{['Ada', 'Bo', 'Cy', 'Di', 'Ed'][n % 5]} Vo{'aeiou'[n // 5 % 5]}{chr(98 + n // 25)}"
        for n in range(500)
    ]
    listing, repeated = f"Ida Voss worked with {', '.join(names)}.", "Ida Voss received a prize in 1990."
    odd = [[huge], [huge, "She died."], [listing], [listing, "She died."], [repeated] * 1000]
    write_lines(
        "odd.jsonl", [*lines(SAMPLE)[:10], *({"text": " ".join(own), "sentences": own} for own in odd)]
    )
    main(["learn", *keys, "input=odd.jsonl", "out=run"])
    main(["apply", "template=run", "input=odd.jsonl", "out=facts"])
    for folder in ("run", "facts"):
        texts = [sentence["text"] for sentence in lines(f"{folder}/sentences.jsonl")]
        assert texts[-1006:] == [text for own in odd for text in own]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (["input=missing.jsonl"], "missing.jsonl"),
        (["input=empty.jsonl"], "empty.jsonl"),
        (["input=broken.jsonl"], "2"),
        (["input=short.jsonl"], "lower model.aspects"),
        (["model.beta=-1"], "model.beta=-1"),
        (["model.alpha=nan"], "model.alpha=nan"),
        (["model.aspects=0"], "model.aspects=0"),
        (["model.aspects=many"], "model.aspects=many"),
        (["model.aspect=3"], "no key model.aspect"),
        (["chains=two"], "chains"),
        (["seed=1,2"], "Add -m"),
        (["inference=magic"], "gibbs"),
        (["test=missing.jsonl"], "no file or folder"),
        (["test=a.jsonl", "holdout=0.1"], "only one of them"),
        (["model.stop_words=nltk"], "default, spacy, none"),
        (["inference.warming=301"], "from 0 to 300"),
        (["inference.seconds=0"], "above 0"),
        (["holdout=1"], "holdout=1"),
        (["out=short.jsonl/run"], "is a file"),
        (["short.jsonl"], "key=value"),
        (["--input", "short.jsonl"], "write input="),
        (["out="], "out= is empty"),
        (["out=~nobody-at-all/run"], "starts with ~"),
        (["model.aspects=Auto"], "or auto"),
        (["model.seed_words={a: [b"], "Cannot read"),
        (["model.seed_words=born"], "names aspects"),
        (["input=."], "within the input"),
        (["input=sentences.jsonl", "out=."], "its own input"),
        (["out=."], "sentences.jsonl, which it did not write"),
        pytest.param(
            ["device=cuda"], "no GPU", marks=pytest.mark.skipif(torch.cuda.is_available(), reason="has one")
        ),
    ],
)
def test_a_mistake_gets_a_short_message(keys, message):
    Path("empty.jsonl").touch()
    write_lines("sentences.jsonl", [{"text": "Mine."}])
    Path("broken.jsonl").write_text('{"text": "Fine."}\n{"text": \n{"text": "Fine too."}\n')
    write_lines("short.jsonl", [{"text": "Ada studied comets."}])
    with pytest.raises(SystemExit) as stopped:
        main(["learn", *keys])
    assert message in stopped.value.code
    assert len(stopped.value.code.splitlines()) <= 2
    assert not Path("runs").exists()


def test_a_full_disk_leaves_the_earlier_result_and_other_files_alone(monkeypatch):
    main(["learn", *QUICK, "out=run"])
    Path("run/notes.txt").write_text("mine")
    before = {path: path.read_bytes() for path in Path("run").rglob("*") if path.is_file()}

    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("eatm.run.write_json", fail)
    with pytest.raises(SystemExit, match="disk is full"):
        main(["learn", *QUICK, "out=run", "seed=1"])
    assert {path: path.read_bytes() for path in Path("run").rglob("*") if path.is_file()} == before
