"""Handing a command to Hydra."""

import hashlib
import os
import re
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import hydra
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from eatm.cli.arguments import quote_text_values
from eatm.cli.messages import exit_if_explained, route_messages
from eatm.errors import EatmError
from eatm.text.naming import title_of

OmegaConf.register_new_resolver("name_of", title_of, replace=True)


def launch(command: str, job: str, arguments: Sequence[str]) -> None:
    name = command.replace("-", "_")
    ConfigStore.instance().store(f"{name}_schema", import_module(f"eatm.cli.{name}").Config)
    # Hydra reads these two, and would otherwise print tracebacks and exit by itself.
    os.environ["HYDRA_FULL_ERROR"] = "1"
    flags = [argument for argument in arguments if argument in ("-m", "--multirun")]
    overrides = [argument for argument in quote_text_values(arguments) if argument not in flags]
    sys.argv = [
        f"eatm {command}",
        *flags,
        f"hydra.job.name={command}",
        f'hydra.help.header="{job}"',
        *overrides,
    ]
    swept = _swept_keys(overrides) if flags else []
    hydra.main(config_path="pkg://eatm_conf", config_name=name, version_base="1.3")(
        partial(_run_job, name, swept)
    )()


def _swept_keys(arguments: Sequence[str]) -> list[str]:
    overrides = OverridesParser.create().parse_overrides(
        [argument for argument in arguments if "=" in argument]
    )
    return [override.key_or_group for override in overrides if override.is_sweep_override()]


def _run_job(name: str, swept: Sequence[str], composed: DictConfig) -> Any:
    """Runs in a worker's process under the parallel launchers."""
    route_messages()
    try:
        return import_module(f"eatm.cli.{name}").run(_config(swept, composed))
    except (Exception, KeyboardInterrupt) as error:
        if HydraConfig.get().mode == RunMode.RUN:
            exit_if_explained(error, name)  # before Hydra adds lines of its own
        raise


def _config(swept: Sequence[str], composed: DictConfig) -> Any:
    if missing := sorted(OmegaConf.missing_keys(composed)):
        raise EatmError(f"{missing[0]} is required. Add {missing[0]}=... to the command.")
    config: Any = OmegaConf.to_object(composed)
    if HydraConfig.get().mode == RunMode.MULTIRUN and config.out and "out" not in swept:
        config.out = str(Path(config.out, _job_folder(swept)))
    return config


def _job_folder(swept: Sequence[str]) -> str:
    """A name from the values that differ between jobs, such as `aspects-5_seed-0`."""
    job = HydraConfig.get()
    overrides = OverridesParser.create().parse_overrides(list(job.overrides.task))
    values = {
        one.key_or_group: one.get_value_element_as_str().strip("'")
        for one in overrides
        if one.key_or_group in swept
    }
    parts = []
    for key, value in values.items():
        if re.fullmatch(r"[\w.-]+", value):
            parts.append(f"{key.rpartition('.')[2]}-{value}")
        else:
            digest = hashlib.sha256(value.encode()).hexdigest()[:6]
            parts.append(re.sub(r"[^\w.-]+", "-", f"{title_of(value)[:40]}-{digest}"))
    return "_".join(parts) or f"job-{job.job.num}"
