"""Sweeps on Hydra's real launchers."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import joblib
import numba
import pytest
import torch
import yaml
from filelock import FileLock, Timeout
from numba.core.caching import NullCache
from omegaconf import OmegaConf

from eatm.cli import launchers
from eatm.estimators.template_learner import TemplateLearner
from eatm.inference.kernel_caches import compiling_in_turn
from eatm.settings import InferenceSettings, ParsingSettings, PatternSettings
from eatm.text.pipelines import find_pipeline

# Importing submitit closes all log handlers. Within a test, absl's would take pytest's stream with it.
with suppress(ImportError):
    import_module("submitit")

ONLY_LOOPBACK = ["unshare", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def needs(plugin):
    is_there = find_spec("hydra_plugins") and find_spec(f"hydra_plugins.hydra_{plugin}_launcher")
    return pytest.mark.skipif(not is_there, reason=f"needs hydra-{plugin}-launcher")


@pytest.fixture
def sweep(project, quick, records, results):
    """Runs two good jobs and a bad one, and returns the good ones' records."""

    def run(*overrides, python=(sys.executable,), env=None):
        jobs = [*quick, "input=a.jsonl", "patterns.enabled=false", "seed=-1,0,1", "out=sweep"]
        command = [*python, "-m", "eatm", "learn", "-m", *jobs, *overrides]
        ran = subprocess.run(command, capture_output=True, text=True, env=env, timeout=600)
        assert ran.returncode == 1 and "Traceback" not in ran.stderr, ran.stderr
        assert "3 jobs in sweep: 2 finished, 1 failed" in ran.stderr, ran.stderr
        own = [line for line in ran.stderr.splitlines() if " pid=" not in line]  # Ray relays its workers late
        assert "seed=-1 is out of range" in own[-1]
        assert ran.stdout.count("] finished") == 2

        short = InferenceSettings(burn_in=4, samples=2, lag=1)
        alone = TemplateLearner(
            chains=1, seed=1, device="cpu", inference=short, patterns=PatternSettings(enabled=False)
        )
        alone.fit("a.jsonl").save("alone")
        (folder,) = Path("sweep").glob("seed-1_*")
        assert results(folder) == results("alone")
        return [record for record in records("sweep").values() if record["status"] == "finished"]

    return run


@needs("joblib")
def test_joblib_shares_a_cold_parse_cache_and_the_cores(sweep):
    parser = f"parser.model={find_pipeline(ParsingSettings()).folder}"
    finished = sweep("launcher=joblib", "hydra.launcher.n_jobs=2", "cache_dir=cold", parser)
    assert {record["config"]["threads"] for record in finished} == {max(1, joblib.cpu_count() // 2)}
    assert len(list(Path("cold/parses").iterdir())) == 1


@needs("submitit")
def test_submitit_runs_locally(sweep):
    finished = sweep("hydra/launcher=submitit_local", "hydra.launcher.cpus_per_task=1")
    assert {record["config"]["threads"] for record in finished} == {1}


@needs("ray")
def test_ray_runs_where_it_can_reach_nothing(sweep):
    """Ray probes outside addresses when it starts, so it gets a network of loopback alone."""
    if (
        not shutil.which("unshare")
        or subprocess.run([*ONLY_LOOPBACK, "true"], capture_output=True).returncode
    ):
        pytest.skip("needs a network namespace: unshare -n, ip, and the right to use them")
    settings = ParsingSettings()
    find_pipeline(settings)
    with tempfile.TemporaryDirectory() as home:  # the paths of Ray's sockets must be short
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        switches = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
        finished = sweep(
            "launcher=ray",
            "hydra.launcher.ray.init.address=local",
            "+hydra.launcher.ray.init.include_dashboard=false",
            "+hydra.launcher.ray.init._node_ip_address=127.0.0.1",
            "+hydra.launcher.ray.init.num_cpus=2",
            f"cache_dir={settings.cache_folder}",
            "offline=true",
            python=[*ONLY_LOOPBACK, sys.executable],
            env=os.environ
            | switches
            | {"HOME": home, "RAY_TMPDIR": home, "RAY_raylet_start_wait_time_s": "180"},
        )
    assert {record["config"]["threads"] for record in finished} == {1}


@needs("submitit")
@pytest.mark.parametrize(("device", "gpus"), [("cuda", 1), ("auto", None)])
def test_slurm_asks_for_a_gpu_where_the_job_does(eatm, device, gpus):
    shown = eatm(
        "learn",
        "launcher=slurm",
        f"device={device}",
        "threads=3",
        "-c",
        "hydra",
        "-p",
        "hydra.launcher",
        "--resolve",
    )
    launcher = yaml.safe_load(shown.out)
    assert (launcher["gpus_per_node"], launcher["cpus_per_task"]) == (gpus, 3)


@needs("submitit")
def test_a_launcher_that_cannot_start_is_explained(eatm, project, monkeypatch):
    monkeypatch.setenv("PATH", str(project))
    assert "srun" in eatm("learn", "launcher=slurm", "seed=0,1").error


def test_a_missing_plugin_names_its_extra(eatm, monkeypatch):
    monkeypatch.setattr(launchers, "find_spec", lambda _: None)
    assert "pip install 'eatm[joblib]'" in eatm("learn", "-m", "launcher=joblib").error


def test_kernels_are_compiled_under_a_lock_and_run_without_it(tmp_path):
    path, held = tmp_path / "lock", []

    def is_held():
        try:
            with FileLock(path, timeout=0):
                return False
        except Timeout:
            return True

    class Storing(NullCache):
        def save_overload(self, signature, compiled):
            held.append(is_held())

    inner = numba.njit(lambda x: x + 1)
    outer = numba.njit(lambda x: 2 * inner(x))
    inner._cache = outer._cache = Storing()
    with compiling_in_turn(path):
        assert outer(1) == 4
        assert held == [True, True] and not is_held()


def test_jobs_hold_different_gpus(tmp_path, monkeypatch):
    in_use = []

    @contextmanager
    def device(index):
        in_use.append(index)
        yield
        in_use.remove(index)

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "device", device)

    def holding(device, **inference):
        config = {"device": device, "inference": {"name": "gibbs", "kernel": "auto"} | inference}
        return launchers.holding_a_gpu(tmp_path, OmegaConf.create(config))

    for asked in ("cuda", "auto"):
        with holding(asked), holding(asked):
            assert in_use == [0, 1]
    with holding("cuda:1"), holding("auto"):
        assert in_use == [1, 0]
    with holding("cpu"), holding("auto", name="collapsed"), holding("auto", kernel="numba"):
        assert not in_use


@pytest.mark.parametrize(
    ("override", "engine", "workers"),
    [
        ("seed=0,1", "gibbs", 3),
        ("device=cuda", "vi", 3),
        ("device=cuda:0,cuda:2", "gibbs", 2),
        ("device=cpu", "gibbs", 8),
        ("threads=2", "collapsed", 4),
    ],
)
def test_joblib_has_a_worker_for_each_gpu_that_jobs_will_use(monkeypatch, override, engine, workers):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 3)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 8)
    config = {"device": "auto", "inference": {"name": engine, "kernel": "auto"}}
    root = OmegaConf.create(config | {"hydra": {"overrides": {"task": [override]}}})
    assert launchers.joblib_workers(_root_=root) == workers
