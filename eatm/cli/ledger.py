"""The notes in `out` by which a sweep's processes know of each other's jobs.

Hydra's launchers return nothing until the last job is done, and nothing at all if one worker dies.
Every launcher needs `out` on a shared file system anyway, so each job tells of its end there.
SLURM's tasks outlive the command that submitted them, so it leaves a claim to each for the next command.
"""

import json
import shutil
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from eatm.experiments.jobs import Outcome
from eatm.experiments.sweeps import Report
from eatm.io.storage import write_json, write_text

_SECONDS_BETWEEN_LOOKS = 0.5


class Ledger:
    def __init__(self, sweep: Path) -> None:
        self.folder = sweep.absolute() / f".running-{uuid.uuid4().hex[:8]}"

    def note_start(self, number: int, name: str) -> None:
        write_text(self.folder / f"{number}.started", name)

    def note_end(self, number: int, outcome: Outcome) -> None:
        write_json(self.folder / f"{number}.json", asdict(outcome))
        (self.folder / f"{number}.started").unlink(missing_ok=True)

    def take_outcomes(self) -> Iterator[Outcome]:
        for note in sorted(self.folder.glob("[0-9]*.json"), key=lambda path: int(path.stem)):
            stored = json.loads(note.read_text(encoding="utf-8"))
            note.unlink()
            yield Outcome(**stored | {"folder": Path(stored["folder"])})

    def unended(self) -> list[str]:
        return sorted(note.read_text(encoding="utf-8") for note in self.folder.glob("[0-9]*.started"))

    @contextmanager
    def watched(self, report: Report) -> Iterator[None]:
        closing = threading.Event()

        def keep_looking() -> None:
            while not closing.wait(_SECONDS_BETWEEN_LOOKS):
                list(map(report, self.take_outcomes()))

        (watcher := threading.Thread(target=keep_looking, daemon=True)).start()
        try:
            yield
        finally:
            closing.set()
            watcher.join()
            try:
                list(map(report, self.take_outcomes()))
            finally:
                shutil.rmtree(self.folder, ignore_errors=True)
