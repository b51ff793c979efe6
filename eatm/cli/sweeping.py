"""A multirun: from Hydra's overrides to the sweep runner, with an account of its jobs.

Hydra's own sweeper composes every job's config, at a tenth of a second each, and hands all of them to
the launcher, finished or not. So `Sweep` stands in for it, and for the launcher of a searching one.
"""

import logging
import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, OverrideType
from hydra.core.plugins import Plugins
from hydra.core.utils import JobReturn, JobStatus
from hydra.types import HydraContext
from omegaconf import DictConfig, OmegaConf, open_dict

from eatm.cli.account import Account
from eatm.cli.configs import as_dict, default_values, warn_of_unknown_keys
from eatm.cli.launched import Launched
from eatm.errors import EatmError
from eatm.experiments.jobs import Outcome
from eatm.experiments.sweeps import Choice, Request, expand, in_batches, in_order, placed, run_sweep
from eatm.io.destinations import staging

logger = logging.getLogger(__name__)


@contextmanager
def _replaced(owner: object, name: str, value: object) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


@contextmanager
def sweeping(command: str) -> Iterator[None]:
    """Around Hydra's whole run. Its plugins must lie in a package of its own, so ours is put in place."""

    def sweeper(*, hydra_context: HydraContext, config: DictConfig, **_task: object) -> Sweep:
        return Sweep(command, hydra_context, config)

    with _replaced(Plugins.instance(), "instantiate_sweeper", sweeper):
        yield


class Sweep:
    def __init__(self, command: str, context: HydraContext, config: DictConfig) -> None:
        self._command, self._context, self._config = command, context, config
        self._learns = command in ("learn", "grid")
        self._launcher = None if command == "grid" else Launched(command, context, config)
        self._parse = cache(OverridesParser.create(context.config_loader).parse_override)
        self._composed = cache(self._compose)
        self._is_group = cache(lambda key: bool(context.config_loader.get_group_options(key)))
        self._swept: set[str] = set()
        # Other commands print results of their own, which must stay fit for a pipe.
        self._account = Account(Path(config.hydra.sweep.dir), None if self._learns else sys.stderr)

    def sweep(self, arguments: Sequence[str]) -> None:
        sweeper = self._config.hydra.sweeper
        in_config = [f"{key}={value}" for key, value in (sweeper.get("params") or {}).items()]
        asked = {one.get_key_element(): one for one in map(self._parse, [*in_config, *arguments])}
        self._swept = {one.key_or_group for one in asked.values() if one.is_sweep_override()}
        try:
            if sweeper._target_.endswith(".BasicSweeper"):
                self._run_all(expand(map(self._axis, asked.values())))
            else:
                self._search(arguments)
        finally:
            self._account.summarize()
        self._account.require_success()

    def _run_all(self, jobs: Sequence[Sequence[Choice]]) -> None:
        self._account.total, requests = len(jobs), self._requests(jobs)
        if self._launcher:
            with staging("sweep", self._account.folder) as stage:
                OmegaConf.save(self._config, stage / "multirun.yaml")
        self._run(requests)

    def _search(self, arguments: Sequence[str]) -> None:
        if not self._launcher:
            raise EatmError(
                "A grid must know all its jobs at the start. Search with `eatm learn -m` instead."
            )
        self._account.total = self._config.hydra.sweeper.get("n_trials") or 0
        plugins = Plugins.instance()
        with _replaced(plugins, "instantiate_launcher", lambda **_: self):
            searcher = Plugins.instantiate_sweeper(
                plugins, hydra_context=self._context, task_function=lambda _: None, config=self._config
            )
        try:
            searcher.sweep(list(arguments))
        finally:
            if scored := [one for one in self._account.outcomes if one.metrics.get("objective") is not None]:
                best = min(scored, key=lambda one: self._sign * one.metrics["objective"])
                logger.info("The best job, with %.5g, is %s", best.metrics["objective"], best.folder)

    def launch(self, job_overrides: Sequence[Sequence[str]], initial_job_idx: int) -> list[JobReturn]:
        """A round of a search. A failed job gets the worst value, since an exception would end it."""
        outcomes = self._run(self._requests([list(map(self._choice, lines)) for lines in job_overrides]))
        values = (self._sign * math.inf if one.error else one.metrics.get("objective") for one in outcomes)
        return [JobReturn(status=JobStatus.COMPLETED, _return_value=value) for value in values]

    @property
    def _sign(self) -> int:
        direction = self._config.hydra.sweeper.get("direction")
        return -1 if getattr(direction, "name", direction) == "maximize" else 1

    def _run(self, requests: Sequence[Request]) -> list[Outcome]:
        earlier, configs = len(self._account.outcomes), {one.folder: one.config for one in requests}

        def report(outcome: Outcome) -> None:
            if self._command == "learn":
                outcome = _with_objective(outcome, configs[outcome.folder]["objective"])
            self._account.add(outcome)

        if self._launcher and not self._learns:
            self._launcher(requests, report)
        else:
            run_sweep(requests, self._launcher or in_batches, report)
        return in_order(self._account.outcomes[earlier:], requests)

    def _axis(self, override: Override) -> list[Choice]:
        key = override.get_key_element()
        if not override.is_sweep_override():
            return [self._choice(f"{key}={override.get_value_element_as_str()}")]
        if not override.is_discrete_sweep():
            raise EatmError(
                f"{override.input_line} has no end of values. List some, or add hydra/sweeper=optuna."
            )
        return [self._choice(f"{key}={value}") for value in override.sweep_string_iterator()]

    def _choice(self, line: str) -> Choice:
        override = self._parse(line)
        return Choice(override.key_or_group, override.value(), override.key_or_group in self._swept, line)

    def _requests(self, jobs: Sequence[Sequence[Choice]]) -> list[Request]:
        defaults = default_values(import_module(f"eatm.cli.{self._command}").Config)
        command = None if self._learns else self._command
        return list(placed(jobs, self._configure, defaults, command, len(self._account.outcomes)))

    def _configure(self, number: int, choices: Sequence[Choice]) -> dict[str, Any]:
        """Jobs that differ only in plain values share one composed config."""
        plain = [choice for choice in choices if self._is_plain(choice)]
        config, hydra = self._composed(tuple(choice.spelling for choice in choices if choice not in plain))
        for choice in plain:
            OmegaConf.update(config, choice.key, choice.value)
        with _replaced(HydraConfig.instance(), "cfg", hydra):  # for ${hydra:job.num}
            hydra.hydra.job.id = hydra.hydra.job.num = number
            return as_dict(config)

    def _compose(self, lines: tuple[str, ...]) -> tuple[DictConfig, DictConfig]:
        """A job's own keys, and Hydra's."""
        if empty := [line for line in lines if line.endswith("=null") and self._is_group(line[:-5])]:
            raise EatmError(
                f"{empty[0]} is no choice. Run the jobs without it as a second sweep, into the same out."
            )
        config = self._context.config_loader.load_sweep_config(self._config, list(lines))
        hydra = OmegaConf.masked_copy(config, "hydra")
        with open_dict(config):
            del config["hydra"]
        warn_of_unknown_keys(config)
        return config, hydra

    def _is_plain(self, choice: Choice) -> bool:
        is_scalar = not isinstance(choice.value, dict | list)
        is_change = self._parse(choice.spelling).type == OverrideType.CHANGE
        return choice.is_swept and is_scalar and is_change and not self._is_group(choice.key)


def _with_objective(outcome: Outcome, name: str | None) -> Outcome:
    """Add what a sweeper reads. Unless one is named, a loss: the perplexity, or else minus the log joint."""
    if outcome.error:
        return outcome
    metrics = outcome.metrics
    value = metrics.get(name) if name else metrics.get("perplexity") or -metrics["log_joint"]
    if isinstance(value, int | float):
        return replace(outcome, metrics={**metrics, "objective": float(value)})
    known = ", ".join(key for key, value in metrics.items() if isinstance(value, int | float))
    return replace(
        outcome, status="failed", error=f"objective={name} was not measured. Choose one of: {known}."
    )
