"""Some of a corpus's documents, as a corpus of their own."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from eatm.model.corpus import Corpus, owners

_FEWEST_MINIBATCHES = 4
_MOST_TOKENS = 2**18  # bounds the memory that a step keeps for its gradient
_MOST_CELLS = 2**24


@dataclass(frozen=True)
class Minibatch:
    """As many documents for each restart, laid end to end in `corpus`, the first restart's first.

    Attributes:
        documents: [restarts, documents of each] their numbers in the whole corpus.
        pairs: [pairs] where those of `corpus` lie in a flat [restarts, pairs of the whole corpus].
    """

    corpus: Corpus
    documents: Tensor
    pairs: Tensor

    @classmethod
    def of(cls, whole: Corpus, documents: Tensor) -> "Minibatch":
        part, pairs = whole.take(documents.flatten())
        if len(documents) > 1:
            pairs += owners(part.pair_offsets[:: documents.shape[1]]).long() * whole.pair_count
        return cls(part, documents, pairs)

    @classmethod
    def everything(cls, whole: Corpus) -> "Minibatch":
        """For one restart."""
        documents, pairs = (
            torch.arange(count, device=whole.words.device)
            for count in (whole.document_count, whole.pair_count)
        )
        return cls(whole, documents[None], pairs)

    @property
    def restart_count(self) -> int:
        return len(self.documents)

    @cached_property
    def restart_offsets(self) -> Tensor:
        """[restarts + 1] into the sentences."""
        return self.corpus.document_offsets[:: self.documents.shape[1]]

    @cached_property
    def sentence_restarts(self) -> Tensor:
        """[sentences]"""
        return owners(self.restart_offsets).long()

    @cached_property
    def token_restarts(self) -> Tensor:
        """[tokens]"""
        return self.sentence_restarts.index_select(0, self.corpus.token_sentences)


def minibatch_count(corpus: Corpus, batch_size: int | None) -> int:
    """How many minibatches make a pass."""
    if batch_size:
        return math.ceil(corpus.document_count / batch_size)
    return min(max(_FEWEST_MINIBATCHES, math.ceil(corpus.token_count / _MOST_TOKENS)), corpus.document_count)


def restarts_at_once(corpus: Corpus, aspect_count: int, count: int) -> int:
    """How many a step has the memory for, if `count` minibatches make a pass."""
    cells = (corpus.token_count // count + corpus.vocabulary_size) * aspect_count
    return max(1, _MOST_CELLS // cells)


def shuffled(corpus: Corpus, count: int, randoms: Sequence[np.random.Generator]) -> Iterator[Minibatch]:
    """Every document once, in `count` minibatches of nearly one size. Each restart has its own order."""
    orders = torch.from_numpy(np.stack([random.permutation(corpus.document_count) for random in randoms]))
    return (Minibatch.of(corpus, part) for part in orders.to(corpus.words.device).tensor_split(count, 1))
