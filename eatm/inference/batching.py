"""Sampling many problems in as few batches as the device's memory allows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import torch

from eatm.inference.chains import Chain
from eatm.inference.fitting import sample
from eatm.inference.problem import Problem
from eatm.inference.samplers import choose_engine
from eatm.stopwatch import Stopwatch

# On the CPU a batch only has to keep the cores busy.
_CPU_BYTES = 2**30
_SHARE_OF_FREE_GPU_MEMORY = 0.7
_MOST_RUNS = 2**16 - 1  # the limit of a CUDA grid's second axis


def sample_together(
    problems: Sequence[Problem], stopwatch: Stopwatch
) -> Iterator[tuple[Problem, list[Chain]]]:
    """Yield each problem with the chains that it gives alone, batch by batch."""
    groups = defaultdict(list)
    for problem in problems:
        settings = problem.settings
        groups[
            problem.aspect_count, problem.variant.transitions, repr(settings.inference), settings.device
        ].append(problem)
    for group in groups.values():
        _, device = choose_engine(group[0].settings.inference, group[0].settings.device)
        for batch in _split(group, _budget(device)):
            yield from zip(batch, sample(batch, stopwatch), strict=True)


def bytes_needed(problem: Problem) -> int:
    """A generous bound on the state, the draws, the averages and the temporaries of its chains."""
    corpus, columns = problem.corpus, problem.aspect_count + 1
    each_chain = (
        60 * corpus.token_count + 8 * columns * corpus.sentence_count + 40 * columns * corpus.vocabulary_size
    )
    return problem.settings.chains * each_chain


def _budget(device: torch.device) -> int:
    if device.type == "cpu":
        return _CPU_BYTES
    torch.cuda.empty_cache()
    return int(torch.cuda.mem_get_info(device)[0] * _SHARE_OF_FREE_GPU_MEMORY)


def _split(problems: Sequence[Problem], budget: int) -> Iterator[list[Problem]]:
    batch: list[Problem] = []
    size = runs = 0
    for problem in problems:
        size, runs = size + bytes_needed(problem), runs + problem.settings.chains
        if batch and (size > budget or runs > _MOST_RUNS):
            yield batch
            batch, size, runs = [], bytes_needed(problem), problem.settings.chains
        batch.append(problem)
    yield batch
