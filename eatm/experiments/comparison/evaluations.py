"""The folders of `eatm evaluate` as results, one for each method."""

import json
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from eatm.errors import EatmError, EatmWarning, listed
from eatm.experiments.comparison.results import OURS, Result, grouped, numbers, values_of
from eatm.experiments.evaluation.origin import ORIGIN_FILE, Origin
from eatm.experiments.evaluation.scores import TABLES_FILE, method_key
from eatm.experiments.keys import decisive, flattened
from eatm.experiments.records import Record
from eatm.io.storage import damaged
from eatm.report.display import counted
from eatm.run import METRICS_FILE, read_metrics
from eatm.settings import Protocol, Settings, SummarySettings

_OUR_SUMMARIZER = re.compile(r"\w+ \((default|given)\)")
_DIGEST = re.compile(r"_[0-9a-f]{8}$")
_UNKNOWN = Record({}, None, {})
_RUN_AGAIN = "The same `eatm evaluate` command now records them."


def read_evaluation(folder: Path) -> list[Result]:
    """Without a record, as from an older eatm, the settings are those that the folder's name tells."""
    if not (folder / ORIGIN_FILE).exists():
        cells = _first_cells(folder / TABLES_FILE)
        title = cells[cells.index("category") + 2] if "category" in cells[:-2] else None
        return list(_methods(folder, _UNKNOWN, _labelled_values(folder, title), cells, {}))
    origin = Origin.read(folder)
    record = Record(
        origin.config, origin.fingerprint, origin.versions, results={METRICS_FILE: origin.metrics or ""}
    )
    record.require_unchanged(folder, METRICS_FILE)
    return list(_methods(folder, record, values_of(record), origin.methods, origin.sizes))


def _methods(
    folder: Path, record: Record, values: Mapping[str, Any], methods: Sequence[str], sizes: Mapping[str, int]
) -> Iterator[Result]:
    metrics, names = numbers(read_metrics(folder)), {method_key(name): name for name in methods}
    figures: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for key, value in metrics.items():
        if (parts := re.fullmatch(r"(.+)\.(\w+)\.(\w+)", key, re.DOTALL)) and parts[2] in names:
            figures[parts[1], names[parts[2]]][parts[3]] = value
    if not figures:
        raise EatmError(f"{folder / METRICS_FILE} has no method's scores. Run `eatm evaluate` again.")
    if "groups.purity" in metrics:
        figures["patterns", OURS]["group_purity"] = metrics["groups.purity"]
    for (table, method), own in figures.items():
        place = {"method": OURS if _OUR_SUMMARIZER.fullmatch(method) else method}
        if "matched_f" in own:
            place |= {"task": "summaries", "genre": table}
        yield Result(folder, record, {**values, **place}, {**own, **sizes}, is_evaluation=True)


def _first_cells(path: Path) -> list[str]:
    """Of the lines of Markdown tables. Among them are the methods' names, and the corpus's."""
    try:
        cells = re.findall(r"^\| (.*?) +\|", path.read_text(encoding="utf-8"), re.MULTILINE)
    except (OSError, ValueError) as error:
        raise damaged(path, error) from None
    return [re.sub(r"\\(.)", r"\1", cell) for cell in cells]


def _labelled_values(folder: Path, title: str | None) -> dict[str, Any]:
    """From a name such as `poets_aspects-5_seed-0_3fa2c1d8`. What is not understood keeps jobs apart."""
    label = _DIGEST.sub("", folder.name) if _DIGEST.search(folder.name) else ""
    if title:
        spelled = re.sub(r"[^\w.]+", "-", title[:40]).strip("-")
        label = re.sub(rf"(^|_){re.escape(spelled)}(?=_|$)", "", label, count=1)
    known = {"summarizer": asdict(SummarySettings()), **asdict(Protocol()), **asdict(Settings())}
    keys = [key.removesuffix(".name") for key in flattened(known)]
    by_ending = {key.rpartition(".")[2]: key for key in [*keys, "model", "preset", "task"]}
    part = re.compile(rf"(?:^|_)({'|'.join(by_ending)})-([^_]+)")
    values = {by_ending[name]: _value(text) for name, text in part.findall(label) if name != "task"}
    rest = re.sub("^job$", "", part.sub("", label).strip("_"))
    if not title:
        return {"input": rest or ("documents" if label else folder.name), **values}
    return {"input": title, **values, **({"label": rest} if rest else {})}


def _value(text: str) -> Any:
    with suppress(ValueError):
        return json.loads({"None": "null", "True": "true", "False": "false"}.get(text, text))
    return text


def placeable(results: Sequence[Result]) -> list[Result]:
    """Evaluations without a record compare only among themselves, and only if their names tell them apart."""
    unrecorded = [one for one in results if not one.is_recorded]
    if unrecorded and len(unrecorded) < len(results):
        warnings.warn(
            f"Left out {_named(unrecorded)}. Without a record of their settings, they cannot stand "
            f"beside jobs that have one. {_RUN_AGAIN}",
            EatmWarning,
            stacklevel=4,
        )
        return [one for one in results if one.is_recorded]
    alike = grouped(unrecorded, lambda one: (frozenset(one.values.items()), frozenset(one.metrics)))
    if twins := next((group for group in alike.values() if len(group) > 1), None):
        raise EatmError(
            f"Nothing tells the settings of {_named(twins)}. They have no record, and their names do not "
            f"tell them apart.\n{_RUN_AGAIN}"
        )
    return list(results)


def _named(results: Sequence[Result]) -> str:
    folders = list(dict.fromkeys(one.folder for one in results))
    return f"{counted(len(folders), 'evaluation')}: {listed([one.name for one in folders])}"


def joined(results: Sequence[Result]) -> list[Result]:
    """A job of `learn` is the method "ours". What several tasks measured of one run becomes one result.

    An evaluation's figure replaces that of `learn`, since it is taken on the baselines' sentences.
    """
    if not any(one.is_evaluation for one in results):
        return list(results)
    shared = {"method": OURS} | (
        {"task": "templates"} if any("task" in one.values for one in results) else {}
    )
    named = [replace(one, values={**shared, **one.values}) for one in results]
    runs = grouped(named, lambda one: (one.record.fingerprint, frozenset(decisive(one.values).items())))
    kept = []
    for group in runs.values():
        scored = [one for one in group if one.is_evaluation]
        figures = {key: value for one in scored for key, value in one.metrics.items()}
        jobs = [one for one in group if not one.is_evaluation] or scored[:1]
        kept += [replace(one, metrics={**one.metrics, **figures}) for one in jobs]
    return kept
