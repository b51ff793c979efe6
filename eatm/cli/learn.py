"""`eatm learn`"""

import logging
from dataclasses import dataclass
from pathlib import Path

from eatm.data import SAMPLE
from eatm.settings import Settings
from eatm.storage import require_writable_folder

logger = logging.getLogger(__name__)


@dataclass(kw_only=True)
class Config(Settings):
    input: str = str(SAMPLE)
    out: str = "runs/${name_of:${input}}"
    overwrite: bool = False


def run(config: Config) -> float:
    """Returns the loss that a sweeper minimises: the held-out perplexity, or else minus the log joint."""
    out = Path(config.out).expanduser()
    require_writable_folder(out)

    from eatm.learner import TemplateLearner
    from eatm.report.terminal import print_run

    learner = TemplateLearner(config).fit(config.input)
    learner.save(out)
    print_run(learner._run)
    logger.info("Wrote %s", out)
    return float(learner.metrics_.get("perplexity") or -float(learner.metrics_["log_joint"]))
