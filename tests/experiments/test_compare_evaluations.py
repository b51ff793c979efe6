"""`compare` on the folders of `evaluate`, against the figures in their own metrics.json."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from eatm import EatmError, EatmWarning, compare

RELEASED = Path(__file__).parents[1] / "stored/1"


def stored(pattern, key, root=Path()):
    return [json.loads(path.read_text())[key] for path in sorted(root.glob(f"{pattern}/metrics.json"))]


def by(table, *keys):
    return {tuple(one[key] for key in keys): one for one in table.records()}


@pytest.fixture
def sweep(eatm, quick):
    def run(command, *keys):
        assert not eatm(command, "-m", *quick, "threads=1", "model.aspects=2", *keys, "out=sweep").error

    return run


def test_methods_share_a_table_with_each_other_and_with_learn(eatm, sweep):
    sweep("evaluate", "task=aspects", "input=a.jsonl,b.jsonl", "seed=0,1")
    cells = by(compare("sweep"), "input", "method")
    assert [method for name, method in cells if name == "b"] == [
        "ours",
        "LDA",
        "k-means",
        "position",
        "sentence LDA",
    ]
    ours, theirs = (stored("sweep/b_*", f"aspects.{name}.npmi") for name in ("ours", "k_means"))
    cell = cells["b", "k-means"]
    assert (cell["mean"], cell["n"]) == pytest.approx((np.mean(theirs), 2))
    paired = stats.ttest_rel(theirs, ours).confidence_interval()
    assert (cell["difference_low"], cell["difference_high"]) == pytest.approx(paired)

    sweep("learn", "input=b.jsonl", "seed=0,1,2", "outputs=model")
    cells = by(compare("sweep"), "input", "method", "metric")
    assert [cells["b", "ours", name]["n"] for name in ("npmi", "fitting_seconds")] == [3, 3]
    assert cells["b", "k-means", "npmi"] == cell and not any(one["differs_in"] for one in cells.values())
    assert "method" not in compare("sweep", metrics=["log_joint"]).records()[0]
    assert not eatm("compare", "input=sweep", "metrics=npmi").error
    assert {"npmi_by_method.png", "aspects_b.png"} < {
        path.name for path in Path("sweep/comparison").iterdir()
    }

    edited = next(Path("sweep").glob("a_*/metrics.json"))
    edited.write_text(edited.read_text().replace("-", ""))
    with pytest.warns(EatmWarning, match="not the file that its job wrote"):
        assert by(compare("sweep", metrics=["npmi"]), "input", "method")["a", "LDA"]["n"] == 1


def test_a_baseline_counts_once_for_all_settings_that_it_ignores(sweep):
    sweep("evaluate", "task=aspects", "input=a.jsonl", "model.beta=0.01,0.1")
    cells = by(compare("sweep", rows=[]), "method")
    assert (cells["ours",]["n"], cells["LDA",]["n"]) == (2, 1)


def test_a_judged_sheet_takes_the_place_of_its_pool(eatm, sweep, recwarn):
    sweep("evaluate", "task=patterns", "input=a.jsonl", "seed=0,1", "sample=15")
    counts = by(compare("sweep"), "method", "metric")
    assert counts["BL-1", "patterns"]["mean"] == np.mean(stored("sweep/*", "patterns.BL_1.patterns")) > 15
    for number, sheet in enumerate(sorted(Path("sweep").glob("*/sheet.csv"))):
        text = sheet.read_text("utf-8")
        assert len(text.splitlines()) == 1 + 15
        sheet.write_text(text.replace(",,", ",no,", 3).replace(",,", ",yes,life"), "utf-8")
        assert not eatm("evaluate", "task=patterns", f"judgements={sheet}", f"out=sweep/judged{number}").error
    recwarn.clear()
    cells = by(compare("sweep"), "method", "metric")
    assert cells["ours", "f1"]["mean"] == pytest.approx(np.mean(stored("sweep/judged*", "patterns.ours.f1")))
    assert (cells["BL-1", "recall"]["pairs"], cells["ours", "group_purity"]["n"], len(recwarn)) == (2, 2, 0)


def test_summarizers_are_rows_and_a_genre_is_a_corpus(sweep, descriptions):
    documents = [json.loads(line) for line in descriptions[:8]]
    for number, one in enumerate(documents):
        one |= {"genre": ("life", "v1.2 work")[number % 2], "summary": one["text"][60:260]}
    Path("c.jsonl").write_text("\n".join(map(json.dumps, documents)))
    sweep("evaluate", "task=summaries", "input=c.jsonl", "seed=0,1", "folds=2", "resamples=5")
    table = compare("sweep", metrics=["rouge1"])
    expected = np.mean(stored("sweep/*", "v1.2 work.maxent_default.rouge1"))
    assert by(table, "genre", "method")["v1.2 work", "ours"]["mean"] == pytest.approx(expected)
    table.save("out", plots=False)
    assert not [
        line for line in Path("out/table.tex").read_text().splitlines() if "oracle" in line and "bold" in line
    ]
    lead = by(compare("sweep", rows=["method"], metrics=["rouge1"]), "method")["lead",]
    assert (lead["n"], lead["jobs"], lead["unit"]) == (2, 4, "corpus")

    sweep("evaluate", "task=aspects", "input=c.jsonl")
    together = by(compare("sweep"), "genre", "method", "metric")
    assert together["v1.2 work", "ours", "rouge1"]["mean"] == pytest.approx(expected)
    assert together[None, "LDA", "npmi"]["pairs"] == 1 and together["life", "lead", "rouge1"]["pairs"] == 2


def test_a_releases_sweep_is_read_from_its_folders_names():
    table = compare(RELEASED / "evaluations/aspects")
    cell = by(table, "input", "method")["b", "sentence LDA"]
    ours, theirs = (stored("*/*/b_*", f"aspects.{name}.npmi", RELEASED) for name in ("ours", "sentence_LDA"))
    assert (cell["mean"], cell["difference"]) == pytest.approx(
        (np.mean(theirs), np.mean(theirs) - np.mean(ours))
    )
    assert cell["pairs"] == 2 and "have no record" in str(table)

    summaries = by(compare(RELEASED / "evaluations/summaries"), "genre", "method", "metric")
    expected = stored("*/summaries/*", "life.bayes_F_T.rouge2", RELEASED)
    assert [summaries["life", "bayes (F,T)", "rouge2"]["mean"]] == expected
    assert by(compare(RELEASED / "judged"), "method", "metric")["ours", "precision"]["mean"] == 1


def test_a_releases_names_tell_any_swept_setting(tmp_path):
    for name in (
        "burn_in-5_a_inference-vi_beta-0.1_0123abcd",
        "burn_in-50_a_inference-vi_beta-1e-05_4567abcd",
    ):
        shutil.copytree(next(RELEASED.glob("evaluations/aspects/a_*")), tmp_path / name)
    keys = ["input", "inference", "inference.burn_in", "model.beta"]
    assert list(by(compare(tmp_path, rows=keys), *keys)) == [("a", "vi", 5, 0.1), ("a", "vi", 50, 1e-5)]


def test_a_releases_evaluations_that_cannot_be_placed_are_explained(tmp_path):
    with pytest.warns(EatmWarning, match="Left out 4 evaluations.*`eatm evaluate`"):
        mixed = compare([RELEASED / "sweep", RELEASED / "evaluations/aspects"])
    assert mixed.records() == compare(RELEASED / "sweep").records()
    for digest in ("0123abcd", "4567abcd"):
        shutil.copytree(next(RELEASED.glob("evaluations/aspects/a_*")), tmp_path / f"a_seed-0_{digest}")
    with pytest.raises(EatmError, match="names do not tell them apart"):
        compare(tmp_path)
