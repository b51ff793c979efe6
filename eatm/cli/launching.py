"""Handing a command to Hydra."""

import os
import re
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any

import hydra
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from eatm.cli.arguments import (
    in_hydras_grammar,
    parsed,
    require_known_flags,
    split_flags,
    value_of,
    with_summarizer_preset,
)
from eatm.cli.configs import built, register_resolvers
from eatm.cli.launchers import require_plugins
from eatm.cli.messages import exit_if_explained
from eatm.cli.rerunning import with_record
from eatm.cli.seed_words import with_seed_words
from eatm.cli.sweeping import Sweep

_MULTIRUN_FLAGS = ("-m", "--multirun")
_INSPECTING_FLAGS = ("-c", "--cfg", "-i", "--info")


def launch(command: str, job: str, arguments: Sequence[str]) -> None:
    name = command.replace("-", "_")
    given, flags = split_flags(arguments)
    asked = any(flag in _MULTIRUN_FLAGS for flag in flags) or value_of("launcher", given) is not None
    flags = [flag for flag in flags if flag not in _MULTIRUN_FLAGS]
    multirun = asked or name == "grid"
    if name in ("learn", "grid"):
        given = with_record(given, multirun)
    overrides = in_hydras_grammar(with_seed_words(with_summarizer_preset(command, given)), multirun)
    schema = import_module(f"eatm.cli.{name}").Config
    require_known_flags(flags, schema.__dataclass_fields__)
    _store_schema(name, schema, multirun)
    register_resolvers()

    sweep = Sweep(name)
    task = partial(_run_job, sweep)
    if name == "grid":
        # Hydra runs the grid as one job, which expands the sweep by itself.
        overrides = [one for one in overrides if not re.match(r"[+~]*(launcher|hydra[./]launcher)\b", one)]
        task = partial(_run_grid, overrides)
        overrides = [
            *(str(one.input_line) for one in parsed(overrides) if not one.is_sweep_override()),
            "hydra.mode=RUN",
        ]
    elif multirun:
        require_plugins(overrides)
        if not any(flag.partition("=")[0] in _INSPECTING_FLAGS for flag in flags):
            flags.append("-m")

    # Hydra reads these two, and would otherwise print tracebacks and exit by itself.
    os.environ["HYDRA_FULL_ERROR"] = "1"
    sys.argv = [
        f"eatm {command}",
        f"hydra.job.name={command}",
        f'hydra.help.header="{job}"',
        *overrides,
        *flags,
    ]
    with sweep.watched():
        hydra.main(config_path="pkg://eatm_conf", config_name=name, version_base="1.3")(task)()


def _store_schema(name: str, config: Any, multirun: bool) -> None:
    schema = OmegaConf.structured(config)
    if multirun and "${" in getattr(config, "out", ""):
        schema.out = re.sub(r"\$\{.*\}", "sweep", config.out)  # one folder, whatever the jobs' inputs
    ConfigStore.instance().store(f"{name}_schema", schema)


def _run_job(sweep: Sweep, composed: DictConfig) -> Any:
    if HydraConfig.get().mode == RunMode.MULTIRUN:
        return sweep.run_job(composed)
    try:
        return import_module(f"eatm.cli.{sweep.command}").run(built(composed))
    except (Exception, KeyboardInterrupt) as error:
        exit_if_explained(error, sweep.command)  # before Hydra adds lines of its own
        raise


def _run_grid(overrides: Sequence[str], _composed: DictConfig) -> None:
    try:
        import_module("eatm.cli.grid").run(overrides)
    except (Exception, KeyboardInterrupt) as error:
        exit_if_explained(error, "grid")
        raise
