"""Held-out perplexity of the three engines, in the time of 400 collapsed sweeps: one chain, one thread.

python benchmarks/equal_time.py DATA/categories/physicist.jsonl.gz DATA/categories/band.jsonl.gz
"""

import argparse
import statistics
from dataclasses import replace
from pathlib import Path

from eatm.model.material import Material
from eatm.pipeline import encode, fit
from eatm.settings import Settings
from eatm.stopwatch import Stopwatch
from eatm.text.prepared import open_corpus

SETTINGS = Settings(model="paper", chains=1, threads=1, device="cpu", holdout=0.2)


def measured(material: Material, seeds: int, **inference: object) -> tuple[float, float]:
    """The mean perplexity and the median seconds."""
    runs = [
        fit(material, replace(SETTINGS, seed=seed, inference=inference), Stopwatch()).metrics
        for seed in range(seeds)
    ]
    return statistics.mean(one["perplexity"] for one in runs), statistics.median(
        one["fitting_seconds"] for one in runs
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    names = "collapsed", "gibbs", "vi, 3 times", "gibbs, no scouts", "collapsed, drawn", "gibbs, drawn"
    print(f"{'perplexity (seconds)':20}", *(f"{name:>16}" for name in names))
    for path in arguments.inputs:
        material, seeds = encode(open_corpus(path, SETTINGS), SETTINGS, Stopwatch()), arguments.seeds
        soft, drawn = (measured(material, seeds, name="collapsed", soft_updates=count) for count in (None, 0))
        row = [
            soft,
            measured(material, seeds, name="gibbs", seconds=soft[1]),
            measured(material, seeds, name="vi", seconds=3 * soft[1]),
            measured(material, seeds, name="gibbs", seconds=soft[1], scouts=0),
            drawn,
            measured(material, seeds, name="gibbs", seconds=drawn[1], soft_updates=0),
        ]
        print(
            f"{path.name.split('.')[0]:20}",
            *(f"{score:9.0f} ({seconds:4.2f})" for score, seconds in row),
            flush=True,
        )


if __name__ == "__main__":
    main()
