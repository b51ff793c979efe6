"""Saving a long fit as it goes, so that the same fit resumes with the result of an unbroken one."""

import hashlib
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch

from eatm import __version__
from eatm.errors import EatmError
from eatm.inference.batch import Batch, Run
from eatm.inference.chains import Tally, trace_from
from eatm.io.storage import doing_without, read_arrays, write_arrays
from eatm.model.parameters import Parameters

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_CHECKPOINTS = 30.0
_PARAMETERS = tuple(Parameters.__dataclass_fields__)


class CheckpointFile:
    """Arrays in one file, named by a hash of the runs and of `schedule`: all else that decides the result."""

    def __init__(self, folder: Path, runs: Sequence[Run], schedule: object) -> None:
        chains = [(run.priors, run.seed, run.chain, sorted(run.steering.items())) for run in runs]
        digest = hashlib.sha256(repr((__version__, torch.__version__, chains, schedule)).encode())
        for run in runs:
            digest.update(run.corpus.fingerprint)
        for corpus in dict.fromkeys(run.corpus for run in runs):
            digest.update(b"" if corpus.features is None else corpus.features.cpu().numpy().tobytes())
        self._folder = folder
        self._path = folder / "checkpoints" / f"{digest.hexdigest()[:32]}.safetensors"
        self._saved_at = self._began_at = time.monotonic()
        self.earlier_seconds = 0.0  # spent on the state that was read

    def read(self) -> dict[str, np.ndarray] | None:
        """None if the file is missing or damaged."""
        try:
            stored = read_arrays(self._path)
        except EatmError:
            return None
        if not np.array_equal(stored.pop("checksum", []), _checksum(stored)):
            return None
        self.earlier_seconds = stored.pop("seconds").item()
        return stored

    def write_if_due(self, state: Callable[[], dict[str, np.ndarray]]) -> None:
        if time.monotonic() - self._saved_at >= SECONDS_BETWEEN_CHECKPOINTS:
            seconds = self.earlier_seconds + time.monotonic() - self._began_at
            arrays = state() | {"seconds": np.array([seconds])}
            with doing_without(self._folder):
                write_arrays(self._path, {**arrays, "checksum": _checksum(arrays)})
            self._saved_at = time.monotonic()

    def discard(self) -> None:
        with suppress(OSError):  # a cache that cannot be written holds none of ours
            self._path.unlink()


class Checkpoint:
    """A sampler's state, in `cache_folder`."""

    def __init__(self, cache_folder: Path, batch: Batch, schedule: object) -> None:
        facts = batch.device.type, batch.aspect_count, batch.transitions, schedule
        self.file, self._batch = CheckpointFile(cache_folder, batch.runs, facts), batch

    def restore(self) -> Tally | None:
        """Put the batch back where it was, if there is a checkpoint."""
        if not (stored := self.file.read()):
            return None
        batch = self._batch
        tensors = {name: torch.tensor(array, device=batch.device) for name, array in stored.items()}
        batch.aspects.copy_(tensors["z"])
        batch.sources.copy_(tensors["sources"])
        for index in range(len(batch.runs)):
            batch.assign(index, batch.assignment(index))
        total = [tensors[name] for name in _PARAMETERS if name in tensors]
        tally = Tally(list(map(trace_from, stored["traces"])), Parameters(*total) if total else None)
        logger.info("Resuming the fit after sweep %d", tally.sweeps)
        return tally

    def save_if_due(self, tally: Tally) -> None:
        def state() -> dict[str, np.ndarray]:
            total = tally.total.tensors if tally.total else {}
            tensors = {"z": self._batch.aspects, "sources": self._batch.sources, **total}
            arrays = {name: tensor.cpu().numpy() for name, tensor in tensors.items()}
            return arrays | {"traces": np.array(tally.traces)}

        self.file.write_if_due(state)


def _checksum(arrays: dict[str, np.ndarray]) -> np.ndarray:
    digest = hashlib.sha256()
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return np.frombuffer(digest.digest(), dtype=np.uint8)
