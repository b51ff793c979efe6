"""What a sentence shows besides its words: its place in its document, and its embedding.

Both are columns of one vector x ~ Normal(μᵃ, I), with a centre μᵃ ~ Normal(0, I) for each aspect.

Engines never see the position, which joins after their work. It follows from a document's length, so
transitions could explain it for nothing by counting sentences, and would wherever words say little.
"""

from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from eatm.errors import EatmError
from eatm.text.encoded import EncodedCorpus

_DOCUMENT_LENGTH, _EMBEDDING_LENGTH = 7.5, 9.0  # in standard deviations
_NEIGHBOURS_SHARE = 0.4
_DIRECTIONS = 48  # more cost time, and find no better aspects
# A short document's mean is mostly its sentences' aspects, so it counts as if it had so many more at zero.
_IMAGINED_SENTENCES = 3
# On this grid float64 adds features exactly, so that no sum depends on its order.
_GRID = 2.0**-8


@dataclass(frozen=True)
class Features:
    """How x is made.

    Attributes:
        mean, basis: [dimensions] the fitted corpus's mean embedding, and [dimensions, directions] the
            directions in which its embeddings vary most. Both are None if none are observed.
    """

    position: bool = False
    mean: np.ndarray | None = None
    basis: np.ndarray | None = None

    @classmethod
    def for_corpus(cls, encoded: EncodedCorpus, position: bool) -> "Features":
        if encoded.embeddings is None or not len(encoded.embeddings):
            return cls(position)
        mean = _unit(encoded.embeddings.astype(np.float32)).mean(0)
        vectors = _in_context(encoded, mean)
        return cls(
            position, mean, np.linalg.eigh(vectors.T @ vectors)[1][:, -_DIRECTIONS:].astype(np.float32)
        )

    @property
    def for_engines(self) -> "Features":
        return replace(self, position=False)

    @property
    def for_scoring(self) -> "Features":
        """An embedding would give away the words that are to be predicted."""
        return Features(self.position)

    @property
    def width(self) -> int:
        return self.position + (0 if self.basis is None else self.basis.shape[1])

    def of(self, encoded: EncodedCorpus) -> Tensor | None:
        """[sentences, F] float64, or None if nothing is observed. The position is the first column."""
        columns = []
        if self.position:
            lengths, documents = _layout(encoded)
            depths = (np.arange(len(documents)) - encoded.document_offsets[documents] + 0.5) / lengths[
                documents
            ]
            columns.append((depths[:, None] - 0.5) * _DOCUMENT_LENGTH)
        if self.mean is not None and self.basis is not None:
            columns.append(_EMBEDDING_LENGTH * (_in_context(encoded, self.mean) @ self.basis))
        return torch.from_numpy(np.round(np.hstack(columns) / _GRID) * _GRID) if columns else None


def _layout(encoded: EncodedCorpus) -> tuple[np.ndarray, np.ndarray]:
    """[documents] their numbers of sentences, and [sentences] their documents."""
    lengths = np.diff(encoded.document_offsets)
    return lengths, np.repeat(np.arange(len(lengths)), lengths)


def _in_context(encoded: EncodedCorpus, mean: np.ndarray) -> np.ndarray:
    """[sentences, dimensions] less what the document is about, as ψᵈ does for words, and with neighbours."""
    if not encoded.sentence_count:
        return np.zeros((0, len(mean)))
    if encoded.embeddings is None or encoded.embeddings.shape[1] != len(mean):
        raise EatmError(
            f"This model needs an embedding of {len(mean)} numbers for each sentence. "
            "Give those of the embedder that it was fitted with."
        )
    (lengths, documents), vectors = _layout(encoded), _unit(encoded.embeddings.astype(np.float32)) - mean
    shares = (1 / (lengths + _IMAGINED_SENTENCES))[documents].astype(np.float32)
    means = csr_array((shares, np.arange(len(documents)), encoded.document_offsets)) @ vectors
    own = _unit(vectors - means[documents])
    neighbours = (documents[1:] == documents[:-1])[:, None] * np.float32(_NEIGHBOURS_SHARE)
    mixed = own.copy()
    mixed[1:] += neighbours * own[:-1]
    mixed[:-1] += neighbours * own[1:]
    return _unit(mixed).astype(np.float64)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)


def feature_scores(features: Tensor, centres: Tensor) -> Tensor:
    """[sentences, …, A] log Normal(x | μᵃ) − log Normal(x | 0), from x [sentences, F] and μ […, A, F].

    If x lacks the last columns, they count as unobserved.
    """
    if centres.dim() > 2:  # one product for all runs would round as their number has it
        return torch.stack([feature_scores(features, own) for own in centres], 1)
    centres = centres[:, : features.shape[1]].double()
    return features @ centres.T - centres.square().sum(-1) / 2


def feature_evidence(sums: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """[…] the same ratio with μ integrated out, from each aspect's Σx […, A, F] and sentences […, A]."""
    return ((sums**2).sum(-1) / (sizes + 1) - sums.shape[-1] * np.log1p(sizes)).sum(-1) / 2
