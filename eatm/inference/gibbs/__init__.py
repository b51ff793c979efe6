"""The blocked Gibbs sampler: `plain` defines its sweep, and `cpu` and `cuda` make it fast."""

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


class BlockedGibbs(Engine):
    lengths = ("burn_in", "samples", "lag")
    keys = (*lengths, "kernel", "scouts", "warming", "soft_updates", "seconds")
    devices = ("cpu", "cuda")
    batches = True
    scouting = True

    def libraries(self, settings: "Settings") -> Sequence[str]:
        return () if settings.device == "cpu" else ("triton",)

    def held_to_cpu_by(self, settings: "Settings") -> str | None:
        return "inference.kernel=numba" if settings.inference.kernel == "numba" else None

    def require(self, settings: "Settings", device: "torch.device") -> None:
        if settings.inference.kernel == "triton" and not (device.type == "cuda" and find_spec("triton")):
            raise EatmError("inference.kernel=triton needs a GPU and Triton. Use inference.kernel=auto.")

    def fit(
        self, problems: Sequence["Problem"], device: "torch.device", stopwatch: "Stopwatch"
    ) -> list[list["Chain"]]:
        from eatm.inference.gibbs.kernels import sample_blocked

        return sample_blocked(problems, device, stopwatch)
