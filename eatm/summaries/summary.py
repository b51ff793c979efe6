"""A document's summary, and how it is drawn from scored sentences."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from scipy.special import expit

from eatm.errors import EatmWarning
from eatm.settings import DEFAULT_SENTENCES, LengthSettings
from eatm.summaries.guidance import Guidance
from eatm.summaries.split_document import SplitDocument
from summarizer.choice import Budget, by_coverage, by_rank
from summarizer.model import Reason, SentenceModel


@dataclass(frozen=True)
class SummarySentence:
    """`text` is the document's own at `start`, and `score` the model's probability that it belongs here."""

    text: str
    start: int
    score: float
    aspect: int | None = None
    explanation: tuple[Reason, ...] | None = None


@dataclass(frozen=True)
class Summary:
    """`sentences` come in reading order. `aspects` is the order of a guiding template's aspects."""

    doc: str | int
    sentences: tuple[SummarySentence, ...]
    aspects: tuple[int, ...] = ()

    def arranged(self) -> list[SummarySentence]:
        """The sentences in the template's order, if there is one."""
        places: dict[int | None, int] = {aspect: place for place, aspect in enumerate(self.aspects)}
        return sorted(self.sentences, key=lambda sentence: places.get(sentence.aspect, len(places)))

    @property
    def text(self) -> str:
        """The arranged sentences as one line."""
        return " ".join(word for sentence in self.arranged() for word in sentence.text.split())

    def record(self) -> dict[str, Any]:
        """The summary's line in summaries.jsonl."""
        sentences = [
            {key: value for key, value in asdict(sentence).items() if value is not None}
            for sentence in self.sentences
        ]
        return {"doc": self.doc, "sentences": sentences, "text": self.text}


def choose(
    split: SplitDocument,
    odds: np.ndarray,
    length: LengthSettings,
    avoid_repeats: bool,
    groups: np.ndarray | None = None,
) -> list[int]:
    """Sentences within `length`, in reading order. Where not even one fits, the best one all the same."""
    if length.max_words is None and length.ratio is None:
        budget = Budget(length.max_sentences or DEFAULT_SENTENCES, np.ones(len(odds), dtype=np.int64))
        return by_rank(split.article, odds, budget, groups, avoid_repeats)
    sizes = split.sizes()
    total = int(sizes.sum())
    budget = Budget(min(length.max_words or int((length.ratio or 1) * total + 1e-9), total), sizes)
    if budget.limit < sizes.min():
        return [int(odds.argmax())]
    if avoid_repeats:
        return by_coverage(split.article, odds, budget, groups)
    return by_rank(split.article, odds, budget, groups, avoid_repeats)


def summarize(
    split: SplitDocument,
    model: SentenceModel,
    length: LengthSettings,
    *,
    avoid_repeats: bool,
    explain: bool = False,
    guidance: Guidance | None = None,
) -> Summary:
    if not split.spans:
        return Summary(split.document.id, ())
    scores = model.score(split.article)
    chosen = choose(split, scores.odds, length, avoid_repeats, guidance.aspects if guidance else None)
    sentences = [
        SummarySentence(
            split.text(index),
            split.spans[index][0],
            float(expit(scores.odds[index])),
            int(guidance.aspects[index]) if guidance else None,
            scores.explain(index) if explain else None,
        )
        for index in chosen
    ]
    doc = split.document.id
    return Summary(doc, _held_to(length.max_words, sentences, doc), guidance.order if guidance else ())


def _held_to(
    max_words: int | None, sentences: Sequence[SummarySentence], doc: str | int
) -> tuple[SummarySentence, ...]:
    if max_words is None or len(sentences) != 1 or len(sentences[0].text.split()) <= max_words:
        return tuple(sentences)
    warnings.warn(
        f"No sentence of document {doc!r} fits max_words={max_words}, so the best one was cut short.",
        EatmWarning,
        stacklevel=2,
    )
    ends = [word.end() for word in re.finditer(r"\S+", sentences[0].text)]
    return (replace(sentences[0], text=sentences[0].text[: ends[max_words - 1]]),)
