"""What Hydra is given to compose, and from what it composed to a command's `Config`."""

import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from hydra.core.config_store import ConfigStore
from omegaconf import DictConfig, OmegaConf

from eatm.cli.launchers import job_cores, job_gpus, joblib_workers
from eatm.errors import EatmError, EatmWarning
from eatm.experiments.keys import Values, flattened
from eatm.inference.engines import ENGINES
from eatm.io.reading import title_of


def register_resolvers() -> None:
    """The functions that conf/ calls. Hydra's launchers hand them on to their workers."""
    resolvers: dict[str, Callable[..., Any]] = {
        "name_of": title_of,
        "sweep_folder": _sweep_folder,
        "engines": lambda: "|".join(ENGINES),
        "job_gpus": job_gpus,
        "job_cores": job_cores,
        "joblib_workers": joblib_workers,
    }
    for name, resolver in resolvers.items():
        OmegaConf.register_new_resolver(name, resolver, replace=True)


def _sweep_folder(out: str | None) -> str:
    return str(Path(out or "multirun").expanduser())


def store_engines() -> None:
    """The options of the group `inference`."""
    for name in ENGINES:
        ConfigStore.instance().store(name, {"name": name}, "inference")


def built(composed: DictConfig) -> Any:
    if missing := [key for key in composed if OmegaConf.is_missing(composed, key)]:
        raise EatmError(f"{missing[0]!s} is required. Add {missing[0]!s}=... to the command.")
    return OmegaConf.to_object(composed)


def warn_of_unknown_keys(composed: DictConfig) -> None:
    schema: Any = OmegaConf.get_type(composed)
    known = default_values(schema)
    if added := [key for key in flattened(_plain(composed)) if key not in known]:
        warnings.warn(f"There is no setting {added[0]}, so it has no effect.", EatmWarning, stacklevel=1)


def as_dict(composed: DictConfig) -> dict[Any, Any]:
    return _plain(composed, resolve=True)


def _plain(config: DictConfig, resolve: bool = False) -> dict[Any, Any]:
    content = OmegaConf.to_container(config, resolve=resolve)
    assert isinstance(content, dict)
    return content


@cache
def default_values(schema: Any) -> Values:
    return flattened(_plain(OmegaConf.structured(schema)))
