"""The template paper's evaluation, as one function."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from eatm.errors import EatmError
from eatm.experiments.evaluation.scores import Evaluation
from eatm.io.destinations import claiming
from eatm.io.reading import Source
from eatm.settings import Settings, require_choice, require_integer

TASKS = ("aspects", "patterns")


def require_sample(task: str, sample: int | None) -> None:
    if sample is not None:
        require_integer("sample", sample, 1)
        if task != "patterns":
            raise EatmError(f"task={task} has no sheet to sample. Leave sample out, or give task=patterns.")


def evaluate_template(
    task: str,
    documents: Source | None = None,
    folder: str | os.PathLike[str] | None = None,
    settings: Settings | None = None,
    *,
    judgements: str | os.PathLike[str] | None = None,
    sample: int | None = None,
    **overrides: Any,
) -> Evaluation:
    """Do what `eatm evaluate` does for `task` "aspects" or "patterns", with `folder` as its `out`.

    >>> print(evaluate_template("aspects", "physicists.jsonl", chains=2).markdown())
    >>> evaluate_template("patterns", "physicists.jsonl", "pool", Settings.paper())
    >>> evaluate_template("patterns", judgements="pool/sheet.csv").metrics()["patterns.ours.f1"]

    Keywords override the fields of `settings`. With `judgements`, nothing is learned again.
    `sample` limits a new sheet to so many rows.
    """
    require_choice("task", task, TASKS)
    require_sample(task, sample)
    settings = replace(settings or Settings(), **overrides)
    out = None if folder is None else Path(folder).expanduser()
    with claiming("evaluate", out, documents):
        if judgements is not None:
            from eatm.experiments.evaluation.pattern_task import judge_patterns

            if task != "patterns":
                raise EatmError(f"task={task} takes no judgements. Give task=patterns.")
            evaluation = judge_patterns(Path(judgements).expanduser(), out)
        elif documents is None:
            raise EatmError(f"task={task} needs documents. Give a path, a DataFrame, or a list of texts.")
        elif task == "aspects":
            from eatm.experiments.evaluation.aspect_task import evaluate_aspects

            evaluation = evaluate_aspects(documents, settings)
        elif out is None:
            raise EatmError("task=patterns writes a sheet for a judge. Give a folder for it.")
        else:
            from eatm.experiments.evaluation.pattern_task import pool_patterns

            evaluation = pool_patterns(documents, settings, out, sample)
        if out:
            evaluation.save(out)
    return evaluation
