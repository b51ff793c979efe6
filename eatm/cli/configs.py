"""From what Hydra composed to a command's `Config` and its job's folder."""

import warnings
from collections.abc import Callable, Collection, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from hydra.core.override_parser.types import Override
from omegaconf import DictConfig, OmegaConf

from eatm.cli.launchers import job_cores, job_gpus, joblib_workers
from eatm.errors import EatmError, EatmWarning
from eatm.experiments.keys import Values, flattened
from eatm.io.reading import title_of


def register_resolvers() -> None:
    """The functions that conf/ calls. Hydra's launchers hand them on to their workers."""
    resolvers: dict[str, Callable[..., Any]] = {
        "name_of": title_of,
        "sweep_folder": _sweep_folder,
        "job_gpus": job_gpus,
        "job_cores": job_cores,
        "joblib_workers": joblib_workers,
    }
    for name, resolver in resolvers.items():
        OmegaConf.register_new_resolver(name, resolver, replace=True)


def _sweep_folder(out: str | None) -> str:
    return str(Path(out or "multirun").expanduser())


def built(composed: DictConfig) -> Any:
    if missing := [key for key in composed if OmegaConf.is_missing(composed, key)]:
        raise EatmError(f"{missing[0]!s} is required. Add {missing[0]!s}=... to the command.")
    schema: Any = OmegaConf.get_type(composed)
    known = default_values(schema)
    if added := [key for key in flattened(as_dict(composed)) if key not in known]:
        warnings.warn(f"There is no setting {added[0]}, so it has no effect.", EatmWarning, stacklevel=1)
    return OmegaConf.to_object(composed)


def as_dict(composed: DictConfig) -> dict[Any, Any]:
    content = OmegaConf.to_container(composed, resolve=True)
    assert isinstance(content, dict)
    return content


@cache
def default_values(schema: type) -> Values:
    content = OmegaConf.to_container(OmegaConf.structured(schema))
    assert isinstance(content, dict)
    return flattened(content)


def swept_values(overrides: Iterable[Override], swept: Collection[str]) -> dict[str, Any]:
    """One job's values for the keys that its sweep varies."""
    return {one.key_or_group: one.value() for one in overrides if one.key_or_group in swept}
