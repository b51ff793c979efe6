"""`eatm fetch`"""

from dataclasses import dataclass

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import MISSING

from eatm.errors import EatmError
from eatm.io.wiki.fetching import fetch_category
from eatm.settings import FetchSettings


@dataclass(kw_only=True)
class Config(FetchSettings):
    category: str = MISSING
    out: str = ""  # named after the category


def run(config: Config) -> None:
    out = config.out
    if HydraConfig.get().mode == RunMode.MULTIRUN:
        if not out:
            raise EatmError("A multirun of fetch writes a file for each job. Give a folder as out.")
        # The job's name has no suffix, and the folder should serve as input.
        out = out if out.endswith((".jsonl", ".gz")) else f"{out}.jsonl"
    print(fetch_category(config.category, out, config))
