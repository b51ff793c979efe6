"""Facts from held-out documents: against infoboxes, by the share of sentences that yield one, and for speed.

python benchmarks/facts.py DATA_FOLDER [--show 50]

Each template is learned on the first 80% of its file. --show prints a seeded sample of facts to read.
"""

import argparse
import random
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from eatm import TemplateLearner
from eatm.templates.clauses import Fact, PatternMatcher
from eatm.templates.labelled import LabelledSentence
from eatm.text.document import Document
from eatm.text.reading import read_documents

CATEGORIES = ("film", "album", "village", "species")
Gold = tuple[int, int, str]  # start, end, infobox field


class Split:
    """A template learned on the first 80% of a file."""

    def __init__(self, path: Path) -> None:
        documents = list(read_documents(path))
        cut = len(documents) * 4 // 5
        self.training, self.test = documents[:cut], documents[cut:]
        self.learner = TemplateLearner(chains=1, threads=1).fit(self.training)
        self.matcher = PatternMatcher(self.learner.template_)

    def sentences(self, documents: Sequence[Document]) -> list[list[LabelledSentence]]:
        return [document.sentences() for document in self.learner.transform(documents)]

    def facts(self, documents: Sequence[Document]) -> list[tuple[list[Fact], list[Gold]]]:
        return [
            (
                [fact for sentence in sentences for fact in self.matcher.facts(sentence)],
                document.fields["slots"],
            )
            for document, sentences in zip(documents, self.sentences(documents), strict=True)
        ]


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


def coverage(path: Path, shown: int) -> None:
    split = Split(path)
    sentences = [sentence for own in split.sentences(split.test) for sentence in own]
    started = time.process_time()
    facts = [split.matcher.facts(sentence) for sentence in sentences]
    speed = len(sentences) / (time.process_time() - started)
    share = sum(map(bool, facts)) / len(sentences)
    print(f"| {path.name.partition('.')[0]} | {len(sentences)} | {share:.3f} | {speed:.0f} |", flush=True)
    pairs = [(sentence, fact) for sentence, own in zip(sentences, facts, strict=True) for fact in own]
    for sentence, fact in random.Random(0).sample(pairs, shown):
        before, after = (
            sentence.text[: fact.start - sentence.sentence.start],
            sentence.document.text[fact.start + len(fact.value) : sentence.sentence.end],
        )
        print(f"    {fact.slot}: {before[-80:]}[{fact.value}]{after[:30]}")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--show", type=int, default=0)
    options = arguments.parse_args()
    infoboxes(options.data / "facts" / "physicist_infobox.jsonl.gz")
    print("\n| category | sentences | with a fact | sentences/s |\n|---|---|---|---|")
    for category in CATEGORIES:
        coverage(options.data / "categories" / f"{category}.jsonl.gz", options.show)


if __name__ == "__main__":
    main()
