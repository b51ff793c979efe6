"""A run of `learn` that keeps a record, and how such a job ends within a sweep."""

import logging
import sys
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eatm.errors import EatmError, EatmWarning
from eatm.experiments.provenance import (
    fingerprint,
    fingerprint_documents,
    is_stream,
    software_versions,
    versions,
)
from eatm.experiments.records import OUTPUTS, RECORD_FILE, Held, Record, has_finished
from eatm.inference.kernel_caches import place_kernel_caches
from eatm.io.destinations import require_harmless, staging
from eatm.io.reading import Source, read_input
from eatm.io.storage import absolute, existing_path
from eatm.model.definitions import variant_of
from eatm.run import (
    FIT_FILES,
    TEMPLATE_FILE,
    TEMPLATE_FILES,
    FittedRun,
    LearnedRun,
    read_metrics,
    require_unedited,
    write_run,
)
from eatm.settings import Settings, require_choice
from eatm.text.embedding import require_embedder
from eatm.text.prepared import prepared_folder

if TYPE_CHECKING:
    from eatm.model.material import Material

_SETTINGS = tuple(one.name for one in fields(Settings))


@dataclass(frozen=True)
class Outcome:
    """`status` is `finished`, `skipped` (it had finished before) or `failed`, for the reason in `error`."""

    folder: Path
    status: str
    metrics: Mapping[str, Any] = field(default_factory=dict)
    error: str | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Job:
    input: str
    folder: Path
    settings: Settings
    overwrite: bool = False
    outputs: str = "all"

    def __post_init__(self) -> None:
        require_choice("outputs", self.outputs, OUTPUTS)

    @classmethod
    def of(cls, folder: Path, config: Mapping[str, Any]) -> "Job":
        settings = Settings(**{key: config[key] for key in _SETTINGS})
        return cls(config["input"], folder, settings, config["overwrite"], config["outputs"])

    @cached_property
    def source(self) -> Source:
        """A pipe is read here, since it can be read only once."""
        if is_stream(self.input):
            return list(read_input(self.input, self.settings))
        if not existing_path(self.input):
            read_input(self.input, self.settings)  # it explains what is amiss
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
        if (test := self.settings.test) and (is_stream(test) or not existing_path(test)):
            raise EatmError(f"test={test} is no file or folder. Check the path.")
        return Record(
            _recorded({"input": self.input, **asdict(self.settings)}),
            content,
            used,
            outputs=self.outputs,
            model=variant_of(self.settings).keys(),
            test_fingerprint=fingerprint(Path(test).expanduser()) if test else None,
        )

    def skipped(self) -> Outcome | None:
        """What a sweep reports in place of running a job whose folder has all that is asked for."""
        if is_stream(self.input):
            raise EatmError("A pipe can be read only once, and a sweep has many jobs. Give a file as input.")
        is_done = self.held == Held.ALL or (self.outputs == "model" and self.held != Held.NOTHING)
        return Outcome(self.folder, "skipped", read_metrics(self.folder)) if is_done else None

    @cached_property
    def held(self) -> Held:
        return self.record.held_in(self.folder)

    @property
    def can_be_completed(self) -> bool:
        return self.outputs == "all" and self.held == Held.FIT

    def stored_fit(self, material: "Material") -> FittedRun | None:
        return _if_fitted_to(FittedRun.load(self.folder, self.settings), material)

    def check(self) -> None:
        """Refuse now what would otherwise fail after the work. Imports neither PyTorch nor Numba."""
        for source in (self.input, self.settings.test):
            require_harmless("learn", self.folder, source)
        if variant_of(self.settings).embedder and not prepared_folder(self.input):
            require_embedder()
        _ = self.record
        place_kernel_caches(self.settings.cache_folder)
        self._protect_edits()

    def _protect_edits(self) -> None:
        if not self.overwrite:
            require_unedited(self.folder)

    def run(self) -> FittedRun | LearnedRun:
        """Alone, with its logs, warnings and errors as they come."""
        self.check()
        from eatm import pipeline

        run: FittedRun | LearnedRun
        record = self.record
        if self.outputs == "model":
            run = pipeline.learn_model(self.source, self.settings)
        # Asked for by name, a model is completed on any machine, and keeps the versions that fitted it.
        elif record.held_in(self.folder, any_versions=True) == Held.FIT:
            stored = FittedRun.load(self.folder, self.settings)
            run = pipeline.learn(self.source, self.settings, partial(_if_fitted_to, stored))
            if run.fitted.corpus == stored.corpus:
                record = replace(record, versions=Record.read(self.folder).versions)
        else:
            run = pipeline.learn(self.source, self.settings)
        self.write(run, record)
        return run

    def write(self, run: FittedRun | LearnedRun, record: Record | None = None) -> None:
        """The results move into the folder with their record, and those of an earlier job go."""
        obsolete: list[str] = []  # known only once it is this job's turn
        with staging("learn", self.folder, seal=RECORD_FILE, obsolete=obsolete) as stage:
            was_whole = (self.folder / TEMPLATE_FILE).exists() or has_finished(self.folder, ["all"])
            obsolete += FIT_FILES if isinstance(run, LearnedRun) else TEMPLATE_FILES if was_whole else ()
            if isinstance(run, LearnedRun):
                write_run(stage, run.fitted.labeller, run.template, run)
            else:
                run.save(stage)
            fitted = run.fitted if isinstance(run, LearnedRun) else run
            record = replace(
                record or self.record, batch=fitted.batch, ran_on=fitted.ran_on, schedule=fitted.schedule
            )
            record.vouching_for(stage).write(stage)
            self._protect_edits()  # the work took a while

    def failed(self, error: Exception) -> Outcome:
        return record_failure(self.folder, {"input": self.input, **asdict(self.settings)}, error)


def _if_fitted_to(stored: FittedRun, material: "Material") -> FittedRun | None:
    """None if the text is now parsed into other words, as it may be on another machine."""
    if stored.corpus == material.corpus.fingerprint.hex():
        return stored
    message = "The input is not parsed as it was for the stored model, so the job is sampled again."
    warnings.warn(message, EatmWarning, stacklevel=2)
    return None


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
        with staging("learn", folder) as stage:
            if not has_finished(folder):  # as another command may have meanwhile
                Record(_recorded(config), content, software_versions(), "failed", 1, cause, trace).write(
                    stage
                )
    if trace:
        cause = f"{cause.partition(chr(10))[0]} (the traceback is in its job.json)"
    return Outcome(folder, "failed", error=cause)


def _recorded(config: Mapping[str, Any]) -> dict[str, Any]:
    source = str(config["input"])
    path, test = "-" if is_stream(source) else absolute(source), config["test"] and absolute(config["test"])
    return {"input": path, **{key: config[key] for key in _SETTINGS}, "test": test}


def forget_peak_memory() -> None:
    """Jobs share a process, and a job's peak should not be that of an earlier one."""
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")  # Linux's code for the peak resident size
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        for device in range(torch.cuda.device_count()):
            torch.cuda.reset_peak_memory_stats(device)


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
