"""The seconds that each stage of a run takes."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.add(stage, time.perf_counter() - start)

    def add(self, stage: str, seconds: float) -> None:
        self.seconds[stage] = self.seconds.get(stage, 0.0) + seconds

    def share_out(self, others: Sequence["Stopwatch"], weights: Sequence[float]) -> None:
        total = sum(weights)
        for other, weight in zip(others, weights, strict=True):
            for stage, seconds in self.seconds.items():
                other.add(stage, seconds * weight / total)

    def metrics(self, *stages: str) -> dict[str, float]:
        """Of the given stages, or else of all."""
        return {f"{stage}_seconds": round(self.seconds[stage], 3) for stage in stages or self.seconds}
