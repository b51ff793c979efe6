"""The blocked Gibbs sweep on the Numba kernels, spread over threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from eatm.inference.batch import Batch
from eatm.inference.gibbs.cpu.arrays import Draws, State, Text
from eatm.inference.gibbs.cpu.assignments import count_words, sweep_documents
from eatm.inference.gibbs.cpu.dirichlets import WORDS_PER_BLOCK, draw_proportions, draw_word_weights
from eatm.inference.gibbs.cpu.lanes import LANES
from eatm.model.corpus import Corpus
from eatm.model.counts import ASPECT, BACKGROUND, DOCUMENT
from eatm.model.parameters import Parameters

_TOKENS_PER_CHUNK = 1024
# With less work than this, handing it to a thread costs more than it saves.
_TOKENS_PER_THREAD = 20_000


def _even_bounds(cumulative_work: np.ndarray, parts: int) -> np.ndarray:
    """[items + 1] -> the bounds of at most `parts` ranges of items, with about equal work."""
    inner = np.searchsorted(cumulative_work, np.linspace(0, cumulative_work[-1], parts + 1)[1:-1])
    return np.unique([0, *inner, len(cumulative_work) - 1]).astype(np.int64)


class _Plan:
    """How each step over one corpus divides among `threads`. The results do not depend on it."""

    def __init__(self, corpus: Corpus, threads: int) -> None:
        self.text = text = Text.of(corpus)
        parts = max(1, min(threads, corpus.token_count // _TOKENS_PER_THREAD))
        self.blocks = -(-corpus.vocabulary_size // WORDS_PER_BLOCK)

        by_word = np.argsort(text.words, kind="stable").astype(np.uint32)
        words = text.words[by_word]
        word_offsets = np.searchsorted(words, np.arange(corpus.vocabulary_size + 1))
        self.word_parts = [
            (
                by_word[word_offsets[first] : word_offsets[last]],
                words[word_offsets[first] : word_offsets[last]],
                first,
                last,
            )
            for first, last in pairwise(_even_bounds(word_offsets + 2 * np.arange(len(word_offsets)), parts))
        ]
        self.block_parts = list(pairwise(_even_bounds(np.arange(self.blocks + 1), parts)))

        document_tokens = text.sentence_offsets[text.document_offsets]
        chunks = _even_bounds(document_tokens, max(1, corpus.token_count // _TOKENS_PER_CHUNK))
        self.document_parts = [
            (chunks[first : last + 1],)
            for first, last in pairwise(_even_bounds(document_tokens[chunks], parts))
        ]


class NumbaSampler:
    """Threads take whole runs where there are enough, and otherwise share each run's steps."""

    def __init__(self, batch: Batch, threads: int) -> None:
        self._batch = batch
        self._run_threads = min(threads, len(batch.runs))
        self._step_threads = threads // self._run_threads
        plans = {corpus: _Plan(corpus, self._step_threads) for corpus in dict.fromkeys(batch.corpora)}
        self._plans = [plans[corpus] for corpus in batch.corpora]
        self._states = [State.of(batch, index) for index in range(len(batch.runs))]
        self._draws = list(map(_allocate, self._states, self._plans))
        self._run_pool, self._step_pool = ThreadPoolExecutor(self._run_threads), ThreadPoolExecutor(threads)

    def sweep(self, sweeps: range, warming: bool = False) -> None:
        run_all = self._run_pool.map if self._run_threads > 1 else map
        list(run_all(partial(self._sweep_run, sweeps, warming), range(len(self._states))))

    def _sweep_run(self, sweeps: range, warming: bool, index: int) -> None:
        run, plan, state, draws = (
            self._batch.runs[index],
            self._plans[index],
            self._states[index],
            self._draws[index],
        )
        priors = self._batch.priors[index]
        for sweep in sweeps:
            key = run.seed, run.chain, sweep
            self._share(partial(draw_word_weights, state, draws, priors, key, warming), plan.block_parts)
            draw_proportions(state, draws, priors, key)
            documents = partial(sweep_documents, plan.text, state, draws, priors.document_words, key, warming)
            state.aspect_counts[:], state.role_counts[:] = map(
                sum, zip(*self._share(documents, plan.document_parts), strict=True)
            )
            self._share(partial(count_words, state), plan.word_parts)
            for cell, observations in run.steering.items():
                state.word_counts[cell] += observations

    def _share(self, step: Callable[..., Any], parts: list[Any]) -> list[Any]:
        others = [self._step_pool.submit(step, *part) for part in parts[1:]]
        return [step(*parts[0]), *(other.result() for other in others)]

    def parameters(self, index: int) -> Parameters:
        """What a run's last sweep drew."""
        draws, columns = self._draws[index], self._batch.aspect_count + 1
        roles = draws.roles.astype(np.float64)
        scales = draws.word_scales[:columns] / roles[[ASPECT] * (columns - 1) + [BACKGROUND]]
        words = draws.word_weights[:-LANES].reshape(-1, columns) * scales
        arrays = draws.aspects, roles, words, draws.pair_weights / roles[DOCUMENT]
        return Parameters(*(torch.tensor(array, dtype=torch.float32) for array in arrays))


def _allocate(state: State, plan: _Plan) -> Draws:
    zeros, columns = partial(np.zeros, dtype=np.float32), state.word_counts.shape[1]
    return Draws(
        aspects=zeros(state.aspect_counts.shape),
        roles=zeros(3),
        word_weights=zeros(state.word_counts.size + LANES),
        word_scales=zeros(columns + LANES),
        block_totals=zeros((plan.blocks, columns + LANES)),
        pair_weights=zeros(state.pair_counts.shape),
    )
