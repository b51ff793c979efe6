"""Sweeps on stand-ins for SLURM's commands, by a clock that the tests wind."""

import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from eatm.cli.slurm.claims import Claim
from eatm.cli.slurm.cluster import _states_in
from eatm.experiments.jobs import Outcome
from tests.experiments.slurm_node import wait_until

watch = pytest.importorskip("eatm.cli.slurm.watch", reason="needs hydra-submitit-launcher")
errands = pytest.importorskip("eatm.cli.slurm.errand")

# Each notes its call. A test makes it do more with a file NAME.first, and gives its answer in NAME.answer.
STAND_IN = """#!/bin/bash
PATH=/usr/bin:/bin; name=${0##*/}; here=${0%/*}
echo "$name $*" >> "$here/calls"
[ -e "$here/$name.first" ] && . "$here/$name.first"
if [ $name = sbatch ]; then
    id=$(grep -c ^sbatch "$here/calls"); cp "$1" "$here/$id.sh"; echo "Submitted batch job $id"
elif [ $name != scancel ]; then
    cat "$here/$name.answer"
fi
"""
ALL = ("sbatch", "srun", "scancel", "sacct", "squeue", "scontrol")


class Died(BaseException):
    """Ends a command as kill -9 would, with no chance to tidy up."""


class StandIns:
    def __init__(self, folder, monkeypatch, command):
        self.folder, self.now, self.command = folder, 0.0, command
        folder.mkdir()
        (folder / "calls").touch()
        for name in ALL:
            (folder / name).write_text(STAND_IN)
            (folder / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(folder))
        for module in (watch, errands):
            monkeypatch.setattr(
                module, "time", SimpleNamespace(monotonic=lambda: self.now, sleep=self._sleep)
            )

    def run(self, *arguments, meanwhile=()):
        """Each time that the command sleeps, `meanwhile` goes on to its next `yield`."""
        self._steps, self._deadline = iter(meanwhile), self.now + 3600
        ran = self.command(*arguments)
        assert next(self._steps, "done") == "done", ran
        return ran

    def run_and_die(self, *arguments):
        def die():
            raise Died
            yield

        with pytest.raises(Died):
            self.run(*arguments, meanwhile=die())

    def _sleep(self, seconds):
        self.now += seconds
        assert self.now < self._deadline, "the command hangs"
        next(self._steps, None)

    def passing(self, seconds):
        until = self.now + seconds
        while self.now < until:
            yield

    def keep_only(self, *names):
        for name in set(ALL) - {"sbatch", "srun", "scancel", *names}:
            (self.folder / name).unlink()

    def answer(self, name, *lines):
        (self.folder / f"{name}.answer").write_text("".join(f"{line}\n" for line in lines))

    def first(self, name, script):
        (self.folder / f"{name}.first").write_text(script)

    def calls(self, *names):
        return [line for line in (self.folder / "calls").read_text().splitlines() if line.split()[0] in names]

    def option(self, name):
        """Its value in each submission."""
        scripts = [path.read_text() for path in sorted(self.folder.glob("*.sh"))]
        return [(re.findall(f"#SBATCH --{name}=(.*)", script) or [None])[0] for script in scripts]

    def end(self, task, returned=None):
        """Without the work."""
        result = "success", returned or Outcome(Path(), "finished", {"log_joint": -1.0})
        Path(f"sweep/.submitit/{task}/{task}_0_result.pkl").write_bytes(pickle.dumps(result))

    def ending(self, task, returned=None):
        self.end(task, returned)
        yield

    def start(self, task):
        """As srun would."""
        command = [sys.executable, "-m", "submitit.core._submit", str(Path("sweep/.submitit/%j").absolute())]
        env = os.environ | {"SUBMITIT_EXECUTOR": "slurm", "SLURM_JOB_ID": task}
        return subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@pytest.fixture
def cluster(project, monkeypatch, eatm, quick):
    def learn(*arguments):
        common = [*quick, "input=a.jsonl", "patterns.enabled=false", "out=sweep"]
        return eatm("learn", "launcher=slurm", *common, *arguments)

    return StandIns(project / "bin", monkeypatch, learn)


def opened_by_a_reader(pipe):
    with suppress(OSError):
        return os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)


def test_a_state_is_read_for_each_task():
    table = "JobID|State\n7|RUNNING\n7.batch|FAILED\n8_0|CANCELLED by 5\n8_0.0|FAILED\n8_[1,4-8:2%3]|PENDING"
    pending = dict.fromkeys(["8_1", "8_4", "8_6", "8_8"], "PENDING")
    assert dict(_states_in(table)) == {"7": "RUNNING", "8_0": "CANCELLED"} | pending


@pytest.mark.parametrize("asked", ["sacct", "squeue"])
def test_killed_jobs_fail_alone(cluster, records, asked):
    def meanwhile():
        Path("sweep/.submitit/1_0/1_0_0_log.err").write_text("slurmstepd: error: Detected 1 oom-kill event\n")
        cluster.answer(asked, "1_0|OUT_OF_MEMORY", "1_1|NODE_FAIL", "1_3|RUNNING")
        yield from cluster.passing(300)
        assert len(records("sweep")) == 3
        cluster.end("1_3")

    cluster.keep_only(asked)
    ran = cluster.run("seed=range(4)", meanwhile=meanwhile())
    assert ran.statuses == {"seed-0": "failed", "seed-1": "failed", "seed-2": "failed", "seed-3": "finished"}
    memory, node, vanished = (record["error"] for record in records("sweep").values())
    assert all(part in memory for part in ("hydra.launcher.mem_gb", "oom-kill", "1_0/1_0_0_log.err"))
    assert "lost its node" in node and "1_2_0_log.err" in vanished


def test_the_accounts_give_the_cause_once_the_queue_has_forgotten_a_task(cluster):
    cluster.first("squeue", "echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1")
    cluster.answer("sacct", "1_0|CANCELLED by 5", "1_1|RUNNING")
    error = cluster.run("seed=0,1").error
    assert "1_0 was cancelled" in error and "1_1 left the queue" in error


def test_a_task_on_its_way_back_into_the_queue_has_not_ended(cluster):
    def meanwhile():
        for state, seconds in (("PREEMPTED", 6), ("COMPLETING", 200), ("PENDING", 200), ("COMPLETED", 100)):
            cluster.answer("squeue", f"1|{state}")
            yield from cluster.passing(seconds)
        cluster.end("1")

    assert cluster.run(meanwhile=meanwhile()).statuses == {"job": "finished"}
    assert len(cluster.calls("sbatch")) == 1


@pytest.mark.parametrize("asked", ["sacct", "squeue"])
def test_jobs_of_a_dead_command_are_awaited_though_slurm_is_silent_at_first(cluster, asked):
    def meanwhile():
        yield from cluster.passing(900)
        assert len(cluster.calls("sbatch")) == 1
        cluster.answer(asked, "1_0|RUNNING", "1_1|CANCELLED", "2_0|RUNNING", "2_1|RUNNING")
        yield from cluster.passing(200)
        cluster.answer(asked, "1_0|FAILED", "2_0|RUNNING", "2_1|RUNNING")
        cluster.end("2_0")
        cluster.end("2_1")

    cluster.keep_only(asked)
    cluster.run_and_die("seed=0,1")
    ran = cluster.run("seed=0,1,2", meanwhile=meanwhile())
    # The one that had been cancelled before goes with the new one.
    assert ran.statuses == {"seed-0": "failed", "seed-1": "finished", "seed-2": "finished"}
    assert cluster.option("array") == ["0-1%2", "0-1%2"]
    assert ran.log.count("Neither squeue nor sacct answers") == 1


def test_a_queued_job_is_found_by_a_sweep_over_other_keys(cluster):
    cluster.run_and_die("seed=0,1")
    cluster.answer("squeue", "1_0|PENDING", "1_1|PENDING")

    def meanwhile():
        yield from cluster.passing(30)
        cluster.end("1_1", Outcome(Path(), "failed", error="its own fault"))

    assert "its own fault" in cluster.run("seed=1", meanwhile=meanwhile()).error
    assert len(cluster.calls("sbatch")) == 1


def test_a_job_that_leaves_too_little_is_submitted_after_it(cluster, records):
    def meanwhile():
        yield from cluster.passing(60)
        assert len(cluster.calls("sbatch")) == 1
        assert cluster.start("1").wait() == 0
        yield from cluster.passing(2)
        assert [record["outputs"] for record in records("sweep").values()] == ["model"]
        cluster.end("2")

    cluster.answer("squeue", "1|RUNNING", "2|RUNNING")
    cluster.run_and_die("outputs=model")
    assert cluster.run(meanwhile=meanwhile()).statuses == {"job": "finished"}
    assert cluster.run("outputs=model").statuses == {"job": "skipped"}
    assert len(cluster.calls("sbatch")) == 2


def test_a_task_that_no_command_knows_of_runs_unless_another_has_its_job(cluster, monkeypatch):
    cluster.run_and_die()
    shutil.rmtree("sweep/.submitit/claims")
    errand = pickle.loads(Path("sweep/.submitit/1/1_submitted.pkl").read_bytes()).function
    monkeypatch.setenv("SUBMITIT_EXECUTOR", "slurm")
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    monkeypatch.setenv("SUBMITIT_FOLDER", "sweep/.submitit/%j")
    monkeypatch.setattr(errands, "_exit_when_warned", lambda: None)
    errand._await_claim()
    assert errand.claims.on(errand.job).task == "1"
    errand.claims.stake(errand.job, Claim("2", "result", "log"))
    with pytest.raises(ValueError, match="not this task's to run"):
        errand()


def test_ctrl_c_during_submission_cancels_what_was_accepted(cluster):
    cluster.answer("scontrol", "MaxArraySize = 2")
    cluster.first("sbatch", f'[ -e "$here/1.sh" ] && kill -INT $$ {os.getpid()}')
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background process ignores it
    try:
        assert cluster.run("seed=range(6)").error == "130"
    finally:
        signal.signal(signal.SIGINT, before)
    assert len(cluster.calls("sbatch")) == 2 and cluster.calls("scancel") == ["scancel 1 2"]


def test_ctrl_c_leaves_the_jobs_of_another_command(cluster):
    def meanwhile():
        yield from cluster.passing(10)
        raise KeyboardInterrupt

    cluster.answer("squeue", "1_0|RUNNING", "1_1|PENDING", "2|PENDING")
    cluster.run_and_die("seed=0,1")
    ran = cluster.run("seed=0,1,2", meanwhile=meanwhile())
    assert cluster.calls("scancel") == ["scancel 2"] and "To end them, run: scancel 1\n" in ran.log


def test_a_job_that_could_not_requeue_itself_is_submitted_again_so_often(cluster):
    cluster.answer("sacct", "1|RUNNING", "2|TIMEOUT", "3|TIMEOUT")
    cluster.keep_only("sacct")
    stopped = cluster.ending("1", errands.Stop.REQUEUE_FAILED)
    error = cluster.run("hydra.launcher.max_num_timeout=2", meanwhile=stopped).error
    assert "task 3 ran out of time" in error and "max_num_timeout from 2" in error


def test_a_task_without_scontrol_leaves_its_requeueing_to_the_command(cluster):
    def meanwhile():
        (claim,) = Path("sweep/.submitit/claims").glob("job_*")
        claim.unlink()
        os.mkfifo(claim)  # the task stands still as it reads this, with its handlers in place
        task = cluster.start("1")
        with os.fdopen(wait_until(lambda: opened_by_a_reader(claim)), "w"):
            task.send_signal(signal.SIGUSR2)
            assert task.wait(240) == 1
        claim.unlink()
        yield from cluster.passing(2)
        cluster.end("2")

    cluster.keep_only("sacct")
    assert cluster.run(meanwhile=meanwhile()).statuses == {"job": "finished"}


def test_a_large_sweep_is_split_and_watched_gently(cluster):
    tasks = [f"{array}_{index}" for array, size in ((1, 517), (2, 518)) for index in range(size)]

    def meanwhile():
        yield from cluster.passing(600)
        list(map(cluster.end, tasks))

    cluster.answer("squeue", *(f"{task}|PENDING" for task in tasks))
    assert "1,035 finished" in cluster.run("seed=range(1035)", meanwhile=meanwhile()).log
    assert cluster.option("array") == ["0-516%128", "0-517%128"]
    assert len(cluster.calls("squeue", "sacct")) < 25


@pytest.mark.parametrize(
    ("parallelism", "arrays", "dependencies"),
    [
        (4, ["0-2%1", "0-2%1", "0-2%2"], [None, None, None]),
        (2, ["0-2%1", "0-2%1", "0-2%1"], [None, None, "afterany:1"]),
    ],
)
def test_the_parts_keep_to_the_parallelism(cluster, parallelism, arrays, dependencies):
    cluster.answer("scontrol", "MaxArraySize            = 100", "SchedulerParameters = bf,max_array_tasks=4")
    cluster.run_and_die("seed=range(9)", f"hydra.launcher.array_parallelism={parallelism}")
    assert (cluster.option("array"), cluster.option("dependency")) == (arrays, dependencies)


def test_a_refusal_is_explained(cluster):
    cluster.first("sbatch", "echo 'sbatch: error: invalid partition specified: gpu' >&2; exit 1")
    assert "SLURM refused the jobs. sbatch: error: invalid partition" in cluster.run("seed=0,1").error


def test_jobs_over_a_limit_are_offered_again(cluster):
    def meanwhile():
        yield from cluster.passing(60)
        assert len(cluster.calls("sbatch")) == 2
        cluster.end("1")
        yield from cluster.passing(2)
        cluster.end("3")

    cluster.answer("scontrol", "MaxArraySize = 0")
    cluster.first("sbatch", '[ $(grep -c ^sbatch "$here/calls") = 2 ] && exit 1')
    assert "2 finished" in cluster.run("seed=0,1", meanwhile=meanwhile()).log


def test_the_launchers_keys_reach_sbatch_in_each_batch(cluster):
    cluster.answer("squeue")
    keys = ["partition=gpu", "timeout_min=7", "stderr_to_stdout=true", "submitit_folder=logs/%j"]
    ran = cluster.run(
        "seed=range(4)",
        "hydra.sweeper.max_batch_size=2",
        "+hydra.launcher.additional_parameters.clusters=far",
        *(f"hydra.launcher.{key}" for key in keys),
    )
    for name, value in {"array": "0-1%2", "partition": "gpu", "time": "7", "clusters": "far"}.items():
        assert cluster.option(name) == [value, value]
    assert "logs/2_1/2_1_0_log.out" in ran.error
    assert all("--clusters=far" in call for call in cluster.calls("squeue"))


def test_a_search_goes_on_past_a_killed_job(cluster):
    pytest.importorskip("optuna")

    def meanwhile():
        yield from cluster.passing(1)
        while len(cluster.calls("sbatch")) < 2:
            yield
        cluster.end("2")

    cluster.answer("squeue", "1|FAILED", "2|RUNNING")
    search = ["hydra/sweeper=optuna", "hydra.sweeper.n_trials=2", "hydra.sweeper.n_jobs=1"]
    ran = cluster.run(*search, "model.beta=interval(0.01,1)", meanwhile=meanwhile())
    assert "1 finished, 1 failed" in ran.log and "The best job" in ran.log


def test_other_commands_keep_no_records(cluster, eatm):
    cluster.command = eatm
    cluster.answer("squeue", "1_0|RUNNING", "1_1|CANCELLED")
    arguments = "prepare", "launcher=slurm", "input=a.jsonl,b.jsonl", "out=sweep"
    ran = cluster.run(*arguments, meanwhile=cluster.ending("1_0"))
    assert "1 finished, 1 failed" in ran.log and "1_1 was cancelled" in ran.error
    assert not list(Path("sweep").rglob("job.json"))
