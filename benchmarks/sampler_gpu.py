"""Tokens per second of the Triton sweep beside the plain PyTorch one, and the card's bandwidth.

    eatm prepare -m "input=DATA/categories/*" model=paper out=prepared
    python benchmarks/sampler_gpu.py prepared

The corpus is all of them together, repeated. Needs PyTorch, Triton, NumPy, SciPy and safetensors only.
"""

import argparse
import statistics
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from eatm.inference.batch import Batch, Run
from eatm.inference.gibbs.cuda.blocked import TritonSampler
from eatm.inference.gibbs.plain import PlainSampler
from eatm.model.corpus import Corpus
from eatm.text.encoded import EncodedCorpus, numbered, offsets_of

ASPECTS, SETTLING_SWEEPS = 10, 200
CUDA = torch.device("cuda")


def joined(corpora: list[EncodedCorpus], tokens: int) -> EncodedCorpus:
    """Repeated to at least so many `tokens`, with its words numbered by falling frequency as ever."""
    numbers = numbered(list(dict.fromkeys(word for corpus in corpora for word in corpus.vocabulary)))
    words = np.concatenate([corpus.renumbered(numbers).words for corpus in corpora])
    order, times = np.argsort(-np.bincount(words), kind="stable"), -(-tokens // len(words))
    sentences, documents = (
        offsets_of(np.concatenate([np.diff(getattr(corpus, offsets)) for corpus in corpora] * times))
        for offsets in ("sentence_offsets", "document_offsets")
    )
    spellings = list(numbers)
    return EncodedCorpus(
        np.tile(order.argsort()[words], times), sentences, documents, tuple(spellings[one] for one in order)
    )


def median_seconds(work: Callable[[int], object], repeats: int = 5) -> float:
    times = []
    for repeat in range(repeats + 1):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        start.record()
        work(repeat)
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end) / 1000)
    return statistics.median(times[1:])


def sweep_seconds(sampler: TritonSampler | PlainSampler, sweeps: int) -> float:
    first = SETTLING_SWEEPS
    return (
        median_seconds(lambda turn: sampler.sweep(range(first + turn * sweeps, first + (turn + 1) * sweeps)))
        / sweeps
    )


def bytes_per_sweep(corpus: Corpus) -> int:
    """What the nine kernels read and write if each touches an array once."""
    per_token = 8 + 12 + 2  # word and pair to score; these and the sentence to draw y; y
    per_pair = 12 + 8 + 4 + 4 + 8  # count to gamma; normalising; read twice; recount
    per_sentence = 8 + 8 * ASPECTS + 8  # offset and order; scores out and in; z out and in
    per_cell = 12 + 4 + 8 + 4 + 4 + 8
    cells = corpus.vocabulary_size * (ASPECTS + 1)
    return (
        per_token * corpus.token_count
        + per_pair * corpus.pair_count
        + per_sentence * corpus.sentence_count
        + per_cell * cells
    )


def print_kernel_times(sampler: TritonSampler) -> None:
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        sampler.sweep(range(1000, 1020))
        torch.cuda.synchronize()
    for event in sorted(profile.key_averages(), key=lambda event: -event.device_time_total)[:8]:
        print(f"    {event.key:28}{event.device_time_total / 20:7.0f} µs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prepared", type=Path)
    parser.add_argument("--tokens", type=int, default=15_000_000)
    arguments = parser.parse_args()
    corpora = [EncodedCorpus.load(one.parent) for one in sorted(arguments.prepared.rglob("encoded.json"))]
    corpus = Corpus.from_encoded(joined(corpora, arguments.tokens))
    tokens = corpus.token_count
    print(f"{torch.cuda.get_device_name()}: {tokens:,} tokens, {corpus.vocabulary_size:,} words")

    for transitions in (False, True):
        torch.cuda.reset_peak_memory_stats()
        batch = Batch([Run(corpus)], ASPECTS, transitions, CUDA)
        sampler = TritonSampler(batch)
        sampler.sweep(range(SETTLING_SWEEPS))
        peak = torch.cuda.max_memory_allocated() / tokens
        fused, plain = sweep_seconds(sampler, 50), sweep_seconds(PlainSampler(batch), 3)
        print(
            f"transitions={transitions}: Triton {tokens / fused / 1e9:.2f} G tokens/s, "
            f"PyTorch {tokens / plain / 1e9:.3f}, ratio {plain / fused:.1f}; "
            f"{bytes_per_sweep(corpus) / fused / 1e12:.2f} TB/s; peak {peak:.0f} bytes a token"
        )
        print_kernel_times(sampler)
        del batch, sampler

    source, target = torch.rand(2, 2**28, device=CUDA)
    print(f"copying: {2 * source.nbytes / median_seconds(lambda _: target.copy_(source)) / 1e12:.2f} TB/s")


if __name__ == "__main__":
    main()
