"""A sampled sheet against the whole one, marked by a made-up judge."""

import csv
from collections import Counter

import numpy as np
import pytest

from eatm import EatmError, EatmWarning, evaluate_template
from eatm.experiments.evaluation import pattern_task
from eatm.experiments.evaluation.judge_sheet import Verdict, write_sheet
from eatm.experiments.evaluation.pool import METHODS, Entry, Pool
from eatm.experiments.evaluation.strata import Stratum, weighted_purity, weighted_scores

# The methods, how many patterns they alone found, and the share of those that is meaningful.
STRATA = [
    (["BL-1"], 1600, 0.08),
    (["BL-1", "BL-1 with ENT"], 260, 0.4),
    (["BL-1", "BL-1 with ENT", "BL-2"], 150, 0.6),
    (["BL-1", "BL-1 with ENT", "BL-2", "ours"], 45, 0.95),
    (["BL-1", "BL-2"], 100, 0.2),
    (["BL-1", "ours"], 1, 1),
    (["ours"], 800, 0.75),
]


@pytest.fixture(scope="module")
def judged():
    """The entries, and each text's verdict."""
    random, entries, verdicts = np.random.default_rng(0), [], {}
    for methods, size, share in STRATA:
        for _ in range(size):
            aspect = int(random.integers(8))
            entries.append(Entry(f"word{len(entries)}", methods, [aspect] * ("ours" in methods)))
            group = aspect if random.random() < 0.6 else random.integers(12)
            verdicts[entries[-1].text] = (
                Verdict(True, f"g{group}") if random.random() < share else Verdict(False)
            )
    return entries, verdicts


def shuffled(entries, seed):
    return Pool(
        [entries[index] for index in np.random.default_rng(seed).permutation(len(entries))], {"documents": 3}
    )


def scored(pool, verdicts, folder, keeps=lambda number, entry: True):
    pool.save(folder)
    write_sheet(pool, folder / "sheet.csv")
    with (folder / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    for number, (row, entry) in enumerate(zip(rows, pool.entries, strict=True)):
        if keeps(number, entry):
            row[2:] = verdicts[entry.text]
    with (folder / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return evaluate_template("patterns", judgements=folder / "sheet.csv").metrics()


def estimated(metrics):
    return [key.removesuffix("_low") for key in metrics if key.endswith("_low")]


def test_a_sample_has_its_size_and_enough_of_every_method(judged):
    pool = shuffled(judged[0], 0)
    sample = pool.sampled(200)
    assert len({entry.text for entry in sample.entries}) == len(sample.entries) == 200
    assert min(Counter(name for entry in sample.entries for name in entry.methods).values()) >= 50
    assert [sample.count(name) for name in METHODS] == [2156, 455, 295, 846]
    for half in (sample.entries[:100], sample.entries[100:]):
        assert 15 < sum(entry.methods == ["ours"] for entry in half) < 35
    assert pool.sampled(len(pool.entries)) == pool
    with pytest.raises(EatmError, match="at least 13"):
        pool.sampled(12)


@pytest.mark.filterwarnings("ignore::eatm.EatmWarning")
@pytest.mark.parametrize("finished", [300, 150])
def test_estimates_are_unbiased_and_intervals_cover_the_whole_sheets_scores(
    judged, tmp_path, monkeypatch, finished
):
    entries, verdicts = judged
    whole, runs = scored(shuffled(entries, 0), verdicts, tmp_path), []
    assert not estimated(whole)
    for seed in range(120):
        pool = shuffled(entries, seed).sampled(300)
        marks = {row_id: verdicts[entry.text] for row_id, entry in list(pool.rows().items())[:finished]}
        monkeypatch.setattr(pattern_task, "read_sheet", lambda *_, found=(pool, marks): found)
        runs.append(pattern_task.judge_patterns(tmp_path, None).metrics())
    keys = estimated(runs[0])
    assert len(keys) == 3 * len(METHODS) + 1
    coverage = [
        np.mean([run[f"{key}_low"] <= whole[key] <= run[f"{key}_high"] for run in runs]) for key in keys
    ]
    assert min(coverage) >= 0.88 and 0.93 <= np.mean(coverage) <= 0.98
    for key in keys:
        bias = np.mean([run[key] for run in runs]) - whole[key]
        assert abs(bias) < (0.05 if "purity" in key else 0.015), key


def test_a_sample_of_nearly_all_scores_like_the_whole_sheet(judged, tmp_path):
    pool = shuffled(judged[0], 0)
    whole, sample = (scored(one, judged[1], tmp_path) for one in (pool, pool.sampled(len(pool.entries) - 1)))
    for key in estimated(sample):
        assert [sample[key + end] for end in ("", "_low", "_high")] == pytest.approx(
            [whole[key]] * 3, abs=0.003
        )
    assert sample["loss"] == 1 - sample["patterns.ours.f1"]
    assert sample["patterns.BL_1.patterns"] == whole["patterns.BL_1.patterns"]


def test_a_worked_example():
    strata = [
        Stratum(["ours"], 100, 10, 10),
        Stratum(["BL-1"], 1000, 10, 1),
        Stratum(["BL-1", "ours"], 20, 4, 2),
    ]
    scores = weighted_scores("ours", strata)
    assert [one.value for one in scores.values()] == pytest.approx([110 / 120, 110 / 210, 220 / 330])
    unanimous = weighted_scores("ours", strata[:2])["precision"]
    assert 0.7 < unanimous.low < 0.9 and unanimous.value == unanimous.high == 1
    assert str(weighted_purity([("a", 0, 1), ("a", 0, 1), ("b", 0, 1), ("b", 1, 1)])) == "0.750 (0.750-0.750)"


@pytest.mark.filterwarnings("ignore:Rows without a mark")
def test_strata_that_the_judge_skipped_are_named_and_widen_the_intervals(judged, tmp_path):
    pool = shuffled(judged[0], 0).sampled(200)
    full = scored(pool, judged[1], tmp_path)
    with pytest.warns(EatmWarning, match="No judged row stands for the 295 patterns"):
        part = scored(pool, judged[1], tmp_path, lambda _, entry: "BL-2" not in entry.methods)
    key = "patterns.BL_1_with_ENT.precision"
    assert part[f"{key}_high"] - part[f"{key}_low"] > 2 * (full[f"{key}_high"] - full[f"{key}_low"])
    assert "patterns.BL_2.precision" not in part


def test_a_key_whose_weights_were_altered_is_refused(judged, tmp_path):
    scored(shuffled(judged[0], 0).sampled(50), judged[1], tmp_path)
    (key,) = tmp_path.glob("key-*.json")
    key.write_text(key.read_text().replace('"size": 800', '"size": 80'))
    with pytest.raises(EatmError, match="damaged"):
        evaluate_template("patterns", judgements=tmp_path / "sheet.csv")


@pytest.mark.parametrize(
    ("task", "sample", "message"), [("aspects", 9, "no sheet"), ("patterns", 0, "at least 1")]
)
def test_a_mistaken_sample_is_explained(task, sample, message):
    with pytest.raises(EatmError, match=message):
        evaluate_template(task, ["A text."], sample=sample)
