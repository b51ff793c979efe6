"""Adding documents to a fitted model, whose counts then serve as their prior (Broderick et al., 2013)."""

from dataclasses import replace

import torch

from eatm.errors import EatmError
from eatm.model.corpus import Corpus
from eatm.model.counts import ASPECT, BACKGROUND
from eatm.model.fitted import FittedModel
from eatm.model.new_documents import fit_documents
from eatm.model.parameters import word_priors
from eatm.model.soft_counts import SoftCounts, soft_estimate
from eatm.text.encoded import EncodedCorpus, numbered

_UPDATES = 8


def absorbed(model: FittedModel, documents: EncodedCorpus, device: torch.device) -> FittedModel:
    """The model after these documents, with their new words at the end of its vocabulary."""
    vocabulary = tuple(dict.fromkeys((*model.vocabulary, *documents.vocabulary)))
    known = replace(documents.renumbered(numbered(vocabulary)), vocabulary=vocabulary)
    corpus = Corpus.from_encoded(known, model.features).tempered(model.temperature).to(device)
    earlier = _counts(model, len(vocabulary), device)
    shared = earlier.means(model.priors, torch.empty(0, device=device))
    start = fit_documents(corpus, shared, model.priors.document_words)[0].map(torch.Tensor.float)
    found = soft_estimate(
        corpus,
        replace(start, words=shared.words),
        model.priors,
        _UPDATES,
        earlier,
        held=model.features.position,
    )
    means = found.parameters.map(torch.Tensor.cpu)
    return replace(
        model.with_parameters(means),
        vocabulary=vocabulary,
        stability=None,
        aspect_counts=found.counts.aspects.cpu(),
        word_totals=found.counts.words.sum(0, dtype=torch.float64).cpu(),
    )


def _counts(model: FittedModel, size: int, device: torch.device) -> SoftCounts:
    """What the model's probabilities are the means of, with room for `size` words."""
    if model.aspect_counts is None or model.word_totals is None:
        raise EatmError("This model was stored without its counts, so it cannot learn more. Fit it anew.")
    betas, totals = word_priors(model.priors, model.words), model.word_totals
    words = (model.words * (totals + len(model.words) * betas).float() - betas).clamp(min=0)
    roles = model.roles.double()
    roles = roles * (totals.sum() + 2 * model.priors.roles) / (roles[BACKGROUND] + roles[ASPECT])
    sizes = model.aspect_counts.sum(0)[:, None]
    return SoftCounts(
        model.aspect_counts.to(device),
        (roles - model.priors.roles).clamp(min=0).to(device),
        torch.nn.functional.pad(words, (0, 0, 0, size - len(words))).to(device),
        None if model.centres is None else (model.centres * (sizes + 1)).to(device),
    )
