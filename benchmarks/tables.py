"""The F1 of learned slots against the tables that people made, with an ablation of the model and the miner.

    python benchmarks/tables.py DATA_FOLDER SCORER [--categories physicist ...]

SCORER is a Python file with `measure(documents, facts, named)`, which gives each field of the tables the slot
that fits it best on three entities in ten, and scores the others.
"""

import argparse
import runpy
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from eatm import TemplateLearner
from eatm.io.reading import read_documents
from eatm.patterns import learning
from eatm.patterns.facts import Reading, read_facts
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.learning import selection
from eatm.patterns.matching import Matcher
from eatm.patterns.template import Aspect, Template
from mining import Result, Subtree, Tree

WAYS = ("both", "no model", "no miner")


def whole_trees(trees: Sequence[Tree], *_: object, **__: object) -> Result:
    """In place of the miner: each clause as it is, and none of its subtrees."""
    distinct = {tuple(tree.labels): tree for tree in trees}
    return Result(tuple(Subtree(tree, (), ()) for tree in distinct.values()), True, 0)


def without_model(document: LabelledDocument) -> LabelledDocument:
    """One aspect, which has every word."""
    roles = [("aspect",) * len(own) for own in document.roles]
    return replace(document, aspects=[0] * len(roles), roles=roles)


def readings(path: Path, held_out: float) -> Iterator[tuple[Template, list[Reading]]]:
    """For each way, the template and what it finds in the last documents, or else in all."""
    documents = list(read_documents(path))[:1000]
    cut = round(len(documents) * (1 - held_out))
    labelled = list(TemplateLearner(chains=1, threads=1).fit(documents[:cut]).transform(documents))
    for way in WAYS:
        training = [without_model(one) if way == "no model" else one for one in labelled[:cut]]
        with patch.object(selection, "mine", whole_trees) if way == "no miner" else nullcontext():
            patterns = learning.clause_patterns(training, None)
        template = Template(tuple(Aspect(id_, "", (), tuple(own)) for id_, own in patterns.items()))
        matcher = Matcher(template)
        yield (
            template,
            [one for document in labelled[cut:] or labelled for one in read_facts(matcher, document)],
        )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("scorer")
    arguments.add_argument("--categories", nargs="*", default=[])
    options = arguments.parse_args()
    measure, scores = runpy.run_path(options.scorer)["measure"], []
    print(f"| F1 | {' | '.join(WAYS)} |\n|---|---|---|---|")
    for path in sorted(options.data.glob("tables/*.jsonl.gz")):
        gold = [document.record for document in read_documents(path)]
        facts = ([vars(fact) for one in found for fact in one.facts] for _, found in readings(path, 0))
        scores.append([measure(gold, own, False)[2] for own in facts])
        print(
            f"| {path.name.partition('.')[0]} | {' | '.join(f'{one:.3f}' for one in scores[-1])} |",
            flush=True,
        )
    print(f"| mean | {' | '.join(f'{mean(own):.3f}' for own in zip(*scores, strict=True))} |")
    print(f"\n| patterns; new sentences with a fact; facts | {' | '.join(WAYS)} |\n|---|---|---|---|")
    for name in options.categories:
        cells = (
            f"{sum(len(aspect.patterns) for aspect in template.aspects)}; "
            f"{mean(bool(one.facts) for one in found):.0%}; {sum(len(one.facts) for one in found):,}"
            for template, found in readings(options.data / "categories" / f"{name}.jsonl.gz", 0.2)
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
