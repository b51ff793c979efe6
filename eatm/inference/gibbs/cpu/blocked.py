"""The blocked Gibbs sweep on the Numba kernels, spread over threads."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import torch

from eatm.inference.batch import Batch
from eatm.inference.gibbs.cpu.arrays import Draws, State, Text
from eatm.inference.gibbs.cpu.division import Plan
from eatm.inference.gibbs.cpu.lanes import LANES
from eatm.inference.gibbs.cpu.task_queue import close, no_progress, take_tasks
from eatm.model.counts import ASPECT, BACKGROUND, DOCUMENT
from eatm.model.parameters import Parameters

_NAP_SECONDS = 1e-4


class NumbaSampler:
    """Threads take whole runs while there are any, and then help with those that are not finished."""

    def __init__(self, batch: Batch, threads: int) -> None:
        self._batch = batch
        self._texts = list(map(Text.of, batch.corpora))
        plans = {corpus: Plan.of(corpus, batch.aspect_count) for corpus in dict.fromkeys(batch.corpora)}
        self._plans = [plans[corpus] for corpus in batch.corpora]
        self._states = [State.of(batch, index) for index in range(len(batch.runs))]
        self._draws = list(map(_allocate, self._states, self._plans))
        # The order in which threads turn to the runs: each run once for every thread that it can keep busy.
        self._turns = [
            index
            for helpers in range(threads)
            for index, plan in enumerate(self._plans)
            if not helpers or 2 * (helpers + 1) < len(plan.documents)
        ]
        self._alone = np.bincount(self._turns) == 1
        self._map = ThreadPoolExecutor(threads).map if min(threads, len(self._turns)) > 1 else map

    def sweep(self, sweeps: range, warming: bool = False) -> None:
        progress = no_progress(len(self._states))
        try:
            list(self._map(partial(self._work, np.array(sweeps, np.int64), warming, progress), self._turns))
        finally:
            close(progress)  # An interrupt reaches only this thread.

    def _work(self, sweeps: np.ndarray, warming: bool, progress: np.ndarray, index: int) -> None:
        run, priors, plan = self._batch.runs[index], self._batch.priors[index], self._plans[index]
        arrays = self._texts[index], self._states[index], self._draws[index]
        queue = sweeps, warming, progress[index], self._alone[index]
        try:
            while take_tasks(*arrays, priors, plan, run.seed, run.chain, *queue):
                time.sleep(_NAP_SECONDS)
        finally:
            close(progress[index])  # After a failure, no other thread must wait for this one's task.

    def parameters(self, index: int) -> Parameters:
        """What a run's last sweep drew."""
        draws, columns = self._draws[index], self._batch.aspect_count + 1
        roles = draws.roles.astype(np.float64)
        scales = draws.word_scales[:columns] / roles[[ASPECT] * (columns - 1) + [BACKGROUND]]
        words = draws.word_weights[:-LANES].reshape(-1, columns) * scales
        arrays = draws.aspects, roles, words, draws.pair_weights / roles[DOCUMENT]
        return Parameters(*(torch.tensor(array, dtype=torch.float32) for array in arrays))


def _allocate(state: State, plan: Plan) -> Draws:
    zeros, columns = partial(np.zeros, dtype=np.float32), state.word_counts.shape[1]
    return Draws(
        aspects=zeros(state.aspect_counts.shape),
        roles=zeros(3),
        word_weights=zeros(state.word_counts.size + LANES),
        word_scales=zeros(columns + LANES),
        block_totals=zeros((plan.blocks[-1], columns + LANES)),
        pair_weights=zeros(state.pair_counts.shape),
    )
