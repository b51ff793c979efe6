"""The probability of whole documents with z and y summed out, differentiable in the parameters.

Each restart scores its own documents. Parameters have restarts first, and need not sum to one.
"""

from typing import Any

import torch
from torch import Tensor

from eatm.inference.vi.minibatches import Minibatch
from eatm.model.corpus import Corpus, segment_sums
from eatm.model.counts import ASPECT, BACKGROUND, DOCUMENT


def word_scores(batch: Minibatch, roles: Tensor, background: Tensor, phi: Tensor, psi: Tensor) -> Tensor:
    """[sentences, A] log p(words | z = a), from π [R, 3], φᴮ [R, V], φ [R, A, V] and ψ [pairs]."""
    corpus, restarts = batch.corpus, batch.token_restarts
    words = corpus.words + restarts * corpus.vocabulary_size
    general = _rows((roles[:, BACKGROUND, None] * background).flatten(), words)
    general = general + _rows(roles[:, DOCUMENT], restarts) * _rows(psi, corpus.pairs.long())
    specific = (roles[:, ASPECT, None, None] * phi).mT.contiguous().flatten(0, 1)
    return _SentenceLogs.apply(corpus, words, general, specific)


def centre_scores(batch: Minibatch, centres: Tensor, squares: Tensor) -> Tensor:
    """[sentences, A] `feature_scores`, from μ and its `squares` [R, A, F], in both of which it is linear."""
    assert batch.corpus.features is not None
    parts = batch.corpus.features.split(batch.restart_offsets.diff().tolist())
    halves = squares.sum(-1) / 2
    return torch.cat([part @ own.T - half for part, own, half in zip(parts, centres, halves, strict=True)])


def document_scores(batch: Minibatch, aspects: Tensor, scores: Tensor) -> Tensor:
    """[documents] log Σ over z, from θ or the transitions [R, 1 or A + 1, A] and `scores` [sentences, A]."""
    if aspects.shape[1] > 1 and batch.corpus.sentence_count:
        by_sentence = _forward(batch, aspects, scores)
    else:
        by_sentence = (_rows(aspects[:, -1].log(), batch.sentence_restarts) + scores).logsumexp(1)
    return segment_sums(by_sentence, batch.corpus.document_offsets)


def _rows(table: Tensor, index: Tensor) -> Tensor:
    """`index_select` has the faster gradient, but a GPU adds that in any order."""
    return table.index_select(0, index) if table.device.type == "cpu" else table[index]


class _SentenceLogs(torch.autograd.Function):
    """[sentences, A] Σ log(`general` [tokens] + `specific`[`words`]), with a gradient of half the cost."""

    @staticmethod
    def forward(ctx: Any, corpus: Corpus, words: Tensor, general: Tensor, specific: Tensor) -> Tensor:
        mixtures = specific.index_select(0, words).add_(general[:, None])
        ctx.save_for_backward(words, corpus.token_sentences, mixtures)
        ctx.shape = specific.shape
        return segment_sums(mixtures.log(), corpus.sentence_offsets)

    @staticmethod
    def backward(ctx: Any, slopes: Tensor) -> tuple[None, None, Tensor, Tensor]:
        words, sentences, mixtures = ctx.saved_tensors
        shares = slopes.index_select(0, sentences).div_(mixtures)
        return None, None, shares.sum(1), shares.new_zeros(ctx.shape).index_put_((words,), shares, True)


def _forward(batch: Minibatch, transitions: Tensor, scores: Tensor) -> Tensor:
    """[sentences] log p(a sentence | those before it), by the scaled forward algorithm."""
    # With a restart's longest documents first, those that reach a position are a prefix of those before.
    offsets, shape = batch.corpus.document_offsets.long(), batch.documents.shape
    lengths, documents = offsets.diff().view(shape).sort(descending=True, stable=True)
    reaching = (shape[1] - lengths.amax(0).bincount().cumsum(0))[:-1]
    positions = torch.repeat_interleave(reaching)
    ranks = torch.arange(len(positions), device=offsets.device) - (reaching.cumsum(0) - reaching)[positions]
    order = offsets[:-1].view(shape).gather(1, documents)[:, ranks] + positions
    # Where another restart's document is longer, one goes on with a sentence that says nothing.
    order = order.where(positions < lengths[:, ranks], len(scores)).flatten()

    peaks = scores.detach().amax(1, keepdim=True)
    padded = torch.nn.functional.pad((scores - peaks).exp(), (0, 0, 0, 1), value=1.0)
    steps, predicted, totals = transitions[:, :-1], transitions[:, -1:], []
    for emissions in _rows(padded, order).unflatten(0, (shape[0], -1)).split(reaching.tolist(), 1):
        joint = predicted[:, : emissions.shape[1]] * emissions
        totals.append(joint.sum(2, keepdim=True))
        predicted = (joint / totals[-1]).bmm(steps)
    return _rows(torch.cat(totals, 1).flatten(), order.argsort()[: len(scores)]).log() + peaks[:, 0]
