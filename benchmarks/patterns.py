"""How many patterns a category yields, how many of each aspect's top ten have a slot, and how fast.

    python benchmarks/patterns.py DATA_FOLDER [CATEGORY ...] [--documents 400] [--show]

Whether a pattern is grammatical and meaningful takes a reader: --show prints each aspect's top ten.
"""

import argparse
import time
from itertools import islice
from pathlib import Path

from eatm import TemplateLearner
from eatm.io.reading import read_documents
from eatm.patterns.clauses import clause_patterns

TOP = 10


def measure(path: Path, limit: int | None, show: bool) -> None:
    documents = list(islice(read_documents(path), limit))
    learner = TemplateLearner(chains=1, threads=1).fit(documents)
    labelled = list(learner.transform(documents))
    started = time.process_time()
    clause_patterns(labelled, None)
    seconds = time.process_time() - started
    aspects = learner.template_.aspects
    top = [pattern for aspect in aspects for pattern in aspect.patterns[:TOP]]
    with_slot = sum(bool(pattern.slots) for pattern in top) / max(1, len(top))
    name, total = path.name.partition(".")[0], sum(len(aspect.patterns) for aspect in aspects)
    print(
        f"| {name} | {len(documents)} | {total} | {len(top)} | {with_slot:.2f} | {seconds:.1f} |", flush=True
    )
    for aspect in aspects if show else ():
        print(f"  {aspect.name}")
        for pattern in aspect.patterns[:TOP]:
            print(f"  {pattern.support:5}  {pattern.text}")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("categories", nargs="*", default=["*"])
    arguments.add_argument("--documents", type=int, help="read only so many of each category")
    arguments.add_argument("--show", action="store_true")
    options = arguments.parse_args()
    print(
        "| category | documents | patterns | in top tens | with a slot | CPU s |\n|---|---|---|---|---|---|"
    )
    for category in options.categories:
        for path in sorted(options.data.glob(f"categories/{category}.jsonl.gz")):
            measure(path, options.documents, options.show)


if __name__ == "__main__":
    main()
