"""Running a batch of chains from their start to their averaged estimates."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from eatm.inference.batch import Batch
from eatm.inference.samplers import Sampler
from eatm.inference.warm_up import WARMING_SHARE
from eatm.model.evidence import log_joints
from eatm.model.parameters import Parameters
from eatm.model.priors import Priors
from eatm.settings import InferenceSettings

_SWEEPS_BETWEEN_READINGS = 20


class Reading(NamedTuple):
    """A chain after so many sweeps, by quantities that ignore how its aspects are numbered."""

    sweep: int
    log_joint: float  # log p(w, z, y), for each token
    background_share: float
    document_share: float
    aspect_share: float


@dataclass(frozen=True)
class Chain:
    """`trace` ends with a reading at each of the `samples` that `parameters` averages."""

    parameters: Parameters
    priors: Priors
    trace: tuple[Reading, ...]
    samples: int
    elbo: float | None = None  # for each token, from variational inference

    @property
    def log_joint(self) -> float:
        return math.fsum(reading.log_joint for reading in self.trace[-self.samples :]) / self.samples


@dataclass
class Tally:
    """What a run has gathered so far: its readings, and the sum of its estimates."""

    trace: list[Reading] = field(default_factory=list)
    total: Parameters | None = None


def _stretches(settings: InferenceSettings, warm_up: int) -> Iterator[range]:
    """The sweeps between one reading and the next."""
    burning = range(0, settings.burn_in, _SWEEPS_BETWEEN_READINGS)
    sampling = range(settings.burn_in, settings.sweeps + 1, settings.lag)
    return (range(first, last) for first, last in pairwise(sorted({*burning, warm_up, *sampling})))


def sample_chains(
    batch: Batch,
    sampler: Sampler,
    settings: InferenceSettings,
    tallies: list[Tally] | None = None,
    after_stretch: Callable[[list[Tally]], None] = lambda _: None,
) -> list[Chain]:
    """Sample each run, from the start or from where `tallies` and the batch's state left off."""
    tallies = tallies or [Tally() for _ in batch.runs]
    done = tallies[0].trace[-1].sweep if tallies[0].trace else 0
    warm_up = int(settings.burn_in * WARMING_SHARE)
    for sweeps in _stretches(settings, warm_up):
        if sweeps.stop <= done:
            continue
        sampler.sweep(sweeps, warming=sweeps.stop <= warm_up)
        for index, (tally, reading) in enumerate(zip(tallies, _read(batch, sweeps.stop), strict=True)):
            tally.trace.append(reading)
            if sweeps.stop > settings.burn_in:
                estimate = Parameters.posterior_mean(
                    batch.corpora[index], batch.counts(index), batch.priors[index]
                )
                tally.total = tally.total + estimate if tally.total else estimate
        after_stretch(tallies)
    return [
        Chain(
            tally.total.map(lambda total: total.cpu() / settings.samples),
            priors,
            tuple(tally.trace),
            settings.samples,
        )
        for tally, priors in zip(tallies, batch.priors, strict=True)
        if tally.total
    ]


def _read(batch: Batch, sweep: int) -> Iterator[Reading]:
    joints = log_joints(batch.corpora, list(map(batch.counts, range(len(batch.runs)))), batch.priors)
    for corpus, joint, roles in zip(batch.corpora, joints.tolist(), batch.role_counts.tolist(), strict=True):
        yield Reading(sweep, *(amount / corpus.token_count for amount in (joint, *roles)))
