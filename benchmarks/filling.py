"""The F1 of `fill` against the tables that people made, beside logistic regression and a QA model.

    python benchmarks/filling.py DATA_FOLDER SCORER [--plain] [--draws 3]

SCORER is a Python file whose `sheet(documents)` fills in the rows of three entities in ten, and whose
`measure(documents, facts, named)` scores the others. `--plain` leaves out all that needs eatm[semantic].
"""

import argparse
import random
import runpy
import warnings
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean
from types import SimpleNamespace

from filling_peers import by_questions, by_regression

from eatm import EatmWarning, TableFiller
from eatm.io.reading import read_documents


def by_fill(sheet, fields, reader):
    filler = TableFiller(fields, reader=reader).fit(sheet)
    return [vars(fact) for row in filler.transform(sheet) for fact in row.facts], filler.quality_


def with_examples(sheet, fields, count, seed):
    examples = [at for at, row in enumerate(sheet) if any(row[name] for name in fields)]
    kept = set(random.Random(seed).sample(examples, count))
    return [row if at in kept else row | dict.fromkeys(fields, "") for at, row in enumerate(sheet)]


def sure_facts(scorer, gold, facts):
    """Of the scored rows' facts with a confidence of 0.9 or more, the share that is right and that of all."""
    tested = {document["id"]: document["facts"] for document in scorer.split(gold)[1]}
    facts = [fact for fact in facts if fact["doc"] in tested]
    right = [
        any(
            one["field"] == fact["slot"] and scorer.same(fact["value"], one["values"])
            for one in tested[fact["doc"]]
        )
        for fact in facts
        if fact["confidence"] >= 0.9
    ]
    return mean(right or [0]), len(right) / len(facts)


def errors_of_estimates(scorer, gold, facts, quality):
    """How far cross-validation is from the scored rows, in the mean over the columns that it judges."""
    table, tested = scorer.from_facts(facts), scorer.split(gold)[1]
    told = {name: one for name, one in quality.items() if one.precision is not None}
    real = {name: scorer.scores(*scorer.tally(table, tested, name, name)) for name in told}
    return [
        mean(abs((one.precision, one.recall)[at] - real[name][at]) for name, one in told.items())
        for at in (0, 1)
    ]


def figures(scorer, gold, readers, draws):
    sheet, fields = scorer.sheet(gold), scorer.fields(gold)
    measure = partial(scorer.measure, gold, named=True)
    yield "logistic regression over phrases", measure(by_regression(sheet, fields, scorer))[2]
    if "reader" in readers:
        yield "QA model, thresholds from the examples", measure(by_questions(sheet, fields, scorer, gold))[2]
    for way, reader in readers.items():
        facts, quality = by_fill(sheet, fields, reader)
        yield f"{way}: all examples", measure(facts)[2]
        for count in (20, 10, 5, 0):
            sheets = (with_examples(sheet, fields, count, seed) for seed in range(draws if count else 1))
            scores = [measure(by_fill(one, fields, reader)[0])[2] for one in sheets]
            yield f"{way}: {f'{count} examples' if count else 'names alone'}", mean(scores)
        names = "right at 0.9 or more", "values at 0.9 or more", "error of precision", "error of recall"
        found = *sure_facts(scorer, gold, facts), *errors_of_estimates(scorer, gold, facts, quality)
        yield from zip((f"{way}: {name}" for name in names), found, strict=True)


def main():
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("scorer")
    arguments.add_argument("--plain", action="store_true")
    arguments.add_argument("--draws", type=int, default=3, help="of the examples, for each smaller number")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", EatmWarning)
    scorer, lines = SimpleNamespace(**runpy.run_path(options.scorer)), defaultdict(list)
    readers = {"plain": "none"} | ({} if options.plain else {"reader": "auto"})
    paths = sorted(options.data.glob("tables/*.jsonl.gz"))
    for path in paths:
        for line, figure in figures(
            scorer, [one.record for one in read_documents(path)], readers, options.draws
        ):
            lines[line].append(figure)
    print(f"| | {' | '.join(path.name.partition('.')[0] for path in paths)} | mean |")
    print(f"{'|---' * (len(paths) + 2)}|")
    for line, own in lines.items():
        print(f"| {line} | {' | '.join(f'{one:.2f}' for one in own)} | {mean(own):.3f} |")


if __name__ == "__main__":
    main()
