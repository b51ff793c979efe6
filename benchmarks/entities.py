"""Precision, recall and speed of locating the subject entity, against GREC's mentions.

python benchmarks/entities.py DATA_FOLDER
"""

import argparse
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from eatm.english.entities import locate_entity
from eatm.io.document import Document
from eatm.io.reading import read_documents
from eatm.settings import ParsingSettings
from eatm.text.parse import Sentence
from eatm.text.parsing import Parser

REPEATS = 9
Parsed = tuple[Document, list[Sentence]]


def is_right(span: tuple[int, int], gold: Sequence[Sequence[int]]) -> bool:
    """It shares half of the longer one's characters with a gold mention, or lies inside one."""
    start, end = span
    return any(
        2 * (min(end, last) - max(start, first)) >= max(end - start, last - first)
        or first <= start < end <= last
        for first, last, *_ in gold
    )


def score(documents: Sequence[Parsed], method: str) -> tuple[float, float, float]:
    """Precision over spans, recall over the sentences with a gold mention, and sentences a CPU second."""
    seconds = math.inf
    for _ in range(REPEATS):
        started = time.process_time()
        located = [locate_entity(document, sentences, method) for document, sentences in documents]
        seconds = min(seconds, time.process_time() - started)
    spans, recalled = [], []
    for (document, sentences), mentions in zip(documents, located, strict=True):
        gold = document.fields["subject_mentions"]
        for (start, end, tokens), own in zip(sentences, mentions, strict=True):
            right = [is_right((tokens[first].start, tokens[past - 1].end), gold) for first, past in own]
            spans += right
            if any(start <= mention[0] < end for mention in gold):
                recalled.append(any(right))
    return sum(spans) / len(spans), sum(recalled) / len(recalled), sum(map(len, located)) / seconds


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--half", choices=("development", "held-out"), default="held-out")
    options = arguments.parse_args()
    print("| set | method | titles | precision | recall | sentences/s |\n|---|---|---|---|---|---|")
    for path in sorted((options.data / "subjects").glob("*.jsonl.gz")):
        half = list(read_documents(path))[options.half == "held-out" :: 2]
        corpus = Parser(ParsingSettings(threads=1)).parse(half)
        titled = [(parsed.document, parsed.sentences()) for parsed in corpus.documents]
        untitled = [(replace(document, title=None), sentences) for document, sentences in titled]
        for method, titles, documents in (
            ("paper", "yes", titled),
            ("clauses", "yes", titled),
            ("clauses", "no", untitled),
        ):
            precision, recall, speed = score(documents, method)
            name = path.name.partition(".")[0]
            print(f"| {name} | {method} | {titles} | {precision:.3f} | {recall:.3f} | {speed:,.0f} |")


if __name__ == "__main__":
    main()
