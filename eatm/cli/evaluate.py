"""`eatm evaluate`"""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from omegaconf import MISSING

from eatm.evaluation.results import Evaluation
from eatm.evaluation.settings import Protocol
from eatm.settings import ColumnSettings, require_choice
from eatm.storage import require_writable_folder
from eatm.summaries import SummarySettings
from eatm.text.reading import read_documents

logger = logging.getLogger(__name__)


@dataclass(kw_only=True)
class Config(Protocol):
    task: str = MISSING
    input: str = MISSING
    out: str = "runs/${name_of:${input}}-${task}"
    columns: ColumnSettings = field(default_factory=ColumnSettings)
    device: str = "auto"
    threads: int | None = None
    summarizer: SummarySettings = field(default_factory=SummarySettings)
    preset: Any = None  # unused: see conf/template_preset_aside.yaml


def _summaries(config: Config) -> Evaluation:
    from eatm.evaluation.summaries import evaluate_summaries

    return evaluate_summaries(read_documents(config.input, config.columns), config.summarizer, config)


_TASKS: dict[str, Callable[[Config], Evaluation]] = {"summaries": _summaries}


def run(config: Config) -> float:
    """Returns the loss that a sweeper minimises."""
    require_choice("task", config.task, _TASKS)
    out = Path(config.out).expanduser()
    require_writable_folder(out)
    evaluation = _TASKS[config.task](config)
    evaluation.save(out)
    print(evaluation.markdown())
    logger.info("Wrote %s", out)
    return evaluation.loss
