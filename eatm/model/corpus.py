"""A corpus as tensors, with the (document, word) pairs at which ψ is kept."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import torch
from torch import Tensor

from eatm.model.features import Features
from eatm.text.encoded import EncodedCorpus, offsets_of


def owners(offsets: Tensor) -> Tensor:
    """[segments + 1] offsets -> [items] the segment that each item lies in."""
    return torch.repeat_interleave(offsets.diff())


def segment_sums(values: Tensor, offsets: Tensor) -> Tensor:
    """[items, ...] -> [segments, ...], added in a fixed order on every device."""
    if not len(values):
        return values.new_zeros(len(offsets) - 1, *values.shape[1:])
    if values.is_floating_point():
        return torch.segment_reduce(values, "sum", offsets=offsets, unsafe=True)
    return torch.nn.functional.pad(values.cumsum(0), (1, 0))[offsets].diff()


def segment_chunks(offsets: Tensor, items: int) -> Iterator[tuple[slice, Tensor]]:
    """Whole segments, about so many `items` at a time: their items, and their offsets within those."""
    first = 0
    for size in torch.unique_consecutive(offsets[:-1] // items, return_counts=True)[1].tolist():
        own = offsets[first : first + size + 1]
        yield slice(int(own[0]), int(own[-1])), own - own[0]
        first += size


def grouping(keys: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """An order [items] that makes each key's items a segment, and the offsets [count + 1] of those.

    A GPU's atomic additions come in any order, and `segment_sums` does not.
    """
    return keys.argsort(stable=True), torch.nn.functional.pad(
        keys.bincount(minlength=count).cumsum(0), (1, 0)
    )


def _gather(offsets: Tensor, segments: Tensor) -> tuple[Tensor, Tensor]:
    """The items of the given segments, and the segments' offsets among those."""
    starts = offsets[segments]
    gathered = torch.nn.functional.pad((offsets[segments + 1] - starts).cumsum(0, dtype=torch.int32), (1, 0))
    shifts = (starts - gathered[:-1])[owners(gathered)]
    return torch.arange(len(shifts), device=offsets.device) + shifts, gathered


@dataclass(frozen=True, eq=False)
class Corpus:
    """All tensors but `features` are int32.

    Attributes:
        words: [tokens]
        pairs: [tokens] the token's (document, word) pair. A document's pairs are adjacent.
        sentence_offsets: [sentences + 1] into the tokens.
        document_offsets: [documents + 1] into the sentences.
        pair_offsets: [documents + 1] into the pairs.
        features: [sentences, F] what `Features` observes of each sentence, if anything.
        temperature: divides the log likelihood of each sentence.
    """

    words: Tensor
    pairs: Tensor
    sentence_offsets: Tensor
    document_offsets: Tensor
    pair_offsets: Tensor
    vocabulary_size: int
    features: Tensor | None = None
    temperature: float = 1.0

    @classmethod
    def from_encoded(cls, encoded: EncodedCorpus, features: Features | None = None) -> "Corpus":
        size, documents = len(encoded.vocabulary), len(encoded.document_offsets) - 1
        token_documents = np.repeat(
            np.arange(documents), np.diff(encoded.sentence_offsets[encoded.document_offsets])
        )
        distinct, pairs = np.unique(token_documents * size + encoded.words, return_inverse=True)
        pair_offsets = offsets_of(np.bincount(distinct // size, minlength=documents))
        tensor = partial(torch.tensor, dtype=torch.int32)
        return cls(
            tensor(encoded.words),
            tensor(pairs),
            tensor(encoded.sentence_offsets),
            tensor(encoded.document_offsets),
            tensor(pair_offsets),
            size,
            features.of(encoded) if features else None,
        )

    def to(self, device: torch.device | str) -> "Corpus":
        names = "words", "pairs", "sentence_offsets", "document_offsets", "pair_offsets"
        features = None if self.features is None else self.features.to(device)
        return replace(self, features=features, **{name: getattr(self, name).to(device) for name in names})

    def tempered(self, temperature: float) -> "Corpus":
        return self if temperature == self.temperature else replace(self, temperature=temperature)

    def take(self, documents: Tensor) -> tuple["Corpus", Tensor]:
        """Those documents as a corpus of their own, and the numbers that its pairs have here."""
        sentences, document_offsets = _gather(self.document_offsets, documents)
        tokens, sentence_offsets = _gather(self.sentence_offsets, sentences)
        pairs, pair_offsets = _gather(self.pair_offsets, documents)
        shifts = pair_offsets[:-1] - self.pair_offsets[documents]
        token_pairs = self.pairs[tokens] + shifts[owners(sentence_offsets[document_offsets])]
        offsets = sentence_offsets, document_offsets, pair_offsets
        features = None if self.features is None else self.features[sentences]
        part = Corpus(
            self.words[tokens], token_pairs, *offsets, self.vocabulary_size, features, self.temperature
        )
        return part, pairs

    def select(self, tokens: Tensor) -> "Corpus":
        """The tokens marked in a [tokens] mask. Sentences and pairs keep their numbers."""
        before = torch.nn.functional.pad(tokens.cumsum(0, dtype=torch.int32), (1, 0))
        offsets = before[self.sentence_offsets]
        return replace(self, words=self.words[tokens], pairs=self.pairs[tokens], sentence_offsets=offsets)

    @property
    def token_count(self) -> int:
        return len(self.words)

    @property
    def sentence_count(self) -> int:
        return len(self.sentence_offsets) - 1

    @property
    def document_count(self) -> int:
        return len(self.document_offsets) - 1

    @cached_property
    def pair_count(self) -> int:
        return int(self.pair_offsets[-1])

    @cached_property
    def fingerprint(self) -> bytes:
        parts = self.words, self.sentence_offsets, self.document_offsets
        digests = [hashlib.sha256(part.cpu().numpy().data).hexdigest() for part in parts]
        return hashlib.sha256(repr((digests, self.vocabulary_size)).encode()).digest()

    @cached_property
    def token_sentences(self) -> Tensor:
        """[tokens]"""
        return owners(self.sentence_offsets)

    @cached_property
    def pair_documents(self) -> Tensor:
        """[pairs]"""
        return owners(self.pair_offsets)

    @cached_property
    def sentences_by_position(self) -> list[Tensor]:
        """Every document's first sentence, then every second one, and so on."""
        starts, lengths = self.document_offsets[:-1].long(), self.document_offsets.diff()
        return [starts[lengths > position] + position for position in range(max(lengths.tolist(), default=0))]

    def sentence_chunks(self, tokens: int) -> Iterator[tuple[slice, Tensor]]:
        return segment_chunks(self.sentence_offsets, tokens)
