"""The estimator that learns to summarize, and summarizes."""

import os
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from eatm.errors import EatmError
from eatm.io.destinations import require_harmless, staging
from eatm.io.reading import Source
from eatm.io.storage import write_json
from eatm.progress import progress
from eatm.settings import LengthSettings, SummarySettings
from eatm.stopwatch import Stopwatch
from eatm.summaries.drawing_up import summarize
from eatm.summaries.examples import label_documents, learn
from eatm.summaries.guidance import consult
from eatm.summaries.split_document import add_embeddings, english, split_document
from eatm.summaries.stored import load_model, model_folder, save_model
from eatm.summaries.summary import Summary
from eatm.text.prepared import open_documents
from summarizer.model import SentenceModel

if TYPE_CHECKING:
    from eatm.estimators.template_learner import TemplateLearner

_DOCUMENTS_AT_ONCE = 32  # enough to keep a template's parser or an embedder busy


class Summarizer:
    """Chooses the sentences that best sum a document up.

    >>> Summarizer.load().transform("article.txt", max_words=100)[0].text
    >>> Summarizer(variance=0.3).fit("labelled.jsonl").save("runs/mine")

    Keywords override the fields of `settings`.
    """

    def __init__(self, settings: SummarySettings | None = None, **overrides: Any) -> None:
        self.settings = replace(settings or SummarySettings(), **overrides)
        self._model: SentenceModel | None = None
        self._metrics: dict[str, float] = {}

    def fit(self, documents: Source) -> Self:
        """Learn from each document's `extract` (chosen sentences), or else its `summary` (an abstract)."""
        stopwatch = Stopwatch()
        with stopwatch("labelling"):
            examples = label_documents(open_documents(documents, self.settings), self.settings)
        with stopwatch("fitting"):
            self._model = learn(examples, self.settings)
        self._metrics = {
            "documents": len(examples),
            "sentences": sum(len(example.labels) for example in examples),
            "gold_sentences": sum(int(example.labels.sum()) for example in examples),
            "indicators": sum(map(len, self._model.weights.values())),
            **stopwatch.metrics(),
        }
        return self

    def transform(
        self,
        documents: Source,
        *,
        max_sentences: int | None = None,
        max_words: int | None = None,
        ratio: float | None = None,
        title: str | None = None,
        template: "TemplateLearner | None" = None,
        explain: bool = False,
        resolve: bool = False,
    ) -> list[Summary]:
        """Summarize each document within one of the three lengths, by default three sentences.

        `title` serves the documents that have none. With `template`, the sentences cover its aspects.
        With `explain`, each has its reasons. With `resolve`, one may lose its opening connective, and
        have the entity's name for its opening pronoun.
        """
        length = LengthSettings(max_sentences=max_sentences, max_words=max_words, ratio=ratio)
        model, settings, language = self._require_model(), self.settings, english(self.settings)
        splits = (
            split_document(replace(document, title=document.title or title), language)
            for document in open_documents(documents, self.settings)
        )
        summaries = []
        with progress("Summarizing", None) as advance:
            while batch := list(islice(splits, _DOCUMENTS_AT_ONCE if template or settings.embedder else 1)):
                add_embeddings(batch, settings)
                guides = consult(template, batch) if template else [None] * len(batch)
                summaries += [
                    summarize(
                        split, model, settings, length, resolve=resolve, explain=explain, guidance=guidance
                    )
                    for split, guidance in zip(batch, guides, strict=True)
                ]
                advance(len(batch))
        return summaries

    @property
    def metrics_(self) -> dict[str, float]:
        """What metrics.json holds. Empty after `load`."""
        self._require_model()
        return self._metrics

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write what `eatm train-summarizer` writes; after `load`, the model alone."""
        folder = Path(folder).expanduser()
        require_harmless("train-summarizer", folder)
        with staging("train-summarizer", folder) as stage:
            save_model(stage, self._require_model(), self.settings)
            if self._metrics:
                write_json(stage / "metrics.json", self._metrics)

    @classmethod
    def load(cls, folder: str | os.PathLike[str] | None = None, **overrides: Any) -> Self:
        """Open the `out` of a run, or without one the shipped model. Keywords override its settings.

        "semantic", unless a folder has that name, is the shipped model that also uses sentence embeddings.
        """
        model, settings = load_model(model_folder(folder))
        summarizer = cls(settings, **overrides)
        summarizer._model = model
        return summarizer

    def _require_model(self) -> SentenceModel:
        if self._model is None:
            raise EatmError("This Summarizer has learned nothing yet. Call fit, or use Summarizer.load().")
        return self._model
