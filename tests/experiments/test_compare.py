"""Comparisons of made-up jobs against SciPy, and the plots of real ones."""

import csv
import itertools
import json
import re
from dataclasses import asdict
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from eatm.errors import EatmError, EatmWarning
from eatm.experiments.comparison import plots
from eatm.experiments.comparison.alignment import Aspects, aligned
from eatm.experiments.comparison.arrangement import Layout
from eatm.experiments.comparison.comparing import compare
from eatm.experiments.comparison.gathering import read_results
from eatm.experiments.records import Record
from eatm.settings import ComparisonSettings, InferenceSettings, ModelSettings, Settings


@pytest.fixture
def job(tmp_path):
    numbers = itertools.count()

    def write(score, seed=0, engine="gibbs", model="paper", aspects=5, source="/a.jsonl", words=50, **more):
        folder, status = tmp_path / f"job{next(numbers)}", more.pop("status", "finished")
        figures = more.pop("figures", {})
        sections = {
            "model": ModelSettings(name=model, aspects=aspects),
            "inference": InferenceSettings(name=engine),
        }
        config = {"input": source, **asdict(Settings(seed=seed, **sections, **more))}
        Record(config, f"content of {source}", {"eatm": "1"}, status).write(folder)
        metrics = {"npmi": score, "perplexity": None, "vocabulary": words, "fitting_seconds": 1.0 + seed}
        (folder / "metrics.json").write_text(json.dumps(metrics | figures))
        return folder

    return write


def test_means_and_paired_differences_agree_with_scipy(job, tmp_path):
    scores = np.random.default_rng(0).normal(size=(2, 2, 5))
    for (engine, size, seed), score in np.ndenumerate(scores):
        if (engine, size, seed) != (0, 1, 2):
            job(score, seed, ("gibbs", "vi")[engine], aspects=(5, 10)[size], threads=1 + seed % 2)
    table = compare(tmp_path, metrics=["npmi"])
    found = {(one["inference"], one["model.aspects"]): one for one in table.records()}
    assert list(found) == [("gibbs", 5), ("vi", 5), ("gibbs", 10), ("vi", 10)]
    cell, (gibbs, vi) = found["vi", 10], np.delete(scores[:, 1], 2, axis=1)
    assert (cell["n"], cell["pairs"], found["gibbs", 10]["pairs"]) == (5, 4, 0)
    assert [cell["mean"], cell["sd"]] == pytest.approx([scores[1, 1].mean(), scores[1, 1].std(ddof=1)])
    interval = stats.ttest_rel(vi, gibbs).confidence_interval()
    assert [cell["difference_low"], cell["difference_high"]] == pytest.approx(list(interval))
    assert f"{cell['mean']:.2f} ± {cell['sd']:.2f} (5)" in str(table)
    assert not any(one["differs_in"] for one in found.values())

    pooled = compare(tmp_path, rows=["inference"], metrics=["npmi"], baseline="vi")
    assert [(one["n"], one["pairs"]) for one in pooled.records()] == [(9, 9), (10, 0)]
    assert pooled.records()[0]["difference"] == pytest.approx(np.delete(scores[0] - scores[1], 7).mean())
    assert "over seeds and model.aspects" in str(pooled)


def test_cells_that_differ_in_model_or_vocabulary_are_flagged(job, tmp_path):
    job(1.0)
    job(2.0, model="extended", words=40)
    job(3.0, holdout=0.1, words=45)
    table = compare(tmp_path, metrics=["npmi"])
    assert {one["mean"]: one["differs_in"] for one in table.records()} == {
        1: "",
        2: "model vocabulary",
        3: "vocabulary",
    }
    assert "(1)†‡" in str(table) and "‡ The vocabulary differs" in str(table)
    (mixed,) = compare(tmp_path, rows=[], columns=[], metrics=["npmi"]).records()
    assert mixed["differs_in"] == "model vocabulary"


def test_failed_damaged_and_repeated_jobs_are_left_out_aloud(job, tmp_path):
    job(1.0), job(1.0), job(9.0, seed=1, status="failed")
    (job(9.0, seed=2) / "metrics.json").write_text("{")
    with pytest.warns(EatmWarning) as heard:
        (cell,) = compare(tmp_path, metrics=["npmi"]).records()
    assert (cell["mean"], cell["sd"], cell["n"], len(heard)) == (1.0, None, 1, 3)


def test_inputs_of_one_name_stay_apart(job, tmp_path):
    job(1.0, source="/data/old/a.jsonl"), job(2.0, source="/data/new/a.jsonl")
    assert [one["input"] for one in compare(tmp_path, metrics="npmi").records()] == [
        "new/a.jsonl",
        "old/a.jsonl",
    ]


def test_users_text_stays_text(job, tmp_path):
    names = ["=1+1", "<b>&amp;", "\\input{x} 5% $a_b^~", "[1]", "red\x1b[31m"]
    for name in names:
        job(-1.0, source=f"/{name}.jsonl")
    table = compare(tmp_path, metrics=["npmi"])
    table.save(tmp_path / "out", plots=False)
    texts = {suffix: (tmp_path / f"out/table.{suffix}").read_text() for suffix in ("csv", "tex", "html")}
    assert not any("\x1b" in text for text in (*texts.values(), str(table)))

    rows = list(csv.DictReader(texts["csv"].splitlines()))
    assert {"'=1+1", *names[1:4]} < {row["input"] for row in rows}
    assert {row["mean"] for row in rows} == {"-1.0"}

    page, shown = HTMLParser(), []
    page.handle_data = shown.append
    page.feed(texts["html"])
    assert set(names[:4]) < set(shown)

    assert r"\textbackslash{}input\{x\} 5\% \$a\_b\textasciicircum{}\textasciitilde{} & $-$1 " in texts["tex"]
    assert "\n{[}1{]} &" in texts["tex"]


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"rows": ["size"]}, "This sweep has: model.aspects, seed"),
        ({"metrics": ["perplexity"]}, "holdout=0.1"),
        ({"baseline": "vi"}, "model.aspects=5, model.aspects=7"),
        ({"rows": ["aspects"], "columns": ["model.aspects"]}, "both rows and columns"),
    ],
)
def test_a_wrong_choice_is_told_the_right_ones(job, tmp_path, choice, message):
    job(1.0), job(2.0, aspects=7)
    with pytest.raises(EatmError, match=re.escape(message)):
        compare(tmp_path, **choice)


def test_aspects_align_whatever_their_order_and_vocabulary():
    words = np.random.default_rng(0).dirichlet(np.full(30, 0.1), size=5)
    vocabulary = [f"word{number}" for number in range(30)]
    rows = aligned([Aspects(vocabulary, words[:4]), Aspects(vocabulary[::-1], words[[2, 4, 0, 3, 1], ::-1])])
    assert [row[1][0] for row in rows] == [2, 4, 0, 3, 1]
    assert [row[1][1] for row in rows[:4]] == pytest.approx([1] * 4)
    assert rows[4] == [None, (1, None)]


def test_plots_draw_the_means(job, tmp_path):
    for engine, aspects, seed in itertools.product(("gibbs", "vi"), (5, 10), (0, 1)):
        job(aspects + seed + 100 * (engine == "vi"), seed, engine, aspects=aspects)
    results = read_results([tmp_path])
    swept = Layout.of(results, ComparisonSettings()).factors

    def lines(figure):
        return {
            one.get_label().strip(): one.lines[0].get_xydata().tolist() for one in figure.axes[0].containers
        }

    assert lines(plots.against_setting(results, "npmi", "model.aspects", swept)) == {
        "gibbs": [[5, 5.5], [10, 10.5]],
        "vi": [[5, 105.5], [10, 110.5]],
    }
    assert lines(plots.against_time(results, "npmi", swept))["vi, aspects=10"] == [[1.5, 110.5]]


def test_the_command_reads_a_grid(eatm, quick):
    Path("a.jsonl").rename("$a^$.jsonl")
    eatm(
        "grid",
        *quick,
        "threads=1",
        "patterns.enabled=false",
        "input=$a^$.jsonl",
        "model.aspects=2,3",
        "seed=0,1",
    )
    ran = eatm("compare", "rows=input,aspects", "metrics=log_joint", "baseline=model.aspects=3")
    assert not ran.error
    assert "from model.aspects=3" in ran.out
    drawn = ("log_joint_vs_time", "log_joint_by_model.aspects", "aspects_-a-")
    assert {path.name for path in Path("runs/sweep/comparison").iterdir()} == {
        *(f"table.{suffix}" for suffix in ("csv", "tex", "html")),
        *(f"{name}.{suffix}" for name in drawn for suffix in ("pdf", "png")),
    }
    assert "holds no finished job" in eatm("compare", "input=runs/sweep/comparison").error


def test_a_cell_that_pools_corpora_counts_each_corpus_once(job, tmp_path):
    random, means = np.random.default_rng(0), {"gibbs": [], "vi": []}
    for name, seeds in {"a": 6, "b": 2, "c": 3, "d": 4}.items():
        for engine, own in means.items():
            scores = random.normal(random.normal(), 0.1, seeds)
            own.append(scores.mean())
            for seed, score in enumerate(scores):
                job(score, seed, engine, source=f"/{name}.jsonl")
    table = compare(tmp_path, rows=[], metrics=["npmi"])
    _, vi = table.records()
    assert [vi[key] for key in ("n", "pairs", "jobs", "unit", "differs_in")] == [4, 4, 15, "corpus", ""]
    assert [vi["mean"], vi["sd"]] == pytest.approx([np.mean(means["vi"]), np.std(means["vi"], ddof=1)])
    assert (vi["low"], vi["high"]) == pytest.approx(stats.ttest_1samp(means["vi"], 0).confidence_interval())
    paired = stats.ttest_rel(means["vi"], means["gibbs"]).confidence_interval()
    assert (vi["difference_low"], vi["difference_high"]) == pytest.approx(paired)
    assert "over corpora" in str(table) and "the same corpora" not in str(table)

    figure = plots.against_setting(
        read_results([tmp_path]), "npmi", "inference", ["input", "inference"], True
    )
    (_, low), (_, high) = figure.axes[0].containers[0].lines[2][0].get_segments()[1]
    assert (low, high) == pytest.approx((vi["mean"] - vi["sd"], vi["mean"] + vi["sd"]))
    assert [axes.get_title() for axes in figure.axes] == ["Mean ± sd over 4 corpora", *"abcd"]

    job(9.0, source="/e.jsonl")
    uneven = compare(tmp_path, rows=[], metrics=["npmi"])
    assert "the same corpora" in str(uneven) and not bold(uneven, tmp_path)
    assert uneven.records()[1] == vi


def bold(table, folder):
    table.save(folder / "out", plots=False)
    return re.findall(r"\\boldmath ([^}]*)", (folder / "out/table.tex").read_text())


def test_the_best_is_marked_in_each_metrics_direction(job, tmp_path):
    for source, base in (("/a.jsonl", 10), ("/b.jsonl", 20)):
        job(base + 1, source=source, figures={"perplexity": base + 3, "documents": 1})
        job(base + 2, source=source, engine="vi", figures={"perplexity": base + 4, "documents": 2})
    metrics = ["npmi", "perplexity", "documents", "fitting_seconds"]
    assert bold(compare(tmp_path, metrics=metrics), tmp_path) == ["12", "22", "13", "23"]
    text = (tmp_path / "out/table.tex").read_text()
    labels = re.findall(r"\\label{(.*)}", text)
    assert "tab:npmi-input-inference" in labels and len(set(labels)) == text.count(r"\caption") == 8
    assert "Held-out perplexity" in text and "Corpus & gibbs & vi" in text
    in_rows = compare(tmp_path, rows=["input", "inference"], metrics=metrics)
    assert bold(in_rows, tmp_path) == ["13", "12", "23", "22"]
    across_corpora = compare(tmp_path, rows=["inference"], columns=["input"], metrics=metrics)
    assert not bold(across_corpora, tmp_path)


def test_perplexities_of_other_vocabularies_have_no_best(job, tmp_path):
    job(1, figures={"perplexity": 900, "nmi": 3})
    job(2, model="extended", words=40, figures={"perplexity": 90, "nmi": 4})
    assert bold(compare(tmp_path, metrics=["perplexity", "npmi", "nmi"]), tmp_path) == ["4"]
    assert r"90$^\ddagger$" in (tmp_path / "out/table.tex").read_text()


def trace(folder, seconds, perplexity):
    group = {"sweep": list(range(len(seconds))), "seconds": seconds, "perplexity": perplexity}
    (folder / "traces.json").write_text(json.dumps({"posterior": {}, "constant_data": group}))


def time_plot(folder):
    results = read_results([folder])
    name, figure = next(
        plots._figures(results, Layout.of(results, ComparisonSettings(metrics=["perplexity"])))
    )
    assert name == "perplexity_vs_time"
    return figure


def test_each_engine_has_a_curve_from_the_traces_of_its_runs(job, tmp_path):
    for source in ("/a.jsonl", "/b.jsonl"):
        trace(job(0, source=source, figures={"perplexity": 10}), [1, 2, 3], [50, 30, 10])
        trace(job(0, seed=1, source=source, figures={"perplexity": 20}), [1, 5], [60, 20])
        trace(job(0, engine="vi", source=source, figures={"perplexity": 40}), [2, 8], [70, 40])
        job(0, engine="collapsed", source=source, figures={"perplexity": 33})
    figure = time_plot(tmp_path)
    assert [axes.get_title() for axes in figure.axes] == ["a", "b"]
    assert [text.get_text().strip() for text in figure.legends[0].texts] == ["gibbs", "collapsed", "vi"]
    lines = {line.get_label().strip(): line.get_xydata().tolist() for line in figure.axes[1].lines}
    assert lines.pop("gibbs") == [[1, 55], [2.5, 35], [4, 15]]
    assert (lines.pop("vi"), lines.pop("collapsed")) == ([[2, 70], [8, 40]], [[1, 33]])
    assert list(lines.values()) == [[[1, 50], [2, 30], [3, 10]], [[1, 60], [5, 20]]]


def test_jobs_without_a_usable_trace_are_points(job, tmp_path):
    (job(0, figures={"perplexity": 10}) / "traces.json").write_text('{"posterior": {}}')
    trace(job(0, engine="vi", figures={"perplexity": 40}), [1, 2, 3], [70, 40])
    with pytest.warns(EatmWarning, match="traces.json is damaged"):
        (axes,) = time_plot(tmp_path).axes
    assert [one.lines[0].get_xydata().tolist() for one in axes.containers] == [[[1, 10]], [[1, 40]]]
