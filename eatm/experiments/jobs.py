"""A run of `learn` that keeps a record, and how such a job ends within a sweep."""

import logging
import os
import sys
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eatm.errors import EatmError
from eatm.experiments.outcome import Outcome
from eatm.experiments.provenance import (
    fingerprint,
    fingerprint_documents,
    is_stream,
    software_versions,
    versions,
)
from eatm.experiments.records import RECORD_FILE, Record, has_finished
from eatm.inference.kernel_caches import compiling_in_turn, place_kernel_caches
from eatm.io.destinations import require_harmless
from eatm.io.reading import Source, read_documents
from eatm.io.storage import existing_path, staging
from eatm.settings import Settings
from eatm.text.prepared import prepared_folder

if TYPE_CHECKING:
    from eatm.estimators.template_learner import TemplateLearner

_SETTINGS = tuple(one.name for one in fields(Settings))


@dataclass(frozen=True, eq=False)
class Job:
    input: str
    folder: Path
    settings: Settings
    overwrite: bool = False

    @cached_property
    def source(self) -> Source:
        """A pipe is read here, since it can be read only once."""
        if is_stream(self.input):
            return list(read_documents(self.input, self.settings.columns))
        if not existing_path(self.input):
            read_documents(self.input)  # it explains what is amiss
        return self.input

    @cached_property
    def record(self) -> Record:
        """Taken before the work starts, so that an input that changes meanwhile counts as changed."""
        source = self.source
        content = (
            fingerprint_documents(source)
            if isinstance(source, list)
            else fingerprint(Path(self.input).expanduser())
        )
        used = versions(self.settings, parses=not prepared_folder(source))
        return Record(_recorded({"input": self.input, **asdict(self.settings)}), content, used)

    def skipped(self) -> Outcome | None:
        """What a sweep reports in place of running a job that has finished before."""
        if is_stream(self.input):
            raise EatmError("A pipe can be read only once, and a sweep has many jobs. Give a file as input.")
        metrics = self.record.finished_metrics(self.folder)
        return None if metrics is None else Outcome(self.folder, "skipped", metrics)

    def check(self) -> None:
        """Refuse now what would otherwise fail after the work. Imports neither PyTorch nor Numba."""
        require_harmless("learn", self.folder, self.input)
        _ = self.record
        place_kernel_caches(self.settings.cache_folder)
        self._protect_edits()

    def _protect_edits(self) -> None:
        from eatm.run import require_unedited

        if not self.overwrite:
            require_unedited(self.folder)

    @contextmanager
    def writing(self, batch: int = 1) -> Iterator[Path]:
        """Yield a scratch folder for the results, which then move into the job's with their record."""
        with staging(self.folder, seal=RECORD_FILE) as stage:
            yield stage
            replace(self.record, batch=batch).vouching_for(stage).write(stage)
            self._protect_edits()  # the work took a while

    def learn(self, compiler_lock: Path | None = None) -> "TemplateLearner":
        """Jobs that run in parallel are given one `compiler_lock`."""
        self.check()

        from eatm.estimators.template_learner import TemplateLearner

        with compiling_in_turn(compiler_lock) if compiler_lock else nullcontext():
            learner = TemplateLearner(self.settings).fit(self.source)
        with self.writing() as stage:
            learner.save(stage)
        return learner

    def failed(self, error: Exception) -> Outcome:
        return record_failure(self.folder, {"input": self.input, **asdict(self.settings)}, error)


def record_failure(folder: Path, config: Mapping[str, Any], error: Exception) -> Outcome:
    """`config` is as it was given, since it may be the very thing that is wrong."""
    explained = isinstance(error, EatmError | OSError | MemoryError)
    cause = str(error) if isinstance(error, EatmError) else f"{type(error).__name__}: {error}"
    trace = None if explained else "".join(traceback.format_exception(error))
    if has_finished(folder):  # the earlier result keeps its record
        print(trace or "", end="", file=sys.stderr)
        return Outcome(folder, "failed", error=cause)
    source, content = str(config["input"]), None
    with suppress(OSError, RuntimeError):
        content = None if is_stream(source) else fingerprint(Path(source).expanduser())
    with suppress(OSError, EatmError):  # the folder may be the cause
        require_harmless("learn", folder, source)
        Record(_recorded(config), content, software_versions(), "failed", 1, cause, trace).write(folder)
    if trace:
        cause = f"{cause.partition(chr(10))[0]} (the traceback is in its job.json)"
    return Outcome(folder, "failed", error=cause)


def _recorded(config: Mapping[str, Any]) -> dict[str, Any]:
    source = str(config["input"])
    path = "-" if is_stream(source) else os.path.abspath(os.path.expanduser(source))  # noqa: PTH100, PTH111
    return {"input": path, **{key: config[key] for key in _SETTINGS}}


def forget_peak_memory() -> None:
    """Jobs share a process, and a job's peak should not be that of an earlier one."""
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")  # Linux's code for the peak resident size
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        torch.cuda.reset_peak_memory_stats()


@contextmanager
def hushed() -> Iterator[list[str]]:
    """Hold back a job's logs, and collect its warnings so that they can be told under its name."""
    logger, heard = logging.getLogger("eatm"), []
    level = logger.level
    logger.setLevel(logging.WARNING)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_place, **_options: heard.append(str(message))
            yield heard
    finally:
        logger.setLevel(level)
