"""The probability of whole documents with z and y summed out, differentiable in the parameters."""

import torch
from torch import Tensor

from eatm.model.corpus import Corpus, segment_sums
from eatm.model.likelihood import sentence_scores
from eatm.model.parameters import Parameters


def document_scores(corpus: Corpus, parameters: Parameters) -> Tensor:
    """[documents] log Σ p(w, z, y) over z and y. The parameters need not sum to one."""
    scores = sentence_scores(corpus, parameters)
    if parameters.has_transitions and corpus.sentence_count:
        by_sentence = _forward(corpus, parameters.aspects, scores)
    else:
        by_sentence = (parameters.aspects[-1].log() + scores).logsumexp(1)
    return segment_sums(by_sentence, corpus.document_offsets)


def _forward(corpus: Corpus, transitions: Tensor, scores: Tensor) -> Tensor:
    """[sentences] log p(a sentence | those before it), by the scaled forward algorithm."""
    # With the longest documents first, those that reach a position are a prefix of those before.
    lengths, documents = corpus.document_offsets.diff().sort(descending=True, stable=True)
    reaching = (len(lengths) - lengths.bincount().cumsum(0))[:-1].tolist()
    starts = corpus.document_offsets[documents].long()
    order = torch.cat([starts[:count] + position for position, count in enumerate(reaching)])

    peaks = scores.detach().amax(1, keepdim=True)
    steps, predicted, totals = transitions[:-1], transitions[-1:], []
    for emissions in (scores - peaks).exp()[order].split(reaching):
        joint = predicted[: len(emissions)] * emissions
        totals.append(joint.sum(1, keepdim=True))
        predicted = (joint / totals[-1]) @ steps
    return (torch.cat(totals).log()[order.argsort()] + peaks).squeeze(1)
