"""Some of a corpus's documents, as a corpus of their own."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from eatm.model.corpus import Corpus

_FEWEST_MINIBATCHES = 4
_MOST_TOKENS = 2**18  # bounds the memory that a step keeps for its gradient


@dataclass(frozen=True)
class Minibatch:
    """`documents` and `pairs` give the numbers that those of `corpus` have in the whole."""

    corpus: Corpus
    documents: Tensor
    pairs: Tensor

    @classmethod
    def of(cls, whole: Corpus, documents: Tensor) -> "Minibatch":
        part, pairs = whole.take(documents)
        return cls(part, documents, pairs)

    @classmethod
    def everything(cls, whole: Corpus) -> "Minibatch":
        device = whole.words.device
        return cls(whole, *(torch.arange(n, device=device) for n in (whole.document_count, whole.pair_count)))


def minibatch_count(corpus: Corpus, batch_size: int | None) -> int:
    """How many minibatches make a pass."""
    if batch_size:
        return math.ceil(corpus.document_count / batch_size)
    return min(max(_FEWEST_MINIBATCHES, math.ceil(corpus.token_count / _MOST_TOKENS)), corpus.document_count)


def shuffled(corpus: Corpus, count: int, random: np.random.Generator) -> Iterator[Minibatch]:
    """Every document once, in `count` minibatches of nearly one size."""
    order = torch.from_numpy(random.permutation(corpus.document_count)).to(corpus.words.device)
    return (Minibatch.of(corpus, documents) for documents in order.tensor_split(count))
