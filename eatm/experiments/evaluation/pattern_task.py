"""`task=patterns`: a pool of patterns for a judge, and from the marks the paper's Tables 4 and 5."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from eatm.errors import EatmError, EatmWarning, listed
from eatm.experiments.evaluation.judge_sheet import (
    SHEET_FILE,
    Verdict,
    read_sheet,
    require_untouched,
    write_sheet,
)
from eatm.experiments.evaluation.pool import METHODS, OURS, Pool, key_name
from eatm.experiments.evaluation.scores import Evaluation, Scores, corpus_listing
from eatm.experiments.evaluation.strata import Stratum, weighted_purity, weighted_scores
from eatm.io.destinations import staging
from eatm.io.reading import Source
from eatm.model.quality import purity
from eatm.settings import Settings

_COLUMNS = {key: key for key in ("method", "patterns", "judged", "meaningful", "precision", "recall")} | {
    "f1": "F1"
}
_LONG_SHEET = 1000


def pool_patterns(source: Source, settings: Settings, folder: Path, sample: int | None = None) -> Evaluation:
    """Write the judge's sheet and its key. Earlier keys stay, as their sheets may be with a judge."""
    if not settings.patterns.enabled:
        raise EatmError("task=patterns has nothing to judge with patterns.enabled=false. Leave that key out.")
    require_untouched(folder)

    # PyTorch takes seconds to import, and scoring a sheet does without it.
    from eatm.experiments.evaluation.our_run import OurRun
    from eatm.experiments.evaluation.pattern_baselines import baseline_patterns

    run = OurRun.learn(source, settings)
    pool = Pool.of(run.template, baseline_patterns(run.documents), run.statistics, settings.seed)
    if not pool.entries:
        raise EatmError("No method found a pattern, so there is nothing to judge. Give more documents.")
    pool = replace(pool.sampled(sample) if sample else pool, origin=run.origin)
    with staging("evaluate", folder) as stage:
        write_sheet(pool, stage / SHEET_FILE)
        require_untouched(folder)  # learning takes a while
        pool.save(stage)
    counts = [{"method": name, "patterns": pool.count(name)} for name in METHODS]
    for row, name in zip(counts, METHODS, strict=True) if pool.strata else ():
        row["sampled"] = sum(name in one.methods for one in pool.entries)
    rows = f"{len(pool.entries):,} of the {pool.count():,}" if pool.strata else f"its {pool.count():,}"
    legend = (
        f"Give the judge {SHEET_FILE}, with {rows} distinct patterns, but not "
        f"{key_name(pool.code)}. The judge writes yes or no under `meaningful`, and the same word under "
        "`group` for meaningful patterns on one subject. Then run this again with judgements=FILE."
    )
    if len(pool.entries) > _LONG_SHEET and not sample:
        legend += " For a sheet that a person can finish, add sample=300."
    listing = Scores("Pool", {key: key for key in counts[0]}, counts, name="patterns")
    return Evaluation([corpus_listing(pool.statistics), listing], legend, None, run.origin)


def judge_patterns(sheet: Path, folder: Path | None) -> Evaluation:
    """Score a marked sheet, without learning again. The loss is 1 less our F1."""
    pool, verdicts = read_sheet(sheet, folder)
    strata = _judged_strata(pool, verdicts)
    scores = [_scores(method, pool, verdicts, strata) for method in METHODS]
    tables = [
        corpus_listing(pool.statistics),
        Scores("Patterns (Table 4)", _COLUMNS, scores, name="patterns"),
    ]
    counting = "weighted back to all of them, with 95% intervals" if strata else "only those count"
    legend = (
        f"{len(verdicts):,} of {pool.count():,} pooled patterns are judged, and {counting}. "
        "Recall is of the meaningful patterns that any method found."
    )
    if grouping := _grouping(pool, verdicts, strata):
        columns = {"groups": "judge's groups", "patterns": "our grouped patterns", "purity": "purity"}
        tables.append(Scores("Aspects (Table 5)", columns, [grouping], name="groups"))
    else:
        legend += " Purity needs a `group` for our meaningful patterns."
    f1 = tables[1].metrics().get(f"patterns.{OURS}.f1")
    return Evaluation(tables, legend, None if f1 is None else 1 - f1, pool.origin)


def _judged_strata(pool: Pool, verdicts: Mapping[str, Verdict]) -> list[Stratum]:
    """None of them, unless the sheet is a sample."""
    rows, strata = pool.rows(), []
    for one in pool.strata:
        marks = [own.meaningful for row_id, own in verdicts.items() if rows[row_id].methods == one.methods]
        strata.append(one._replace(judged=len(marks), meaningful=sum(marks)))
    if unjudged := [one for one in strata if not one.judged]:
        warnings.warn(
            f"No judged row stands for the {sum(one.size for one in unjudged):,} patterns found by exactly "
            f"{listed([' + '.join(one.methods) for one in unjudged], 3)}. They are taken to be like the "
            "rest, which widens the intervals. Judge more rows.",
            EatmWarning,
            stacklevel=3,
        )
    return strata


def _scores(
    method: str, pool: Pool, verdicts: Mapping[str, Verdict], strata: list[Stratum]
) -> dict[str, Any]:
    own = {row_id for row_id, entry in pool.rows().items() if method in entry.methods}
    true = {row_id for row_id, verdict in verdicts.items() if verdict.meaningful}
    judged, hits = len(own & verdicts.keys()), len(own & true)
    counts = {"method": method, "patterns": pool.count(method), "judged": judged, "meaningful": hits}
    if strata:
        return counts | weighted_scores(method, strata)
    return counts | {
        "precision": _share(hits, judged),
        "recall": _share(hits, len(true)),
        "f1": _share(2 * hits, judged + len(true)),
    }


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _grouping(pool: Pool, verdicts: Mapping[str, Verdict], strata: list[Stratum]) -> dict[str, Any] | None:
    """A wording that several of our aspects have counts once in each."""
    rows = pool.rows()
    groups = {row_id: verdict.group for row_id, verdict in verdicts.items() if verdict.meaningful}
    weights = {tuple(one.methods): one.size / one.judged for one in strata if one.judged}
    grouped = [
        (group, aspect, weights.get(tuple(rows[row_id].methods), 1))
        for row_id, group in groups.items()
        if group
        for aspect in rows[row_id].aspects
    ]
    if not grouped:
        return None
    if ungrouped := [row_id for row_id, group in groups.items() if not group]:
        message = f"Meaningful patterns without a group are left out of Table 5: {listed(ungrouped, 3)}."
        warnings.warn(message, EatmWarning, stacklevel=3)
    gold, found, _ = zip(*grouped, strict=True)
    return {
        "groups": len(set(groups.values()) - {""}),
        "patterns": len(grouped),
        "purity": weighted_purity(grouped) if strata else purity(gold, found),
    }
