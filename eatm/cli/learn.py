"""`eatm learn`"""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from omegaconf import DictConfig

from eatm.cli.configs import as_dict, built
from eatm.data import SAMPLE
from eatm.experiments.outcome import Outcome
from eatm.settings import Settings

logger = logging.getLogger(__name__)


@dataclass(kw_only=True)
class Config(Settings):
    input: str = str(SAMPLE)
    out: str = "runs/${name_of:${input}}"
    overwrite: bool = False
    objective: str | None = None  # the metric that a job returns to a sweeper


def run(config: Config) -> None:
    from eatm.experiments.jobs import Job

    out = Path(config.out).expanduser()
    Job(config.input, out, config, config.overwrite).learn().show()
    logger.info("Wrote %s", out)


def run_in_sweep(composed: DictConfig, folder: Path, compiler_lock: Path | None) -> Outcome:
    """Skip the job if it has finished before. Its metrics gain the `objective` that a sweeper reads."""
    from eatm.experiments.jobs import Job, forget_peak_memory, hushed, record_failure

    forget_peak_memory()
    with hushed() as warnings:
        try:
            config = built(composed)
            job = Job(config.input, folder, config, config.overwrite)
            outcome = job.skipped() or Outcome(folder, "finished", job.learn(compiler_lock).metrics_)
        except Exception as error:
            return record_failure(folder, as_dict(composed), error)
    objective = _objective(config.objective, outcome.metrics)
    if objective is None:
        known = ", ".join(key for key, value in outcome.metrics.items() if isinstance(value, int | float))
        return replace(
            outcome,
            status="failed",
            error=f"objective={config.objective} was not measured. Choose one of: {known}.",
        )
    return replace(outcome, metrics={**outcome.metrics, "objective": objective}, warnings=tuple(warnings))


def _objective(name: str | None, metrics: Mapping[str, Any]) -> float | None:
    """Unless one is named, a loss: the held-out perplexity, or else minus the log joint."""
    value = metrics.get(name) if name else metrics.get("perplexity") or -metrics["log_joint"]
    return float(value) if isinstance(value, int | float) else None
