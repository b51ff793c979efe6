"""`eatm grid`"""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from hydra import compose
from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.types import Override, OverrideType
from omegaconf import DictConfig, OmegaConf

from eatm.cli.account import Tally
from eatm.cli.arguments import parsed
from eatm.cli.configs import as_dict, swept_values
from eatm.cli.learn import Config
from eatm.errors import EatmError

if TYPE_CHECKING:
    from eatm.experiments.grids import Request

__all__ = ["Config", "run"]


def run(overrides: Sequence[str]) -> None:
    """Unlike other commands' `run`, this is given the whole sweep."""
    from eatm.experiments.grids import run_requests

    requests = list(_requests(overrides))
    tally = Tally(requests[0].sweep, len(requests))
    try:
        for outcome in run_requests(requests):
            tally.add(outcome)
    finally:
        if tally.outcomes:
            tally.summarize()
    tally.require_success()


def _requests(overrides: Sequence[str]) -> Iterator["Request"]:
    """Composing takes a tenth of a second, so jobs that differ only in plain values share one config."""
    from eatm.experiments.grids import Request

    hydra, loader = HydraConfig.get(), GlobalHydra.instance().config_loader()
    if "n_trials" in hydra.sweeper:
        raise EatmError("A grid must know all its jobs at the start. Search with `eatm learn -m` instead.")
    in_config = [f"{key}={value}" for key, value in (hydra.sweeper.get("params") or {}).items()]
    asked = [one for one in parsed([*in_config, *overrides]) if not one.is_hydra_override()]
    swept = {key for key, one in {one.key_or_group: one for one in asked}.items() if one.is_sweep_override()}

    @cache
    def parse(line: str) -> Override:
        return parsed([line])[0]

    @cache
    def is_plain(line: str) -> bool:
        one = parse(line)
        is_scalar = one.type == OverrideType.CHANGE and not isinstance(one.value(), dict | list)
        return is_scalar and one.key_or_group in swept and not loader.get_group_options(one.key_or_group)

    @cache
    def composed(lines: tuple[str, ...]) -> DictConfig:
        return compose(hydra.job.config_name, list(lines))

    (jobs,) = BasicSweeper.split_arguments(asked, max_batch_size=None)
    if not jobs:
        raise EatmError("This sweep has no jobs. Check its ranges.")
    for lines in jobs:
        config = composed(tuple(line for line in lines if not is_plain(line)))
        for one in map(parse, filter(is_plain, lines)):
            OmegaConf.update(config, one.key_or_group, one.value())
        yield Request(Path(config.out).expanduser(), as_dict(config), swept_values(map(parse, lines), swept))
