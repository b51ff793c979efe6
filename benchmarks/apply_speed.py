"""The speed and memory of `apply` on one core, given the parse.

    python benchmarks/apply_speed.py DATA [--category physicist] [--documents 5000 15000]

A template is learned from the category, whose documents are then repeated to each size. Each size runs in a
process of its own, and its CPU time covers everything from reading the file to writing the report.
"""

import argparse
import json
import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import eatm
from eatm.io.reading import read_documents
from eatm.io.storage import write_json_lines


def learn(source: Path, run: Path) -> None:
    eatm.TemplateLearner(chains=1, threads=1).fit(source).save(run)


def measure(run: Path, source: Path, out: Path) -> dict[str, object]:
    learner = eatm.TemplateLearner.load(run, threads=1)
    start = time.process_time()
    metrics = learner.apply(source, out)
    seconds = time.process_time() - start
    stages = {
        key.removesuffix("_seconds"): value for key, value in metrics.items() if key.endswith("_seconds")
    }
    return {
        "documents": metrics["documents"],
        "sentences": metrics["sentences"],
        "sentences_per_cpu_second": round(metrics["sentences"] / seconds),
        "peak_megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        "stage_shares": {stage: round(value / sum(stages.values()), 2) for stage, value in stages.items()},
    }


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("data", type=Path)
    options.add_argument("--category", default="physicist")
    options.add_argument("--documents", type=int, nargs="+", default=[5000, 15000])
    arguments = options.parse_args()
    source = arguments.data / "categories" / f"{arguments.category}.jsonl.gz"
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as scratch, fresh:
        run, repeated, out = (Path(scratch, name) for name in ("run", "input.jsonl", "out"))
        fresh.submit(learn, source, run).result()
        for size in arguments.documents:
            documents = enumerate(islice(cycle(read_documents(source)), size))
            write_json_lines(
                repeated, ({"id": n, "title": one.title, "text": one.text} for n, one in documents)
            )
            print(json.dumps(fresh.submit(measure, run, repeated, out).result()), flush=True)


if __name__ == "__main__":
    main()
