"""`eatm evaluate` on templates, as a user runs it."""

import json
import sys
from pathlib import Path

import pytest

from eatm.cli.main import main
from eatm.data import SAMPLE

QUICK = ["input=few.jsonl", "chains=1", "model.aspects=3", "inference.burn_in=10", "inference.samples=2"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["eatm"])
    Path("few.jsonl").write_bytes(b"".join(SAMPLE.read_bytes().splitlines(keepends=True)[:20]))


def test_aspects_are_printed_and_written(capsys):
    main(["evaluate", "task=aspects", *QUICK])
    assert capsys.readouterr().out == Path("runs/few-aspects/tables.md").read_text(encoding="utf-8")
    assert json.loads(Path("runs/few-aspects/metrics.json").read_text())["corpus.documents"] == 20


def test_a_sheet_goes_to_the_judge_and_comes_back():
    main(["evaluate", "task=patterns", "preset=paper", *QUICK, "out=pool"])
    sheet = Path("pool/sheet.csv").read_text(encoding="utf-8")
    assert "?" in sheet
    Path("marked.csv").write_text(sheet.replace(",,\n", ",yes,all\n"), encoding="utf-8")
    main(["evaluate", "task=patterns", "judgements=marked.csv", "out=pool"])
    metrics = json.loads(Path("pool/metrics.json").read_text())
    assert (metrics["patterns.ours.precision"], metrics["groups.purity"]) == (1, 1)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ([], "task is required"),
        (["task=words"], "aspects, patterns, summaries"),
        (["task=summaries"], "Add input="),
        (["task=summaries", "preset=best"], "error: preset=best is not known"),
        (["task=aspects", "chains=0"], "chains=0"),
        (["task=aspects", "out=run"], "did not write"),
    ],
)
def test_a_mistake_gets_a_short_message(keys, message):
    Path("run").mkdir()
    Path("run/metrics.json").write_text("{}")
    with pytest.raises(SystemExit, match=message):
        main(["evaluate", *keys])
