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
from omegaconf import DictConfig, OmegaConf

from eatm.cli.arguments import (
    in_hydras_grammar,
    parsed,
    require_known_flags,
    split_flags,
    value_of,
    with_summarizer_preset,
)
from eatm.cli.configs import built, register_resolvers, store_engines, warn_of_unknown_keys
from eatm.cli.launchers import require_plugins
from eatm.cli.messages import exit_if_explained
from eatm.cli.rerunning import with_record
from eatm.cli.seed_words import with_seed_words
from eatm.cli.sweeping import sweeping

_MULTIRUN_FLAGS = ("-m", "--multirun")
_INSPECTING_FLAGS = ("-c", "--cfg", "-i", "--info", "-h", "--help")


def launch(command: str, job: str, arguments: Sequence[str]) -> None:
    name = command.replace("-", "_")
    given, flags = split_flags(arguments)
    asked = any(flag in _MULTIRUN_FLAGS for flag in flags) or value_of("launcher", given) is not None
    flags = [flag for flag in flags if flag not in _MULTIRUN_FLAGS]
    multirun = asked or name == "grid"
    if name in ("learn", "grid"):
        given = with_record(given, multirun)
    schema = import_module(f"eatm.cli.{name}").Config
    given = with_seed_words(with_summarizer_preset(command, given))
    overrides = in_hydras_grammar(given, multirun, schema.__dataclass_fields__)
    require_known_flags(flags, schema.__dataclass_fields__)
    _store_schema(name, schema, multirun)
    register_resolvers()

    store_engines()
    if name == "grid":
        overrides = [one for one in overrides if not re.match(r"[+~]*(launcher|hydra[./]launcher)\b", one)]
    elif multirun:
        require_plugins(overrides)
    if multirun and not any(flag.partition("=")[0] in _INSPECTING_FLAGS for flag in flags):
        flags.append("-m")
    elif multirun:
        overrides = [str(one.input_line) for one in parsed(overrides) if not one.is_sweep_override()]

    # Hydra reads these two, and would otherwise print tracebacks and exit by itself.
    os.environ["HYDRA_FULL_ERROR"] = "1"
    sys.argv = [
        f"eatm {command}",
        f"hydra.job.name={command}",
        f'hydra.help.header="{job}"',
        *overrides,
        *flags,
    ]
    with sweeping(name):
        task = partial(_run_job, name)
        hydra.main(config_path="pkg://eatm_conf", config_name=name, version_base="1.3")(task)()


def _store_schema(name: str, config: Any, multirun: bool) -> None:
    schema = OmegaConf.structured(config)
    if multirun and "${" in getattr(config, "out", ""):
        schema.out = re.sub(r"\$\{.*\}", "sweep", config.out)  # one folder, whatever the jobs' inputs
    ConfigStore.instance().store(f"{name}_schema", schema)


def _run_job(command: str, composed: DictConfig) -> Any:
    try:
        warn_of_unknown_keys(composed)
        return import_module(f"eatm.cli.{command}").run(built(composed))
    except (Exception, KeyboardInterrupt) as error:
        exit_if_explained(error, command)  # before Hydra adds lines of its own
        raise
