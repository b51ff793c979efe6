"""`eatm evaluate`"""

import logging
from dataclasses import dataclass, field, replace
from pathlib import Path

from omegaconf import MISSING

from eatm.data import SAMPLE
from eatm.errors import EatmError
from eatm.experiments.evaluation.scores import Evaluation
from eatm.experiments.evaluation.template_tasks import TASKS, evaluate_template, require_sample
from eatm.io.destinations import claiming
from eatm.settings import Protocol, Settings, SummarySettings, require_choice

logger = logging.getLogger(__name__)


@dataclass(kw_only=True)
class Config(Protocol, Settings):
    task: str = MISSING
    input: str = str(SAMPLE)
    out: str = "runs/${name_of:${input}}-${task}"
    judgements: str | None = None
    sample: int | None = None
    summarizer: SummarySettings = field(default_factory=SummarySettings)

    def __post_init__(self) -> None:
        require_choice("task", self.task, (*TASKS, "summaries"))
        require_sample(self.task, self.sample)
        Protocol.__post_init__(self)
        Settings.__post_init__(self)


def run(config: Config) -> float | None:
    """Returns the loss that a sweeper minimises."""
    out = Path(config.out).expanduser()
    if config.task == "summaries":
        evaluation = _summaries(config, out)
    else:
        evaluation = evaluate_template(
            config.task, config.input, out, config, judgements=config.judgements, sample=config.sample
        )
    print(evaluation.markdown())
    logger.info("Wrote %s", out)
    return evaluation.loss


def _summaries(config: Config, out: Path) -> Evaluation:
    from eatm.experiments.evaluation.summary_task import evaluate_summaries

    if config.input == str(SAMPLE):
        raise EatmError("task=summaries needs documents with an `extract` or a `summary`. Add input=FILE.")
    how = {key: getattr(config, key) or getattr(config.summarizer, key) for key in ("format", "sheet")}
    with claiming("evaluate", out, config.input):
        evaluation = evaluate_summaries(config.input, replace(config.summarizer, **how), config)
        evaluation.save(out)
    return evaluation
