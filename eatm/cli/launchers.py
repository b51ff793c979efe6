"""What Hydra's launchers need installed, and the cores and GPU that each of their jobs gets."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from omegaconf import DictConfig, OmegaConf

from eatm.errors import EatmError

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
    return 1 if swept or OmegaConf.select(_root_, "device") == "cuda" else None


def job_cores(*, _root_: DictConfig) -> int:
    """The most `threads` that any job has."""
    given = [one for one in _root_.hydra.overrides.task if one.startswith("threads=")]
    threads = [int(number) for one in given for number in re.findall(r"\d+", one)]
    return max(1, *threads, OmegaConf.select(_root_, "threads") or 1)


def joblib_workers(*, _root_: DictConfig) -> int:
    """One for each GPU if jobs need one, or else as many as the cores allow."""
    return max(1, _gpu_count() if job_gpus(_root_=_root_) else _cores() // job_cores(_root_=_root_))


def engine_of(config: DictConfig) -> str:
    """`basic`, `joblib`, `ray`, `slurm`, or `local` for submitit's local mode."""
    return str(config.hydra.launcher._target_).rpartition(".")[2].removesuffix("Launcher").lower()


def cores_for_a_job(config: DictConfig, jobs_at_once: int) -> int | None:
    """A share that does not oversubscribe the machine, or None where a job may take all that it sees."""
    launcher = config.hydra.launcher
    match engine_of(config):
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
    if engine_of(config) == "ray" and (ray := config.hydra.launcher.ray).init.get("address") == "local":
        if ray.remote.get("num_gpus") and not (ray.init.get("num_gpus") or _gpu_count()):
            raise EatmError("Each job asks Ray for a GPU, and this machine has none. Use device=cpu.")
        if (ray.remote.get("num_cpus") or 1) > (cores := ray.init.get("num_cpus") or _cores()):
            raise EatmError(f"Each job asks Ray for more cores than its {cores}. Lower threads.")


@contextmanager
def holding_a_gpu(locks: Path) -> Iterator[None]:
    """Joblib knows nothing of GPUs, so its workers share them out by locking a file for each."""
    import torch
    from filelock import FileLock, Timeout

    count, index = _gpu_count(), 0
    while count:
        try:
            held = FileLock(locks / f"gpu-{index}.lock").acquire(timeout=0)
        except Timeout:
            index = (index + 1) % count
            time.sleep(_SECONDS_BETWEEN_TRIES / count)
            continue
        with held, torch.cuda.device(index):
            yield
        return
    yield  # the job itself explains that there is no GPU


def _cores() -> int:
    import joblib

    return int(joblib.cpu_count())


def _gpu_count() -> int:
    import torch

    return torch.cuda.device_count()
