"""Held-out likelihood by document completion, and the number of aspects that it favours."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import torch

from eatm.errors import EatmError
from eatm.inference.devices import using_resources
from eatm.inference.fitting import Fit, estimate, fit, placed
from eatm.inference.problem import Problem
from eatm.inference.schedules import warn_of_ignored_keys
from eatm.model.corpus import Corpus
from eatm.model.features import Features
from eatm.model.fitted import FittedModel
from eatm.model.likelihood import stacks
from eatm.model.material import hold_out
from eatm.model.new_documents import completion_scores
from eatm.model.parameters import Parameters
from eatm.settings import InferenceSettings, Settings
from eatm.stopwatch import Stopwatch
from eatm.text.encoded import EncodedCorpus

logger = logging.getLogger(__name__)

CANDIDATE_ASPECT_COUNTS = (2, 3, 4, 6, 8, 10, 12, 16, 20, 25, 30)
_VALIDATION_SHARE = 0.2


def perplexities(
    models: Sequence[FittedModel], corpora: Sequence[Corpus | None], device: torch.device
) -> list[float | None]:
    """Each model's on its new documents, numbered as it numbers words. None if it knows no hidden word."""
    found: list[float | None] = [None] * len(models)
    moved = {corpus: corpus.to(device) for corpus in set(corpora) if corpus}
    for corpus, positions in stacks([corpus and moved[corpus] for corpus in corpora], models[0].aspect_count):
        own = [models[position] for position in positions]
        shared = Parameters.stacked([model.shared.to(device) for model in own])
        priors = shared.words.new_tensor([model.priors.document_words for model in own], dtype=torch.float64)
        scores = completion_scores(corpus, shared, priors).T.contiguous().cpu().numpy()
        for position, row in zip(positions, scores, strict=True):
            found[position] = math.exp(-row.mean()) if len(row) else None
    return found


def curve(
    problem: Problem,
    fitted: Fit,
    held_out: Corpus | None,
    device: torch.device,
    metrics: Mapping[str, float],
) -> dict[str, list[float]]:
    """The perplexity that the first chain would have given at each snapshot, and last the fit's own."""
    seconds, perplexity = metrics["fitting_seconds"], metrics.get("perplexity")
    if not (problem.snapshots and held_out and perplexity):
        return {}
    snapshots, corpus = fitted.chains[0].snapshots, problem.corpus_to_label(device)
    with using_resources(1, device):
        found = (
            estimate(problem, corpus, placed(problem, corpus, one.parameters)).parameters for one in snapshots
        )
        models = list(map(fitted.model.with_parameters, found))
    scores = perplexities(models, [held_out] * len(models), device) if models else []
    return {
        "sweep": [*(one.sweep for one in snapshots), fitted.best.trace[-1].sweep],
        "seconds": [*(round(one.seconds + fitted.seconds_to_conclude, 3) for one in snapshots), seconds],
        "perplexity": [*filter(None, scores), perplexity],
    }


def posed(
    encoded: EncodedCorpus,
    corpus: Corpus,
    features: Features,
    settings: Settings,
    seed_words: Sequence[Mapping[str, str]],
    stopwatch: Stopwatch,
) -> Problem:
    """The problem with its number of aspects decided. It warns here, and not within a batch."""
    count = settings.model.aspects
    problem = Problem(encoded, corpus, settings, 1 if count == "auto" else int(count), seed_words, features)
    warn_of_ignored_keys(settings.inference)
    problem.warn_of_unused_seed_words()
    return (
        replace(problem, aspect_count=choose_aspect_count(problem, stopwatch)) if count == "auto" else problem
    )


def choose_aspect_count(problem: Problem, stopwatch: Stopwatch) -> int:
    """The fewest aspects whose held-out likelihood is within a standard error of the best.

    Counts are tried in rising order, a chain each, until two in a row bring no gain.
    """
    held = hold_out(problem.encoded.document_count, _VALIDATION_SHARE, problem.settings.split_seed)
    training, validation = problem.encoded.select(~held), problem.encoded.select(held)
    # A time budget is for the fit itself, and the choice must not depend on the machine.
    given = problem.settings.inference
    lengths = (
        {key: getattr(InferenceSettings, key) for key in ("warming", "burn_in", "passes")}
        if given.seconds
        else {}
    )
    inference = replace(given, seconds=None, schedule={}, **lengths)
    corpus = Corpus.from_encoded(training, problem.features.for_engines)
    settings = replace(problem.settings, chains=1, inference=inference)
    fewest, most = max(1, len(problem.seed_words)), np.count_nonzero(np.diff(training.sentence_offsets))
    scores: dict[int, np.ndarray] = {}
    best = fewest
    for count in [fewest, *(count for count in CANDIDATE_ASPECT_COUNTS if fewest < count <= most)]:
        model = fit(
            Problem(training, corpus, settings, count, problem.seed_words, problem.features), stopwatch
        ).model
        scores[count] = model.completion_scores(validation).numpy()
        if len(scores[count]) < 2:
            raise EatmError(
                "There is too little text to choose model.aspects=auto by. Give a number of aspects."
            )
        logger.info("%d aspects: held-out perplexity %.1f", count, math.exp(-scores[count].mean()))
        best = max(scores, key=lambda tried: scores[tried].mean())
        if sum(tried > best for tried in scores) == 2:
            break
    gaps = {count: scores[best] - own for count, own in scores.items()}
    return next(count for count, gap in gaps.items() if gap.mean() <= gap.std() / math.sqrt(len(gap)))
