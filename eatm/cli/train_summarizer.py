"""`eatm train-summarizer`"""

import logging
from dataclasses import dataclass
from pathlib import Path

from omegaconf import MISSING

from eatm.estimators.summarizer import Summarizer
from eatm.io.destinations import claiming
from eatm.settings import SummarySettings

logger = logging.getLogger(__name__)


@dataclass(kw_only=True)
class Config(SummarySettings):
    input: str = MISSING
    out: str = "runs/${name_of:${input}}-summarizer"


def run(config: Config) -> None:
    out = Path(config.out).expanduser()
    with claiming("train-summarizer", out, config.input):
        summarizer = Summarizer(config).fit(config.input)
        summarizer.save(out)
    sizes = summarizer.metrics_
    print(
        f"Learned {sizes['indicators']:,} weights from {sizes['documents']:,} documents, "
        f"with {sizes['gold_sentences']:,} of their {sizes['sentences']:,} sentences in a summary."
    )
    logger.info("Wrote %s", out)
