"""The paper's collapsed sampler."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from eatm.inference.engines import Engine
from eatm.inference.gibbs import BlockedGibbs

if TYPE_CHECKING:
    import torch

    from eatm.inference.chains import Chain
    from eatm.inference.problem import Problem
    from eatm.settings import Settings
    from eatm.stopwatch import Stopwatch


class CollapsedGibbs(Engine):
    lengths = ("burn_in", "samples", "lag")
    keys = (*lengths, "scouts", "soft_updates", "seconds")

    def libraries(self, settings: "Settings") -> Sequence[str]:
        """The samplers' records name the same ones."""
        return BlockedGibbs().libraries(settings)

    def fit(
        self, problems: Sequence["Problem"], device: "torch.device", stopwatch: "Stopwatch"
    ) -> list[list["Chain"]]:
        from eatm.inference.sampling import Kernel, compile_kernel, sample

        with stopwatch("compiling"):
            from eatm.inference.collapsed.sequential import CollapsedSampler

            compile_kernel(kernel := Kernel("numba", CollapsedSampler), problems[0], device)
        return sample(problems, kernel, device, stopwatch)
