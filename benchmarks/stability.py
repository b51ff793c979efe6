"""How far other seeds, and a run without a tenth of the documents, find the same aspects.

python benchmarks/stability.py DATA/categories/band.jsonl.gz DATA/aspects/school.jsonl.gz
"""

import argparse
import statistics
from dataclasses import replace
from pathlib import Path

import numpy as np

from eatm.inference.fitting import fit
from eatm.inference.pairing import agreement
from eatm.pipeline import encode, pose
from eatm.settings import LATEST_EDITION, Settings
from eatm.stopwatch import Stopwatch
from eatm.text.parse import ParsedCorpus
from eatm.text.prepared import open_corpus


def aspects(corpus: ParsedCorpus, settings: Settings) -> tuple[dict[int, np.ndarray], float]:
    """Those of each fitted document's sentences, by its position, and the seconds of the fit."""
    material = encode(corpus, settings, stopwatch := Stopwatch())
    found = fit(pose(material, settings, stopwatch), stopwatch).assignment.aspects.numpy()
    by_document = np.split(found, material.encoded.document_offsets[1:-1])
    return dict(zip(material.training, by_document, strict=True)), stopwatch.seconds["fitting"]


def shared(first: dict[int, np.ndarray], second: dict[int, np.ndarray]) -> float:
    both = [np.concatenate([run[document] for document in second]) for run in (first, second)]
    return agreement(both, Settings().model.aspects)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    print(f"{'':20} documents edition  two seeds  a tenth out  seconds")
    for path in arguments.inputs:
        corpus = open_corpus(path, Settings()).unpacked_if_small()
        for edition in (1, LATEST_EDITION):
            settings = Settings(edition=edition, threads=arguments.threads)
            runs, seconds = zip(
                *(aspects(corpus, replace(settings, seed=seed)) for seed in range(3)), strict=True
            )
            partial, _ = aspects(corpus, replace(settings, seed=3, holdout=0.1))
            seeds = statistics.mean(shared(runs[at], runs[at - 1]) for at in range(3))
            tenth = statistics.mean(shared(run, partial) for run in runs)
            name, size, time = path.name.split(".")[0], len(corpus.documents), statistics.median(seconds)
            print(
                f"{name:20} {size:9} {edition:7} {seeds:10.3f} {tenth:12.3f} {time:8.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
