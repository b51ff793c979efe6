"""A run's sweeps as a numbered list of tasks, which any number of threads take in turn.

A sweep has three steps: the word table's parts, the proportions, and the chunks of documents. A step's
tasks may run at once, but only when the step before is finished. Results do not depend on who took what.
"""

import numpy as np

from eatm.inference.gibbs.cpu import atomics
from eatm.inference.gibbs.cpu.arrays import Draws, State, Text, borrowed
from eatm.inference.gibbs.cpu.compiler import inlined, kernel
from eatm.inference.gibbs.cpu.dirichlets import draw_pair_weights, draw_proportions, draw_word_weights
from eatm.inference.gibbs.cpu.division import Plan, chunk_of
from eatm.inference.gibbs.cpu.sentence_aspects import draw_aspects
from eatm.inference.gibbs.cpu.sentence_scores import score_sentences, weigh_general_roles
from eatm.inference.gibbs.cpu.word_roles import draw_sources, move_tokens
from eatm.model.priors import Priors

# A queue's progress is two counts of tasks.
_TAKEN, _FINISHED = range(2)
_NO_TASK = -1
# Outlasts a task. If another thread takes longer, it has probably lost its core.
_LOOKS_FOR_A_TASK = 50_000
# Python hears of an interrupt only between calls.
_TASKS_PER_CALL = 4096


def no_progress(queues: int) -> np.ndarray:
    """[queues, 16] the counters, padded so that two queues share no cache line."""
    return np.zeros((queues, 16), np.int64)


def close(progress: np.ndarray) -> None:
    """Let no thread take a further task of these queues."""
    progress[..., _TAKEN] = np.iinfo(np.int64).max


@inlined
def _take(progress: np.ndarray, total: int, per_sweep: int, table_parts: int) -> int:
    """The next task, if it can start soon. Waking a thread takes as long as a task, so this one spins."""
    for _ in range(_LOOKS_FOR_A_TASK):
        task = atomics.read(progress, _TAKEN)
        if task >= total:
            break
        place = task % per_sweep
        first_of_step = task - place + (0 if place < table_parts else min(place, table_parts + 1))
        can_start = atomics.read(progress, _FINISHED) >= first_of_step
        if can_start and atomics.replace(progress, _TAKEN, task, task + 1):
            return task
    return _NO_TASK


@kernel
def take_tasks(
    text: Text,
    state: State,
    draws: Draws,
    priors: Priors,
    plan: Plan,
    seed: int,
    chain: int,
    sweeps: np.ndarray,
    warming: bool,
    progress: np.ndarray,
    alone: bool,
) -> bool:
    """Work on `sweeps` for a while, and tell whether tasks are left. If `alone`, no other thread may join."""
    text, state, draws, plan = borrowed(text), borrowed(state), borrowed(draws), borrowed(plan)
    table_parts, chunks = len(plan.blocks) - 1, len(plan.documents) - 1
    per_sweep = table_parts + 1 + chunks
    total = per_sweep * len(sweeps)
    for _ in range(_TASKS_PER_CALL):
        task = _take(progress, total, per_sweep, table_parts)
        if task == _NO_TASK:
            break
        key, place = (seed, chain, sweeps[task // per_sweep]), task % per_sweep
        if place < table_parts:
            draw_word_weights(state, draws, priors, key, warming, plan.blocks[place], plan.blocks[place + 1])
        elif place == table_parts:
            draw_proportions(state, draws, priors, key)
            state.aspect_counts[:] = 0
        else:
            chunk = chunk_of(text, plan, place - table_parts - 1)
            draw_pair_weights(text, state, draws, priors.document_words, key, warming, chunk)
            background, general = weigh_general_roles(text, draws, chunk)
            scores = score_sentences(text, draws, chunk, general, state.feature_logs)
            draw_aspects(text, state, draws, key, chunk, scores)
            sources = draw_sources(text, state, draws, key, chunk, background, general)
            move_tokens(text, state, chunk, sources, alone)
        atomics.add(progress, _FINISHED, 1)
    return atomics.read(progress, _TAKEN) < total
