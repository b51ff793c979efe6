"""job.json: what a run of `learn` was asked, what it ran on, and how it ended."""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

from eatm.errors import EatmError
from eatm.experiments.keys import decisive, flattened
from eatm.experiments.provenance import fingerprint
from eatm.io.ownership import MODEL_MANIFEST, MODEL_PARAMETERS
from eatm.io.storage import damaged, plain, read_manifest, write_manifest
from eatm.run import FIT_FILES, METRICS_FILE, TEMPLATE_FILE
from eatm.settings import FIRST_EDITION

RECORD_FILE = "job.json"

_KIND, _VERSION = "eatm job", 1
_MODEL = (MODEL_MANIFEST, MODEL_PARAMETERS)
# By `outputs`, the files that a record vouches for. The template may be edited, and so is not among them.
_RESULTS = {"all": (METRICS_FILE, "sentences.jsonl", *_MODEL), "model": (METRICS_FILE, *_MODEL, *FIT_FILES)}
OUTPUTS = tuple(_RESULTS)


class Held(Enum):
    NOTHING = auto()
    FIT = auto()  # of `outputs=model`, which can be completed
    PART = auto()  # a full job's model and metrics, but not all of its other files
    ALL = auto()


@dataclass(frozen=True)
class Record:
    """
    Attributes:
        config: `input`, as an absolute path, and every setting.
        status: `finished` or `failed`.
        batch: how many jobs were sampled together, and share the seconds of fitting.
        traceback: of a failure that was not the user's mistake.
        results: the fingerprints of the files that it vouches for.
        ran_on: the `device`, `card` and `kernel` that fitted it.
        model, schedule: what the keys of `model` and `inference` came to, with none left open.
        test_fingerprint: of the documents of `test`.
    """

    config: Mapping[str, Any]
    fingerprint: str | None
    versions: Mapping[str, str]
    status: str = "finished"
    batch: int = 1
    error: str | None = None
    traceback: str | None = None
    results: Mapping[str, str] = field(default_factory=dict)
    outputs: str = "all"
    ran_on: Mapping[str, str | None] | None = None
    model: Mapping[str, Any] | None = None
    schedule: Mapping[str, int] | None = None
    test_fingerprint: str | None = None

    def vouching_for(self, folder: Path) -> "Record":
        return replace(self, results={name: fingerprint(folder / name) for name in _RESULTS[self.outputs]})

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
        stored["config"].setdefault("edition", FIRST_EDITION)
        try:
            return cls(**{one.name: stored[one.name] for one in fields(cls) if one.name in stored})
        except TypeError as error:
            raise damaged(path, error) from None

    def held_in(self, folder: Path, any_versions: bool = False) -> Held:
        """What `folder` holds of this very job, as it was written."""
        try:
            earlier = Record.read(folder)
            is_same = earlier._basis() == self._basis() and (
                any_versions or earlier.versions == self.versions
            )
            if earlier.status != "finished" or not is_same:
                return Held.NOTHING
            earlier.require_unchanged(folder, METRICS_FILE, *_MODEL)
        except EatmError:
            return Held.NOTHING
        try:
            earlier.require_unchanged(folder, *earlier.results.keys() - {METRICS_FILE, *_MODEL})
        except EatmError:
            return Held.NOTHING if earlier.outputs == "model" else Held.PART
        if earlier.outputs == "model":
            return Held.FIT
        return Held.ALL if (folder / TEMPLATE_FILE).is_file() else Held.PART

    def _basis(self) -> object:
        """Files count by their content, wherever they lie. A key that a record lacks is one left open."""
        settings = decisive(flattened(self.config)) | {
            "input": self.fingerprint,
            "test": self.test_fingerprint,
        }
        stated = {key: value for key, value in settings.items() if value not in (None, {})}
        return json.loads(json.dumps(stated, default=plain))


def has_finished(folder: Path, outputs: Collection[str] = OUTPUTS) -> bool:
    try:
        record = Record.read(folder)
    except EatmError:
        return False
    return record.status == "finished" and record.outputs in outputs
