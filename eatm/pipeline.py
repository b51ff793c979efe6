"""`learn` from top to bottom, and below it each of its stages."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace

import torch

from eatm.errors import EatmWarning
from eatm.inference.devices import card_of, devices_for, using_resources
from eatm.inference.diagnostics import symptoms
from eatm.inference.fitting import Fit, fit_together
from eatm.inference.held_out import curve, posed
from eatm.inference.metrics import measure_together, peak_memory, warn_of_unusable_gold
from eatm.inference.problem import Problem
from eatm.inference.schedules import recorded
from eatm.io.reading import Source, title_of
from eatm.io.storage import existing_path
from eatm.model.definitions import variant_of
from eatm.model.material import Material
from eatm.patterns.building import build_template
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.labeller import Labeller
from eatm.patterns.labelling import FixedLabels
from eatm.progress import tracked
from eatm.run import FittedRun, LearnedRun, Metric
from eatm.settings import ParserSettings, Settings
from eatm.stopwatch import Stopwatch
from eatm.text.collector import collector_paused
from eatm.text.parse import ParsedCorpus
from eatm.text.parsing import with_stop_list
from eatm.text.prepared import open_corpus


def learn(
    source: Source, settings: Settings, earlier_fit: Callable[[Material], FittedRun | None] | None = None
) -> LearnedRun:
    """`earlier_fit` looks for a stored run, which takes the place of sampling."""
    stopwatch = Stopwatch()
    if not earlier_fit:
        devices_for(settings)  # a missing GPU shows before the parse
    parsed = read(source, settings, stopwatch)
    material = encode(parsed, settings, stopwatch)
    fitted = (earlier_fit and earlier_fit(material)) or fit(material, settings, stopwatch)
    documents = label(material, fitted, survey(material, settings, stopwatch), stopwatch)
    return mine(title_of(source), material, fitted, documents, stopwatch)


def learn_model(source: Source, settings: Settings) -> FittedRun:
    """`learn` up to its fit."""
    stopwatch = Stopwatch()
    devices_for(settings)
    parsed = read(source, settings, stopwatch, unpack=False)
    return fit(encode(parsed, settings, stopwatch), settings, stopwatch)


def read(source: Source, settings: Settings, stopwatch: Stopwatch, unpack: bool = True) -> ParsedCorpus:
    """Read and parse, or take from the cache. Unpacking pays if the parses are to be labelled here."""
    with stopwatch("parsing"):
        parsed = open_corpus(source, settings)
        return parsed.unpacked_if_small() if unpack else parsed


@collector_paused()
def encode(parsed: ParsedCorpus, settings: Settings, stopwatch: Stopwatch) -> Material:
    """Set copies and held-out documents aside, and number the words."""
    with stopwatch("parsing"):
        test = open_corpus(settings.test, settings).documents if settings.test else ()
        material = Material.of(with_stop_list(parsed, variant_of(settings).stop_words), settings, test)
    warn_of_unusable_gold(material)
    return material


def pose(material: Material, settings: Settings, stopwatch: Stopwatch, alone: bool = False) -> Problem:
    """The problem to fit, with its seed words found. One that is fitted `alone` has seconds of its own."""
    training, typed = material.documents(material.training), settings.model.seed_words.values()
    seed_words = [material.encoder.forms(words, training) for words in typed]
    problem = posed(material.encoded, material.corpus, material.features, settings, seed_words, stopwatch)
    is_scored = bool(material.held_out_encoded.document_count)
    return replace(problem, snapshots=is_scored and (alone or bool(settings.inference.seconds)))


def fit(material: Material, settings: Settings, stopwatch: Stopwatch) -> FittedRun:
    problem = pose(material, settings, stopwatch, alone=True)
    (fitted,) = fit_batch([(material, problem, stopwatch)], devices_for(settings)[0], settings.thread_count)
    for doubt in fitted.warnings:
        warnings.warn(doubt, EatmWarning, stacklevel=4)
    return fitted


def fit_batch(
    batch: Sequence[tuple[Material, Problem, Stopwatch]], device: torch.device, threads: int
) -> list[FittedRun]:
    """Fit and measure a batch. Each stopwatch gets its problem's share of the time, by tokens and chains."""
    materials, problems, stopwatches = zip(*batch, strict=True)
    together = Stopwatch()
    with using_resources(threads, device):
        fits = fit_together(problems, device, together)
        measures = measure_together(materials, fits, device)
        together.share_out(stopwatches, [one.corpus.token_count * one.settings.chains for one in problems])
        return [
            _fitted_run(
                material, problem, own, metrics | peak_memory() | stopwatch.metrics(), device, len(batch)
            )
            for (material, problem, stopwatch), own, metrics in zip(batch, fits, measures, strict=True)
        ]


def _fitted_run(
    material: Material,
    problem: Problem,
    fit: Fit,
    metrics: dict[str, float],
    device: torch.device,
    batch: int,
) -> FittedRun:
    settings, preprocessing = problem.settings, material.parsed.preprocessing
    if not existing_path(settings.parser.model):  # a prepared corpus has its own, whatever was asked for
        settings = replace(settings, parser=ParserSettings(model=preprocessing.pipeline))
    settings = replace(settings, model=replace(settings.model, seed_words=problem.used_seed_words))
    schedule = recorded(fit.schedule)
    return FittedRun(
        Labeller(fit.model, preprocessing, material.encoder, settings),
        fit.assignment,
        corpus=material.corpus.fingerprint.hex(),
        aspect_names=problem.aspect_names(fit.order),
        traces=[chain.trace for chain in fit.chains],
        burn_in=schedule.get("burn_in", 0),
        warnings=list(symptoms(fit, bool(settings.inference.seconds))),
        metrics=metrics,
        batch=batch,
        ran_on={"device": str(device), "card": card_of(device), "kernel": fit.best.kernel},
        schedule=schedule,
        curve=curve(problem, fit, material.held_out_corpus, device, metrics),
    )


def survey(material: Material, settings: Settings, stopwatch: Stopwatch) -> FixedLabels:
    """Find the subject entity. That does not depend on the fit, so a sweep's jobs share it."""
    documents = material.documents(material.modelled)
    with stopwatch("labelling"):
        return FixedLabels.of(tracked("Labelling", documents), material.encoder, settings.patterns.method)


def label(
    material: Material, fitted: FittedRun, fixed: FixedLabels, stopwatch: Stopwatch
) -> list[LabelledDocument]:
    """Every document of the input, with its sentences' aspects and its words' roles."""
    model, documents = fitted.labeller.model, material.parsed.documents
    with stopwatch("labelling"), using_resources(1):  # only the held-out documents need PyTorch
        assignment = material.with_held_out(model, fitted.assignment)
        modelled = fixed.completed(material.documents(material.modelled), assignment, model.aspect_count)
        labels = material.for_each_document(modelled, blank=LabelledDocument(documents[0], (), (), ()))
        return [replace(own, parsed=parsed) for own, parsed in zip(labels, documents, strict=True)]


def mine(
    title: str,
    material: Material,
    fitted: FittedRun,
    documents: Sequence[LabelledDocument],
    stopwatch: Stopwatch,
) -> LearnedRun:
    """The template, from the documents that were fitted."""
    with stopwatch("mining"):
        training = [documents[position] for position in material.training]
        template = build_template(fitted.labeller, training, fitted.aspect_names)
    metrics: dict[str, Metric] = {}
    for name, value in fitted.metrics.items():
        metrics[name] = value
        if name == "aspects":
            metrics["patterns"] = sum(len(aspect.patterns) for aspect in template.aspects)
    metrics |= {name: max(peak, fitted.metrics.get(name, 0)) for name, peak in peak_memory().items()}
    metrics |= stopwatch.metrics("labelling", "mining")
    return LearnedRun(
        title,
        template,
        documents,
        metrics,
        fitted.traces,
        fitted.burn_in,
        fitted.warnings,
        fitted,
        material.training,
        stability=fitted.labeller.model.stability,
    )
