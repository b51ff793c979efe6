"""Summaries guided by a template beside plain ones, against the real leads of wiki_bios.

python benchmarks/summaries_template.py DATA

Every twelfth article is tested. The template is learned from other people's introductions, and the
summarizer is trained as the shipped one is, but without the tested articles.
"""

import sys
from itertools import islice
from pathlib import Path

import numpy as np

from eatm import PatternSettings, Summarizer, TemplateLearner
from eatm.experiments.evaluation.resampling import bootstrap
from eatm.experiments.evaluation.summary_task import Rouge
from eatm.io.document import Document
from eatm.io.reading import read_documents
from eatm.settings import Protocol
from eatm.summaries.guidance import consult
from eatm.summaries.split_document import english, split_document

CATEGORIES = ("politician", "footballer", "painter", "physicist", "us_actress")
INTRODUCTIONS = 400  # of each category


def learn_template(data: Path, excluded: set[str | None]) -> TemplateLearner:
    introductions: dict[str | int, Document] = {}
    for category in CATEGORIES:
        documents = read_documents(data / "categories" / f"{category}.jsonl.gz")
        others = (document for document in documents if document.title not in excluded)
        introductions |= {document.id: document for document in islice(others, INTRODUCTIONS)}
    return TemplateLearner(patterns=PatternSettings(enabled=False), threads=1).fit(introductions.values())


def main(data: Path) -> None:
    bios, *others = (
        list(read_documents(data / "summaries" / f"{name}.jsonl.gz"))
        for name in ("wiki_bios", "gum_open", "squality")
    )
    tested = bios[::12]
    training = [article for index, article in enumerate(bios) if index % 12] + others[0] + others[1]
    summarizer = Summarizer(Summarizer.load().settings, threads=1).fit(training)
    template, rouge = learn_template(data, {article.title for article in bios}), Rouge()
    splits = [split_document(article, english(summarizer.settings)) for article in tested]
    aspect_at = [
        {start: aspect for (start, _), aspect in zip(split.spans, guidance.aspects, strict=True)}
        for split, guidance in zip(splits, consult(template, splits), strict=True)
    ]

    def measure(words: int | None, guide: TemplateLearner | None) -> np.ndarray:
        rows = []
        for article, aspects in zip(tested, aspect_at, strict=True):
            lead = article.fields["summary"]
            (summary,) = summarizer.transform([article], max_words=words or len(lead.split()), template=guide)
            covered = {aspects[sentence.start] for sentence in summary.sentences}
            rows.append([*(100 * score for score in rouge(lead, summary.text)), len(covered)])
        return np.array(rows)

    for words in 100, None:
        length = f"{words} words" if words else "the lead's length"
        print(f"\n{len(tested)} articles at {length}: ROUGE-1 F, ROUGE-2 F, aspects covered")
        plain, guided = measure(words, None), measure(words, template)
        for name, rows in ("plain", plain), ("guided", guided), ("difference", guided - plain):
            figures = bootstrap(rows, np.asarray, Protocol())
            print(f"  {name:12}", *(f"{one.value:5.1f} ({one.low:.1f} to {one.high:.1f})" for one in figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
