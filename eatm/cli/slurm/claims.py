"""Which task has which job, so that no command submits one twice."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from eatm.io.storage import write_text


class Claim(NamedTuple):
    """The task that has a job: SLURM's id for it, and the paths of its pickled result and its log."""

    task: str
    result: str
    log: str


class Claims:
    """By the names of the jobs' folders. A command holds `lock` to change one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @property
    def lock(self) -> FileLock:
        return FileLock(self._folder / ".lock")

    def on(self, job: str) -> Claim | None:
        with suppress(FileNotFoundError, ValueError):
            return Claim(**json.loads((self._folder / job).read_text(encoding="utf-8")))
        return None

    def stake(self, job: str, claim: Claim) -> None:
        write_text(self._folder / job, json.dumps(claim._asdict()))

    def release(self, job: str, claim: Claim) -> None:
        if self.on(job) == claim:  # another command may have submitted the job anew
            (self._folder / job).unlink()
