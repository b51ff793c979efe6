"""The samplers' step for sentences' features: each aspect's centre μᵃ given z.

Given the centres, features only add a term to each sentence's scores, which every kernel takes from
`Batch.feature_logs`. Both steps are exact, so it does no harm that this one comes less often.
"""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from eatm.inference.batch import Batch

SWEEPS_BETWEEN_CENTRES = 5
# As the features lie on a grid too, their products add up exactly, whatever the batch and the threads.
_GRID = 2.0**-24
_CELLS_AT_ONCE = 2**24


class Sampler(Protocol):
    def sweep(self, sweeps: range, warming: bool = False) -> None:
        """Advance every run. A sweep's number keys its random draws."""


def _stacks(batch: Batch) -> Iterator[tuple[range, Tensor, slice]]:
    """Neighbouring runs on one corpus, its features [sentences, F], and where their sentences lie."""
    for corpus, group in groupby(range(len(batch.runs)), batch.corpora.__getitem__):
        assert corpus.features is not None
        indices, size = (
            list(group),
            max(1, _CELLS_AT_ONCE // max(1, corpus.sentence_count * batch.aspect_count)),
        )
        for first in indices[::size]:
            runs = range(first, min(first + size, indices[-1] + 1))
            yield (
                runs,
                corpus.features,
                slice(batch.sentence_starts[runs.start], batch.sentence_starts[runs.stop]),
            )


def feature_sums(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    """Each aspect's Σx [runs, A, F], and its number of sentences [runs, A]."""
    sums = []
    for runs, features, sentences in _stacks(batch):
        aspects = batch.aspects[sentences].view(len(runs), 1, -1).long()
        members = features.new_zeros(len(runs), batch.aspect_count, len(features)).scatter_(1, aspects, 1.0)
        sums.append(members @ features)
    return torch.cat(sums).cpu().numpy(), batch.aspect_counts.sum(1).cpu().numpy()


def draw_centres(batch: Batch, sweep: int) -> None:
    """Draw every μᵃ from its Normal posterior, and set `feature_logs` by them."""
    sums, sizes = feature_sums(batch)
    noise = [
        np.random.default_rng([run.seed, run.chain, sweep, 1]).normal(size=sums.shape[1:])
        for run in batch.runs
    ]
    precisions = sizes[..., None] + 1.0
    centres = np.round((sums / precisions + np.array(noise) / np.sqrt(precisions)) / _GRID) * _GRID
    on_device, halves = (
        torch.from_numpy(one).to(batch.device) for one in (centres, (centres**2).sum(-1) / 2)
    )
    for runs, features, sentences in _stacks(batch):
        own = slice(runs.start, runs.stop)
        logs = (on_device[own] @ features.T).sub_(halves[own, :, None])  # [runs, A, sentences]
        logs.sub_(logs.amax(1, keepdim=True)).mul_(1 / math.log(2))
        batch.feature_logs[sentences].view(len(runs), -1, batch.aspect_count).copy_(logs.transpose(1, 2))


class WithCentres:
    """A kernel's sampler, with the centres drawn before every few of its sweeps."""

    def __init__(self, batch: Batch, sampler: Sampler) -> None:
        self._batch, self._sampler = batch, sampler

    def sweep(self, sweeps: range, warming: bool = False) -> None:
        due = [sweep for sweep in sweeps if sweep % SWEEPS_BETWEEN_CENTRES == 0]
        for first, last in pairwise(sorted({sweeps.start, *due, sweeps.stop})):
            if first % SWEEPS_BETWEEN_CENTRES == 0:
                draw_centres(self._batch, first)
            self._sampler.sweep(range(first, last), warming)
