"""Asking SLURM, and what its answers mean."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection, Iterator

_DEFAULT_MAX_ARRAY_SIZE = 1001
_SECONDS_FOR_AN_ANSWER = 60
# Our own states, for a task that squeue does not list, and for one that sacct alone was asked for in vain.
_GONE, UNRECORDED = "GONE", "UNRECORDED"
# The states in which a task without a result has ended, and what they tell the user.
CAUSES = {
    "BOOT_FAIL": "lost its node",
    "CANCELLED": "was cancelled",
    "COMPLETED": "left no result",
    "COMPLETING": "was stopped, and its node does not answer",
    "DEADLINE": "missed its deadline",
    "FAILED": "crashed or was killed",
    "NODE_FAIL": "lost its node",
    "OUT_OF_MEMORY": "ran out of memory: raise hydra.launcher.mem_gb",
    "PREEMPTED": "was preempted",
    "TIMEOUT": "ran out of time",
    _GONE: "left the queue without a result",
    UNRECORDED: "is not known to sacct",
}


class Cluster:
    """SLURM's commands, any of which may be missing or fail. `name` is for sbatch's `--clusters`."""

    def __init__(self, name: str | None) -> None:
        self._options = [f"--clusters={name}"] if name else []

    def max_array_size(self) -> int:
        config = self._answer("scontrol", "show", "config") or ""
        limits = re.findall(r"\b(?:MaxArraySize|max_array_tasks) *= *(\d+)", config)
        return max(1, min(map(int, limits), default=_DEFAULT_MAX_ARRAY_SIZE))

    def cancel(self, ids: Collection[str]) -> bool:
        return self._answer("scancel", *ids) is not None

    def states(self, tasks: Collection[str]) -> dict[str, str]:
        """A task is left out if SLURM could not be asked for it."""
        queued = self._queued(tasks)
        if queued is None:
            unlisted = {} if shutil.which("squeue") else dict.fromkeys(tasks, UNRECORDED)
            accounted = self._accounted(tasks)
            return {} if accounted is None else unlisted | accounted
        gone = dict.fromkeys(set(tasks) - set(queued), _GONE)
        accounted = (self._accounted(gone) if gone else None) or {}
        # The accounts know why a task ended, but may also hold that a lost one still runs.
        return gone | {task: state for task, state in accounted.items() if state in CAUSES} | queued

    def _queued(self, tasks: Collection[str]) -> dict[str, str] | None:
        options = "--noheader", "--all", "--states=all", "--array", "--format=%i|%T"
        table = self._answer("squeue", *options, f"--jobs={','.join(arrays_of(tasks))}")
        return None if table is None else dict(_states_in(table))

    def _accounted(self, tasks: Collection[str]) -> dict[str, str] | None:
        table = self._answer("sacct", "-o", "JobID,State", "--parsable2", "-j", ",".join(arrays_of(tasks)))
        return None if table is None else dict(_states_in(table))

    def _answer(self, program: str, *arguments: str) -> str | None:
        # A user's own defaults, such as SQUEUE_PARTITION, would hide tasks.
        env = {key: value for key, value in os.environ.items() if not key.startswith(f"{program.upper()}_")}
        env["SLURM_BITSTR_LEN"] = "0"  # or else long lists of tasks are cut short
        command = [program, *self._options, *arguments]
        try:
            ran = subprocess.run(
                command, capture_output=True, errors="replace", env=env, timeout=_SECONDS_FOR_AN_ANSWER
            )
        except (OSError, subprocess.TimeoutExpired):
            return None
        return ran.stdout if ran.returncode == 0 or "Invalid job id" in ran.stderr else None


def arrays_of(tasks: Collection[str]) -> list[str]:
    return sorted({task.partition("_")[0] for task in tasks})


def _states_in(table: str) -> Iterator[tuple[str, str]]:
    """From lines such as `7|RUNNING`, `8_0|CANCELLED by 1000` and `8_[1,4-20:2%256]|PENDING`."""
    for array, indices, state in re.findall(r"^(\d+)(?:_\[?([\d,:-]+)[%\d\]]*)?\|(\w+)", table, re.MULTILINE):
        if not indices:
            yield array, state
        for first, last, step in re.findall(r"(\d+)(?:-(\d+))?(?::(\d+))?", indices):
            for index in range(int(first), int(last or first) + 1, int(step or 1)):
                yield f"{array}_{index}", state
