"""Facts from held-out documents, against their infoboxes. The template is learned on the first 80% of them.

python benchmarks/facts.py DATA_FOLDER
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from eatm import TemplateLearner
from eatm.io.document import Document
from eatm.io.reading import read_documents
from eatm.patterns.template import Fact

Gold = tuple[int, int, str]  # start, end, infobox field


class Split:
    """A template learned on the first 80% of a file."""

    def __init__(self, path: Path) -> None:
        documents = list(read_documents(path))
        cut = len(documents) * 4 // 5
        self.training, self.test = documents[:cut], documents[cut:]
        self.learner = TemplateLearner(chains=1, threads=1).fit(self.training)

    def facts(self, documents: Sequence[Document]) -> Iterator[tuple[Sequence[Fact], list[Gold]]]:
        for document, description in zip(documents, self.learner.transform(documents), strict=True):
            yield description.facts, document.fields["slots"]


def hits(fact: Fact, gold: Gold) -> bool:
    """They share at least half of the longer one's characters."""
    (start, end, _), fact_end = gold, fact.start + len(fact.value)
    return 2 * (min(end, fact_end) - max(start, fact.start)) >= max(end - start, len(fact.value))


def infoboxes(path: Path) -> None:
    split = Split(path)
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for facts, golds in split.facts(split.training):
        for fact in facts:
            votes[fact.slot].update(gold[2] for gold in golds if hits(fact, gold))
    field_of = {slot: own.most_common(1)[0][0] for slot, own in votes.items() if own}

    values, recalled, offered, right = (Counter[str]() for _ in range(4))
    for facts, golds in split.facts(split.test):
        for gold in golds:
            values[gold[2]] += 1
            recalled[gold[2]] += any(
                field_of.get(fact.slot) == gold[2] and hits(fact, gold) for fact in facts
            )
        for fact in facts:
            if own := [gold for gold in golds if gold[2] == field_of.get(fact.slot)]:
                offered[own[0][2]] += 1
                right[own[0][2]] += any(hits(fact, gold) for gold in own)
    for counts in (values, recalled, offered, right):
        counts["all"] = counts.total()
    print("| field | values | recall | facts | precision |\n|---|---|---|---|---|")
    for field, count in values.most_common():
        precision = f"{right[field] / offered[field]:.2f}" if offered[field] else "–"
        print(f"| {field} | {count} | {recalled[field] / count:.2f} | {offered[field]} | {precision} |")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    options = arguments.parse_args()
    infoboxes(options.data / "facts" / "physicist_infobox.jsonl.gz")


if __name__ == "__main__":
    main()
