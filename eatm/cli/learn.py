"""`eatm learn`"""

import logging
from dataclasses import dataclass
from pathlib import Path

from eatm.cli.account import figures
from eatm.data import SAMPLE
from eatm.experiments.jobs import Job
from eatm.experiments.records import Held
from eatm.io.destinations import claiming
from eatm.run import LearnedRun
from eatm.settings import Settings

logger = logging.getLogger(__name__)


@dataclass(kw_only=True)
class Config(Settings):
    input: str = str(SAMPLE)
    out: str = "runs/${name_of:${input}}"
    outputs: str = "all"  # or model
    overwrite: bool = False
    objective: str | None = None  # the metric that a job returns to a sweeper


def run(config: Config) -> None:
    from eatm.report.terminal import print_run

    job = Job(config.input, Path(config.out).expanduser(), config, config.overwrite, config.outputs)
    if job.outputs == "model" and job.held in (Held.PART, Held.ALL):
        logger.info("%s already holds this job, learned with outputs=all", job.folder)
        return
    with claiming("learn", job.folder, job.input):
        result = job.run()
    if isinstance(result, LearnedRun):
        print_run(result)
    else:
        print(figures(result.metrics))
    logger.info("Wrote %s", job.folder)
