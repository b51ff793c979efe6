"""What a template that was learned on 80% of a category finds in the rest, and how full its table is.

    python benchmarks/patterns.py DATA_FOLDER [CATEGORY ...] [--documents 1000] [--show 60]

Whether patterns and facts are good takes a reader. --show prints each aspect's top five patterns, and so many
sentences with their facts. Only the public API is used, so that any release can be measured.
"""

import argparse
import csv
import gzip
import json
import random
import tempfile
from itertools import islice
from pathlib import Path

from eatm import TemplateLearner

TOP = 5
OWN_COLUMNS = ("id", "title", "text")


def measure(path: Path, limit: int, shown: int) -> None:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        documents = [{key: row[key] for key in OWN_COLUMNS} for row in map(json.loads, islice(lines, limit))]
    cut = len(documents) * 4 // 5
    learner = TemplateLearner(chains=1, threads=1).fit(documents[:cut])
    with tempfile.TemporaryDirectory() as folder:
        metrics = learner.apply(documents[cut:], folder)
        with Path(folder, "facts.csv").open(encoding="utf-8-sig", newline="") as file:
            header, *rows = (row[len(OWN_COLUMNS) :] for row in csv.reader(file))
    filled = sum(bool(cell) for row in rows for cell in row) / (len(rows) * len(header))
    covered = metrics["sentences_with_facts"] / metrics["sentences"]
    name, patterns, seconds = (
        path.name.partition(".")[0],
        *map(learner.metrics_.get, ("patterns", "mining_seconds")),
    )
    print(
        f"| {name} | {patterns} | {len(header)} | {filled:.0%} | {covered:.0%} | {seconds:.1f} |", flush=True
    )
    for aspect in learner.template_.aspects if shown else ():
        print(
            f"  {aspect.name}", *(f"  {one.support:5}  {one.text}" for one in aspect.patterns[:TOP]), sep="\n"
        )
    sentences = (
        [one for found in learner.transform(documents[cut:]) for one in found.sentences()] if shown else []
    )
    for sentence in random.Random(0).sample(sentences, min(shown, len(sentences))):
        print(
            f"  {sentence.text}", *(f"      {fact.slot} = {fact.value}" for fact in sentence.facts), sep="\n"
        )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("categories", nargs="*", default=["*"])
    arguments.add_argument("--documents", type=int, default=1000, help="read only so many of each category")
    arguments.add_argument("--show", type=int, default=0)
    options = arguments.parse_args()
    print(
        "| category | patterns | columns | cells filled | sentences with a fact | seconds |"
        + "\n|"
        + "---|" * 6
    )
    for category in options.categories:
        for path in sorted(options.data.glob(f"categories/{category}.jsonl.gz")):
            measure(path, options.documents, options.show)


if __name__ == "__main__":
    main()
