import io
import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from eatm import Summarizer, SummarySettings
from eatm.cli.main import main
from eatm.data import SAMPLE
from eatm.experiments.evaluation.summary_task import evaluate_summaries
from eatm.settings import Protocol


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch, article):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["eatm"])
    Path("article.txt").write_text(article, encoding="utf-8")


def summaries(folder):
    return list(map(json.loads, Path(folder, "summaries.jsonl").read_text(encoding="utf-8").splitlines()))


def test_summarize_prints_a_sentence_a_line_and_writes_only_when_asked(article, capsys):
    main(["summarize", "input=article.txt", "max_sentences=2"])
    printed = capsys.readouterr().out.splitlines()
    assert [path.name for path in Path().iterdir()] == ["article.txt"]
    main(["summarize", "input=article.txt", "max_sentences=2", "out=short"])
    (summary,) = summaries("short")
    assert [sentence["text"] for sentence in summary["sentences"]] == printed
    assert [set(sentence) for sentence in summary["sentences"]] == [{"text", "start", "score"}] * 2
    assert summary == Summarizer.load().transform("article.txt", max_sentences=2)[0].record()


def test_standard_input_is_explained_and_cannot_steer_the_terminal(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO(json.dumps({"text": "The \x1b[31mpier fell."})))
    main(["summarize", "input=-", "explain=true", "title=A pier, at last"])
    first, *reasons = capsys.readouterr().out.splitlines()
    assert first == r"The \x1b[31mpier fell."
    assert ["paragraph", "first"] in [line.split()[1:] for line in reasons]


def test_summarize_follows_columns_and_warns_once(capsys):
    Path("rows.jsonl").write_text('{"story": "The pier fell.", "text": "No."}\n{"story": "", "text": "No."}')
    main(["summarize", "input=rows.jsonl", "columns.text=story"])
    printed = capsys.readouterr()
    assert printed.out == "# 0\nThe pier fell.\n\n# 1\n"
    assert printed.err.count("no text") == 1


def test_a_trained_summarizer_serves_summarize(corpus, corpus_file):
    main(["train-summarizer", f"input={corpus_file}", "out=model", "features=[opening,L]"])
    main(["summarize", f"input={corpus_file}", "summarizer=model", "max_sentences=2", "out=short"])
    found = {one["doc"]: [sentence["text"] for sentence in one["sentences"]] for one in summaries("short")}
    assert found == {document["id"]: document["extract"] for document in corpus}


@pytest.mark.parametrize(
    ("preset", "settings"), [("paper", SummarySettings.paper()), ("shipped", Summarizer.load().settings)]
)
def test_presets_are_the_apis_and_keys_override_them(corpus_file, preset, settings):
    main(["train-summarizer", f"input={corpus_file}", "out=model", "cutoff=7", f"preset={preset}"])
    assert Summarizer.load("model").settings == replace(settings, cutoff=7)


def test_evaluate_prints_and_stores_a_table_for_each_genre(corpus_file, capsys):
    main(
        [
            "evaluate",
            "task=summaries",
            f"input={corpus_file}",
            "test_split=test",
            "resamples=20",
            "out=tables",
        ]
    )
    printed = capsys.readouterr().out
    assert printed == Path("tables/tables.md").read_text()
    assert printed.count("| bayes (F,T,S) ") == 2
    assert json.loads(Path("tables/metrics.json").read_text())["narrative.maxent_default.matched_f"] == 100


def test_a_prepared_folder_serves_as_its_input_does(corpus_file):
    main(["prepare", f"input={corpus_file}", "out=prepared", "threads=1"])
    for source, out in (corpus_file, "plain"), ("prepared", "again"):
        main(["train-summarizer", f"input={source}", f"out={out}", "features=[opening,L]"])
        main(["summarize", f"input={source}", f"summarizer={out}", f"out={out}"])
    assert summaries("again") == summaries("plain")
    assert [one.record() for one in Summarizer.load("plain").transform("prepared")] == summaries("plain")
    protocol = Protocol(test_split="test", resamples=2)
    assert evaluate_summaries("prepared", SummarySettings(), protocol).loss == 0


def test_a_learned_template_guides_summarize():
    quick = ["chains=1", "inference.burn_in=30", "inference.samples=2", "patterns.enabled=false"]
    main(["learn", "out=run", "model.aspects=4", *quick])
    descriptions = SAMPLE.read_text(encoding="utf-8").splitlines()[:4]
    Path("long.txt").write_text(
        "\n\n".join(json.loads(line)["text"] for line in descriptions), encoding="utf-8"
    )
    main(["summarize", "input=long.txt", "template=run", "out=guided"])
    (summary,) = summaries("guided")
    by_aspect = {sentence["aspect"]: sentence["text"] for sentence in summary["sentences"]}
    assert len(by_aspect) == 3
    assert summary["text"] == " ".join(by_aspect[aspect] for aspect in sorted(by_aspect))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["summarize", "input=article.txt", "max_words=9", "ratio=0.1"], "only one"),
        (["summarize", "input=article.txt", "summarizer=nowhere"], "holds no eatm summarizer"),
        (["train-summarizer", "input=article.txt"], "no gold summary"),
        (["train-summarizer", "input=article.txt", "preset=best"], "default, paper, shipped"),
        (["evaluate", "input=article.txt", "task=poems"], "summaries"),
    ],
)
def test_mistakes_end_with_a_message(arguments, message):
    with pytest.raises(SystemExit, match=message):
        main(arguments)
