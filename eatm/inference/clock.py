"""A fit's seconds so far, its time budget, and the moments at which its estimates are kept for a curve."""

import time

import torch

from eatm.inference.devices import using_resources
from eatm.inference.problem import Problem
from eatm.model.parameters import Parameters
from eatm.model.soft_counts import soft_estimate

_SNAPSHOTS = (0.04, 0.1, 0.2, 0.35, 0.55, 0.75)  # as shares of the fit


class Clock:
    """Starts when it is made."""

    def __init__(self, problem: Problem, device: torch.device) -> None:
        self._device, self._start = device, time.perf_counter()
        self._snapshots = list(_SNAPSHOTS) if problem.snapshots else []
        self._budget = problem.schedule.seconds or 0.0
        if self._budget:
            self._budget -= min(self._budget / 2, self._seconds_to_conclude(problem))

    @property
    def seconds(self) -> float:
        if self._device.type == "cuda":
            torch.cuda.synchronize(self._device)
        return time.perf_counter() - self._start

    @property
    def spent(self) -> float:
        """The share of the budget, less what the estimates and labels will take after the engine's work."""
        return self.seconds / self._budget

    def wants_snapshot(self, done: float) -> bool:
        """Whether one is due, now that this share of the fit is `done`. It is then counted as taken."""
        before, self._snapshots = len(self._snapshots), [share for share in self._snapshots if share > done]
        return len(self._snapshots) < before and done < 1

    def _seconds_to_conclude(self, problem: Problem) -> float:
        """From the time of one pass like those of `soft_estimate`."""
        corpus, count, device = problem.corpus.to(self._device), problem.aspect_count, self._device
        rows = count + 1 if problem.variant.transitions else 1
        shapes = (rows, count), (3,), (corpus.vocabulary_size, count + 1), (corpus.pair_count,)
        flat = Parameters(*(torch.ones(shape, device=device) for shape in shapes))
        before = self.seconds
        with using_resources(1, device):
            soft_estimate(corpus, flat, problem.variant.priors, 0)
        return (self.seconds - before) * (
            1 + problem.features.position + 0.8 * (problem.schedule.soft_updates or 1)
        )
