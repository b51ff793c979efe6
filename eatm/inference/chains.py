"""Running a batch of chains from their start to their averaged estimates."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from eatm.inference.batch import Batch
from eatm.inference.estimates import Estimator
from eatm.inference.samplers import Sampler
from eatm.inference.warm_up import warming_sweeps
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
    """What a batch has gathered so far: each run's readings, and the sum of its estimates."""

    traces: list[list[Reading]]
    total: Parameters | None = None

    @property
    def sweeps(self) -> int:
        return self.traces[0][-1].sweep if self.traces[0] else 0


def _stretches(settings: InferenceSettings, warm_up: int) -> Iterator[range]:
    """The sweeps between one reading and the next."""
    burning = range(0, settings.burn_in, _SWEEPS_BETWEEN_READINGS)
    sampling = range(settings.burn_in, settings.sweeps + 1, settings.lag)
    return (range(first, last) for first, last in pairwise(sorted({*burning, warm_up, *sampling})))


def sample_chains(
    batch: Batch,
    sampler: Sampler,
    settings: InferenceSettings,
    tally: Tally | None,
    after_stretch: Callable[[Tally], None],
) -> list[Chain]:
    """Sample each run, from the start or from where `tally` and the batch's state left off."""
    tally = tally or Tally([[] for _ in batch.runs])
    estimator, warm_up = Estimator(batch), warming_sweeps(settings)
    for sweeps in _stretches(settings, warm_up):
        if sweeps.stop <= tally.sweeps:
            continue
        sampler.sweep(sweeps, warming=sweeps.stop <= warm_up)
        amounts = zip(estimator.log_joints().tolist(), batch.role_counts.tolist(), strict=True)
        for trace, corpus, (joint, roles) in zip(tally.traces, batch.corpora, amounts, strict=True):
            trace.append(Reading(sweeps.stop, *(amount / corpus.token_count for amount in (joint, *roles))))
        if sweeps.stop > settings.burn_in:
            estimates = estimator.posterior_means()
            tally.total = tally.total + estimates if tally.total else estimates
        after_stretch(tally)

    assert tally.total, "settings ask for at least one sample"
    mean = tally.total.map(lambda total: (total / settings.samples).cpu())
    return [
        Chain(Parameters(*batch.parts(index, *vars(mean).values())), priors, tuple(trace), settings.samples)
        for index, (trace, priors) in enumerate(zip(tally.traces, batch.priors, strict=True))
    ]
