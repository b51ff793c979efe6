"""What a job of `grid` costs beside its sweeps, here and in the release.

    python benchmarks/job_cost.py DATA [--categories physicist film] [--seeds 5] [--threads 1]

The cost is the grid's time less that of the sampler's sweeps, for each job. It includes reading the
cached parses. Imports and compiling are left out. With one thread, nothing hides behind the sampling.
"""

import argparse
from pathlib import Path

from revisions import RELEASE, serving


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--categories", nargs="+", default=["physicist", "school", "us_company"])
    parser.add_argument("--aspects", nargs="+", type=int, default=[5, 10, 20])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--model", default="paper")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--release", default=RELEASE)
    arguments = parser.parse_args()
    inputs = [str(arguments.data / f"categories/{name}.jsonl.gz") for name in arguments.categories]
    axes = {"model.aspects": arguments.aspects, "seed": list(range(arguments.seeds))}
    settings = {"model": arguments.model, "inference": {"burn_in": 100}, "chains": 1, "holdout": 0.1}
    settings |= {"threads": arguments.threads, "device": "cpu"}
    costs = []
    for name, revision, keywords in (
        (arguments.release, arguments.release, {}),
        ("outputs=all", None, {}),
        ("outputs=model", None, {"outputs": "model"}),
    ):
        own = settings if revision else settings | {"edition": 1}  # the release's own jobs
        with serving(revision) as call:
            call("grid", inputs, {}, own, keywords)  # which fills the caches
            jobs, seconds, sweeping = call("grid", inputs, axes, own, keywords)
        costs.append((seconds - sweeping) / jobs)
        print(
            f"{name}: {jobs} jobs in {seconds:.1f} s; each {sweeping / jobs:.3f} s of sweeps and "
            f"{costs[-1]:.3f} s beside them, {costs[-1] / costs[0]:.3f} of the release's",
            flush=True,
        )


if __name__ == "__main__":
    main()
