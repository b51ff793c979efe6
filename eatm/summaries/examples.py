"""From documents with gold to a sentence model."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from eatm.errors import EatmError
from eatm.io.document import Document
from eatm.progress import progress
from eatm.settings import ParsingSettings, SummarySettings
from eatm.summaries.gold import labels, smoothed
from eatm.summaries.split_document import SplitDocument, add_embeddings, english, split_document
from summarizer.features import with_embeddings
from summarizer.model import SentenceModel
from summarizer.training import train


@dataclass(frozen=True)
class Example:
    """`labels` [sentences] marks the gold summary."""

    split: SplitDocument
    labels: np.ndarray

    @property
    def genre(self) -> str:
        return str(self.split.document.fields.get("genre") or "unspecified")


def label_documents(documents: Iterable[Document], settings: SummarySettings) -> list[Example]:
    """Documents without sentences are left out."""
    language, examples = english(settings), []
    with progress("Labelling documents", None) as advance:
        for document in documents:
            split = split_document(document, language)
            if split.spans:
                examples.append(Example(split, labels(split)))
            advance(1)
    if not examples:
        raise EatmError("The input has no sentences to learn from. Give documents with `text`.")
    add_embeddings([example.split for example in examples], settings)
    return examples


def learn(examples: Sequence[Example], settings: SummarySettings) -> SentenceModel:
    gold = np.concatenate([example.labels for example in examples])
    if gold.all() or not gold.any():
        raise EatmError(
            f"The training data has only one class: {'every' if gold.any() else 'no'} sentence is in its "
            "document's summary. Give documents whose `extract` or `summary` covers only a part of `text`."
        )
    if settings.embedder:
        settings = replace(settings, features=with_embeddings(settings.features))
    if settings.smoothing:
        gold = np.concatenate([smoothed(one.split, one.labels, settings.smoothing) for one in examples])
    articles = [example.split.article for example in examples]
    importance = _balancing(examples) if settings.balance else None
    if settings.classifier == "bayes":
        return train(articles, gold, settings, importance)

    from eatm.inference.devices import devices_named, using_resources

    device = str(devices_named(settings.device)[0])
    with using_resources(ParsingSettings(threads=settings.threads).thread_count):
        return train(articles, gold, replace(settings, device=device), importance)


def _balancing(examples: Sequence[Example]) -> np.ndarray:
    """[sentences] weights with a mean of 1 that give each genre, and each document in it, the same total."""
    documents = Counter(example.genre for example in examples)
    sizes = np.array([len(example.labels) for example in examples])
    weights = np.repeat([1 / documents[example.genre] for example in examples] / sizes, sizes)
    return weights / weights.mean()
