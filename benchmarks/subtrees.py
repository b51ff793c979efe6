"""The time of the paper's pattern steps on real categories, and of the miner on awkward trees.

python benchmarks/subtrees.py DATA_FOLDER
"""

import argparse
import random
import time
import warnings
from pathlib import Path

from eatm import Settings, TemplateLearner
from mining import Tree, mine


def random_tree(size: int, labels: int) -> Tree:
    generator = random.Random(0)
    parents = [-1] + [generator.randrange(max(0, node - 8), node) for node in range(1, size)]
    return Tree([generator.randrange(labels) for _ in range(size)], parents)


def near_copies(tree: Tree) -> list[Tree]:
    """Exact copies would be merged before the search."""
    return [tree, Tree([*tree.labels, "extra"], [*tree.parents, 0])]


def time_awkward_trees() -> None:
    cases = {
        "two trees of 2,000 nodes": near_copies(random_tree(2000, 300)),
        "two chains 2,000 deep, of one label": near_copies(Tree("a" * 2000, range(-1, 1999))),
        "two lists of 500 like siblings": near_copies(Tree("r" + "a" * 500, [-1] + [0] * 500)),
        "1,000 copies of a tree of 40 nodes": [random_tree(40, 10)] * 1000,
    }
    print("| trees | steps | finished | seconds |\n|---|---|---|---|")
    for name, trees in cases.items():
        started = time.process_time()
        result = mine(trees, 2, "maximal")
        print(f"| {name} | {result.steps:,} | {result.complete} | {time.process_time() - started:.2f} |")


def time_categories(data: Path, names: list[str]) -> None:
    print("| category | sentences | patterns | finished | seconds |\n|---|---|---|---|---|")
    for name in names:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            learner = TemplateLearner(Settings.paper(threads=1)).fit(data / "categories" / f"{name}.jsonl.gz")
        finished = not any("budget" in str(warning.message) for warning in caught)
        sentences, patterns, seconds = (
            learner.metrics_[key] for key in ("sentences", "patterns", "mining_seconds")
        )
        print(f"| {name} | {sentences:,} | {patterns:,} | {finished} | {seconds:.1f} |")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--categories", nargs="+", default=["physicist", "village", "film", "footballer"])
    options = arguments.parse_args()
    time_awkward_trees()
    print()
    time_categories(options.data, options.categories)


if __name__ == "__main__":
    main()
