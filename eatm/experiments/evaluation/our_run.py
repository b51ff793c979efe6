"""Our own run on a corpus, which `task=aspects` and `task=patterns` set their baselines beside."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any

from eatm.errors import EatmWarning
from eatm.experiments.evaluation.origin import Origin
from eatm.io.reading import Source
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.labeller import Labeller
from eatm.patterns.template import Template
from eatm.pipeline import learn
from eatm.settings import Settings
from eatm.text.encoded import EncodedCorpus


@dataclass(frozen=True)
class OurRun:
    """`documents` are those that were fitted, without copies and held-out ones."""

    template: Template
    labeller: Labeller
    documents: list[LabelledDocument]
    statistics: dict[str, Any]
    origin: Origin | None

    @classmethod
    def learn(cls, source: Source, settings: Settings, mines: bool = True) -> "OurRun":
        if settings.test:
            message = "evaluate scores its input, and ignores test. For a test set, use eatm learn test=..."
            warnings.warn(message, EatmWarning, stacklevel=1)
            settings = replace(settings, test=None)
        origin = Origin.of_template(source, settings)
        run = learn(source, replace(settings, patterns=replace(settings.patterns, enabled=mines)))
        if origin:
            origin = replace(origin, sizes={key: run.metrics[key] for key in ("vocabulary", "tokens")})
        documents = [run.documents[position] for position in run.training]
        lengths = [len(document.aspects) for document in documents]
        statistics = {
            "category": run.title,
            "documents": len(lengths),
            "sentences": sum(lengths),
            "min_sentences": min(lengths),
            "max_sentences": max(lengths),
            "mean_sentences": fmean(lengths),
        }
        return cls(run.template, run.fitted.labeller, documents, statistics, origin)

    @cached_property
    def encoded(self) -> EncodedCorpus:
        return self.labeller.encoder.encode(document.parsed for document in self.documents)
