"""The time of the paper's pattern steps on real categories, and of the miner on real and awkward trees.

python benchmarks/subtrees.py DATA_FOLDER
"""

import argparse
import random
import time
import timeit
import warnings
from functools import partial
from pathlib import Path

from eatm import Settings, TemplateLearner
from eatm.patterns.subtrees import labelled_tree
from eatm.pipeline import learn
from mining import Tree, mine

REAL_TREES = 974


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


def time_real_trees(data: Path) -> None:
    run = learn(data / "categories" / "physicist.jsonl.gz", Settings.paper(threads=1))
    sentences = [one for document in run.documents for one in document.sentences()]
    usable = [one for one in sentences if one.mentions and "aspect" in one.roles]
    whole = [labelled_tree(one).tree for one in usable[:REAL_TREES]]
    labels = {label for tree in whole for label in tree.labels}
    needed = [{label for label in labels if label.role == role} for role in ("entity", "aspect")]
    cases = {
        "word, role and relation": (whole, []),
        "the same, with ENT and an aspect word": (whole, needed),
        "word": ([Tree([label.word for label in one.labels], one.parents) for one in whole], []),
        "relation": ([Tree([label.relation for label in one.labels], one.parents) for one in whole], []),
    }
    print("| labels | min_support | maximal subtrees | seconds |\n|---|---|---|---|")
    for name, (trees, containing) in cases.items():
        for min_support in (2, 5):
            call = partial(mine, trees, min_support, "maximal", containing=containing)
            seconds = min(timeit.repeat(call, "gc.enable()", time.process_time, repeat=5, number=1))
            print(f"| {name} | {min_support} | {len(call().subtrees):,} | {seconds:.3f} |")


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
    time_real_trees(options.data)
    print()
    time_categories(options.data, options.categories)


if __name__ == "__main__":
    main()
