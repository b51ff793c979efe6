"""One run of `learn`, whole or in the stages before and after its fit."""

import warnings
from dataclasses import replace

import numpy as np

from eatm.errors import EatmWarning
from eatm.inference.diagnostics import symptoms
from eatm.inference.fitting import Fit, fit
from eatm.inference.held_out import choose_aspect_count
from eatm.inference.metrics import measure
from eatm.inference.problem import Problem
from eatm.inference.samplers import choose_engine, using_resources
from eatm.io.reading import Source, title_of
from eatm.io.storage import existing_path
from eatm.model.material import Material
from eatm.patterns.building import build_template
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.labeller import Labeller
from eatm.patterns.labelling import label_documents
from eatm.progress import tracked
from eatm.run import LearnedRun
from eatm.settings import ParserSettings, Settings
from eatm.stopwatch import Stopwatch
from eatm.text.prepared import open_corpus


def learn(source: Source, settings: Settings) -> tuple[Material, Labeller, LearnedRun]:
    stopwatch = Stopwatch()
    choose_engine(settings.inference, settings.device)  # a missing GPU shows before the parse
    with using_resources(settings.thread_count):
        with stopwatch("parsing"):
            material = Material.of(open_corpus(source, settings).unpacked_if_small(), settings)
        fitted = fit(pose(material, settings, stopwatch), stopwatch)
        return material, *finish(title_of(source), material, settings, fitted, stopwatch)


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
    preprocessing = material.parsed.preprocessing
    if not existing_path(settings.parser.model):  # a prepared corpus has its own, whatever was asked for
        settings = replace(settings, parser=ParserSettings(model=preprocessing.pipeline))
    labeller = Labeller(fit.model, preprocessing, material.encoder, settings)
    doubts = list(symptoms(fit))
    for doubt in doubts:
        warnings.warn(doubt, EatmWarning, stacklevel=3)
    with stopwatch("labelling"):
        labelled = _label(material, labeller, fit)
    with stopwatch("mining"):
        names = {fit.order.index(number): name for number, name in enumerate(settings.model.seed_words)}
        training = [labelled[position] for position in material.training]
        template = build_template(fit.model, material.encoder, training, settings.patterns, names)
    metrics = measure(material, fit, labelled, template) | stopwatch.metrics()
    burn_in = 0 if settings.inference.name == "vi" else settings.inference.burn_in
    traces = [chain.trace for chain in fit.chains]
    return labeller, LearnedRun(title, template, labelled, metrics, traces, burn_in, doubts)


def _label(material: Material, labeller: Labeller, fit: Fit) -> list[LabelledDocument]:
    training = tracked("Labelling", material.documents(material.training))
    fitted = label_documents(
        training, material.encoder, fit.assignment, fit.model.aspect_count, labeller.settings.patterns.method
    )
    known = dict(zip(material.training, fitted, strict=True))
    blank = LabelledDocument(material.parsed.documents[0], (), (), ())
    if material.held_out:
        known.update(
            zip(material.held_out, labeller.label(material.documents(material.held_out)), strict=True)
        )
    return [
        replace(known.get(original, blank), parsed=parsed)
        for original, parsed in zip(material.originals, material.parsed.documents, strict=True)
    ]
