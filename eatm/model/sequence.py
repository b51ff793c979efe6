"""A document's aspects as a sequence. Loops run over positions, for all documents at once.

`log_prior` is log θ […, 1, A] or the log transitions […, A + 1, A]; `scores` is [sentences, …, A].
"""

from collections.abc import Callable

import torch
from torch import Tensor

from eatm.model.corpus import Corpus

Reduction = Callable[[Tensor, int], Tensor]


def _look_ahead(corpus: Corpus, log_prior: Tensor, scores: Tensor, reduce: Reduction) -> Tensor:
    """[sentences, …, A] the score of a sentence and of all that follow it, given its aspect."""
    ahead = scores.clone()
    for sentences in reversed(corpus.sentences_by_position[1:]):
        message = reduce(log_prior[..., :-1, :] + ahead[sentences].unsqueeze(-2), -1)
        ahead[sentences - 1] += message - message.amax(-1, keepdim=True)
    return ahead


def choose_aspects(
    corpus: Corpus,
    log_prior: Tensor,
    scores: Tensor,
    reduce: Reduction,
    choose: Callable[[Tensor, Tensor | slice], Tensor],
) -> Tensor:
    """[sentences, …] z, chosen from first to last by `choose(log weights, sentences)`.

    Summing and drawing is exact sampling, and maximising twice is Viterbi.
    """
    if log_prior.shape[-2] == 1:
        return choose(log_prior[..., 0, :] + scores, slice(None))
    ahead = _look_ahead(corpus, log_prior, scores, reduce)
    aspects = scores.new_empty(scores.shape[:-1], dtype=torch.long)
    rows = log_prior.movedim(-2, 0)
    for position, sentences in enumerate(corpus.sentences_by_position):
        prior = rows.take_along_dim(aspects[sentences - 1].unsqueeze(-1), 0) if position else rows[-1]
        aspects[sentences] = choose(prior + ahead[sentences], sentences)
    return aspects


def aspect_marginals(
    corpus: Corpus, log_prior: Tensor, scores: Tensor, counts: Tensor | None = None
) -> Tensor:
    """[sentences, …, A] each sentence's posterior over its aspect.

    For a single run, the expected `counts` [1 or A + 1, A] can be asked for, and are added in place.
    """
    if log_prior.shape[-2] == 1:
        marginals = (log_prior[..., 0, :] + scores).softmax(-1)
        if counts is not None:
            counts += marginals.sum(0)
        return marginals
    # Scaled probabilities spare an exponential for each pair of aspects. Unlike a matrix product, these
    # sums do not depend on the other documents.
    prior, ahead = log_prior.exp(), scores.softmax(-1)
    transitions, messages = prior[..., :-1, :], []
    for sentences in reversed(corpus.sentences_by_position[1:]):
        messages.append((transitions * ahead[sentences].unsqueeze(-2)).sum(-1))
        ahead[sentences - 1] = _normalised(ahead[sentences - 1] * messages[-1])
    marginals = _normalised(prior[..., -1, :] * ahead)
    for sentences, message in zip(corpus.sentences_by_position[1:], reversed(messages), strict=True):
        before = marginals[sentences - 1] / message
        marginals[sentences] = (before.unsqueeze(-1) * transitions).sum(-2) * ahead[sentences]
        if counts is not None:
            counts[:-1] += transitions * (before.T @ ahead[sentences])
    if counts is not None and corpus.sentence_count:
        counts[-1] += marginals[corpus.sentences_by_position[0]].sum(0)
    return marginals


def _normalised(weights: Tensor) -> Tensor:
    return weights / weights.sum(-1, keepdim=True)
