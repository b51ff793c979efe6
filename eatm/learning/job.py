"""One run of `learn`, in the stages before and after its fit."""

import logging
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from eatm.errors import EatmWarning
from eatm.inference.degeneracy import symptoms
from eatm.inference.fitting import Fit
from eatm.inference.held_out import choose_aspect_count, hold_out, perplexity
from eatm.inference.problem import Problem
from eatm.learning.labeller import Labeller
from eatm.model.corpus import Corpus
from eatm.model.variants import variant_of
from eatm.progress import tracked
from eatm.report.run import LearnedRun, Metric
from eatm.settings import Settings
from eatm.stopwatch import Stopwatch
from eatm.templates.building import build_template
from eatm.templates.labelled import LabelledDocument
from eatm.templates.labelling import label_documents
from eatm.text.encoded import EncodedCorpus
from eatm.text.encoding import Encoder
from eatm.text.parse import ParsedCorpus, ParsedDocument

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Material:
    """A corpus made ready to fit.

    Attributes:
        originals: for each document, the position of the first one that is equal to it.
        training, held_out: positions of originals.
        encoded: the training documents.
    """

    parsed: ParsedCorpus
    encoder: Encoder
    originals: Sequence[int]
    training: Sequence[int]
    held_out: Sequence[int]
    encoded: EncodedCorpus

    @classmethod
    def of(cls, parsed: ParsedCorpus, settings: Settings) -> "Material":
        first: dict[object, int] = {}
        originals = [
            first.setdefault(
                (one.document.text, one.document.sentences) if settings.deduplicate else position, position
            )
            for position, one in enumerate(parsed.documents)
        ]
        if copies := len(originals) - len(first):
            logger.info(
                "%d documents are copies of others, and count once (deduplicate=false counts all)", copies
            )
        distinct, held = (
            np.array(list(first.values())),
            hold_out(len(first), settings.holdout, settings.split_seed),
        )
        training = distinct[~held].tolist()
        documents = [parsed.documents[position] for position in training]
        encoder = Encoder.for_corpus(
            documents, parsed.preprocessing.stop_words, variant_of(settings.model).masking
        )
        encoded = encoder.encode(tracked("Encoding", documents))
        return cls(parsed, encoder, originals, training, distinct[held].tolist(), encoded)

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.from_encoded(self.encoded)

    def documents(self, positions: Iterable[int]) -> list[ParsedDocument]:
        return [self.parsed.documents[position] for position in positions]


def pose(material: Material, settings: Settings, stopwatch: Stopwatch) -> Problem:
    """The problem to fit, with its number of aspects decided."""
    seed_words = [
        material.encoder.forms(words, material.documents(material.training))
        for words in settings.model.seed_words.values()
    ]
    if isinstance(settings.model.aspects, int | np.integer):
        return Problem(material.encoded, material.corpus, settings, int(settings.model.aspects), seed_words)
    problem = Problem(material.encoded, material.corpus, settings, 1, seed_words)
    return replace(problem, aspect_count=choose_aspect_count(problem, stopwatch))


def finish(
    title: str, material: Material, settings: Settings, fit: Fit, stopwatch: Stopwatch
) -> tuple[Labeller, LearnedRun]:
    """Label the documents, and mine the template from those that were fitted."""
    labeller = Labeller(fit.model, material.parsed.preprocessing, material.encoder, settings)
    doubts = list(symptoms(fit))
    for doubt in doubts:
        warnings.warn(doubt, EatmWarning, stacklevel=3)
    with stopwatch("labelling"):
        labelled = _label(material, labeller, fit)
    with stopwatch("mining"):
        names = {fit.order.index(number): name for number, name in enumerate(settings.model.seed_words)}
        template = build_template(
            fit.model, [labelled[position] for position in material.training], settings.patterns, names
        )
    metrics = _metrics(material, settings, fit, labelled)
    metrics["patterns"] = sum(len(aspect.patterns) for aspect in template.aspects)
    traces = [chain.trace for chain in fit.chains]
    return labeller, LearnedRun(
        title, template, labelled, metrics | stopwatch.metrics(), traces, settings.inference.burn_in, doubts
    )


def _label(material: Material, labeller: Labeller, fit: Fit) -> list[LabelledDocument]:
    training = tracked("Labelling", material.documents(material.training))
    fitted = label_documents(
        training, material.encoder, fit.assignment, fit.model.aspect_count, labeller.settings.patterns.method
    )
    known = dict(zip(material.training, fitted, strict=True))
    if material.held_out:
        known.update(
            zip(material.held_out, labeller.label(material.documents(material.held_out)), strict=True)
        )
    return [
        replace(known[original], parsed=parsed)
        for original, parsed in zip(material.originals, material.parsed.documents, strict=True)
    ]


def _metrics(
    material: Material, settings: Settings, fit: Fit, labelled: Sequence[LabelledDocument]
) -> dict[str, Metric]:
    metrics: dict[str, Metric] = {
        "documents": len(labelled),
        "sentences": sum(len(document.aspects) for document in labelled),
        "tokens": len(material.encoded.words),
        "vocabulary": len(material.encoded.vocabulary),
        "aspects": fit.model.aspect_count,
        "chains": len(fit.chains),
        "sweeps": fit.best.trace[-1].sweep,
        "log_joint": fit.best.log_joint,
    }
    metrics |= zip(
        ("background_share", "document_share", "aspect_share"), fit.model.roles.tolist(), strict=True
    )
    metrics |= zip(
        ("alpha", "gamma", "background_beta", "document_beta", "aspect_beta"), fit.model.priors, strict=True
    )
    if material.held_out:
        metrics["perplexity"] = perplexity(
            fit.model, material.encoder.encode(material.documents(material.held_out))
        )
    return metrics
