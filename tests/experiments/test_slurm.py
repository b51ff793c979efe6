"""Sweeps on a real SLURM, which has no accounting."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from eatm.settings import ParsingSettings
from eatm.text.pipelines import find_pipeline
from tests.experiments.slurm_node import running_node, wait_until, why_it_cannot_run

pytest.importorskip("hydra_plugins.hydra_submitit_launcher", reason="needs hydra-submitit-launcher")

# A job whose Python starts with this saves its fit at the first chance. It then stands still, within
# the handlers of a job's faults, and leaves a note for each time that it has got there.
STANDING_STILL = """
import os, pathlib, time
from eatm.inference import checkpoints

def write_and_stand_still(file, state, write=checkpoints.CheckpointFile.write_if_due):
    write(file, state)
    attempt = os.environ.get("SLURM_RESTART_COUNT", "0")
    pathlib.Path(f"still-{os.environ['SLURM_JOB_ID']}-{attempt}").write_text(str(file.earlier_seconds))
    try:
        while not os.path.exists("go-on"):
            time.sleep(0.1)
    except BaseException as error:  # as Numba does with what is raised in a call to a kernel
        raise SystemError from error

checkpoints.SECONDS_BETWEEN_CHECKPOINTS = 0
checkpoints.CheckpointFile.write_if_due = write_and_stand_still
"""


@pytest.fixture
def node():
    if reason := why_it_cannot_run():
        pytest.skip(reason)
    with running_node("MaxArraySize=3\n") as running:
        yield running


@pytest.fixture
def learning(project, quick):
    return ["learn", *quick, "input=a.jsonl", "patterns.enabled=false"]


@pytest.fixture
def start(node, learning):
    """Starts a sweep in a process group of its own, as a shell does."""
    started = []

    def run(*overrides):
        command = [sys.executable, "-m", "eatm", *learning, "launcher=slurm", "out=sweep", *overrides]
        log = Path(f"command-{len(started)}.log")
        with log.open("w") as stream:
            process = subprocess.Popen(
                ["env", "--default-signal", *command],
                env=node.env,
                stdout=stream,
                stderr=stream,
                process_group=0,
            )
        process.said = log.read_text
        started.append(process)
        return process

    yield run
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def standing_still(project):
    (project / "site").mkdir()
    (project / "site/sitecustomize.py").write_text(STANDING_STILL)
    path = os.pathsep.join([str(project / "site"), str(Path(__file__).parents[2])])
    return f"hydra.launcher.setup=['export PYTHONPATH={path}']"


def test_ctrl_c_cancels_every_array(node, start):
    command = start("seed=range(5)", "hydra.launcher.setup=['sleep 600']")
    wait_until(lambda: len(queue := node.queue()) == 5 and "RUNNING" in queue.values())
    os.killpg(command.pid, signal.SIGINT)
    assert command.wait(120) == 130 and "Cancelled 1, " in command.said()
    wait_until(lambda: not node.queue())


def test_a_second_command_takes_over_and_a_killed_job_fails_alone(node, start, records):
    gate = "hydra.launcher.setup=['until [ -e go-on ]; do sleep 0.1; done']"
    first = start("seed=0,1", gate)
    wait_until(lambda: "Submitted" in first.said())
    first.kill()
    second = start("seed=0,1")
    wait_until(lambda: "Waiting for 2 jobs" in second.said() and node.queue().get("1_0") == "RUNNING")
    node.ask("scancel", "1_0")
    wait_until(lambda: "1_0" not in node.queue())
    Path("go-on").touch()
    assert second.wait(240) == 1 and "1 finished, 1 failed" in second.said()
    assert "Submitted" not in second.said()
    killed, finished = records("sweep").values()
    assert "1_0 was cancelled" in killed["error"] and "1_0/1_0_0_log.err" in killed["error"]
    assert finished["status"] == "finished"

    third = start("seed=0,1", "hydra.launcher.setup=['sleep 600']")
    wait_until(lambda: "Submitted 1 job " in third.said())
    assert "skipped   seed-1" in third.said()
    wait_until(lambda: len(node.queue()) == 1)


def test_a_job_out_of_time_goes_on_from_its_checkpoint(node, start, standing_still, eatm, learning, results):
    def run_out_of_time(job, attempt):
        wait_until(Path(f"still-{job}-{attempt}").exists)
        node.ask("scancel", "--signal=USR2", job)

    # Submitit takes any warning for a time-out if the limit is this short.
    keys = standing_still, "hydra.launcher.timeout_min=10", "hydra.launcher.max_num_timeout=1"
    keys += (
        f"cache_dir={Path('cache').absolute()}",
        f"parser.model={find_pipeline(ParsingSettings()).folder}",
    )
    command = start(*keys)
    run_out_of_time("1", 0)
    run_out_of_time("1", 1)
    assert command.wait(240) == 1 and "1 ran out of time, and its requeues are used up" in command.said()
    assert float(Path("still-1-0").read_text()) == 0 < float(Path("still-1-1").read_text())

    Path("go-on").touch()
    assert start(*keys).wait(240) == 0 and float(Path("still-2-0").read_text()) > 0
    assert not eatm(*learning, "out=unbroken").error
    (folder,) = Path("sweep").glob("job_*")
    assert results(folder) == results("unbroken")
