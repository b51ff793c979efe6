"""What a sentence shows besides its words: its place in its document, and its embedding.

Both are columns of one vector x ~ Normal(μᵃ, I), with a centre μᵃ ~ Normal(0, I) for each aspect.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from eatm.errors import EatmError
from eatm.text.encoded import EncodedCorpus

# In standard deviations. Were a document much longer, aspects would form by position alone.
_DOCUMENT_LENGTH, _EMBEDDING_LENGTH = 4.8, 7.0
_NEIGHBOURS_SHARE = 0.3
# A short document's mean is mostly its sentences' aspects, so it counts as if it had so many more at zero.
_IMAGINED_SENTENCES = 3
# On this grid float64 adds features exactly, so that no sum depends on its order.
FEATURE_GRID = 2.0**-8


@dataclass(frozen=True)
class Features:
    """How x is made. `mean` [dimensions] is the fitted corpus's mean embedding, if these are observed."""

    position: bool = False
    mean: np.ndarray | None = None

    @classmethod
    def for_corpus(cls, encoded: EncodedCorpus, position: bool) -> "Features":
        if encoded.embeddings is None or not len(encoded.embeddings):
            return cls(position)
        return cls(position, _unit(encoded.embeddings.astype(np.float32)).mean(0))

    def of(self, encoded: EncodedCorpus) -> Tensor | None:
        """[sentences, F] float64, or None if nothing is observed. The position is the first column."""
        lengths = np.diff(encoded.document_offsets)
        documents = np.repeat(np.arange(len(lengths)), lengths)
        columns = []
        if self.position:
            depths = (np.arange(len(documents)) - encoded.document_offsets[documents] + 0.5) / lengths[
                documents
            ]
            columns.append((depths[:, None] - 0.5) * _DOCUMENT_LENGTH)
        if self.mean is not None:
            columns.append(_EMBEDDING_LENGTH * _in_context(self._centred(encoded), documents, lengths))
        return (
            torch.from_numpy(np.round(np.hstack(columns, dtype=float) / FEATURE_GRID) * FEATURE_GRID)
            if columns
            else None
        )

    def _centred(self, encoded: EncodedCorpus) -> np.ndarray:
        assert self.mean is not None
        if not encoded.sentence_count:
            return np.zeros((0, len(self.mean)), np.float32)
        if encoded.embeddings is None or encoded.embeddings.shape[1] != len(self.mean):
            raise EatmError(
                f"This model needs an embedding of {len(self.mean)} numbers for each sentence. "
                "Give those of the embedder that it was fitted with."
            )
        return _unit(encoded.embeddings.astype(np.float32)) - self.mean


def _in_context(vectors: np.ndarray, documents: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Less what the whole document is about, as ψᵈ does for words, and with a little of the neighbours."""
    sums = np.zeros((len(lengths), vectors.shape[1]), np.float32)
    np.add.at(sums, documents, vectors)
    own = _unit(vectors - (sums / (lengths[:, None] + _IMAGINED_SENTENCES).astype(np.float32))[documents])
    shares = (documents[1:] == documents[:-1])[:, None] * np.float32(_NEIGHBOURS_SHARE)
    mixed = own.copy()
    mixed[1:] += shares * own[:-1]
    mixed[:-1] += shares * own[1:]
    return _unit(mixed)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)


def feature_scores(features: Tensor, centres: Tensor) -> Tensor:
    """[sentences, …, A] log Normal(x | μᵃ) − log Normal(x | 0), from x [sentences, F] and μ […, A, F]."""
    if centres.dim() > 2:  # one product for all runs would round as their number has it
        return torch.stack([feature_scores(features, own) for own in centres], 1)
    centres = centres.double()
    return features @ centres.T - centres.square().sum(-1) / 2


def feature_evidence(sums: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """[…] the same ratio with μ integrated out, from each aspect's Σx […, A, F] and sentences […, A]."""
    return ((sums**2).sum(-1) / (sizes + 1) - sums.shape[-1] * np.log1p(sizes)).sum(-1) / 2
