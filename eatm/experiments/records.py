"""job.json: what a run of `learn` was asked, what it ran on, and how it ended."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from eatm.errors import EatmError
from eatm.experiments.keys import decisive, flattened
from eatm.experiments.provenance import fingerprint
from eatm.io.destinations import MODEL_MANIFEST, MODEL_PARAMETERS
from eatm.io.storage import damaged, plain, read_manifest, write_manifest

RECORD_FILE, METRICS_FILE = "job.json", "metrics.json"

_KIND, _VERSION = "eatm job", 1
_TEMPLATE = "template.yaml"  # which may be edited, and so has no fingerprint
_RESULTS = (METRICS_FILE, "sentences.jsonl", MODEL_MANIFEST, MODEL_PARAMETERS)


@dataclass(frozen=True)
class Record:
    """
    Attributes:
        config: `input`, as an absolute path, and every setting.
        status: `finished` or `failed`.
        batch: how many jobs were sampled together, and share the seconds of fitting.
        traceback: of a failure that was not the user's mistake.
        results: the fingerprints of the files that it vouches for.
    """

    config: Mapping[str, Any]
    fingerprint: str | None
    versions: Mapping[str, str]
    status: str = "finished"
    batch: int = 1
    error: str | None = None
    traceback: str | None = None
    results: Mapping[str, str] = field(default_factory=dict)

    def vouching_for(self, folder: Path) -> "Record":
        return replace(self, results={name: fingerprint(folder / name) for name in _RESULTS})

    def require_unchanged(self, folder: Path, *names: str) -> None:
        for name in filter(self.results.__contains__, names):
            if not (folder / name).is_file() or fingerprint(folder / name) != self.results[name]:
                raise EatmError(f"{folder / name} is not the file that its job wrote. Run the job again.")

    def write(self, folder: Path) -> None:
        write_manifest(folder / RECORD_FILE, _KIND, _VERSION, asdict(self))

    @classmethod
    def read(cls, folder: Path) -> "Record":
        path = folder / RECORD_FILE
        stored = read_manifest(path, _KIND, _VERSION)
        if not (isinstance(stored.get("config"), dict) and isinstance(stored.get("versions"), dict)):
            raise damaged(path, "it lacks its config or versions")
        try:
            return cls(**{one.name: stored[one.name] for one in fields(cls) if one.name in stored})
        except TypeError as error:
            raise damaged(path, error) from None

    def finished_metrics(self, folder: Path) -> dict[str, Any] | None:
        """The metrics in `folder`, if it holds all results of this very job."""
        try:
            earlier, metrics = Record.read(folder), read_metrics(folder)
            earlier.require_unchanged(folder, *_RESULTS)
        except EatmError:
            return None
        complete = earlier.status == "finished" and (folder / _TEMPLATE).is_file()
        return metrics if complete and earlier._basis() == self._basis() else None

    def _basis(self) -> tuple[object, ...]:
        """The input counts by its content, wherever it lies."""
        settings = decisive(flattened(self.config)) | {"input": self.fingerprint}
        return json.loads(json.dumps(settings, default=plain)), self.versions


def has_finished(folder: Path) -> bool:
    try:
        return Record.read(folder).status == "finished"
    except EatmError:
        return False


def read_metrics(folder: Path) -> dict[str, Any]:
    path = folder / METRICS_FILE
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (OSError, TypeError, ValueError) as error:
        raise damaged(path, error) from None
