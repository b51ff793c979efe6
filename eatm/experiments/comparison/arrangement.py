"""Which settings make a comparison's rows and columns, and what it measures against."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from eatm.errors import EatmError
from eatm.experiments.comparison.results import CORPUS, Result, all_keys, combinations, factors, shown
from eatm.settings import ComparisonSettings

_USUAL_METRICS = (
    *("perplexity", "log_joint", "npmi", "nmi", "purity", "fitting_seconds"),
    *("precision", "recall", "f1", "group_purity", "matched_f", "rouge1", "rouge2"),
)


@dataclass(frozen=True)
class Layout:
    """`factors` tell all experiments apart. Those in neither `rows` nor `columns` are pooled in a cell."""

    rows: list[str]
    columns: list[str]
    factors: list[str]
    metrics: list[str]
    baseline: tuple[str, Any] | None

    @property
    def keys(self) -> list[str]:
        return [*self.rows, *self.columns]

    @property
    def pools_corpora(self) -> bool:
        return any(key in self.factors and key not in self.keys for key in CORPUS)

    @classmethod
    def of(cls, results: Sequence[Result], settings: ComparisonSettings) -> "Layout":
        rows, columns = _keys(results, "rows", settings.rows), _keys(results, "columns", settings.columns)
        if both := set(rows) & set(columns):
            raise EatmError(f"{both.pop()} is among both rows and columns. Leave it in one of them.")
        baseline = _baseline(results, settings.baseline) if settings.baseline else None
        apart = factors(results, [*rows, *columns, *([baseline[0]] if baseline else [])])
        if settings.columns is None:
            wanted = [baseline[0]] if baseline else _usual_columns(results, apart)
            columns = [key for key in wanted if key in apart and key not in rows][:1]
        if settings.rows is None:
            rows = sorted(
                (key for key in apart if key not in columns),
                key=lambda key: (key != "input", key == "method"),
            )
        if baseline and baseline[0] not in (*rows, *columns):
            raise EatmError(
                f"The baseline's key {baseline[0]} is not in the table. Add it to rows or columns."
            )
        if not baseline:
            contrasts = [
                key for key in (*columns, *rows[::-1]) if key not in (*CORPUS, "task") and key in apart
            ]
            levels = {key: combinations(results, [key]) for key in contrasts}
            baseline = next(((key, found[0][0]) for key, found in levels.items() if len(found) > 1), None)
        return cls(rows, columns, apart, _metrics(results, settings.metrics), baseline)


def _usual_columns(results: Sequence[Result], apart: Sequence[str]) -> list[str]:
    if all(one.values.get("task") == "summaries" for one in results):
        return []  # its methods are too many to stand side by side
    return ["method"] if "method" in apart else ["inference", "model"]


def _keys(results: Sequence[Result], option: str, given: Sequence[str] | None) -> list[str]:
    """A key may go by its last part, such as `aspects`."""
    known, keys = all_keys(results), []
    for name in [given] if isinstance(given, str) else given or ():
        wanted = name.removesuffix(".name")
        found = [wanted] if wanted in known else [key for key in known if key.endswith(f".{wanted}")]
        if len(found) != 1:
            swept = ", ".join([*factors(results, []), "seed"])
            raise EatmError(f"{option}={name} names no setting. This sweep has: {swept}.")
        keys += found
    return list(dict.fromkeys(keys))


def _baseline(results: Sequence[Result], given: str) -> tuple[str, Any]:
    name, _, text = given.rpartition("=")
    keys = _keys(results, "baseline", [name]) if name else factors(results, [])
    levels = [(key, value) for key in keys for (value,) in combinations(results, [key])]
    found = [(key, value) for key, value in levels if text in (shown(value), str(value))]
    if len(found) != 1:
        choices = ", ".join(f"{key}={shown(value)}" for key, value in found or levels) or "(only seeds vary)"
        raise EatmError(
            f"baseline={given} is {'ambiguous' if found else 'not in the sweep'}. Choose one of: {choices}."
        )
    return found[0]


def _metrics(results: Sequence[Result], given: Sequence[str] | None) -> list[str]:
    known = list(dict.fromkeys(name for result in results for name in result.metrics))
    if not given:
        is_held_out = all("perplexity" in result.metrics for result in results if not result.is_evaluation)
        usual = [
            name for name in _USUAL_METRICS if name in known and not (name == "log_joint" and is_held_out)
        ]
        is_pooled = any(one.is_evaluation and "patterns" in one.metrics for one in results)
        return usual + ["patterns"] * (is_pooled and "f1" not in known)
    names = list(dict.fromkeys([given] if isinstance(given, str) else given))
    for name in names:
        if name not in known:
            remedy = "Learn with holdout=0.1, or choose" if name == "perplexity" else "Choose"
            raise EatmError(f"No job measured {name}. {remedy} among: {', '.join(known)}.")
    return names
