"""Where chains start: at the consensus of many short ones.

A chain stays in the mode that its first sweeps find, and each seed finds another. What many such chains
agree on hardly depends on the seed. Scouts have more aspects than are asked for, so that the consensus,
and not chance, decides which of them to merge.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from eatm.inference.batch import Batch, Run
from eatm.inference.centres import Sampler
from eatm.inference.clock import Clock
from eatm.inference.consensus import consensus
from eatm.inference.devices import using_resources
from eatm.inference.pairing import matched, overlaps
from eatm.inference.problem import Problem
from eatm.inference.schedules import FEWEST_SCOUTS, SCOUT_SWEEPS
from eatm.model.corpus import Corpus, segment_sums

_MOST_TOKENS = 250_000  # that scouts read
_FIRST_CHAIN = 2**16  # above any chain's number, which keys its random draws
_SCOUTS_AT_ONCE = 4
_SHARE_OF_BUDGET = 0.33


def scouted_aspects(count: int) -> int:
    return count + count // 2


def scout(
    problems: Sequence[Problem],
    first_roles: Callable[[Problem], Sequence[int]],
    build: Callable[[Batch], Sampler],
    device: torch.device,
    clock: Clock,
    advance: Callable[[int], None],
) -> tuple[list[Tensor], int]:
    """Each problem's first z [sentences], and how many scouts each sent. Too few give no starts."""
    first = problems[0]
    wanted, count = first.schedule.scouts or 0, first.aspect_count
    is_paced = bool(first.schedule.seconds)
    parts = {corpus: _part(corpus) for corpus in {problem.corpus for problem in problems}}
    votes: list[list[np.ndarray]] = [[] for _ in problems]
    threads = torch.get_num_threads()
    at_once = threads if is_paced else max(_SCOUTS_AT_ONCE, threads // len(problems))
    while (sent := len(votes[0])) < wanted and not (is_paced and clock.spent > _SHARE_OF_BUDGET):
        numbers = range(_FIRST_CHAIN + sent, _FIRST_CHAIN + min(wanted, sent + at_once))
        runs = [
            Run(
                parts[one.corpus],
                one.variant.priors,
                int(one.settings.seed),
                number,
                one.steering,
                first_roles(one),
            )
            for one in problems
            for number in numbers
        ]
        batch = Batch(runs, scouted_aspects(count), first.variant.transitions, device)
        build(batch).sweep(range(SCOUT_SWEEPS), warming=True)
        for index, aspects in enumerate(np.split(batch.aspects.cpu().numpy(), batch.sentence_starts[1:-1])):
            votes[index // len(numbers)].append(aspects)
        advance(len(numbers))
    if sent < (FEWEST_SCOUTS if is_paced else 1):
        return [], 0
    with using_resources(1):
        return [
            _start(one, parts[one.corpus], np.array(own)) for one, own in zip(problems, votes, strict=True)
        ], sent


def _part(corpus: Corpus) -> Corpus:
    """Evenly spaced documents of a large corpus."""
    if (step := math.ceil(corpus.token_count / _MOST_TOKENS)) <= 1:
        return corpus
    part = corpus.take(torch.arange(0, corpus.document_count, step, device="cpu"))[0]
    return part if part.token_count else corpus


def _start(problem: Problem, part: Corpus, votes: np.ndarray) -> Tensor:
    count, seeded = problem.aspect_count, len(problem.seed_words)
    clusters = consensus(votes, count)
    if seeded:  # the cluster that the scouts gave to seed words takes their aspect's number
        shared = sum(overlaps(own, clusters, scouted_aspects(count))[:count, :count] for own in votes)
        clusters = matched(shared * (np.arange(count) < seeded)[:, None]).argsort()[clusters]
    aspects = torch.from_numpy(clusters)
    return aspects if part is problem.corpus else _extended(problem.corpus, part, aspects, count)


def _extended(corpus: Corpus, part: Corpus, aspects: Tensor, count: int) -> Tensor:
    """[sentences] z of the whole corpus, by naive Bayes from z of its `part`."""
    cells = part.words.long() * count + aspects[part.token_sentences]
    counts = cells.bincount(minlength=corpus.vocabulary_size * count).view(-1, count).float()
    shares = counts / counts.sum(0).clamp(min=1) + (counts.sum(1, keepdim=True) + 1) / part.token_count
    chunks = corpus.sentence_chunks(_MOST_TOKENS)
    return torch.cat(
        [segment_sums(shares[corpus.words[tokens]].log(), offsets).argmax(1) for tokens, offsets in chunks]
    )
