"""A document's aspects as a sequence. Loops run over positions, for all documents at once.

`log_prior` is log θ [1, A] or the log transitions [A + 1, A]; `scores` is [sentences, A].
"""

from collections.abc import Callable

import torch
from torch import Tensor

from eatm.model.corpus import Corpus

Reduction = Callable[[Tensor, int], Tensor]


def _look_ahead(corpus: Corpus, log_prior: Tensor, scores: Tensor, reduce: Reduction) -> Tensor:
    """[sentences, A] the score of a sentence and of all that follow it, given its aspect."""
    ahead = scores.clone()
    for sentences in reversed(corpus.sentences_by_position[1:]):
        message = reduce(log_prior[:-1] + ahead[sentences, None, :], 2)
        ahead[sentences - 1] += message - message.amax(1, keepdim=True)
    return ahead


def choose_aspects(
    corpus: Corpus,
    log_prior: Tensor,
    scores: Tensor,
    reduce: Reduction,
    choose: Callable[[Tensor, Tensor | slice], Tensor],
) -> Tensor:
    """[sentences] z, chosen from first to last by `choose(log weights, sentences)`.

    Summing and drawing is exact sampling, and maximising twice is Viterbi.
    """
    if len(log_prior) == 1:
        return choose(log_prior + scores, slice(None))
    ahead = _look_ahead(corpus, log_prior, scores, reduce)
    aspects = scores.new_empty(len(scores), dtype=torch.long)
    for position, sentences in enumerate(corpus.sentences_by_position):
        prior = log_prior[aspects[sentences - 1]] if position else log_prior[-1]
        aspects[sentences] = choose(prior + ahead[sentences], sentences)
    return aspects


def aspect_marginals(corpus: Corpus, log_prior: Tensor, scores: Tensor) -> Tensor:
    """[sentences, A] each sentence's posterior over its aspect."""
    if len(log_prior) == 1:
        return (log_prior + scores).softmax(1)
    ahead = _look_ahead(corpus, log_prior, scores, torch.logsumexp)
    marginals = (log_prior[-1] + ahead).softmax(1)
    for sentences in corpus.sentences_by_position[1:]:
        given_before = (log_prior[:-1] + ahead[sentences, None, :]).softmax(2)
        marginals[sentences] = (marginals[sentences - 1, :, None] * given_before).sum(1)
    return marginals
