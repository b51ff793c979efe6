"""Every sampler on every device that it runs on here."""

from dataclasses import dataclass

import pytest
import torch

from eatm.inference.batch import Batch
from eatm.inference.centres import WithCentres
from eatm.inference.collapsed.sequential import CollapsedSampler
from eatm.inference.gibbs.kernels import build_sampler

GPU = torch.cuda.is_available()


@dataclass(frozen=True)
class Engine:
    kernel: str
    device: str

    @property
    def interpreted(self):
        return (self.kernel, self.device) == ("triton", "cpu")

    def start(self, runs, aspect_count, transitions=False, threads=1):
        if self.kernel == "triton":
            pytest.importorskip("triton")
        batch = Batch(runs, aspect_count, transitions, torch.device(self.device))
        if self.kernel == "collapsed":
            sampler = CollapsedSampler(batch, threads)
        else:
            sampler = build_sampler(self.kernel, batch, threads)
        return batch, WithCentres(batch, sampler) if batch.has_features else sampler

    def __str__(self):
        return f"{self.kernel}-{self.device}"


PLAIN, NUMBA, COLLAPSED = Engine("torch", "cpu"), Engine("numba", "cpu"), Engine("collapsed", "cpu")
TRITON = Engine("triton", "cuda" if GPU else "cpu")
KERNELS = [NUMBA, TRITON]
BLOCKED = [PLAIN, *KERNELS, *[Engine("torch", "cuda")] * GPU]

on_kernels = pytest.mark.parametrize("engine", KERNELS, ids=str)
on_every_model = pytest.mark.parametrize(
    ("engine", "transitions"),
    [(e, t) for e in (COLLAPSED, *BLOCKED) for t in (False, True)],
    ids=str,
)
