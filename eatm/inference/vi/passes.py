"""How many passes warm, and how many follow: by a schedule, or by the clock."""

from collections.abc import Iterator
from dataclasses import replace

from eatm.inference.clock import Clock
from eatm.settings import InferenceSettings

_WARMING_SHARE = 2 / 3  # of a budget
# What the last reading and the ELBO take, and what draws add to that, in passes.
_TO_FINISH, _TO_DRAW = 1.0, 8.0


class Passes:
    """
    Attributes:
        schedule: once a time budget is spent, the fixed one that makes the same passes.
    """

    def __init__(self, schedule: InferenceSettings, clock: Clock, with_draws: bool) -> None:
        self.schedule, self._clock, self._made = schedule, clock, 0
        self._reserved = _TO_FINISH + _TO_DRAW * with_draws

    @property
    def done(self) -> float:
        """The share of the fit that lies behind, once the current pass is made."""
        return self._clock.spent if self.schedule.seconds else self._made / self.schedule.passes

    def after(self, made: int) -> Iterator[int]:
        """For each pass after the `made` ones, its number since warming, or 0 if it warms."""
        if self.schedule.seconds:
            yield from self._by_the_clock()
            return
        for self._made in range(made + 1, self.schedule.passes + 1):  # noqa: B020
            yield max(0, self._made - (self.schedule.warming or 0))

    def _by_the_clock(self) -> Iterator[int]:
        clock, began = self._clock, self._clock.spent
        made, warming, end = 0, 0, 1.0
        while not made or clock.spent < end:
            made += 1
            if made == 1 or (warming == made - 1 and clock.spent < began + _WARMING_SHARE * (end - began)):
                warming = made
            yield made - warming
            end = 1 - (self._reserved + 0.5) * (clock.spent - began) / made
        self.schedule = replace(self.schedule, seconds=None, warming=warming, passes=made)
