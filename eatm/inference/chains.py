"""What every engine gives for a chain: its estimates, and its readings on the way."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eatm.model.parameters import Parameters
from eatm.model.priors import Priors
from eatm.settings import InferenceSettings


class Reading(NamedTuple):
    """A chain after so many sweeps, by quantities that ignore how its aspects are numbered."""

    sweep: int
    log_joint: float  # log p(w, z, y), for each token
    background_share: float
    document_share: float
    aspect_share: float


class Snapshot(NamedTuple):
    """A chain's estimates after so many sweeps, and so many seconds of the whole fit."""

    sweep: int
    seconds: float
    parameters: Parameters


@dataclass(frozen=True)
class Chain:
    """`trace` ends with a reading at each of the `samples` that `parameters` averages. `kernel` names
    what made them.

    Attributes:
        schedule: the one that it followed, if a time budget left that open.
        snapshots, draws: as its `Problem` asks. Only a problem's first chain has snapshots.
    """

    parameters: Parameters
    priors: Priors
    trace: tuple[Reading, ...]
    samples: int
    kernel: str
    elbo: float | None = None  # for each token, from variational inference
    schedule: InferenceSettings | None = None
    snapshots: tuple[Snapshot, ...] = ()
    draws: tuple[Parameters, ...] = ()

    @property
    def log_joint(self) -> float:
        return math.fsum(reading.log_joint for reading in self.trace[-self.samples :]) / self.samples


@dataclass
class Tally:
    """What a batch has gathered so far: each run's readings, and the sum of its estimates."""

    traces: list[list[Reading]]
    total: Parameters | None = None

    @property
    def sweeps(self) -> int:
        return self.traces[0][-1].sweep if self.traces[0] else 0


def trace_from(readings: np.ndarray) -> list[Reading]:
    """[readings, fields of a Reading]"""
    return [Reading(int(sweep), *rest) for sweep, *rest in readings.tolist()]
