"""Saving a long fit as it goes, so that the same fit resumes with the result of an unbroken one."""

import hashlib
import logging
import time
from pathlib import Path

import numpy as np
import torch

from eatm import __version__
from eatm.errors import EatmError
from eatm.inference.batch import Batch
from eatm.inference.chains import Reading, Tally
from eatm.model.parameters import Parameters
from eatm.storage import read_arrays, write_arrays

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_CHECKPOINTS = 30.0
_PARAMETERS = tuple(Parameters.__dataclass_fields__)


class Checkpoint:
    """One file, named by a hash of the batch's runs and of `schedule`: all else that decides the result."""

    def __init__(self, folder: Path, batch: Batch, schedule: object) -> None:
        runs = [(run.priors, run.seed, run.chain, sorted(run.steering.items())) for run in batch.runs]
        facts = __version__, torch.__version__, batch.device.type, batch.aspect_count, batch.transitions
        digest = hashlib.sha256(repr((facts, runs, schedule)).encode())
        for corpus in (run.corpus for run in batch.runs):
            digest.update(corpus.fingerprint)
        self._path, self._batch = folder / f"{digest.hexdigest()[:32]}.safetensors", batch
        self._saved_at = time.monotonic()

    def restore(self) -> Tally | None:
        """Put the batch back where it was, if there is an undamaged checkpoint."""
        try:
            stored = read_arrays(self._path)
        except EatmError:
            return None
        if not np.array_equal(stored.pop("checksum", []), _checksum(stored)):
            return None
        batch = self._batch
        tensors = {name: torch.tensor(array, device=batch.device) for name, array in stored.items()}
        batch.aspects.copy_(tensors["z"])
        batch.sources.copy_(tensors["sources"])
        for index in range(len(batch.runs)):
            batch.assign(index, batch.assignment(index))
        traces = [
            [Reading(int(sweep), *rest) for sweep, *rest in trace] for trace in stored["traces"].tolist()
        ]
        total = [tensors[name] for name in _PARAMETERS if name in tensors]
        tally = Tally(traces, Parameters(*total) if total else None)
        logger.info("Resuming the fit after sweep %d", tally.sweeps)
        return tally

    def save_if_due(self, tally: Tally) -> None:
        if time.monotonic() - self._saved_at < SECONDS_BETWEEN_CHECKPOINTS:
            return
        tensors = {
            "z": self._batch.aspects,
            "sources": self._batch.sources,
            **(vars(tally.total) if tally.total else {}),
        }
        arrays = {name: tensor.cpu().numpy() for name, tensor in tensors.items()} | {
            "traces": np.array(tally.traces)
        }
        write_arrays(self._path, {**arrays, "checksum": _checksum(arrays)})
        self._saved_at = time.monotonic()

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)


def _checksum(arrays: dict[str, np.ndarray]) -> np.ndarray:
    digest = hashlib.sha256()
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return np.frombuffer(digest.digest(), dtype=np.uint8)
