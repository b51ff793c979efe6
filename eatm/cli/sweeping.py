"""A multirun: a folder for each job, failures kept apart, and an account of all of them."""

import logging
import math
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.experimental.callback import Callback
from omegaconf import DictConfig, OmegaConf

from eatm.cli.account import Tally
from eatm.cli.arguments import parsed
from eatm.cli.configs import as_dict, built, default_values, swept_values
from eatm.cli.launchers import cores_for_a_job, engine_of, holding_a_gpu, require_resources
from eatm.cli.ledger import Ledger
from eatm.cli.messages import exit_if_explained, explain, route_messages
from eatm.errors import EatmError
from eatm.experiments.folders import JobFolders
from eatm.experiments.keys import flattened
from eatm.experiments.outcome import Outcome
from eatm.io.storage import require_writable_folder

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 0.5


@dataclass
class Sweep:
    """What every job needs to know. It is filled in when a multirun starts, and travels to the workers."""

    command: str
    swept: list[str] = field(default_factory=list)
    threads: int | None = None
    engine: str = "basic"
    direction: str | None = None  # of a search
    ledger: Ledger | None = None

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Around Hydra's whole run. If that is a multirun, report its jobs, and raise if any failed."""
        global _watch
        _watch = watch = _Watch(self)
        try:
            yield
        except BaseException as error:
            unended = watch.close()
            if watch.tally and isinstance(error, Exception) and not explain(error, self.command):
                raise _launcher_error(error, unended) from error
            raise
        finally:
            _watch = None
        watch.close()
        if watch.tally:
            watch.tally.require_success()

    def run_job(self, composed: DictConfig) -> Any:
        """Runs in a worker under the parallel launchers. Returns the job's metric, for a sweeper."""
        assert self.ledger
        route_messages()
        if self.engine != "basic":
            os.environ["TTY_COMPATIBLE"] = "0"  # or else workers draw their progress bars over each other
        number, folder = HydraConfig.get().job.num, self._place(composed)
        self.ledger.note_start(number, folder.name)
        shares_gpus = self.engine == "joblib" and composed.get("device") == "cuda"
        with holding_a_gpu(self.ledger.folder) if shares_gpus else nullcontext():
            outcome = self._attempt(composed, folder, self.ledger.folder)
        self.ledger.note_end(number, outcome)
        if _watch:
            _watch.look()
        if outcome.error:  # an exception or a NaN would end Optuna's search
            return -math.inf if self.direction == "maximize" else math.inf
        return outcome.metrics.get("objective")

    def _place(self, composed: DictConfig) -> Path:
        """Give the job its folder and its share of the cores."""
        schema = import_module(f"eatm.cli.{self.command}").Config
        out = OmegaConf.select(composed, "out", throw_on_resolution_failure=False)
        swept = swept_values(parsed(HydraConfig.get().overrides.task), self.swept)
        folders = JobFolders(Path(out or "").expanduser(), default_values(schema))
        # Commands may share an out. Only `learn` and `grid` have jobs in common.
        command = {} if self.command == "learn" else {"command": self.command}
        folder = folders.folder(flattened(as_dict(composed)) | command, swept)
        if out:
            composed.out = str(folder).replace("${", r"\${")
        if "threads" in composed and composed.threads is None:
            composed.threads = self.threads
        return folder

    def _attempt(self, composed: DictConfig, folder: Path, locks: Path) -> Outcome:
        module = import_module(f"eatm.cli.{self.command}")
        if self.command == "learn":
            is_parallel = self.engine != "basic"
            return module.run_in_sweep(composed, folder, locks / "numba.lock" if is_parallel else None)
        try:
            return Outcome(folder, "finished", {"objective": module.run(built(composed))})
        except BrokenPipeError as error:
            exit_if_explained(error, self.command)
            raise
        except Exception as error:
            if (cause := explain(error, self.command)) is None:
                sys.excepthook(type(error), error, error.__traceback__)
            return Outcome(folder, "failed", error=cause or f"{type(error).__name__}: {error}")


class _Watch:
    """The side of a sweep that stays in the user's process."""

    def __init__(self, sweep: Sweep) -> None:
        self._sweep, self._lock, self._closing = sweep, threading.Lock(), threading.Event()
        self.tally: Tally | None = None

    def begin(self, config: DictConfig) -> None:
        sweep, sweeper, folder = self._sweep, config.hydra.sweeper, Path(config.hydra.sweep.dir)
        require_writable_folder(folder)
        require_resources(config)
        in_config = [f"{key}={value}" for key, value in (sweeper.get("params") or {}).items()]
        latest = {one.key_or_group: one for one in parsed([*in_config, *config.hydra.overrides.task])}
        varied = {key: one for key, one in latest.items() if one.is_sweep_override()}
        total = sweeper.get("n_trials") or math.prod(
            len(list(one.sweep_string_iterator())) for one in varied.values() if one.is_discrete_sweep()
        )
        at_once = min(total, sweeper.get("n_jobs") or sweeper.get("max_batch_size") or total)
        sweep.swept, sweep.engine, sweep.ledger = list(varied), engine_of(config), Ledger(folder)
        sweep.threads = cores_for_a_job(config, max(1, at_once))
        direction = sweeper.get("direction")
        sweep.direction = getattr(direction, "name", direction)
        # Other commands print results of their own, which must stay fit for a pipe.
        self.tally = Tally(folder, total, sys.stdout if sweep.command == "learn" else sys.stderr)
        if sweep.engine != "basic":
            threading.Thread(target=self._keep_looking, daemon=True).start()

    def look(self) -> None:
        with self._lock:
            if self.tally and self._sweep.ledger:
                for outcome in self._sweep.ledger.take_outcomes():
                    self.tally.add(outcome)

    def _keep_looking(self) -> None:
        while not self._closing.wait(_SECONDS_BETWEEN_LOOKS):
            self.look()

    def close(self) -> list[str]:
        """Summarize, and return the names of jobs that started and never ended."""
        self._closing.set()
        if not (self.tally and self._sweep.ledger):
            return []
        try:
            self.look()
            unended = self._sweep.ledger.unended()
        finally:
            self._sweep.ledger.discard()
        if self.tally.outcomes or unended:
            self.tally.summarize()
        scored = [one for one in self.tally.outcomes if one.metrics.get("objective") is not None]
        if self._sweep.direction and scored:
            best = (max if self._sweep.direction == "maximize" else min)(
                scored, key=lambda one: one.metrics["objective"]
            )
            logger.info("The best job, with %.5g, is %s", best.metrics["objective"], best.folder)
        return unended


_watch: _Watch | None = None


class SweepStart(Callback):
    """Named in conf/common.yaml, since only Hydra knows the sweep's config."""

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        if _watch:
            try:
                _watch.begin(config)
            except Exception as error:  # Hydra would turn it into a warning, and go on
                sys.exit(f"error: {explain(error, config.hydra.job.name) or error}")


def _launcher_error(error: Exception, unended: list[str]) -> EatmError:
    cause = " ".join(str(error).split())[:300]
    during = f" during {', '.join(unended)}" if unended else ""
    return EatmError(
        f"The sweep stopped{during} ({type(error).__name__}: {cause}).\nThe same command resumes the work."
    )
