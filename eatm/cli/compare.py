"""`eatm compare`"""

import logging
from dataclasses import dataclass
from pathlib import Path

from eatm.io.destinations import claiming
from eatm.settings import ComparisonSettings

logger = logging.getLogger(__name__)


@dataclass(kw_only=True)
class Config(ComparisonSettings):
    input: str = "runs/sweep"
    out: str = "${input}/comparison"
    plots: bool = True


def run(config: Config) -> None:
    from eatm.experiments.comparison.comparing import compare

    comparison, out = compare(config.input, config), Path(config.out).expanduser()
    with claiming("compare", out):
        print(comparison, flush=True)
        comparison.save(out, plots=config.plots)
    logger.info("Wrote %s", out)
