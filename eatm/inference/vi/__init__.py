"""Stochastic variational inference in Pyro. docs/variational.md derives the bound and the steps."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING

from eatm.errors import EatmError
from eatm.inference.engines import Engine

if TYPE_CHECKING:
    import torch

    from eatm.inference.chains import Chain
    from eatm.inference.problem import Problem
    from eatm.settings import Settings
    from eatm.stopwatch import Stopwatch


def require_pyro(user: str) -> None:
    if find_spec("pyro") is None:
        raise EatmError(
            f'{user} needs Pyro. Run `pip install pyro-ppl`, or `pip install ".[vi]"` in a clone.'
        )


class VariationalInference(Engine):
    lengths = ("passes",)
    keys = (*lengths, "batch_size", "warming", "soft_updates", "seconds")
    devices = ("cpu", "cuda")
    runs_pyro = True

    def libraries(self, settings: "Settings") -> Sequence[str]:
        return ("pyro-ppl",)

    def require(self, settings: "Settings", device: "torch.device") -> None:
        require_pyro("inference=vi")

    def fit(
        self, problems: Sequence["Problem"], device: "torch.device", stopwatch: "Stopwatch"
    ) -> list[list["Chain"]]:
        with stopwatch("compiling"):
            from eatm.inference.vi.restarts import train
        with stopwatch("fitting"):
            return [train(problem, device, stopwatch) for problem in problems]
