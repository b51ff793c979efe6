"""When a sampler warms, burns in and takes its samples: by a schedule, or by the clock."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import pairwise

from eatm.inference.centres import Sampler
from eatm.inference.clock import Clock
from eatm.inference.engines import engine_named
from eatm.settings import InferenceSettings

_SWEEPS_BETWEEN_READINGS = 20
# Of the time that scouts leave, the shares by which warming and the burn-in end. Samples that lie far
# apart average better, so a chain that starts well takes them early.
_FROM_CONSENSUS, _FROM_CHANCE = (0.04, 0.2), (0.2, 0.6)
_SAMPLES = InferenceSettings.samples

Stretch = tuple[range, bool]  # the sweeps up to a reading, and whether that is a sample


class Pace:
    """Drives a sampler.

    Attributes:
        schedule: once a time budget is spent, the fixed one that makes the same sweeps and readings.
        done: the share of the whole fit that lies behind.
    """

    def __init__(self, schedule: InferenceSettings, clock: Clock, sampler: Sampler) -> None:
        self.schedule, self._clock, self._sampler, self.done = schedule, clock, sampler, 0.0

    def stretches(self, made: int) -> Iterator[Stretch]:
        """Sweep on from the `made` ones, and pause at each reading."""
        return self._by_the_clock() if self.schedule.seconds else self._as_scheduled(made)

    def _as_scheduled(self, made: int) -> Iterator[Stretch]:
        plan, warming = self.schedule, self.schedule.warming or 0
        burning = range(0, plan.burn_in, _SWEEPS_BETWEEN_READINGS)
        sampling = range(plan.burn_in, plan.sweeps + 1, plan.lag)
        for first, last in pairwise(sorted({*burning, warming, *sampling})):
            if last > made:
                self._sampler.sweep(range(first, last), warming=last <= warming)
                self.done = last / plan.sweeps
                yield range(first, last), last > plan.burn_in

    def _by_the_clock(self) -> Iterator[Stretch]:
        clock, began = self._clock, self._clock.spent
        shares = _FROM_CONSENSUS if self.schedule.scouts else _FROM_CHANCE
        warm, burnt = (began + share * (1 - began) for share in shares)
        can_warm = "warming" in engine_named(self.schedule.name).keys
        warming = yield from self._until(warm if can_warm else 0, 0, warming=True)
        before = clock.spent
        burn_in = yield from self._until(burnt, warming, at_least=1)
        each_sweep = (clock.spent - before) / (burn_in - warming)
        lag = max(1, int((1 - clock.spent) / each_sweep / _SAMPLES))

        samples, each_sample = 0, 0.0
        while not samples or clock.spent + each_sample / 2 < 1:
            before, sweeps = clock.spent, range(burn_in + samples * lag, burn_in + (samples + 1) * lag)
            self._sampler.sweep(sweeps)
            self.done, samples = clock.spent, samples + 1
            yield sweeps, True
            each_sample = clock.spent - before
        self.schedule = replace(
            self.schedule, seconds=None, warming=warming, burn_in=burn_in, samples=samples, lag=lag
        )

    def _until(
        self, share: float, sweep: int, warming: bool = False, at_least: int = 0
    ) -> Generator[Stretch, None, int]:
        """Sweep until that share of the budget is spent. Returns the number of the next sweep."""
        read, fewest = sweep, sweep + at_least
        while sweep < fewest or self._clock.spent < share:
            self._sampler.sweep(range(sweep, sweep + 1), warming)
            sweep, self.done = sweep + 1, self._clock.spent
            if sweep % _SWEEPS_BETWEEN_READINGS == 0:
                yield range(read, sweep), False
                read = sweep
        if sweep > read:
            yield range(read, sweep), False
        return sweep
