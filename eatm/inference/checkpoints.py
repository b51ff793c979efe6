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
from eatm.model.counts import Assignment
from eatm.model.parameters import Parameters
from eatm.storage import read_arrays, write_arrays

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_CHECKPOINTS = 30.0
_PARAMETERS = tuple(Parameters.__dataclass_fields__)


class Checkpoint:
    """One file, named by a hash of the batch's runs and of `schedule`: all else that decides the result."""

    def __init__(self, folder: Path, batch: Batch, schedule: object) -> None:
        runs = [(run.priors, run.seed, run.chain, sorted(run.steering.items())) for run in batch.runs]
        facts = (
            __version__,
            torch.__version__,
            batch.device.type,
            batch.aspect_count,
            batch.transitions,
            runs,
            schedule,
        )
        digest = hashlib.sha256(repr(facts).encode())
        for corpus in (run.corpus for run in batch.runs):
            digest.update(corpus.fingerprint)
        self._path, self._batch = folder / f"{digest.hexdigest()[:32]}.safetensors", batch
        self._saved_at = time.monotonic()

    def restore(self) -> list[Tally] | None:
        """Put the batch back where it was, if there is an undamaged checkpoint."""
        try:
            stored = read_arrays(self._path)
        except EatmError:
            return None
        if not np.array_equal(stored.pop("checksum", []), _checksum(stored)):
            return None
        batch, tallies = self._batch, []

        def tensor(name: str) -> torch.Tensor:
            return torch.tensor(stored[name], device=batch.device)

        for index in range(len(batch.runs)):
            batch.assign(index, Assignment(tensor(f"{index}.z"), tensor(f"{index}.sources")))
            trace = [Reading(int(sweep), *rest) for sweep, *rest in stored[f"{index}.trace"].tolist()]
            total = [tensor(f"{index}.{name}") for name in _PARAMETERS if f"{index}.{name}" in stored]
            tallies.append(Tally(trace, Parameters(*total) if total else None))
        logger.info("Resuming the fit after sweep %d", tallies[0].trace[-1].sweep)
        return tallies

    def save_if_due(self, tallies: list[Tally]) -> None:
        if time.monotonic() - self._saved_at < SECONDS_BETWEEN_CHECKPOINTS:
            return
        arrays = {}
        for index, tally in enumerate(tallies):
            state = self._batch.assignment(index)
            tensors = {
                "z": state.aspects,
                "sources": state.sources,
                **(vars(tally.total) if tally.total else {}),
            }
            arrays |= {f"{index}.{name}": tensor.cpu().numpy() for name, tensor in tensors.items()}
            arrays[f"{index}.trace"] = np.array(tally.trace)
        write_arrays(self._path, {**arrays, "checksum": _checksum(arrays)})
        self._saved_at = time.monotonic()

    def discard(self) -> None:
        if self._path.exists():
            self._path.unlink(missing_ok=True)


def _checksum(arrays: dict[str, np.ndarray]) -> np.ndarray:
    digest = hashlib.sha256()
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return np.frombuffer(digest.digest(), dtype=np.uint8)
