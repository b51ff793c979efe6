"""Sampling a grid of 23 categories × 3 aspect counts × 3 values of β × 5 seeds, batched and one by one.

    eatm prepare -m "input=DATA/categories/*" out=prepared model=paper
    python benchmarks/grid_gpu.py prepared

Needs no spaCy, Hydra or Pyro. Kernels are compiled before the clock starts.
"""

import argparse
import itertools
import tempfile
import time
from pathlib import Path

import torch

from eatm.inference.batching import sample_together
from eatm.inference.problem import Problem
from eatm.model.corpus import Corpus
from eatm.settings import InferenceSettings, ModelSettings, Settings
from eatm.stopwatch import Stopwatch
from eatm.text.encoded import EncodedCorpus

ASPECTS, BETAS, SEEDS = (5, 10, 20), (0.01, 0.03, 0.1), range(5)
SCHEDULE = InferenceSettings(burn_in=100, samples=10, lag=10)


def problems_of(folder: Path, model: str, cache_dir: str) -> list[Problem]:
    problems = []
    for manifest in sorted(folder.glob("*/encoded.json")):
        encoded = EncodedCorpus.load(manifest.parent)
        corpus = Corpus.from_encoded(encoded)
        for aspects, beta, seed in itertools.product(ASPECTS, BETAS, SEEDS):
            variant = ModelSettings(name=model, aspects=aspects, beta=beta)
            settings = Settings(
                model=variant, inference=SCHEDULE, chains=1, seed=seed, device="cuda", cache_dir=cache_dir
            )
            problems.append(Problem(encoded, corpus, settings, aspects))
    return problems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prepared", type=Path)
    parser.add_argument("--model", default="paper")
    parser.add_argument("--every", type=int, default=16, help="time every so-manieth run alone")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache_dir:
        problems = problems_of(arguments.prepared, arguments.model, cache_dir)
        list(
            sample_together(
                list({problem.aspect_count: problem for problem in problems}.values()), Stopwatch()
            )
        )

        start = time.perf_counter()
        batched = dict(sample_together(problems, Stopwatch()))
        together = time.perf_counter() - start

        some, start = problems[:: arguments.every], time.perf_counter()
        alone = dict(result for problem in some for result in sample_together([problem], Stopwatch()))
        one_by_one = (time.perf_counter() - start) * len(problems) / len(some)
    same = sum(torch.equal(alone[one][0].parameters.words, batched[one][0].parameters.words) for one in some)
    print(
        f"{torch.cuda.get_device_name()}, model={arguments.model}: {len(problems):,} runs "
        f"of {SCHEDULE.sweeps} sweeps in {together:.1f} s; one by one {one_by_one:.0f} s "
        f"(scaled from {len(some)} runs), ratio {one_by_one / together:.1f}; "
        f"{same} of {len(some)} equal bit for bit; "
        f"peak {torch.cuda.max_memory_allocated() / 2**30:.1f} GiB"
    )


if __name__ == "__main__":
    main()
