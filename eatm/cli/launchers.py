"""What Hydra's launchers need installed, and the cores and GPU that each of their jobs gets."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from omegaconf import DictConfig, OmegaConf

from eatm.errors import EatmError
from eatm.inference.engines import ENGINES, engine_named

# By extra: the overrides that ask for the plugin, and its package.
_PLUGINS = {
    "joblib": (r"(hydra/)?launcher=joblib", "hydra_joblib_launcher"),
    "slurm": (r"(hydra/)?launcher=(slurm|submitit_\w+)", "hydra_submitit_launcher"),
    "ray": (r"(hydra/)?launcher=ray", "hydra_ray_launcher"),
    "optuna": (r"hydra/sweeper=optuna", "hydra_optuna_sweeper"),
}
_SECONDS_BETWEEN_TRIES = 0.5


def require_plugins(overrides: Sequence[str]) -> None:
    for extra, (asking, package) in _PLUGINS.items():
        for override in filter(re.compile(asking).fullmatch, overrides):
            if not (find_spec("hydra_plugins") and find_spec(f"hydra_plugins.{package}")):
                raise EatmError(f"{override} needs a plugin of Hydra's. Run: pip install 'eatm[{extra}]'")


def job_gpus(*, _root_: DictConfig) -> int | None:
    """1 if any job has device=cuda. A launcher asks for the same resources for all its jobs."""
    swept = any(re.match(r"device=.*cuda", one) for one in _root_.hydra.overrides.task)
    return 1 if swept or str(OmegaConf.select(_root_, "device")).startswith("cuda") else None


def job_cores(*, _root_: DictConfig) -> int:
    """The most `threads` that any job has."""
    given = [one for one in _root_.hydra.overrides.task if one.startswith("threads=")]
    threads = [int(number) for one in given for number in re.findall(r"\d+", one)]
    return max(1, *threads, OmegaConf.select(_root_, "threads") or 1)


def joblib_workers(*, _root_: DictConfig) -> int:
    """One for each GPU that jobs will use, or else as many as the cores allow."""
    given = [one for one in _root_.hydra.overrides.task if one.startswith("device=")]
    return len(_gpus_for(_root_, *given[-1:])) or max(1, _cores() // job_cores(_root_=_root_))


def _gpus_for(config: DictConfig, devices: str | None = None) -> list[int]:
    """The GPUs that jobs with this config could use, if `devices` lists their values of `device`."""
    numbers = re.findall(r"(?:auto|cuda):?(\d*)", devices or config.get("device", ""))
    if not numbers or ("inference" in config and _is_held_to_cpu(config)):
        return []
    return [gpu for gpu in range(_gpu_count()) if {"", str(gpu)}.intersection(numbers)]


def _is_held_to_cpu(config: Any) -> bool:
    name = config.inference.name
    return name in ENGINES and bool(engine_named(name).held_to_cpu_by(config))


def kind_of_launcher(config: DictConfig) -> str:
    """`basic`, `joblib`, `ray`, `slurm`, or `local` for submitit's local mode."""
    return str(config.hydra.launcher._target_).rpartition(".")[2].removesuffix("Launcher").lower()


def cores_for_a_job(config: DictConfig, jobs_at_once: int) -> int | None:
    """A share that does not oversubscribe the machine, or None where a job may take all that it sees."""
    launcher = config.hydra.launcher
    match kind_of_launcher(config):
        case "joblib":
            workers = launcher.n_jobs if launcher.n_jobs > 0 else _cores() + 1 + launcher.n_jobs
            return max(1, _cores() // max(1, min(workers, jobs_at_once)))
        case "ray":
            return max(1, int(launcher.ray.remote.get("num_cpus") or 1))
        case "slurm":
            return int(launcher.cpus_per_task or 1)
        case "local":
            return int(launcher.cpus_per_task or max(1, _cores() // jobs_at_once))
    return None


def require_resources(config: DictConfig) -> None:
    """Ray waits for ever for what a cluster lacks, in case it is added. A local one never gains any."""
    if (
        kind_of_launcher(config) == "ray"
        and (ray := config.hydra.launcher.ray).init.get("address") == "local"
    ):
        if ray.remote.get("num_gpus") and not (ray.init.get("num_gpus") or _gpu_count()):
            raise EatmError("Each job asks Ray for a GPU, and this machine has none. Use device=cpu.")
        if (ray.remote.get("num_cpus") or 1) > (cores := ray.init.get("num_cpus") or _cores()):
            raise EatmError(f"Each job asks Ray for more cores than its {cores}. Lower threads.")


@contextmanager
def holding_a_gpu(locks: Path, config: DictConfig) -> Iterator[None]:
    """Joblib knows nothing of GPUs, so its workers share them out by locking a file for each."""
    gpus = _gpus_for(config)
    for gpu in cycle(gpus):
        import torch

        try:
            held = FileLock(locks / f"gpu-{gpu}.lock").acquire(timeout=0)
        except Timeout:
            time.sleep(_SECONDS_BETWEEN_TRIES / len(gpus))
            continue
        with held, torch.cuda.device(gpu):
            yield
        return
    yield  # the job needs none, or itself explains that there is none


def _cores() -> int:
    import joblib

    return int(joblib.cpu_count())


def _gpu_count() -> int:
    import torch

    return torch.cuda.device_count()
