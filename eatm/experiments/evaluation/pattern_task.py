"""`task=patterns`: a pool of patterns for a judge, and from the marks the paper's Tables 4 and 5."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from eatm.errors import EatmError, EatmWarning
from eatm.experiments.evaluation.judge_sheet import (
    SHEET_FILE,
    Verdict,
    read_sheet,
    require_untouched,
    write_sheet,
)
from eatm.experiments.evaluation.pool import METHODS, Pool, key_name
from eatm.experiments.evaluation.scores import Evaluation, Scores, corpus_listing
from eatm.io.formats.columns import listed
from eatm.io.reading import Source
from eatm.io.storage import replacing
from eatm.model.quality import purity
from eatm.settings import Settings

_COLUMNS = {key: key for key in ("method", "patterns", "judged", "meaningful", "precision", "recall")} | {
    "f1": "F1"
}


def pool_patterns(source: Source, settings: Settings, folder: Path) -> Evaluation:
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
    with replacing(folder / SHEET_FILE) as scratch:
        write_sheet(pool, scratch)
        require_untouched(folder)  # learning takes a while
        pool.save(folder)
    counts = [
        {"method": name, "patterns": sum(name in one.methods for one in pool.entries)} for name in METHODS
    ]
    legend = (
        f"Give the judge {SHEET_FILE}, with its {len(pool.entries):,} distinct patterns, but not "
        f"{key_name(pool.code)}. The judge writes yes or no under `meaningful`, and the same word under "
        "`group` for meaningful patterns on one subject. Then run this again with judgements=FILE."
    )
    return Evaluation(
        [corpus_listing(pool.statistics), Scores("Pool", _COLUMNS, counts, name="patterns")], legend, None
    )


def judge_patterns(sheet: Path, folder: Path | None) -> Evaluation:
    """Score a marked sheet, without learning again. The loss is 1 less our F1."""
    pool, verdicts = read_sheet(sheet, folder)
    scores = [_scores(method, pool, verdicts) for method in METHODS]
    tables = [
        corpus_listing(pool.statistics),
        Scores("Patterns (Table 4)", _COLUMNS, scores, name="patterns"),
    ]
    legend = (
        f"{len(verdicts):,} of {len(pool.entries):,} pooled patterns are judged, and only those count. "
        "Recall is of the meaningful patterns that any method found."
    )
    if grouping := _grouping(pool, verdicts):
        columns = {"groups": "judge's groups", "patterns": "our grouped patterns", "purity": "purity"}
        tables.append(Scores("Aspects (Table 5)", columns, [grouping], name="groups"))
    else:
        legend += " Purity needs a `group` for our meaningful patterns."
    f1 = scores[-1]["f1"]
    return Evaluation(tables, legend, None if f1 is None else 1 - f1)


def _scores(method: str, pool: Pool, verdicts: Mapping[str, Verdict]) -> dict[str, Any]:
    own = {row_id for row_id, entry in pool.rows().items() if method in entry.methods}
    true = {row_id for row_id, verdict in verdicts.items() if verdict.meaningful}
    judged, hits = len(own & verdicts.keys()), len(own & true)
    return {
        "method": method,
        "patterns": len(own),
        "judged": judged,
        "meaningful": hits,
        "precision": _share(hits, judged),
        "recall": _share(hits, len(true)),
        "f1": _share(2 * hits, judged + len(true)),
    }


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _grouping(pool: Pool, verdicts: Mapping[str, Verdict]) -> dict[str, float] | None:
    """A wording that several of our aspects have counts once in each."""
    rows = pool.rows()
    groups = {row_id: verdict.group for row_id, verdict in verdicts.items() if verdict.meaningful}
    pairs = [(group, aspect) for row_id, group in groups.items() if group for aspect in rows[row_id].aspects]
    if not pairs:
        return None
    if ungrouped := [row_id for row_id, group in groups.items() if not group]:
        message = f"Meaningful patterns without a group are left out of Table 5: {listed(ungrouped, 3)}."
        warnings.warn(message, EatmWarning, stacklevel=3)
    gold, found = zip(*pairs, strict=True)
    return {"groups": len(set(groups.values()) - {""}), "patterns": len(pairs), "purity": purity(gold, found)}
