"""Held-out likelihood by document completion, and the number of aspects that it favours."""

import logging
import math
from dataclasses import replace

import numpy as np

from eatm.errors import EatmError
from eatm.inference.fitting import fit
from eatm.inference.problem import Problem
from eatm.model.corpus import Corpus
from eatm.model.fitted import FittedModel
from eatm.stopwatch import Stopwatch
from eatm.text.encoded import EncodedCorpus

logger = logging.getLogger(__name__)

CANDIDATE_ASPECT_COUNTS = (2, 3, 4, 6, 8, 10, 12, 16, 20, 25, 30)
_VALIDATION_SHARE = 0.2


def hold_out(documents: int, share: float, seed: int) -> np.ndarray:
    """[documents] a mask of about that share. Unless the share is 0, each side gets a document."""
    if share and documents < 2:
        raise EatmError(
            "One document cannot be split into a part to fit and a part to hold out. Give more documents."
        )
    held = min(math.ceil(documents * share), documents - 1)
    return np.random.default_rng(seed).permutation(documents) < held


def perplexity(model: FittedModel, documents: EncodedCorpus) -> float | None:
    """None if no hidden word is in the model's vocabulary."""
    scores = model.completion_scores(documents).numpy()
    return math.exp(-scores.mean()) if len(scores) else None


def choose_aspect_count(problem: Problem, stopwatch: Stopwatch) -> int:
    """The fewest aspects whose held-out likelihood is within a standard error of the best.

    Counts are tried in rising order, a chain each, until two in a row bring no gain.
    """
    held = hold_out(problem.encoded.document_count, _VALIDATION_SHARE, problem.settings.split_seed)
    training, validation = problem.encoded.select(~held), problem.encoded.select(held)
    corpus, settings = Corpus.from_encoded(training), replace(problem.settings, chains=1)
    fewest, most = max(1, len(problem.seed_words)), np.count_nonzero(np.diff(training.sentence_offsets))
    scores: dict[int, np.ndarray] = {}
    best = fewest
    for count in [fewest, *(count for count in CANDIDATE_ASPECT_COUNTS if fewest < count <= most)]:
        model = fit(Problem(training, corpus, settings, count, problem.seed_words), stopwatch).model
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
