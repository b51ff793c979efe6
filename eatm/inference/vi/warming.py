"""A restart's beginning.

Under a small prior, the geometric mean of a word without counts is nearly zero, so steps on the ELBO
keep each rare word wherever it first fell. Warming steps take their expected counts at the softer
values below. They do not climb the ELBO: they only choose the point from which the climb starts.
"""

import numpy as np
import torch
from torch import Tensor

from eatm.inference.vi.bound import Posterior
from eatm.inference.vi.program import LOCAL, Model
from eatm.inference.vi.sparse import DocumentDirichlet

# Left free, π gives nearly all words to the documents before the aspects have taken shape.
_ROLES = (0.1, 0.1, 0.8)
_WORD_DISCOUNT = 0.25


def random_counts(model: Model, random: np.random.Generator) -> dict[str, Tensor]:
    """Each word's tokens split evenly between the roles, and at random between the aspects."""
    corpus, (contexts, aspects) = model.corpus, model.priors["aspects"].shape
    thirds = corpus.words.bincount(minlength=corpus.vocabulary_size).double() / 3
    shares = torch.from_numpy(random.uniform(0, 2 / aspects, (aspects, corpus.vocabulary_size)))
    return {
        "aspects": thirds.new_full((contexts, aspects), corpus.sentence_count / contexts / aspects),
        "roles": thirds.new_full((3,), corpus.token_count / 3),
        "background_words": thirds,
        "aspect_words": thirds * shares.to(thirds),
        LOCAL: corpus.pairs.bincount(minlength=corpus.pair_count).double() / 3,
    }


def warming_value(model: Model, name: str, posterior: Posterior) -> Tensor:
    """The mean, less a discount for a token's own count, or else every word would explain itself."""
    if isinstance(posterior, DocumentDirichlet):
        corpus = posterior.corpus
        tokens = corpus.pairs.bincount(minlength=corpus.pair_count)
        return DocumentDirichlet(corpus, posterior.prior, posterior.counts * (tokens - 1) / tokens).mean
    if name == "roles":
        return posterior.concentration.new_tensor(_ROLES)
    if name == "aspects":
        return posterior.mean
    discounted = (posterior.concentration - _WORD_DISCOUNT).maximum(model.priors[name])
    return discounted / discounted.sum(-1, keepdim=True)
