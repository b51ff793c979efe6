"""Variational inference beside the blocked sampler: its cost on the physicists, and NMI on gold aspects.

    python benchmarks/variational.py DATA

Default settings on one core. Seconds are CPU seconds of the fit, and memory is the process's peak.
"""

import argparse
import resource
import statistics
import time
from dataclasses import replace
from pathlib import Path

from sklearn.metrics import normalized_mutual_info_score

from eatm.inference.devices import using_resources
from eatm.inference.fitting import Fit, fit
from eatm.inference.problem import Problem
from eatm.model.material import Material
from eatm.settings import InferenceSettings, ModelSettings, Settings
from eatm.stopwatch import Stopwatch
from eatm.text.prepared import open_corpus

MODELS, ENGINES = ("paper", "extended"), ("vi", "gibbs")


def prepare(path: Path, model: str) -> tuple[Material, Settings]:
    settings = Settings(model=ModelSettings(name=model), threads=1, device="cpu")
    return Material.of(open_corpus(path, settings), settings), settings


def timed_fit(material: Material, settings: Settings, engine: str, seed: int = 0) -> tuple[Fit, float]:
    settings = replace(settings, inference=InferenceSettings(name=engine), seed=seed)
    count = int(settings.model.aspects)
    problem = Problem(material.encoded, material.corpus, settings, count, features=material.features)
    start = time.process_time()
    return fit(problem, Stopwatch()), time.process_time() - start


def print_cost(path: Path) -> None:
    for engine in ENGINES:  # VI first, so that the peak is its own
        for model in MODELS:
            fitted, seconds = timed_fit(*prepare(path, model), engine)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
            print(
                f"{path.name} {model} {engine}: {seconds:.1f} s, peak {peak:.2f} GB, "
                f"log joint {fitted.best.log_joint:.3f}, ELBO {fitted.best.elbo}",
                flush=True,
            )


def print_quality(paths: list[Path], model: str, seeds: int) -> None:
    scores: dict[str, list[float]] = {engine: [] for engine in ENGINES}
    for path in paths:
        material, settings = prepare(path, model)
        gold = [
            label for one in material.documents(material.training) for label in one.document.fields["aspects"]
        ]
        for engine in ENGINES:
            fits = (timed_fit(material, settings, engine, seed)[0] for seed in range(seeds))
            scores[engine].append(
                statistics.mean(normalized_mutual_info_score(gold, one.assignment.aspects) for one in fits)
            )
            print(f"{path.name} {model} {engine}: NMI {scores[engine][-1]:.3f}", flush=True)
    for engine in ENGINES:
        print(f"mean {model} {engine}: NMI {statistics.mean(scores[engine]):.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()
    with using_resources(1):
        print_cost(arguments.data / "categories" / "physicist.jsonl.gz")
        for model in MODELS:
            print_quality(sorted(arguments.data.glob("aspects/*.jsonl.gz")), model, arguments.seeds)


if __name__ == "__main__":
    main()
